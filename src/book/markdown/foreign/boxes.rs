//! Finds the lines of each callout, fold and tab, and rewrites them as a block quote.
//!
//! The quote's first line is a heading, because that is a block of one line that may hold markup.
//! It has a comment that says what the quote stands for, and then the title.

use super::markers::{self, Opening, TAG, looks_like_marker};
use super::{continuation_of, prefix_of};
use crate::book::markdown::copy::covers;
use crate::book::markdown::prepared::Edit;
use crate::book::markdown::{Dialect, html_only, parser_for};
use pulldown_cmark::{Event, HeadingLevel, Tag};
use std::collections::HashMap;
use std::ops::Range;

struct Line<'a> {
    start: usize,
    /// Without its line end.
    whole: &'a str,
    /// The spaces and the marks of quotes and lists that it starts with.
    prefix: &'a str,
    /// The rest, without spaces at its end.
    text: &'a str,
}

/// A box that has been found. Its lines are given by their indexes.
struct Found {
    opening: Opening,
    first: usize,
    /// Options may stand before these lines, and a closing line after them.
    body: Range<usize>,
    /// What the quote's lines start with, to stand in the quotes and lists around it.
    margin: String,
}

/// The edits for the outermost boxes of `text`, in order. `is_left` tells by a marker's offset
/// whether it must stay as it is.
pub fn as_quotes(text: &str, is_left: &dyn Fn(usize) -> bool, dialect: Dialect) -> Vec<Edit> {
    let lines = lines_of(text);
    if !lines
        .iter()
        .any(|line| Opening::read(line.text, dialect).is_some())
    {
        return Vec::new();
    }
    let (mut openings, closings) = markers_in(text, &lines, is_left, dialect);
    let mut edits = Vec::new();
    let mut margin = String::new();
    let mut index = 0;
    while let Some(line) = lines.get(index) {
        // A line that goes on from the one above is in the same block, however far it is indented.
        let goes_on = index > 0
            && !lines[index - 1].text.is_empty()
            && (line.prefix.strip_prefix(&margin)).is_some_and(|more| more.trim().is_empty());
        if !goes_on {
            margin = continuation_of(line.prefix);
        }
        let first = index;
        index += 1;
        let Some(mut opening) = openings.remove(&first) else {
            continue;
        };
        let body = match closings.get(&first) {
            Some(&closing) => {
                first + 1 + read_options(&mut opening, &lines[first..closing])..closing
            }
            None if opening.has_closing_line => continue,
            None => first + 1..first + 1 + indented_lines(&lines[first..]),
        };
        // With nothing indented under it, such a line may be prose.
        if body.is_empty() && !opening.has_closing_line && dialect != Dialect::MkDocs {
            continue;
        }
        let found = Found {
            opening,
            first,
            body,
            margin: margin.clone(),
        };
        index = found.end();
        found.rewrite(&lines, &mut edits);
    }
    edits
}

/// The offsets of our comments in `text` that the parser does not read as they were meant.
pub fn stray_comments(text: &str, dialect: Dialect) -> Vec<usize> {
    let comment = format!("<!--{TAG}");
    if !text.contains(&comment) {
        return Vec::new();
    }
    let mut understood = Vec::new();
    for (event, bytes) in parser_for(text, dialect) {
        match event {
            Event::Start(Tag::Heading {
                level: HeadingLevel::H6,
                ..
            }) => understood.push(bytes),
            Event::Html(line) if line.trim_start().starts_with(&comment) => understood.push(bytes),
            _ => {}
        }
    }
    let offsets = text.match_indices(&comment).map(|(offset, _)| offset);
    offsets
        .filter(|&offset| !covers(&understood, offset))
        .collect()
}

fn lines_of(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for whole in text.split('\n') {
        let prefix = prefix_of(whole);
        let text = whole[prefix.len()..].trim_end();
        lines.push(Line {
            start,
            whole,
            prefix,
            text,
        });
        start += whole.len() + 1;
    }
    lines
}

/// The opening lines that are not in code, and the closing line of each that has one.
fn markers_in(
    text: &str,
    lines: &[Line<'_>],
    is_left: &dyn Fn(usize) -> bool,
    dialect: Dialect,
) -> (HashMap<usize, Opening>, HashMap<usize, usize>) {
    let (code, html) = code_and_html(text, dialect);
    let kept_blocks = html_only::extents(text);
    let mut openings = HashMap::new();
    let mut closings = HashMap::new();
    let mut unclosed: Vec<usize> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let offset = line.start + line.prefix.len();
        if !looks_like_marker(line.text) || is_left(offset) {
            continue;
        }
        if covers(&code, offset) || covers(&kept_blocks, offset) {
            continue;
        }
        if let Some(first) = unclosed.pop_if(|first| line.closes(&lines[*first])) {
            closings.insert(first, index);
        } else if !covers(&html, offset)
            && let Some(opening) = Opening::read(line.text, dialect)
        {
            unclosed.extend(opening.has_closing_line.then_some(index));
            openings.insert(index, opening);
        }
    }
    (openings, closings)
}

