//! Lifts a README's HTML-ONLY blocks out before it is parsed, since their inside is not Markdown.

use crate::book::dom::blocks::{self, Block, HTML_ONLY, Marker, Origin};
use crate::book::dom::{Token, newlines, tokens};
use crate::diagnostic::Result;
use pulldown_cmark::{Event, Tag};
use std::ops::Range;
use std::path::Path;

/// Markdown in which each block is one opening marker, labelled with its index in `blocks`.
pub struct Source {
    pub text: String,
    pub blocks: Vec<Option<Block>>,
    /// The offset in `text` at which each line of the file ends.
    line_ends: Vec<usize>,
}

impl Source {
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end <= offset) + 1
    }

    fn copy(&mut self, text: &str) {
        let start = self.text.len();
        self.line_ends
            .extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| start + at + 1));
        self.text.push_str(text);
    }

    fn skip(&mut self, text: &str) {
        self.line_ends
            .extend(std::iter::repeat_n(self.text.len(), newlines(text)));
    }
}

/// The first `skipped` bytes are front matter.
pub fn lift(text: &str, skipped: usize, file: &Path) -> Result<Source> {
    let mut source = Source {
        text: String::new(),
        blocks: Vec::new(),
        line_ends: Vec::new(),
    };
    let (front, text) = text.split_at(skipped);
    source.skip(front);
    let mut done = 0;
    for (comment, range) in markers(text) {
        if range.start < done {
            continue;
        }
        source.copy(&text[done..range.start]);
        let line = source.line_ends.len() + 1;
        let Some(Marker::Open(rest)) = Marker::parse(&comment, HTML_ONLY) else {
            return Err(blocks::unopened(HTML_ONLY, file, line));
        };
        let before = text[..range.start].trim_end_matches([' ', '\t', '>']);
        let on_own_line = blocks::starts_line(text, before.len());
        let quotes = if on_own_line {
            text[before.len()..range.start].matches('>').count()
        } else {
            0
        };
        let html = match unquoted(rest, quotes)
            .split_once('\n')
            .filter(|(_, body)| !body.trim().is_empty())
        {
            Some((label, body)) if text[range.clone()].ends_with("-->") => {
                done = range.end;
                format!(
                    "<!-- {HTML_ONLY}: {} -->\n{}\n<!-- /{HTML_ONLY} -->",
                    label.trim(),
                    body.trim_end()
                )
            }
            _ => {
                let html = Block::read(&text[range.start..], file, line)?.html;
                done = range.start + html.len();
                unquoted(&html, quotes)
            }
        };
        source.copy(&format!("<!-- {HTML_ONLY}: {} -->", source.blocks.len()));
        source.skip(&text[range.start..done]);
        source.blocks.push(Some(Block {
            origin: Origin::Readme,
            on_own_line,
            ..Block::read(&html, file, line)?
        }));
    }
    source.copy(&text[done..]);
    Ok(source)
}

/// The markers that are HTML, and not code that shows one.
fn markers(text: &str) -> Vec<(String, Range<usize>)> {
    let mut found = Vec::new();
    let mentions = |at: usize| {
        let word = text.as_bytes().get(at.saturating_sub(4)..at + 5);
        word.is_some_and(|word| word.eq_ignore_ascii_case(HTML_ONLY.as_bytes()))
    };
    if !memchr::memchr_iter(b'-', text.as_bytes()).any(mentions) {
        return found;
    }
    for (event, outer) in super::parser(text).into_offset_iter() {
        if matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)) {
            for (token, range) in tokens(&text[outer.clone()], false) {
                if let Token::Comment(comment) = token
                    && Marker::parse(&comment, HTML_ONLY).is_some()
                {
                    found.push((comment, outer.start + range.start..outer.start + range.end));
                }
            }
        }
    }
    found
}

/// Takes the `>` of `depth` block quotes off every line but the first.
fn unquoted(text: &str, depth: usize) -> String {
    let lines = text
        .split_inclusive('\n')
        .enumerate()
        .map(|(number, line)| {
            (0..depth.min(number * depth)).fold(line, |line, _| {
                let rest = line.trim_start_matches(' ').strip_prefix('>');
                rest.map_or(line, |rest| rest.strip_prefix(' ').unwrap_or(rest))
            })
        });
    lines.collect()
}
