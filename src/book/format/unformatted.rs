//! Hashes that leave out what a formatter changes. Pages store them, so they are part of the page format.

use crate::book::align::fnv;
use crate::book::dom::{Element, SEAL_ATTRIBUTE};

/// Of a start tag, with its attributes in any order.
pub fn tag(element: &Element) -> u64 {
    let attributes = element
        .attributes
        .iter()
        .map(|(name, value)| match &**name {
            SEAL_ATTRIBUTE => 0,
            name if name == "style" || name.starts_with("on") => program(value),
            _ => fnv(name.bytes()) ^ words(value).rotate_left(1),
        });
    attributes.fold(fnv(element.tag.bytes()), u64::wrapping_add)
}

/// Of text, however it is wrapped.
pub fn words(text: &str) -> u64 {
    fnv(text
        .split_ascii_whitespace()
        .flat_map(|word| word.bytes().chain([b' '])))
}

/// Of CSS or JavaScript: without spacing, optional punctuation, letter case, or the zeros of `0.50`.
pub fn program(text: &str) -> u64 {
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
    let pieces = text
        .as_bytes()
        .chunk_by(|a, b| is_numeric(a) && is_numeric(b))
        .map(|mut piece| {
            if piece.len() > 1 && piece.contains(&b'.') {
                while let [b'0', rest @ ..] | [rest @ .., b'0'] = piece {
                    piece = rest;
                }
                piece = piece.strip_suffix(b".").unwrap_or(piece);
            }
            piece
        });
    let kept = pieces
        .flatten()
        .filter(|byte| !byte.is_ascii_whitespace() && !b";,'\"()\\".contains(byte));
    fnv(kept.map(u8::to_ascii_lowercase))
}

/// Of one thing after another.
pub fn then(first: u64, second: u64) -> u64 {
    fnv(first.to_le_bytes().into_iter().chain(second.to_le_bytes()))
}
