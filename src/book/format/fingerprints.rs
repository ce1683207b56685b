//! Records in a page what a build wrote, so that text typed into it later can be told apart.
//!
//! The record is a comment that starts with `rb:`, and holds three kinds of entry:
//!
//! | Entry | Stands for |
//! |---|---|
//! | `=3k9x0a` | A passage of the article's text. These are in the article's order |
//! | `+7b2q` | A line of the code block before it |
//! | `3k9x0a` | Any other passage, or a copied block. Format 1 has only these |
//!
//! Each entry has a line to itself, so git can merge two records wherever it can merge the text.

use super::hash::LineHash;
use super::passages::{Kind, Passage};
use super::{Hash, fnv, origins, unformatted};
use crate::book::dom::{Element, Node};
use std::fmt::Write;

const PREFIX: &str = "rb:";

/// What the `rb:` comments of a page hold.
#[derive(Default)]
pub struct Record {
    pub all: Vec<Hash>,
    /// Those of the article's text, in order.
    pub text: Vec<Hash>,
}

impl Record {
    /// Adds a comment's entries, and gives whether it was a record.
    pub fn read(&mut self, comment: &str) -> bool {
        let Some(mut more) = Self::parse(comment) else {
            return false;
        };
        self.all.append(&mut more.all);
        self.text.append(&mut more.text);
        true
    }

    fn parse(comment: &str) -> Option<Self> {
        let entries = comment.trim_start().strip_prefix(PREFIX)?;
        let mut entries = entries.split_ascii_whitespace().peekable();
        let mut record = Self::default();
        while let Some(entry) = entries.next() {
            let of_text = entry.strip_prefix('=');
            let mut hash = Hash::parse(of_text.unwrap_or(entry))?;
            while let Some(line) = entries.next_if(|next| next.starts_with('+')) {
                hash = hash.then(LineHash::parse(&line[1..])?);
            }
            record.all.push(hash);
            if of_text.is_some() {
                record.text.push(hash);
            }
        }
        Some(record)
    }
}

/// The text of a record of things that are not the article's text.
pub fn comment_text(hashes: &[Hash], separator: &str) -> String {
    let mut text = String::from(PREFIX);
    for hash in hashes {
        _ = write!(text, "{separator}{hash}");
    }
    text
}

/// Ends `root` with the record of `passages`, which are its own.
pub fn stamp(root: &mut Element, passages: &[Passage]) {
    let mut record = String::from(PREFIX);
    for passage in passages {
        let sign = if passage.is_content() { "=" } else { "" };
        // Git needs an unchanged line between two changes.
        _ = write!(record, "\n\n{sign}{}", passage.first_hash());
        for line in passage.line_hashes() {
            _ = write!(record, "\n+{line}");
        }
    }
    root.children
        .push(Node::Markup(format!("\n<!-- {record}\n\n-->\n")));
    if passages.iter().any(|passage| passage.kind == Kind::Block) {
        origins::add_notes(root);
    }
}

impl Passage {
    pub fn fingerprint(&self) -> Hash {
        self.line_hashes().fold(self.first_hash(), Hash::then)
    }

    pub fn fingerprint_in_format_1(&self) -> Hash {
        if self.kind != Kind::Code || self.text.is_empty() {
            return self.fingerprint();
        }
        let lines = self.text.lines().map(str::trim_end);
        self.hash_with(fnv(lines.flat_map(|line| line.bytes().chain([b'\n']))))
    }

    /// Of everything but the lines of a code block.
    fn first_hash(&self) -> Hash {
        let text = match self.kind {
            Kind::Block | Kind::Code => 0,
            // A wrapper is the same one whether or not anything is left in it.
            _ if self.text.is_empty() => 0,
            Kind::Program => unformatted::program(&self.text),
            _ => self.text_between_marks(),
        };
        self.hash_with(text)
    }

    fn line_hashes(&self) -> impl Iterator<Item = LineHash> {
        let code = if self.kind == Kind::Code {
            self.text.as_str()
        } else {
            ""
        };
        code.lines()
            .map(|line| LineHash::of(line.trim_end().bytes()))
    }

    /// Some formatters put spaces around each tag, so those do not count.
    fn text_between_marks(&self) -> u64 {
        let ends = self.marks.iter().map(|mark| mark.at);
        let starts = [0].into_iter().chain(ends.clone());
        let ranges = starts.zip(ends.chain([self.text.len()]));
        let pieces = ranges.map(|(start, end)| self.text[start..end].trim_ascii());
        fnv(pieces.flat_map(|piece| piece.bytes().chain([0])))
    }

    fn hash_with(&self, text: u64) -> Hash {
        let parts = [self.markup, self.shape, text];
        Hash::of(parts.into_iter().flat_map(u64::to_le_bytes))
    }
}
