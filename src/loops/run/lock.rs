//! The lock that `ralph run` and the loop scripts share: a folder that holds its owner's process id.

use super::process;
use super::tree::Tree;
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use crate::files::io_error;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How long a new owner may take to write its id.
const MOMENT: Duration = Duration::from_secs(1);

pub struct Lock {
    folder: PathBuf,
    _held: File,
}

fn folder_for(root: &Path, tree: &Tree) -> PathBuf {
    tree.git_folder()
        .map_or(root.join(".ralph"), Path::to_path_buf)
        .join("ralph.lock")
}

fn owner(folder: &Path) -> Option<u32> {
    fs::read_to_string(folder.join("pid"))
        .ok()?
        .trim()
        .parse()
        .ok()
}

/// After a restart, an id may belong to some other program. `ralph run` also keeps a file locked, which
/// settles it; for a script, the id is all that there is.
fn is_alive(folder: &Path, pid: u32) -> bool {
    if let Ok(held) = File::open(folder.join(format!("held-{pid}"))) {
        return held.try_lock_shared().is_err();
    }
    pid != std::process::id() && process::is_alive(pid)
}

/// The process id of the loop that is running in this working tree.
pub fn holder(root: &Path) -> Option<u32> {
    let folder = folder_for(root, &Tree::open(root).ok()?);
    owner(&folder).filter(|pid| is_alive(&folder, *pid))
}

fn make(folder: &Path) -> io::Result<bool> {
    match fs::create_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        other => other.map(|()| true),
    }
}

/// Whether the lock, which exists, has a dead owner and is now ours to write to.
fn take_over(folder: &Path) -> io::Result<bool> {
    let owner_after_a_moment = || {
        std::thread::sleep(MOMENT);
        owner(folder)
    };
    let old = owner(folder).or_else(owner_after_a_moment);
    if old.is_some_and(|pid| is_alive(folder, pid)) {
        return Ok(false);
    }
    // Of several that find the same dead owner, only one can make this folder.
    let mut turn = folder.join(format!(
        "after-{}",
        old.map(|pid| pid.to_string()).unwrap_or_default()
    ));
    while !make(&turn)? {
        if owner_after_a_moment() != old {
            return Ok(false);
        }
        // That one died too, before it could write its id.
        turn.push("again");
    }
    Ok(true)
}

impl Lock {
    pub(super) fn take(root: &Path, tree: &Tree) -> Result<Self> {
        let folder = folder_for(root, tree);
        let unwritable = |error| io_error("write", &folder, &error);
        fs::create_dir_all(folder.parent().unwrap_or(root)).map_err(unwritable)?;
        if !make(&folder).map_err(unwritable)? && !take_over(&folder).map_err(unwritable)? {
            let process = owner(&folder)
                .map(|pid| format!(" (process {pid})"))
                .unwrap_or_default();
            return Err(Diagnostic::error(
                Rule::Locked,
                format!("another loop is running in this working tree{process}"),
            )
            .detail(format!("its lock is {}", shown(&folder)))
            .help("end it with `ralph stop`, or give this loop a tree of its own with `git worktree add`"));
        }
        let pid = std::process::id();
        let held = File::create(folder.join(format!("held-{pid}"))).map_err(unwritable)?;
        held.lock()
            .and_then(|()| fs::write(folder.join("pid"), format!("{pid}\n")))
            .map_err(unwritable)?;
        Ok(Self {
            folder,
            _held: held,
        })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if owner(&self.folder) == Some(std::process::id()) {
            let _ = fs::remove_dir_all(&self.folder);
        }
    }
}
