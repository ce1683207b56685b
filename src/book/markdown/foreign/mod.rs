//! Reads what was written for other generators, and gives our own components for it.
//!
//! Before parsing, `boxes` rewrites each callout, fold and tab as a block quote whose first line
//! says what it stands for. So the parser itself finds what is nested in it. After parsing,
//! `elements` turns those quotes into what a README would have given. Every edit goes through
//! [`Prepared`], so lines and spans still refer to the file as it was saved.

mod attributes;
mod boxes;
mod elements;
mod hidden_lines;
mod markers;
mod mkdocs;
#[cfg(test)]
mod tests;

pub use hidden_lines::without_hidden_lines;

use super::Dialect;
use super::prepared::Prepared;
use crate::book::dom::Element;
use crate::pattern::pattern;
use std::collections::HashSet;

/// A round rewrites the outermost boxes, since the parser takes what they hold for code until then.
const MAX_ROUNDS: usize = 12;
const MAX_TRIES: usize = 4;

pub fn rewrite(prepared: &mut Prepared, dialect: Dialect) {
    if dialect != Dialect::MkDocs && !markers::may_be_in(&prepared.text) {
        return;
    }
    // A box may be so malformed that its quote does not parse as one, as with a fence left open
    // in it. Its marker is then left as it was typed, and the others are tried again.
    let mut lines_to_leave = HashSet::new();
    for _ in 0..MAX_TRIES {
        let mut rewritten = prepared.clone();
        rewrite_blocks(&mut rewritten, &lines_to_leave, dialect);
        let known = lines_to_leave.len();
        for offset in boxes::stray_comments(&rewritten.text, dialect) {
            lines_to_leave.insert(rewritten.line_at(offset));
        }
        if lines_to_leave.len() == known {
            *prepared = rewritten;
            break;
        }
    }
    if dialect == Dialect::MkDocs {
        prepared.edit(mkdocs::edits_within_lines(&prepared.text));
    }
}

fn rewrite_blocks(prepared: &mut Prepared, lines_to_leave: &HashSet<usize>, dialect: Dialect) {
    for _ in 0..MAX_ROUNDS {
        let is_left = |offset| lines_to_leave.contains(&prepared.line_at(offset));
        let mut edits = boxes::as_quotes(&prepared.text, &is_left, dialect);
        if edits.is_empty() && dialect == Dialect::MkDocs {
            edits = mkdocs::block_edits(&prepared.text);
        }
        if edits.is_empty() {
            return;
        }
        prepared.edit(edits);
    }
}

/// `root` was parsed from `prepared`, after [`rewrite`].
pub fn finish(root: &mut Element, prepared: &Prepared, saved: &str, dialect: Dialect) {
    if prepared.text.contains(markers::TAG) {
        elements::from_quotes(root);
    }
    if prepared.text.contains('{') {
        attributes::apply(root, saved, dialect);
    }
}

/// The alert that a tag of raw HTML stands for. The other generators pass HTML through, so their
/// writers make boxes with `<aside>`, or with the `<div class="warning">` that mdBook offers.
pub fn alert_of(element: &Element, dialect: Dialect) -> Option<&'static str> {
    let named = || element.classes().find_map(markers::alert_for);
    match (&*element.tag, dialect) {
        (_, Dialect::GitHub) => None,
        ("aside", _) => named().or(Some("Note")),
        ("div", Dialect::MdBook) => named(),
        _ => None,
    }
}

/// The spaces and the marks of quotes and lists that `line` starts with.
fn prefix_of(line: &str) -> &str {
    let mut rest = line;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '>']);
        let after_number = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let after_marker = if after_number.len() < rest.len() {
            after_number.strip_prefix(['.', ')'])
        } else {
            rest.strip_prefix(['-', '*', '+'])
        };
        match after_marker {
            Some(text) if text.starts_with([' ', '\t']) => rest = text,
            _ => return &line[..line.len() - rest.len()],
        }
    }
}

/// What the next line must start with, to stay in the quotes and lists that `prefix` opens.
fn continuation_of(prefix: &str) -> String {
    prefix.replace(|c| c != '>' && c != '\t', " ")
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}
