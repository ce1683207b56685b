//! Finds the whole blocks of the README that hold some passages, so that they can be wrapped.

use crate::book::adopt::editing::{MarkdownText, Splice, Token, tokens_of};
use crate::book::align::Vocabulary;
use crate::book::dom::{Element, Node};
use crate::book::drift::Pair;
use crate::book::drift::survey::PageBox;
use crate::book::format::passages::{Kind, Passage};
use std::ops::{Range, RangeInclusive};

/// Blocks of the README that follow one another.
pub struct Blocks<'a> {
    pub pair: &'a Pair<'a>,
    pub file: MarkdownText<'a>,
    passages: RangeInclusive<usize>,
    pub parent: &'a [usize],
    pub nodes: &'a [Node],
    pub bytes: Range<usize>,
}

fn can_hold_blocks(element: &Element, is_in_list: bool) -> bool {
    match &*element.tag {
        "li" => is_in_list,
        "div" => !element.has_class("code-block") && !element.has_class("table-wrapper"),
        tag => ["main", "section", "blockquote", "details"].contains(&tag),
    }
}

impl<'a> Blocks<'a> {
    /// None if the passages are only part of a list or a table, which Markdown cannot cut.
    pub fn holding(
        passages: &RangeInclusive<usize>,
        is_in_list: bool,
        pair: &'a Pair<'a>,
        file: MarkdownText<'a>,
    ) -> Option<Self> {
        let (first, last) = (
            &pair.wanted[*passages.start()],
            &pair.wanted[*passages.end()],
        );
        let steps = first.holder.iter().zip(&last.holder);
        let shared = steps.take_while(|(a, b)| a == b).count();
        let around = pair.article.along(&first.holder[..shared]);
        let is_outside = |passage: &Passage| passage.is_content() && passage.kind != Kind::Label;
        let before = pair.wanted[..*passages.start()]
            .iter()
            .rfind(|own| is_outside(own));
        let after = pair.wanted[passages.end() + 1..]
            .iter()
            .find(|own| is_outside(own));
        let has_more = |path: &[usize]| {
            let mut neighbours = before.into_iter().chain(after);
            neighbours.any(|passage| passage.holder.starts_with(path))
        };
        let depth = (0..=shared).rfind(|&depth| {
            let is_whole_quote =
                around[depth].tag == "blockquote" && !has_more(&first.holder[..depth]);
            can_hold_blocks(around[depth], is_in_list) && !is_whole_quote
        })?;
        for edge in [first, last] {
            if edge.holder.get(..=depth).is_some_and(has_more) {
                return None;
            }
        }
        let start = first.holder.get(depth).copied();
        let end = last.holder.get(depth).map(|index| index + 1);
        let children = start.unwrap_or(first.children.start)..end.unwrap_or(last.children.end);
        let nodes = around[depth].children.get(children)?;
        Some(Self {
            bytes: file.extent(nodes)?,
            passages: passages.clone(),
            parent: &first.holder[..depth],
            nodes,
            pair,
            file,
        })
    }

    pub fn first(&self) -> &'a Passage {
        &self.pair.wanted[*self.passages.start()]
    }

    pub fn first_block(&self) -> Option<Range<usize>> {
        self.file.extent(&self.nodes[..1])
    }

    pub fn before(&self, lines: &str) -> Splice {
        self.file.before(&self.bytes, lines)
    }

    pub fn after(&self, lines: &str) -> Splice {
        self.file.after(&self.bytes, lines)
    }

    /// The level of the first block, if that is a heading above all the others.
    pub fn section_level(&self) -> Option<u8> {
        let level = self.nodes[0].element()?.heading_level()?;
        let rest = &self.pair.wanted[self.passages.clone()][1..];
        let mut inner = rest.iter();
        (!inner.any(|own| ends_section(own, level))).then_some(level)
    }

    /// The tokens of the first block, if it is a paragraph.
    pub fn opening_paragraph(&self) -> Option<Vec<Token<'a>>> {
        let tokens = || tokens_of(self.pair.article, self.first(), self.file.text);
        self.nodes[0].is("p").then(tokens)
    }

    /// Whether the first block is a paragraph that says no more than the box's title does.
    pub fn opens_with_title(&self, page_box: &PageBox) -> bool {
        let title = Vocabulary::of(page_box.title.as_deref().unwrap_or(""));
        let first = self.first();
        let is_plain = first
            .marks
            .iter()
            .all(|own| own.text == "_" || own.text == "**");
        page_box.readme_has_title
            && self.nodes[0].is("p")
            && is_plain
            && Vocabulary::of(&first.text).share_in(&title) >= 1.0
    }
}

pub fn ends_section(passage: &Passage, level: u8) -> bool {
    matches!(passage.kind, Kind::Heading(own) if own <= level)
}
