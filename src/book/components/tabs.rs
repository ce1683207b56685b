//! Tabs: sections or code blocks of which a reader sees one at a time.
//!
//! The markup has them one under another, each with its label, which is how they show without
//! script and on paper. The theme's script adds the row of buttons.

use super::directives::{Directive, Following};
use super::{Component, Part, Role, ThemeFiles, code};
use crate::book::dom::{Element, Node};
use std::mem::take;

/// An element with this attribute asks to be a group of tabs. Each code block in it starts a tab,
/// and so does each child with the attribute [`MEMBER`], whose own first child is its label.
pub const GROUP: &str = "data-tabs";
pub const MEMBER: &str = "data-tab";
/// The value of [`MEMBER`] for a tab that shows until the reader has chosen.
pub const SELECTED: &str = "selected";

const TABS_BOX: Part = Part::new("tabs", Role::Wrapper);
const TAB: Part = Part::new("tab", Role::Box);
const SELECTED_TAB: Part = Part::new("tab-selected", Role::Box);
const LABEL: Part = Part::new("tab-label", Role::Title);
const BODY: Part = Part::new("tab-body", Role::Body);

pub static TABS: Component = Component {
    directive: Some(Directive {
        name: "tabs",
        takes_text: false,
        stands_before: "headings of one level, or code blocks that have titles",
        build,
    }),
    reshape: Some(reshape),
    parts: &[TABS_BOX, TAB, SELECTED_TAB, LABEL, BODY],
    theme_files: &[ThemeFiles {
        name: "tabs",
        are_needed_for: |element| TABS_BOX.is(element),
    }],
    ..Component::called("group of tabs")
};

fn build(following: &mut Following, _text: Option<String>) -> Option<Element> {
    let mut tabs = from_sections(following);
    if tabs.is_empty() {
        tabs = from_code_blocks(following);
    }
    let line = tabs.first()?.element()?.line;
    Some(TABS_BOX.element("div", line).holding(tabs))
}

fn from_sections(following: &mut Following) -> Vec<Node> {
    let mut tabs = Vec::new();
    let level = following.next_element().and_then(Element::heading_level);
    while following.next_element().and_then(Element::heading_level) == level
        && let Some(section) = following.take_section()
    {
        let line = section.heading.line;
        tabs.push(tab(Some(section.heading), section.body, line).into());
    }
    tabs
}

/// Blocks that go by their languages make tabs too, but do not join those that have titles.
fn from_code_blocks(following: &mut Following) -> Vec<Node> {
    let needs_title = following.next_element().is_some_and(code::has_title);
    let belongs = |block: &Element| {
        code::BLOCK.is(block)
            && block.elements().any(|child| code::HEADER.is(child))
            && (code::has_title(block) || !needs_title)
    };
    let mut tabs = Vec::new();
    while let Some(block) = following.take_element(belongs) {
        let line = block.line;
        tabs.push(tab(None, vec![block.into()], line).into());
    }
    tabs
}

fn reshape(group: &mut Element) {
    if group.take(GROUP).is_none() {
        return;
    }
    group.set("class", TABS_BOX.class);
    for mut child in take(&mut group.children) {
        match &mut child {
            Node::Element(member) if member.get(MEMBER).is_some() => {
                *member = from_member(take(member))
            }
            Node::Element(block) if code::BLOCK.is(block) => {
                let line = block.line;
                *block = tab(None, vec![take(block).into()], line);
            }
            _ => {}
        }
        group.children.push(child);
    }
}

fn from_member(mut member: Element) -> Element {
    let mut nodes = take(&mut member.children).into_iter();
    let label = nodes
        .next()
        .and_then(|mut label| label.element_mut().map(take));
    let tab = tab(label, nodes.collect(), member.line).spanning(member.span);
    if member.get(MEMBER) == Some(SELECTED) {
        return tab.class(&format!("{} {}", TAB.class, SELECTED_TAB.class));
    }
    tab
}

/// A tab with no label goes by the header of its code block.
fn tab(label: Option<Element>, body: Vec<Node>, line: usize) -> Element {
    let mut tab = TAB.element("div", line);
    tab.children
        .extend(label.map(|label| label.class(LABEL.class).into()));
    tab.child(BODY.element("div", line).holding(body))
}