/// The bytes of code and comments, and those of other HTML, which may end in a closing line.
fn code_and_html(text: &str, dialect: Dialect) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
    let (mut code, mut html) = (Vec::new(), Vec::new());
    for (event, bytes) in parser_for(text, dialect) {
        match event {
            Event::Start(Tag::CodeBlock(_)) | Event::Code(_) | Event::InlineHtml(_) => {
                code.push(bytes);
            }
            Event::Start(Tag::HtmlBlock) => {
                let typed = text[bytes.clone()].trim_start();
                if typed.starts_with("<!--") || typed.starts_with("<pre") {
                    code.push(bytes);
                } else {
                    html.push(bytes);
                }
            }
            _ => {}
        }
    }
    (code, html)
}

/// How many of the lines after the first are options of a `///` block.
fn read_options(opening: &mut Opening, lines: &[Line<'_>]) -> usize {
    let mut count = 0;
    while lines[0].text.starts_with('/')
        && let Some(line) = lines.get(count + 1)
        && opening.read_option(line.whole.get(lines[0].prefix.len()..).unwrap_or(""))
    {
        count += 1;
    }
    count
}

/// How many of the lines after the first are indented under it, with the empty ones between them.
fn indented_lines(lines: &[Line<'_>]) -> usize {
    let margin = continuation_of(lines[0].prefix);
    let mut count = 0;
    for (index, line) in lines.iter().enumerate().skip(1) {
        if line.whole.trim_end() == margin.trim_end() {
            continue;
        }
        match line.whole.strip_prefix(&margin) {
            Some(rest) if rest.starts_with("    ") || rest.starts_with('\t') => count = index,
            _ => break,
        }
    }
    count
}

impl Line<'_> {
    fn closes(&self, opening: &Self) -> bool {
        let quote_depth = |line: &Self| line.prefix.matches('>').count();
        markers::closes(self.text, opening.text) && quote_depth(self) == quote_depth(opening)
    }

    fn replace(&self, bytes: Range<usize>, replacement: String) -> Edit {
        Edit {
            bytes: self.start + bytes.start..self.start + bytes.end,
            replacement: replacement.into(),
        }
    }
}

impl Found {
    /// The index of the first line after the box.
    fn end(&self) -> usize {
        self.body.end + usize::from(self.opening.has_closing_line)
    }

    fn rewrite(&self, lines: &[Line<'_>], edits: &mut Vec<Edit>) {
        let (first, margin) = (&lines[self.first], &self.margin);
        let typed_margin = continuation_of(first.prefix);
        // An empty line on each side keeps the quote apart from its neighbours.
        let empty_line = format!("{}\n", margin.trim_end());
        let has_text = |index: usize| lines.get(index).is_some_and(|line| !line.text.is_empty());
        let starts_item = typed_margin != first.prefix;
        if !starts_item && self.first > 0 && has_text(self.first - 1) {
            edits.push(first.replace(0..0, empty_line.clone()));
        }
        let title = &self.opening.title;
        let title = first.prefix.len() + title.start..first.prefix.len() + title.end;
        let heading = format!("> ###### {}", self.opening.comment());
        edits.push(first.replace(margin.len()..title.start, heading));
        edits.push(first.replace(title.end..first.whole.len(), " #".into()));

        for option in &lines[self.first + 1..self.body.start] {
            edits.push(option.replace(0..option.whole.len(), format!("{margin}>")));
        }
        for line in &lines[self.body.clone()] {
            let indent = self.indent_of(line, &typed_margin);
            edits.push(line.replace(0..indent, format!("{margin}> ")));
        }
        if self.opening.has_closing_line {
            let closing = &lines[self.body.end];
            let comment = format!("{margin}> <!--{TAG} end -->");
            edits.push(closing.replace(0..closing.whole.len(), comment));
        }
        if has_text(self.end()) {
            edits.push(lines[self.end()].replace(0..0, empty_line));
        }
    }

    /// How many bytes at the start of a line of the body only put it into the box.
    fn indent_of(&self, line: &Line<'_>, typed_margin: &str) -> usize {
        let pairs = line.whole.bytes().zip(typed_margin.bytes());
        let margin = pairs.take_while(|(one, other)| one == other).count();
        let rest = &line.whole[margin..];
        if self.opening.has_closing_line {
            margin
        } else if rest.starts_with('\t') {
            margin + 1
        } else {
            margin + (rest.len() - rest.trim_start_matches(' ').len()).min(4)
        }
    }
}
