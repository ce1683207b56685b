//! Drift between a README and a page that was built from it, where every character counts.

use crate::book::format::passages::{Kind, Passage};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The passages that are an article's text.
pub fn content(passages: &[Passage]) -> Vec<&Passage> {
    let all = passages.iter();
    all.filter(|passage| passage.is_content()).collect()
}

/// Equal for two passages with the same text, markup and surroundings.
pub fn key(passage: &Passage) -> u64 {
    let mut hasher = DefaultHasher::new();
    (passage.kind, passage.shape).hash(&mut hasher);
    match passage.kind {
        // A formatter rewrites a block more freely than it does text.
        Kind::Block => passage.fingerprint().hash(&mut hasher),
        _ => passage.text.hash(&mut hasher),
    }
    for mark in &passage.marks {
        (mark.at, &mark.text).hash(&mut hasher);
    }
    hasher.finish()
}

/// The line of the passage at `index`, or of the row's end.
pub fn line_at(row: &[&Passage], index: usize) -> usize {
    match row.get(index) {
        Some(passage) => passage.line,
        None => row.last().map_or(1, |last| last.last_line()),
    }
}

pub fn joined(row: &[&Passage]) -> String {
    let texts: Vec<String> = row.iter().map(|passage| passage.marked()).collect();
    texts.join(" ")
}
