//! Finds the place in an edited passage for a block that stood within its text.

use crate::book::align::{self, common_prefix, common_suffix};
use crate::book::dom::Position;
use crate::book::format::passage::{Kind, Outline, Passage};
use std::collections::HashMap;

/// Leads from an offset in the text of a passage of the page to one in the README's version.
pub struct TextMap {
    page_length: usize,
    readme_length: usize,
    same_start: usize,
    same_end: usize,
    /// It leads from the end of each word that both have to that word's end in the README.
    word_ends: HashMap<usize, usize>,
}

impl TextMap {
    pub fn new(page: &str, readme: &str) -> Self {
        Self {
            page_length: page.len(),
            readme_length: readme.len(),
            same_start: common_prefix(page, readme),
            same_end: common_suffix(page, readme),
            word_ends: word_ends(page, readme),
        }
    }

    /// The place that has the same text before it, or after it, or else the same word before it.
    pub fn offset_in_readme(&self, offset: usize) -> Option<usize> {
        let rest = self.page_length - offset;
        if offset <= self.same_start {
            return Some(offset);
        }
        if rest <= self.same_end {
            return Some(self.readme_length - rest);
        }
        let after_space = || self.word_ends.get(&(offset - 1));
        self.word_ends.get(&offset).or_else(after_space).copied()
    }
}

/// Where `offset` of the passage's text is in the tree. In prose, that is before the next letter.
pub fn position_at(outline: &Outline<'_>, passage: &Passage, offset: usize) -> Option<Position> {
    let is_code = passage.kind == Kind::Code;
    let is_space = !is_code && passage.text[offset..].starts_with(' ');
    let offset = offset + usize::from(is_space);
    let piece = passage.piece_at(offset)?;
    if offset > piece.text.end || (offset == piece.text.end && !is_code) {
        return None;
    }
    let mut position = Position {
        parent: piece.parent,
        child: piece.child,
        split: piece.from + offset - piece.text.start,
    };
    if is_code || offset > piece.text.start {
        return Some(position);
    }
    // A block before an element's first letter stands before the element.
    let previous = offset.checked_sub(1).and_then(|at| passage.piece_at(at));
    for element in outline.tree.get(piece.parent).ancestors() {
        let holds_earlier_text = previous.is_some_and(|earlier| element.contains(earlier.parent));
        if element.id() == passage.holder || holds_earlier_text {
            break;
        }
        position = Position::before_child(element.parent()?.id(), element.index());
    }
    Some(position)
}

#[derive(Default)]
struct Words<'a> {
    words: Vec<&'a str>,
    ends: Vec<usize>,
}

impl<'a> Words<'a> {
    /// Each mark of punctuation is a word too.
    fn of(text: &'a str) -> Self {
        let mut found = Self::default();
        let mut start = 0;
        for (at, letter) in text.char_indices() {
            let end = at + letter.len_utf8();
            if letter.is_alphanumeric() && text[end..].starts_with(char::is_alphanumeric) {
                continue;
            }
            if !letter.is_ascii_whitespace() {
                found.words.push(&text[start..end]);
                found.ends.push(end);
            }
            start = end;
        }
        found
    }
}

fn word_ends(page: &str, readme: &str) -> HashMap<usize, usize> {
    let (page, readme) = (Words::of(page), Words::of(readme));
    let mut ends = HashMap::new();
    for same in align::common(&page.words, &readme.words) {
        ends.insert(page.ends[same.old], readme.ends[same.new]);
    }
    ends
}
