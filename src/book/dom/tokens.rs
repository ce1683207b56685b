//! Reads HTML as whole tags, text and comments, each with its place in the source.

use super::{Element, Name};
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Emitter, ForwardingEmitter, Span, Tokenizer};
use std::ops::Range;

#[derive(Clone, Debug)]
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
    let mut assembler = Assembler {
        html,
        element: Element::default(),
        tag_start: 0,
        last_end: 0,
    };
    let mut emitter = CallbackEmitter::new(move |event: CallbackEvent<'_>, span: Span<usize>| {
        assembler.take(event, span)
    });
    emitter.naively_switch_states(as_browser);
    Tokenizer::new_with_emitter(html, Lenient(emitter)).flatten()
}

/// Spares the tokenizer a search of every byte for errors, which nothing here reports.
struct Lenient<E>(E);

impl<E: Emitter> ForwardingEmitter for Lenient<E> {
    type Token = E::Token;

    fn inner(&mut self) -> &mut impl Emitter<Token = Self::Token> {
        &mut self.0
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }
}

/// The tokenizer gives a start tag in pieces, and this puts them together.
struct Assembler<'a> {
    html: &'a str,
    element: Element,
    tag_start: usize,
    last_end: usize,
}

impl Assembler<'_> {
    fn take(
        &mut self,
        event: CallbackEvent<'_>,
        span: Span<usize>,
    ) -> Option<(Token, Range<usize>)> {
        let token = match event {
            CallbackEvent::OpenStartTag { name: tag } => {
                self.element.tag = name(tag);
                self.element.attributes.clear();
                self.tag_start = span.start;
                return None;
            }
            CallbackEvent::AttributeName { name: key } => {
                self.element.attributes.push((name(key), String::new()));
                return None;
            }
            CallbackEvent::AttributeValue { value } => {
                let (_, slot) = self.element.attributes.last_mut()?;
                *slot = string(value);
                return None;
            }
            CallbackEvent::CloseStartTag { self_closing } => Token::Start {
                element: std::mem::take(&mut self.element),
                self_closing,
            },
            CallbackEvent::EndTag { name: tag } => Token::End(name(tag)),
            CallbackEvent::String { value } => Token::Text(string(value)),
            CallbackEvent::Comment { value } => Token::Comment(string(value)),
            CallbackEvent::ProcessingInstruction { target, data } => {
                Token::Comment(format!("?{} {}", string(target), string(data)))
            }
            _ => return None,
        };
        let start = match token {
            Token::Start { .. } => self.tag_start,
            Token::Text(_) => self.last_end,
            Token::End(_) | Token::Comment(_) => span.start,
        };
        let end = self.html.ceil_char_boundary(span.end);
        self.last_end = end;
        Some((token, self.html.floor_char_boundary(start.min(end))..end))
    }
}

fn string(bytes: &[u8]) -> String {
    // The strict check is much the faster, and all but always passes.
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => String::from_utf8_lossy(bytes).into_owned(),
    }
}

/// The commonest names cost no allocation.
fn name(bytes: &[u8]) -> Name {
    const COMMON: [&str; 12] = [
        "span", "class", "li", "code", "p", "em", "td", "ul", "a", "href", "div", "id",
    ];
    match COMMON.into_iter().find(|name| name.as_bytes() == bytes) {
        Some(name) => name.into(),
        None => string(bytes).into(),
    }
}
