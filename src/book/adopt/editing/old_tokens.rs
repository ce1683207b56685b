//! Reads a passage as words, spaces and markup, each with its bytes in the file.

use super::{Part, Token, span_of};
use crate::book::dom::{self, Element, Node, Text, collapsed, generated};
use crate::book::format::passages::{Passage, is_generated};
use std::ops::Range;

/// `file` is the text that the spans of `root` refer to.
pub fn tokens_of<'a>(root: &'a Element, passage: &Passage, file: &str) -> Vec<Token<'a>> {
    let Some(holder) = root.at(&passage.holder) else {
        return Vec::new();
    };
    let nodes = &holder.children[passage.children.clone()];
    let span = span_of(nodes);
    let mut reader = Reader {
        file,
        passage_text: &passage.text,
        unread: span.range(),
        offset: 0,
        tokens: Vec::new(),
        space_is_due: false,
    };
    reader.nodes(nodes);
    reader.tokens
}

struct Reader<'a, 'f> {
    file: &'f str,
    passage_text: &'f str,
    unread: Range<usize>,
    /// In the passage's text.
    offset: usize,
    tokens: Vec<Token<'a>>,
    space_is_due: bool,
}

fn is_whole(element: &Element) -> bool {
    let is_bare_address = element.get("href").is_some_and(|address| {
        let address = dom::urls::decode(address);
        let scheme = address.strip_suffix(&dom::urls::decode(&element.text()));
        address.contains(':') && scheme.is_some_and(|own| ["", "mailto:", "http://"].contains(&own))
    });
    let is_footnote = element.tag == "sup" && element.elements().any(|own| own.get("id").is_some());
    ["code", "video", "picture"].contains(&&*element.tag)
        || element.children.is_empty()
        || generated::is_formula(element)
        || is_bare_address
        || is_footnote
}

/// Scripts that write no spaces are edited by character.
fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() && character < '\u{2e80}'
}

impl<'a> Reader<'a, '_> {
    fn nodes(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            match node {
                Node::Text(text) => self.text(text),
                Node::Element(element) => self.element(element),
                _ => {}
            }
        }
    }

    fn element(&mut self, element: &'a Element) {
        let span = element.span;
        if is_generated(element) || element.has_class("heading-link") {
            return;
        }
        if element.tag == "span" && !generated::is_formula(element) {
            return self.nodes(&element.children);
        }
        let here = self.unread.start..self.unread.start;
        let mut bytes = if span.is_empty() { here } else { span.range() };
        // An anchor is closed at once, in case its end tag is missing.
        let rest = self.file.get(bytes.end..).unwrap_or("");
        if element.tag == "a" && element.children.is_empty() && rest.starts_with("</a>") {
            bytes.end += "</a>".len();
        }
        if is_whole(element) {
            let length = collapsed(&element.text()).len();
            return self.push(Part::Whole(element), bytes, length);
        }
        let inner = span_of(&element.children);
        let start = inner.start().clamp(bytes.start, bytes.end);
        self.push(Part::Open(element), bytes.start..start, 0);
        let open = self.tokens.len() - 1;
        self.nodes(&element.children);
        let end = inner.end().clamp(start, bytes.end);
        // A space just inside the markup counts as one just after it.
        let had_space = std::mem::take(&mut self.space_is_due);
        self.push(Part::Close(element), end..bytes.end, 0);
        self.space_is_due = had_space;
        let close = self.tokens.len() - 1;
        self.tokens[open].partner = close;
        self.tokens[close].partner = open;
    }

    fn text(&mut self, text: &'a Text) {
        self.unread.start = self.unread.start.max(text.span.start());
        let mut rest = text.text.as_str();
        while let Some(first) = rest.chars().next() {
            let mut length = first.len_utf8();
            if is_in_word(first) {
                length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
            }
            let word;
            (word, rest) = rest.split_at(length);
            if first.is_ascii_whitespace() {
                self.space_is_due = true;
                continue;
            }
            let mut bytes = self.find(first);
            for character in word.chars().skip(1) {
                bytes.end = self.find(character).end;
            }
            self.push(Part::Word(word), bytes, word.len());
        }
    }

    fn push(&mut self, part: Part<'a>, bytes: Range<usize>, length: usize) {
        let offset = self.offset;
        if std::mem::take(&mut self.space_is_due)
            && let Some(last) = self.tokens.last()
        {
            self.tokens.push(Token {
                part: Part::Space,
                bytes: last.bytes.end.min(bytes.start)..bytes.start,
                text: offset..offset,
                partner: 0,
            });
        }
        if length > 0 && self.passage_text.as_bytes().get(offset) == Some(&b' ') {
            self.offset += 1;
        }
        let text = self.offset..self.offset + length;
        self.offset = text.end;
        self.unread.start = self.unread.start.max(bytes.end);
        self.tokens.push(Token {
            part,
            bytes,
            text,
            partner: 0,
        });
    }

    /// The next bytes that stand for `character`. Empty if it is not there, as for the second half
    /// of an emoji that was typed by name.
    fn find(&mut self, character: char) -> Range<usize> {
        let mut at = self.unread.start;
        while let Some(rest) = self.file.get(at..self.unread.end) {
            if let Some(length) = spelling_length(rest, character) {
                self.unread.start = at + length;
                return at..at + length;
            }
            at += match rest.bytes().next() {
                Some(b'<') => rest.find('>').map_or(1, |end| end + 1),
                Some(byte) if byte == b'>' || byte.is_ascii_whitespace() => 1,
                _ => break,
            };
        }
        self.unread.start..self.unread.start
    }
}

/// The length of the entity, escape, emoji name or plain character that `typed` starts with, if it
/// stands for `character`.
fn spelling_length(typed: &str, character: char) -> Option<usize> {
    const LONGEST_NAME: usize = 64;
    let start = &typed[..typed.floor_char_boundary(LONGEST_NAME)];
    if start.starts_with('&')
        && let Some(end) = start.find(';')
        && let Some((dom::Token::Text(text), _)) = dom::tokens(&start[..=end], false).next()
        && text.starts_with(character)
        && text.chars().count() <= 2
    {
        return Some(end + 1);
    }
    let escaped = start.strip_prefix('\\');
    if character.is_ascii_punctuation() && escaped.is_some_and(|own| own.starts_with(character)) {
        return Some(2);
    }
    if start.starts_with(character) {
        return Some(character.len_utf8());
    }
    let (name, _) = start.strip_prefix(':')?.split_once(':')?;
    let emoji = emojis::get_by_shortcode(name)?;
    emoji
        .as_str()
        .starts_with(character)
        .then_some(name.len() + 2)
}
