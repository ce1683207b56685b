//! Builds the tree from the Markdown parser's events.
//!
//! What only later steps need travels in `data-` attributes, which raw HTML cannot have.

use super::fences::{FileBlock, Info};
use super::html_only::Source;
use super::{MAX_DEPTH, raw_html};
use crate::book::dom::blocks::Block;
use crate::book::dom::urls;
use crate::book::dom::{Builder, Element};
use crate::diagnostic::Result;
use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Tag, TagEnd};
use std::ops::Range;
use std::path::Path;

pub fn build(mut source: Source, file: &Path) -> Result<(Element, Vec<FileBlock>)> {
    let mut reader = Reader {
        blocks: std::mem::take(&mut source.blocks),
        source: &source,
        events: super::parser(&source.text).into_offset_iter(),
        tree: Builder::new("main", MAX_DEPTH, file),
        file,
        handles: Vec::new(),
        columns: Vec::new(),
        cells: 0,
        file_blocks: Vec::new(),
    };
    while let Some((event, range)) = reader.events.next() {
        reader.event(event, range)?;
    }
    Ok((reader.tree.finish(), reader.file_blocks))
}

struct Reader<'a> {
    source: &'a Source,
    events: pulldown_cmark::OffsetIter<'a>,
    tree: Builder<'a>,
    file: &'a Path,
    blocks: Vec<Option<Block>>,
    handles: Vec<usize>,
    /// Of the table that is being read, with the number of its cells so far.
    columns: Vec<Alignment>,
    cells: usize,
    file_blocks: Vec<FileBlock>,
}

