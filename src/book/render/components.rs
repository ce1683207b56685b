//! Gives single elements the theme's shapes: callouts, code blocks, tables, icons and marks.

use super::figures;
use crate::book::dom::{Element, Node, urls};
use std::mem::take;
use unicode_properties::{GeneralCategory, UnicodeEmoji, UnicodeGeneralCategory};

pub fn apply(parent: &mut Element) {
    for element in parent.elements_mut() {
        if element.tag != "pre" {
            apply(element);
        }
        match &*element.tag {
            "blockquote" => callout(element),
            "pre" => *element = code_block(take(element)),
            "table" => *element = scrolling_table(take(element)),
            "p" => figures::convert_paragraph(element),
            "img" if element.get("alt").is_none() => element.set("alt", ""),
            "li" => list_mark(element),
            "details" => details_body(element),
            "video" => element.set("controls", ""),
            _ if element.heading_level().is_some() => heading(element),
            _ => {}
        }
    }
}

fn callout(quote: &mut Element) {
    let Some(kind) = quote.take("data-alert") else {
        return;
    };
    let class = match kind.as_str() {
        "Caution" => "callout callout-danger".to_owned(),
        other => format!("callout callout-{}", other.to_lowercase()),
    };
    let words = take_bold_first_line(quote).unwrap_or_else(|| vec![Node::text(kind, quote.line)]);
    let title = Element::new("div", quote.line).class("callout-title");
    quote.children.insert(0, title.holding(words).into());
    quote.tag = "div".into();
    quote.set("class", class);
}

/// Takes the first line out of `quote`, if that line is all bold.
pub fn take_bold_first_line(quote: &mut Element) -> Option<Vec<Node>> {
    let paragraph = quote.children.first_mut()?.element_mut()?;
    let is_whole_line = match paragraph.children.get(1) {
        None => true,
        Some(Node::Text(next)) => next.text.starts_with('\n'),
        Some(next) => next.is("br"),
    };
    if paragraph.tag != "p" || !paragraph.children.first()?.is("strong") || !is_whole_line {
        return None;
    }
    let mut bold = paragraph.children.remove(0);
    if paragraph.children.is_empty() {
        quote.children.remove(0);
    } else if paragraph.children[0].is("br") {
        paragraph.children.remove(0);
    }
    Some(take(&mut bold.element_mut()?.children))
}

fn code_block(mut pre: Element) -> Element {
    let mut block = Element::new("div", pre.line).class("code-block");
    if let Some(title) = pre.take("data-title") {
        let label = Element::new("span", pre.line).saying(title);
        let header = Element::new("div", pre.line).class("code-block-header");
        block = block.child(header.child(label));
    }
    // What scrolls must take the focus, or a keyboard cannot scroll it.
    block.child(pre.with("tabindex", "0"))
}

fn scrolling_table(table: Element) -> Element {
    Element::new("div", table.line)
        .class("table-wrapper")
        .with("tabindex", "0")
        .child(table)
}

fn details_body(details: &mut Element) {
    let summary = details
        .children
        .iter()
        .position(|child| child.is("summary"));
    let body = details.children.split_off(summary.map_or(0, |at| at + 1));
    let content = Element::new("div", details.line).class("details-content");
    details.children.push(content.holding(body).into());
}

fn heading(heading: &mut Element) {
    let text = opening_text(heading);
    let icon_length = text.len() - text.trim_start_matches(is_picture).len();
    wrap_opening(heading, icon_length, "section-icon");
    // The link is empty so that it adds nothing to the heading's text.
    if let Some(id) = heading.get("id") {
        let link = Element::new("a", heading.line)
            .class("heading-link")
            .with("href", format!("#{}", urls::encode(id)))
            .with("aria-label", "Link to this section");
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
    let holder = match item.children.first_mut() {
        Some(Node::Element(paragraph)) if paragraph.tag == "p" => paragraph,
        _ => item,
    };
    let text = opening_text(holder);
    match text.chars().next() {
        Some(mark @ ('✓' | '✔')) if !text.contains(AS_EMOJI) => {
            wrap_opening(holder, mark.len_utf8(), "mark-pass");
        }
        Some(mark @ ('✗' | '✘')) => wrap_opening(holder, mark.len_utf8(), "mark-fail"),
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
fn wrap_opening(element: &mut Element, length: usize, class: &str) {
    if length > 0
        && let Some(Node::Text(first)) = element.children.first_mut()
    {
        let opening: String = first.text.drain(..length).collect();
        let span = Element::new("span", first.line).class(class);
        element.children.insert(0, span.saying(opening).into());
    }
}
