//! Reads passages as words, leaving out what is only presentation on a page kept by hand.

use crate::book::dom::collapsed;
use crate::book::dom::urls::{self, Local};
use crate::book::format::fnv;
use crate::book::format::passage::{Inline, Kind, Mark, MarkKind, Outline, Passage};
use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

/// A word, the address of a link or a picture, or a whole code block.
pub struct Word<'a> {
    key: u64,
    pub shown: Cow<'a, str>,
    /// The index of its passage.
    pub passage: usize,
    /// Where it starts in that passage's text.
    pub offset: usize,
    /// Whether it is a number such as `2.` at the start of its passage.
    pub is_list_number: bool,
    /// Whether the other file has it too, in this place.
    pub is_common: bool,
}

impl<'a> Word<'a> {
    fn new(key: &str, shown: impl Into<Cow<'a, str>>, passage: usize, offset: usize) -> Self {
        Self {
            key: fnv(key.bytes()),
            shown: shown.into(),
            passage,
            offset,
            is_list_number: false,
            is_common: false,
        }
    }
}

impl PartialEq for Word<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

/// All the words of one file, in order.
pub struct Words<'a> {
    pub all: Vec<Word<'a>>,
}

impl<'a> Words<'a> {
    pub fn joined(by_passage: Vec<Vec<Word<'a>>>) -> Self {
        let all = by_passage.into_iter().flatten().collect();
        Self { all }
    }

    pub fn range_of(&self, passage: usize) -> Range<usize> {
        let start = self.all.partition_point(|word| word.passage < passage);
        start..self.all.partition_point(|word| word.passage <= passage)
    }

    pub fn of(&self, passage: usize) -> &[Word<'a>] {
        &self.all[self.range_of(passage)]
    }

    pub fn keys(&self, range: Range<usize>) -> Vec<u64> {
        self.all[range].iter().map(|word| word.key).collect()
    }

    /// The share of a passage's words that the other file has too. It is 0 if there are none.
    pub fn common_share(&self, passage: usize) -> f32 {
        let words = self.of(passage);
        let common = words.iter().filter(|word| word.is_common);
        common.count() as f32 / words.len().max(1) as f32
    }

    pub fn are_in_one_passage(&self, one: usize, other: usize) -> bool {
        match (self.all.get(one), self.all.get(other)) {
            (Some(one), Some(other)) => one.passage == other.passage,
            _ => false,
        }
    }
}

/// Whether a theme could have given a box this title.
pub fn is_stock_title(title: &str) -> bool {
    const STOCK: &str = "note tip important warning caution danger info tl;dr";
    let title = title.trim_matches(|c: char| !c.is_alphanumeric());
    STOCK
        .split(' ')
        .any(|stock| stock.eq_ignore_ascii_case(title))
}

pub fn is_cell(outline: &Outline<'_>, passage: &Passage) -> bool {
    matches!(&*outline.holder(passage).tag, "td" | "th")
}

pub fn by_passage<'a>(outline: &'a Outline<'_>, files: &Files) -> Vec<Vec<Word<'a>>> {
    let mut all = Vec::new();
    for (index, passage) in outline.passages.iter().enumerate() {
        all.push(match passage.kind {
            Kind::Title if is_stock_title(&passage.text) => Vec::new(),
            Kind::Prose | Kind::Title | Kind::Heading(_) => {
                let mut words = words_for_marks(passage, index, files);
                words.extend(words_of_text(passage, index, is_cell(outline, passage)));
                words.sort_by_key(|word| word.offset);
                words
            }
            Kind::Code => {
                let key = format!("\n{}", plain_code(&passage.text));
                let shown = format!("(code: {})", passage.excerpt());
                vec![Word::new(&key, shown, index, 0)]
            }
            _ => Vec::new(),
        });
    }
    all
}

