//! Keeps a block inside, or outside, the same lists, tables and boxes as before.

use super::Place;
use crate::book::components::{self, Role};
use crate::book::dom::{Element, ElementRef, Position};
use crate::book::format::passage::{Outline, Passage, Spot};
use crate::book::keep::meaning::{BoxKind, box_kind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Before,
    After,
}

/// What makes two elements the same container to a block that stands in one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Container<'a> {
    List,
    Table,
    /// The body or the foot of a table.
    Rows,
    Heading,
    Callout,
    Panel,
    Tinted,
    /// What a fold or a panel says after its title.
    Body,
    /// Any other element goes by its tag, or by its first class if the tag says nothing.
    Named(&'a str),
}

impl<'a> Container<'a> {
    fn of(element: &'a Element) -> Self {
        if components::has_role(element, Role::Body) {
            return Self::Body;
        }
        // A page that was kept by hand has its own names for the theme's boxes.
        match box_kind(element) {
            Some(BoxKind::Callout(_)) => return Self::Callout,
            Some(BoxKind::Panel) => return Self::Panel,
            Some(BoxKind::Tinted) => return Self::Tinted,
            _ => {}
        }
        match &*element.tag {
            "div" | "section" => Self::Named(element.classes().next().unwrap_or(&element.tag)),
            "ul" | "ol" => Self::List,
            "table" => Self::Table,
            "tbody" | "tfoot" => Self::Rows,
            _ if element.heading_level().is_some() => Self::Heading,
            tag => Self::Named(tag),
        }
    }

    /// Rows and items make no sense outside their table or list.
    fn holds_only_items(self) -> bool {
        matches!(
            self,
            Self::List | Self::Table | Self::Rows | Self::Named("thead" | "tr")
        )
    }
}

/// How a block stands to a passage of the page, by the containers around the two.
pub struct Surroundings<'a> {
    parent: Container<'a>,
    /// These hold the passage, but not the block.
    outside_of: Vec<Container<'a>>,
    on_own_line: bool,
}

impl<'a> Surroundings<'a> {
    pub fn of(spot: &Spot<'_>, passage: &Passage, page: &'a Outline<'_>) -> Self {
        let mut outside_of = Vec::new();
        for around in page.holder(passage).ancestors() {
            if !around.contains(spot.parent) {
                outside_of.push(Container::of(around.element()));
            }
        }
        let mut parent = Container::of(page.tree.element(spot.parent));
        // A page may leave `<tbody>` out.
        if parent == Container::Table && outside_of.last() == Some(&Container::Named("tr")) {
            parent = Container::Rows;
        }
        Self {
            parent,
            outside_of,
            on_own_line: spot.block.on_own_line,
        }
    }

    /// A table with no rows left has no body either, so a row fits in the table itself.
    fn fits_in(&self, container: Container<'_>) -> bool {
        (container == self.parent && container != Container::Named("pre"))
            || (container == Container::Table && self.parent == Container::Rows)
    }

    /// Gives whether the block stood outside such a container, and uses that fact up.
    fn leaves(&mut self, container: Container<'_>) -> bool {
        let found = self.outside_of.iter().position(|&outer| outer == container);
        found.map(|at| self.outside_of.swap_remove(at)).is_some()
    }

    /// Climbs from the README's `passage` out of as many containers as the block stood outside of.
    pub fn beside(mut self, passage: &Passage, edge: Edge, readme: &Outline<'_>) -> Option<Place> {
        let mut index = match edge {
            Edge::Before => passage.children.start,
            Edge::After => passage.children.end,
        };
        for element in readme.holder(passage).ancestors() {
            let container = Container::of(element.element());
            let here = Position::before_child(element.id(), index);
            let outer = element.parent().map(|outer| Container::of(outer.element()));
            // A page that was kept by hand may have a fold with no element for its body.
            let is_body_to_leave = container == Container::Body
                && outer.is_some_and(|outer| self.outside_of.contains(&outer));
            let climbs_on = (outer.is_some() && self.leaves(container)) || is_body_to_leave;
            index = element.index() + usize::from(edge == Edge::After);
            if climbs_on {
                continue;
            }
            if self.fits_in(container) {
                return Some(Place {
                    position: here,
                    is_in_text: element.id() == passage.holder && !self.on_own_line,
                });
            }
            if edge == Edge::After
                && let Some(body) = body_of(element)
                && here.child <= body.index()
            {
                return Some(Place::between_blocks(Position::before_child(body.id(), 0)));
            }
            if outer.is_none() || matches!(container, Container::Body | Container::Tinted) {
                return (!self.parent.holds_only_items()).then_some(Place::between_blocks(here));
            }
        }
        None
    }
}

/// The list or table whose items or rows `parent` holds.
pub fn list_or_table_around(parent: ElementRef<'_>) -> Option<ElementRef<'_>> {
    match Container::of(parent.element()) {
        Container::List | Container::Table => Some(parent),
        Container::Rows => parent.parent(),
        _ => None,
    }
}

/// The child that holds the text of a fold or a panel.
fn body_of(element: ElementRef<'_>) -> Option<ElementRef<'_>> {
    let last = element.child_elements().last()?;
    components::has_role(&last, Role::Body).then_some(last)
}
