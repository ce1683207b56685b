//! Holds `file=` code blocks equal to their files.

use super::word_diff;
use crate::book::dom::Span;
use crate::book::markdown::FileBlock;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::Saved;
use std::path::Path;

/// A block that differs from its file.
pub struct Stale {
    block: FileBlock,
    contents: String,
}

impl Stale {
    pub fn new(block: FileBlock, mut contents: String) -> Option<Self> {
        // A fence cannot tell whether its file ends in a newline.
        if !contents.is_empty() && !contents.ends_with('\n') {
            contents.push('\n');
        }
        (block.code != contents).then_some(Self { block, contents })
    }

    /// Whether this is the block at `span`, and its file holds `code`.
    pub fn is_to_hold(&self, span: Span, code: &str) -> bool {
        self.block.span == span && self.contents.strip_suffix('\n').unwrap_or("") == code
    }

    pub fn finding(&self, readme: &Path, sync: &str) -> Diagnostic {
        const MOST_NOTES: usize = 6;
        if let Some(error) = self.block.unclosed(readme) {
            return error;
        }
        let path = &self.block.path;
        let first_line = self.block.range.as_ref().map_or(1, |lines| *lines.start());
        let message = format!("this code block differs from {path}");
        let mut finding = Diagnostic::error(Rule::StaleFileBlock, message)
            .at(readme, *self.block.lines.start())
            .help(format!("run `{sync}`"));
        let changes = word_diff::of_code(&self.block.code, &self.contents, str::to_owned);
        for change in changes.iter().take(MOST_NOTES) {
            let line = first_line + change.lines.new.start;
            finding = finding.detail(format!("{path}:{line}: {}", change.words));
        }
        finding
    }
}

/// The README with those blocks refreshed, and every other byte as it was.
pub fn refreshed(readme: &Saved, stale: &[Stale], file: &Path) -> Result<String> {
    let text = &readme.text;
    let mut out = String::new();
    let mut done = 0;
    for Stale { block, contents } in stale {
        if let Some(error) = block.unclosed(file) {
            return Err(error);
        }
        let span = block.span.range();
        out.push_str(&text[done..span.start]);
        let indent = continuation(text, span.start);
        out.push_str(&refilled(&text[span.clone()], &indent, contents));
        done = span.end;
    }
    Ok(out + &text[done..])
}

/// `block` runs from the first mark of its opening fence to the last of its closing one.
fn refilled(block: &str, indent: &str, code: &str) -> String {
    let mark = if block.starts_with('~') { '~' } else { '`' };
    let (opening, rest) = block.split_at(block.find(['\r', '\n']).unwrap_or(block.len()));
    let newline = match rest.as_bytes() {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        _ => "\n",
    };
    let closing = &block[line_start(block, block.len())..];

    let needed = fence_length_for(code, mark);
    let own = marks_at_start(opening, mark);
    let more_marks = mark.to_string().repeat(needed.saturating_sub(own));
    let mut out = format!("{more_marks}{opening}{newline}");
    for line in code.lines() {
        if line.is_empty() {
            out.push_str(indent.trim_end());
        } else {
            out.extend([indent, line]);
        }
        out.push_str(newline);
    }
    out + closing.trim_end() + &more_marks + &closing[closing.trim_end().len()..]
}

/// The fewest marks that no line of `code` could close.
pub fn fence_length_for(code: &str, mark: char) -> usize {
    let lines = code.lines();
    let longest = lines.map(|line| marks_at_start(line.trim_start(), mark));
    longest.max().unwrap_or(0) + 1
}

pub fn marks_at_start(text: &str, mark: char) -> usize {
    text.len() - text.trim_start_matches(mark).len()
}

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\r', '\n']).map_or(0, |end| end + 1)
}

/// What a later line must start with to stay in the lists and quotes that `offset` is in.
pub fn continuation(text: &str, offset: usize) -> String {
    let mut before = text[line_start(text, offset)..offset].chars().peekable();
    let mut indent = String::new();
    while let Some(character) = before.next() {
        match character {
            // A quote swallows one space after its `>`, which must not be the text's own.
            '>' if !matches!(before.peek(), Some(' ' | '\t')) => indent.push_str("> "),
            '>' | '\t' => indent.push(character),
            _ => indent.push(' '),
        }
    }
    indent
}
