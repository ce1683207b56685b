//! Records in a page what a build wrote, so that a later edit to the page can be told apart.
//!
//! One record ends the article, and another, for the frame around it, ends the page. Each is a
//! comment that starts with `rb:`, and lists the fingerprints of its passages in their order.
//!
//! | Entry | Stands for |
//! |---|---|
//! | `=3k9x0a` | A passage of the article's text |
//! | `+7b2q` | A line of the code block before it |
//! | `3k9x0a` | Any other passage, or a copied block. Format 1 has only these |
//!
//! Each entry has a line to itself, so git can merge two records wherever it can merge the text.

use super::hash::LineHash;
use super::passage::{Outline, Passage};
use super::{Hash, earlier, header, origins};
use crate::book::dom::{Element, Node};
use std::fmt::Write;

const PREFIX: &str = "rb:";

/// What the `rb:` comments of a page hold.
#[derive(Default)]
pub struct Record {
    pub article: Vec<Entry>,
    pub frame: Vec<Entry>,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub fingerprint: Hash,
    pub is_text: bool,
}

/// The entries of a comment, if it is a record.
pub fn parse(comment: &str) -> Option<Vec<Entry>> {
    let words = comment.trim_start().strip_prefix(PREFIX)?;
    let mut words = words.split_ascii_whitespace().peekable();
    let mut entries = Vec::new();
    while let Some(word) = words.next() {
        let of_text = word.strip_prefix('=');
        let mut fingerprint = Hash::parse(of_text.unwrap_or(word))?;
        while let Some(line) = words.next_if(|next| next.starts_with('+')) {
            fingerprint = fingerprint.then(LineHash::parse(&line[1..])?);
        }
        entries.push(Entry {
            fingerprint,
            is_text: of_text.is_some(),
        });
    }
    Some(entries)
}

/// The fingerprint that a page of this `version` gives to each passage, if it records that one.
pub fn in_format(version: u32, outline: &Outline<'_>) -> Vec<Option<Hash>> {
    if version < header::FORMAT_VERSION {
        return earlier::fingerprints(outline, version);
    }
    let passages = outline.passages.iter();
    passages
        .map(|passage| Some(passage.fingerprint()))
        .collect()
}

/// The text of a record of things that are not the article's text.
pub fn comment_text(hashes: &[Hash], separator: &str) -> String {
    let mut text = String::from(PREFIX);
    for hash in hashes {
        _ = write!(text, "{separator}{hash}");
    }
    text
}

/// The text of the record of an article's passages.
pub fn of_article(passages: &[Passage]) -> String {
    let mut record = String::from(PREFIX);
    for passage in passages {
        let sign = if passage.is_content() { "=" } else { "" };
        // Git needs an unchanged line between two changes.
        _ = write!(record, "\n\n{sign}{}", passage.first_hash());
        for line in passage.line_hashes() {
            _ = write!(record, "\n+{line}");
        }
    }
    record
}

/// Ends `main` with its `record`, and marks each block that came from the README.
pub fn stamp(main: &mut Element, record: &str) {
    origins::add_notes(main);
    main.children
        .push(Node::Markup(format!("\n<!-- {record}\n\n-->\n")));
}
