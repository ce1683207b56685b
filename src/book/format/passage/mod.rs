//! Reads a tree as a row of passages, such as a paragraph, a cell or a code block.
//!
//! Every part of a page that a person can edit falls into one passage. What Markdown can say is in
//! the passages that are content. Each other attribute, wrapper or comment has a passage of its
//! own, so that a change to it is noticed without making the text around it differ.
//!
//! Two passages are the same if they have the same [`Key`]. A page stores hashes of those keys, so
//! what goes into one is part of the page format.

mod key;
mod kinds;
mod mark;
mod reader;
mod run;
#[cfg(test)]
pub mod tests;

pub use key::Key;
pub use kinds::is_generated;
pub use mark::{Inline, Mark, MarkKind};

use crate::book::dom::blocks::Block;
use crate::book::dom::{Element, ElementId, ElementRef, Node, Text, Tree, collapsed};
use std::fmt::Write;
use std::ops::{Index, Range};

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
    /// An HTML-ONLY block that came from the README.
    Block,
    Navigation,
    /// Words that the theme supplies and may translate. Their element has `data-label`.
    ThemeWords,
    /// The words of a diagram or a formula that was edited in the page. No build writes one.
    EditedDrawing,
    /// A script or a style sheet.
    Program,
    /// Other text that no reader sees, such as a comment, and an element that holds nothing.
    Unseen,
    /// A tag that follows from the text: the end of a list, say, or a heading's permalink.
    DerivedTag,
    /// Any other tag that says more than the marks and the shape of the text do.
    Tag,
}

#[derive(Clone, Debug, Default)]
pub struct Passage {
    pub kind: Kind,
    /// It has single spaces, except in code.
    pub text: String,
    pub marks: Vec<Mark>,
    pub pieces: Vec<Piece>,
    /// The element that holds it. For a tag, this is the tag's element.
    pub holder: ElementId,
    /// Which of the holder's children it is made of. The range of an end tag follows them all.
    pub children: Range<usize>,
    /// A hash of the lists, quotes and boxes around it.
    pub shape: u64,
    pub line: usize,
    /// Whether it is an element with no text, but with a block. Its text may have been wrapped.
    pub only_holds_block: bool,
    /// Whether it is a heading's start tag, and says only what that heading's permalink does.
    repeats_permalink: bool,
    key: Key,
}

/// A stretch of a passage's text that is copied unchanged from one line of one text node.
#[derive(Clone, Debug)]
pub struct Piece {
    /// Its bytes in the passage's text.
    pub text: Range<usize>,
    /// The text node is this element's child with the index `child`.
    pub parent: ElementId,
    pub child: usize,
    /// Where it starts in that node's text.
    pub from: usize,
    pub line: usize,
}

impl Passage {
    /// Whether it is something that the README says.
    pub fn is_content(&self) -> bool {
        use Kind::*;
        matches!(self.kind, Prose | Heading(_) | Code | Title | Label | Block)
    }

    pub fn is_seen(&self) -> bool {
        !self.is_tag() && !matches!(self.kind, Kind::Program | Kind::Unseen)
    }

    pub fn is_tag(&self) -> bool {
        matches!(self.kind, Kind::Tag | Kind::DerivedTag)
    }

    pub fn is_start_tag(&self) -> bool {
        self.is_tag() && self.children.end == 0
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.kind, Kind::Heading(_))
    }

    pub fn is_rule(&self) -> bool {
        matches!(&self.marks[..], [Mark { kind: MarkKind::Empty(tag), .. }] if tag == "hr")
    }

    /// The last piece that starts at or before `offset`.
    pub fn piece_at(&self, offset: usize) -> Option<&Piece> {
        let pieces = &self.pieces;
        pieces[..pieces.partition_point(|piece| piece.text.start <= offset)].last()
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.piece_at(offset).map_or(self.line, |piece| piece.line)
    }

    pub fn last_line(&self) -> usize {
        self.line_at(usize::MAX)
    }

    /// Text and marks together, for a message.
    pub fn marked(&self) -> String {
        let mut out = String::with_capacity(self.text.len());
        let mut done = 0;
        for mark in &self.marks {
            _ = write!(out, "{}{mark}", &self.text[done..mark.at]);
            done = mark.at;
        }
        out + &self.text[done..]
    }

    /// The start of it, to name it by in a message.
    pub fn excerpt(&self) -> String {
        if self.text.is_empty() {
            return excerpt_of(&self.marked());
        }
        excerpt_of(&self.text)
    }
}

/// The start of `text`, on one line.
pub fn excerpt_of(text: &str) -> String {
    const LENGTH: usize = 60;
    let text = collapsed(text);
    match text.char_indices().nth(LENGTH) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text,
    }
}

/// Where a kept block stands among the passages.
pub struct Spot<'a> {
    pub block: &'a Block,
    /// The nearest block element around it.
    pub parent: ElementId,
    /// How many passages start before it.
    pub after: usize,
    /// If it stands within the last of those: how much of that passage's text comes first.
    pub offset: Option<usize>,
}

/// A tree, read as passages.
pub struct Outline<'a> {
    pub tree: Tree<'a>,
    pub passages: Vec<Passage>,
    pub spots: Vec<Spot<'a>>,
}

impl<'a> Outline<'a> {
    pub fn of(root: &'a Element) -> Self {
        let tree = Tree::of(root);
        let (passages, spots) = reader::read(&tree);
        Self {
            tree,
            passages,
            spots,
        }
    }

    pub fn holder(&self, passage: &Passage) -> ElementRef<'_> {
        self.tree.get(passage.holder)
    }

    pub fn nodes(&self, passage: &Passage) -> &'a [Node] {
        &self.tree.element(passage.holder).children[passage.children.clone()]
    }

    pub fn text_node(&self, piece: &Piece) -> &'a Text {
        match &self.tree.element(piece.parent).children[piece.child] {
            Node::Text(text) => text,
            _ => unreachable!("every piece is cut from a text node"),
        }
    }

    /// How many lists, items, quotes and rows hold both of the passages with these indexes.
    pub fn shared_containers(&self, first: usize, second: usize) -> usize {
        let around = self.holder(&self[first]).ancestors();
        let shared = around.filter(|element| element.contains(self[second].holder));
        // A page may leave out the head and the body of a table.
        let is_counted = |element: &ElementRef<'_>| {
            kinds::is_container(element) && element.tag != "thead" && element.tag != "tbody"
        };
        shared.filter(is_counted).count()
    }

    /// Like [`Passage::excerpt`], but this spells out a tag too.
    pub fn excerpt(&self, passage: &Passage) -> String {
        let element = self.holder(passage);
        if !passage.is_tag() && !passage.excerpt().is_empty() {
            return passage.excerpt();
        }
        if passage.is_tag() && !passage.is_start_tag() {
            return format!("</{}>", element.tag);
        }
        let mut tag = format!("<{}", element.tag);
        for (name, value) in &element.attributes {
            _ = write!(tag, " {name}=\"{value}\"");
        }
        excerpt_of(&(tag + ">"))
    }
}

impl Index<usize> for Outline<'_> {
    type Output = Passage;

    fn index(&self, index: usize) -> &Passage {
        &self.passages[index]
    }
}
