//! A page's table of contents: in the sidebar, and inline for narrow screens.

use super::generated::formula_as_text;
use crate::book::components::frame;
use crate::book::dom::blocks::Block;
use crate::book::dom::urls::{self, Local};
use crate::book::dom::{Element, ElementRef, Node, Tree, collapsed, generated};
use crate::book::words;
use crate::diagnostic::{Diagnostic, Rule};
use std::collections::HashSet;

/// A heading that holds `<!-- book: unlisted -->` gets this class. The contents leave it out, with
/// the headings below it.
pub const UNLISTED: &str = "unlisted";

pub struct Entry {
    anchor: String,
    text: String,
    level: u8,
    is_unlisted: bool,
    below: Vec<Entry>,
}

/// The names by which a link can reach one heading.
#[derive(Clone)]
pub struct Anchors {
    own: String,
    /// Those that the writer put in the heading, or just before it.
    typed: Vec<String>,
}

impl Entry {
    pub fn anchors(&self, tree: &Tree<'_>) -> Anchors {
        let mut typed = Vec::new();
        let mut collect = |element: &Element| {
            let names = [element.get("id"), element.get("name")];
            typed.extend(names.into_iter().flatten().map(String::from));
        };
        if let Some(heading) = tree.find(|element| element.get("id") == Some(&self.anchor)) {
            let places = [Some(heading.element()), textless_element_before(heading)];
            for place in places.into_iter().flatten() {
                place.visit(&mut collect);
            }
        }
        let own = self.anchor.clone();
        Anchors { own, typed }
    }
}

fn textless_element_before(heading: ElementRef<'_>) -> Option<&Element> {
    let earlier = &heading.parent()?.element().children[..heading.index()];
    let previous = earlier.iter().rev().find_map(Node::element)?;
    previous.text().trim().is_empty().then_some(previous)
}

/// The headings down to level `depth`. Without one: the two highest levels in use, and always
/// down to 3.
pub fn entries(main: &Element, title: &Element, depth: Option<u8>) -> Vec<Entry> {
    let mut all = Vec::new();
    main.visit(&mut |heading| {
        if let Some(level) = heading.heading_level()
            && let Some(anchor) = heading.get("id")
            && !std::ptr::eq(title, heading)
        {
            all.push(Entry {
                anchor: anchor.into(),
                text: label(heading),
                level,
                is_unlisted: heading.has_class(UNLISTED),
                below: Vec::new(),
            });
        }
    });
    let highest = all.iter().map(|entry| entry.level).min().unwrap_or(2);
    let depth = depth.unwrap_or(3.max(highest + 1));
    let mut top = Vec::new();
    for entry in all {
        if entry.level <= depth && !entry.text.is_empty() {
            nest(&mut top, entry);
        }
    }
    drop_unlisted(&mut top);
    top
}

/// Carries out the directive [`UNLISTED`], if `element` is a heading that holds it.
pub fn mark_unlisted(element: &mut Element) {
    if element.heading_level().is_some()
        && let Some(index) = element.children.iter().position(asks_to_be_unlisted)
    {
        element.children.remove(index);
        let classes: Vec<&str> = element.classes().chain([UNLISTED]).collect();
        element.set("class", classes.join(" "));
    }
}

fn asks_to_be_unlisted(node: &Node) -> bool {
    let Node::Comment(comment) = node else {
        return false;
    };
    let directive = comment.text.split_once(':');
    directive.is_some_and(|(_, name)| name.trim().eq_ignore_ascii_case(UNLISTED))
}

fn drop_unlisted(entries: &mut Vec<Entry>) {
    entries.retain(|entry| !entry.is_unlisted);
    for entry in entries {
        drop_unlisted(&mut entry.below);
    }
}

/// A heading's text, or the alt text of a heading that is only a picture.
pub fn label(heading: &Element) -> String {
    let mut text = collapsed(&heading.text());
    heading.visit(&mut |formula| {
        if generated::is_formula(formula)
            && let Some(plain) = formula_as_text(&formula.text())
        {
            text = text.replacen(&collapsed(&formula.text()), &plain, 1);
        }
    });
    heading.visit(&mut |image| {
        if text.is_empty()
            && let Some(alt) = image.get("alt")
        {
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

fn link(entry: &Entry, blank: Element) -> Element {
    blank
        .with("href", format!("#{}", urls::encode(&entry.anchor)))
        .saying(&entry.text)
}

pub fn sidebar(entries: &[Entry]) -> Option<Element> {
    if entries.is_empty() {
        return None;
    }
    let nav = words::named(Element::new("nav", 1), "on_this_page", "");
    Some(nav.child(nested_list(entries)))
}

fn nested_list(entries: &[Entry]) -> Element {
    let mut list = Element::new("ul", 1).class("toc-list");
    for entry in entries {
        let mut item =
            Element::new("li", 1).child(link(entry, Element::new("a", 1).class("toc-link")));
        if !entry.below.is_empty() {
            item = item.child(nested_list(&entry.below));
        }
        list.children.push(item.into());
    }
    list
}

/// Lists the top level between the introduction and the first section.
pub fn insert_inline(main: &mut Element, entries: &[Entry]) {
    let entries = match entries {
        [only] => &only.below,
        several => several,
    };
    let Some(first) = entries.first() else { return };
    let Some(position) = main.child_with(&|element| element.get("id") == Some(&first.anchor))
    else {
        return;
    };
    // A directive has to stay right before its heading.
    let is_content = |node: &Node| !matches!(node, Node::Comment(_)) && !node.is_blank();
    let last_of_introduction = main.children[..position].iter().rposition(is_content);

    let mut list = Element::new("ul", 1).class("toc-list");
    for entry in entries {
        let item = Element::new("li", 1).child(link(entry, Element::new("a", 1)));
        list.children.push(item.into());
    }
    let title = Element::new("div", 1).class("inline-toc-title");
    let nav = words::named(frame::INLINE_CONTENTS.element("nav", 1), "on_this_page", "")
        .child(words::labelled(title, "on_this_page"))
        .child(list);
    let index = last_of_introduction.map_or(0, |last| last + 1);
    main.children.insert(index, nav.into());
}

/// A warning if `block` holds contents that lack one of the `sections`.
pub fn staleness(sections: &[Anchors], block: &Block) -> Option<Diagnostic> {
    if !block.holds.contents {
        return None;
    }
    let addresses = block.holds.urls.iter();
    let listed: HashSet<String> = addresses
        .filter_map(|(url, _)| Local::parse(url)?.fragment)
        .collect();
    let mut missing = Vec::new();
    for Anchors { own, typed } in sections {
        if !listed.contains(own) && !typed.iter().any(|name| listed.contains(name)) {
            missing.push(format!("#{own}"));
        }
    }
    if missing.is_empty() {
        return None;
    }
    let message = "this block's contents no longer match the README's headings";
    let warning = Diagnostic::warning(Rule::StaleContents, message)
        .detail(format!("it has no link to {}", missing.join(", ")))
        .help("add the links, or delete the block to get generated contents");
    Some(warning)
}
