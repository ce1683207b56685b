//! Turns each quote that `boxes` wrote into the element that its component is built from.

use super::markers::{TAG, alert_for};
use crate::book::components::{callout, tabs};
use crate::book::dom::{Element, Node, Span};
use std::mem::take;

/// What the first line of a rewritten quote says.
struct Head {
    shape: String,
    name: String,
    flags: Vec<String>,
    title: Vec<Node>,
}

pub fn from_quotes(parent: &mut Element) {
    let mut last_group = None;
    for mut node in take(&mut parent.children) {
        let mut tab_head = None;
        if let Node::Element(element) = &mut node {
            let head = Head::take_from(element);
            from_quotes(element);
            if let Some(mut head) = head {
                head.reshape(element);
                tab_head = Some(head).filter(|head| head.shape == "tab");
            }
        }
        let Some(head) = tab_head else {
            if !node.is_blank() {
                last_group = None;
            }
            // The comment that stands for a closing line has done its work, which is to be spanned.
            if words_of(&node).is_none() {
                parent.children.push(node);
            }
            continue;
        };
        if last_group.is_none() || head.has("new") {
            last_group = Some(parent.children.len());
            let line = node.element().map_or(1, |tab| tab.line);
            let group = Element::new("div", line).with(tabs::GROUP, "");
            parent.children.push(group.into());
        }
        if let Some(group) = last_group.and_then(|index| parent.children[index].element_mut()) {
            group.children.push(node);
        }
    }
}

/// What follows the tag, if `node` is one of the comments that `boxes` wrote.
fn words_of(node: &Node) -> Option<&str> {
    match node {
        Node::Comment(comment) => comment.text.strip_prefix(TAG)?.strip_prefix(' '),
        _ => None,
    }
}

impl Head {
    fn take_from(quote: &mut Element) -> Option<Self> {
        let heading = quote.children.first_mut()?.element_mut()?;
        if quote.tag != "blockquote" || heading.tag != "h6" {
            return None;
        }
        let mut words = words_of(heading.children.first()?)?
            .split(' ')
            .map(String::from);
        let head = Self {
            shape: words.next()?,
            name: words.next()?,
            flags: words.collect(),
            title: heading.children.split_off(1),
        };
        quote.children.remove(0);
        Some(head)
    }

    fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|one| one == flag)
    }

    fn reshape(&mut self, quote: &mut Element) {
        let line = quote.line;
        let title = match self.shape.as_str() {
            "callout" => {
                quote.set(callout::ALERT, alert_for(&self.name).unwrap_or("Note"));
                Element::new("p", line).child(self.title_in("strong", line))
            }
            "fold" => {
                quote.tag = "details".into();
                if self.has("open") {
                    quote.set("open", "");
                }
                self.title_in("summary", line)
            }
            "tab" => {
                quote.tag = "div".into();
                quote.set(
                    tabs::MEMBER,
                    if self.has("select") {
                        tabs::SELECTED
                    } else {
                        ""
                    },
                );
                self.title_in("div", line)
            }
            _ => {
                quote.tag = "div".into();
                return quote.set(tabs::GROUP, "");
            }
        };
        quote.children.insert(0, title.into());
    }

    /// The title that was typed, or else the box's name with a capital.
    fn title_in(&mut self, tag: &'static str, line: usize) -> Element {
        let mut nodes = take(&mut self.title);
        if nodes.is_empty() && !self.has("untitled") {
            let mut name = self.name.to_lowercase();
            if let Some(initial) = name.get_mut(..1) {
                initial.make_ascii_uppercase();
            }
            nodes.push(Node::text(name, line));
        }
        let span = nodes
            .iter()
            .map(Node::span)
            .fold(Span::default(), Span::joined);
        Element::new(tag, line).spanning(span).holding(nodes)
    }
}
