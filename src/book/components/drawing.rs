//! Diagrams and formulas. A tree holds only their source, and `render` draws them last.

use super::{Component, ThemeFiles};
use crate::book::dom::{Element, generated};

pub static DIAGRAM: Component = Component {
    theme_files: &[
        ThemeFiles {
            name: "enlarge",
            are_needed_for: is_diagram,
        },
        ThemeFiles {
            name: "enlarge-diagram",
            are_needed_for: is_diagram,
        },
        // Its source stands in a fold.
        ThemeFiles {
            name: "folds",
            are_needed_for: is_diagram,
        },
        ThemeFiles {
            name: "diagram",
            are_needed_for: is_diagram,
        },
    ],
    ..Component::called("diagram")
};

pub static FORMULA: Component = Component {
    theme_files: &[ThemeFiles {
        name: "math",
        are_needed_for: is_formula,
    }],
    ..Component::called("formula")
};

fn is_diagram(element: &Element) -> bool {
    element.has_class("language-mermaid")
}

fn is_formula(element: &Element) -> bool {
    element.has_class(generated::FORMULA_CLASS) || element.has_class("language-math")
}
