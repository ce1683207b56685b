//! Reads attribute lists: `{#id}` after a heading, and MkDocs' `{: .class width=30 }` after more.
//!
//! As in a README's own HTML, classes and styles are dropped.

use super::pattern;
use crate::book::dom::{Element, Node, Text};
use crate::book::markdown::slugs::CHOSEN_ID;
use crate::book::markdown::{Dialect, is_literal};
use regex_lite::Regex;
use std::sync::LazyLock;

const ITEM: &str = r#"[#.][^\s{}"'<>]+|[\w-]+=(?:"[^"]*"|'[^']*'|[^\s{}]+)"#;
const KEPT: [&str; 5] = ["id", "width", "height", "align", "title"];

static ITEMS: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?:{ITEM})")));
static AT_START: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^{}", list())));
static AT_END: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"\s*{}$", list())));

/// A bare word, such as `download`, counts only after an item that has a sign.
fn list() -> String {
    format!(r"\{{:? *(?:{ITEM})(?: +(?:{ITEM}|[\w-]+))* *\}}")
}

pub fn apply(element: &mut Element, saved: &str, dialect: Dialect) {
    if is_literal(element) {
        return;
    }
    if dialect == Dialect::MkDocs {
        after_inline_elements(element, saved);
    }
    at_end(element, saved, dialect);
    for child in element.elements_mut() {
        apply(child, saved, dialect);
    }
}

/// A list that touches a link, a picture or other markup is for that element.
fn after_inline_elements(parent: &mut Element, saved: &str) {
    for index in 1..parent.children.len() {
        if let [Node::Element(element), Node::Text(text)] = &mut parent.children[index - 1..=index]
            && !element.is_block()
            && text.text.starts_with('{')
            && let Some(list) = AT_START
                .find(&text.text)
                .map(|list| list.as_str().to_owned())
            && !typed(text, saved).starts_with('\\')
        {
            if typed(text, saved).starts_with(&list) {
                text.span = (text.span.start() + list.len()..text.span.end()).into();
            }
            text.text.drain(..list.len());
            set_attributes(element, &list);
        }
    }
}

fn at_end(block: &mut Element, saved: &str, dialect: Dialect) {
    let is_heading = block.heading_level().is_some();
    if !is_heading && dialect != Dialect::MkDocs {
        return;
    }
    let has_more = block.children.len() > 1;
    let Some(Node::Text(text)) = block.children.last_mut() else {
        return;
    };
    if !text.text.ends_with('}') {
        return;
    }
    let Some(list) = AT_END.find(&text.text).map(|list| list.as_str().to_owned()) else {
        return;
    };
    let is_list = match &*block.tag {
        _ if list.len() == text.text.len() && !has_more => false,
        _ if is_heading => dialect != Dialect::GitHub || list.contains('#'),
        "td" | "th" | "dt" => list.starts_with(' '),
        "p" | "li" | "dd" => list.starts_with('\n'),
        _ => false,
    };
    let typed = typed(text, saved);
    let before = typed.strip_suffix(list.trim_start());
    if !is_list || before.is_some_and(|before| before.ends_with('\\')) || typed.ends_with("\\}") {
        return;
    }
    if let Some(before) = before {
        text.span = (text.span.start()..text.span.start() + before.trim_end().len()).into();
    }
    text.text.truncate(text.text.len() - list.len());
    set_attributes(block, &list);
}

fn typed<'a>(text: &Text, saved: &'a str) -> &'a str {
    saved.get(text.span.range()).unwrap_or("")
}

fn set_attributes(element: &mut Element, list: &str) {
    for item in ITEMS.find_iter(list) {
        let (name, value) = match item.as_str().strip_prefix('#') {
            Some(id) => ("id", id),
            None => item.as_str().split_once('=').unwrap_or_default(),
        };
        let value = value.trim_matches(['"', '\'']);
        match KEPT
            .into_iter()
            .find(|kept| *kept == name && !value.is_empty())
        {
            Some("id") if element.heading_level().is_some() => element.set(CHOSEN_ID, value),
            Some(name) => element.set(name, value),
            None => {}
        }
    }
}
