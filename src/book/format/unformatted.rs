//! Hashes that leave out what a formatter changes.

use super::fnv;
use crate::book::dom::Element;

/// The hash of a start tag, with its attributes in any order.
pub fn tag(element: &Element) -> u64 {
    let mut hash = fnv(element.tag.bytes());
    for (name, value) in &element.attributes {
        hash = hash.wrapping_add(attribute(name, value));
    }
    hash
}

pub fn attribute(name: &str, value: &str) -> u64 {
    if name == "style" || name.starts_with("on") {
        return program(value);
    }
    fnv(name.bytes()) ^ words(value).rotate_left(1)
}

/// The hash of text, however it is wrapped.
pub fn words(text: &str) -> u64 {
    let words = text.split_ascii_whitespace();
    fnv(words.flat_map(|word| word.bytes().chain([b' '])))
}

/// The hash of CSS or JavaScript, without spacing, optional punctuation, case or idle zeros.
pub fn program(text: &str) -> u64 {
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
    let is_optional = |byte: &u8| {
        byte.is_ascii_whitespace()
            || matches!(byte, b';' | b',' | b'\'' | b'"' | b'(' | b')' | b'\\')
    };
    let pieces = text
        .as_bytes()
        .chunk_by(|a, b| is_numeric(a) && is_numeric(b));
    let bytes = pieces.flat_map(without_idle_zeros);
    fnv(bytes
        .filter(|byte| !is_optional(byte))
        .map(u8::to_ascii_lowercase))
}

fn without_idle_zeros(mut number: &[u8]) -> &[u8] {
    if number.len() == 1 || !number.contains(&b'.') {
        return number;
    }
    while let [b'0', rest @ ..] | [rest @ .., b'0'] = number {
        number = rest;
    }
    number.strip_suffix(b".").unwrap_or(number)
}

/// The hash of one thing after another.
pub fn then(first: u64, second: u64) -> u64 {
    fnv(first.to_le_bytes().into_iter().chain(second.to_le_bytes()))
}
