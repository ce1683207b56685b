//! Reads code fences: their info strings, the files that they show, and whether they are closed.

use crate::book::dom::{Span, collapsed};
use crate::diagnostic::{Diagnostic, Rule, count};
use std::ops::{Range, RangeInclusive};
use std::path::Path;

/// A code block that says that it shows a file.
#[derive(Clone)]
pub struct FileBlock {
    pub path: String,
    /// The lines of that file, from `#L2-L9` after its path. None is all of it.
    pub range: Option<RangeInclusive<usize>>,
    pub code: String,
    /// The block's own lines, its fences included.
    pub lines: RangeInclusive<usize>,
    /// From the first mark of one fence to the last of the other.
    pub span: Span,
    /// If not, it may hold text that was meant to follow it, and must not be rewritten.
    pub is_closed: bool,
}

/// A file that blocks show. Its lines are found once, however many blocks there are.
pub struct CodeFile {
    pub text: String,
    /// Where each line starts, and then the end of the text.
    line_starts: Vec<usize>,
}

impl CodeFile {
    /// `text` has LF line ends.
    pub fn new(mut text: String) -> Self {
        // A fence cannot tell whether its file ends in a newline.
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        let mut line_starts = vec![0];
        line_starts.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1));
        Self { text, line_starts }
    }
}

impl FileBlock {
    /// The bytes of its file that the block should hold. Otherwise, what is wrong with its range.
    pub fn excerpt(&self, file: &CodeFile) -> Result<Range<usize>, String> {
        let Some(range) = &self.range else {
            return Ok(0..file.text.len());
        };
        let (first, last) = (*range.start(), *range.end());
        if first == 0 || first > last {
            return Err(format!(
                "`#L{first}-L{last}` names no lines: count from 1, and put the first line first"
            ));
        }
        match file.line_starts.get(last) {
            Some(&end) => Ok(file.line_starts[first - 1]..end),
            None => Err(format!(
                "this code block asks for line {last} of {}, which has {}",
                self.path,
                count(file.line_starts.len() - 1, "line")
            )),
        }
    }

    pub fn unclosed(&self, file: &Path) -> Option<Diagnostic> {
        if self.is_closed {
            return None;
        }
        let error = Diagnostic::error(Rule::Fence, "this code block has no closing fence")
            .at(file, *self.lines.start())
            .detail(format!("it runs on to line {}", self.lines.end()))
            .help("close it, and any fence after it; if its code holds fences, lengthen its own");
        Some(error)
    }
}

/// Collects the file blocks, and traces a fence that is left open back to them.
#[derive(Default)]
pub struct FileBlocks {
    pub all: Vec<FileBlock>,
    /// Whether the latest fence with an info string is the last of `all`.
    last_is_file_block: bool,
}

/// A fenced code block.
pub struct Fenced<'a> {
    pub info: &'a Info,
    /// From its opening fence to its end.
    pub typed: &'a str,
    pub code: &'a str,
    pub lines: RangeInclusive<usize>,
    pub span: Span,
}

impl FileBlocks {
    /// When a closing line is missing, the next bare fence closes the block, and from there on each
    /// closing fence opens one. That shows only in the last of them, so the blame goes back.
    pub fn add(&mut self, fenced: Fenced<'_>) {
        let is_closed = fenced.is_closed();
        if *fenced.info != Info::default() {
            self.last_is_file_block = fenced.info.file.is_some();
        }
        if let Some(file) = &fenced.info.file {
            let (path, range) = split_off_range(file);
            self.all.push(FileBlock {
                path: path.into(),
                range,
                code: fenced.code.into(),
                lines: fenced.lines,
                span: fenced.span,
                is_closed,
            });
        }
        if self.last_is_file_block
            && let Some(block) = self.all.last_mut()
        {
            block.is_closed &= is_closed;
        }
    }
}

impl Fenced<'_> {
    /// Whether it has a closing fence, and has not swallowed the opening one of another block.
    fn is_closed(&self) -> bool {
        let typed = self.typed.trim_start();
        let mark = if typed.starts_with('~') { '~' } else { '`' };
        let fence = &typed[..typed.len() - typed.trim_start_matches(mark).len()];
        let has_line_after_code = typed.lines().count() == self.code.lines().count() + 2;
        has_line_after_code && !self.code.lines().any(|line| opens_block(line, fence))
    }
}

