//! Undoes an experiment that was killed, from what its notebook says.

use super::notebook::{FOLDER, Notebook, some_names};
use super::swap;
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use crate::files::io_error;
use crate::git::{self, Git, path_of};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

const UNDOING: &str = "ralph-experiment-undoing";

/// Undoes an experiment that was killed in the repository around `folder`, and says what it did.
pub fn recover(folder: &Path) -> Result<Vec<Diagnostic>> {
    let Some(top) = git::root(folder) else {
        return Ok(Vec::new());
    };
    let Some(git_folder) = git_folder(&top)
        .ok()
        .filter(|git| git.join(FOLDER).exists())
    else {
        return Ok(Vec::new());
    };
    // Whoever is undoing it already is waited for, so that nobody goes on with half of a tree.
    let path = git_folder.join(UNDOING);
    let turn = File::create(&path).and_then(|file| file.lock().map(|()| file));
    let _turn = turn.map_err(|error| io_error("lock", &path, &error))?;
    match Notebook::take(&top, &git_folder)? {
        Some(mut notebook) => notebook.undo_killed(),
        None => Ok(Vec::new()),
    }
}

fn git_folder(top: &Path) -> Result<PathBuf> {
    if top.join(".git").is_dir() {
        return Ok(top.join(".git"));
    }
    let answer = Git::at(top).bytes(&["rev-parse", "--absolute-git-dir"])?;
    Ok(path_of(answer.trim_ascii_end()))
}

impl Notebook {
    pub fn open(top: &Path, notes: &mut Vec<Diagnostic>) -> Result<Self> {
        let git_folder = git_folder(top)?;
        // Another command may be looking in for a moment, to see whether anything needs undoing.
        for _ in 0..50 {
            if let Some(mut notebook) = Self::take(top, &git_folder)? {
                notes.extend(notebook.undo_killed()?);
                let folder = &notebook.folder;
                fs::create_dir(folder).map_err(|error| io_error("write", folder, &error))?;
                return Ok(notebook);
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        let message = "another `ralph` is trying tests in this working tree";
        Err(Diagnostic::error(Rule::Locked, message).help("wait until it has ended"))
    }

    fn undo_killed(&mut self) -> Result<Vec<Diagnostic>> {
        let mut notes = Vec::new();
        if !self.folder.exists() {
            return Ok(notes);
        }
        let (restored, edited) = swap::undo_after_kill(self)?;
        if !restored.is_empty() {
            let message =
                "`ralph` was killed during an experiment, and your files are now put back";
            notes.push(Diagnostic::note(Rule::Experiment, message).detail(some_names(&restored)));
        }
        if !edited.is_empty() {
            let message = "`ralph` was killed while these files were swapped for an experiment. \
                           They have changed since, so they are left as they are";
            let mut warning =
                Diagnostic::warning(Rule::Experiment, message).detail(some_names(&edited));
            if !self.set_aside.is_empty() {
                let aside = shown(&self.aside);
                warning =
                    warning.help(format!("compare them with what you had before, in {aside}"));
            }
            notes.push(warning);
        }
        self.set_aside.clear();
        self.discard()?;
        Ok(notes)
    }
}
