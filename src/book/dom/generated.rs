//! The attributes by which a page marks generated content, such as a diagram or a formula.
//!
//! A tree holds only the source: a code block, or the text `$x^2$`. Drawing is the last step before
//! a page is written, and reading a page undoes it. So all that compares a page with its document
//! sees the source alone, whichever renderer drew it.

use super::Element;

/// Marks an element whose content is generated. Its value is the text that it stands for, if any.
pub const DRAWN: &str = "data-generated";

/// Marks an element that only wraps a drawing or its source.
pub const FRAME: &str = "data-frame";

/// In a tree that was read from a page, this holds the words of a drawing that was edited there.
pub const EDITED: &str = "data-edited";

/// The class of the `<span>` that holds a formula, with its dollar signs.
pub const FORMULA_CLASS: &str = "math";

pub fn is_formula(element: &Element) -> bool {
    element.tag == "span" && element.has_class(FORMULA_CLASS)
}

/// The words of a drawing that was edited in the page, if `element` stands for one.
pub fn edited_words(element: &Element) -> Option<&str> {
    element.get(EDITED)
}
