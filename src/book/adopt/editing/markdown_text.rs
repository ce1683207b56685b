//! Adds and removes whole blocks of a Markdown file, within its lists, quotes and line ends.

use super::Splice;
use crate::book::align::common_prefix;
use crate::book::dom::blocks::Origin;
use crate::book::dom::{Element, Node, Span};
use crate::book::drift::file_blocks::{continuation, line_start};
use crate::files;
use std::ops::Range;

/// The bytes of `nodes`. The theme's wrappers have none of their own, so those within count too.
pub fn span_of(nodes: &[Node]) -> Span {
    let mut span = Span::default();
    for node in nodes {
        span = span.joined(match node {
            Node::Element(element) => element.span.joined(span_of(&element.children)),
            Node::Block(block) if block.origin == Origin::Readme => block.span,
            // A kept block has its bytes in the page, even where it stands in the README's tree.
            Node::Block(_) => Span::default(),
            _ => node.span(),
        });
    }
    span
}

#[derive(Clone, Copy)]
pub struct MarkdownText<'a> {
    pub text: &'a str,
}

/// Whether a line holds nothing but the marks of the quotes that it is in.
fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c == '>' || c.is_ascii_whitespace())
}

impl<'a> MarkdownText<'a> {
    /// The line end in use at `offset`.
    pub fn newline_at(self, offset: usize) -> &'static str {
        // The last line of a file may have no line end.
        for line in [Some(self.line_at(offset)), self.line_before(offset)]
            .iter()
            .flatten()
        {
            match self.get(line).as_bytes() {
                [.., b'\r', b'\n'] => return "\r\n",
                [.., b'\r'] => return "\r",
                [.., b'\n'] => return "\n",
                _ => {}
            }
        }
        "\n"
    }

    /// The line that `offset` is in, with its line end.
    pub fn line_at(self, offset: usize) -> Range<usize> {
        let is_within_crlf =
            self.text[offset..].starts_with('\n') && self.text[..offset].ends_with('\r');
        let offset = offset - usize::from(is_within_crlf);
        let end = match self.text[offset..].find(['\r', '\n']) {
            Some(at) if self.text[offset + at..].starts_with("\r\n") => offset + at + 2,
            Some(at) => offset + at + 1,
            None => self.text.len(),
        };
        line_start(self.text, offset)..end
    }

    pub fn line_before(self, offset: usize) -> Option<Range<usize>> {
        let start = self.line_at(offset).start;
        Some(self.line_at(start.checked_sub(1)?))
    }

    pub fn line_after(self, offset: usize) -> Option<Range<usize>> {
        let end = self.line_at(offset).end;
        (end < self.text.len()).then(|| self.line_at(end))
    }

    /// Where the line with this number starts. The first is line 1.
    pub fn start_of_line(self, number: usize) -> usize {
        let mut start = 0;
        for _ in 1..number {
            start = self.line_at(start).end;
        }
        start
    }

    /// Where the block at `offset` starts, if a directive on the line above counts as part of it.
    pub fn start_with_directive(self, offset: usize) -> usize {
        let Some(line) = self.line_before(offset) else {
            return offset;
        };
        match self.get(&line).find("<!-- book:") {
            Some(directive) => line.start + directive,
            None => offset,
        }
    }

    /// The bytes of `nodes` without the blanks around them. None if no text stands for them.
    pub fn extent(self, nodes: &[Node]) -> Option<Range<usize>> {
        self.trimmed(span_of(nodes))
    }

    /// The same for one element.
    pub fn extent_of(self, element: &Element) -> Option<Range<usize>> {
        self.trimmed(element.span.joined(span_of(&element.children)))
    }

    fn trimmed(self, span: Span) -> Option<Range<usize>> {
        let typed = self.text.get(span.range())?;
        let start = span.end() - typed.trim_ascii_start().len();
        let mut end = span.start() + typed.trim_ascii_end().len();
        // An item in a quote runs on over the quote's empty lines.
        while start < line_start(self.text, end)
            && is_blank(&self.text[line_start(self.text, end)..end])
        {
            end = self.text[..line_start(self.text, end)]
                .trim_ascii_end()
                .len();
        }
        (start < end).then_some(start..end)
    }

    /// `lines`, which end in LF, as they must be written to go on from the block at `offset`.
    pub fn continued(self, offset: usize, lines: &str) -> String {
        let indent = continuation(self.text, offset);
        let newline = self.newline_at(offset);
        let mut lines = lines.split('\n').peekable();
        let mut out = String::from(lines.next().unwrap_or(""));
        while let Some(line) = lines.next() {
            let is_empty = line.is_empty() && lines.peek().is_some();
            out.extend([
                newline,
                if is_empty { indent.trim_end() } else { &indent },
                line,
            ]);
        }
        out
    }

    /// The reverse of `continued`: a block as it would be typed outside of any list or quote.
    pub fn lifted(self, block: &Range<usize>) -> String {
        let indent = continuation(self.text, block.start);
        let typed = files::with_lf(self.get(block).into());
        let mut lines = Vec::new();
        for line in typed.split('\n') {
            let is_first = lines.is_empty();
            let start = if is_first {
                0
            } else {
                common_prefix(line, &indent)
            };
            lines.push(&line[start..]);
        }
        lines.join("\n")
    }

    /// Puts `lines` in front of a block. They should end in a line end, or in two.
    pub fn before(self, block: &Range<usize>, lines: &str) -> Splice {
        Splice::insert(block.start, self.continued(block.start, lines))
    }

    /// Puts `lines` after a block, with an empty line on either side.
    pub fn after(self, block: &Range<usize>, lines: &str) -> Splice {
        let mut splice = self.right_after(block, &format!("\n{lines}"));
        let next = self.line_after(block.end);
        let indent = continuation(self.text, block.start);
        let goes_on = |line: &str| !is_blank(line) && line.starts_with(&indent);
        if next.is_some_and(|line| goes_on(&self.text[line])) {
            splice
                .text
                .extend([self.newline_at(block.end), indent.trim_end()]);
        }
        splice
    }

    /// Puts `lines` on the lines after a block.
    pub fn right_after(self, block: &Range<usize>, lines: &str) -> Splice {
        let line = self.line_at(block.end);
        let end = line.start + self.text[line].trim_end_matches(['\r', '\n']).len();
        let is_last_on_line = self.text[block.end..end.max(block.end)].trim().is_empty();
        let at = if is_last_on_line { end } else { block.end };
        Splice::insert(at, self.continued(block.start, &format!("\n{lines}")))
    }

    /// Makes a quote of every line of a block but its first.
    pub fn quote_later_lines(self, block: &Range<usize>) -> Vec<Splice> {
        let indent = continuation(self.text, block.start);
        let mut splices = Vec::new();
        let mut next = self.line_after(block.start);
        while let Some(line) = next.filter(|line| line.start < block.end) {
            let typed = self.text[line.clone()].trim_end_matches(['\r', '\n']);
            let present = common_prefix(typed, &indent);
            let mark = if present == typed.len() { ">" } else { "> " };
            let text = format!("{}{mark}", &indent[present..]);
            splices.push(Splice::insert(line.start + present, text));
            next = self.line_after(line.start);
        }
        splices
    }

    /// The bytes that go with a block: its lines, its directive, and one of the empty lines around.
    pub fn with_its_lines(self, block: &Range<usize>) -> Range<usize> {
        let first = self.line_at(block.start);
        let last = self.line_at(block.end);
        let rest_of_line = &self.text[block.end..last.end];
        if !rest_of_line.trim().is_empty() {
            return block.clone();
        }
        if !is_blank(&self.text[first.start..block.start]) {
            // It follows a list's marker, and the item's next block takes its place there.
            let rest = &self.text[block.end..];
            let next = rest.trim_start_matches(|c: char| c == '>' || c.is_ascii_whitespace());
            return block.start..self.text.len() - next.len();
        }
        let mut lines = line_start(self.text, self.start_with_directive(block.start))..last.end;
        let blank = |line: &Range<usize>| is_blank(&self.text[line.clone()]);
        match (self.line_before(lines.start), self.line_after(block.end)) {
            (Some(above), Some(below)) if blank(&above) && blank(&below) => {
                if below.len() > above.len() {
                    lines.end = below.end;
                } else {
                    lines.start = above.start;
                }
            }
            (Some(above), None) if blank(&above) => lines.start = above.start,
            (None, Some(below)) if blank(&below) => lines.end = below.end,
            _ => {}
        }
        lines
    }

    /// The mark that this file uses for emphasis, as its first such element shows.
    pub fn emphasis_in(self, article: &Element) -> &'static str {
        let mut first = None;
        article.visit(&mut |element| {
            if element.tag == "em" {
                first.get_or_insert(element.span);
            }
        });
        match first {
            Some(span) if self.get(&span.range()).starts_with('*') => "*",
            _ => "_",
        }
    }

    /// Whether an element was typed as a tag, rather than in Markdown.
    pub fn is_raw_html_element(self, element: &Element) -> bool {
        let Some(tag) = self.get(&element.span.range()).strip_prefix('<') else {
            return false;
        };
        let name = tag.split([' ', '>', '\r', '\n']).next().unwrap_or("");
        name.eq_ignore_ascii_case(&element.tag)
    }

    /// Whether only blanks and quote marks stand between two offsets.
    pub fn is_blank_between(self, start: usize, end: usize) -> bool {
        self.text.get(start..end).is_some_and(is_blank)
    }

    pub fn get(self, bytes: &Range<usize>) -> &'a str {
        self.text.get(bytes.clone()).unwrap_or("")
    }
}
