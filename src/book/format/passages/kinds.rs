//! What an element makes of the passages within it.

use super::Kind;
use crate::book::align::fnv;
use crate::book::dom::Element;

pub fn breaks_text(element: &Element) -> bool {
    element.is_block() || own_kind(element).is_some() || element.elements().any(breaks_text)
}

fn own_kind(element: &Element) -> Option<Kind> {
    let by_tag = match &*element.tag {
        "pre" => Some(Kind::Code),
        "nav" => Some(Kind::Navigation),
        "summary" => Some(Kind::Title),
        "script" | "style" => Some(Kind::Program),
        "head" | "title" | "meta" | "link" | "template" | "button" => Some(Kind::Unseen),
        _ => None,
    };
    let by_class = element.classes().find_map(|class| match class {
        "callout-title" | "tldr-title" | "expanded-panel-header" | "summary-desc" => {
            Some(Kind::Title)
        }
        "code-block-header" | "experimental-badge" => Some(Kind::Label),
        "inline-toc" | "toc-sidebar" | "derived-title" => Some(Kind::Navigation),
        _ => None,
    });
    by_class
        .or(by_tag)
        .or(element.heading_level().map(Kind::Heading))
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
    let tags = ["ul", "ol", "li", "blockquote", "details", "th", "td"];
    let tag = Some(&*element.tag).filter(|tag| tags.contains(tag));
    let classes = element.classes().filter(|class| {
        class.starts_with("callout-")
            || ["lead", "tldr", "expanded-panel", "enhancements-section"].contains(class)
    });
    let open = element.get("open").map(|_| "open");
    let parts = tag
        .into_iter()
        .chain(classes)
        .chain(element.get("start"))
        .chain(element.get("align"))
        .chain(open);
    parts.fold(outer, |shape, part| {
        fnv(shape.to_le_bytes().into_iter().chain(part.bytes()))
    })
}
