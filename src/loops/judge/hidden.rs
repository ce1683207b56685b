//! Sees the edits that `git update-index --assume-unchanged` or `--skip-worktree` hide from
//! `git status`. The checks see them, and the commit lacks them.

use crate::diagnostic::Result;
use crate::files::io_error;
use crate::git::{Git, STATUS};
use std::cell::RefCell;
use std::path::Path;
use std::time::SystemTime;

/// The files that the index tells git not to look at.
#[derive(Default)]
pub struct Hidden {
    /// When the index was written. Listing it again takes long in a large repository.
    listed_at: RefCell<Option<SystemTime>>,
    paths: RefCell<Vec<String>>,
}

impl Hidden {
    /// What git would print for `STATUS` if no file were hidden.
    pub fn status(&self, git: &Git, git_folder: &Path, top: &Path) -> Result<Vec<u8>> {
        let index = git_folder.join("index");
        let written = index.metadata().and_then(|index| index.modified()).ok();
        if written != *self.listed_at.borrow() {
            self.paths.replace(list(git, top)?);
            self.listed_at.replace(written);
        }
        let paths = self.paths.borrow();
        let (Some(written), false) = (written, paths.is_empty()) else {
            return git.bytes(&STATUS);
        };

        // The user's own index keeps its marks.
        let name = format!("ralph-unhidden-{}", std::process::id());
        let copy = git_folder.join(name);
        copy_index(&index, &copy, written).map_err(|error| io_error("write", &copy, &error))?;
        let git = git.with_index(&copy);
        let status = unmark(&git, &paths).and_then(|()| git.bytes(&STATUS));
        let _ = std::fs::remove_file(&copy);
        status
    }
}

/// Git goes by the index's time to tell which files it has to read again.
fn copy_index(index: &Path, copy: &Path, written: SystemTime) -> std::io::Result<()> {
    std::fs::copy(index, copy)?;
    let file = std::fs::File::options().write(true).open(copy)?;
    file.set_modified(written)
}

/// Takes the marks out of the index that `git` uses, which has to be a copy.
pub fn reveal(git: &Git, top: &Path) -> Result<()> {
    unmark(git, &list(git, top)?)
}

fn unmark(git: &Git, paths: &[String]) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let input = paths.join("\0") + "\0";
    for flag in ["--no-assume-unchanged", "--no-skip-worktree"] {
        git.feed(&["update-index", flag, "-z", "--stdin"], input.as_bytes())?;
    }
    Ok(())
}

fn list(git: &Git, top: &Path) -> Result<Vec<String>> {
    let mut hidden = Vec::new();
    for entry in git.paths(&["ls-files", "-v", "-z"])? {
        // A name that is not UTF-8 could not be handed back to git.
        if let Some(("h" | "S" | "s", path)) = entry.split_once(' ')
            && !path.contains(char::REPLACEMENT_CHARACTER)
        {
            hidden.push(path.to_owned());
        }
    }
    // A sparse checkout marks the files that it leaves out in the same way.
    let sparse = ["config", "--bool", "core.sparseCheckout"];
    if !hidden.is_empty() && git.text(&sparse).as_deref() == Some("true") {
        hidden.retain(|path| top.join(path).exists());
    }
    Ok(hidden)
}
