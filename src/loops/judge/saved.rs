//! Lists the copies that runs have made of the user's files.

use super::tree::Tree;
use std::path::PathBuf;

/// The part of the saved folder that has the copies of git's hooks.
pub const HOOKS_FOLDER: &str = "git";

pub struct SavedFile {
    /// Where the user had it.
    pub path: String,
    pub copy: PathBuf,
    pub size: u64,
}

/// With those that were set aside, in any run, because their files were edited or destroyed.
pub fn files(tree: &Tree) -> Vec<SavedFile> {
    let entries = std::fs::read_dir(tree.saved_folder()).into_iter();
    let mut folders = Vec::from_iter(entries.flatten().flatten().map(|entry| entry.path()));
    folders.retain(|folder| folder.is_dir() && !folder.ends_with(HOOKS_FOLDER));
    let mut files = Vec::new();
    for folder in folders {
        for entry in walkdir::WalkDir::new(&folder).into_iter().flatten() {
            if let (Ok(file), Ok(path)) = (entry.metadata(), entry.path().strip_prefix(&folder))
                && file.is_file()
            {
                files.push(SavedFile {
                    path: path.to_string_lossy().into_owned(),
                    copy: entry.path().into(),
                    size: file.len(),
                });
            }
        }
    }
    files
}
