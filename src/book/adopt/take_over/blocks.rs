//! Finds the whole blocks of the README that hold some passages, so that they can be wrapped.

use super::Readme;
use crate::book::adopt::editing::Splice;
use crate::book::components::{self, Role};
use crate::book::dom::{Element, ElementRef, Node};
use crate::book::format::passage::{Kind, Passage};
use std::ops::{Range, RangeInclusive};

/// Blocks of the README that follow one another.
pub struct Blocks<'a> {
    pub readme: Readme<'a>,
    pub passages: RangeInclusive<usize>,
    pub parent: ElementRef<'a>,
    pub nodes: &'a [Node],
    pub bytes: Range<usize>,
}

impl<'a> Blocks<'a> {
    /// It gives None for part of a list or a table, which Markdown cannot cut.
    pub fn holding(
        passages: RangeInclusive<usize>,
        is_in_list: bool,
        readme: Readme<'a>,
    ) -> Option<Self> {
        let all = &readme.outline.passages;
        let (first, last) = (&all[*passages.start()], &all[*passages.end()]);
        let before = all[..*passages.start()]
            .iter()
            .rfind(|other| is_text(other));
        let after = all[passages.end() + 1..]
            .iter()
            .find(|other| is_text(other));
        let holds_more = |element: ElementRef<'_>| {
            let mut neighbours = before.into_iter().chain(after);
            neighbours.any(|neighbour| element.contains(neighbour.holder))
        };

        let parent = readme.outline.holder(first).ancestors().find(|&element| {
            let is_whole_quote = element.tag == "blockquote" && !holds_more(element);
            element.contains(last.holder)
                && can_hold_blocks(&element, is_in_list)
                && !is_whole_quote
        })?;
        let first_block = parent.child_towards(first.holder);
        let last_block = parent.child_towards(last.holder);
        if first_block.is_some_and(holds_more) || last_block.is_some_and(holds_more) {
            return None;
        }
        let start = first_block.map_or(first.children.start, ElementRef::index);
        let end = last_block.map_or(last.children.end, |block| block.index() + 1);
        let nodes = parent.element().children.get(start..end)?;
        Some(Self {
            bytes: readme.file.extent(nodes)?,
            readme,
            passages,
            parent,
            nodes,
        })
    }

    pub fn first(&self) -> &'a Passage {
        &self.readme.outline[*self.passages.start()]
    }

    pub fn first_block(&self) -> Option<Range<usize>> {
        self.readme.file.extent(&self.nodes[..1])
    }

    pub fn before(&self, lines: &str) -> Splice {
        self.readme.file.before(&self.bytes, lines)
    }

    pub fn after(&self, lines: &str) -> Splice {
        self.readme.file.after(&self.bytes, lines)
    }

    /// The level of the first block, if that is a heading above all the others.
    pub fn section_level(&self) -> Option<u8> {
        let level = self.nodes[0].element()?.heading_level()?;
        let mut rest = self.readme.outline.passages[self.passages.clone()][1..].iter();
        (!rest.any(|passage| ends_section(passage, level))).then_some(level)
    }
}

fn is_text(passage: &Passage) -> bool {
    passage.is_content() && passage.kind != Kind::Label
}

fn can_hold_blocks(element: &Element, is_in_list: bool) -> bool {
    match &*element.tag {
        "li" => is_in_list,
        "div" => !components::has_role(element, Role::Wrapper),
        tag => matches!(tag, "main" | "section" | "blockquote" | "details"),
    }
}

pub fn ends_section(passage: &Passage, level: u8) -> bool {
    matches!(passage.kind, Kind::Heading(other) if other <= level)
}