/// Whether `line` is `fence` with an info string. With four spaces before it, it is only code.
fn opens_block(line: &str, fence: &str) -> bool {
    let unindented = line.trim_start_matches(' ');
    let info = unindented.trim_start_matches(['`', '~']);
    line.len() - unindented.len() < 4 && unindented.starts_with(fence) && !info.trim().is_empty()
}

/// Takes `#L2-L9` or `#L2` off a path. Any other `#` is part of the file's name.
fn split_off_range(file: &str) -> (&str, Option<RangeInclusive<usize>>) {
    if let Some((path, lines)) = file.rsplit_once("#L") {
        let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
        if let (Ok(first), Ok(last)) = (first.parse(), last.trim_start_matches('L').parse()) {
            return (path, Some(first..=last));
        }
    }
    (file, None)
}

/// What follows an opening fence: `bash title="Run it" file=run.sh`. Other generators write a title
/// as `[Run it]`, and the lines to mark as `hl_lines="1 3-5"` or `{1,3-5}`.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Info {
    pub language: Option<String>,
    pub title: Option<String>,
    pub file: Option<String>,
    /// Such as `1 3-5`.
    pub marked_lines: Option<String>,
    /// In mdBook, a line that starts with this is hidden.
    pub hiding_prefix: Option<String>,
}

impl Info {
    pub fn parse(text: &str) -> Self {
        let is_separator = |c: char| c.is_whitespace() || c == ',' || c == '{';
        let mut info = Self::default();
        let mut rest = text.trim();
        // MkDocs also takes `{ .python title="a.py" }`.
        let braced = rest
            .strip_prefix('{')
            .and_then(|rest| rest.strip_suffix('}'));
        if let Some(inside) = braced.and_then(|inside| inside.trim().strip_prefix('.')) {
            rest = inside;
        }
        let first_word = rest
            .split(|c| is_separator(c) || c == '[')
            .next()
            .unwrap_or("");
        if !first_word.contains('=') {
            info.language = non_empty(first_word);
        }
        let mut without_values = String::new();
        while let Some((front, back)) = rest.split_once('=') {
            let key = front.rsplit(is_separator).next().unwrap_or("");
            let value;
            (value, rest) = split_off_value(back);
            without_values.push_str(front);
            match &*key.to_ascii_lowercase() {
                "title" => info.title = non_empty(value),
                "file" => info.file = non_empty(value),
                "hl_lines" => info.marked_lines = line_numbers(value),
                "hidelines" => info.hiding_prefix = non_empty(value),
                _ => {}
            }
        }
        without_values.push_str(rest);
        if let Some(title) = between(&without_values, '[', ']') {
            info.title = info.title.or(non_empty(title.trim()));
        }
        if let Some((_, lines)) = without_values.split_once('{') {
            let lines = lines.split('}').next().and_then(line_numbers);
            info.marked_lines = info.marked_lines.or(lines);
        }
        info
    }
}

/// The text from the first `open` to the last `close`.
fn between(text: &str, open: char, close: char) -> Option<&str> {
    let (_, rest) = text.split_once(open)?;
    Some(rest.rsplit_once(close)?.0)
}

/// `1,3-5` gives `1 3-5`. None if `list` holds anything else.
fn line_numbers(list: &str) -> Option<String> {
    let is_list = list
        .chars()
        .all(|c| c.is_ascii_digit() || "-, ".contains(c));
    non_empty(&collapsed(&list.replace(',', " "))).filter(|_| is_list)
}

/// The quoted text or the word that `text` starts with, and what follows it.
fn split_off_value(text: &str) -> (&str, &str) {
    let quoted = |quote| text.strip_prefix(quote)?.split_once(quote);
    quoted('"')
        .or_else(|| quoted('\''))
        .or_else(|| text.split_once(char::is_whitespace))
        .unwrap_or((text, ""))
}

fn non_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}
