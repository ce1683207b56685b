//! Reads passages as words, leaving out what is only presentation on a page kept by hand.

use crate::book::dom::urls::{self, Local};
use crate::book::dom::{Element, collapsed};
use crate::book::format::fnv;
use crate::book::format::passages::{Kind, Passage};
use std::borrow::Cow;
use std::collections::HashSet;

/// A word, a link's or picture's address, or a whole code block.
pub struct Word<'a> {
    pub key: u64,
    pub shown: Cow<'a, str>,
    /// The index of its passage, and where in that passage's text it starts.
    pub passage: usize,
    pub offset: usize,
    pub line: usize,
    /// The number typed before a passage's first word. The other file may use a list instead.
    pub number: Option<u8>,
}

pub fn is_stock_title(title: &str) -> bool {
    const STOCK: &str = "note tip important warning caution danger info tl;dr";
    let title = title.trim_matches(|c: char| !c.is_alphanumeric());
    STOCK
        .split(' ')
        .any(|stock| stock.eq_ignore_ascii_case(title))
}

/// The words of each of the `passages` of `root`.
pub fn of_all<'a>(root: &Element, passages: &'a [Passage], files: &Files) -> Vec<Vec<Word<'a>>> {
    let mut all = Vec::new();
    for (index, passage) in passages.iter().enumerate() {
        let mut reader = Reader {
            passage,
            index,
            words: Vec::new(),
        };
        match passage.kind {
            Kind::Label
            | Kind::Navigation
            | Kind::Program
            | Kind::Unseen
            | Kind::Block
            | Kind::EditedDrawing => {}
            Kind::Title if is_stock_title(&passage.text) => {}
            Kind::Code => {
                let key = format!("\n{}", code_line(&passage.text));
                reader.add(&key, format!("(code: {})", passage.excerpt()).into(), 0);
            }
            Kind::Prose | Kind::Title | Kind::Heading(_) => {
                reader.text(is_cell(root, passage), files)
            }
        }
        all.push(reader.words);
    }
    all
}

pub fn is_cell(root: &Element, passage: &Passage) -> bool {
    let holder = root.at(&passage.holder);
    holder.is_some_and(|own| own.tag == "td" || own.tag == "th")
}

struct Reader<'a> {
    passage: &'a Passage,
    index: usize,
    words: Vec<Word<'a>>,
}

/// A piece of a passage, with its offset in the text.
struct Piece<'a> {
    at: usize,
    text: &'a str,
}

impl<'a> Reader<'a> {
    fn add(&mut self, key: &str, shown: Cow<'a, str>, offset: usize) {
        self.words.push(Word {
            key: fnv(key.bytes()),
            shown,
            passage: self.index,
            offset,
            line: self.passage.line_at(offset),
            number: None,
        });
    }

    fn text(&mut self, is_cell: bool, files: &Files) {
        let mut pieces = pieces(without_permalink(self.passage));
        let mut number = None;
        if let Some(first @ Piece { at: 0, .. }) = pieces.first() {
            if !is_cell && pieces.len() > 1 {
                number = list_number(first.text);
            }
            if number.is_some() || (is_icon(first.text) && self.passage.kind != Kind::Prose) {
                pieces.remove(0);
            }
        }
        let marks = telling_marks(self.passage);
        let mut marks = marks.as_slice();
        for piece in pieces {
            let (due, later) = marks.split_at(marks.partition_point(|mark| mark.at <= piece.at));
            self.marks(due, files);
            self.word(&piece);
            marks = later;
        }
        self.marks(marks, files);
        if let Some(first) = self.words.first_mut() {
            first.number = number;
        }
    }

