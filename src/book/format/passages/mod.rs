//! Reads a tree as a row of passages: runs of text such as a paragraph, a cell or a code block.
//!
//! A page stores its passages' fingerprints, so what goes into one is part of the page format.

mod kinds;
mod reader;
mod run;

pub use kinds::is_generated;
pub use reader::outline;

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
    /// The words of a diagram or a formula that was edited in the page. No build writes one.
    EditedDrawing,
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
    /// The address of a link or a picture.
    pub target: Option<String>,
}

/// Where in a passage's text a later line of its file starts.
#[derive(Clone, Copy, Debug)]
struct LineStart {
    offset: usize,
    line: usize,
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
    pub only_holds_block: bool,
    later_lines: Vec<LineStart>,
    /// Stands for every tag and attribute in it, in any order.
    pub(super) markup: u64,
}

impl Passage {
    pub fn fingerprint(&self) -> super::Hash {
        super::Hash::of(
            self.markup
                .to_le_bytes()
                .into_iter()
                .chain(self.text.bytes()),
        )
    }

    pub fn is_content(&self) -> bool {
        self.is_seen() && !matches!(self.kind, Kind::Navigation | Kind::EditedDrawing)
    }

    pub fn is_seen(&self) -> bool {
        !matches!(self.kind, Kind::Program | Kind::Unseen)
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.kind, Kind::Heading(_))
    }

    pub fn line_at(&self, offset: usize) -> usize {
        let lines = &self.later_lines;
        let passed = &lines[..lines.partition_point(|start| start.offset <= offset)];
        passed.last().map_or(self.line, |start| start.line)
    }

    pub fn last_line(&self) -> usize {
        self.line_at(usize::MAX)
    }

    /// Text and markup together.
    pub fn marked(&self) -> String {
        let mut out = String::with_capacity(self.text.len());
        let mut done = 0;
        for mark in &self.marks {
            out.push_str(&self.text[done..mark.at]);
            out.push_str(&mark.text);
            done = mark.at;
        }
        out + &self.text[done..]
    }

    /// The start of it, to name it by in a message.
    pub fn excerpt(&self) -> String {
        const LENGTH: usize = 60;
        let text = if self.text.is_empty() {
            collapsed(&self.marked())
        } else {
            collapsed(&self.text)
        };
        match text.char_indices().nth(LENGTH) {
            Some((end, _)) => format!("{}…", text[..end].trim_end()),
            None => text,
        }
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
