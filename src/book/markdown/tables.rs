//! Lets a table follow a line of text directly, as it may on GitHub.
//!
//! The parser allows that only if the table's header starts with a pipe, so this supplies one.

use super::prepared::{Edit, Prepared};
use pulldown_cmark::{Event, Tag, TagEnd};

pub fn let_interrupt_paragraphs(prepared: &mut Prepared) {
    let text = &prepared.text;
    if !has_header_without_pipe(text) {
        return;
    }
    let mut edits = Vec::new();
    for start in later_lines_of_paragraphs(text) {
        let mut lines = text[start..].lines();
        if let (Some(header), Some(delimiters)) = (lines.next(), lines.next())
            && !header.starts_with('|')
            && is_delimiter_row(delimiters)
            && cell_count(header) == cell_count(without_indent(delimiters))
        {
            edits.push(Edit {
                bytes: start..start,
                replacement: "|".into(),
            });
        }
    }
    prepared.edit(edits);
}

/// Where the text starts on each line of a paragraph but its first.
fn later_lines_of_paragraphs(text: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut follows_break = false;
    let mut in_heading = false;
    for (event, bytes) in super::parser(text) {
        if follows_break && !in_heading {
            let is_escaped = text[..bytes.start].ends_with('\\');
            starts.push(bytes.start - usize::from(is_escaped));
        }
        follows_break = matches!(event, Event::SoftBreak | Event::HardBreak);
        match event {
            Event::Start(Tag::Heading { .. }) => in_heading = true,
            Event::End(TagEnd::Heading(_)) => in_heading = false,
            _ => {}
        }
    }
    starts
}

/// This spares most documents a run of the parser.
fn has_header_without_pipe(text: &str) -> bool {
    let mut header = "";
    for line in text.lines() {
        if is_delimiter_row(line) && !without_indent(header).starts_with('|') {
            return true;
        }
        header = line;
    }
    false
}

fn is_delimiter_row(line: &str) -> bool {
    let row = without_indent(line);
    row.chars().all(|c| "|-: \t".contains(c))
        && row.contains('|')
        // That starts an item of a list.
        && !row.starts_with("- ")
        && cells(row).all(|cell| {
            let dashes = cell.trim().trim_matches(':');
            !dashes.is_empty() && dashes.bytes().all(|byte| byte == b'-')
        })
}

fn without_indent(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '>'])
}

fn cell_count(row: &str) -> usize {
    cells(&row.replace("\\|", "")).count()
}

fn cells(row: &str) -> impl Iterator<Item = &str> {
    let row = row.trim();
    let row = row.strip_prefix('|').unwrap_or(row);
    row.strip_suffix('|').unwrap_or(row).split('|')
}
