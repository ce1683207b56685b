//! The tree while it grows. It turns bytes of the prepared text into lines and spans of the saved
//! file, and holds the tree to its limits.

use super::limits::{MAX_DEPTH, Tally};
use super::prepared::Prepared;
use super::{CODE_TAGS, formulas};
use crate::book::dom::{Builder, Element, Handle, Text};
use crate::diagnostic::Result;
use std::ops::Range;
use std::path::Path;

pub struct Tree<'a> {
    pub builder: Builder<'a>,
    pub prepared: &'a Prepared,
    pub file: &'a Path,
    tally: Tally,
}

impl<'a> Tree<'a> {
    pub fn new(prepared: &'a Prepared, file: &'a Path) -> Self {
        Self {
            builder: Builder::new("main", MAX_DEPTH, file),
            prepared,
            file,
            tally: Tally::default(),
        }
    }

    pub fn new_element(&self, tag: &'static str, bytes: &Range<usize>) -> Element {
        Element::new(tag, self.prepared.line_at(bytes.start)).spanning(self.prepared.span(bytes))
    }

    pub fn new_text(&self, text: impl Into<String>, bytes: &Range<usize>) -> Text {
        let line = self.prepared.line_at(bytes.start);
        Text::new(text, line, self.prepared.span(bytes))
    }

    pub fn text(&mut self, text: &str, bytes: &Range<usize>) {
        let line = self.prepared.line_at(bytes.start);
        self.builder.text_at(text, line, self.prepared.span(bytes));
    }

    /// Inside a raw `<code>`, it stays text.
    pub fn formula(&mut self, typed: &str, bytes: &Range<usize>) -> Result<()> {
        if CODE_TAGS.iter().any(|tag| self.builder.is_inside(tag)) {
            self.text(typed, bytes);
            return Ok(());
        }
        self.add(formulas::element(self.new_text(typed, bytes)))
    }

    /// Adds an inline element that is already whole.
    pub fn add(&mut self, element: Element) -> Result<()> {
        self.tally.count(&element, self.file)?;
        self.builder.add(element.into());
        Ok(())
    }

    pub fn start(&mut self, element: Element) -> Result<()> {
        self.tally.count(&element, self.file)?;
        self.builder.start(element)
    }

    pub fn start_handle(&mut self, element: Element) -> Result<Handle> {
        self.tally.count(&element, self.file)?;
        self.builder.start_handle(element)
    }
}
