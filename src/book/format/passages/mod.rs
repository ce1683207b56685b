//! Reads a tree as a row of passages: each a run of text, such as a paragraph, a cell or a code block.
//!
//! A page stores the fingerprints of its passages, so what goes into one is part of the page format.

mod kinds;
mod reader;
mod run;

pub use reader::outline;

use super::unformatted;
use crate::book::align::{Hash, fnv};
use crate::book::dom::blocks::Block;
use crate::book::dom::{Name, collapsed};
use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    #[default]
    Prose,
    Heading(u8),
    Code,
    /// The title of a collapsed section, a panel or a callout.
    Title,
    /// A code header or a badge.
    Label,
    Navigation,
    /// An HTML-ONLY block that came from the README.
    Block,
    /// A script or a style sheet.
    Program,
    /// What else no reader sees: a comment, the head, a wrapper.
    Unseen,
}

/// Markup within a passage, spelled much as Markdown would.
#[derive(Clone, Debug)]
pub struct Mark {
    pub at: usize,
    pub text: Name,
    pub target: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Passage {
    pub kind: Kind,
    /// With single spaces, except in code.
    pub text: String,
    pub marks: Vec<Mark>,
    /// The path to the element that holds it, and which of that element's children it is.
    pub holder: Vec<usize>,
    pub children: Range<usize>,
    /// Stands for the lists, quotes and boxes around it.
    pub shape: u64,
    pub line: usize,
    /// Whether it is a plain element that is empty, because its text has been wrapped in a block.
    pub is_husk: bool,
    /// The offsets in `text` where a later line of the source starts, with that line.
    later_lines: Vec<(usize, usize)>,
    /// Stands for every tag and attribute in it, in any order.
    markup: u64,
}

impl Passage {
    pub fn is_content(&self) -> bool {
        self.is_seen() && self.kind != Kind::Navigation
    }

    pub fn is_seen(&self) -> bool {
        !matches!(self.kind, Kind::Program | Kind::Unseen)
    }

    pub fn line_at(&self, offset: usize) -> usize {
        let passed = self
            .later_lines
            .partition_point(|&(start, _)| start <= offset);
        passed
            .checked_sub(1)
            .map_or(self.line, |last| self.later_lines[last].1)
    }

    pub fn last_line(&self) -> usize {
        self.line_at(usize::MAX)
    }

    /// Text and markup together.
    pub fn marked(&self) -> String {
        let (mut out, mut done) = (String::with_capacity(self.text.len()), 0);
        for mark in &self.marks {
            out.extend([&self.text[done..mark.at], &mark.text]);
            done = mark.at;
        }
        out + &self.text[done..]
    }

    /// The start of it, to name it by in a message.
    pub fn excerpt(&self) -> String {
        let text = collapsed(&if self.text.is_empty() {
            self.marked()
        } else {
            self.text.clone()
        });
        match text.char_indices().nth(60) {
            Some((end, _)) => format!("{}…", text[..end].trim_end()),
            None => text,
        }
    }

    pub fn fingerprint(&self) -> Hash {
        let text = match self.kind {
            Kind::Block => 0,
            // A wrapper is the same one whether or not anything is left in it.
            _ if self.text.is_empty() => 0,
            Kind::Program => unformatted::program(&self.text),
            Kind::Code => fnv(self
                .text
                .lines()
                .flat_map(|line| line.trim_end().bytes().chain([b'\n']))),
            // Some formatters put spaces around each tag, so those do not count.
            _ => {
                let mut start = 0;
                let ends = self
                    .marks
                    .iter()
                    .map(|mark| mark.at)
                    .chain([self.text.len()]);
                let pieces =
                    ends.map(|end| self.text[std::mem::replace(&mut start, end)..end].trim_ascii());
                fnv(pieces.flat_map(|piece| piece.bytes().chain([0])))
            }
        };
        Hash::of(
            [self.markup, self.shape, text]
                .into_iter()
                .flat_map(u64::to_le_bytes),
        )
    }
}

/// Where a kept block stands among the passages.
pub struct Spot<'a> {
    pub block: &'a Block,
    /// The path to the block element that holds it.
    pub parent: Vec<usize>,
    /// How many passages start before it.
    pub after: usize,
    /// If it stands within the last of those: how much of that passage's text comes first.
    pub offset: Option<usize>,
}

#[derive(Default)]
pub struct Outline<'a> {
    pub passages: Vec<Passage>,
    pub spots: Vec<Spot<'a>>,
}