    fn marks(&mut self, marks: &[Piece<'_>], files: &Files) {
        let mut previous = String::new();
        for mark in marks {
            let key = files.address(mark.text);
            // A picture that links to itself is one address.
            if key != previous {
                self.add(&key, format!("<{}>", mark.text).into(), mark.at);
            }
            previous = key;
        }
    }

    /// Adds each part between its hyphens, unless it is an option such as `--force`.
    fn word(&mut self, piece: &Piece<'a>) {
        let is_option = piece.text.starts_with('-');
        for part in piece.text.split_inclusive(|c| c == '-' && !is_option) {
            let plain = plain_punctuation(part).replace('`', "");
            let bare = plain.trim_end_matches([':', '.', '-']);
            if bare.is_empty() {
                continue;
            }
            // Only the case of the first letter is presentation.
            let first = bare.find(char::is_alphanumeric).unwrap_or(0);
            let (front, back) = bare.split_at(bare.ceil_char_boundary(first + 1));
            self.add(&(front.to_lowercase() + back), part.into(), piece.at);
        }
    }
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, '–' | '—');
    let mut pieces = Vec::new();
    let mut at = 0;
    for with_gap in text.split_inclusive(is_gap) {
        let text = with_gap.trim_end_matches(is_gap);
        if !text.is_empty() {
            pieces.push(Piece { at, text });
        }
        at += with_gap.len();
    }
    pieces
}

fn list_number(word: &str) -> Option<u8> {
    word.strip_suffix(['.', ')'])?.parse().ok()
}

fn is_icon(word: &str) -> bool {
    !word.contains(|c: char| c.is_ascii() || c.is_alphanumeric())
}

fn without_permalink(passage: &Passage) -> &str {
    let text = passage.text.as_str();
    let mut marks = passage.marks.iter();
    if marks.any(|mark| mark.text == "[" && &text[mark.at..] == "#") {
        return &text[..text.len() - 1];
    }
    if passage.is_heading() {
        return text.trim_end_matches(['¶', '§', '🔗']);
    }
    text
}

/// The marks that change what text says: addresses, ticks and strikes.
fn telling_marks(passage: &Passage) -> Vec<Piece<'_>> {
    let mut found = Vec::new();
    for mark in &passage.marks {
        let text = match &mark.target {
            // A heading's link within the page is its permalink.
            Some(target) if passage.is_heading() && target.starts_with('#') => continue,
            Some(target) => target.as_str(),
            None if mark.text == "[x]" || mark.text == "~~" => &mark.text,
            None => continue,
        };
        found.push(Piece { at: mark.at, text });
    }
    found
}

fn plain_punctuation(text: &str) -> String {
    text.replace(['‘', '’', '“', '”', '"'], "'")
        .replace(['–', '—'], "-")
        .replace('…', "...")
}

/// Code without its wrapping and alignment.
pub fn code_line(code: &str) -> String {
    collapsed(&plain_punctuation(code))
}

/// The project's files that either the README or the page names by a relative address.
pub struct Files(HashSet<String>);

impl Files {
    pub fn named_in<'a>(passages: impl Iterator<Item = &'a Passage>) -> Self {
        let marks = passages.flat_map(|passage| &passage.marks);
        let addresses = marks.filter_map(|mark| mark.target.as_ref());
        let local = addresses.filter(|url| Local::parse(url).is_some());
        Self(local.map(|url| tidied(&urls::decode(url))).collect())
    }

    /// The address of one of these files in a repository counts as that file's path.
    fn address(&self, url: &str) -> String {
        const IN_REPOSITORY: [&str; 5] = [
            "https://raw.githubusercontent.com/",
            "https://github.com/",
            "/blob/HEAD/",
            "/tree/HEAD/",
            "/raw/HEAD/",
        ];
        // The scheme, the host, the owner, the repository, and a branch or a view.
        const SLASHES_BEFORE_PATH: usize = 5;
        let url = urls::decode(url);
        if IN_REPOSITORY.iter().any(|sign| url.contains(sign)) {
            let path = url.strip_suffix("?raw=true").unwrap_or(&url);
            for (slash, _) in path.match_indices('/').skip(SLASHES_BEFORE_PATH) {
                let tail = tidied(&path[slash..]);
                if self.0.contains(&tail) {
                    return tail;
                }
            }
        }
        tidied(&url)
    }
}

fn tidied(address: &str) -> String {
    address.trim_start_matches("./").trim_matches('/').into()
}

pub fn key_of(words: &[Word<'_>]) -> u64 {
    fnv(words.iter().flat_map(|word| word.key.to_le_bytes()))
}
