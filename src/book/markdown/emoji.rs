//! Turns `:shortcodes:` into emoji, outside code.

use super::is_literal;
use crate::book::dom::{Element, Node};

pub fn expand(parent: &mut Element) {
    for child in &mut parent.children {
        match child {
            Node::Text(text) if text.text.contains(':') => text.text = with_emoji(&text.text),
            Node::Element(element) if !is_literal(element) => expand(element),
            _ => {}
        }
    }
}

fn with_emoji(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((front, back)) = rest.split_once(':') {
        out.push_str(front);
        // A shortcode that touches a word or another colon is part of a path or a time.
        if !out.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ':')
            && let Some((name, after)) = back.split_once(':')
            && !after.starts_with(|c: char| c.is_ascii_alphanumeric())
            && let Some(emoji) = emojis::get_by_shortcode(name)
        {
            out.push_str(emoji.as_str());
            rest = after;
        } else {
            out.push(':');
            rest = back;
        }
    }
    out + rest
}
