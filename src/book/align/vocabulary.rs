//! Tells how alike two texts are, by the words that they share.

use crate::book::format::fnv;
use std::cmp::Ordering;

/// From here on, Unicode holds the scripts that write no spaces.
const FIRST_CJK: char = '\u{2e80}';

/// The words of a text, in no order.
pub struct Vocabulary(Vec<u64>);

impl Vocabulary {
    pub fn of(text: &str) -> Self {
        Self::of_all([text])
    }

    pub fn of_all<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut hashes = Vec::new();
        for text in texts {
            for word in text.split(|c: char| !c.is_alphanumeric()) {
                if word.chars().any(|c| c >= FIRST_CJK) {
                    hashes.extend(word.chars().map(u64::from));
                } else if !word.is_empty() {
                    hashes.push(fnv(word.bytes().map(|byte| byte.to_ascii_lowercase())));
                }
            }
        }
        hashes.sort_unstable();
        Self(hashes)
    }

    /// From 0, for no word in common, to 1.
    pub fn likeness(&self, other: &Self) -> f32 {
        let total = self.0.len() + other.0.len();
        2.0 * self.shared(other) as f32 / total.max(1) as f32
    }

    /// The share of these words that `other` has too.
    pub fn share_in(&self, other: &Self) -> f32 {
        self.shared(other) as f32 / self.0.len().max(1) as f32
    }

    fn shared(&self, other: &Self) -> usize {
        let (fewer, more) = match self.0.len().cmp(&other.0.len()) {
            Ordering::Greater => (&other.0, &self.0),
            _ => (&self.0, &other.0),
        };
        let mut rest = more.as_slice();
        let mut count = 0;
        for word in fewer {
            rest = &rest[rest.partition_point(|other| other < word)..];
            if rest.first() == Some(word) {
                rest = &rest[1..];
                count += 1;
            }
        }
        count
    }
}
