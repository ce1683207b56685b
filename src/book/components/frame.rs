//! The title and the contents, which `render` adds to every article without being asked.

use super::{Component, Part, Role};

pub const HEADER: Part = Part::new("article-header", Role::Wrapper);
pub const HEADING: Part = Part::new("article-title", Role::Decoration);
/// The heading of a document that has none. Its text may differ between checkouts.
pub const DERIVED_TITLE: Part = Part::new("derived-title", Role::Navigation);
pub const INLINE_CONTENTS: Part = Part::new("inline-toc", Role::Navigation);
pub const SIDEBAR: Part = Part::new("toc-sidebar", Role::Navigation);

pub static TITLE: Component = Component {
    parts: &[HEADER, HEADING, DERIVED_TITLE],
    ..Component::called("title")
};

pub static CONTENTS: Component = Component {
    parts: &[INLINE_CONTENTS, SIDEBAR],
    ..Component::called("table of contents")
};
