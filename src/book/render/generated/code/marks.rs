//! Marks the lines of code that a fence asks to stand out.

use crate::book::components::code::{MARKED_LINES, marked_lines};
use crate::book::dom::{Element, Node, escape_into};

/// Like colours, the marks are spans that reading a page leaves out.
pub fn mark_lines(code: &mut Element) {
    let Some(marked) = code.get(MARKED_LINES).map(marked_lines) else {
        return;
    };
    let mut html = String::new();
    match code.children.as_slice() {
        [Node::Markup(coloured)] => html.push_str(coloured),
        [Node::Text(plain)] => escape_into(&mut html, &plain.text, false),
        // One that holds a kept block stays as it is.
        _ => return,
    }
    let mut lines = Vec::new();
    for (index, line) in html.split('\n').enumerate() {
        if marked.iter().any(|range| range.contains(&(index + 1))) {
            lines.push(format!("<span class=\"token-marked\">{line}</span>"));
        } else {
            lines.push(line.into());
        }
    }
    code.children = vec![Node::Markup(lines.join("\n"))];
}
