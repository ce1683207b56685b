//! Numbers footnotes in order of use, and lists them at the end with links back.

use crate::book::dom::{Element, Node};
use std::collections::HashMap;

#[derive(Default)]
struct Notes {
    defined: HashMap<String, Element>,
    /// For each label in use: its number, and how often it is referred to.
    used: HashMap<String, (usize, usize)>,
    order: Vec<String>,
}

pub fn gather(root: &mut Element) {
    let mut notes = Notes::default();
    notes.lift_definitions(root);
    notes.link_references(root, false);
    let mut items = Vec::new();
    // A note may refer to further notes, which lengthens the list.
    while let Some(label) = notes.order.get(items.len()).cloned() {
        let mut note = notes.defined.remove(&label).unwrap_or_default();
        notes.link_references(&mut note, false);
        items.push((label, note));
    }
    let items: Vec<Node> = items
        .into_iter()
        .map(|(label, note)| item(note, notes.used[&label]).into())
        .collect();
    if let Some(line) = items
        .first()
        .and_then(Node::element)
        .map(|first| first.line)
    {
        let list = Element::new("ol", line)
            .class("footnote-list")
            .holding(items);
        let section = Element::new("section", line)
            .class("footnotes")
            .with("aria-label", "Footnotes");
        root.children.push(section.child(list).into());
    }
}

impl Notes {
    fn lift_definitions(&mut self, parent: &mut Element) {
        parent.children.retain_mut(|child| {
            let Some(element) = child.element_mut() else {
                return true;
            };
            self.lift_definitions(element);
            let Some(label) = element.get("data-note").filter(|_| element.tag == "div") else {
                return true;
            };
            self.defined
                .entry(label.to_lowercase())
                .or_insert(std::mem::take(element));
            false
        });
    }

    fn link_references(&mut self, parent: &mut Element, in_link: bool) {
        for element in parent.elements_mut() {
            let Some(label) = element.take("data-note").map(|label| label.to_lowercase()) else {
                self.link_references(element, in_link || element.tag == "a");
                continue;
            };
            let (number, uses) = self.used.entry(label.clone()).or_insert_with(|| {
                self.order.push(label);
                (self.order.len(), 0)
            });
            *uses += 1;
            // A link cannot hold another.
            let link = match in_link {
                true => Element::new("span", element.line),
                false => Element::new("a", element.line).with("href", format!("#fn:{number}")),
            };
            element.children = vec![
                link.with("id", format!("fnref:{number}:{uses}"))
                    .saying(number.to_string())
                    .into(),
            ];
        }
    }
}

fn item(mut note: Element, (number, uses): (usize, usize)) -> Element {
    let line = note.line;
    if !note.children.last().is_some_and(|last| last.is("p")) {
        note.children.push(Element::new("p", line).into());
    }
    if let Some(last) = note.elements_mut().last() {
        for usage in 1..=uses {
            let back = Element::new("a", line).with("href", format!("#fnref:{number}:{usage}"));
            let back = back
                .class("footnote-back")
                .with("aria-label", format!("Back to reference {number}"));
            last.children
                .extend([Node::text(" ", line), back.saying("↩\u{fe0e}").into()]);
        }
    }
    Element::new("li", line)
        .with("id", format!("fn:{number}"))
        .holding(note.children)
}
