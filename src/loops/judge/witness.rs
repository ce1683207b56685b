//! Notes how a killed run left the tree, so that what a person does afterwards is not blamed on
//! the agent.
//!
//! The witness is a shell that waits on a pipe. The runner and the agent hold the other end, so
//! the pipe closes only when both are gone. If the witness dies too, there is no note, and every
//! change up to the next run counts as the agent's.

use super::tree::{Repository, Snapshot, Tree};
use crate::git::STATUS;
use std::io::Write;
use std::path::PathBuf;
use std::process::{ChildStdin, Stdio};

const FOLDER: &str = "ralph-witness";
const COMPLETE: &[u8] = b"complete";
const SCRIPT: &str = r#"exec 3<&0; note=$1; shift
(read -r _ <&3 || { git "$@" && printf complete; } >"$note") &"#;

pub struct Witness {
    pub name: String,
    pipe: Option<ChildStdin>,
}

impl Witness {
    pub fn start(tree: &Tree) -> Self {
        let time = jiff::Timestamp::now().as_millisecond();
        let name = format!("{}-{time}", std::process::id());
        let repository = tree.repository.as_ref();
        let pipe = repository.and_then(|repository| spawn(repository, &name));
        Self { name, pipe }
    }

    /// While this is on, every process that starts holds the pipe.
    #[cfg(unix)]
    pub fn share(&self, is_shared: bool) {
        use rustix::io::{FdFlags, fcntl_setfd};
        let flags = if is_shared {
            FdFlags::empty()
        } else {
            FdFlags::CLOEXEC
        };
        if let Some(pipe) = &self.pipe {
            let _ = fcntl_setfd(pipe, flags);
        }
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        if let Some(pipe) = &mut self.pipe {
            let _ = pipe.write_all(b"the run has ended by itself\n");
        }
    }
}

fn note(repository: &Repository, name: &str) -> PathBuf {
    repository.folder.join(FOLDER).join(name)
}

fn spawn(repository: &Repository, name: &str) -> Option<ChildStdin> {
    // The last run's note has been read and remembered by now.
    let folder = repository.folder.join(FOLDER);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir(&folder).ok()?;
    let mut command = repository.git.program("/bin/sh");
    command
        .args(["-c", SCRIPT, "sh"])
        .arg(note(repository, name))
        .args(STATUS);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let pipe = child.stdin.take();
    child.wait().ok()?;
    pipe
}

/// The tree as the witness of that name saw it.
pub fn recall(tree: &Tree, name: &str, now: &Snapshot, papers: &[String]) -> Option<Snapshot> {
    let repository = tree.repository.as_ref()?;
    let note = std::fs::read(note(repository, name)).ok()?;
    let mut then = tree.read_status(note.strip_suffix(COMPLETE)?);
    if let Some(head) = &then.head {
        repository.git.resolve(head)?;
    }
    // Git cannot say how an uncommitted or ignored file was, so it is taken as it is.
    then.papers = now.papers.clone();
    then.unreadable = now.unreadable.clone();
    for path in papers.iter().filter(|path| !then.files.contains_key(*path)) {
        let has_changed = then.head != now.head || now.files.contains_key(path);
        if let Some(head) = then.head.as_ref().filter(|_| has_changed)
            && !tree.top.join(path).is_symlink()
            && let Some(text) = tree.committed_text(head, path)
        {
            then.papers.insert(path.clone(), text.to_string());
        }
    }
    Some(then)
}
