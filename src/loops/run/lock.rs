//! The lock that `ralph run` and the loop scripts share: a folder with its owner's process id.

use super::process;
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use crate::files::{self, io_error};
use crate::git;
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

impl Lock {
    pub fn take(root: &Path) -> Result<Self> {
        let folder = folder_for(root);
        let unwritable = |error| io_error("write", &folder, &error);
        fs::create_dir_all(files::parent(&folder)).map_err(unwritable)?;
        let is_new = create_once(&folder).map_err(unwritable)?;
        if !is_new && !take_over(&folder).map_err(unwritable)? {
            return Err(taken(&folder));
        }
        let pid = std::process::id();
        let held = File::create(folder.join(format!("held-{pid}"))).map_err(unwritable)?;
        held.lock().map_err(unwritable)?;
        fs::write(folder.join("pid"), format!("{pid}\n")).map_err(unwritable)?;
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

/// The process id of the loop that is running in this working tree.
pub fn holder(root: &Path) -> Option<u32> {
    let folder = folder_for(root);
    owner(&folder).filter(|pid| is_alive(&folder, *pid))
}

fn folder_for(root: &Path) -> PathBuf {
    let folder = git::own_folder(root).unwrap_or_else(|| root.join(".ralph"));
    folder.join("ralph.lock")
}

fn owner(folder: &Path) -> Option<u32> {
    let text = fs::read_to_string(folder.join("pid")).ok()?;
    text.trim().parse().ok()
}

fn owner_after_a_moment(folder: &Path) -> Option<u32> {
    std::thread::sleep(MOMENT);
    owner(folder)
}

/// After a restart, an id may belong to some other program. `ralph run` also keeps a file locked,
/// which leaves no doubt. A script records its command line.
fn is_alive(folder: &Path, pid: u32) -> bool {
    if let Ok(held) = File::open(folder.join(format!("held-{pid}"))) {
        return held.try_lock_shared().is_err();
    }
    if pid == std::process::id() || !process::is_alive(pid) {
        return false;
    }
    let Some(command) = process::command_line(pid) else {
        return true;
    };
    match fs::read_to_string(folder.join(format!("command-{pid}"))) {
        Ok(recorded) if !recorded.trim().is_empty() => printable(&recorded) == printable(&command),
        // The first release's scripts record only their id.
        _ => command.contains("ralph") || command.contains("loop"),
    }
}

/// `ps` shows other characters in a way that depends on the locale.
fn printable(command: &str) -> String {
    let is_plain = |character: &char| character.is_ascii_graphic() && *character != '?';
    command.chars().filter(is_plain).collect()
}

/// Whether it was we who made the folder.
fn create_once(folder: &Path) -> io::Result<bool> {
    match fs::create_dir(folder) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}

/// Whether the lock, which exists, has a dead owner and is now ours to write to.
fn take_over(folder: &Path) -> io::Result<bool> {
    let old_owner = owner(folder).or_else(|| owner_after_a_moment(folder));
    if old_owner.is_some_and(|pid| is_alive(folder, pid)) {
        return Ok(false);
    }
    // Of several that find the same dead owner, only one can make this folder.
    let old_id = old_owner.map(|pid| pid.to_string()).unwrap_or_default();
    let mut turn = folder.join(format!("after-{old_id}"));
    while !create_once(&turn)? {
        if owner_after_a_moment(folder) != old_owner {
            return Ok(false);
        }
        // That one died too, before it could write its id.
        turn.push("again");
    }
    Ok(true)
}

fn taken(folder: &Path) -> Diagnostic {
    let mut message = String::from("another loop is running in this working tree");
    if let Some(pid) = owner(folder) {
        message += &format!(" (process {pid})");
    }
    let help = "end it with `ralph stop`, or give this loop a tree of its own with \
                `git worktree add`";
    Diagnostic::error(Rule::Locked, message)
        .detail(format!("its lock is {}", shown(folder)))
        .help(help)
}
