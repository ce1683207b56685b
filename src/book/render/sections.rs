//! Carries out directives: collapsed, boxed and tinted sections, lead paragraphs and TL;DR boxes.

use super::components::take_bold_first_line;
use super::directives::Directive;
use crate::book::dom::{Element, Node};
use crate::diagnostic::{Diagnostic, Rule};
use std::mem::take;
use std::path::Path;

/// A directive that has not yet met the element that it is for.
struct Waiting {
    directive: Directive,
    line: usize,
}

/// A section that is still being filled. It ends at the next heading of its level or higher.
struct Section {
    directive: Directive,
    heading: Element,
    body: Vec<Node>,
}

/// Sorts one element's children into sections.
#[derive(Default)]
struct Sorter {
    done: Vec<Node>,
    /// From the outermost to the innermost.
    open: Vec<Section>,
    waiting: Option<Waiting>,
    misplaced: Vec<Waiting>,
}

pub fn apply_directives(parent: &mut Element, file: &Path, warnings: &mut Vec<Diagnostic>) {
    for child in parent.elements_mut() {
        apply_directives(child, file, warnings);
    }
    let is_directive = |child: &Node| matches!(child, Node::Comment(_));
    if !parent.children.iter().any(is_directive) {
        return;
    }
    let mut sorter = Sorter::default();
    for child in take(&mut parent.children) {
        let Node::Comment(comment) = &child else {
            sorter.add(child);
            continue;
        };
        match Directive::parse(&comment.text) {
            Ok(directive) => sorter.expect(directive, comment.line),
            Err(problem) => warnings.push(problem.at(file, comment.line)),
        }
    }
    sorter.close_sections(0);
    for unused in sorter.misplaced.into_iter().chain(sorter.waiting) {
        warnings.push(unused.warning(file));
    }
    parent.children = sorter.done;
}

impl Waiting {
    fn warning(&self, file: &Path) -> Diagnostic {
        let target = if self.directive.is_for_heading() {
            "a heading below the title"
        } else {
            "a paragraph, list or quote"
        };
        Diagnostic::warning(Rule::Directive, "this directive has nothing to apply to")
            .at(file, self.line)
            .help(format!("put it right before {target}"))
    }
}

impl Sorter {
    fn expect(&mut self, directive: Directive, line: usize) {
        let earlier = self.waiting.replace(Waiting { directive, line });
        self.misplaced.extend(earlier);
    }

    fn add(&mut self, node: Node) {
        let ended_level = node.element().and_then(level_ended_by);
        if let Some(level) = ended_level {
            self.close_sections(level);
        }
        if node.is_blank() {
            return self.push(node);
        }
        let Some(waiting) = self.waiting.take() else {
            return self.push(node);
        };
        let wants_heading = waiting.directive.is_for_heading();
        match node {
            Node::Element(heading) if wants_heading && heading.heading_level().is_some() => {
                self.open.push(Section {
                    directive: waiting.directive,
                    heading,
                    body: Vec::new(),
                });
            }
            Node::Element(block) if !wants_heading && block.is_block() && ended_level.is_none() => {
                let shaped = match waiting.directive {
                    Directive::Lead => lead(block),
                    _ => tldr_box(block),
                };
                self.push(shaped.into());
            }
            other => {
                self.misplaced.push(waiting);
                self.push(other);
            }
        }
    }

    fn push(&mut self, node: Node) {
        match self.open.last_mut() {
            Some(section) => section.body.push(node),
            None => self.done.push(node),
        }
    }

    /// Ends the open sections of heading level `level` and below.
    fn close_sections(&mut self, level: u8) {
        let is_ended = |section: &mut Section| section.heading.heading_level() >= Some(level);
        while let Some(section) = self.open.pop_if(is_ended) {
            let element = match section.directive {
                Directive::Collapse(text) => collapsed(section.heading, text, section.body),
                Directive::Tinted(badge) => tinted(section.heading, badge, section.body),
                _ => panel(section.heading, section.body),
            };
            self.push(element.into());
        }
    }
}

/// A heading ends the sections of its own level. The footnotes end them all.
fn level_ended_by(element: &Element) -> Option<u8> {
    if element.has_class("footnotes") {
        return Some(0);
    }
    element.heading_level()
}

fn content(body: Vec<Node>, line: usize) -> Element {
    Element::new("div", line)
        .class("details-content")
        .holding(body)
}

fn collapsed(mut heading: Element, description: Option<String>, body: Vec<Node>) -> Element {
    let line = heading.line;
    // A link inside the summary would be a control within a control, so it goes after it.
    let own_link = heading
        .children
        .pop_if(|last| matches!(last, Node::Element(link) if link.has_class("heading-link")));
    let mut summary = Element::new("summary", line).child(heading.class("summary-title"));
    if let Some(text) = description {
        summary = summary.child(
            Element::new("span", line)
                .class("summary-desc")
                .saying(text),
        );
    }
    let mut details = Element::new("details", line).child(summary);
    details.children.extend(own_link);
    details.child(content(body, line))
}

fn tinted(mut heading: Element, badge: Option<String>, mut body: Vec<Node>) -> Element {
    let line = heading.line;
    if let Some(text) = badge {
        let badge = Element::new("span", line).class("experimental-badge");
        let before_link = heading.children.len().saturating_sub(1);
        heading
            .children
            .insert(before_link, badge.saying(text).into());
    }
    body.insert(0, heading.into());
    Element::new("section", line)
        .class("enhancements-section")
        .holding(body)
}

fn panel(heading: Element, body: Vec<Node>) -> Element {
    let line = heading.line;
    Element::new("div", line)
        .class("expanded-panel")
        .child(heading.class("expanded-panel-header"))
        .child(content(body, line))
}

fn lead(block: Element) -> Element {
    if block.tag == "p" {
        return block.class("lead");
    }
    Element::new("div", block.line).class("lead").child(block)
}

fn tldr_box(mut block: Element) -> Element {
    let line = block.line;
    let mut tldr = Element::new("div", line).class("tldr");
    tldr.span = block.span;
    let mut own_title = None;
    if block.tag == "blockquote" {
        // A quote is how a README groups several paragraphs, and the box takes its place.
        own_title = take_bold_first_line(&mut block);
        tldr.children = block.children;
    } else {
        tldr.children.push(block.into());
    }
    let words = own_title.unwrap_or_else(|| vec![Node::text("TL;DR", line)]);
    let title = Element::new("div", line).class("tldr-title");
    tldr.children.insert(0, title.holding(words).into());
    tldr
}
