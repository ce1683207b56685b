//! Writes edits into the user's Markdown files.

use super::dropped::{self, Dropped};
use crate::book::drift::file_blocks;
use crate::book::load::{Inputs, MarkdownFile, Project};
use crate::diagnostic::Result;
use crate::files::{Change, Content, Writer};
use std::collections::HashSet;
use std::sync::Arc;

pub struct Edit {
    /// As it was read.
    pub markdown: Arc<MarkdownFile>,
    /// With the file's own line ends.
    pub text: String,
}

/// The edits that make each `file=` block show its file.
pub fn refreshed_blocks(inputs: &Inputs) -> Result<Vec<Edit>> {
    let mut edits = Vec::new();
    for markdown in inputs.pages.iter().map(|page| &page.markdown) {
        if !markdown.stale_blocks.is_empty() {
            let (saved, stale) = (&markdown.saved, &markdown.stale_blocks);
            edits.push(Edit {
                text: file_blocks::refreshed(saved, stale, &markdown.file)?,
                markdown: Arc::clone(markdown),
            });
        }
    }
    Ok(edits)
}

/// Writes none if one of the files has changed since it was read.
pub fn write_edits(project: &Project, edits: &[Edit]) -> Result<Vec<Dropped>> {
    let writer = Writer::within(&project.root);
    let encode = |edit: &Edit| edit.markdown.saved.encoding.encode(&edit.text);
    let contents: Vec<Vec<u8>> = edits.iter().map(encode).collect();
    let mut changes = Vec::new();
    for (edit, bytes) in edits.iter().zip(&contents) {
        let change = Change {
            path: &edit.markdown.file,
            seen: edit.markdown.saved.snapshot,
            content: Content::Bytes(bytes),
            back_up: false,
        };
        writer.check(&change)?;
        changes.push(change);
    }
    let mut saved = Vec::new();
    for (edit, change) in edits.iter().zip(changes) {
        if edit.drops_a_line() {
            let file = &edit.markdown.found;
            saved.extend(dropped::save(project, &file.real, &file.path)?);
        }
        writer.apply(&change)?;
    }
    Ok(saved)
}

impl Edit {
    fn drops_a_line(&self) -> bool {
        let kept: HashSet<&str> = self.text.lines().collect();
        let mut old_lines = self.markdown.saved.text.lines();
        old_lines.any(|line| !kept.contains(line))
    }
}
