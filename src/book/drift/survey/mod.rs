//! Lists what a hand-kept page has that a build would lose.
//!
//! `build` words each [`Loss`] as a warning, and `adopt` turns it into an edit. The page is read
//! by what its elements mean, so that it need not look like one of ours.

mod advice;
mod anchors;
mod boxes;
mod head;
mod inline;
mod own_parts;
mod pairing;
mod wording;

pub use super::hand_kept::words::is_stock_title;
pub use crate::book::keep::meaning::BoxKind;
pub use boxes::PageBox;
pub use head::Head;
pub use inline::markup_tag;

use super::Pair;
use super::hand_kept::Alignment;
use crate::book::dom::Element;
use crate::book::format::header::Setting;
use pairing::Pairing;
use std::ops::{Range, RangeInclusive};

pub struct Loss<'a> {
    /// In the page, but for `Repeated` and `Addition`, which only the README has.
    pub line: usize,
    pub what: What<'a>,
}

/// Each `passage` is an index into the README's passages.
pub enum What<'a> {
    Setting(Setting, String),
    Subtitle(String),
    WebFonts,
    Box(PageBox),
    CodeTitle {
        passage: usize,
        title: String,
    },
    Anchor {
        passage: usize,
        id: &'a str,
    },
    Icon {
        passage: usize,
        icon: &'a str,
    },
    AltText {
        picture: &'a Element,
        alt: &'a str,
    },
    /// Emphasis, code or a link, around these bytes of the passage's text.
    Markup {
        passage: usize,
        range: Range<usize>,
        element: &'a Element,
    },
    /// Something that only the page has, and that a block can hold.
    OwnPart {
        name: String,
        text: String,
        bytes: Range<usize>,
    },
    /// Sentences that only the page has, as bytes of the text of one of the page's passages.
    OwnSentences {
        page_passage: usize,
        range: Range<usize>,
    },
    /// Text that the two word differently, with the differences spelled out.
    Wording {
        readme_line: usize,
        differences: Vec<String>,
    },
    Style,
    Script,
    /// Something else that neither Markdown nor a block can keep, by name.
    Other(String),
    /// Passages of the README that the page has in another form: as contents, or in a block.
    Repeated(RangeInclusive<usize>),
    /// Other passages of the README that the page leaves out.
    Addition(RangeInclusive<usize>),
}

/// In the page's order. What only the README has comes last.
pub fn losses<'a>(pair: &'a Pair<'a>, new_head: &Head<'_>) -> Vec<Loss<'a>> {
    let alignment = Alignment::new(pair);
    let mut pairing = Pairing::new(&alignment);
    let mut losses = head::losses(pair.page, new_head);
    losses.extend(boxes::losses(&mut pairing));
    losses.extend(boxes::code_titles(&mut pairing));
    losses.extend(anchors::losses(&pairing));
    losses.extend(inline::losses(&pairing));
    losses.extend(wording::losses(&pairing));
    losses.extend(own_parts::losses(&pairing));
    losses.sort_by_key(|loss| loss.line);
    losses.extend(pairing.only_in_readme());
    losses
}
