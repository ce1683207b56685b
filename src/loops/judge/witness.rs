//! Notes how a killed run left the tree, so that what a person does afterwards is not blamed on
//! the agent.
//!
//! The runner's guardian writes the note, once it has ended the agent. If the guardian dies too,
//! there is no note, and every change up to the next run counts as the agent's.

use super::tree::{Repository, Snapshot, Tree};
use crate::diagnostic::Result;
use crate::files;
use crate::git::STATUS;
use std::path::{Path, PathBuf};

const FOLDER: &str = "ralph-witness";
const COMPLETE: &[u8] = b"complete";

pub struct Witness {
    pub name: String,
}

impl Witness {
    /// The last run's note must have been read and remembered by now.
    pub fn new(tree: &Tree) -> Self {
        if let Some(repository) = &tree.repository {
            let folder = repository.folder.join(FOLDER);
            let _ = std::fs::remove_dir_all(&folder);
            let _ = std::fs::create_dir(&folder);
        }
        let time = jiff::Timestamp::now().as_millisecond();
        Self {
            name: format!("{}-{time}", std::process::id()),
        }
    }

    pub fn write_note(&self, root: &Path) -> Result<()> {
        let Some(repository) = Tree::open(root)?.repository else {
            return Ok(());
        };
        let status = repository.git.bytes(&STATUS)?;
        files::write_atomic(
            &note(&repository, &self.name),
            &[&status, COMPLETE].concat(),
        )
    }
}

fn note(repository: &Repository, name: &str) -> PathBuf {
    repository.folder.join(FOLDER).join(name)
}

/// The tree as the witness of that name saw it.
pub fn recall(tree: &Tree, name: &str, now: &Snapshot, loop_files: &[String]) -> Option<Snapshot> {
    let repository = tree.repository.as_ref()?;
    let note = std::fs::read(note(repository, name)).ok()?;
    let mut then = tree.read_status(note.strip_suffix(COMPLETE)?);
    if let Some(head) = &then.head {
        repository.git.resolve(head)?;
    }
    // Git cannot say how an uncommitted or ignored file was, so it is taken as it is.
    then.loop_files = now.loop_files.clone();
    then.unreadable = now.unreadable.clone();
    for path in loop_files
        .iter()
        .filter(|path| !then.files.contains_key(*path))
    {
        let has_changed = then.head != now.head || now.files.contains_key(path);
        if let Some(head) = then.head.as_ref().filter(|_| has_changed)
            && !tree.top.join(path).is_symlink()
            && let Some(text) = tree.committed_text(head, path)
        {
            then.loop_files.insert(path.clone(), text.to_string());
        }
    }
    Some(then)
}
