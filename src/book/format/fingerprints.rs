//! Records in a page what a build wrote, so that a later edit to the page can be told apart.
//!
//! One record ends the article, and another, for the frame around it, ends the page. Each is a
//! comment that starts with `rb:`, and lists the fingerprints of its passages in their order.
//!
//! | Word | Stands for |
//! |---|---|
//! | `k9X0a` | A passage of the article's text |
//! | `Tz;4wk9X0a` | The same, after the fingerprint of each tag that opens it |
//! | `7b2q` | A line of the code block before it |
//! | `Tz;4w~` | Any other passage, or a copied block. Several end tags share one word |
//!
//! Earlier formats have one fingerprint in a word: `=3k9x0a` is text, `+7b2q` a line of code and
//! `3k9x0a` anything else. A merge can mix both spellings, so any record may have both.
//!
//! Each word has a line to itself, so git can merge two records wherever it can merge the text.

use super::hash::LineHash;
use super::passage::{Outline, Passage};
use super::{Hash, earlier, header, origins};
use crate::book::dom::{Element, Node};
use std::fmt::Write;

const PREFIX: &str = "rb:";
/// It ends a word whose last fingerprint is not that of text.
const NO_TEXT: char = '~';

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
    let mut entries: Vec<Entry> = Vec::new();
    for word in words.split_ascii_whitespace() {
        if let Some(line) = LineHash::parse(word.strip_prefix('+').unwrap_or(word)) {
            let code = entries.last_mut()?;
            code.fingerprint = code.fingerprint.then(line);
            continue;
        }
        let (hashes, ends_in_text) = parse_word(word)?;
        entries.extend(hashes.into_iter().map(|fingerprint| Entry {
            fingerprint,
            is_text: false,
        }));
        entries.last_mut()?.is_text = ends_in_text;
    }
    Some(entries)
}

/// A word's fingerprints, and whether the last is that of text.
fn parse_word(word: &str) -> Option<(Vec<Hash>, bool)> {
    if let Some(earlier) = Hash::parse(word.strip_prefix('=').unwrap_or(word)) {
        return Some((vec![earlier], word.starts_with('=')));
    }
    let hashes = Hash::unpack(word.strip_suffix(NO_TEXT).unwrap_or(word))?;
    Some((hashes, !word.ends_with(NO_TEXT)))
}

/// The fingerprint that a page of this `version` gives to each passage, if it records that one.
pub fn in_format(version: u32, outline: &Outline<'_>) -> Vec<Option<Hash>> {
    if version < header::FIRST_EXACT_VERSION {
        return earlier::fingerprints(outline, version);
    }
    let fingerprint = match version {
        3 => Passage::fingerprint_in_format_3,
        _ => Passage::fingerprint,
    };
    outline.passages.iter().map(fingerprint).map(Some).collect()
}

/// The text of a record of things that are not the article's text.
pub fn comment_text(hashes: &[Hash], separator: &str) -> String {
    let mut text = String::from(PREFIX);
    for hash in hashes {
        text.push_str(separator);
        hash.pack_into(&mut text);
        text.push(NO_TEXT);
    }
    text
}

/// The text of the record of an article's passages.
pub fn of_article(passages: &[Passage]) -> String {
    let mut record = String::from(PREFIX);
    for word in passages.chunk_by(share_a_word) {
        // Git needs an unchanged line between two changes.
        record.push_str("\n\n");
        for passage in word {
            passage.first_hash().pack_into(&mut record);
        }
        let last = &word[word.len() - 1];
        if !last.is_content() {
            record.push(NO_TEXT);
        }
        for line in last.line_hashes() {
            _ = write!(record, "\n{line}");
        }
    }
    record
}

/// Two branches that changed one each of these would conflict in the README too.
fn share_a_word(first: &Passage, second: &Passage) -> bool {
    let is_end_tag = |passage: &Passage| {
        passage.is_tag() && passage.children.is_empty() && !passage.is_start_tag()
    };
    if is_end_tag(first) {
        return is_end_tag(second);
    }
    first.is_tag() && first.line == second.line
}

/// Ends `main` with its `record`, and marks each block that came from the README.
pub fn stamp(main: &mut Element, record: &str) {
    origins::add_notes(main);
    main.children
        .push(Node::Markup(format!("\n<!-- {record}\n\n-->\n")));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(comment: &str) -> Option<Vec<(Hash, bool)>> {
        let entries = parse(comment)?.into_iter();
        Some(Vec::from_iter(
            entries.map(|it| (it.fingerprint, it.is_text)),
        ))
    }

    #[test]
    fn both_spellings_give_the_same_entries() {
        let earlier = read("rb: 000000 zzzzzz =f4qg1t =iuwx1e +4zhy +qhhs bemmoq f2r3i4").unwrap();
        assert_eq!(earlier.len(), 6);
        assert_eq!(
            read("rb: 00000BfXH?7R(Bu qU22C 4zhy qhhs Gm10nYYMtu~").unwrap(),
            earlier
        );
        assert_eq!(
            read("rb: 000000 BfXH?7R(Bu =iuwx1e 4zhy +qhhs Gm10n~ f2r3i4").unwrap(),
            earlier
        );
    }

    #[test]
    fn any_other_comment_is_no_record() {
        for comment in [
            "rb: 4zhy",
            "rb: ~",
            "rb: abcdefg",
            "rb: abc!e",
            "rb: éabc",
            "abcde",
        ] {
            assert_eq!(read(comment), None, "{comment}");
        }
    }
}
