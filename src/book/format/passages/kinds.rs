//! What an element makes of the passages within it.

use super::Kind;
use crate::book::dom::{Element, generated};
use crate::book::format::fnv;

/// Whether a build added it as a control. Nothing in it is the page's text.
pub fn is_generated(element: &Element) -> bool {
    element.get(generated::EDITED).is_some()
}

/// Whether it ends the passage before it, rather than being part of it.
pub fn breaks_text(element: &Element) -> bool {
    element.is_block() || own_kind(element).is_some() || element.elements().any(breaks_text)
}

fn own_kind(element: &Element) -> Option<Kind> {
    for class in element.classes() {
        match class {
            "callout-title" | "tldr-title" | "expanded-panel-header" | "summary-desc" => {
                return Some(Kind::Title);
            }
            "code-block-header" | "experimental-badge" => return Some(Kind::Label),
            "inline-toc" | "toc-sidebar" | "derived-title" => return Some(Kind::Navigation),
            _ => {}
        }
    }
    match &*element.tag {
        "pre" => Some(Kind::Code),
        "nav" => Some(Kind::Navigation),
        "summary" => Some(Kind::Title),
        "script" | "style" => Some(Kind::Program),
        "head" | "title" | "meta" | "link" | "template" | "button" => Some(Kind::Unseen),
        _ => element.heading_level().map(Kind::Heading),
    }
}

pub fn kind_of(element: &Element, outer: Kind) -> Kind {
    match (outer, own_kind(element)) {
        (_, Some(Kind::Program)) => Kind::Program,
        (Kind::Unseen, _) | (_, Some(Kind::Unseen)) => Kind::Unseen,
        (Kind::Navigation, _) | (_, None) => outer,
        (_, Some(own)) => own,
    }
}

/// Only what a README can ask for counts, so that a new theme's wrappers change no shape.
pub fn shape_of(element: &Element, outer: u64) -> u64 {
    const TAGS: [&str; 7] = ["ul", "ol", "li", "blockquote", "details", "th", "td"];
    const CLASSES: [&str; 4] = ["lead", "tldr", "expanded-panel", "enhancements-section"];
    let mut shape = outer;
    let mut add = |part: &str| shape = fnv(shape.to_le_bytes().into_iter().chain(part.bytes()));
    if TAGS.contains(&&*element.tag) {
        add(&element.tag);
    }
    for class in element.classes() {
        if class.starts_with("callout-") || CLASSES.contains(&class) {
            add(class);
        }
    }
    for name in ["start", "align"] {
        if let Some(value) = element.get(name) {
            add(value);
        }
    }
    if element.get("open").is_some() {
        add("open");
    }
    shape
}
