//! Tells what an element of any page is for, by its tag, its role and the words in its classes.

use crate::book::dom::Element;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoxKind {
    Fold {
        is_open: bool,
    },
    /// With the name of GitHub's alert, if the page tells which.
    Callout(Option<&'static str>),
    Panel,
    Tinted,
    Lead,
    Tldr,
}

/// GitHub's alerts, each with the words that pages use for it.
const ALERTS: [(&str, &str); 5] = [
    ("CAUTION", "caution danger error"),
    ("WARNING", "warning warn attention"),
    ("IMPORTANT", "important"),
    ("TIP", "tip hint success"),
    ("NOTE", "note info notice"),
];
const BOX_TAGS: &str = "div section article aside blockquote p fieldset";
const CALLOUT_WORDS: &str = "callout admonition alert";
const PANEL_WORDS: &str = "panel card box";
const TITLE_WORDS: &str = "title header heading head label caption filename";
/// A class such as `card-body` names a part of a box, and no box of its own.
const PART_WORDS: &str = "body content contents inner icon footer grid group list code";

fn is_among(word: &str, words: &str) -> bool {
    words
        .split(' ')
        .any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Whether one of its classes has one of `words` in it, as `my-note` has `note`.
fn has_word(element: &Element, words: &str) -> bool {
    let mut in_classes = element.classes().flat_map(|class| class.split(['-', '_']));
    in_classes.any(|word| is_among(word, words))
}

pub fn is_title(element: &Element) -> bool {
    is_among(&element.tag, "summary header legend figcaption")
        || element.heading_level().is_some()
        || has_word(element, TITLE_WORDS)
}

/// The alert that a title such as "Warning:" names.
pub fn alert_named(title: &str) -> Option<&'static str> {
    let title = title.trim_matches(|c: char| !c.is_alphanumeric());
    let (alert, _) = ALERTS.iter().find(|(_, words)| is_among(title, words))?;
    Some(alert)
}

pub fn box_kind(element: &Element) -> Option<BoxKind> {
    let tag = &*element.tag;
    if tag == "details" {
        let is_open = element.get("open").is_some();
        return Some(BoxKind::Fold { is_open });
    }
    if !is_among(tag, BOX_TAGS) || is_title(element) || has_word(element, PART_WORDS) {
        return None;
    }
    if has_word(element, "tldr") {
        return Some(BoxKind::Tldr);
    }
    if has_word(element, "lead lede") {
        return Some(BoxKind::Lead);
    }
    if element.has_class("enhancements-section") || has_word(element, "tinted") {
        return Some(BoxKind::Tinted);
    }
    if let Some((alert, _)) = ALERTS.iter().find(|(_, words)| has_word(element, words)) {
        return Some(BoxKind::Callout(Some(alert)));
    }
    let role = element.get("role").unwrap_or("");
    if has_word(element, CALLOUT_WORDS) || is_among(role, "note alert doc-notice doc-tip") {
        return Some(BoxKind::Callout((role == "doc-tip").then_some("TIP")));
    }
    if tag == "fieldset" || has_word(element, PANEL_WORDS) {
        return Some(BoxKind::Panel);
    }
    if tag != "aside" || has_word(element, "footnote footnotes") {
        return None;
    }
    // An aside with a heading of its own is a boxed section.
    let first = element.elements().next();
    if first.is_some_and(|first| first.heading_level().is_some()) {
        return Some(BoxKind::Panel);
    }
    Some(BoxKind::Callout(None))
}

/// A title that code carries in an attribute.
pub fn code_title(element: &Element) -> Option<&str> {
    let names = ["data-title", "data-filename", "data-file", "title"];
    names.into_iter().find_map(|name| element.get(name))
}
