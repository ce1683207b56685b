//! Builds the tree from the Markdown parser's events.
//!
//! What only later steps need travels in `data-` attributes, which raw HTML cannot have.

use super::Dialect;
use super::fences::{Fenced, FileBlock, FileBlocks, Info};
use super::foreign::without_hidden_lines;
use super::html_only::Lifted;
use super::notes::DroppedTag;
use super::prepared::Prepared;
use super::protected::{self, Piece};
use super::raw_html::{Fragment, RawHtml};
use super::tree::Tree;
use crate::book::components::{callout, code::MARKED_LINES};
use crate::book::dom::{Element, Handle, Text, urls};
use crate::book::words;
use crate::diagnostic::Result;
use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, OffsetIter, Tag, TagEnd};
use std::ops::Range;
use std::path::Path;

const HEADINGS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];

pub struct Built {
    pub root: Element,
    pub file_blocks: Vec<FileBlock>,
    pub dropped: Vec<DroppedTag>,
    /// The bytes, in the saved file, of the cells that their table has no column for.
    pub surplus_cells: Vec<Range<usize>>,
}

pub fn build(prepared: &Prepared, lifted: Lifted, file: &Path, dialect: Dialect) -> Result<Built> {
    let pieces = protected::find(&prepared.text);
    let masked = protected::masked(&prepared.text, &pieces);
    let mut reader = Reader {
        prepared,
        protected: &pieces,
        events: super::parser_for(&masked, dialect),
        dialect,
        tree: Tree::new(prepared, file),
        raw_html: RawHtml::new(lifted, dialect),
        open: Vec::new(),
        last_text_end: 0,
        table: Table::default(),
        surplus_cells: Vec::new(),
        file_blocks: FileBlocks::default(),
    };
    while let Some((event, bytes)) = reader.events.next() {
        reader.event(event, &bytes)?;
    }
    Ok(Built {
        root: reader.tree.builder.finish(),
        file_blocks: reader.file_blocks.all,
        dropped: reader.raw_html.dropped,
        surplus_cells: reader.surplus_cells,
    })
}

struct Reader<'a> {
    prepared: &'a Prepared,
    protected: &'a [Piece],
    events: OffsetIter<'a>,
    dialect: Dialect,
    tree: Tree<'a>,
    raw_html: RawHtml,
    /// The elements that wait for an end event.
    open: Vec<Handle>,
    last_text_end: usize,
    table: Table,
    surplus_cells: Vec<Range<usize>>,
    file_blocks: FileBlocks,
}

/// The table that is being read.
#[derive(Default)]
struct Table {
    columns: Vec<Alignment>,
    cells_read: usize,
    last_cell_end: usize,
}

