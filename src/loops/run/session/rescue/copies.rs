//! Keeps a copy of each of the user's files while a run lasts, and for good if it is destroyed.
//!
//! The copies of a run are in `current/`. Those that are kept move to a folder that is named after
//! the time. A `current/` that is found at the start is that of a run which was killed.

use super::listing::Watch;
use super::{name_of, quoted};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, io_error};
use crate::loops::judge::tree::Tree;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, symlink};
use std::path::{Path, PathBuf};

/// The smallest files are copied up to this many bytes in all. The rest get a hard link, which
/// costs nothing, and saves a file from being deleted or replaced but not from being written over.
const MOST_COPIED: u64 = 500_000_000;
/// A larger file is not compared line by line.
const LARGEST_TEXT: u64 = 8 << 20;

pub struct Copies<'a> {
    tree: &'a Tree,
    /// Where the files' paths start.
    top: PathBuf,
    folder: PathBuf,
    /// The commit that the user's edits were made on.
    head: Option<String>,
    files: BTreeMap<PathBuf, Saved>,
    /// A copy that has to be kept could not be moved out of `current/`.
    is_stuck: bool,
}

struct Saved {
    watch: Watch,
    /// The file when it was last compared with its copy.
    seen: Option<Stamp>,
    /// It then differed from its copy.
    is_edited: bool,
    is_link: bool,
}

/// It changes whenever a file does.
type Stamp = (u64, u64, i64, i64);

#[derive(Default)]
pub struct Loss {
    pub files: Vec<PathBuf>,
    /// These were only linked, so their copies have changed with them.
    pub overwritten: Vec<PathBuf>,
}

fn stamp(file: &Metadata) -> Stamp {
    (file.ino(), file.len(), file.mtime(), file.mtime_nsec())
}

impl<'a> Copies<'a> {
    pub fn open(tree: &'a Tree, top: &Path, folder: &Path) -> Self {
        let mut copies = Self {
            tree,
            top: top.into(),
            folder: folder.into(),
            head: tree.git().and_then(|git| git.resolve("HEAD")),
            files: BTreeMap::new(),
            is_stuck: false,
        };
        let current = copies.copy_of(Path::new(""));
        for entry in walkdir::WalkDir::new(&current).into_iter().flatten() {
            if let Ok(path) = entry.path().strip_prefix(&current)
                && !entry.file_type().is_dir()
            {
                let saved = Saved {
                    watch: Watch::Content,
                    seen: None,
                    is_edited: false,
                    is_link: false,
                };
                copies.files.insert(path.into(), saved);
            }
        }
        copies
    }

    fn copy_of(&self, path: &Path) -> PathBuf {
        self.folder.join("current").join(path)
    }

    /// Returns the files that had no copy yet, or have changed since they were last looked at.
    /// A copy is never replaced once the agent has edited its file.
    pub fn save(&mut self, files: BTreeMap<PathBuf, Watch>) -> Result<Vec<PathBuf>> {
        let mut unsaved = Vec::new();
        for (path, watch) in files {
            if let Ok(file) = self.top.join(&path).symlink_metadata()
                && !file.is_dir()
                && self
                    .files
                    .get(&path)
                    .is_none_or(|saved| saved.seen != Some(stamp(&file)) && !saved.is_edited)
            {
                unsaved.push((path, watch, file));
            }
        }
        unsaved.sort_by_key(|(_, _, file)| file.len());
        let mut copied = 0;
        let mut paths = Vec::new();
        for (path, watch, file) in unsaved {
            copied += file.len();
            let source = self.top.join(&path);
            let is_link = match keep(&source, &self.copy_of(&path), copied > MOST_COPIED) {
                Ok(is_link) => is_link,
                Err(error) if is_out_of_reach(&error, &source, &file) => continue,
                Err(error) => return Err(io_error("copy", &source, &error)),
            };
            let saved = Saved {
                watch,
                seen: Some(stamp(&file)),
                is_edited: false,
                is_link,
            };
            self.files.insert(path.clone(), saved);
            paths.push(path);
        }
        paths.sort();
        Ok(paths)
    }

