//! Tells which of a page's blocks came from the README, by the notes that a build puts before them.

use crate::book::align::Hash;
use crate::book::dom::blocks::{Block, Origin};
use crate::book::dom::{Element, Node};
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct Origins {
    /// The note that was just read, until anything but a blank follows.
    pub latest: Option<Hash>,
    /// The notes that no block has fitted yet, each with the line of the block right after it.
    unmet: HashMap<Hash, Option<usize>>,
}

impl Origins {
    pub fn note(&mut self, fingerprint: Hash) {
        self.latest = Some(fingerprint);
        self.unmet.insert(fingerprint, None);
    }

    /// Someone may have typed a block between a note and its own, so the fingerprint decides.
    pub fn assign(&mut self, block: &mut Block, note_before: Option<Hash>) {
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
        root.visit_mut(&mut |element| {
            for child in &mut element.children {
                if let Node::Block(block) = child
                    && lines.contains(&block.line)
                {
                    block.origin = Origin::Readme;
                }
            }
        });
    }
}
