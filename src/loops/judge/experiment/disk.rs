//! Changes single files so that a kill leaves each one whole, and no change goes through a link.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// The name of a file while it is being written, beside its place.
const UNFINISHED: &str = ".ralph-swapping";

/// `file` inside `top`, if it is a file or a link, and all that is above it is a real folder.
pub fn find(top: &Path, file: &Path) -> Option<PathBuf> {
    let path = top.join(file);
    let is_there = path.symlink_metadata().is_ok_and(|found| !found.is_dir());
    (is_there && obstacle(top, file).is_none()).then_some(path)
}

/// The file or link that stands where a folder above `file` should be.
pub fn obstacle<'a>(top: &Path, file: &'a Path) -> Option<&'a Path> {
    let mut above = file.ancestors().skip(1);
    above.find(|folder| {
        let found = top.join(folder).symlink_metadata();
        !folder.as_os_str().is_empty() && found.is_ok_and(|found| !found.is_dir())
    })
}

/// Whether `file` is the same inside both folders, or is in neither.
pub fn is_same(one: &Path, other: &Path, file: &Path) -> io::Result<bool> {
    let (one, other) = match (find(one, file), find(other, file)) {
        (Some(one), Some(other)) => (one, other),
        (one, other) => return Ok(one.is_none() && other.is_none()),
    };
    let outline = |found: Metadata| (found.file_type(), found.len(), found.permissions());
    if outline(one.symlink_metadata()?) != outline(other.symlink_metadata()?) {
        return Ok(false);
    }
    if one.is_symlink() {
        return Ok(fs::read_link(one)? == fs::read_link(other)?);
    }
    Ok(fs::read(one)? == fs::read(other)?)
}

/// Copies a file or a link to a place that is free.
pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(crate::files::parent(to))?;
    if from.is_symlink() {
        return link(&fs::read_link(from)?, to);
    }
    fs::copy(from, to).map(drop)
}

#[cfg(unix)]
pub fn link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(not(unix))]
pub fn link(_target: &Path, _link: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Puts a copy of `source` at `file` inside `top`, in one step.
pub fn replace(top: &Path, file: &Path, source: &Path) -> io::Result<()> {
    if obstacle(top, file).is_some() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    let path = top.join(file);
    let unfinished = path.with_file_name(UNFINISHED);
    copy(source, &unfinished)?;
    if !unfinished.is_symlink() {
        File::open(&unfinished)?.set_modified(later_than(&path))?;
    }
    fs::rename(&unfinished, &path)
}

/// Python's cache goes by whole seconds, and `make` by which file is newer.
fn later_than(path: &Path) -> SystemTime {
    let modified = path.symlink_metadata().and_then(|found| found.modified());
    let since_epoch = modified.unwrap_or(UNIX_EPOCH).duration_since(UNIX_EPOCH);
    let next_second = Duration::from_secs(since_epoch.unwrap_or_default().as_secs() + 1);
    SystemTime::now().max(UNIX_EPOCH + next_second)
}

/// Removes what a `replace` of `file` that was cut short has left.
pub fn remove_unfinished(top: &Path, file: &Path) -> io::Result<()> {
    remove(top, &file.with_file_name(UNFINISHED))
}

/// Removes a file, if it is there, and then the folders that it leaves empty, as git would.
pub fn remove(top: &Path, file: &Path) -> io::Result<()> {
    if let Some(path) = find(top, file) {
        fs::remove_file(path)?;
        remove_empty_folders(top, file);
    }
    Ok(())
}

pub fn remove_empty_folders(top: &Path, file: &Path) {
    // The user's shell is probably in this one.
    let current = std::env::current_dir().unwrap_or_default();
    for folder in file.ancestors().skip(1) {
        let folder = top.join(folder);
        if folder == current || fs::remove_dir(folder).is_err() {
            break;
        }
    }
}
