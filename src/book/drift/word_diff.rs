//! Spells out a difference as `same [-removed-] {+added+} same`.

use crate::book::align::{self, Hunk};

const CONTEXT_WORDS: usize = 4;
const MOST_WORDS: usize = 24;
const MOST_HUNKS: usize = 6;
const MOST_LETTERS: usize = 200;

pub fn of_texts(old: &str, new: &str) -> String {
    let old_words: Vec<&str> = old.split_ascii_whitespace().collect();
    let new_words: Vec<&str> = new.split_ascii_whitespace().collect();
    let hunks = align::hunks(&old_words, &new_words);
    if !hunks.is_empty() {
        return of_hunks(&old_words, &new_words, &hunks);
    }
    if old == new {
        return phrase(&old_words);
    }
    // Only blanks differ, so they are shown in quotes.
    format!("[-{:?}-] {{+{:?}+}}", shortened(old), shortened(new))
}

pub fn of_hunks(old: &[&str], new: &[&str], hunks: &[Hunk]) -> String {
    let mut parts = Vec::new();
    let mut done = 0;
    for (index, hunk) in hunks.iter().enumerate().take(MOST_HUNKS) {
        let (removed, added) = (hunk.old.clone(), hunk.new.clone());
        let from = removed.start.saturating_sub(CONTEXT_WORDS).max(done);
        let from = from.min(removed.start);
        if from > done {
            parts.push("…".into());
        }
        parts.push(phrase(&old[from..removed.start]));
        if !removed.is_empty() {
            parts.push(format!("[-{}-]", phrase(&old[removed.clone()])));
        }
        if !added.is_empty() {
            parts.push(format!("{{+{}+}}", phrase(&new[added])));
        }
        let next = hunks
            .get(index + 1)
            .map_or(old.len(), |next| next.old.start);
        done = (removed.end + CONTEXT_WORDS).min(next).max(removed.end);
        parts.push(phrase(&old[removed.end..done]));
    }
    if done < old.len() {
        parts.push("…".into());
    }
    parts.retain(|part| !part.is_empty());
    parts.join(" ")
}

/// A stretch of changed lines of code.
pub struct CodeChange {
    pub lines: Hunk,
    pub words: String,
}

/// Lines with the same `key` are the same.
pub fn of_code(old: &str, new: &str, key: fn(&str) -> String) -> Vec<CodeChange> {
    let old: Vec<&str> = old.split('\n').collect();
    let new: Vec<&str> = new.split('\n').collect();
    let keys = |lines: &[&str]| -> Vec<String> { lines.iter().map(|line| key(line)).collect() };
    let text = |lines: &[&str]| -> String { lines.iter().flat_map(|line| [line, "\n"]).collect() };
    let mut changes = Vec::new();
    for lines in align::hunks(&keys(&old), &keys(&new)) {
        let removed = text(&old[lines.old.clone()]);
        let added = text(&new[lines.new.clone()]);
        let words = of_texts(&removed, &added);
        changes.push(CodeChange { lines, words });
    }
    changes
}

fn phrase(words: &[&str]) -> String {
    if words.len() <= MOST_WORDS {
        return spaced(words);
    }
    let start = &words[..MOST_WORDS / 2];
    let end = &words[words.len() - MOST_WORDS / 2..];
    format!("{} … {}", spaced(start), spaced(end))
}

fn spaced(words: &[&str]) -> String {
    let mut text = String::new();
    for word in words {
        text.push_str(&shortened(word));
        // The parts of a hyphenated word may come one by one.
        let stem = word.strip_suffix('-');
        if !stem.is_some_and(|stem| stem.ends_with(char::is_alphanumeric)) {
            text.push(' ');
        }
    }
    text.trim_end().into()
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(MOST_LETTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
