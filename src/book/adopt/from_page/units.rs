//! Finds the part of a tree that comes or goes with a passage.

use crate::book::dom::{Element, Node};
use crate::book::format::passages::Passage;
use std::collections::HashSet;
use std::ops::Range;

/// The largest element, or else the run of text, that holds only passages that come or go.
#[derive(Clone)]
pub struct Unit<'a> {
    pub parent: &'a Element,
    pub parent_path: &'a [usize],
    pub children: Range<usize>,
}

impl<'a> Unit<'a> {
    pub fn nodes(&self) -> &'a [Node] {
        &self.parent.children[self.children.clone()]
    }

    pub fn is(&self, tag: &str) -> bool {
        matches!(self.nodes(), [only] if only.is(tag))
    }

    /// The child of the element at `depth` that holds `passage`.
    pub fn at_depth(root: &'a Element, passage: &'a Passage, depth: usize) -> Option<Self> {
        let parent_path = passage.holder.get(..depth)?;
        let children = match passage.holder.get(depth) {
            Some(&index) => index..index + 1,
            None => passage.children.clone(),
        };
        Some(Self {
            parent: root.at(parent_path)?,
            parent_path,
            children,
        })
    }
}

pub fn is_cell(element: &Element) -> bool {
    element.tag == "td" || element.tag == "th"
}

/// The paths of the elements that hold any text but the `chosen` passages.
pub fn staying(all: &[Passage], is_chosen: impl Fn(usize) -> bool) -> HashSet<&[usize]> {
    let mut paths = HashSet::new();
    for (index, passage) in all.iter().enumerate() {
        if passage.is_content() && !is_chosen(index) {
            paths.extend((0..=passage.holder.len()).map(|depth| &passage.holder[..depth]));
        }
    }
    paths
}

pub fn unit_of<'a>(
    root: &'a Element,
    passage: &'a Passage,
    staying: &HashSet<&[usize]>,
) -> Option<Unit<'a>> {
    let holder = &passage.holder;
    let around = root.along(holder);
    // Markdown has no word for a table's body, only for its rows.
    let is_unit =
        |&depth: &usize| !staying.contains(&holder[..=depth]) && around[depth + 1].tag != "tbody";
    let depth = (0..holder.len()).find(is_unit);
    Unit::at_depth(root, passage, depth.unwrap_or(holder.len()))
}
