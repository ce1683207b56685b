//! The table of contents: in the sidebar, and inline for narrow screens.

use crate::book::dom::blocks::Block;
use crate::book::dom::urls::{self, Local};
use crate::book::dom::{Element, Node, collapsed};
use crate::diagnostic::{Diagnostic, Rule};
use std::collections::HashSet;

pub struct Entry {
    pub anchor: String,
    text: String,
    level: u8,
    below: Vec<Entry>,
}

/// Down to heading level `depth`; without one, the two highest levels in use, and always down to 3.
pub fn entries(main: &Element, title_path: &[usize], depth: Option<u8>) -> Vec<Entry> {
    let title = main.at(title_path);
    let mut all = Vec::new();
    main.visit(&mut |heading| {
        if let (Some(level), Some(anchor)) = (heading.heading_level(), heading.get("id"))
            && !title.is_some_and(|title| std::ptr::eq(title, heading))
        {
            all.push(Entry {
                anchor: anchor.into(),
                text: label(heading),
                level,
                below: Vec::new(),
            });
        }
    });
    let highest = all.iter().map(|entry| entry.level).min().unwrap_or(2);
    let depth = depth.unwrap_or(3.max(highest + 1));
    let mut top = Vec::new();
    all.into_iter()
        .filter(|entry| entry.level <= depth && !entry.text.is_empty())
        .for_each(|entry| nest(&mut top, entry));
    top
}

fn label(heading: &Element) -> String {
    let mut text = collapsed(&heading.text());
    heading.visit(&mut |image| {
        if let Some(alt) = image.get("alt").filter(|_| text.is_empty()) {
            text = collapsed(alt);
        }
    });
    text
}

fn nest(siblings: &mut Vec<Entry>, entry: Entry) {
    match siblings.last_mut() {
        Some(last) if last.level < entry.level => nest(&mut last.below, entry),
        _ => siblings.push(entry),
    }
}

fn link(entry: &Entry) -> Element {
    Element::new("a", 1)
        .with("href", format!("#{}", urls::encode(&entry.anchor)))
        .saying(&entry.text)
}

fn list(items: impl Iterator<Item = Element>) -> Element {
    Element::new("ul", 1)
        .class("toc-list")
        .holding(items.map(Node::from).collect())
}

pub fn sidebar(entries: &[Entry]) -> Option<Element> {
    fn nested(entries: &[Entry]) -> Element {
        list(entries.iter().map(|entry| {
            let item = Element::new("li", 1).child(link(entry).class("toc-link"));
            if entry.below.is_empty() {
                item
            } else {
                item.child(nested(&entry.below))
            }
        }))
    }
    (!entries.is_empty()).then(|| {
        Element::new("nav", 1)
            .with("aria-label", "Contents")
            .child(nested(entries))
    })
}

/// Between the introduction and the first section.
pub fn insert_inline(main: &mut Element, entries: &[Entry]) {
    let entries = match entries {
        [only] => &only.below,
        several => several,
    };
    let Some(first) = entries.first() else { return };
    let Some(path) = main.find(&|element| element.get("id") == Some(&first.anchor)) else {
        return;
    };
    let is_directive = |node: &Node| matches!(node, Node::Comment(_)) || node.is_blank();
    let index = main.children[..path[0]]
        .iter()
        .rposition(|node| !is_directive(node))
        .map_or(0, |last| last + 1);
    let nav = Element::new("nav", 1)
        .class("inline-toc")
        .with("aria-label", "On this page");
    let nav = nav.child(
        Element::new("div", 1)
            .class("inline-toc-title")
            .saying("On this page"),
    );
    main.children.insert(
        index,
        nav.child(list(
            entries
                .iter()
                .map(|entry| Element::new("li", 1).child(link(entry))),
        ))
        .into(),
    );
}

pub fn staleness(sections: &[String], block: &Block) -> Option<Diagnostic> {
    if !block.holds.contents {
        return None;
    }
    let listed: HashSet<String> = block
        .holds
        .urls
        .iter()
        .filter_map(|(url, _)| Local::parse(url)?.fragment)
        .collect();
    let missing: Vec<String> = sections
        .iter()
        .filter(|id| !listed.contains(*id))
        .map(|id| format!("#{id}"))
        .collect();
    (!missing.is_empty()).then(|| {
        Diagnostic::warning(
            Rule::StaleContents,
            "this block's contents no longer match the README's headings",
        )
        .detail(format!("it has no link to {}", missing.join(", ")))
        .help("add the links, or delete the block to get generated contents")
    })
}
