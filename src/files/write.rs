//! The one way to change a user's file.
//!
//! A [`Writer`] never removes or replaces an input, a file that changed since it was read, or one
//! that a link leads to outside its folder. Each file changes in one step, so a kill or a full disk
//! leaves the old one whole.

use super::{io_error, parent, resolved};
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use std::collections::HashSet;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

const TEMPORARY_PREFIX: &str = ".ralph-tmp";

/// What was at a path when it was read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Snapshot {
    #[default]
    Absent,
    /// With a hash of its bytes, which is never stored.
    File(u64),
}

impl Snapshot {
    pub fn of(bytes: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        Self::File(hasher.finish())
    }

    /// Reads the file in pieces, so it may be of any size.
    pub fn take(path: &Path) -> Result<Self> {
        match hash_file(path) {
            Ok(hash) => Ok(Self::File(hash)),
            Err(error) => match error.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Ok(Self::Absent),
                _ => Err(io_error("read", path, &error)),
            },
        }
    }
}

fn hash_file(path: &Path) -> io::Result<u64> {
    // Opening a named pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut reader = BufReader::with_capacity(64 << 10, File::open(path)?);
    let mut hasher = DefaultHasher::new();
    loop {
        let piece = reader.fill_buf()?;
        if piece.is_empty() {
            return Ok(hasher.finish());
        }
        hasher.write(piece);
        let length = piece.len();
        reader.consume(length);
    }
}

/// What a path is to hold.
#[derive(Clone, Copy)]
pub enum Content<'a> {
    Bytes(&'a [u8]),
    CopyOf(&'a Path),
    Nothing,
}

pub struct Change<'a> {
    pub path: &'a Path,
    /// What the command saw there when it decided on this change.
    pub seen: Snapshot,
    pub content: Content<'a>,
    /// Whether the old file holds something that exists nowhere else, and so is saved first.
    pub back_up: bool,
}

/// Changes the files of one folder, on behalf of one command.
pub struct Writer {
    folder: PathBuf,
    inputs: HashSet<PathBuf>,
}

impl Writer {
    pub fn within(folder: &Path) -> Self {
        Self {
            folder: resolved(folder),
            inputs: HashSet::new(),
        }
    }

    /// Names a file that the command reads, and so must leave as it is.
    pub fn protect(&mut self, input: &Path) {
        self.inputs.insert(resolved(input));
    }

    /// The same, for a path that is already canonical.
    pub fn protect_real(&mut self, input: &Path) {
        self.inputs.insert(input.into());
    }

    /// Whether the file at the canonical `path` is an input.
    pub fn protects(&self, path: &Path) -> bool {
        self.inputs.contains(path)
    }

    /// Says whether `apply` would refuse, so that a command can find out before it writes anything.
    pub fn check(&self, change: &Change<'_>) -> Result<()> {
        let target = self.target(change.path)?;
        ensure_unchanged(change, &target)
    }

    /// Carries out a change, and gives the backup's path if it made one. A file keeps its mode.
    pub fn apply(&self, change: &Change<'_>) -> Result<Option<PathBuf>> {
        self.carry_out(change, |file| file.as_file().sync_data())
    }

    /// The same, without waiting for the disk: for what can be made again if the machine crashes.
    pub fn apply_without_sync(&self, change: &Change<'_>) -> Result<Option<PathBuf>> {
        self.carry_out(change, |_| Ok(()))
    }

    fn carry_out(
        &self,
        change: &Change<'_>,
        before_rename: impl Fn(&NamedTempFile) -> io::Result<()>,
    ) -> Result<Option<PathBuf>> {
        let path = change.path;
        let target = self.target(path)?;
        let unwritable = |error| io_error("write", path, &error);
        let staged = stage(&target, change.content).map_err(unwritable)?;
        if let Some(file) = &staged {
            before_rename(file).map_err(unwritable)?;
        }
        let mut backup = None;
        if change.back_up && change.seen != Snapshot::Absent {
            backup = Some(back_up(path)?);
        }

        // As late as can be, since the user may save at any moment.
        ensure_unchanged(change, &target)?;
        match (staged, change.seen) {
            (Some(file), Snapshot::Absent) => match file.persist_noclobber(&target) {
                Ok(_) => {}
                Err(_) if target.exists() => return Err(changed(path)),
                Err(failed) => return Err(unwritable(failed.error)),
            },
            (Some(file), Snapshot::File(_)) => replace(&target, file).map_err(unwritable)?,
            (None, Snapshot::Absent) => {}
            (None, Snapshot::File(_)) => {
                fs::remove_file(path).map_err(|error| io_error("remove", path, &error))?;
            }
        }
        Ok(backup)
    }

