//! Puts other versions of some files in the working tree, and puts the user's own back.
//!
//! At every moment each file is either as it was, or as the experiment wants it, and the notebook
//! has a copy of both. So a file that is neither was changed by somebody else, and is never lost.
//! The index and HEAD are not touched.

use super::disk;
use super::leftovers::Uncommitted;
use super::notebook::Notebook;
use crate::diagnostic::Result;
use crate::files::io_error;
use crate::git::{Content, Git, Version};
use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// A copy of some files needs none of what these settings add to an index.
pub const WHOLE_INDEX: [&str; 8] = [
    "-c",
    "core.sparseCheckout=false",
    "-c",
    "core.splitIndex=false",
    "-c",
    "core.fsmonitor=false",
    "-c",
    "core.hooksPath=/dev/null",
];

#[derive(Clone, PartialEq, Eq)]
pub struct Replacement {
    pub file: PathBuf,
    /// The folder of the submodule that has the version, or empty.
    pub repository: PathBuf,
    /// `None` takes the file away.
    pub version: Option<Version>,
}

pub fn apply(notebook: &mut Notebook, replacements: &[Replacement]) -> Result<()> {
    let top = &notebook.top;
    write_versions(notebook, replacements)?;
    let mut files = Vec::new();
    for Replacement { file, .. } in replacements {
        if let Some(path) = disk::find(top, file) {
            let copy = notebook.before().join(file);
            disk::copy(&path, &copy).map_err(|error| io_error("copy", &path, &error))?;
        }
        files.push(file.as_path());
    }
    notebook.note_swapped(&head(top), &files)?;

    let during = notebook.during();
    for file in removals_first(&during, files) {
        let changed = match disk::find(&during, file) {
            Some(source) => disk::replace(top, file, &source),
            None => disk::remove(top, file),
        };
        changed.map_err(|error| io_error("swap", &top.join(file), &error))?;
    }
    Ok(())
}

/// Git writes them, so that they get the line ends, filters and modes of a real checkout.
fn write_versions(notebook: &Notebook, replacements: &[Replacement]) -> Result<()> {
    let mut entries: HashMap<&Path, Vec<u8>> = HashMap::new();
    for Replacement {
        file,
        repository,
        version,
    } in replacements
    {
        let Some(Version { mode, content }) = version else {
            continue;
        };
        let id = match content {
            Content::Stored(id) => id.clone(),
            Content::Assembled(text) => Git::at(&notebook.top.join(repository))
                .feed(&["hash-object", "-w", "--stdin"], text.as_bytes())?,
        };
        let inner = file.strip_prefix(repository).unwrap_or(file);
        let entries = entries.entry(repository).or_default();
        entries.extend(format!("{mode} {id}\t").bytes());
        entries.extend(inner.as_os_str().as_encoded_bytes());
        entries.push(0);
    }
    for (number, (repository, entries)) in entries.into_iter().enumerate() {
        let index = notebook.folder.join(format!("index-{number}"));
        let git = Git::at(&notebook.top.join(repository)).with_index(&index);
        let add = ["update-index", "-z", "--index-info"];
        git.feed(&[&WHOLE_INDEX[..], &add].concat(), &entries)?;
        let prefix = format!(
            "--prefix={}",
            notebook.during().join(repository).join("").display()
        );
        git.bytes(&[&WHOLE_INDEX[..], &["checkout-index", "--all", &prefix]].concat())?;
    }
    Ok(())
}

fn head(top: &Path) -> String {
    Git::at(top).resolve("HEAD").unwrap_or_default()
}

/// A file may have to make way for a folder of the same name, or a folder for a file.
fn removals_first<'a>(source: &Path, mut files: Vec<&'a Path>) -> Vec<&'a Path> {
    files.sort_by_cached_key(|file| disk::find(source, file).is_some());
    files
}

#[derive(PartialEq)]
enum State {
    AsBefore,
    Swapped,
    Edited,
}

fn state(notebook: &Notebook, file: &Path) -> io::Result<State> {
    disk::remove_unfinished(&notebook.top, file)?;
    if disk::is_same(&notebook.top, &notebook.before(), file)? {
        Ok(State::AsBefore)
    } else if disk::is_same(&notebook.top, &notebook.during(), file)? {
        Ok(State::Swapped)
    } else {
        Ok(State::Edited)
    }
}

/// Puts every file back. What the command made of one is set aside.
pub fn undo(notebook: &mut Notebook) -> Result<()> {
    let top = notebook.top.clone();
    let (_, files) = notebook.swapped()?;
    for file in removals_first(
        &notebook.before(),
        files.iter().map(PathBuf::as_path).collect(),
    ) {
        let failed = |error| io_error("put back", &top.join(file), &error);
        let state = state(notebook, file).map_err(failed)?;
        if state == State::Edited {
            notebook.set_aside(&top, file).map_err(failed)?;
        }
        if state != State::AsBefore {
            put_back(notebook, file).map_err(failed)?;
        }
    }
    Ok(())
}

/// Gives the files that it put back, and those that it left because they have been edited.
pub fn undo_after_kill(notebook: &mut Notebook) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let (top, before) = (notebook.top.clone(), notebook.before());
    let (old_head, files) = notebook.swapped()?;
    // After a commit or a checkout, a file that git calls unchanged is what the user wants.
    let has_moved = !files.is_empty() && head(&top) != old_head;
    let uncommitted = has_moved.then(|| Uncommitted::list(&top)).transpose()?;
    let (mut restored, mut edited) = (Vec::new(), Vec::new());
    for file in removals_first(&before, files.iter().map(PathBuf::as_path).collect()) {
        let failed = |error| io_error("put back", &top.join(file), &error);
        let is_committed = uncommitted
            .as_ref()
            .is_some_and(|files| !files.contains(file));
        let is_blocked = disk::find(&before, file).is_some() && in_the_way(&top, file).is_some();
        match state(notebook, file).map_err(failed)? {
            State::AsBefore => {}
            State::Swapped if !is_committed && !is_blocked => {
                put_back(notebook, file).map_err(failed)?;
                restored.push(file.into());
            }
            State::Swapped | State::Edited => {
                notebook.set_aside(&before, file).map_err(failed)?;
                edited.push(file.into());
            }
        }
    }
    Ok((restored, edited))
}

/// A folder where `file` belongs, or a file where one of its folders does.
fn in_the_way<'a>(top: &Path, file: &'a Path) -> Option<&'a Path> {
    let is_folder = top
        .join(file)
        .symlink_metadata()
        .is_ok_and(|found| found.is_dir());
    disk::obstacle(top, file).or(is_folder.then_some(file))
}

fn put_back(notebook: &mut Notebook, file: &Path) -> io::Result<()> {
    let top = notebook.top.clone();
    let Some(source) = disk::find(&notebook.before(), file) else {
        return disk::remove(&top, file);
    };
    if let Some(obstacle) = in_the_way(&top, file) {
        notebook.set_aside(&top, obstacle)?;
        if obstacle == file {
            fs::remove_dir_all(top.join(file))?;
        } else {
            disk::remove(&top, obstacle)?;
        }
    }
    disk::replace(&top, file, &source)
}
