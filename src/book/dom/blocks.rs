//! HTML-ONLY blocks: their markers, and what a block holds. Its bytes are never changed.

use super::{Element, Span, Token, collapsed, newlines, tokens, urls};
use crate::diagnostic::{Diagnostic, Result, Rule};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub const HTML_ONLY: &str = "HTML-ONLY";
pub const README_ONLY: &str = "README-ONLY";

#[derive(Debug, PartialEq, Eq)]
pub enum Marker<'a> {
    /// With all that follows the colon.
    Open(&'a str),
    Close,
}

impl<'a> Marker<'a> {
    /// Reads a comment's text as a marker called `name`. A comment that only mentions one is none.
    pub fn parse(comment: &'a str, name: &str) -> Option<Self> {
        let comment = comment.trim_start();
        let closing = comment.strip_prefix('/').map(str::trim_start);
        let (word, rest) = closing.unwrap_or(comment).split_at_checked(name.len())?;
        if !word.eq_ignore_ascii_case(name) {
            return None;
        }
        let mut label = "";
        if !rest.trim().is_empty() {
            label = rest.trim_start_matches([' ', '\t']).strip_prefix(':')?;
        }
        match closing {
            Some(_) => Some(Self::Close),
            None => Some(Self::Open(label)),
        }
    }
}

pub fn unclosed(name: &str, file: &Path, line: usize) -> Diagnostic {
    let help =
        format!("end it with `<!-- /{name} -->`, and close any comment or <script> inside it");
    Diagnostic::error(Rule::Marker, format!("this {name} block is never closed"))
        .at(file, line)
        .help(help)
}

pub fn nested(name: &str, file: &Path, line: usize, outer_line: usize) -> Diagnostic {
    let message = format!("this {name} block starts inside another");
    Diagnostic::error(Rule::Marker, message)
        .at(file, line)
        .detail(format!("the block on line {outer_line} is still open"))
        .help(format!("end that one with `<!-- /{name} -->` first"))
}

pub fn unopened(name: &str, file: &Path, line: usize) -> Diagnostic {
    let label = if name == HTML_ONLY { ": label" } else { "" };
    let message = format!("this marker ends a block, but no {name} block is open");
    let help = format!("start the block with `<!-- {name}{label} -->`, or delete this marker");
    Diagnostic::error(Rule::Marker, message)
        .at(file, line)
        .help(help)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// Typed into the page, and so kept.
    #[default]
    Page,
    Readme,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// From the start of one marker to the end of the other.
    pub html: String,
    /// All that follows the opening marker, so that nobody has to parse it again.
    pub tokens: Arc<[Token]>,
    /// Its bytes in its file, with its markers.
    pub span: Span,
    pub label: String,
    pub line: usize,
    pub origin: Origin,
    /// The comment by which a page records that this block came from the README.
    pub origin_note: String,
    pub on_own_line: bool,
    pub holds: Holds,
}

#[derive(Clone, Debug, Default)]
pub struct Holds {
    /// The text of its `<h1>`.
    pub title: Option<String>,
    pub subtitle: bool,
    /// A `<title>`.
    pub tab_title: bool,
    pub contents: bool,
    /// A `<figcaption>` without a figure of its own.
    pub caption: bool,
    pub footer: bool,
    pub text: String,
    pub anchors: Vec<String>,
    /// Each address, with its line.
    pub urls: Vec<(String, usize)>,
}

impl Block {
    /// Reads the block that `source` starts with.
    pub fn read(source: &str, file: &Path, line: usize) -> Result<Self> {
        let mut stream = tokens(source, true);
        let Some((Token::Comment(_), opener)) = stream.next() else {
            return Err(unclosed(HTML_ONLY, file, line));
        };
        let block = Self::read_on(source, opener, &mut stream, file, line)?;
        // `source` is only a part of its file.
        let span = Span::default();
        Ok(Self { span, ..block })
    }

