//! Hides from the parser what it would take for emphasis or escapes: formulas, and the marks within
//! bare addresses.
//!
//! A first run of the parser shows where the prose is. Each protected piece is then overwritten
//! with as many letters, so offsets stay as they are, and is restored as the tree is built.

use super::{addresses, formulas, unquoted};
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};
use std::borrow::Cow;
use std::ops::Range;

const EMPHASIS_MARKS: [char; 3] = ['*', '_', '~'];

pub struct Piece {
    pub bytes: Range<usize>,
    /// As it was typed, less the indents and escapes that belong to a quote or a table around it.
    pub text: String,
    pub is_formula: bool,
}

/// The pieces of `text` that need protection, in order.
pub fn find(text: &str) -> Vec<Piece> {
    let mut finder = Finder {
        text,
        ..Finder::default()
    };
    let has_marks = |address: &Range<usize>| text[address.clone()].contains(EMPHASIS_MARKS);
    if text.contains('$') || addresses::on_the_web(text).iter().any(has_marks) {
        for (event, bytes) in super::parser(text) {
            finder.event(&event, bytes);
        }
    }
    finder.pieces
}

/// The pieces that lie within `bytes`, wholly or in part.
pub fn overlapping<'a>(pieces: &'a [Piece], bytes: &Range<usize>) -> &'a [Piece] {
    let rest = &pieces[pieces.partition_point(|piece| piece.bytes.end <= bytes.start)..];
    &rest[..rest.partition_point(|piece| piece.bytes.start < bytes.end)]
}

pub fn masked<'a>(text: &'a str, pieces: &[Piece]) -> Cow<'a, str> {
    if pieces.is_empty() {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    for piece in pieces {
        // The outer dollar signs stay, for emphasis around a formula depends on them.
        let kept = usize::from(piece.is_formula);
        out.push_str(&text[out.len()..piece.bytes.start + kept]);
        out.extend(std::iter::repeat_n('x', piece.bytes.len() - 2 * kept));
    }
    out.push_str(&text[out.len()..]);
    out.into()
}

#[derive(Default)]
struct Finder<'a> {
    text: &'a str,
    pieces: Vec<Piece>,
    /// The text that has been read since the last code span, tag, or edge of a link or a block.
    prose: Option<Range<usize>>,
    /// How many open elements hold text that must stay as it is, such as code or a link's label.
    untouchable_depth: usize,
    in_link: bool,
    in_table: bool,
    quote_depth: usize,
}

impl Finder<'_> {
    fn event(&mut self, event: &Event<'_>, bytes: Range<usize>) {
        if self.untouchable_depth > 0 {
            match event {
                Event::Start(_) => self.untouchable_depth += 1,
                Event::End(_) => self.untouchable_depth -= 1,
                _ => {}
            }
            return;
        }
        match event {
            Event::Text(_) => self.prose.get_or_insert(bytes.clone()).end = bytes.end,
            Event::SoftBreak
            | Event::HardBreak
            | Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough) => {}
            Event::Code(_) => self.code_span(&bytes),
            _ => {
                self.end_prose();
                self.follow_nesting(event);
            }
        }
    }

    fn follow_nesting(&mut self, event: &Event<'_>) {
        match event {
            Event::Start(Tag::Link {
                link_type: LinkType::Inline | LinkType::Reference,
                ..
            }) => self.in_link = true,
            Event::End(TagEnd::Link) => self.in_link = false,
            Event::Start(
                Tag::Link { .. } | Tag::Image { .. } | Tag::CodeBlock(_) | Tag::HtmlBlock,
            ) => self.untouchable_depth = 1,
            Event::Start(Tag::Table(_)) => self.in_table = true,
            Event::End(TagEnd::Table) => self.in_table = false,
            Event::Start(Tag::BlockQuote(_)) => self.quote_depth += 1,
            Event::End(TagEnd::BlockQuote(_)) => self.quote_depth -= 1,
            _ => {}
        }
    }

    fn code_span(&mut self, code: &Range<usize>) {
        self.end_prose();
        if let Some(formula) = formulas::around_code(self.text, code)
            && formula.start >= self.protected_up_to()
        {
            self.protect_formula(formula);
        }
    }

    fn end_prose(&mut self) {
        let Some(prose) = self.prose.take() else {
            return;
        };
        let mut done = prose.start.max(self.protected_up_to());
        for formula in formulas::find(self.text, done..prose.end) {
            self.protect_addresses(done..formula.start);
            done = formula.end;
            self.protect_formula(formula);
        }
        self.protect_addresses(done..prose.end);
    }

    fn protected_up_to(&self) -> usize {
        self.pieces.last().map_or(0, |piece| piece.bytes.end)
    }

    fn protect_formula(&mut self, bytes: Range<usize>) {
        let mut text = unquoted(&self.text[bytes.clone()], self.quote_depth);
        if self.in_table {
            text = text.replace("\\|", "|");
        }
        self.pieces.push(Piece {
            bytes,
            text,
            is_formula: true,
        });
    }

    fn protect_addresses(&mut self, within: Range<usize>) {
        if self.in_link {
            return;
        }
        let prose = &self.text[within.clone()];
        for address in addresses::on_the_web(prose) {
            for (offset, mark) in prose[address.clone()].match_indices(EMPHASIS_MARKS) {
                let at = within.start + address.start + offset;
                if !self.text[..at].ends_with('\\') {
                    self.pieces.push(Piece {
                        bytes: at..at + 1,
                        text: mark.into(),
                        is_formula: false,
                    });
                }
            }
        }
    }
}
