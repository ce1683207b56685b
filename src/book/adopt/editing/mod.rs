//! The means to change a few bytes of a Markdown file, and leave the rest as its owner wrote it.

mod escape;
mod fences;
mod links;
mod markdown_text;
mod spelling;
mod tokens;

pub use escape::{escaped_html, escaped_text};
pub use fences::{edit_code, set_code_title};
pub use links::{keep_label, set_address, set_alt};
pub use markdown_text::{MarkdownText, span_of};
pub use spelling::{Speller, Unspellable, code_span};
pub use tokens::{Part, Token, TokenKey, is_bare_address, passage_tokens};

use std::ops::Range;

/// Bytes of a file, and what takes their place.
#[derive(Clone, Debug)]
pub struct Splice {
    pub bytes: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn new(bytes: Range<usize>, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { bytes, text }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::new(at..at, text)
    }
}

/// Insertions at one place keep their order. Bytes that two splices remove are removed once.
pub fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| (splice.bytes.start, splice.bytes.end));
    let mut out = String::with_capacity(text.len());
    let mut done = 0;
    for splice in splices {
        out.push_str(&text[done..splice.bytes.start.max(done)]);
        out.push_str(&splice.text);
        done = done.max(splice.bytes.end);
    }
    out + &text[done..]
}
