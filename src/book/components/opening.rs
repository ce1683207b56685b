//! Two ways to make one block stand out: a lead paragraph, and a TL;DR box.

use super::callout::take_bold_first_line;
use super::directives::{Directive, Following};
use super::{Component, Part, Role};
use crate::book::dom::Element;
use crate::book::words;

const BEFORE_BLOCK: &str = "a paragraph, list or quote";

const LEAD_BOX: Part = Part::new("lead", Role::Box);
const TLDR_BOX: Part = Part::new("tldr", Role::Box);
const TLDR_TITLE: Part = Part::new("tldr-title", Role::Title);

pub static LEAD: Component = Component {
    directive: Some(Directive {
        name: "lead",
        takes_text: false,
        stands_before: BEFORE_BLOCK,
        build: lead,
    }),
    parts: &[LEAD_BOX],
    ..Component::called("lead paragraph")
};

pub static TLDR: Component = Component {
    directive: Some(Directive {
        name: "tldr",
        takes_text: false,
        stands_before: BEFORE_BLOCK,
        build: tldr,
    }),
    parts: &[TLDR_BOX, TLDR_TITLE],
    ..Component::called("TL;DR")
};

fn lead(following: &mut Following, _text: Option<String>) -> Option<Element> {
    let block = following.take_block()?;
    if block.tag == "p" {
        return Some(block.class(LEAD_BOX.class));
    }
    Some(LEAD_BOX.element("div", block.line).child(block))
}

fn tldr(following: &mut Following, _text: Option<String>) -> Option<Element> {
    let mut block = following.take_block()?;
    let line = block.line;
    let mut tldr = TLDR_BOX.element("div", line).spanning(block.span);
    let mut bold_line = None;
    if block.tag == "blockquote" {
        // A quote is how a README groups several paragraphs, and the box takes its place.
        bold_line = take_bold_first_line(&mut block);
        tldr.children = block.children;
    } else {
        tldr.children.push(block.into());
    }
    let title = TLDR_TITLE.element("div", line);
    let title = match bold_line {
        Some(bold) => title.holding(bold),
        None => words::labelled(title, "tldr"),
    };
    tldr.children.insert(0, title.into());
    Some(tldr)
}
