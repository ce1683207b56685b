//! Reads a page's HTML into a tree, with its blocks whole and its record set apart.

use crate::book::dom::blocks::{self, Block, HTML_ONLY, LineCounter, Marker};
use crate::book::dom::{Builder, Element, Node, Span, Token, tokens};
use crate::book::format::fingerprints::{self, Record};
use crate::book::format::header::FORMAT_ATTRIBUTE;
use crate::book::format::origins::{self, Origins};
use crate::book::markdown::MAX_DEPTH;
use crate::diagnostic::Result;
use std::path::Path;

pub struct Parsed {
    pub root: Element,
    pub(super) record: Record,
}

pub fn parse(html: &str, file: &Path) -> Result<Parsed> {
    let mut page = PageBuilder {
        // The theme wraps many of the README's elements in one of its own.
        tree: Builder::new("div", 2 * MAX_DEPTH, file),
        is_generated: false,
        in_pre: false,
        spans_left_out: Vec::new(),
    };
    let mut record = Record::default();
    let mut origins = Origins::default();
    let mut last_note = None;
    let mut lines = LineCounter::starting_at(0, 1);
    let mut stream = tokens(html, true);
    while let Some((token, range)) = stream.next() {
        let line = lines.line_at(html, range.start);
        let span = Span::from(range.clone());
        let note_before = last_note;
        if !matches!(&token, Token::Text(text) if text.trim_ascii().is_empty()) {
            last_note = None;
        }
        match token {
            Token::Start {
                element,
                self_closing,
            } => page.start(
                Element {
                    line,
                    span,
                    ..element
                },
                self_closing,
            )?,
            Token::End(tag) => page.end(&tag, span),
            Token::Text(text) => page.text(&text, line, span),
            Token::Comment(comment) => match Marker::parse(&comment, HTML_ONLY) {
                Some(Marker::Open(_)) => {
                    let mut block = Block::read_on(html, range, &mut stream, file, line)?;
                    origins.assign(&mut block, note_before);
                    page.block(block);
                }
                Some(Marker::Close) => return Err(blocks::unopened(HTML_ONLY, file, line)),
                None => {
                    last_note = origins::parse_note(&comment);
                    if let Some(fingerprint) = last_note {
                        origins.note(fingerprint);
                    } else if let Some(entries) = fingerprints::parse(&comment) {
                        match page.tree.is_inside("main") {
                            true => record.article.extend(entries),
                            false => record.frame.extend(entries),
                        }
                    } else {
                        page.tree.add(Node::comment(comment, line));
                    }
                }
            },
        }
    }
    let mut root = page.tree.finish();
    origins.claim_edited_blocks(&mut root);
    Ok(Parsed { root, record })
}

/// Leaves out highlighting and the blanks between block elements, which would be most of the tree.
struct PageBuilder<'a> {
    tree: Builder<'a>,
    /// Whether the `<main>` of a built page has started.
    is_generated: bool,
    in_pre: bool,
    /// This tells, for each span that is open in code, whether it was left out.
    spans_left_out: Vec<bool>,
}

fn may_colour(tag: &str) -> bool {
    tag == "span" || Element::is_colour_tag(tag)
}

impl PageBuilder<'_> {
    fn start(&mut self, mut element: Element, self_closing: bool) -> Result<()> {
        if self.in_pre {
            // Format 1 put this on highlighted code, after the fingerprints had been taken.
            element.take("data-seal");
        }
        if self.in_pre && may_colour(&element.tag) {
            self.spans_left_out.push(element.is_colouring());
            if element.is_colouring() {
                return Ok(());
            }
        }
        self.is_generated |= element.tag == "main" && element.get(FORMAT_ATTRIBUTE).is_some();
        let tag = element.tag.clone();
        // Only within SVG and MathML does `/>` end an element.
        let is_foreign = |root: &str| tag == root || self.tree.is_inside(root);
        let ends_at_once = self_closing && (is_foreign("svg") || is_foreign("math"));
        self.in_pre |= tag == "pre";
        self.tree.start(element)?;
        if ends_at_once {
            self.tree.end(&tag);
        }
        Ok(())
    }

    /// A build writes every end tag. In any other page, a block's first tag may end an element.
    fn block(&mut self, block: Block) {
        let is_blank =
            |token: &&Token| matches!(token, Token::Text(text) if text.trim().is_empty());
        if !self.is_generated
            && let Some(Token::Start { element, .. }) =
                block.tokens.iter().find(|token| !is_blank(token))
        {
            self.tree.close_implied_by(element);
        }
        self.tree.add(Node::Block(block.into()));
    }

    fn end(&mut self, tag: &str, span: Span) {
        if self.in_pre && may_colour(tag) && self.spans_left_out.pop() == Some(true) {
            return;
        }
        self.tree.end_at(tag, span);
        self.in_pre = self.in_pre && self.tree.is_inside("pre");
    }

    fn text(&mut self, text: &str, line: usize, span: Span) {
        let previous = self.tree.current().children.last().and_then(Node::element);
        let follows_block = previous.is_some_and(Element::is_block);
        if follows_block && !self.in_pre && text.trim_ascii().is_empty() {
            return;
        }
        self.tree.text_at(text, line, span);
    }
}
