//! Reduces Markdown to a flat list of headings, items, paragraphs and code, each with its line.
//!
//! The text goes to agents and shells, not to a browser, so it stays as it was written: Markdown
//! would read `__init__.py` and `2*3*4` as emphasis.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Heading(usize),
    /// `depth` is 1 in an outermost list. `ticked` is set for a checkbox.
    Item {
        depth: usize,
        ticked: Option<bool>,
    },
    Paragraph,
    /// Also a block of HTML.
    Code,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Kind,
    pub line: usize,
    /// As written, less comments and the stars around **bold words**. An item's own text only.
    pub text: String,
    /// What stands in backticks.
    pub spans: Vec<Span>,
    /// A fence's language, in lower case.
    pub language: String,
    /// Set for a fence.
    pub is_fence_closed: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct Span {
    pub code: String,
    /// Its place in the block's text, backticks included.
    pub range: Range<usize>,
}

impl Block {
    pub fn level(&self) -> Option<usize> {
        match self.kind {
            Kind::Heading(level) => Some(level),
            _ => None,
        }
    }

    pub fn is_item(&self) -> bool {
        matches!(self.kind, Kind::Item { .. })
    }

    /// Lower case, from the first letter on, so that `## 3. ✅ Validation` is `validation`.
    pub fn label(&self) -> String {
        self.text
            .trim_start_matches(|c: char| !c.is_alphabetic())
            .trim_end_matches(['*', '_', ':'])
            .to_lowercase()
    }
}

pub fn parse(markdown: &str) -> Vec<Block> {
    let mut reader = Reader {
        markdown,
        line_starts: markdown.match_indices('\n').map(|(at, _)| at + 1).collect(),
        blocks: Vec::new(),
        open: Vec::new(),
        copied_to: None,
    };
    let events = Parser::new_ext(markdown, Options::ENABLE_TASKLISTS).into_offset_iter();
    for (event, range) in events {
        reader.read(event, range);
    }
    reader.blocks
}

struct Reader<'a> {
    markdown: &'a str,
    line_starts: Vec<usize>,
    blocks: Vec<Block>,
    /// Innermost last, since text after a nested list belongs to the outer item.
    open: Vec<usize>,
    /// How far the current line has been copied. `None` before its first word.
    copied_to: Option<usize>,
}

impl Reader<'_> {
    fn read(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                self.start(Kind::Heading(level as usize), range.start);
            }
            Event::Start(Tag::Item) => {
                let depth = self.open.len() + 1;
                let ticked = None;
                self.start(Kind::Item { depth, ticked }, range.start);
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                let source = &self.markdown[range.clone()];
                let block = self.start(Kind::Code, range.start);
                if let CodeBlockKind::Fenced(info) = kind {
                    block.is_fence_closed = Some(is_closed(source));
                    block.language = info.split([' ', ',']).next().unwrap_or("").to_lowercase();
                }
            }
            Event::Start(Tag::HtmlBlock) => self.read_html(range),
            Event::Start(Tag::Paragraph) if self.open.is_empty() => {
                self.start(Kind::Paragraph, range.start);
            }
            _ => {
                if let Some(&index) = self.open.last() {
                    self.read_inside(index, event, range);
                }
            }
        }
    }

    /// Markdown takes any line that opens with a tag for HTML, such as `- <nav> is hidden`.
    fn read_html(&mut self, range: Range<usize>) {
        let mut html = self.markdown[range.clone()].trim();
        while html.starts_with("<!--")
            && let Some((_, rest)) = html.split_once("-->")
        {
            html = rest.trim_start();
        }
        if html.is_empty() {
            return;
        }
        if let Some(&index) = self.open.last() {
            self.blocks[index].text.push_str(html);
            return self.end_line(index);
        }
        let block = self.start(Kind::Code, range.start);
        block.language = "html".into();
        block.text = html.into();
        self.open.pop();
    }

    fn start(&mut self, kind: Kind, offset: usize) -> &mut Block {
        self.copied_to = None;
        let index = self.blocks.len();
        self.open.push(index);
        self.blocks.push(Block {
            kind,
            line: self.line_starts.partition_point(|&start| start <= offset) + 1,
            text: String::new(),
            spans: Vec::new(),
            language: String::new(),
            is_fence_closed: None,
        });
        &mut self.blocks[index]
    }

    fn read_inside(&mut self, index: usize, event: Event<'_>, range: Range<usize>) {
        let block = &mut self.blocks[index];
        match event {
            Event::Text(code) if block.kind == Kind::Code => block.text.push_str(&code),
            Event::End(TagEnd::Paragraph) if block.is_item() => self.end_line(index),
            Event::SoftBreak | Event::HardBreak => self.end_line(index),
            Event::End(
                TagEnd::Heading(_) | TagEnd::Item | TagEnd::CodeBlock | TagEnd::Paragraph,
            ) => {
                block.text.truncate(block.text.trim_end().len());
                self.open.pop();
                self.copied_to = None;
            }
            Event::TaskListMarker(done) => {
                if let Kind::Item { ticked, .. } = &mut block.kind {
                    *ticked = Some(done);
                }
            }
            Event::InlineHtml(tag) if tag.starts_with("<!--") => self.leave_out(index, range),
            Event::Start(Tag::Strong) if is_bold_words(self.markdown, &range) => {
                self.leave_out(index, range.start..range.start + 2);
            }
            Event::End(TagEnd::Strong) if is_bold_words(self.markdown, &range) => {
                self.leave_out(index, range.end - 2..range.end);
            }
            Event::Start(Tag::Strong | Tag::Emphasis | Tag::Link { .. } | Tag::Image { .. }) => {
                self.copy(index, range.start..range.start);
            }
            Event::Code(code) => {
                self.copy(index, range.clone());
                let block = &mut self.blocks[index];
                let end = block.text.len();
                block.spans.push(Span {
                    code: code.into_string(),
                    range: end - range.len()..end,
                });
            }
            Event::Text(_)
            | Event::InlineHtml(_)
            | Event::End(TagEnd::Strong | TagEnd::Emphasis | TagEnd::Link | TagEnd::Image) => {
                self.copy(index, range);
            }
            _ => {}
        }
    }

    /// Copies the source up to the end of `range`, with the markup that the parser passed over.
    fn copy(&mut self, index: usize, range: Range<usize>) {
        let is_escaped = self.markdown[..range.start].ends_with('\\');
        let from = self
            .copied_to
            .unwrap_or(range.start - usize::from(is_escaped));
        let to = range.end.max(from);
        self.blocks[index].text.push_str(&self.markdown[from..to]);
        self.copied_to = Some(to);
    }

    fn leave_out(&mut self, index: usize, range: Range<usize>) {
        self.copy(index, range.start..range.start);
        self.copied_to = Some(range.end);
    }

    fn end_line(&mut self, index: usize) {
        self.blocks[index].text.push('\n');
        self.copied_to = None;
    }
}