    /// The real file behind `path`, if this writer may change it.
    fn target(&self, path: &Path) -> Result<PathBuf> {
        let target = resolved(path);
        if self.inputs.contains(&target) {
            let message = format!("writing here would replace {}, an input", shown(&target));
            return Err(Diagnostic::error(Rule::InputFile, message)
                .in_file(path)
                .help("remove the link, or have the output written somewhere else"));
        }
        if !target.starts_with(&self.folder) {
            let message = format!("this leads to {}, outside the project", shown(&target));
            return Err(Diagnostic::error(Rule::OutsideRoot, message)
                .in_file(path)
                .help("replace the link by a file of its own"));
        }
        Ok(target)
    }
}

fn ensure_unchanged(change: &Change<'_>, target: &Path) -> Result<()> {
    // The times catch a save that lands while a large file is being hashed.
    let modified = || fs::metadata(target).and_then(|file| file.modified()).ok();
    let before = modified();
    if Snapshot::take(target)? != change.seen || modified() != before {
        return Err(changed(change.path));
    }
    Ok(())
}

fn changed(path: &Path) -> Diagnostic {
    let message = "this file changed after it was read, so it was left as it is";
    Diagnostic::error(Rule::ChangedFile, message)
        .in_file(path)
        .help("run the command again")
}

/// Replaces a file of the program's own, such as a run's record, without a [`Writer`]'s care.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = resolved(path);
    let unwritable = |error| io_error("write", path, &error);
    let file = stage_from(&target, bytes).map_err(unwritable)?;
    file.as_file().sync_data().map_err(unwritable)?;
    replace(&target, file).map_err(unwritable)
}

/// Removes from `folder` what a killed process had not yet put in place.
pub fn remove_temporary_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_string_lossy().starts_with(TEMPORARY_PREFIX) {
            // One that stays does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Copies a file to `NAME.bak`, or to `NAME.bak.1` and so on: never over an earlier backup.
fn back_up(path: &Path) -> Result<PathBuf> {
    copy_to_free_name(path).map_err(|error| io_error("back up", path, &error))
}

fn copy_to_free_name(path: &Path) -> io::Result<PathBuf> {
    let original = File::open(path)?;
    let mut copy = stage_from(path, &original)?;
    copy.as_file()
        .set_permissions(original.metadata()?.permissions())?;
    copy.as_file().sync_data()?;
    let mut backup = path.with_added_extension("bak");
    let mut number = 0;
    loop {
        match copy.persist_noclobber(&backup) {
            Ok(_) => return Ok(backup),
            Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => {
                copy = failed.file
            }
            Err(failed) => return Err(failed.error),
        }
        number += 1;
        backup = path.with_added_extension(format!("bak.{number}"));
    }
}

fn stage(target: &Path, content: Content<'_>) -> io::Result<Option<NamedTempFile>> {
    match content {
        Content::Bytes(bytes) => stage_from(target, bytes).map(Some),
        Content::CopyOf(original) => stage_from(target, File::open(original)?).map(Some),
        Content::Nothing => Ok(None),
    }
}

/// A complete temporary file beside `target`, so that a rename can put it in place.
fn stage_from(target: &Path, mut content: impl io::Read) -> io::Result<NamedTempFile> {
    let folder = parent(target);
    if !folder.is_dir() {
        fs::create_dir_all(folder)?;
    }
    // Opened here because tempfile's own mode, 0600, ignores the umask.
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder, |path| File::create_new(path))?;
    io::copy(&mut content, file.as_file_mut())?;
    Ok(file)
}

fn replace(target: &Path, file: NamedTempFile) -> io::Result<()> {
    if let Ok(old) = fs::metadata(target) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(target).map_err(|failed| failed.error)?;
    Ok(())
}
