//! Knows a text again after it has been moved, reformatted or added to.
//!
//! A text is read as its phrases, which are its runs of three words. Spaces, line ends and
//! punctuation play no part in those.

use foldhash::HashSet;
use foldhash::quality::FixedState;
use std::hash::BuildHasher;

const WORDS_IN_A_PHRASE: usize = 3;
/// Only the start of a longer text is read.
pub const MOST_BYTES: usize = 1 << 20;
const SAMPLE_SIZE: usize = 256;

pub struct Phrases(HashSet<u64>);

impl Phrases {
    pub fn of(text: &[u8]) -> Self {
        let (text, _, _) = encoding_rs::UTF_8.decode(&text[..text.len().min(MOST_BYTES)]);
        let runs = text.split(|c: char| !c.is_alphanumeric());
        let words = Vec::from_iter(runs.flat_map(|run| run.split_inclusive(is_word_by_itself)));
        let hasher = FixedState::default();
        let phrases = words.windows(WORDS_IN_A_PHRASE);
        Self(phrases.map(|phrase| hasher.hash_one(phrase)).collect())
    }

    /// Those that `text` has and `earlier` lacks.
    pub fn added(text: &[u8], earlier: &[u8]) -> Self {
        let mut added = Self::of(text);
        added.remove(&Self::of(earlier));
        added
    }

    pub fn union(all: &[Self]) -> Self {
        Self(all.iter().flat_map(|one| &one.0).copied().collect())
    }

    pub fn shared_with(&self, other: &Self) -> Self {
        Self(&self.0 & &other.0)
    }

    pub fn remove(&mut self, other: &Self) {
        for phrase in &other.0 {
            self.0.remove(phrase);
        }
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// A fair choice of them, by which a long text can be looked for quickly.
    pub fn sample(self) -> Self {
        let mut all = Vec::from_iter(self.0);
        all.sort_unstable();
        all.truncate(SAMPLE_SIZE);
        Self(HashSet::from_iter(all))
    }

    /// Whether `other` has half of these or more, and no fewer than `least`.
    pub fn are_mostly_in(&self, other: &Self, least: usize) -> bool {
        let shared = self.0.intersection(&other.0).count();
        shared >= least && shared * 2 >= self.0.len()
    }
}

/// Chinese and Japanese have no spaces between words.
fn is_word_by_itself(letter: char) -> bool {
    ('\u{3040}'..='\u{9fff}').contains(&letter)
}
