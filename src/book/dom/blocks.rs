//! HTML-ONLY blocks: their markers, and what a block holds. Its bytes are never changed.

use super::urls;
use super::{Element, Name, Token, collapsed, newlines, tokens};
use crate::book::align::Hash;
use crate::book::format::unformatted;
use crate::diagnostic::{Diagnostic, Result, Rule};
use std::ops::Range;
use std::path::Path;

pub const HTML_ONLY: &str = "HTML-ONLY";
pub const README_ONLY: &str = "README-ONLY";
const ORIGIN_NOTE: &str = "from the README:";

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
        let rest = rest.trim_start_matches([' ', '\t']);
        let label = if rest.trim().is_empty() {
            ""
        } else {
            rest.strip_prefix(':')?
        };
        Some(if closing.is_some() {
            Self::Close
        } else {
            Self::Open(label)
        })
    }
}

pub fn unclosed(name: &str, file: &Path, line: usize) -> Diagnostic {
    Diagnostic::error(Rule::Marker, format!("this {name} block is never closed"))
        .at(file, line)
        .help(format!(
            "end it with `<!-- /{name} -->`, and close any comment or <script> inside it"
        ))
}

pub fn nested(name: &str, file: &Path, line: usize, outer_line: usize) -> Diagnostic {
    Diagnostic::error(
        Rule::Marker,
        format!("this {name} block starts inside another"),
    )
    .at(file, line)
    .detail(format!("the block on line {outer_line} is still open"))
    .help(format!("end that one with `<!-- /{name} -->` first"))
}

pub fn unopened(name: &str, file: &Path, line: usize) -> Diagnostic {
    let label = if name == HTML_ONLY { ": label" } else { "" };
    Diagnostic::error(
        Rule::Marker,
        format!("this marker ends a block, but no {name} block is open"),
    )
    .at(file, line)
    .help(format!(
        "start the block with `<!-- {name}{label} -->`, or delete this marker"
    ))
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
    pub label: String,
    pub line: usize,
    pub origin: Origin,
    pub on_own_line: bool,
    pub holds: Holds,
    /// Stands for its tags and text, however they are formatted.
    pub digest: u64,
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
        match stream.next() {
            Some((Token::Comment(_), opener)) => {
                Self::read_on(source, opener, &mut stream, file, line)
            }
            _ => Err(unclosed(HTML_ONLY, file, line)),
        }
    }

    /// Reads on from the opening marker at `opener`, which `stream` has just given.
    pub fn read_on(
        source: &str,
        opener: Range<usize>,
        stream: &mut impl Iterator<Item = (Token, Range<usize>)>,
        file: &Path,
        first_line: usize,
    ) -> Result<Self> {
        let mut holds = Holds::default();
        let (mut line, mut counted, mut title_start, mut has_figure) =
            (first_line, opener.start, None, false);
        let label = source[opener.clone()]
            .split_once(':')
            .map_or("", |(_, label)| label.trim_end_matches("-->"));
        let (mut digest, mut last_tag) = (unformatted::words(label), Name::default());
        for (token, range) in stream {
            line += newlines(source.get(counted..range.start).unwrap_or(""));
            counted = counted.max(range.start);
            digest = digested(digest, &token, &last_tag);
            match token {
                Token::Start { element, .. } => {
                    has_figure |= element.tag == "figure";

                    holds.caption |= element.tag == "figcaption" && !has_figure;
                    title_start = title_start.or((element.tag == "h1").then_some(holds.text.len()));
                    holds.note(&element, line);
                    last_tag = element.tag;
                }
                Token::Text(css) if last_tag == "style" => {
                    holds
                        .urls
                        .extend(urls::in_css(&css).map(|url| (url.into(), line)));
                }
                Token::Text(text) => holds.text.push_str(&text),
                Token::End(tag) if tag == "h1" && holds.title.is_none() => {
                    holds.title = title_start.map(|start| collapsed(&holds.text[start..]));
                }
                Token::End(_) => last_tag = Name::default(),
                Token::Comment(comment) => match Marker::parse(&comment, HTML_ONLY) {
                    Some(Marker::Open(_)) => return Err(nested(HTML_ONLY, file, line, first_line)),
                    Some(Marker::Close) if source[range.clone()].ends_with("-->") => {
                        return Ok(Self {
                            html: source[opener.start..range.end].into(),
                            label: collapsed(label),
                            line: first_line,
                            origin: Origin::Page,
                            on_own_line: starts_line(source, opener.start),
                            holds,
                            digest,
                        });
                    }
                    _ => {}
                },
            }
        }
        Err(unclosed(HTML_ONLY, file, first_line))
    }

    pub fn fingerprint(&self) -> Hash {
        Hash::of(self.digest.to_le_bytes())
    }

    /// The comment by which a page records that the next block came from the README.
    pub fn origin_note(&self) -> String {
        format!("<!-- {ORIGIN_NOTE} {} -->", self.fingerprint())
    }

    /// The fingerprint in such a comment.
    pub fn parse_origin_note(comment: &str) -> Option<Hash> {
        Hash::parse(comment.trim().strip_prefix(ORIGIN_NOTE)?.trim())
    }
}

fn digested(digest: u64, token: &Token, last_tag: &str) -> u64 {
    let next = match token {
        Token::Start { element, .. } => unformatted::tag(element),
        Token::Text(text) if text.trim_ascii().is_empty() => return digest,
        Token::Text(text) if last_tag == "style" || last_tag == "script" => {
            unformatted::program(text)
        }
        Token::Text(text) | Token::Comment(text) => unformatted::words(text),
        // Some end tags are optional.
        Token::End(_) => return digest,
    };
    unformatted::then(digest, next)
}

impl Holds {
    fn note(&mut self, element: &Element, line: usize) {
        self.subtitle |= element.has_class("article-subtitle");
        self.tab_title |= element.tag == "title";
        self.contents |= element.has_class("inline-toc");
        // A later <footer> may belong to a quote or a card.
        self.footer |= element.has_class("article-footer")
            || (element.tag == "footer" && self.text.trim().is_empty());
        self.anchors.extend(element.anchors().map(String::from));
        self.urls
            .extend(urls::of(element).map(|url| (url.into(), line)));
    }
}

pub fn starts_line(source: &str, at: usize) -> bool {
    matches!(
        source[..at].trim_end_matches([' ', '\t']).bytes().last(),
        None | Some(b'\n')
    )
}
