//! The tree that both a README and a page are read into.

pub mod blocks;
mod builder;
mod insert;
mod span;
mod tokens;
pub mod urls;
mod write;

pub use builder::Builder;
pub use insert::{Position, insert_all};
pub use span::Span;
pub use tokens::{Token, tokens};
pub use write::{escape_into, write};

use super::dom::blocks::Block;
use std::borrow::Cow;

/// The attribute of a `<code>` that vouches for its highlighting, so that the next build can reuse it.
pub const SEAL_ATTRIBUTE: &str = "data-seal";

pub type Name = Cow<'static, str>;

#[derive(Clone, Debug)]
pub enum Node {
    Element(Element),
    Text(Text),
    Comment(Text),
    Block(Box<Block>),
    /// Finished HTML, from the highlighter.
    Markup(String),
}

#[derive(Clone, Debug, Default)]
pub struct Text {
    pub text: String,
    /// Where it starts in its source file.
    pub line: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Element {
    pub tag: Name,
    pub attributes: Vec<(Name, String)>,
    pub children: Vec<Node>,
    pub line: usize,
    pub span: Span,
}

impl Node {
    pub fn text(text: impl Into<String>, line: usize) -> Self {
        Self::Text(Text {
            text: text.into(),
            line,
        })
    }

    pub fn comment(text: impl Into<String>, line: usize) -> Self {
        Self::Comment(Text {
            text: text.into(),
            line,
        })
    }

    pub fn element(&self) -> Option<&Element> {
        if let Self::Element(element) = self {
            Some(element)
        } else {
            None
        }
    }

    pub fn element_mut(&mut self) -> Option<&mut Element> {
        if let Self::Element(element) = self {
            Some(element)
        } else {
            None
        }
    }

    pub fn is(&self, tag: &str) -> bool {
        self.element().is_some_and(|element| element.tag == tag)
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.text.trim_ascii().is_empty())
    }
}

impl From<Element> for Node {
    fn from(element: Element) -> Self {
        Self::Element(element)
    }
}

impl Element {
    pub fn new(tag: &'static str, line: usize) -> Self {
        Self {
            tag: tag.into(),
            line,
            ..Self::default()
        }
    }

    pub fn with(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.set(name, value);
        self
    }

    pub fn class(self, class: &str) -> Self {
        self.with("class", class)
    }

    pub fn child(mut self, child: impl Into<Node>) -> Self {
        self.children.reserve_exact(1);
        self.children.push(child.into());
        self
    }

    pub fn holding(self, children: Vec<Node>) -> Self {
        Self { children, ..self }
    }

    pub fn saying(self, text: impl Into<String>) -> Self {
        let line = self.line;
        self.child(Node::text(text, line))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.as_str())
    }

    pub fn set(&mut self, name: &'static str, value: impl Into<String>) {
        match self.attributes.iter_mut().find(|(key, _)| key == name) {
            Some((_, old)) => *old = value.into(),
            None => self.attributes.push((name.into(), value.into())),
        }
    }

    pub fn take(&mut self, name: &str) -> Option<String> {
        let at = self.attributes.iter().position(|(key, _)| key == name)?;
        Some(self.attributes.remove(at).1)
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.get("class").unwrap_or("").split_ascii_whitespace()
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.classes().any(|own| own == class)
    }

    /// The names that a link's fragment can reach this element by.
    pub fn anchors(&self) -> impl Iterator<Item = &str> {
        self.get("id")
            .into_iter()
            .chain(self.get("name").filter(|_| self.tag == "a"))
    }

    pub fn heading_level(&self) -> Option<u8> {
        match self.tag.as_bytes() {
            [b'h', digit @ b'1'..=b'6'] => Some(digit - b'0'),
            _ => None,
        }
    }

    /// Whether it stands on lines of its own, rather than within a line of text.
    pub fn is_block(&self) -> bool {
        #[rustfmt::skip]
        return matches!(&*self.tag,
            "p" | "li" | "ul" | "ol" | "td" | "th" | "tr" | "div" | "pre" | "h1" | "h2" | "h3" | "h4" | "h5"
            | "h6" | "hr" | "blockquote" | "table" | "thead" | "tbody" | "tfoot" | "caption" | "dl" | "dt"
            | "dd" | "details" | "summary" | "figure" | "figcaption" | "section" | "article" | "aside"
            | "header" | "footer" | "nav" | "main" | "address" | "center" | "form" | "fieldset" | "dialog"
            | "html" | "head" | "body");
    }

    /// Whether, within code, it is one of a highlighter's spans.
    pub fn is_colouring(&self) -> bool {
        self.tag == "span" && self.attributes.iter().all(|(name, _)| name == "class")
    }

    /// Whether it has no end tag.
    pub fn is_void(&self) -> bool {
        #[rustfmt::skip]
        return matches!(&*self.tag,
            "br" | "hr" | "img" | "input" | "meta" | "link" | "source" | "wbr" | "area" | "base" | "col"
            | "embed" | "track");
    }

    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.children.iter().filter_map(Node::element)
    }

    pub fn elements_mut(&mut self) -> impl Iterator<Item = &mut Element> {
        self.children.iter_mut().filter_map(Node::element_mut)
    }

    /// This element, then all below it, in reading order.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Element)) {
        visitor(self);
        self.elements().for_each(|child| child.visit(visitor));
    }

    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Element)) {
        visitor(self);
        self.elements_mut()
            .for_each(|child| child.visit_mut(visitor));
    }

    /// The child indexes that lead to the first element below this one that is `wanted`.
    pub fn find(&self, wanted: &impl Fn(&Element) -> bool) -> Option<Vec<usize>> {
        self.children.iter().enumerate().find_map(|(index, child)| {
            let child = child.element()?;
            let mut path = if wanted(child) {
                Vec::new()
            } else {
                child.find(wanted)?
            };
            path.insert(0, index);
            Some(path)
        })
    }

    /// This element, then each one along `path`.
    pub fn along(&self, path: &[usize]) -> Vec<&Element> {
        let mut steps = path.iter();
        std::iter::successors(Some(self), |parent| {
            parent.children.get(*steps.next()?)?.element()
        })
        .collect()
    }

    pub fn at(&self, path: &[usize]) -> Option<&Element> {
        path.iter()
            .try_fold(self, |parent, &index| parent.children.get(index)?.element())
    }

    pub fn at_mut(&mut self, path: &[usize]) -> Option<&mut Element> {
        path.iter().try_fold(self, |parent, &index| {
            parent.children.get_mut(index)?.element_mut()
        })
    }

    pub fn blocks(&self) -> Vec<&Block> {
        let mut blocks = Vec::new();
        self.visit(&mut |element| {
            for child in &element.children {
                if let Node::Block(block) = child {
                    blocks.push(&**block);
                }
            }
        });
        blocks
    }

    /// All the text below this element, as it stands.
    pub fn text(&self) -> String {
        let pieces = self.children.iter().map(|child| match child {
            Node::Text(text) => Cow::from(&text.text),
            Node::Element(element) => element.text().into(),
            _ => "".into(),
        });
        pieces.collect()
    }
}

/// Text on one line, with single spaces.
pub fn collapsed(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn newlines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}
