//! Cuts text into the words that the index knows. `query.js` cuts a query by the same rules.

use rust_stemmers::{Algorithm, Stemmer};
use std::borrow::Cow;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

/// In bytes. What is longer is a checksum or encoded data, which nobody types.
const LONGEST_WORD: usize = 80;

/// A query passes over these, so they do not count towards the length of a title either.
const FILLERS: &str = "a about an and are as at be by can could do does for from how i in is it \
    me my of on or s should that the there this to we what when where which why with you your";

pub fn is_filler(word: &str) -> bool {
    static LISTED: LazyLock<Vec<&str>> = LazyLock::new(|| FILLERS.split(' ').collect());
    let mut fillers = LISTED.iter();
    fillers.any(|filler| filler.eq_ignore_ascii_case(word))
}

/// Gives every word of `text`, and all else that a reader may type to find it: a flag, an operator,
/// `max_turns` as one word, and each half of `maxTurns`.
pub fn each(text: &str, mut give: impl FnMut(&str)) {
    let text: Cow<'_, str> = if text.is_ascii() || unicode_normalization::is_nfc(text) {
        text.into()
    } else {
        text.nfc().collect()
    };
    each_plain(&text, |word| {
        give(word);
        each_hump(word, &mut give);
    });
    for piece in text.split_ascii_whitespace() {
        if piece.bytes().any(|byte| byte.is_ascii_punctuation()) {
            each_with_punctuation(piece, &mut give);
        }
    }
}

/// `piece` is what stands between two spaces.
fn each_with_punctuation(piece: &str, give: &mut impl FnMut(&str)) {
    for flag in flags(piece) {
        give(flag);
    }
    for name in names(piece) {
        let name = name.trim_matches(['-', '_']);
        if name.contains(['-', '_']) && name.len() <= LONGEST_WORD {
            give(&name.replace(['-', '_'], ""));
        }
    }
    let is_symbols = piece.bytes().all(|byte| byte.is_ascii_punctuation());
    if is_symbols && (2..=3).contains(&piece.len()) {
        give(piece);
    }
}

/// How many words of a title or heading a query would have.
pub fn telling_count(text: &str) -> usize {
    let mut count = 0;
    each_plain(text, |word| count += usize::from(!is_filler(word)));
    count.max(1)
}

/// A heading of a few words as one, such as `#ralphrun`, since the index has no order of words.
pub fn whole_heading(heading: &str) -> Option<String> {
    let mut telling = Vec::new();
    each_plain(heading, |word| {
        if !is_filler(word) {
            telling.push(word.to_owned());
        }
    });
    (2..=3)
        .contains(&telling.len())
        .then(|| format!("#{}", telling.concat()))
}

/// How a command starts, spelt as a heading is: `#tooladd` and `#tooladdall` for `tool add all -q`.
pub fn command_starts(command: &str) -> impl Iterator<Item = String> {
    let is_plain = |piece: &&str| {
        piece.starts_with(|first: char| first.is_ascii_alphabetic()) && names(piece).count() == 1
    };
    let pieces = command.split_ascii_whitespace().take_while(is_plain);
    let pieces = Vec::from_iter(pieces.take(3));
    (2..=pieces.len()).filter_map(move |count| whole_heading(&pieces[..count].join(" ")))
}

pub fn flags(text: &str) -> impl Iterator<Item = &str> {
    names(text).filter(|name| {
        let rest = name.trim_start_matches('-');
        (1..=2).contains(&(name.len() - rest.len()))
            && rest.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.len() <= LONGEST_WORD
    })
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|char: char| !char.is_ascii_alphanumeric() && char != '-' && char != '_')
}

/// In a script without spaces, each character makes a word with the next, if there is one.
fn each_plain(text: &str, mut give: impl FnMut(&str)) {
    let mut rest = text;
    while let Some(start) = rest.find(is_letter) {
        rest = &rest[start..];
        if let Some(after) = rest.strip_prefix(is_unspaced) {
            let first = &rest[..rest.len() - after.len()];
            // The source may wrap a line in the middle of a word.
            let next = after.strip_prefix(' ').unwrap_or(after).chars().next();
            match next.filter(|&next| is_unspaced(next) && is_letter(next)) {
                Some(next) => give(&format!("{first}{next}")),
                None => give(first),
            }
            rest = after;
        } else {
            let end = rest.find(|char| !is_letter(char) || is_unspaced(char));
            let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
            if word.len() <= LONGEST_WORD {
                give(word);
            }
            rest = after;
        }
    }
}

fn each_hump(word: &str, give: &mut impl FnMut(&str)) {
    let mut start = 0;
    for (at, pair) in word.as_bytes().windows(2).enumerate() {
        if pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase() {
            give(&word[start..=at]);
            start = at + 1;
        }
    }
    if start > 0 {
        give(&word[start..]);
    }
}

fn is_letter(char: char) -> bool {
    use GeneralCategoryGroup::{Letter, Mark, Number};
    if char.is_ascii() {
        return char.is_ascii_alphanumeric();
    }
    matches!(char.general_category_group(), Letter | Mark | Number)
}

/// Thai, Lao, Japanese and Chinese, and Korean, which joins its particles to its words.
fn is_unspaced(char: char) -> bool {
    matches!(
        u32::from(char),
        0xe00..=0xeff | 0x3040..=0x30ff | 0x3400..=0x9fff | 0xac00..=0xd7af | 0x20000..=0x2ffff
    )
}

pub fn lowercase(word: &str) -> Cow<'_, str> {
    let is_lowercase = |byte: u8| byte.is_ascii() && !byte.is_ascii_uppercase();
    if word.bytes().all(is_lowercase) {
        return word.into();
    }
    word.to_lowercase().into()
}

pub fn without_accents(word: &str) -> String {
    let mut bare = String::from_iter(word.nfd());
    bare.retain(|char| !('\u{300}'..='\u{36f}').contains(&char));
    bare.nfc().collect()
}

/// The words that start alike are kept in one file, where a query finds all that it may mean.
pub fn head(word: &str) -> &str {
    let length = if word.starts_with(is_unspaced) { 1 } else { 3 };
    let end = word.char_indices().nth(length);
    end.map_or(word, |(end, _)| &word[..end])
}

/// English serves any other language, since technical text has English words in it.
pub fn stemmer(language: &str) -> Stemmer {
    let code = language.split(['-', '_']).next().unwrap_or(language);
    Stemmer::create(match &*code.to_ascii_lowercase() {
        "ar" => Algorithm::Arabic,
        "da" => Algorithm::Danish,
        "de" => Algorithm::German,
        "el" => Algorithm::Greek,
        "es" => Algorithm::Spanish,
        "fi" => Algorithm::Finnish,
        "fr" => Algorithm::French,
        "hu" => Algorithm::Hungarian,
        "it" => Algorithm::Italian,
        "nb" | "nn" | "no" => Algorithm::Norwegian,
        "nl" => Algorithm::Dutch,
        "pt" => Algorithm::Portuguese,
        "ro" => Algorithm::Romanian,
        "ru" => Algorithm::Russian,
        "sv" => Algorithm::Swedish,
        "ta" => Algorithm::Tamil,
        "tr" => Algorithm::Turkish,
        _ => Algorithm::English,
    })
}
