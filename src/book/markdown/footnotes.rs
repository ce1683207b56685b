//! Numbers footnotes in order of use, and lists them at the end with links back.

use super::definitions::Definitions;
use crate::book::dom::{Element, Node};
use crate::book::words;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// Holds the label, on a `<div>` that defines a note and on a `<sup>` that refers to one.
const LABEL: &str = "data-note";

#[derive(Default)]
struct Notes {
    definitions: HashMap<String, Element>,
    /// The bytes of every definition, even one whose label an earlier one has.
    all_bytes: Vec<Range<usize>>,
    /// The notes in use. A note's number is its index plus one.
    used: Vec<Used>,
    index_by_label: HashMap<String, usize>,
}

struct Used {
    label: String,
    references: usize,
}

pub fn gather(root: &mut Element) -> Definitions {
    let mut notes = Notes::default();
    notes.lift_definitions(root);
    notes.link_references(root, false);

    // A note may refer to further notes, which lengthens the list.
    let mut bodies = Vec::new();
    while let Some(used) = notes.used.get(bodies.len()) {
        let mut body = notes.definitions.remove(&used.label).unwrap_or_default();
        notes.link_references(&mut body, false);
        bodies.push(body);
    }
    let shown: HashSet<_> = bodies.iter().map(|body| body.span.range()).collect();
    let all_bytes = notes.all_bytes.into_iter();
    let (used, unused) = all_bytes.partition(|bytes| shown.contains(bytes));
    let definitions = Definitions { used, unused };

    let Some(line) = bodies.first().map(|first| first.line) else {
        return definitions;
    };
    let mut list = Element::new("ol", line).class("footnote-list");
    for (index, body) in bodies.into_iter().enumerate() {
        let item = list_item(body, index + 1, notes.used[index].references);
        list.children.push(item.into());
    }
    let section = Element::new("section", line).class("footnotes");
    let section = words::named(section, "footnotes", "");
    root.children.push(section.child(list).into());
    definitions
}

impl Notes {
    fn lift_definitions(&mut self, parent: &mut Element) {
        for child in parent.elements_mut() {
            self.lift_definitions(child);
        }
        let is_definition = |node: &mut Node| {
            node.element()
                .is_some_and(|element| element.tag == "div" && element.get(LABEL).is_some())
        };
        for node in parent.children.extract_if(.., is_definition) {
            if let Node::Element(mut definition) = node
                && let Some(label) = definition.take(LABEL)
            {
                self.all_bytes.push(definition.span.range());
                let entry = self.definitions.entry(label.to_lowercase());
                entry.or_insert(definition);
            }
        }
    }

    fn link_references(&mut self, parent: &mut Element, in_link: bool) {
        for element in parent.elements_mut() {
            let Some(label) = element.take(LABEL) else {
                self.link_references(element, in_link || element.tag == "a");
                continue;
            };
            let index = self.index_of(label.to_lowercase());
            self.used[index].references += 1;
            let (number, reference) = (index + 1, self.used[index].references);
            // A link cannot hold another.
            let link = if in_link {
                Element::new("span", element.line)
            } else {
                Element::new("a", element.line).with("href", format!("#fn:{number}"))
            };
            let link = link.with("id", format!("fnref:{number}:{reference}"));
            element.children = vec![link.saying(number.to_string()).into()];
        }
    }

    fn index_of(&mut self, label: String) -> usize {
        if let Some(&index) = self.index_by_label.get(&label) {
            return index;
        }
        self.index_by_label.insert(label.clone(), self.used.len());
        self.used.push(Used {
            label,
            references: 0,
        });
        self.used.len() - 1
    }
}

fn list_item(mut body: Element, number: usize, references: usize) -> Element {
    let line = body.line;
    if !body.children.last().is_some_and(|last| last.is("p")) {
        body.children.push(Element::new("p", line).into());
    }
    if let Some(Node::Element(paragraph)) = body.children.last_mut() {
        for reference in 1..=references {
            let back = Element::new("a", line)
                .with("href", format!("#fnref:{number}:{reference}"))
                .class("footnote-back")
                .saying("↩\u{fe0e}");
            let back = words::named(back, "back_to_reference", &number.to_string());
            paragraph.children.push(Node::text(" ", line));
            paragraph.children.push(back.into());
        }
    }
    Element::new("li", line)
        .spanning(body.span)
        .with("id", format!("fn:{number}"))
        .holding(body.children)
}
