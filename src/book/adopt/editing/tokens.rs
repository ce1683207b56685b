//! Cuts a passage into words, spaces and markup, and finds the bytes of each in its file.

use super::span_of;
use crate::book::dom::{self, Element, collapsed, generated};
use crate::book::format::passage::{Mark, MarkKind, Outline, Passage, Piece};
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// A run of letters and digits, or any other one character.
    Word(&'a str),
    Space,
    Open(&'a Element),
    Close(&'a Element),
    /// What is only ever replaced as one: a picture, code, a formula, a bare address.
    Whole(&'a Element),
}

pub struct Token<'a> {
    pub part: Part<'a>,
    pub bytes: Range<usize>,
    /// Its bytes in the passage's text. Empty for markup.
    pub text: Range<usize>,
    /// For an `Open` or a `Close`, the index of the other.
    pub partner: usize,
}

/// Two tokens have the same key if they differ at most in what can be edited where it stands: an
/// address, a title or an alt text.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TokenKey<'a> {
    Word(&'a str),
    Space,
    Open(&'a str),
    Close(&'a str),
    Whole {
        tag: &'a str,
        text: String,
        address: Option<&'a str>,
        is_ticked: bool,
    },
}

impl<'a> Token<'a> {
    pub fn key(&self) -> TokenKey<'a> {
        match self.part {
            Part::Word(word) => TokenKey::Word(word),
            Part::Space => TokenKey::Space,
            Part::Open(element) => TokenKey::Open(&element.tag),
            Part::Close(element) => TokenKey::Close(&element.tag),
            Part::Whole(element) => TokenKey::Whole {
                tag: &element.tag,
                text: collapsed(&element.text()),
                address: element.get("href"),
                is_ticked: element.get("checked").is_some(),
            },
        }
    }

    pub fn is_space(&self) -> bool {
        matches!(self.part, Part::Space)
    }
}

/// `file` is the text that the outline's spans refer to. It may be empty if no bytes are needed.
pub fn passage_tokens<'a>(
    outline: &'a Outline<'_>,
    passage: &'a Passage,
    file: &str,
) -> Vec<Token<'a>> {
    let mut tokenizer = Tokenizer {
        outline,
        passage,
        file,
        unread: span_of(outline.nodes(passage)).range(),
        offset: 0,
        tokens: Vec::new(),
        open: Vec::new(),
        space_is_due: false,
    };
    let mut marks = &passage.marks[..];
    while let [mark, later @ ..] = marks {
        tokenizer.read_text_up_to(mark.at);
        marks = tokenizer.read_mark(mark, later);
    }
    tokenizer.read_text_up_to(passage.text.len());
    tokenizer.tokens
}

struct Tokenizer<'a, 'f> {
    outline: &'a Outline<'a>,
    passage: &'a Passage,
    file: &'f str,
    /// The passage's bytes in the file that come after the last token.
    unread: Range<usize>,
    /// How much of the passage's text has been read.
    offset: usize,
    tokens: Vec<Token<'a>>,
    /// The indexes of the `Open` tokens that still wait for their `Close`.
    open: Vec<usize>,
    space_is_due: bool,
}

impl<'a> Tokenizer<'a, '_> {
    /// Gives the `later` marks that are still to be read.
    fn read_mark(&mut self, mark: &Mark, later: &'a [Mark]) -> &'a [Mark] {
        let element = self.outline.tree.get(mark.element).element();
        let mut bytes = self.bytes_of(element);
        match mark.kind {
            MarkKind::Start(_) if is_whole(element) => {
                let Some(end) = later.iter().position(|end| end.element == mark.element) else {
                    self.push(Part::Whole(element), bytes, mark.at);
                    return later;
                };
                self.push(Part::Whole(element), bytes, later[end].at);
                return &later[end + 1..];
            }
            MarkKind::Start(_) => {
                let inside = span_of(&element.children);
                bytes.end = inside.start().clamp(bytes.start, bytes.end);
                self.push(Part::Open(element), bytes, mark.at);
                self.open.push(self.tokens.len() - 1);
            }
            MarkKind::End(_) => {
                let inside = span_of(&element.children);
                bytes.start = inside.end().clamp(bytes.start, bytes.end);
                self.push(Part::Close(element), bytes, mark.at);
                let close = self.tokens.len() - 1;
                let open = self.open.pop().unwrap_or(close);
                self.tokens[open].partner = close;
                self.tokens[close].partner = open;
            }
            // In Markdown, the blank that goes with one of these comes after it.
            MarkKind::LineBreak | MarkKind::Checkbox { .. } => {
                let typed = self.file.get(bytes.clone()).unwrap_or("");
                bytes.end = bytes.start + typed.trim_end_matches(['\r', '\n']).len();
                self.space_is_due = false;
                self.push(Part::Whole(element), bytes, mark.at);
                self.space_is_due = true;
            }
            MarkKind::Picture { .. } => {
                self.push(Part::Whole(element), bytes, mark.at);
                self.space_is_due = mark.has_space_after;
            }
            MarkKind::Empty(_) => {}
        }
        later
    }

    fn bytes_of(&self, element: &Element) -> Range<usize> {
        if element.span.is_empty() {
            return self.unread.start..self.unread.start;
        }
        let mut bytes = element.span.range();
        // The parser closes an empty anchor at once, in case its end tag is missing.
        let rest = self.file.get(bytes.end..).unwrap_or("");
        if element.tag == "a" && element.children.is_empty() && rest.starts_with("</a>") {
            bytes.end += "</a>".len();
        }
        bytes
    }

    fn read_text_up_to(&mut self, end: usize) {
        let passage = self.passage;
        while self.offset < end {
            let is_space = passage.text[self.offset..].starts_with(' ');
            match passage.piece_at(self.offset) {
                Some(piece) if !is_space => self.read_from_piece(piece, end),
                _ => {
                    self.space_is_due = true;
                    self.offset = passage.text.ceil_char_boundary(self.offset + 1);
                }
            }
        }
    }

    /// Reads one word, or one formula.
    fn read_from_piece(&mut self, piece: &Piece, end: usize) {
        let passage = self.passage;
        let parent = self.outline.tree.get(piece.parent).element();
        if generated::is_formula(parent) {
            let last = passage.pieces.iter().rfind(|it| it.parent == piece.parent);
            let end = last.unwrap_or(piece).text.end;
            return self.push(Part::Whole(parent), self.bytes_of(parent), end);
        }
        let node_start = self.outline.text_node(piece).span.start();
        self.unread.start = self.unread.start.max(node_start);
        let word = first_word(&passage.text[self.offset..end]);
        let mut bytes: Option<Range<usize>> = None;
        for character in word.chars() {
            let found = self.find(character);
            bytes.get_or_insert(found.clone()).end = found.end;
        }
        let end = self.offset + word.len();
        self.push(Part::Word(word), bytes.unwrap_or_default(), end);
    }

    /// Adds a token that stands for the passage's text up to `end`.
    fn push(&mut self, part: Part<'a>, bytes: Range<usize>, end: usize) {
        // A space just inside the end of some markup counts as one just after it.
        if !matches!(part, Part::Close(_))
            && std::mem::take(&mut self.space_is_due)
            && let Some(last) = self.tokens.last()
        {
            self.tokens.push(Token {
                part: Part::Space,
                bytes: last.bytes.end.min(bytes.start)..bytes.start,
                text: self.offset..self.offset,
                partner: 0,
            });
        }
        self.unread.start = self.unread.start.max(bytes.end);
        self.tokens.push(Token {
            part,
            bytes,
            text: self.offset..end,
            partner: 0,
        });
        self.offset = end;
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

fn is_whole(element: &Element) -> bool {
    let is_footnote = element.tag == "sup" && element.elements().any(|it| it.get("id").is_some());
    ["code", "video", "picture"].contains(&&*element.tag)
        || element.children.is_empty()
        || is_footnote
        || is_bare_address(element)
}

/// Whether `element` is a link whose text is its own address.
pub fn is_bare_address(element: &Element) -> bool {
    let Some(address) = element.get("href") else {
        return false;
    };
    let address = dom::urls::decode(address);
    let scheme = address.strip_suffix(&dom::urls::decode(&element.text()));
    address.contains(':') && matches!(scheme, Some("" | "mailto:" | "http://"))
}

/// A script that writes no spaces, such as Chinese, is edited one character at a time.
fn first_word(text: &str) -> &str {
    let ends_word = |character: char| !character.is_alphanumeric() || character >= '\u{2e80}';
    let length = text.find(ends_word).unwrap_or(text.len());
    &text[..text.ceil_char_boundary(length.max(1))]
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
    if let Some(escaped) = start.strip_prefix('\\')
        && character.is_ascii_punctuation()
        && escaped.starts_with(character)
    {
        return Some(2);
    }
    if start.starts_with(character) {
        return Some(character.len_utf8());
    }
    let (name, _) = start.strip_prefix(':')?.split_once(':')?;
    let emoji = emojis::get_by_shortcode(name)?.as_str();
    emoji.starts_with(character).then_some(name.len() + 2)
}