    /// Once one of the loop's own files is committed, to change it is ordinary work.
    pub fn watch_less(&mut self, is_committed: impl Fn(&Path) -> bool) {
        for (path, saved) in &mut self.files {
            if saved.watch == Watch::Content && is_committed(path) {
                saved.watch = Watch::Presence;
            }
        }
    }

    /// Whether git would store it and give it back unchanged, as far as line ends go.
    pub fn is_plain_text(&self, path: &Path) -> bool {
        let name_is_plain = path
            .to_str()
            .is_some_and(|name| !name.contains(['*', '?', '[', ':']));
        name_is_plain && text_of(&self.copy_of(path)).is_some_and(|text| !text.contains('\r'))
    }

    pub fn find_losses(&mut self, is_users_edit: &dyn Fn(&Path) -> bool) -> Loss {
        let mut loss = Loss::default();
        for (path, mut saved) in std::mem::take(&mut self.files) {
            let file = self.top.join(&path);
            let now = file.symlink_metadata().ok().filter(|now| !now.is_dir());
            let now = now.as_ref().map(stamp);
            let is_same_inode = now
                .zip(saved.seen)
                .is_some_and(|(now, seen)| now.0 == seen.0);
            let mut is_lost = false;
            if let Watch::Repository(git_folder) = &saved.watch {
                is_lost = !git_folder.exists() && now.is_none();
            } else if now.is_none() {
                is_lost = true;
            } else if now != saved.seen && saved.is_link && is_same_inode {
                loss.overwritten
                    .extend((saved.watch == Watch::Content).then(|| path.clone()));
                saved.seen = now;
            } else if now != saved.seen && !is_users_edit(&path) {
                saved.seen = now;
                saved.is_edited = !is_same(&file, &self.copy_of(&path));
                is_lost =
                    saved.is_edited && saved.watch == Watch::Content && self.has_lost_lines(&path);
            }
            if is_lost {
                loss.files.push(path);
            } else {
                self.files.insert(path, saved);
            }
        }
        loss
    }

    /// Whether the file is back as it was committed, or lacks most lines that the user had added.
    fn has_lost_lines(&self, path: &Path) -> bool {
        let file = self.top.join(path);
        let (Some(users), Some(now)) = (text_of(&self.copy_of(path)), text_of(&file)) else {
            return true;
        };
        let committed = self.committed_text(&file).unwrap_or_default();
        let old: HashSet<&str> = committed.lines().collect();
        let kept: HashSet<&str> = now.lines().collect();
        let added: Vec<&str> = users.lines().filter(|line| !old.contains(line)).collect();
        let missing = added.iter().filter(|line| !kept.contains(*line)).count();
        now == committed || missing * 2 > added.len()
    }

    /// A file in a submodule is compared with that submodule's HEAD.
    fn committed_text(&self, file: &Path) -> Option<String> {
        let owner = Tree::open(files::parent(file)).ok()?;
        let commit = if owner.top == self.tree.top {
            self.head.as_deref()?
        } else {
            "HEAD"
        };
        Some(
            owner
                .committed_text(commit, &owner.relative(file))?
                .to_string(),
        )
    }

    /// Moves these copies to a folder of their own, which nothing removes, and returns it.
    pub fn set_aside(&mut self, paths: &[PathBuf]) -> PathBuf {
        let time = jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M%S-%6f");
        let folder = self.folder.join(time.to_string());
        for path in paths {
            let kept = folder.join(path);
            let made = fs::create_dir_all(files::parent(&kept));
            if made
                .and_then(|()| fs::rename(self.copy_of(path), kept))
                .is_err()
            {
                self.is_stuck = true;
            }
        }
        folder
    }

    /// The command that brings back these files from `folder`. `None` if that is gone too.
    pub fn restore_command(&self, files: &[PathBuf], folder: &Path) -> Option<String> {
        let word = |path: &Path| quoted(&name_of(path));
        let mut command = String::new();
        let obstacles = files.iter().filter_map(|path| obstacle(&self.top, path));
        for obstacle in BTreeSet::from_iter(obstacles) {
            command += &format!("rm -r {} && ", word(&obstacle));
        }
        command += &format!("cp -PRf {} {}", word(&folder.join(".")), word(&self.top));
        folder.exists().then_some(command)
    }

