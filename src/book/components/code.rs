//! A block of code, with a header if its fence gives it a title.

use super::{Component, Part, Role, ThemeFiles};
use crate::book::dom::Element;
use std::mem::take;
use std::ops::RangeInclusive;

/// On a `<code>`, this attribute lists the lines that stand out, such as `1 3-5`.
pub const MARKED_LINES: &str = "data-marked";

pub const BLOCK: Part = Part::new("code-block", Role::Wrapper);
pub const HEADER: Part = Part::new("code-block-header", Role::Label);

pub static CODE: Component = Component {
    reshape: Some(reshape),
    parts: &[BLOCK, HEADER],
    theme_files: &[
        ThemeFiles {
            name: "clipboard",
            are_needed_for: is_code,
        },
        ThemeFiles {
            name: "session",
            are_needed_for: is_session,
        },
        ThemeFiles {
            name: "code",
            are_needed_for: is_code,
        },
        ThemeFiles {
            name: "marked-lines",
            are_needed_for: |code| code.get(MARKED_LINES).is_some(),
        },
    ],
    ..Component::called("code block")
};

fn reshape(pre: &mut Element) {
    if !is_code(pre) {
        return;
    }
    let mut block = BLOCK.element("div", pre.line);
    if let Some(title) = pre.take("data-title") {
        let label = Element::new("span", pre.line).saying(title);
        block = block.child(HEADER.element("div", pre.line).child(label));
    }
    // What scrolls must take the focus, or a keyboard cannot scroll it.
    *pre = block.child(take(pre).with("tabindex", "0"));
}

/// Whether the header of a code block says more than its language.
pub fn has_title(block: &Element) -> bool {
    let Some(header) = block.elements().find(|child| HEADER.is(child)) else {
        return false;
    };
    let language = format!("language-{}", header.text());
    block.find(&|code| code.has_class(&language)).is_none()
}

/// Reads the value of [`MARKED_LINES`]. The first line is 1.
pub fn marked_lines(list: &str) -> Vec<RangeInclusive<usize>> {
    let mut ranges = Vec::new();
    for range in list.split(' ') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        if let (Ok(first), Ok(last)) = (first.parse(), last.parse()) {
            ranges.push(first..=last);
        }
    }
    ranges
}

fn is_code(element: &Element) -> bool {
    element.tag == "pre"
}

/// Whether it shows commands together with their output.
fn is_session(element: &Element) -> bool {
    match &*element.tag {
        "pre" => {
            let code = element.text();
            code.starts_with(">>> ") || code.lines().any(|line| line.starts_with("$ "))
        }
        "code" => {
            let class = element.get("class").unwrap_or("");
            let languages = ["console", "session", "terminal"];
            languages.iter().any(|language| class.contains(language))
        }
        _ => false,
    }
}
