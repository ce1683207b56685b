//! Bounds the size of a document's tree, since a small file can ask for a very large one.
//!
//! A rebuild holds the old page beside the new one. At these limits, the two fit in 2 GB.

use crate::book::dom::{Element, newlines};
use crate::diagnostic::{Diagnostic, Result, Rule};
use std::path::Path;

/// In elements. A level of a list is two.
pub const MAX_DEPTH: usize = 200;

/// A heading costs the most memory, since it also has a link and entries in the contents.
const MAX_HEADINGS: usize = 100_000;
const MAX_ELEMENTS: usize = 500_000;
const MAX_LINES: usize = 2_000_000;

const SPLIT_IT: &str = "split it into several files, and publish them as a site with --out";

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
            .help(SPLIT_IT))
    }
}

/// The parser takes memory for every line before it gives its first element.
pub fn check_lines(text: &str, file: &Path) -> Result<()> {
    if newlines(text) <= MAX_LINES {
        return Ok(());
    }
    let message = format!("this file has more than {MAX_LINES} lines");
    Err(Diagnostic::error(Rule::TooLarge, message)
        .in_file(file)
        .help(SPLIT_IT))
}

/// The theme adds elements to a document's own, such as a header to each code block. `parts` are
/// the trees that make up the page.
pub fn check_page<'a>(parts: impl IntoIterator<Item = &'a Element>, file: &Path) -> Result<()> {
    let mut elements = 0;
    for part in parts {
        part.visit(&mut |_| elements += 1);
    }
    if elements <= MAX_ELEMENTS {
        return Ok(());
    }
    let message = format!("this file's page would have more than {MAX_ELEMENTS} elements");
    Err(Diagnostic::error(Rule::TooLarge, message)
        .in_file(file)
        .help(SPLIT_IT))
}
