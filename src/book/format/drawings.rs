//! Seals each diagram and formula that a page holds, and turns it back into its source.
//!
//! A seal is a hash of the drawing's own markup. It shows whether someone has edited the drawing,
//! with no need for the renderer that drew it. Format 2 hashed only the drawing's words.

use super::hash::Fnv;
use super::{Hash, earlier, unformatted};
use crate::book::dom::generated::{DRAWN, EDITED, FRAME};
use crate::book::dom::{Element, Node, Text, Token, collapsed, tokens};
use std::borrow::Cow;

const SEAL: &str = "data-drawn";
const WORDS_HASH_OF_FORMAT_2: &str = "data-words";

/// `drawing`, which is one element, with a seal in its start tag.
pub fn sealed(mut drawing: String) -> String {
    let mut seal = Seal::default();
    let mut start_tag_end = None;
    let mut in_style = false;
    for (token, range) in tokens(&drawing, true) {
        match token {
            Token::Start { element, .. } => {
                start_tag_end.get_or_insert(range.end - 1);
                in_style = element.tag == "style";
                seal.add_tag(&element);
            }
            Token::Text(text) | Token::Comment(text) => seal.add_text(&text, in_style),
            Token::End(_) => in_style = false,
        }
    }
    if let Some(at) = start_tag_end {
        drawing.insert_str(at, &format!(" {SEAL}=\"{}\"", seal.finish()));
    }
    drawing
}

/// Seals the frames of a finished `figure`, which stand around its drawing and its source.
pub fn with_sealed_frames(mut figure: Element) -> Element {
    figure.visit_mut(&mut |element| {
        if element.get(FRAME).is_some() {
            element.set(FRAME, seal_of_frame(element));
        }
    });
    figure
}

/// It covers the frame's tag and which generated parts it holds, but not the source.
fn seal_of_frame(frame: &Element) -> String {
    let mut seal = Seal::default();
    seal.add_tag(frame);
    for child in &frame.children {
        match child {
            Node::Element(inner) if inner.get(FRAME).is_some() => seal.add_text("frame", false),
            Node::Element(inner) if inner.get(DRAWN).is_some() => seal.add_text("drawing", false),
            Node::Markup(_) => seal.add_text("drawing", false),
            _ => {}
        }
    }
    seal.finish()
}

/// Puts the source in the place of each drawing below `parent`, in a page of this `version`.
pub fn undo(parent: &mut Element, version: u32) {
    let is_generated = |element: &Element| is_drawing(element) || element.get(FRAME).is_some();
    if !parent.elements().any(is_generated) {
        for child in parent.elements_mut() {
            undo(child, version);
        }
        return;
    }
    for child in std::mem::take(&mut parent.children) {
        match child {
            Node::Element(drawing) if is_drawing(&drawing) => {
                parent.children.extend(source_of(&drawing));
            }
            Node::Element(mut element) => {
                let seal = element.get(FRAME);
                let is_frame = seal.is_some();
                if version >= 3 && seal.is_some_and(|seal| seal != seal_of_frame(&element)) {
                    parent.children.push(stand_in_for_edited(&element));
                }
                undo(&mut element, version);
                if is_frame {
                    parent.children.append(&mut element.children);
                } else {
                    parent.children.push(element.into());
                }
            }
            other => parent.children.push(other),
        }
    }
}

/// Without the hash that a build gives it, an element is something that a person typed.
fn is_drawing(element: &Element) -> bool {
    let hash = || element.get(SEAL).or(element.get(WORDS_HASH_OF_FORMAT_2));
    element.get(DRAWN).is_some() && hash().is_some()
}

/// What takes the place of a drawing: its source, and what people typed into it.
fn source_of(drawing: &Element) -> Vec<Node> {
    let source = drawing.get(DRAWN).unwrap_or("");
    let mut nodes = vec![Text::new(source, drawing.line, drawing.span).into()];
    if !is_intact(drawing) {
        nodes.push(stand_in_for_edited(drawing));
    }
    for block in drawing.blocks() {
        nodes.push(Node::Block(Box::new(block.clone())));
    }
    nodes
}

fn is_intact(drawing: &Element) -> bool {
    let Some(recorded) = drawing.get(SEAL) else {
        let hash = earlier::hash_of_drawn_words(&words_of(drawing));
        return drawing.get(WORDS_HASH_OF_FORMAT_2) == Some(&hash);
    };
    let mut seal = Seal::default();
    seal.add_element(drawing);
    seal.finish() == recorded
}

fn stand_in_for_edited(drawing: &Element) -> Node {
    let words = collapsed(&words_of(drawing));
    let words = if words.is_empty() { "…" } else { &words };
    Element::new("span", drawing.line)
        .with(EDITED, words)
        .into()
}

/// Its name for screen readers, its text and its comments.
fn words_of(element: &Element) -> String {
    let mut words = format!("{} ", element.get("aria-label").unwrap_or(""));
    for child in &element.children {
        match child {
            Node::Text(text) | Node::Comment(text) => words.extend([&text.text, " "]),
            Node::Element(inner) if inner.tag != "style" => words.push_str(&words_of(inner)),
            _ => {}
        }
    }
    words
}

#[derive(Default)]
struct Seal {
    hash: Fnv,
    /// The id of the drawing's first element. It is left out wherever it occurs, because a page
    /// that shows one diagram twice changes it afterwards.
    id: Option<String>,
}

impl Seal {
    fn add_element(&mut self, element: &Element) {
        self.add_tag(element);
        for child in &element.children {
            match child {
                Node::Text(text) | Node::Comment(text) => {
                    self.add_text(&text.text, element.tag == "style");
                }
                Node::Element(inner) => self.add_element(inner),
                _ => {}
            }
        }
    }

    fn add_tag(&mut self, element: &Element) {
        if self.id.is_none() {
            self.id = Some(element.get("id").unwrap_or("").into());
        }
        let mut attributes: u64 = 0;
        for (name, value) in &element.attributes {
            if name != SEAL && name != FRAME {
                let hash = unformatted::attribute(name, &self.without_id(value));
                attributes = attributes.wrapping_add(hash);
            }
        }
        self.hash.text(&element.tag);
        self.hash.number(attributes);
    }

    /// Spaces do not count, since a formatter adds them anywhere in a drawing.
    fn add_text(&mut self, text: &str, is_style: bool) {
        if is_style {
            let style = unformatted::program(&self.without_id(text));
            self.hash.number(style);
        } else {
            let letters = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
            self.hash.bytes(letters);
        }
    }

    fn without_id<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.id.as_deref() {
            Some(id) if !id.is_empty() && text.contains(id) => text.replace(id, "").into(),
            _ => text.into(),
        }
    }

    fn finish(self) -> String {
        Hash::of(self.hash.finish().to_le_bytes()).to_string()
    }
}
