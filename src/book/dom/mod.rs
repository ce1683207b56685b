//! The tree that both a README and a page are read into, and the ways to walk it.
//!
//! An element owns its children, so a tree is a plain value that can be cloned, moved to another
//! thread, and rebuilt by ordinary `Vec` operations. Once it is finished, a [`Tree`] over it
//! gives each element an id and a parent.

pub mod blocks;
mod builder;
pub mod css;
mod element;
pub mod generated;
mod insert;
mod span;
mod tokens;
mod tree;
pub mod urls;
mod write;

pub use builder::{Builder, Handle};
pub use element::Element;
pub use insert::{Position, insert_all};
pub use span::Span;
pub use tokens::{Token, tokens};
pub use tree::{ElementId, ElementRef, Tree};
pub use write::{escape_into, write};

use blocks::Block;
use std::borrow::Cow;

/// The name of a tag or an attribute.
pub type Name = Cow<'static, str>;

#[derive(Clone, Debug)]
pub enum Node {
    Element(Element),
    Text(Text),
    Comment(Text),
    Block(Box<Block>),
    /// Generated HTML: coloured code, a diagram or a formula. See [`generated`].
    Markup(String),
}

#[derive(Clone, Debug, Default)]
pub struct Text {
    pub text: String,
    /// Where it starts in its file.
    pub line: usize,
    /// Covers the text as it was typed, with its escapes and the indents between its lines.
    pub span: Span,
}

impl Node {
    pub fn text(text: impl Into<String>, line: usize) -> Self {
        Self::Text(Text::new(text, line, Span::default()))
    }

    pub fn comment(text: impl Into<String>, line: usize) -> Self {
        Self::Comment(Text::new(text, line, Span::default()))
    }

    pub fn element(&self) -> Option<&Element> {
        match self {
            Self::Element(element) => Some(element),
            _ => None,
        }
    }

    pub fn element_mut(&mut self) -> Option<&mut Element> {
        match self {
            Self::Element(element) => Some(element),
            _ => None,
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Element(element) => element.span,
            Self::Text(text) | Self::Comment(text) => text.span,
            Self::Block(_) | Self::Markup(_) => Span::default(),
        }
    }

    pub fn is(&self, tag: &str) -> bool {
        self.element().is_some_and(|element| element.tag == tag)
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.text.trim_ascii().is_empty())
    }
}

impl Text {
    pub fn new(text: impl Into<String>, line: usize, span: Span) -> Self {
        Self {
            text: text.into(),
            line,
            span,
        }
    }
}

impl From<Element> for Node {
    fn from(element: Element) -> Self {
        Self::Element(element)
    }
}

impl From<Text> for Node {
    fn from(text: Text) -> Self {
        Self::Text(text)
    }
}

/// Text on one line, with single spaces.
pub fn collapsed(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn newlines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}