    /// Reads on from the opening marker at `opener`, which `stream` has just given.
    pub fn read_on(
        source: &str,
        opener: Range<usize>,
        stream: &mut impl Iterator<Item = (Token, Range<usize>)>,
        file: &Path,
        first_line: usize,
    ) -> Result<Self> {
        let mut contents = Contents::default();
        let mut inside = Vec::new();
        let mut lines = LineCounter::starting_at(opener.start, first_line);
        for (token, range) in stream {
            let line = lines.line_at(source, range.start);
            let Token::Comment(comment) = &token else {
                contents.read(&token, line);
                inside.push(token);
                continue;
            };
            match Marker::parse(comment, HTML_ONLY) {
                Some(Marker::Open(_)) => return Err(nested(HTML_ONLY, file, line, first_line)),
                Some(Marker::Close) if source[range.clone()].ends_with("-->") => {
                    inside.push(token);
                    return Ok(Self {
                        html: source[opener.start..range.end].into(),
                        tokens: inside.into(),
                        span: (opener.start..range.end).into(),
                        label: label_in(&source[opener.clone()]),
                        line: first_line,
                        on_own_line: starts_line(source, opener.start),
                        holds: contents.holds,
                        ..Self::default()
                    });
                }
                _ => inside.push(token),
            }
        }
        Err(unclosed(HTML_ONLY, file, first_line))
    }
}

fn label_in(marker: &str) -> String {
    match marker.split_once(':') {
        Some((_, label)) => collapsed(label.trim_end_matches("-->")),
        None => String::new(),
    }
}

/// Gives the lines of ever later offsets in one text.
pub struct LineCounter {
    offset: usize,
    line: usize,
}

impl LineCounter {
    pub fn starting_at(offset: usize, line: usize) -> Self {
        Self { offset, line }
    }

    pub fn line_at(&mut self, text: &str, offset: usize) -> usize {
        if offset > self.offset {
            self.line += newlines(&text[self.offset..offset]);
            self.offset = offset;
        }
        self.line
    }
}

/// Works out what a block holds, token by token.
#[derive(Default)]
struct Contents {
    holds: Holds,
    /// Where in the text its first `<h1>` starts.
    title_start: Option<usize>,
    has_figure: bool,
    in_style: bool,
}

impl Contents {
    fn read(&mut self, token: &Token, line: usize) {
        match token {
            Token::Start { element, .. } => self.start(element, line),
            Token::Text(css) if self.in_style => {
                let found = urls::in_css(css).map(|url| (url.into(), line));
                self.holds.urls.extend(found);
            }
            Token::Text(text) => self.holds.text.push_str(text),
            Token::End(tag) => {
                self.in_style = false;
                if tag == "h1"
                    && self.holds.title.is_none()
                    && let Some(start) = self.title_start
                {
                    self.holds.title = Some(collapsed(&self.holds.text[start..]));
                }
            }
            Token::Comment(_) => {}
        }
    }

    fn start(&mut self, element: &Element, line: usize) {
        let holds = &mut self.holds;
        self.in_style = element.tag == "style";
        match &*element.tag {
            "figure" => self.has_figure = true,
            "figcaption" if !self.has_figure => holds.caption = true,
            "h1" if self.title_start.is_none() => self.title_start = Some(holds.text.len()),
            "title" => holds.tab_title = true,
            // A later <footer> may belong to a quote or a card.
            "footer" if holds.text.trim().is_empty() => holds.footer = true,
            _ => {}
        }
        holds.subtitle |= element.has_class("article-subtitle");
        holds.contents |= element.has_class("inline-toc");
        holds.footer |= element.has_class("article-footer");
        holds.anchors.extend(element.anchors().map(String::from));
        let found = urls::of(element).map(|url| (url.into(), line));
        holds.urls.extend(found);
    }
}

pub fn starts_line(source: &str, at: usize) -> bool {
    let before = source[..at].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}
