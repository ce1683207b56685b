//! What an experiment writes down before it acts, so that the next command can undo it.
//!
//! It is the folder `ralph-experiment` in git's own folder, and exists only while an experiment
//! is under way, or after one was killed:
//!
//! - `before/` has each swapped file as it was, and `during/` has what took its place;
//! - `swapped-v1` has the commit of HEAD and the swapped paths, each ended by a NUL. It is written
//!   after those two are complete, and before the working tree is touched;
//! - `checkout-v1` has the path of a clean checkout.

use super::disk;
use crate::diagnostic::{Diagnostic, Result, Rule, shown, some_of};
use crate::files::io_error;
use crate::git::path_of;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub const FOLDER: &str = "ralph-experiment";
const SWAPPED: &str = "swapped-v1";
const CHECKOUT: &str = "checkout-v1";
/// Whoever has the notebook open keeps this file locked, which ends with their process.
const HELD: &str = "ralph-experiment-held";
pub const CHECKOUT_PREFIX: &str = "ralph-checkout-";
const SET_ASIDE: &str = "ralph-set-aside";

pub struct Notebook {
    pub top: PathBuf,
    pub folder: PathBuf,
    /// Where this experiment keeps whatever it would otherwise destroy.
    pub aside: PathBuf,
    pub set_aside: Vec<PathBuf>,
    /// Tracked files that changed while the experiment ran, and are left so.
    pub edited_meanwhile: Vec<PathBuf>,
    pub lock: Arc<File>,
}

impl Notebook {
    /// `None` if a living process has it.
    pub fn take(top: &Path, git_folder: &Path) -> Result<Option<Self>> {
        let path = git_folder.join(HELD);
        let held = File::create(&path).map_err(|error| io_error("write", &path, &error))?;
        match held.try_lock() {
            Ok(()) => {}
            Err(fs::TryLockError::WouldBlock) => return Ok(None),
            Err(fs::TryLockError::Error(error)) => return Err(io_error("lock", &path, &error)),
        }
        let time = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%.6f");
        Ok(Some(Self {
            top: top.into(),
            folder: git_folder.join(FOLDER),
            aside: git_folder.join(SET_ASIDE).join(time.to_string()),
            set_aside: Vec::new(),
            edited_meanwhile: Vec::new(),
            lock: Arc::new(held),
        }))
    }

    pub fn before(&self) -> PathBuf {
        self.folder.join("before")
    }

    pub fn during(&self) -> PathBuf {
        self.folder.join("during")
    }

    pub fn note_swapped(&self, head: &str, files: &[&Path]) -> Result<()> {
        let mut note = format!("{head}\0").into_bytes();
        for file in files {
            note.extend(file.as_os_str().as_encoded_bytes());
            note.push(0);
        }
        crate::files::write_atomic(&self.folder.join(SWAPPED), &note)
    }

    /// The commit that HEAD was at, and the files that may have been swapped.
    pub fn swapped(&self) -> Result<(String, Vec<PathBuf>)> {
        let note = self.read(SWAPPED)?;
        let mut fields = note.split(|&byte| byte == 0);
        let head = String::from_utf8_lossy(fields.next().unwrap_or_default());
        let mut files: Vec<PathBuf> = fields.map(path_of).collect();
        files.retain(|file| is_inside(file));
        Ok((head.into(), files))
    }

    pub fn note_checkout(&self, folder: &Path) -> Result<()> {
        let note = folder.as_os_str().as_encoded_bytes();
        crate::files::write_atomic(&self.folder.join(CHECKOUT), note)
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        let path = self.folder.join(name);
        match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            read => read.map_err(|error| io_error("read", &path, &error)),
        }
    }

    /// Keeps a copy of `file` as it is inside `folder`, with all that is in it if it is a folder.
    pub fn set_aside(&mut self, folder: &Path, file: &Path) -> io::Result<()> {
        if folder.join(file).symlink_metadata().is_err() {
            return Ok(());
        }
        for entry in walkdir::WalkDir::new(folder.join(file)).follow_root_links(false) {
            let entry = entry?;
            let kind = entry.file_type();
            if let Ok(inner) = entry.path().strip_prefix(folder)
                && (kind.is_file() || kind.is_symlink())
            {
                disk::copy(entry.path(), &self.aside.join(inner))?;
                self.set_aside.push(inner.into());
            }
        }
        Ok(())
    }

    /// Says what else changed while the experiment ran. The swapped files must be back.
    pub fn close(mut self) -> Result<Vec<Diagnostic>> {
        self.discard()?;
        let mut notes = Vec::new();
        if !self.set_aside.is_empty() {
            let message = "what was written to these files during an experiment is moved aside";
            let help = format!("if you wrote it, it is in {}", shown(&self.aside));
            let note = Diagnostic::note(Rule::Experiment, message);
            notes.push(note.detail(some_names(&self.set_aside)).help(help));
        }
        if !self.edited_meanwhile.is_empty() {
            let message = "these files were edited during an experiment, and are left so";
            let help = "if a check edited them and you did not, `git restore` undoes that";
            let note = Diagnostic::note(Rule::Experiment, message);
            notes.push(note.detail(some_names(&self.edited_meanwhile)).help(help));
        }
        Ok(notes)
    }

    pub fn discard(&mut self) -> Result<()> {
        remove_checkout(&path_of(&self.read(CHECKOUT)?));
        // The list goes first. With it and without the copies, every file would seem to be new.
        let removed = disk::remove(&self.folder, Path::new(SWAPPED));
        match removed.and_then(|()| fs::remove_dir_all(&self.folder)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(io_error("remove", &self.folder, &error))
            }
            _ => Ok(()),
        }
    }
}

/// Removes a checkout's temporary folder, and nothing else that a damaged note may name.
fn remove_checkout(folder: &Path) {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    if name.starts_with(CHECKOUT_PREFIX) {
        // What cannot be removed is only litter in the temporary folder.
        let _ = fs::remove_dir_all(folder);
    }
}

fn is_inside(file: &Path) -> bool {
    let mut parts = file.components();
    file.file_name().is_some() && parts.all(|part| matches!(part, Component::Normal(_)))
}

pub fn some_names(files: &[PathBuf]) -> String {
    some_of(&Vec::from_iter(
        files.iter().map(|file| file.display().to_string()),
    ))
}