fn words_of_text(passage: &Passage, index: usize, is_cell: bool) -> Vec<Word<'_>> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, '–' | '—');
    let text = without_permalink(passage);
    let mut words = Vec::new();
    let mut offset = 0;
    for with_gap in text.split_inclusive(is_gap) {
        let typed = with_gap.trim_end_matches(is_gap);
        let is_first = offset == 0;
        if !(is_first && passage.kind != Kind::Prose && is_icon(typed)) {
            // A hyphen parts two words as a dash does, but not in an option such as `--dry-run`.
            for part in typed.split_inclusive(|c| c == '-' && !typed.starts_with('-')) {
                let Some(key) = key_of(part) else { continue };
                let mut word = Word::new(&key, part, index, offset);
                word.is_list_number =
                    is_first && !is_cell && typed.len() < text.len() && is_list_number(typed);
                words.push(word);
            }
        }
        offset += with_gap.len();
    }
    words
}

/// A word without its style of quotes, its last punctuation and the case of its first letter.
fn key_of(word: &str) -> Option<String> {
    let plain = plain_punctuation(word).replace('`', "");
    let bare = plain.trim_end_matches([':', '.', '-']);
    let first_letter = bare.find(char::is_alphanumeric).unwrap_or(0);
    let (start, rest) = bare.split_at(bare.ceil_char_boundary(first_letter + 1));
    (!bare.is_empty()).then(|| start.to_lowercase() + rest)
}

fn is_list_number(word: &str) -> bool {
    let digits = word.strip_suffix(['.', ')']).unwrap_or("");
    digits.parse::<u8>().is_ok()
}

fn is_icon(word: &str) -> bool {
    !word.contains(|c: char| c.is_ascii() || c.is_alphanumeric())
}

/// A heading may end in a sign such as `¶`, which links to the heading itself.
pub fn without_permalink(passage: &Passage) -> &str {
    for mark in passage.marks.iter().rev() {
        if passage.is_heading()
            && let MarkKind::Start(Inline::Link { address, .. }) = &mark.kind
            && address.as_ref().is_some_and(|url| url.starts_with('#'))
            && !passage.text[mark.at..].contains(char::is_alphanumeric)
        {
            return passage.text[..mark.at].trim_end();
        }
    }
    &passage.text
}

/// Addresses, ticks and strikes change what a text says, so each counts as a word.
fn words_for_marks<'a>(passage: &Passage, index: usize, files: &Files) -> Vec<Word<'a>> {
    let mut words = Vec::new();
    for mark in &passage.marks {
        let text = match (mark.address(), &mark.kind) {
            (Some(address), _) if passage.is_heading() && address.starts_with('#') => continue,
            (Some(address), _) => address,
            (_, MarkKind::Checkbox { is_ticked: true }) => "[x]",
            (_, MarkKind::Start(Inline::Strike) | MarkKind::End(Inline::Strike)) => "~~",
            _ => continue,
        };
        let key = files.address(text);
        words.push(Word::new(&key, format!("<{text}>"), index, mark.at));
    }
    // A picture that links to itself is one address.
    words.dedup_by_key(|word| (word.key, word.offset));
    words
}

fn plain_punctuation(text: &str) -> String {
    text.replace(['‘', '’', '“', '”', '"'], "'")
        .replace(['–', '—'], "-")
        .replace('…', "...")
}

/// Code without its wrapping and alignment.
pub fn plain_code(code: &str) -> String {
    collapsed(&plain_punctuation(code))
}

/// The project's files that either the README or the page names by a relative address.
pub struct Files(HashSet<String>);

impl Files {
    pub fn named_in<'a>(passages: impl Iterator<Item = &'a Passage>) -> Self {
        let mut paths = HashSet::new();
        for passage in passages {
            for address in passage.marks.iter().filter_map(Mark::address) {
                if Local::parse(address).is_some() {
                    paths.insert(tidied(&urls::decode(address)));
                }
            }
        }
        Self(paths)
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
        // These follow the scheme, the host, the owner, the repository, and a branch or a view.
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
