//! What an element makes of the passages within it.

use super::Kind;
use crate::book::components::text::PERMALINK;
use crate::book::components::{self, Role};
use crate::book::dom::{Element, generated, urls};
use crate::book::format::hash::Fnv;
use crate::book::words;

/// Whether it stands in for a drawing that was edited in the page. It holds no text.
pub fn is_generated(element: &Element) -> bool {
    generated::edited_words(element).is_some()
}

/// Whether it ends the passage before it, rather than being part of it.
pub fn breaks_text(element: &Element) -> bool {
    element.is_block() || kind_given_by(element).is_some() || element.elements().any(breaks_text)
}

fn kind_given_by(element: &Element) -> Option<Kind> {
    if element.get(words::LABEL).is_some() {
        return Some(Kind::ThemeWords);
    }
    for part in components::parts_of(element) {
        match part.role {
            Role::Title => return Some(Kind::Title),
            Role::Label => return Some(Kind::Label),
            Role::Navigation => return Some(Kind::Navigation),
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
    match (outer, kind_given_by(element)) {
        (_, Some(Kind::Program)) => Kind::Program,
        (Kind::Unseen, _) | (_, Some(Kind::Unseen)) => Kind::Unseen,
        (Kind::Navigation, _) | (_, None) => outer,
        (_, Some(given)) => given,
    }
}

/// Only what a README can ask for counts, so that a new theme's wrappers change no shape.
pub fn shape_of(element: &Element, outer: u64) -> u64 {
    const TAGS: [&str; 7] = ["ul", "ol", "li", "blockquote", "details", "th", "td"];
    let mut shape = outer;
    if TAGS.contains(&&*element.tag) {
        shape = within(shape, &element.tag);
    }
    for part in components::parts_of(element) {
        if part.role == Role::Box {
            shape = within(shape, part.class);
        }
    }
    if let Some(start) = element.get("start") {
        shape = within(shape, start);
    }
    // A cell takes its alignment from its column's header.
    if let Some(side) = element.get("align").filter(|_| element.tag != "td") {
        shape = within(shape, side);
    }
    if element.get("open").is_some() {
        shape = within(shape, "open");
    }
    shape
}

pub fn within(shape: u64, part: &str) -> u64 {
    let mut hash = Fnv::default();
    hash.number(shape);
    hash.text(part);
    hash.finish()
}

/// Whether Markdown makes such an element around other blocks.
pub fn is_container(element: &Element) -> bool {
    let tags = [
        "ul",
        "ol",
        "li",
        "blockquote",
        "table",
        "thead",
        "tbody",
        "tr",
    ];
    tags.contains(&&*element.tag)
}

/// Whether a passage's kind and shape tell that such an element holds it.
pub fn is_implied_by_text(element: &Element) -> bool {
    let tags = ["p", "li", "td", "th", "pre", "hr"];
    tags.contains(&&*element.tag) || element.heading_level().is_some()
}

/// Whether a formatter may put spaces around its tags, because a browser shows none there.
pub fn stands_apart(element: &Element) -> bool {
    let tags = [
        "br", "video", "audio", "source", "track", "select", "option",
    ];
    tags.contains(&&*element.tag)
}

/// Whether a build works this attribute out from the text, so that nobody means to choose it.
pub fn is_derived(element: &Element, name: &str, value: &str) -> bool {
    if components::has_role(element, Role::Control) {
        return ["class", "id", "href", "aria-label"].contains(&name);
    }
    match (&*element.tag, name) {
        (_, "class") => value.split_ascii_whitespace().all(is_derived_class),
        (_, "id") => element.heading_level().is_some() && is_generated_anchor(element, value),
        (_, "dir") => value == "auto",
        ("img", "loading") | ("td", "align") | ("input", "type" | "disabled") => true,
        ("input", "aria-label") => element.get("disabled").is_some(),
        // A build gives a picture its size and lazy loading together.
        ("img", "width" | "height") => element.get("loading").is_some(),
        ("pre" | "div", "tabindex") => value == "0",
        _ => false,
    }
}

fn is_derived_class(class: &str) -> bool {
    components::with_class(class).is_some()
}

/// A heading that was typed has no permalink. One in a fold has it elsewhere, and has a class.
fn is_generated_anchor(heading: &Element, id: &str) -> bool {
    let leads_here = |link: &Element| {
        let fragment = link.get("href").and_then(|url| url.strip_prefix('#'));
        fragment.is_some_and(|fragment| urls::decode(fragment) == id)
    };
    components::has_role(heading, Role::Decoration) || heading.elements().any(leads_here)
}

/// Whether it is a heading whose one attribute is the very anchor that its permalink names.
pub fn only_repeats_permalink(heading: &Element) -> bool {
    let ([(name, id)], Some(_)) = (&heading.attributes[..], heading.heading_level()) else {
        return false;
    };
    let mut permalinks = heading.elements().filter(|link| PERMALINK.is(link));
    let address = permalinks.next().and_then(|link| link.get("href"));
    let fragment = address.and_then(|address| address.strip_prefix('#'));
    name == "id" && fragment.is_some_and(|fragment| urls::decode(fragment) == *id)
}
