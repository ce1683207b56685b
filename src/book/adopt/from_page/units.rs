//! Finds the parts of a tree that come or go with passages, such as a whole item or list.

use super::editor::Editor;
use crate::book::adopt::editing::MarkdownText;
use crate::book::dom::{ElementId, ElementRef, Node};
use crate::book::format::passage::{Kind, Outline, Passage};
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

/// One child element of `parent`, or a run of its text.
#[derive(Clone, PartialEq)]
pub struct Unit<'a> {
    pub parent: ElementRef<'a>,
    pub children: Range<usize>,
}

impl<'a> Unit<'a> {
    /// The part of `parent` that holds `passage`.
    pub fn within(parent: ElementRef<'a>, passage: &Passage) -> Self {
        let children = match parent.child_towards(passage.holder) {
            Some(child) => child.index()..child.index() + 1,
            None => passage.children.clone(),
        };
        Self { parent, children }
    }

    pub fn nodes(&self) -> &'a [Node] {
        &self.parent.element().children[self.children.clone()]
    }

    pub fn is(&self, tag: &str) -> bool {
        matches!(self.nodes(), [only] if only.is(tag))
    }
}

/// A label comes and goes with what it labels. Labels also repeat, so the correspondence may have
/// paired one with that of the neighbouring block.
pub fn stands_alone(passage: &Passage) -> bool {
    passage.is_content() && passage.kind != Kind::Label
}

/// The largest parts of the tree that hold only `chosen` passages, each with those passages.
pub fn units<'a>(
    outline: &'a Outline<'_>,
    chosen: &BTreeSet<usize>,
) -> Vec<(Unit<'a>, Vec<usize>)> {
    let mut staying: HashSet<ElementId> = HashSet::from([outline.tree.root().id()]);
    for (index, passage) in outline.passages.iter().enumerate() {
        if stands_alone(passage) && !chosen.contains(&index) {
            staying.extend(outline.holder(passage).ancestors().map(ElementRef::id));
        }
    }
    let mut units: Vec<(Unit<'a>, Vec<usize>)> = Vec::new();
    for &index in chosen {
        let passage = &outline[index];
        if !stands_alone(passage) {
            continue;
        }
        let mut ancestors = outline.holder(passage).ancestors();
        let parent = ancestors.find(|outer| staying.contains(&outer.id()));
        let unit = Unit::within(parent.unwrap_or(outline.tree.root()), passage);
        match units.last_mut() {
            Some((last, passages)) if *last == unit => passages.push(index),
            _ => units.push((unit, vec![index])),
        }
    }
    units
}

/// The README's passages that these of the page were, if all of them were moved.
pub fn origins(editor: &Editor<'_>, in_page: &[usize]) -> Option<Vec<usize>> {
    let moved_from = &editor.changes.moved_from;
    in_page
        .iter()
        .map(|it| moved_from.get(it).copied())
        .collect()
}

/// What starts an item, such as `- ` or `12. `.
#[derive(PartialEq)]
pub struct Marker<'a> {
    pub number: &'a str,
    /// With the spaces after it.
    pub sign: &'a str,
}

impl<'a> Marker<'a> {
    pub fn of(file: MarkdownText<'a>, item: &Range<usize>) -> Self {
        let typed = file.get(item);
        let rest = typed.trim_start_matches(|it: char| it.is_ascii_digit());
        let text = rest.get(1..).unwrap_or("").trim_start_matches(' ');
        Self {
            number: &typed[..typed.len() - rest.len()],
            sign: &rest[..rest.len() - text.len()],
        }
    }
}
