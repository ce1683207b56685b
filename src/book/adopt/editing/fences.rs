//! Changes the lines or the title of a code block.

use super::{MarkdownText, Splice};
use crate::book::align;
use crate::book::drift::file_blocks::{continuation, fence_length_for, marks_at_start};
use std::ops::Range;

fn fence_mark(typed: &str) -> Option<char> {
    ['`', '~']
        .into_iter()
        .find(|&mark| marks_at_start(typed, mark) >= 3)
}

/// Makes the block at `block`, which holds `old`, hold `new`. Equal lines stay as they are.
pub fn edit_code(
    file: MarkdownText<'_>,
    block: &Range<usize>,
    old: &str,
    new: &str,
) -> Vec<Splice> {
    let mark = fence_mark(file.get(block));
    let mut start = file.line_at(block.start).start;
    if mark.is_some() {
        start = file.line_at(block.start).end;
    }
    let old_lines = lines(old);
    let mut starts = vec![start];
    for _ in &old_lines {
        start = file.line_at(start).end;
        starts.push(start);
    }
    let new_lines = lines(new);
    let indent = continuation(file.text, block.start);
    let newline = file.newline_at(block.start);
    let mut splices = Vec::new();
    for hunk in align::hunks(&old_lines, &new_lines) {
        let mut text = String::new();
        for line in &new_lines[hunk.new] {
            let indent = if line.is_empty() {
                indent.trim_end()
            } else {
                &indent
            };
            text.extend([indent, line, newline]);
        }
        splices.push(Splice::new(
            starts[hunk.old.start]..starts[hunk.old.end],
            text,
        ));
    }
    if let Some(mark) = mark {
        let length = marks_at_start(file.get(block), mark);
        let missing = fence_length_for(new, mark).saturating_sub(length);
        let more = mark.to_string().repeat(missing);
        splices.push(Splice::insert(block.start, &more));
        splices.push(Splice::insert(block.end, more));
    }
    splices
}

fn lines(code: &str) -> Vec<&str> {
    if code.is_empty() {
        return Vec::new();
    }
    code.split('\n').collect()
}

/// None if the block has no fence, or if no fence can hold this title.
pub fn set_code_title(file: MarkdownText<'_>, block: &Range<usize>, title: &str) -> Option<Splice> {
    let mark = fence_mark(file.get(block))?;
    let opening = file
        .get(&(block.start..file.line_at(block.start).end))
        .trim_end();
    let quote = ['"', '\'']
        .into_iter()
        .find(|&quote| !title.contains(quote))?;
    let mut title = title.replace('\\', "\\\\");
    if title.contains(';') {
        title = title.replace('&', "&amp;");
    }
    if mark == '`' {
        title = title.replace('`', "&#96;");
    }
    let setting = format!("title={quote}{title}{quote}");
    let pattern = regex_lite::Regex::new(r#"(?i)\btitle=("[^"]*"|'[^']*'|\S*)"#).ok()?;
    if let Some(old) = pattern.find(opening) {
        return Some(Splice::new(
            block.start + old.start()..block.start + old.end(),
            setting,
        ));
    }
    // GitHub takes a fence's first word for its language.
    let has_language = !opening.trim_start_matches(mark).is_empty();
    let language = if has_language { "" } else { "text" };
    let end = block.start + opening.len();
    Some(Splice::insert(end, format!("{language} {setting}")))
}
