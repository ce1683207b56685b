//! How a page holds generated content, such as a diagram or a formula, and how it is read back.
//!
//! A tree holds only the source: a code block, or the text `$x^2$`. Drawing is the last step before
//! a page is written, and reading a page undoes it. So all that compares a page with its document
//! sees the source alone, whichever renderer drew it.
//!
//! A drawing also carries a hash of its own words. That shows whether someone has edited them,
//! with no need for the renderer that drew it.

use super::{Element, Node, Text, Token, collapsed, tokens};

/// Marks an element whose content is generated. Its value is the text that it stands for, if any.
pub const DRAWN: &str = "data-generated";

/// Marks an element that only wraps a drawing or its source.
pub const FRAME: &str = "data-frame";

/// The hash of a drawing's words, as they were drawn. Pages store it, so its method is frozen.
const WORDS_HASH: &str = "data-words";

/// In a tree that was read from a page: holds the words of a drawing that no longer has its own.
const EDITED: &str = "data-edited";

/// The class of the `<span>` that holds a formula, with its dollar signs.
pub const FORMULA_CLASS: &str = "math";

pub fn is_formula(element: &Element) -> bool {
    element.tag == "span" && element.has_class(FORMULA_CLASS)
}

pub(super) fn is_generated(element: &Element) -> bool {
    // Without the hash that a build gives it, a drawing is something that a person typed.
    let is_drawing = element.get(DRAWN).is_some() && element.get(WORDS_HASH).is_some();
    is_drawing || element.get(FRAME).is_some()
}

/// `drawing`, which is one element, with the hash of its words in its start tag.
pub fn with_words_hash(mut drawing: String) -> String {
    let mut words = String::new();
    let mut start_tag_end = None;
    let mut in_style = false;
    for (token, range) in tokens(&drawing, true) {
        match token {
            Token::Start { element, .. } => {
                start_tag_end.get_or_insert(range.end - 1);
                in_style = element.tag == "style";
                words.push_str(element.get("aria-label").unwrap_or(""));
            }
            Token::Text(text) if !in_style => words.push_str(&text),
            _ => in_style = false,
        }
    }
    if let Some(at) = start_tag_end {
        drawing.insert_str(at, &format!(" {WORDS_HASH}=\"{}\"", hash(&words)));
    }
    drawing
}

/// The words of a drawing that was edited in the page, if `element` stands for one.
pub fn edited_words(element: &Element) -> Option<&str> {
    element.get(EDITED)
}

/// What takes the place of a generated element: its source, and what people typed into it.
pub(super) fn source_of(mut element: Element) -> Vec<Node> {
    let Some(source) = element.take(DRAWN) else {
        return element.children;
    };
    let mut nodes = vec![Text::new(source, element.line, element.span).into()];
    nodes.extend(edit_to(&element).map(Node::from));
    for block in element.blocks() {
        nodes.push(Node::Block(Box::new(block.clone())));
    }
    nodes
}

/// What stands for `drawing` if its words are not those that were drawn.
fn edit_to(drawing: &Element) -> Option<Element> {
    let drawn = drawing.get(WORDS_HASH)?;
    let mut words = String::new();
    gather_words(drawing, &mut words);
    if hash(&words) == drawn {
        return None;
    }
    let edit = Element::new("span", drawing.line).with(DRAWN, "");
    Some(edit.with(EDITED, collapsed(&words)))
}

/// Its name for screen readers, its text and its comments.
fn gather_words(element: &Element, words: &mut String) {
    words.extend([element.get("aria-label").unwrap_or(""), " "]);
    for child in &element.children {
        match child {
            Node::Text(text) | Node::Comment(text) => words.extend([&text.text, " "]),
            Node::Element(inner) if inner.tag != "style" => gather_words(inner, words),
            _ => {}
        }
    }
}

/// Spaces do not count, since a formatter adds them anywhere.
fn hash(words: &str) -> String {
    let mut hash: u32 = 1;
    for letter in words.chars().filter(|letter| !letter.is_whitespace()) {
        hash = (hash ^ u32::from(letter)).wrapping_mul(0x0100_0193);
    }
    format!("{hash:08x}")
}
