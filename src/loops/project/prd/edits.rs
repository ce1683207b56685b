//! Tells a running loop which changes of the PRD came from `ralph prd`, and so are the user's.

use crate::diagnostic::Result;
use crate::files;
use crate::loops::project::RUNS_FOLDER;
use std::path::{Path, PathBuf};

/// The PRD's text before an edit, and after it.
pub type Edit = (String, String);

fn file_in(root: &Path) -> PathBuf {
    root.join(RUNS_FOLDER).join("prd-edits.json")
}

pub fn note(root: &Path, edit: Edit) -> Result<()> {
    let mut edits = noted(root);
    edits.push(edit);
    files::write_atomic(
        &file_in(root),
        &serde_json::to_vec(&edits).unwrap_or_default(),
    )
}

pub fn noted(root: &Path) -> Vec<Edit> {
    let json = std::fs::read(file_in(root)).unwrap_or_default();
    serde_json::from_slice(&json).unwrap_or_default()
}

/// They hold only for the run during which they were made.
pub fn forget(root: &Path) {
    let _ = std::fs::remove_file(file_in(root));
}
