//! Lifts a README's HTML-ONLY blocks out before it is parsed, since their inside is not Markdown.

use super::prepared::{Edit, Prepared};
use super::unquoted;
use crate::book::dom::blocks::{self, Block, HTML_ONLY, Marker, Origin};
use crate::book::dom::{Token, tokens};
use crate::diagnostic::Result;
use pulldown_cmark::{Event, Tag};
use std::ops::Range;
use std::path::Path;

/// The blocks that wait to be put into the tree.
pub struct Lifted(Vec<Option<Block>>);

impl Lifted {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The block that the marker with this label stands for.
    pub fn take(&mut self, label: &str) -> Option<Block> {
        let index: usize = label.trim().parse().ok()?;
        self.0.get_mut(index)?.take()
    }
}

struct MarkerComment {
    text: String,
    bytes: Range<usize>,
}

/// Leaves one opening marker in place of each block.
pub fn lift(prepared: &mut Prepared, file: &Path) -> Result<Lifted> {
    let text = &prepared.text;
    let mut lifted = Vec::new();
    let mut edits = Vec::new();
    let mut done = 0;
    for marker in markers(text) {
        let start = marker.bytes.start;
        if start < done {
            continue;
        }
        let line = prepared.line_at(start);
        let Some(Marker::Open(after_colon)) = Marker::parse(&marker.text, HTML_ONLY) else {
            return Err(blocks::unopened(HTML_ONLY, file, line));
        };
        let indent_start = text[..start].trim_end_matches([' ', '\t', '>']).len();
        let on_own_line = blocks::starts_line(text, indent_start);
        let mut quote_depth = 0;
        if on_own_line {
            quote_depth = text[indent_start..start].matches('>').count();
        }

        let is_whole_comment = text[marker.bytes.clone()].ends_with("-->");
        let html = match block_within_comment(&unquoted(after_colon, quote_depth)) {
            Some(html) if is_whole_comment => {
                done = marker.bytes.end;
                html
            }
            _ => {
                let html = Block::read(&text[start..], file, line)?.html;
                done = start + html.len();
                unquoted(&html, quote_depth)
            }
        };
        edits.push(Edit {
            bytes: start..done,
            replacement: format!("<!-- {HTML_ONLY}: {} -->", lifted.len()).into(),
        });
        let mut block = Block::read(&html, file, line)?;
        block.origin = Origin::Readme;
        block.span = prepared.span(&(start..done));
        block.on_own_line = on_own_line;
        lifted.push(Some(block));
    }
    prepared.edit(edits);
    Ok(Lifted(lifted))
}

/// The bytes of each block that has both its markers, in order.
pub fn extents(text: &str) -> Vec<Range<usize>> {
    let mut extents = Vec::new();
    for pair in markers(text).windows(2) {
        if let Some(Marker::Close) = Marker::parse(&pair[1].text, HTML_ONLY) {
            extents.push(pair[0].bytes.start..pair[1].bytes.end);
        }
    }
    extents
}

/// A block may stand inside its opening marker, where GitHub hides it. This gives it both markers.
fn block_within_comment(after_colon: &str) -> Option<String> {
    let (label, body) = after_colon.split_once('\n')?;
    let (label, body) = (label.trim(), body.trim_end());
    if body.is_empty() {
        return None;
    }
    Some(format!(
        "<!-- {HTML_ONLY}: {label} -->\n{body}\n<!-- /{HTML_ONLY} -->"
    ))
}

/// The markers that are HTML, and not code that shows one.
fn markers(text: &str) -> Vec<MarkerComment> {
    let mut found = Vec::new();
    if !mentions_marker(text) {
        return found;
    }
    for (event, html) in super::parser(text) {
        if !matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)) {
            continue;
        }
        for (token, bytes) in tokens(&text[html.clone()], false) {
            if let Token::Comment(comment) = token
                && Marker::parse(&comment, HTML_ONLY).is_some()
            {
                found.push(MarkerComment {
                    text: comment,
                    bytes: html.start + bytes.start..html.start + bytes.end,
                });
            }
        }
    }
    found
}

/// This spares most documents a run of the parser.
fn mentions_marker(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'-', bytes).any(|hyphen| {
        let start = hyphen.saturating_sub("HTML".len());
        let word = bytes.get(start..start + HTML_ONLY.len());
        word.is_some_and(|word| word.eq_ignore_ascii_case(HTML_ONLY.as_bytes()))
    })
}
