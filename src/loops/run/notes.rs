//! The notes that `ralph tell` leaves for the next iteration: one file each, until it is delivered.

use crate::diagnostic::Result;
use crate::files::{self, io_error};
use crate::git;
use jiff::Timestamp;
use std::fs;
use std::path::{Path, PathBuf};

const ENDING: &str = "note";

#[derive(Clone, PartialEq, Eq)]
pub struct Note {
    file: PathBuf,
    pub text: String,
}

pub fn leave(root: &Path, text: &str) -> Result<()> {
    let folder = folder(root);
    fs::create_dir_all(&folder).map_err(|error| io_error("write", &folder, &error))?;
    let (time, process) = (Timestamp::now().as_nanosecond(), std::process::id());
    let file = folder.join(format!("{time}-{process}.{ENDING}"));
    files::write_atomic(&file, text.as_bytes())
}

/// Oldest first.
pub fn waiting(root: &Path) -> Vec<Note> {
    let mut notes = Vec::new();
    for entry in fs::read_dir(folder(root)).into_iter().flatten().flatten() {
        let file = entry.path();
        if file.extension().is_some_and(|ending| ending == ENDING) {
            let text = files::lenient_text(&file);
            notes.push(Note { file, text });
        }
    }
    notes.sort_by(|one, other| one.file.cmp(&other.file));
    notes
}

impl Note {
    pub fn remove(&self) -> Result<()> {
        fs::remove_file(&self.file).map_err(|error| io_error("remove", &self.file, &error))
    }
}

/// In the git folder, an agent that cleans the working tree cannot sweep them away.
fn folder(root: &Path) -> PathBuf {
    match git::own_folder(root) {
        Some(git_folder) => git_folder.join("ralph-notes"),
        None => root.join(".ralph/notes"),
    }
}
