//! Saves what a command is about to drop, if it exists nowhere else.

use crate::book::load::{Inputs, LIST_NAME, Project};
use crate::diagnostic::Result;
use crate::files::{self, Change, Content, Snapshot, Writer};
use crate::git::{self, Git};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// From the project's root. It is apart from the site, so that what was taken down stays down.
pub const FOLDER: &str = ".ralph/dropped";

pub struct Dropped {
    pub file: PathBuf,
    pub saved_as: PathBuf,
}

/// Whether a file of the site may be someone's work, though the list vouches for it.
pub fn may_be_work(inputs: &Inputs, address: &str, file: &Path) -> bool {
    let list = &inputs.list;
    // An original that is moved onto its own copy has the very bytes that the build wrote.
    let may_be_original = list.originals.contains_key(address)
        && was_put_there_after(file, &inputs.project.output_file(LIST_NAME));
    may_be_original || list.merged.contains(address)
}

/// A move changes a file's ctime, and not the time of its last edit.
#[cfg(unix)]
fn was_put_there_after(file: &Path, list: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let changed = |path: &Path| {
        path.metadata()
            .map(|own| (own.ctime(), own.ctime_nsec()))
            .ok()
    };
    changed(file) > changed(list)
}

#[cfg(not(unix))]
fn was_put_there_after(_file: &Path, _list: &Path) -> bool {
    false
}

/// Backs `file` up, unless it is committed.
pub fn save(project: &Project, file: &Path, name: &str) -> Result<Option<Dropped>> {
    if is_committed(file) {
        return Ok(None);
    }
    back_up(project, file, name).map(Some)
}

/// Copies `file` to `name` in that folder. No earlier copy is replaced.
pub fn back_up(project: &Project, file: &Path, name: &str) -> Result<Dropped> {
    let folder = project.root.join(FOLDER);
    let writer = Writer::within(&project.root);
    let create = |path: &Path, content| {
        writer.apply(&Change {
            path,
            seen: Snapshot::Absent,
            content,
            back_up: false,
        })
    };
    let rules = folder.join(".gitignore");
    if !rules.exists() {
        create(&rules, Content::Bytes(b"*\n"))?;
    }
    let wanted = Snapshot::take(file)?;
    // In one folder, since a name may be that of a file today and of a folder tomorrow.
    let name = name.replace('/', "-");
    let mut saved_as = folder.join(&name);
    for number in 1.. {
        match Snapshot::take(&saved_as)? {
            Snapshot::Absent => {
                create(&saved_as, Content::CopyOf(file))?;
                break;
            }
            there if there == wanted => break,
            _ => saved_as = folder.join(format!("{name}.{number}")),
        }
    }
    Ok(Dropped {
        file: file.into(),
        saved_as,
    })
}

/// Whether this branch's history holds these very bytes. Git prunes what was only staged.
fn is_committed(file: &Path) -> bool {
    if git::root(file).is_none() {
        return false;
    }
    let folder = files::parent(file);
    let hashing = [
        OsStr::new("hash-object"),
        OsStr::new("--"),
        file.file_name().unwrap_or_default(),
    ];
    let Some(hash) = Git::at(folder).text(&hashing) else {
        return false;
    };
    // This spares a walk through all history for bytes that git never saw.
    if Git::at(folder).text(&["cat-file", "-e", &hash]).is_none() {
        return false;
    }
    let wanted = format!("--find-object={hash}");
    let search = ["log", "-1", "--no-renames", "--format=%H", &wanted];
    Git::at(folder)
        .text(&search)
        .is_some_and(|commit| !commit.is_empty())
}
