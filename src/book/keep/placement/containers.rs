//! Keeps a block inside, or outside, the same lists, tables and boxes as before.

use super::Place;
use crate::book::dom::{Element, Node, Position};
use crate::book::format::passages::{Passage, Spot};
use crate::book::keep::meaning::{BoxKind, box_kind};

const LIST: &str = "list";
const ROWS: &str = "rows";
const TINTED: &str = "enhancements-section";
const SECTION_BODY: &str = "details-content";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Before,
    After,
}

/// How a block stood to a passage in the old page, by the roles of the elements around them.
pub struct Origin<'a> {
    parent: &'a str,
    /// Those that held the passage, but not the block.
    outside_of: Vec<&'a str>,
    on_own_line: bool,
}

impl<'a> Origin<'a> {
    pub fn of(spot: &Spot<'_>, passage: &Passage, main: &'a Element) -> Self {
        let steps = passage.holder.iter().zip(&spot.parent);
        let shared = steps.take_while(|(a, b)| a == b).count();
        let around_passage = main.along(&passage.holder).into_iter();
        let outside_of: Vec<&str> = around_passage.skip(shared + 1).map(role).collect();
        let mut parent = main.at(&spot.parent).map_or("", role);
        // A page may leave `<tbody>` out.
        if parent == "table" && outside_of.first() == Some(&"tr") {
            parent = ROWS;
        }
        Self {
            parent,
            outside_of,
            on_own_line: spot.block.on_own_line,
        }
    }

    /// A table with no rows left has no body either.
    fn fits_in(&self, role: &str) -> bool {
        (role == self.parent && role != "pre") || (role == "table" && self.parent == ROWS)
    }

    /// Climbs from `passage` out of as many lists and boxes as the block stood outside of before.
    pub fn beside(mut self, passage: &Passage, edge: Edge, article: &Element) -> Option<Place> {
        let between_blocks = |path: &[usize], index| Place {
            position: Position::new(path, index),
            in_text: false,
        };
        let mut index = match edge {
            Edge::Before => passage.children.start,
            Edge::After => passage.children.end,
        };
        let around = article.along(&passage.holder);
        for (depth, &element) in around.iter().enumerate().rev() {
            let path = &passage.holder[..depth];
            let own = role(element);
            // A page that was kept by hand may have a fold with no element for its body.
            let is_body_to_leave = own == SECTION_BODY
                && depth > 0
                && self.outside_of.contains(&role(around[depth - 1]));
            if depth > 0
                && let Some(at) = self.outside_of.iter().position(|&outer| outer == own)
            {
                self.outside_of.swap_remove(at);
            } else if is_body_to_leave {
                // The section around it comes next.
            } else if self.fits_in(own) {
                return Some(Place {
                    position: Position::new(path, index),
                    in_text: depth == passage.holder.len() && !self.on_own_line,
                });
            } else if edge == Edge::After
                && let Some(body) = section_body(element)
                && index <= body
            {
                return Some(between_blocks(&[path, &[body]].concat(), 0));
            } else if depth == 0 || own == SECTION_BODY || own == TINTED {
                if holds_only_items(self.parent) {
                    return None;
                }
                return Some(between_blocks(path, index));
            }
            index = path.last()? + usize::from(edge == Edge::After);
        }
        None
    }
}

/// The path to the list or table whose items or rows the element at `parent` holds.
pub fn list_or_table_around<'a>(parent: &'a [usize], main: &Element) -> Option<&'a [usize]> {
    match role(main.at(parent)?) {
        LIST | "table" => Some(parent),
        ROWS => Some(parent.split_last()?.1),
        _ => None,
    }
}

/// Rows and items make no sense outside their table or list.
fn holds_only_items(role: &str) -> bool {
    [LIST, ROWS, "table", "thead", "tr"].contains(&role)
}

/// The index of the child that holds the text of a collapsed section or a panel.
fn section_body(element: &Element) -> Option<usize> {
    let last = element.children.last().and_then(Node::element)?;
    (role(last) == SECTION_BODY).then(|| element.children.len() - 1)
}

/// What makes two containers the same to a block that stands in one.
fn role(element: &Element) -> &str {
    // A page that was kept by hand has its own names for the theme's boxes.
    match box_kind(element) {
        Some(BoxKind::Callout(_)) => return "callout",
        Some(BoxKind::Panel) => return "expanded-panel",
        Some(BoxKind::Tinted) => return TINTED,
        _ => {}
    }
    match &*element.tag {
        "div" | "section" => element.classes().next().unwrap_or(&element.tag),
        "ul" | "ol" => LIST,
        "tbody" | "tfoot" => ROWS,
        _ if element.heading_level().is_some() => "heading",
        tag => tag,
    }
}
