//! Reads passages as words, leaving out what is only presentation on a page kept by hand.

use crate::book::align::fnv;
use crate::book::dom::collapsed;
use crate::book::dom::urls;
use crate::book::format::passages::{Kind, Passage};
use std::borrow::Cow;
use std::collections::HashSet;

const STOCK_TITLES: [&str; 8] = [
    "note",
    "tip",
    "important",
    "warning",
    "caution",
    "danger",
    "info",
    "tl;dr",
];

/// A word, a link's or picture's address, or a whole code block.
pub struct Word<'a> {
    pub key: u64,
    pub shown: Cow<'a, str>,
    /// The index of its passage.
    pub passage: usize,
    pub line: usize,
}

/// `local` are the README's relative addresses.
pub fn of<'a>(passage: &'a Passage, index: usize, local: &HashSet<String>) -> Vec<Word<'a>> {
    let word = |key: &str, shown, offset| Word {
        key: fnv(key.bytes()),
        shown,
        passage: index,
        line: passage.line_at(offset),
    };
    let title = passage
        .text
        .trim_matches(|c: char| !c.is_alphanumeric())
        .to_lowercase();
    match passage.kind {
        Kind::Label | Kind::Navigation | Kind::Program | Kind::Unseen | Kind::Block => {
            return Vec::new();
        }
        Kind::Title if STOCK_TITLES.contains(&title.as_str()) => return Vec::new(),
        Kind::Code => {
            let key = format!("\n{}", code_line(&passage.text));
            return vec![word(
                &key,
                format!("(code: {})", passage.excerpt()).into(),
                0,
            )];
        }
        _ => {}
    }
    let mut words = Vec::new();
    let mut last_target = String::new();
    let is_heading = matches!(passage.kind, Kind::Heading(_));
    // A heading's link within the page is its permalink. A tick and a strike change what text says.
    let targets = passage.marks.iter().filter_map(|mark| match &mark.target {
        Some(target) => {
            (!is_heading || !target.starts_with('#')).then_some((mark.at, target.as_str()))
        }
        None => ["[x]", "~~"]
            .contains(&&*mark.text)
            .then_some((mark.at, &*mark.text)),
    });
    let mut targets = targets.peekable();
    let text = if is_heading {
        passage.text.trim_end_matches(['¶', '§', '🔗'])
    } else {
        &passage.text
    };
    let is_permalink = passage
        .marks
        .iter()
        .any(|mark| mark.text == "[" && &passage.text[mark.at..] == "#");
    let pieces = text
        .strip_suffix('#')
        .filter(|_| is_permalink)
        .unwrap_or(text)
        .split(is_gap)
        .filter(|piece| !piece.is_empty());
    let located = pieces.map(|piece| (piece.as_ptr().addr() - passage.text.as_ptr().addr(), piece));
    for (at, piece) in located.chain([(usize::MAX, "")]) {
        while let Some((offset, target)) = targets.next_if(|(offset, _)| *offset <= at) {
            // A picture that links to itself is one address.
            let key = address(target, local);
            if key != std::mem::replace(&mut last_target, key.clone()) {
                words.push(word(&key, format!("<{target}>").into(), offset));
            }
        }
        last_target.clear();
        let is_number = piece
            .strip_suffix(['.', ')'])
            .is_some_and(|number| number.parse::<u8>().is_ok());
        let is_icon = !piece.contains(|c: char| c.is_ascii() || c.is_alphanumeric())
            && passage.kind != Kind::Prose;
        if at > 0 || !(is_number || is_icon) {
            words.extend(keys(piece).map(|(key, shown)| word(&key, shown.into(), at)));
        }
    }
    words
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, '–' | '—')
}

/// The parts of a word between its hyphens, but for those that start an option such as `--force`.
fn keys(piece: &str) -> impl Iterator<Item = (String, &str)> {
    let parts = piece.split_inclusive(move |c| c == '-' && !piece.starts_with('-'));
    parts.filter_map(|part| {
        let plain = plain_punctuation(part).replace('`', "");
        let bare = plain.trim_end_matches([':', '.', '-']);
        let first = bare.find(char::is_alphanumeric).unwrap_or(0);
        let (front, back) = bare.split_at(bare.ceil_char_boundary(first + 1));
        (!bare.is_empty()).then(|| (front.to_lowercase() + back, part))
    })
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

/// A GitHub address of one of the README's own files counts as that file's path.
pub fn address(url: &str, local: &HashSet<String>) -> String {
    let url = urls::decode(url);
    let on_github = ["https://raw.githubusercontent.com/", "https://github.com/"]
        .iter()
        .any(|host| url.starts_with(host));
    let path = url.strip_suffix("?raw=true").unwrap_or(&url);
    let mut tails = path
        .match_indices('/')
        .skip(5)
        .map(|(at, _)| &path[at + 1..]);
    tails
        .find(|tail| on_github && local.contains(*tail))
        .unwrap_or(url.trim_start_matches("./").trim_start_matches('/'))
        .into()
}

pub fn key_of(words: &[Word<'_>]) -> u64 {
    fnv(words.iter().flat_map(|word| word.key.to_le_bytes()))
}
