//! An element of the tree: how to build one, ask about it, and walk what is below it.

use super::blocks::Block;
use super::{Name, Node, Span};

#[derive(Clone, Debug, Default)]
pub struct Element {
    pub tag: Name,
    pub attributes: Vec<(Name, String)>,
    pub children: Vec<Node>,
    /// Where it starts in its file.
    pub line: usize,
    /// With its tags, or Markdown's marks. That of a Markdown block may take in its last line end.
    pub span: Span,
}

impl Element {
    pub fn new(tag: &'static str, line: usize) -> Self {
        Self {
            tag: tag.into(),
            line,
            ..Self::default()
        }
    }

    pub fn spanning(self, span: Span) -> Self {
        Self { span, ..self }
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
        let (_, value) = self.attributes.iter().find(|(key, _)| key == name)?;
        Some(value)
    }

    pub fn set(&mut self, name: &'static str, value: impl Into<String>) {
        if let Some((_, old)) = self.attributes.iter_mut().find(|(key, _)| key == name) {
            *old = value.into();
            return;
        }
        // Most elements have one or two, and a Vec would make room for four.
        self.attributes.reserve_exact(1);
        self.attributes.push((name.into(), value.into()));
    }

    pub fn take(&mut self, name: &str) -> Option<String> {
        let index = self.attributes.iter().position(|(key, _)| key == name)?;
        let (_, value) = self.attributes.remove(index);
        Some(value)
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.get("class").unwrap_or("").split_ascii_whitespace()
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.classes().any(|found| found == class)
    }

    /// The names that a link's fragment can reach this element by.
    pub fn anchors(&self) -> impl Iterator<Item = &str> {
        let name = match &*self.tag {
            "a" => self.get("name"),
            _ => None,
        };
        [self.get("id"), name].into_iter().flatten()
    }

    pub fn heading_level(&self) -> Option<u8> {
        match self.tag.as_bytes() {
            [b'h', digit @ b'1'..=b'6'] => Some(digit - b'0'),
            _ => None,
        }
    }

    /// Whether it stands on lines of its own, rather than within a line of text.
    #[rustfmt::skip]
    pub fn is_block(&self) -> bool {
        matches!(&*self.tag,
            "p" | "div" | "pre" | "blockquote" | "hr" | "address" | "center"
            | "h1" | "h2" | "h3" | "h4" | "h5" | "h6"
            | "ul" | "ol" | "li" | "dl" | "dt" | "dd"
            | "table" | "caption" | "thead" | "tbody" | "tfoot" | "tr" | "th" | "td"
            | "details" | "summary" | "figure" | "figcaption" | "form" | "fieldset" | "dialog"
            | "section" | "article" | "aside" | "header" | "footer" | "nav" | "main"
            | "html" | "head" | "body")
    }

    /// Whether, within code, it is one of the spans that a build colours code with.
    pub fn is_colouring(&self) -> bool {
        let [(name, class)] = &self.attributes[..] else {
            return self.attributes.is_empty() && Self::is_colour_tag(&self.tag);
        };
        self.tag == "span" && name == "class" && class.starts_with("token-") && !class.contains(' ')
    }

    /// Whether it is a tag such as `c-k`, which a lone page may have in place of such a span.
    pub fn is_colour_tag(tag: &str) -> bool {
        tag.len() == 3 && tag.starts_with("c-")
    }

    /// Whether it has no end tag.
    #[rustfmt::skip]
    pub fn is_void(&self) -> bool {
        matches!(&*self.tag,
            "br" | "hr" | "wbr" | "img" | "source" | "track" | "embed" | "area"
            | "input" | "col" | "meta" | "link" | "base")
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
        for child in self.elements() {
            child.visit(visitor);
        }
    }

    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Element)) {
        visitor(self);
        for child in self.elements_mut() {
            child.visit_mut(visitor);
        }
    }

    /// The first element below this one that is `wanted`.
    pub fn find(&self, wanted: &impl Fn(&Element) -> bool) -> Option<&Element> {
        for child in self.elements() {
            let found = if wanted(child) {
                Some(child)
            } else {
                child.find(wanted)
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// The index of the first child that is `wanted`, or holds an element that is.
    pub fn child_with(&self, wanted: &impl Fn(&Element) -> bool) -> Option<usize> {
        let has_it = |child: &Element| wanted(child) || child.find(wanted).is_some();
        let mut children = self.children.iter();
        children.position(|child| child.element().is_some_and(has_it))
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
        let mut text = String::new();
        self.append_text_to(&mut text);
        text
    }

    fn append_text_to(&self, out: &mut String) {
        for child in &self.children {
            match child {
                Node::Text(text) => out.push_str(&text.text),
                Node::Element(element) => element.append_text_to(out),
                _ => {}
            }
        }
    }
}