impl Reader<'_> {
    fn event(&mut self, event: Event<'_>, range: Range<usize>) -> Result<()> {
        let line = self.source.line_at(range.start);
        let new = |tag| Element::new(tag, line);
        match event {
            Event::Start(tag) => return self.start(tag, range, line),
            Event::End(TagEnd::TableHead) => (0..2).for_each(|_| self.end()),
            Event::End(_) => self.end(),
            Event::Text(text) => self.tree.text(&text, line),
            Event::SoftBreak => self.tree.text("\n", line),
            Event::Code(code) => self.tree.add(new("code").saying(&*code).into()),
            Event::HardBreak => {
                self.tree.add(new("br").into());
                self.tree.text("\n", line);
            }
            Event::Rule => self.tree.start(new("hr"))?,
            Event::FootnoteReference(label) => {
                self.tree.add(new("sup").with("data-note", &*label).into())
            }
            Event::TaskListMarker(done) => {
                let input = new("input").with("type", "checkbox").with("disabled", "");
                let input = input.with("aria-label", if done { "Done" } else { "To do" });
                self.tree.add(
                    if done {
                        input.with("checked", "")
                    } else {
                        input
                    }
                    .into(),
                );
                self.tree.text(" ", line);
            }
            Event::InlineHtml(html) => self.raw(&html, line)?,
            Event::Html(_) | Event::InlineMath(_) | Event::DisplayMath(_) => {}
        }
        Ok(())
    }

    fn start(&mut self, tag: Tag<'_>, range: Range<usize>, line: usize) -> Result<()> {
        let new = |tag| Element::new(tag, line);
        let element = match tag {
            Tag::HtmlBlock => {
                let html = self.inner_text();
                return self.raw(&html, line);
            }
            Tag::CodeBlock(kind) => return self.code(&kind, range, line),
            Tag::Image {
                dest_url, title, ..
            } => {
                let image =
                    linked(new("img"), "src", &dest_url, &title).with("alt", self.inner_text());
                return self.tree.start(image);
            }
            Tag::Link {
                link_type: LinkType::Email,
                dest_url,
                ..
            } => linked(new("a"), "href", &format!("mailto:{dest_url}"), ""),
            Tag::Link {
                dest_url, title, ..
            } => linked(new("a"), "href", &dest_url, &title),
            Tag::Paragraph => new("p"),
            Tag::Heading { level, .. } => {
                new(["h1", "h2", "h3", "h4", "h5", "h6"][level as usize - 1])
            }
            Tag::BlockQuote(None) => new("blockquote"),
            Tag::BlockQuote(Some(alert)) => {
                new("blockquote").with("data-alert", format!("{alert:?}"))
            }
            Tag::List(None) => new("ul"),
            Tag::List(Some(1)) => new("ol"),
            Tag::List(Some(first)) => new("ol").with("start", first.to_string()),
            Tag::Item => new("li"),
            Tag::FootnoteDefinition(label) => new("div").with("data-note", &*label),
            Tag::Table(columns) => {
                (self.columns, self.cells) = (columns, 0);
                new("table")
            }
            Tag::TableHead => {
                self.handles.push(self.tree.start_handle(new("thead"))?);
                new("tr")
            }
            Tag::TableRow => {
                if self.cells == self.columns.len() {
                    self.tree.start(new("tbody"))?;
                }
                new("tr")
            }
            Tag::TableCell => self.cell(line),
            Tag::Emphasis => new("em"),
            Tag::Strong => new("strong"),
            Tag::Strikethrough => new("del"),
            // The other tags belong to extensions that are off.
            _ => new("span"),
        };
        self.handles.push(self.tree.start_handle(element)?);
        Ok(())
    }

    fn end(&mut self) {
        if let Some(handle) = self.handles.pop() {
            self.tree.end_handle(handle);
        }
    }

    fn cell(&mut self, line: usize) -> Element {
        let cell = Element::new(
            if self.cells < self.columns.len() {
                "th"
            } else {
                "td"
            },
            line,
        );
        let alignment = self.columns.get(self.cells % self.columns.len().max(1));
        self.cells += 1;
        match alignment {
            Some(Alignment::Left) => cell.with("align", "left"),
            Some(Alignment::Center) => cell.with("align", "center"),
            Some(Alignment::Right) => cell.with("align", "right"),
            _ => cell,
        }
    }

    fn code(&mut self, kind: &CodeBlockKind<'_>, range: Range<usize>, line: usize) -> Result<()> {
        let mut text = self.inner_text();
        let (info, first_line) = match kind {
            CodeBlockKind::Fenced(info) => (Info::parse(info), line + 1),
            CodeBlockKind::Indented => (Info::default(), line),
        };
        if let Some(path) = info.file.clone() {
            let lines = line..=self.source.line_at(range.end.saturating_sub(1));
            self.file_blocks.push(FileBlock {
                path,
                code: text.clone(),
                lines,
            });
        }
        text.truncate(text.strip_suffix('\n').unwrap_or(&text).len());
        let (mut pre, mut code) = (
            Element::new("pre", line),
            Element::new("code", first_line).saying(text),
        );
        if let Some(language) = &info.language {
            code.set("class", format!("language-{language}"));
        }
        if let Some(title) = info.title.or(info.file).or(info.language) {
            pre.set("data-title", title);
        }
        let handle = self.tree.start_handle(pre.child(code))?;
        self.tree.end_handle(handle);
        Ok(())
    }

    /// The plain text up to the end of the tag that has just started.
    fn inner_text(&mut self) -> String {
        let (mut text, mut depth) = (String::new(), 1);
        while depth > 0 {
            match self.events.next().map(|(event, _)| event) {
                Some(Event::Start(_)) => depth += 1,
                Some(Event::End(_)) | None => depth -= 1,
                Some(Event::Text(piece) | Event::Code(piece) | Event::Html(piece)) => {
                    text.push_str(&piece)
                }
                Some(Event::SoftBreak | Event::HardBreak) => text.push(' '),
                Some(_) => {}
            }
        }
        text
    }

    fn raw(&mut self, html: &str, line: usize) -> Result<()> {
        raw_html::add(&mut self.tree, html, line, &mut self.blocks, self.file)
    }
}

fn linked(mut element: Element, attribute: &'static str, url: &str, title: &str) -> Element {
    if !urls::can_run(url, element.tag == "img") {
        element.set(attribute, urls::encode(url));
    }
    if title.is_empty() {
        element
    } else {
        element.with("title", title)
    }
}
