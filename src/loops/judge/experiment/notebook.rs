//! What an experiment writes down before it acts, so that the next command can undo it.
//!
//! It is the folder `ralph-experiment` in git's own folder, and exists only while an experiment
//! is under way, or after one was killed:
//!
//! - `before/` has each swapped file as it was, and `during/` has what took its place;
//! - `swapped-v1` has the commit of HEAD and the swapped paths, each ended by a NUL. It is written
//!   after those two are complete, and before the working tree is touched;
//! - `checkout-v1` has the path of a clean checkout.

use super::{checkout, disk, swap};
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use crate::files::io_error;
use crate::git::{self, Git};
use crate::loops::judge::kinds::path_of;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

const FOLDER: &str = "ralph-experiment";
const SWAPPED: &str = "swapped-v1";
const CHECKOUT: &str = "checkout-v1";
/// Whoever has the notebook open keeps this file locked, which ends with their process.
const HELD: &str = "ralph-experiment-held";
const UNDOING: &str = "ralph-experiment-undoing";
const SET_ASIDE: &str = "ralph-set-aside";
const NAMES_SHOWN: usize = 10;

pub struct Notebook {
    pub top: PathBuf,
    pub folder: PathBuf,
    /// Where this experiment keeps whatever it would otherwise destroy.
    aside: PathBuf,
    set_aside: Vec<PathBuf>,
    /// Tracked files that changed while the experiment ran, and are left so.
    pub edited_meanwhile: Vec<PathBuf>,
    _held: File,
}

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

    /// `None` if a living process has it.
    fn take(top: &Path, git_folder: &Path) -> Result<Option<Self>> {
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
            _held: held,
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

    fn discard(&mut self) -> Result<()> {
        checkout::remove(&path_of(&self.read(CHECKOUT)?));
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

fn is_inside(file: &Path) -> bool {
    let mut parts = file.components();
    file.file_name().is_some() && parts.all(|part| matches!(part, Component::Normal(_)))
}

fn some_names(files: &[PathBuf]) -> String {
    let mut names = Vec::new();
    for file in files.iter().take(NAMES_SHOWN) {
        names.push(file.display().to_string());
    }
    if files.len() > NAMES_SHOWN {
        names.push(format!("and {} more", files.len() - NAMES_SHOWN));
    }
    names.join(", ")
}
