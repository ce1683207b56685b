//! Tells which of a page's blocks came from the README, by the note that a build puts before each.

use super::{Hash, unformatted};
use crate::book::dom::blocks::{Block, Origin};
use crate::book::dom::{Element, Node, Token};
use std::collections::{HashMap, HashSet};

const NOTE: &str = "from the README:";

impl Block {
    pub fn fingerprint(&self) -> Hash {
        Hash::of(digest(self).to_le_bytes())
    }
}

/// Stands for a block's tags and text, however they are formatted.
pub(super) fn digest(block: &Block) -> u64 {
    let mut digest = unformatted::words(&block.label);
    let mut open_tag = "";
    for token in block.tokens.iter() {
        let next = match token {
            Token::Start { element, .. } => {
                open_tag = &element.tag;
                unformatted::tag(element)
            }
            // Some end tags are optional.
            Token::End(_) => {
                open_tag = "";
                continue;
            }
            Token::Text(text) if text.trim_ascii().is_empty() => continue,
            Token::Text(text) if open_tag == "style" || open_tag == "script" => {
                unformatted::program(text)
            }
            Token::Text(text) | Token::Comment(text) => unformatted::words(text),
        };
        digest = unformatted::then(digest, next);
    }
    digest
}

/// Gives each of the README's blocks the note that is written before it.
pub(super) fn add_notes(root: &mut Element) {
    visit_blocks(root, |block| {
        if block.origin == Origin::Readme {
            block.origin_note = format!("<!-- {NOTE} {} -->", block.fingerprint());
        }
    });
}

/// The fingerprint in a comment, if that is such a note.
pub fn parse_note(comment: &str) -> Option<Hash> {
    Hash::parse(comment.trim().strip_prefix(NOTE)?.trim())
}

pub fn visit_blocks(root: &mut Element, mut visitor: impl FnMut(&mut Block)) {
    root.visit_mut(&mut |element| {
        for child in &mut element.children {
            if let Node::Block(block) = child {
                visitor(block);
            }
        }
    });
}

/// Follows the notes while a page is read.
#[derive(Default)]
pub struct Origins {
    /// The notes that no block has fitted yet, each with the line of the block right after it.
    unmet: HashMap<Hash, Option<usize>>,
}

impl Origins {
    pub fn note(&mut self, fingerprint: Hash) {
        self.unmet.insert(fingerprint, None);
    }

    /// Someone may have typed a block between a note and its own, so the fingerprint decides.
    pub fn assign(&mut self, block: &mut Block, note_before: Option<Hash>) {
        if self.unmet.is_empty() {
            return;
        }
        if self.unmet.remove(&block.fingerprint()).is_some() {
            block.origin = Origin::Readme;
        } else if let Some(note) = note_before {
            self.unmet.insert(note, Some(block.line));
        }
    }

    /// A block right after a note that fits no block is the README's, edited in the page.
    pub fn claim_edited_blocks(self, root: &mut Element) {
        let lines: HashSet<usize> = self.unmet.into_values().flatten().collect();
        if lines.is_empty() {
            return;
        }
        visit_blocks(root, |block| {
            if lines.contains(&block.line) {
                block.origin = Origin::Readme;
            }
        });
    }
}
