//! Keeps text from a page from turning into markup in Markdown.

use crate::book::dom::escape_into;

pub fn escaped_html(text: &str) -> String {
    let mut out = String::new();
    escape_into(&mut out, text, true);
    out
}

/// A whole text, for use within a line.
pub fn escaped_text(text: &str) -> String {
    let mut out = String::new();
    for (at, character) in text.char_indices() {
        let place = Place {
            before: &text[..at],
            after: &text[at + character.len_utf8()..],
            starts_line: false,
            is_in_link: false,
        };
        match escape(character, &place) {
            Some(escaped) => out.push_str(&escaped),
            None => out.push(character),
        }
    }
    out
}

/// The text around a character.
pub struct Place<'a> {
    pub before: &'a str,
    pub after: &'a str,
    /// Whether it is the first on its line, or follows a number that is.
    pub starts_line: bool,
    /// An address in a link's text does not become another link.
    pub is_in_link: bool,
}

/// How to write a character that would be markup in this place. None if it is safe as it is.
pub fn escape(character: char, place: &Place<'_>) -> Option<String> {
    let Place { before, after, .. } = *place;
    let follows_word = before.ends_with(char::is_alphanumeric);
    let precedes_word = after.starts_with(char::is_alphanumeric);
    let follows_number = before.ends_with(|c: char| c.is_ascii_digit());
    let stands_alone = before.ends_with(' ') && after.starts_with(' ') && !place.starts_line;
    let is_markup = match character {
        '*' | '_' | '~' | '<' if stands_alone => false,
        '\\' | '*' | '`' | '[' | ']' | '<' | '~' | '|' => true,
        '_' => !follows_word || !precedes_word,
        '&' => next_word(after).contains(';'),
        '$' => before.contains('$') || after.contains('$'),
        '#' => after.is_empty() || (place.starts_line && !follows_number),
        '>' | '-' | '+' | '=' => place.starts_line && !follows_number,
        '.' | ')' => place.starts_line && follows_number && !precedes_word,
        _ => false,
    };
    if is_markup {
        return Some(format!("\\{character}"));
    }
    // Addresses and emoji are found after escapes are undone, so only a tag can break them.
    let names_emoji = || {
        let name = after.split_once(':').map(|(name, _)| name);
        name.and_then(emojis::get_by_shortcode).is_some()
    };
    let would_be_replaced = match character {
        ':' if !follows_word && names_emoji() => true,
        _ if place.is_in_link => false,
        ':' => after.starts_with("//"),
        '.' => before.ends_with("www") && precedes_word,
        '@' => follows_word && next_word(after).trim_end_matches('.').contains('.'),
        _ => false,
    };
    would_be_replaced.then(|| format!("<span>{character}</span>"))
}

fn next_word(text: &str) -> &str {
    text.split(' ').next().unwrap_or("")
}