    /// Removes the copies of all files that are as they were. Returns the other files whose
    /// content is watched, and the folder where their copies stay.
    pub fn close(&mut self) -> Option<(Vec<PathBuf>, PathBuf)> {
        let mut edited = std::mem::take(&mut self.files);
        edited.retain(|_, saved| saved.is_edited);
        let folder = self.set_aside(&Vec::from_iter(edited.keys().cloned()));
        if !self.is_stuck {
            let _ = fs::remove_dir_all(self.copy_of(Path::new("")));
        }
        edited.retain(|_, saved| saved.watch == Watch::Content);
        (!edited.is_empty()).then(|| (edited.into_keys().collect(), folder))
    }
}

/// The copies include `.env` files, so they are for the user's eyes alone.
pub fn make_folder(tree: &Tree) -> Result<PathBuf> {
    let make = |folder: PathBuf| {
        let made = fs::DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&folder);
        made.map_err(|error| io_error("write", &folder, &error))?;
        Ok(folder)
    };
    make(tree.saved_folder()).or_else(|_: Diagnostic| make(tree.saved_folder_inside()))
}

/// What the agent has put in the way of a copy to `path`. `cp` would write through a link, and
/// puts no file in the place of a folder, nor a folder in that of a file.
fn obstacle(top: &Path, path: &Path) -> Option<PathBuf> {
    let mut place = top.to_owned();
    for part in path {
        place.push(part);
        let found = place.symlink_metadata().ok()?;
        let fits = if place == top.join(path) {
            found.is_file()
        } else {
            found.is_dir()
        };
        if !fits {
            return Some(place);
        }
    }
    None
}

/// Returns whether it made a hard link, and no copy.
fn keep(file: &Path, copy: &Path, prefers_link: bool) -> io::Result<bool> {
    fs::create_dir_all(files::parent(copy))?;
    if copy.symlink_metadata().is_ok() {
        fs::remove_file(copy)?;
    }
    if file.is_symlink() {
        symlink(fs::read_link(file)?, copy)?;
        return Ok(false);
    }
    if prefers_link && fs::hard_link(file, copy).is_ok() {
        return Ok(true);
    }
    fs::copy(file, copy)?;
    Ok(false)
}

/// A file that has gone meanwhile, or that belongs to another account, such as a container's.
fn is_out_of_reach(error: &io::Error, path: &Path, file: &Metadata) -> bool {
    let is_anothers = file.uid() != rustix::process::geteuid().as_raw();
    let is_denied =
        error.kind() == io::ErrorKind::PermissionDenied && fs::File::open(path).is_err();
    path.symlink_metadata().is_err() || (is_denied && is_anothers)
}

/// `None` for a link, and for what is binary or large.
fn text_of(file: &Path) -> Option<String> {
    let found = file.symlink_metadata().ok()?;
    if !found.is_file() || found.len() > LARGEST_TEXT {
        return None;
    }
    fs::read_to_string(file)
        .ok()
        .filter(|text| !text.contains('\0'))
}

fn is_same(one: &Path, other: &Path) -> bool {
    let (Ok(first), Ok(second)) = (one.symlink_metadata(), other.symlink_metadata()) else {
        return false;
    };
    if first.file_type() != second.file_type() || first.len() != second.len() {
        return false;
    }
    if first.is_symlink() {
        return fs::read_link(one).ok() == fs::read_link(other).ok();
    }
    first.ino() == second.ino() || has_same_bytes(one, other).unwrap_or(false)
}

/// The two files have the same length.
fn has_same_bytes(one: &Path, other: &Path) -> io::Result<bool> {
    use io::Read;
    let (mut one, mut other) = (fs::File::open(one)?, fs::File::open(other)?);
    let (mut ours, mut theirs) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    loop {
        let length = one.read(&mut ours)?;
        other.read_exact(&mut theirs[..length])?;
        if length == 0 || ours[..length] != theirs[..length] {
            return Ok(length == 0);
        }
    }
}
