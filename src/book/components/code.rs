//! A block of code, with a header if its fence gives it a title.

use super::{Component, Part, Role, ThemeFiles};
use crate::book::dom::Element;
use std::mem::take;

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

fn is_code(element: &Element) -> bool {
    element.tag == "pre"
}

/// Whether it shows commands together with their output.
fn is_session(element: &Element) -> bool {
    match &*element.tag {
        "pre" => element.text().lines().any(|line| line.starts_with("$ ")),
        "code" => {
            let class = element.get("class").unwrap_or("");
            let languages = ["console", "session", "terminal"];
            languages.iter().any(|language| class.contains(language))
        }
        _ => false,
    }
}
