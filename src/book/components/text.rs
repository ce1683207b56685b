//! What Markdown gets unasked: a heading's icon and link, coloured marks and scrolling tables.

use super::{Component, Part, Role};
use crate::book::dom::{Element, Node, urls};
use crate::book::words;
use std::mem::take;
use unicode_properties::{GeneralCategory, UnicodeEmoji, UnicodeGeneralCategory};

pub const PERMALINK: Part = Part::new("heading-link", Role::Control);
/// An empty element, by which a link can reach a heading under another spelling.
pub const SECOND_ANCHOR: Part = Part::new("heading-anchor", Role::Control);
const ICON: Part = Part::new("section-icon", Role::Decoration);
const PASS: Part = Part::new("mark-pass", Role::Decoration);
const FAIL: Part = Part::new("mark-fail", Role::Decoration);
const TABLE_WRAPPER: Part = Part::new("table-wrapper", Role::Wrapper);

pub static HEADING: Component = Component {
    reshape: Some(heading),
    parts: &[ICON, PERMALINK, SECOND_ANCHOR],
    ..Component::called("heading")
};

pub static LIST_MARK: Component = Component {
    reshape: Some(list_mark),
    parts: &[PASS, FAIL],
    ..Component::called("mark")
};

pub static TABLE: Component = Component {
    reshape: Some(scrolling_table),
    parts: &[TABLE_WRAPPER],
    ..Component::called("table")
};

fn scrolling_table(table: &mut Element) {
    if table.tag == "table" {
        let wrapper = TABLE_WRAPPER.element("div", table.line);
        *table = wrapper.with("tabindex", "0").child(take(table));
    }
}

fn heading(heading: &mut Element) {
    if heading.heading_level().is_none() {
        return;
    }
    let text = opening_text(heading);
    let icon_length = text.len() - text.trim_start_matches(is_picture).len();
    wrap_opening(heading, icon_length, ICON);
    // The link is empty so that it adds nothing to the heading's text.
    if let Some(id) = heading.get("id") {
        // The attributes that every link has come last, where they compress as one stretch.
        let link = Element::new("a", heading.line)
            .with("href", format!("#{}", urls::encode(id)))
            .class(PERMALINK.class);
        let link = words::named(link, "link_to_section", "");
        heading.children.push(link.into());
    }
}

fn is_picture(c: char) -> bool {
    !c.is_ascii()
        && (c.is_emoji_char_or_emoji_component()
            || c.general_category() == GeneralCategory::OtherSymbol)
}

fn list_mark(item: &mut Element) {
    const AS_EMOJI: char = '\u{fe0f}';
    if item.tag != "li" {
        return;
    }
    let holder = match item.children.first_mut() {
        Some(Node::Element(paragraph)) if paragraph.tag == "p" => paragraph,
        _ => item,
    };
    let text = opening_text(holder);
    match text.chars().next() {
        Some(mark @ ('✓' | '✔')) if !text.contains(AS_EMOJI) => {
            wrap_opening(holder, mark.len_utf8(), PASS);
        }
        Some(mark @ ('✗' | '✘')) => wrap_opening(holder, mark.len_utf8(), FAIL),
        _ => {}
    }
}

/// The text that `element` has before any markup.
fn opening_text(element: &Element) -> &str {
    match element.children.first() {
        Some(Node::Text(first)) => &first.text,
        _ => "",
    }
}

/// Puts the first `length` bytes of that text in a span.
fn wrap_opening(element: &mut Element, length: usize, part: Part) {
    if length > 0
        && let Some(Node::Text(first)) = element.children.first_mut()
    {
        let opening: String = first.text.drain(..length).collect();
        let span = part.element("span", first.line);
        element.children.insert(0, span.saying(opening).into());
    }
}