/// A fence that holds the opening of another has only run on into that one's end.
fn is_closed(fence: &str) -> bool {
    let mut lines = fence
        .lines()
        .map(|line| line.trim_start_matches([' ', '\t', '>']));
    let first = lines.next().unwrap_or_default();
    let marks = &first[..first.len() - first.trim_start_matches(['`', '~']).len()];
    let closing = lines.find(|line| line.starts_with(marks));
    closing.is_some_and(|line| line.trim_end().trim_start_matches(['`', '~']).is_empty())
}

/// `**Priority:**` is bold. `__init__`, `2**3**4` and `**/*.rs, src/**` only look so to Markdown.
fn is_bold_words(markdown: &str, range: &Range<usize>) -> bool {
    let Some(inside) = markdown[range.clone()].strip_prefix("**") else {
        return false;
    };
    let joins = |c: char| c.is_ascii_alphanumeric() || c == '/';
    let joins_before = markdown[..range.start].ends_with(joins);
    let joins_after = markdown[range.end..].starts_with(joins) && !inside.ends_with(":**");
    !joins_before && !joins_after && !inside.starts_with(['/', '.'])
}

/// What stands under the heading at `index`, subsections included.
pub fn below(blocks: &[Block], index: usize) -> &[Block] {
    let level = blocks[index].level();
    let rest = &blocks[index + 1..];
    let end = rest
        .iter()
        .position(|block| block.level().is_some() && block.level() <= level);
    &rest[..end.unwrap_or(rest.len())]
}

/// The headings above the block in hand, for a walk through a document.
#[derive(Default)]
pub struct Trail<'a> {
    /// Outermost first.
    pub headings: Vec<&'a Block>,
}

impl<'a> Trail<'a> {
    /// To be called with each block in turn.
    pub fn visit(&mut self, block: &'a Block) {
        if block.level().is_some() {
            self.headings.retain(|above| above.level() < block.level());
            self.headings.push(block);
        }
    }

    pub fn is_under(&self, wanted: impl Fn(&Block) -> bool) -> bool {
        self.headings.iter().any(|heading| wanted(heading))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_as_it_was_written() {
        for text in [
            "Edit pkg/__init__.py and __main__",
            "2*3*4 is 24, and 2**3**2 is 512",
            "Ignores **/*.rs, src/** and *.o, a/*",
            r"\* matches C:\*.txt and \d+\.\d+",
            "Shows &amp; for <b>, and [a link](https://example.org/a_b_c)",
            "<nav> is hidden on phones",
            "*Takes* `` a`b `` and _this_",
        ] {
            assert_eq!(parse(&format!("- {text}\n"))[0].text, text);
        }
    }

    #[test]
    fn bold_words_and_comments_lose_their_markup() {
        let blocks = parse("- [x] **Tests:** `a`<!-- b -->\n  in **local** time\n");
        assert_eq!(blocks[0].text, "Tests: `a`\nin local time");
        assert_eq!(&blocks[0].text[blocks[0].spans[0].range.clone()], "`a`");
    }
}
