//! Holds `file=` code blocks equal to their files.

use super::word_diff;
use crate::book::dom::Span;
use crate::book::markdown::{CodeFile, FileBlock};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// A block that differs from its file.
pub struct Stale {
    /// How many `file=` blocks come before it.
    pub number: usize,
    block: FileBlock,
    file: Arc<CodeFile>,
    /// The part of that file which the block should show.
    bytes: Range<usize>,
}

impl Stale {
    /// None if the block already shows these bytes of the file.
    pub fn new(
        number: usize,
        block: FileBlock,
        file: Arc<CodeFile>,
        bytes: Range<usize>,
    ) -> Option<Self> {
        let stale = Self {
            number,
            block,
            file,
            bytes,
        };
        (stale.block.code != stale.contents()).then_some(stale)
    }

    fn contents(&self) -> &str {
        &self.file.text[self.bytes.clone()]
    }

    /// Whether this is the block at `span`, and its file holds `code`.
    pub fn is_to_hold(&self, span: Span, code: &str) -> bool {
        self.block.span == span && self.contents().strip_suffix('\n').unwrap_or("") == code
    }

    /// The error for a block that is stale again each time that it has been refreshed.
    pub fn never_settles(&self, readme: &Path) -> Diagnostic {
        let path = &self.block.path;
        let message = format!("{path} changes whenever the block that shows it is refreshed");
        Diagnostic::error(Rule::StaleFileBlock, message)
            .in_file(readme)
            .help("a block cannot show itself: leave it out with a range, such as `#L2-L9`")
    }

    pub fn finding(&self, readme: &Path, sync: &str) -> Diagnostic {
        const MOST_NOTES: usize = 6;
        let path = &self.block.path;
        let first_line = self.block.range.as_ref().map_or(1, |lines| *lines.start());
        let message = format!("this code block differs from {path}");
        let mut finding = Diagnostic::error(Rule::StaleFileBlock, message)
            .at(readme, *self.block.lines.start())
            .help(format!("run `{sync}`"));
        let changes = word_diff::of_code(&self.block.code, self.contents(), str::to_owned);
        for change in changes.iter().take(MOST_NOTES) {
            let line = first_line + change.lines.new.start;
            finding = finding.detail(format!("{path}:{line}: {}", change.words));
        }
        finding
    }
}

/// Refuses before the text is put together, since many blocks can each show one large file.
pub fn ensure_within_limit(stale: &[Stale], readme: &Path, limit_mib: u64) -> Result<()> {
    let length = stale.iter().map(|block| block.bytes.len() as u64).sum();
    files::ensure_within_limit(readme, length, limit_mib)
        .map_err(|error| error.detail("it would be, after this command's edits"))
}

/// The README's text with those blocks refreshed, and every other byte as it was.
pub fn refreshed(text: &str, stale_blocks: &[Stale]) -> String {
    let mut out = String::new();
    let mut done = 0;
    for stale in stale_blocks {
        let span = stale.block.span.range();
        out.push_str(&text[done..span.start]);
        let indent = continuation(text, span.start);
        out.push_str(&refilled(&text[span.clone()], &indent, stale.contents()));
        done = span.end;
    }
    out + &text[done..]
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
    let missing = needed.saturating_sub(marks_at_start(opening, mark));
    let more_marks = mark.to_string().repeat(missing);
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
