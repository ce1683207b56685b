//! Writes edits into the user's Markdown files.

use super::dropped::{self, Dropped};
use crate::book::load::{Inputs, MarkdownFile, Project};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::{self, Change, Content, Writer};
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

pub struct Edit {
    /// As it was read.
    pub markdown: Arc<MarkdownFile>,
    /// With the file's own line ends.
    pub text: String,
}

/// Writes none if one of the files is read-only, or has changed since it was read.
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
        ensure_writable(change.path)?;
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

/// A file is replaced by a rename, which its own permissions would not stop.
fn ensure_writable(file: &Path) -> Result<()> {
    let is_read_only = file.metadata().is_ok_and(|it| it.permissions().readonly());
    if !is_read_only {
        return Ok(());
    }
    let message = "this file has to be edited, but it is read-only";
    let error = Diagnostic::error(Rule::ReadOnly, message).in_file(file);
    Err(error.help("make it writable, and run the command again"))
}

/// Removes the temporary files that a killed command left beside the Markdown or its copies.
pub fn remove_unfinished_edits(inputs: &Inputs) {
    let copies = inputs.project.root.join(dropped::FOLDER);
    let mut folders = HashSet::from([copies.as_path()]);
    for page in &inputs.pages {
        folders.insert(files::parent(&page.markdown.found.real));
    }
    for folder in folders {
        files::remove_temporary_files(folder);
    }
}

impl Edit {
    fn drops_a_line(&self) -> bool {
        let kept: HashSet<&str> = self.text.lines().collect();
        let mut old_lines = self.markdown.saved.text.lines();
        old_lines.any(|line| !kept.contains(line))
    }
}
