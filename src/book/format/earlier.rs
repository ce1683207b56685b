//! The fingerprints of formats 1 and 2, by which an edit to a stored page is still noticed.
//!
//! These had one hash for a passage's text together with its tags. They were blind to the spaces
//! beside a tag and to the order of the tags.

use super::passage::{Kind, Outline, Passage, is_generated};
use super::{Hash, fnv, unformatted};
use crate::book::dom::{ElementId, ElementRef, Node};
use std::collections::HashSet;

/// One for each passage. It is None where that format had no such passage.
pub fn fingerprints(outline: &Outline<'_>, version: u32) -> Vec<Option<Hash>> {
    let mut with_text = HashSet::new();
    for passage in &outline.passages {
        if !passage.is_tag() && !passage.children.is_empty() && !is_aside(passage) {
            with_text.insert(passage.holder);
        }
    }
    let mut all = Vec::new();
    for passage in &outline.passages {
        all.push(if passage.is_tag() {
            of_wrapper(outline, passage, &with_text)
        } else {
            Some(of_text(outline, passage, version))
        });
    }
    all
}

/// Whether it is a comment, a block or a drawing. These have text, but none from a text node.
fn is_aside(passage: &Passage) -> bool {
    !passage.text.is_empty() && passage.pieces.is_empty()
}

/// An element with no text of its own had a passage at its end, unless it was a plain frame.
fn of_wrapper(
    outline: &Outline<'_>,
    tag: &Passage,
    with_text: &HashSet<ElementId>,
) -> Option<Hash> {
    const FRAMES: [&str; 7] = ["ul", "ol", "li", "table", "thead", "tbody", "tr"];
    let element = outline.holder(tag);
    let is_plain_frame = FRAMES.contains(&&*element.tag) && element.attributes.is_empty();
    if tag.is_start_tag() || is_plain_frame || with_text.contains(&tag.holder) {
        return None;
    }
    Some(hash_of(unformatted::tag(&element), shape_of(element), 0))
}

fn of_text(outline: &Outline<'_>, passage: &Passage, version: u32) -> Hash {
    if passage.kind == Kind::Block {
        return hash_of(passage.key().0, 0, 0);
    }
    if is_aside(passage) {
        return hash_of(0, 0, text_between_marks(passage));
    }
    let holder = outline.holder(passage);
    let mut markup = unformatted::tag(&holder);
    let mut shape = shape_of(holder);
    for element in outline.nodes(passage).iter().filter_map(Node::element) {
        element.visit(&mut |inner| {
            if !is_generated(inner) && !inner.has_class("heading-link") {
                markup = markup.wrapping_add(unformatted::tag(inner));
            }
            if inner.tag == "code" && passage.kind == Kind::Code {
                shape ^= fnv(inner.get("class").unwrap_or("").bytes());
            }
        });
    }
    match passage.kind {
        _ if passage.text.is_empty() => hash_of(markup, shape, 0),
        Kind::Code if version == 1 => {
            let lines = passage.code_lines();
            let code = fnv(lines.flat_map(|line| line.bytes().chain([b'\n'])));
            hash_of(markup, shape, code)
        }
        Kind::Code => {
            let first = hash_of(markup, shape, 0);
            passage.line_hashes().fold(first, Hash::then)
        }
        Kind::Program => hash_of(markup, shape, unformatted::program(&passage.text)),
        _ => hash_of(markup, shape, text_between_marks(passage)),
    }
}

fn hash_of(markup: u64, shape: u64, text: u64) -> Hash {
    Hash::of([markup, shape, text].into_iter().flat_map(u64::to_le_bytes))
}

fn text_between_marks(passage: &Passage) -> u64 {
    let mut bytes = Vec::new();
    let mut start = 0;
    let ends = passage.marks.iter().map(|mark| mark.at);
    for end in ends.chain([passage.text.len()]) {
        bytes.extend(passage.text[start..end].trim_ascii().bytes());
        bytes.push(0);
        start = end;
    }
    fnv(bytes)
}

fn shape_of(element: ElementRef<'_>) -> u64 {
    const TAGS: [&str; 7] = ["ul", "ol", "li", "blockquote", "details", "th", "td"];
    const CLASSES: [&str; 4] = ["lead", "tldr", "expanded-panel", "enhancements-section"];
    let mut parts = Vec::new();
    if TAGS.contains(&&*element.tag) {
        parts.push(&*element.tag);
    }
    let is_box = |class: &&str| class.starts_with("callout-") || CLASSES.contains(class);
    parts.extend(element.classes().filter(is_box));
    parts.extend(element.get("start"));
    parts.extend(element.get("align"));
    parts.extend(element.get("open").map(|_| "open"));

    let mut shape = element.parent().map_or(0, shape_of);
    for part in parts {
        shape = fnv(shape.to_le_bytes().into_iter().chain(part.bytes()));
    }
    shape
}

/// The hash that format 2 gave to the words of a diagram or a formula.
pub fn hash_of_drawn_words(words: &str) -> String {
    let mut hash: u32 = 1;
    for letter in words.chars().filter(|letter| !letter.is_whitespace()) {
        hash = (hash ^ u32::from(letter)).wrapping_mul(0x0100_0193);
    }
    format!("{hash:08x}")
}
