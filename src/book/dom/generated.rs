//! How a page holds generated content, such as a diagram or a formula, and how it is read back.
//!
//! A tree holds only the source: a code block, or the text `$x^2$`. Drawing is the last step before
//! a page is written, and reading a page undoes it. So all that compares a page with its document
//! sees the source alone, whichever renderer drew it.

use super::{Element, Node, Text};

/// Marks an element whose content is generated. Its value is the text that it stands for, if any.
pub const DRAWN: &str = "data-generated";

/// Marks an element that only wraps a drawing or its source.
pub const FRAME: &str = "data-frame";

/// The class of the `<span>` that holds a formula, with its dollar signs.
pub const FORMULA_CLASS: &str = "math";

pub fn is_formula(element: &Element) -> bool {
    element.tag == "span" && element.has_class(FORMULA_CLASS)
}

pub(super) fn is_generated(element: &Element) -> bool {
    element.get(DRAWN).is_some() || element.get(FRAME).is_some()
}

/// What takes the place of a generated element: its source, and what people typed into it.
pub(super) fn source_of(mut element: Element) -> Vec<Node> {
    let Some(source) = element.take(DRAWN) else {
        return element.children;
    };
    let mut nodes = vec![Text::new(source, element.line, element.span).into()];
    for block in element.blocks() {
        nodes.push(Node::Block(Box::new(block.clone())));
    }
    nodes
}