impl Reader<'_> {
    fn event(&mut self, event: Event<'_>, bytes: &Range<usize>) -> Result<()> {
        match event {
            Event::Start(tag) => self.start(tag, bytes)?,
            Event::End(TagEnd::TableHead) => {
                // The row, then the head.
                self.end();
                self.end();
            }
            Event::End(TagEnd::TableCell) => {
                self.table.last_cell_end = bytes.end;
                self.end();
            }
            Event::End(TagEnd::TableRow) => {
                self.note_surplus_cells(bytes.end);
                self.end();
            }
            Event::End(_) => self.end(),
            Event::Text(text) => self.text(&text, bytes)?,
            Event::SoftBreak => self.tree.text("\n", bytes),
            Event::Code(code) => {
                let typed = &self.prepared.text[bytes.clone()];
                let marks = typed.len() - typed.trim_start_matches('`').len();
                let inside = bytes.start + marks..bytes.end - marks;
                let text = self.tree.new_text(&*code, &inside);
                let code = self.tree.new_element("code", bytes).child(text);
                self.tree.add(code)?;
            }
            Event::HardBreak => {
                self.tree.add(self.tree.new_element("br", bytes))?;
                self.tree.text("\n", &(bytes.end..bytes.end));
            }
            Event::Rule => self.tree.start(self.tree.new_element("hr", bytes))?,
            Event::FootnoteReference(label) => {
                let reference = self.tree.new_element("sup", bytes);
                self.tree.add(reference.with("data-note", &*label))?;
            }
            Event::TaskListMarker(is_done) => {
                let input = self.tree.new_element("input", bytes);
                self.tree.add(checkbox(input, is_done))?;
                self.tree.text(" ", &(bytes.end..bytes.end));
            }
            Event::InlineHtml(html) => {
                let mut fragment = Fragment::default();
                fragment.push(&html, bytes.clone());
                self.raw_html.add(&fragment, &mut self.tree)?;
            }
            Event::Html(_) | Event::InlineMath(_) | Event::DisplayMath(_) => {}
        }
        Ok(())
    }

    /// The parser gives no event for them, so they are what follows the last cell's closing pipe.
    fn note_surplus_cells(&mut self, row_end: usize) {
        let start = self.table.last_cell_end + "|".len();
        let rest = self.prepared.text.get(start..row_end).unwrap_or_default();
        let end = start + rest.trim_end().len();
        if start < end {
            let span = self.prepared.span(&(start..end));
            self.surplus_cells.push(span.range());
        }
    }

    fn start(&mut self, tag: Tag<'_>, bytes: &Range<usize>) -> Result<()> {
        let new = |tag| self.tree.new_element(tag, bytes);
        let element = match tag {
            Tag::HtmlBlock => return self.html_block(),
            Tag::CodeBlock(kind) => return self.code_block(&kind, bytes),
            Tag::Image {
                dest_url, title, ..
            } => {
                let image = with_address(new("img"), "src", &dest_url, &title);
                let (alt, _) = self.text_up_to_end();
                return self.tree.start(image.with("alt", alt));
            }
            Tag::Link {
                link_type: LinkType::Email,
                dest_url,
                ..
            } => with_address(new("a"), "href", &format!("mailto:{dest_url}"), ""),
            Tag::Link {
                dest_url, title, ..
            } => with_address(new("a"), "href", &dest_url, &title),
            Tag::Paragraph => new("p"),
            Tag::Heading { level, .. } => new(HEADINGS[level as usize - 1]),
            Tag::BlockQuote(None) => new("blockquote"),
            Tag::BlockQuote(Some(alert)) => {
                new("blockquote").with(callout::ALERT, format!("{alert:?}"))
            }
            Tag::List(None) => new("ul"),
            Tag::List(Some(1)) => new("ol"),
            Tag::List(Some(first)) => new("ol").with("start", first.to_string()),
            Tag::Item => new("li"),
            Tag::FootnoteDefinition(label) => new("div").with("data-note", &*label),
            Tag::Table(columns) => {
                self.table.columns = columns;
                self.table.cells_read = 0;
                new("table")
            }
            Tag::TableHead => {
                let (head, row) = (new("thead"), new("tr"));
                self.open(head)?;
                row
            }
            Tag::TableRow => {
                let (body, row) = (new("tbody"), new("tr"));
                if self.table.cells_read == self.table.columns.len() {
                    self.tree.start(body)?;
                }
                row
            }
            Tag::TableCell => self.table.next_cell(new("td")),
            Tag::DefinitionList => new("dl"),
            Tag::DefinitionListTitle => new("dt"),
            Tag::DefinitionListDefinition => new("dd"),
            Tag::Emphasis => new("em"),
            Tag::Strong => new("strong"),
            Tag::Strikethrough => new("del"),
            // The other tags belong to extensions that are off.
            _ => new("span"),
        };
        self.open(element)
    }

    fn open(&mut self, element: Element) -> Result<()> {
        self.open.push(self.tree.start_handle(element)?);
        Ok(())
    }

    fn end(&mut self) {
        if let Some(handle) = self.open.pop() {
            self.tree.builder.end_handle(handle);
        }
    }

    /// Adds text, with what was protected in it restored.
    fn text(&mut self, text: &str, bytes: &Range<usize>) -> Result<()> {
        let follows_text = self.last_text_end == bytes.start;
        self.last_text_end = bytes.end;
        let pieces = protected::overlapping(self.protected, bytes);
        if pieces.is_empty() {
            // The parser leaves the backslash of an escape out of the text's bytes.
            let is_escaped = !follows_text && self.prepared.text[..bytes.start].ends_with('\\');
            let start = bytes.start - usize::from(is_escaped);
            self.tree.text(text, &(start..bytes.end));
            return Ok(());
        }
        let mut done = bytes.start;
        for piece in pieces {
            if piece.bytes.start >= done {
                self.typed_text(done..piece.bytes.start);
                if piece.is_formula {
                    self.tree.formula(&piece.text, &piece.bytes)?;
                } else {
                    self.tree.text(&piece.text, &piece.bytes);
                }
            }
            done = piece.bytes.end.min(bytes.end);
        }
        self.typed_text(done..bytes.end);
        Ok(())
    }

    fn typed_text(&mut self, bytes: Range<usize>) {
        self.tree.text(&self.prepared.text[bytes.clone()], &bytes);
    }

    fn html_block(&mut self) -> Result<()> {
        let mut fragment = Fragment::default();
        while let Some((Event::Html(line) | Event::Text(line), bytes)) = self.events.next() {
            fragment.push(&line, bytes);
        }
        self.raw_html.add(&fragment, &mut self.tree)
    }

    fn code_block(&mut self, kind: &CodeBlockKind<'_>, bytes: &Range<usize>) -> Result<()> {
        let mut pre = self.tree.new_element("pre", bytes);
        let (mut text, inside) = self.text_up_to_end();
        let mut info = Info::default();
        let mut first_line = pre.line;
        if let CodeBlockKind::Fenced(info_string) = kind {
            info = Info::parse(info_string);
            first_line += 1;
            self.file_blocks.add(Fenced {
                info: &info,
                typed: &self.prepared.text[bytes.clone()],
                code: &text,
                lines: pre.line..=self.prepared.line_at(bytes.end.saturating_sub(1)),
                span: pre.span,
            });
        }
        if self.dialect == Dialect::MdBook {
            text = without_hidden_lines(&text, &info);
        }
        if text.ends_with('\n') {
            text.pop();
        }
        let span = self.prepared.span(&inside);
        let mut code = Element::new("code", first_line)
            .spanning(span)
            .child(Text::new(text, first_line, span));
        if let Some(language) = &info.language {
            code.set("class", format!("language-{language}"));
        }
        if let Some(lines) = info.marked_lines {
            code.set(MARKED_LINES, lines);
        }
        if let Some(title) = info.title.or(info.file).or(info.language) {
            pre.set("data-title", title);
        }
        self.open(pre.child(code))?;
        self.end();
        Ok(())
    }

    /// The plain text up to the end of the tag that has just started, and the bytes that hold it.
    fn text_up_to_end(&mut self) -> (String, Range<usize>) {
        let mut text = String::new();
        let mut inside = None;
        let mut depth = 1;
        while depth > 0
            && let Some((event, bytes)) = self.events.next()
        {
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                Event::Text(piece) | Event::Code(piece) => {
                    if protected::overlapping(self.protected, &bytes).is_empty() {
                        text.push_str(&piece);
                    } else {
                        text.push_str(&self.prepared.text[bytes.clone()]);
                    }
                    inside.get_or_insert(bytes.clone()).end = bytes.end;
                }
                Event::SoftBreak | Event::HardBreak => text.push(' '),
                _ => {}
            }
        }
        (text, inside.unwrap_or_default())
    }
}

impl Table {
    /// Gives a `<td>` what its place in the table asks for.
    fn next_cell(&mut self, mut cell: Element) -> Element {
        if self.cells_read < self.columns.len() {
            cell.tag = "th".into();
        }
        let column = self.cells_read % self.columns.len().max(1);
        self.cells_read += 1;
        match self.columns.get(column) {
            Some(Alignment::Left) => cell.with("align", "left"),
            Some(Alignment::Center) => cell.with("align", "center"),
            Some(Alignment::Right) => cell.with("align", "right"),
            _ => cell,
        }
    }
}

fn checkbox(input: Element, is_done: bool) -> Element {
    let input = input.with("type", "checkbox").with("disabled", "");
    if is_done {
        words::named(input, "done", "").with("checked", "")
    } else {
        words::named(input, "to_do", "")
    }
}

fn with_address(mut element: Element, attribute: &'static str, url: &str, title: &str) -> Element {
    if !urls::can_run(url, element.tag == "img") {
        element.set(attribute, urls::encode(url));
    }
    if !title.is_empty() {
        element.set("title", title);
    }
    element
}
