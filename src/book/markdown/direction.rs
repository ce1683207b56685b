//! Gives each block the direction of its first letter, in a document with right-to-left text.
//!
//! `dir="auto"` would not do: it passes over children that have a direction of their own, so the
//! bar of a quote would stay on the left of its Hebrew paragraphs.

use crate::book::dom::{Element, Node};

pub fn has_right_to_left(text: &str) -> bool {
    !text.is_ascii() && text.chars().any(is_right_to_left)
}

pub fn mark(root: &mut Element) {
    mark_below(root, None);
}

fn mark_below(parent: &mut Element, inherited: Option<&'static str>) {
    for element in parent.elements_mut() {
        // The writer's own choice holds for all that is inside.
        if element.get("dir").is_some_and(|own| own != "auto") {
            continue;
        }
        let mut direction = inherited;
        if takes_direction(element)
            && let Some(own) = direction_of(element)
            && Some(own) != inherited
        {
            element.set("dir", own);
            direction = Some(own);
        }
        mark_below(element, direction);
    }
}

fn takes_direction(element: &Element) -> bool {
    let tags = ["p", "ul", "ol", "dl", "blockquote", "table", "details"];
    tags.contains(&&*element.tag) || element.heading_level().is_some()
}

fn direction_of(element: &Element) -> Option<&'static str> {
    element.children.iter().find_map(|child| match child {
        Node::Text(text) => {
            let first = text.text.chars().find(|c| c.is_alphabetic())?;
            Some(if is_right_to_left(first) {
                "rtl"
            } else {
                "ltr"
            })
        }
        Node::Element(inner) => direction_of(inner),
        _ => None,
    })
}

/// By the blocks that Unicode sets aside for such scripts: Hebrew, Arabic and their kin.
fn is_right_to_left(c: char) -> bool {
    matches!(c,
        '\u{590}'..='\u{8ff}'
        | '\u{fb1d}'..='\u{fdff}'
        | '\u{fe70}'..='\u{fefc}'
        | '\u{10800}'..='\u{10fff}'
        | '\u{1e800}'..='\u{1efff}')
}
