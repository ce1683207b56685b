//! HTML as whole tags, text and comments, each with its place in the source.

use super::{Element, Name};
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};
use std::ops::Range;

pub enum Token {
    Start {
        element: Element,
        self_closing: bool,
    },
    End(Name),
    Text(String),
    Comment(String),
}

/// With `as_browser`, the inside of `<script>` and its kind is text rather than tags.
pub fn tokens(html: &str, as_browser: bool) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut element = Element::default();
    // Where the open tag started, and where the last token ended.
    let (mut start, mut end) = (0, 0);
    let mut emitter = CallbackEmitter::new(move |event: CallbackEvent<'_>, span: Span<usize>| {
        let (token, range) = match event {
            CallbackEvent::OpenStartTag { name: tag } => {
                (element, start) = (
                    Element {
                        tag: name(tag),
                        ..Element::default()
                    },
                    span.start,
                );
                return None;
            }
            CallbackEvent::AttributeName { name: key } => {
                element.attributes.push((name(key), String::new()));
                return None;
            }
            CallbackEvent::AttributeValue { value } => {
                element.attributes.last_mut()?.1 = string(value);
                return None;
            }
            CallbackEvent::CloseStartTag { self_closing } => (
                Token::Start {
                    element: std::mem::take(&mut element),
                    self_closing,
                },
                start..span.end,
            ),
            CallbackEvent::EndTag { name: tag } => (Token::End(name(tag)), span.start..span.end),
            CallbackEvent::String { value } => (Token::Text(string(value)), end..span.end),
            CallbackEvent::Comment { value } => {
                (Token::Comment(string(value)), span.start..span.end)
            }
            CallbackEvent::ProcessingInstruction { target, data } => (
                Token::Comment(format!("?{} {}", string(target), string(data))),
                span.start..span.end,
            ),
            _ => return None,
        };
        end = html.ceil_char_boundary(range.end);
        Some((token, html.floor_char_boundary(range.start.min(end))..end))
    });
    emitter.naively_switch_states(as_browser);
    Tokenizer::new_with_emitter(html, emitter).flatten()
}

fn string(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(
        |_| String::from_utf8_lossy(bytes).into_owned(),
        String::from,
    )
}

/// The commonest names cost no allocation.
fn name(bytes: &[u8]) -> Name {
    const COMMON: [&str; 12] = [
        "span", "class", "li", "code", "p", "em", "td", "ul", "a", "href", "div", "id",
    ];
    COMMON
        .iter()
        .find(|name| name.as_bytes() == bytes)
        .map_or_else(|| string(bytes).into(), |&name| name.into())
}
