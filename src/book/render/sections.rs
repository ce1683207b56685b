//! Carries out directives: collapsed, boxed and tinted sections, lead paragraphs and TL;DR boxes.

use super::components::bold_first_line;
use super::directives::Directive;
use crate::book::dom::{Element, Node};
use crate::diagnostic::{Diagnostic, Rule};
use std::path::Path;

/// A section that is still being filled. It ends at the next heading of its level or higher.
struct Section {
    directive: Directive,
    heading: Element,
    body: Vec<Node>,
}

pub fn apply_directives(parent: &mut Element, file: &Path, warnings: &mut Vec<Diagnostic>) {
    parent
        .elements_mut()
        .for_each(|child| apply_directives(child, file, warnings));
    if !parent
        .children
        .iter()
        .any(|child| matches!(child, Node::Comment(_)))
    {
        return;
    }
    let mut open: Vec<Section> = Vec::new();
    let mut waiting: Option<(Directive, usize)> = None;
    for mut child in std::mem::take(&mut parent.children) {
        if let Node::Comment(comment) = &child {
            match Directive::parse(&comment.text) {
                Ok(directive) => warnings.extend(
                    waiting
                        .replace((directive, comment.line))
                        .map(|old| misplaced(&old, file)),
                ),
                Err(problem) => warnings.push(problem.at(file, comment.line)),
            }
            continue;
        }
        let level = child.element().and_then(|element| {
            element
                .heading_level()
                .or(element.has_class("footnotes").then_some(0))
        });
        close(&mut open, level.unwrap_or(u8::MAX), parent);
        match (waiting.take_if(|_| !child.is_blank()), child.element_mut()) {
            (Some((directive, _)), Some(heading))
                if directive.is_for_heading() && heading.heading_level().is_some() =>
            {
                open.push(Section {
                    directive,
                    heading: std::mem::take(heading),
                    body: Vec::new(),
                });
                continue;
            }
            (Some((directive, _)), Some(block))
                if !directive.is_for_heading() && block.is_block() && level.is_none() =>
            {
                *block = set_off(std::mem::take(block), &directive);
            }
            (unused, _) => warnings.extend(unused.map(|unused| misplaced(&unused, file))),
        }
        open.last_mut()
            .map_or(&mut parent.children, |section| &mut section.body)
            .push(child);
    }
    close(&mut open, 0, parent);
    warnings.extend(waiting.map(|unused| misplaced(&unused, file)));
}

fn misplaced((directive, line): &(Directive, usize), file: &Path) -> Diagnostic {
    let target = if directive.is_for_heading() {
        "a heading below the title"
    } else {
        "a paragraph, list or quote"
    };
    Diagnostic::warning(Rule::Directive, "this directive has nothing to apply to")
        .at(file, *line)
        .help(format!("put it right before {target}"))
}

fn close(open: &mut Vec<Section>, level: u8, parent: &mut Element) {
    while let Some(section) = open.pop_if(|section| section.heading.heading_level() >= Some(level))
    {
        open.last_mut()
            .map_or(&mut parent.children, |outer| &mut outer.body)
            .push(wrapped(section).into());
    }
}

fn wrapped(
    Section {
        directive,
        mut heading,
        mut body,
    }: Section,
) -> Element {
    let line = heading.line;
    let new = |tag, class| Element::new(tag, line).class(class);
    match directive {
        Directive::Collapse(description) => {
            // A link inside the summary would be a control within a control, so it goes after it.
            let link = heading.children.pop_if(|last| {
                last.element()
                    .is_some_and(|link| link.has_class("heading-link"))
            });
            let description = description.map(|text| new("span", "summary-desc").saying(text));
            let summary = Element::new("summary", line).child(heading.class("summary-title"));
            let details = Element::new("details", line)
                .child(description.into_iter().fold(summary, Element::child));
            link.into_iter()
                .fold(details, Element::child)
                .child(new("div", "details-content").holding(body))
        }
        Directive::Tinted(badge) => {
            let before_link = heading.children.len().saturating_sub(1);
            let badge = badge.map(|text| new("span", "experimental-badge").saying(text).into());
            heading.children.splice(before_link..before_link, badge);
            body.insert(0, heading.into());
            new("section", "enhancements-section").holding(body)
        }
        _ => new("div", "expanded-panel")
            .child(heading.class("expanded-panel-header"))
            .child(new("div", "details-content").holding(body)),
    }
}

fn set_off(mut block: Element, directive: &Directive) -> Element {
    let line = block.line;
    if *directive == Directive::Lead {
        return if block.tag == "p" {
            block.class("lead")
        } else {
            Element::new("div", line).class("lead").child(block)
        };
    }
    // A quote is how a README groups several paragraphs, and the box takes its place.
    let title = (block.tag == "blockquote")
        .then(|| bold_first_line(&mut block))
        .flatten();
    let mut body = if block.tag == "blockquote" {
        block.children
    } else {
        vec![block.into()]
    };
    let title = title.unwrap_or_else(|| vec![Node::text("TL;DR", line)]);
    body.insert(
        0,
        Element::new("div", line)
            .class("tldr-title")
            .holding(title)
            .into(),
    );
    Element::new("div", line).class("tldr").holding(body)
}
