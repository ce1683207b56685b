//! A callout, which a README asks for as one of GitHub's alerts: `> [!NOTE]`.

use super::{Component, Part, Role};
use crate::book::dom::{Element, Node};
use crate::book::words;
use std::mem::take;

/// On a `<blockquote>`, this attribute holds the name of the alert that it is, such as `Note`.
pub const ALERT: &str = "data-alert";

const BOX: Part = Part::new("callout", Role::Box);
const TITLE: Part = Part::new("callout-title", Role::Title);
const NOTE: Part = Part::new("callout-note", Role::Box);
const TIP: Part = Part::new("callout-tip", Role::Box);
const IMPORTANT: Part = Part::new("callout-important", Role::Box);
const WARNING: Part = Part::new("callout-warning", Role::Box);
const CAUTION: Part = Part::new("callout-danger", Role::Box);

pub static CALLOUT: Component = Component {
    reshape: Some(reshape),
    parts: &[BOX, TITLE, NOTE, TIP, IMPORTANT, WARNING, CAUTION],
    ..Component::called("callout")
};

fn reshape(quote: &mut Element) {
    let Some(alert) = quote.take(ALERT) else {
        return;
    };
    let (colour, key) = match alert.as_str() {
        "Tip" => (TIP, "tip"),
        "Important" => (IMPORTANT, "important"),
        "Warning" => (WARNING, "warning"),
        "Caution" => (CAUTION, "caution"),
        _ => (NOTE, "note"),
    };
    let title = TITLE.element("div", quote.line);
    let title = match take_bold_first_line(quote) {
        Some(bold) => title.holding(bold),
        None => words::labelled(title, key),
    };
    if !title.children.is_empty() {
        quote.children.insert(0, title.into());
    }
    quote.tag = "div".into();
    quote.set("class", format!("{} {}", BOX.class, colour.class));
}

/// Takes the first line out of `quote`, if that line is all bold.
pub(super) fn take_bold_first_line(quote: &mut Element) -> Option<Vec<Node>> {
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
