//! Bounds the size of a document's tree, since a small file can ask for a very large one.

use crate::book::dom::Element;
use crate::diagnostic::{Diagnostic, Result, Rule};
use std::path::Path;

/// In elements. A level of a list is two.
pub const MAX_DEPTH: usize = 200;

/// A heading costs the most memory, since it also has a link and entries in the contents.
const MAX_HEADINGS: usize = 100_000;
const MAX_ELEMENTS: usize = 2_000_000;

#[derive(Default)]
pub struct Tally {
    headings: usize,
    elements: usize,
}

impl Tally {
    pub fn count(&mut self, element: &Element, file: &Path) -> Result<()> {
        self.elements += 1;
        if element.heading_level().is_some() {
            self.headings += 1;
        }
        let excess = if self.headings > MAX_HEADINGS {
            format!("{MAX_HEADINGS} headings")
        } else if self.elements > MAX_ELEMENTS {
            format!("{MAX_ELEMENTS} paragraphs, cells, links and other elements")
        } else {
            return Ok(());
        };
        let message = format!("by this line, the file has more than {excess}");
        Err(Diagnostic::error(Rule::TooLarge, message)
            .at(file, element.line)
            .help("split it into several files, and publish them as a site with --out"))
    }
}
