//! Saves what a command is about to drop, if it exists nowhere else.

use crate::book::load::Project;
use crate::diagnostic::Result;
use crate::files::{self, Change, Content, Snapshot, Writer};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// From the project's root. It is apart from the site, so that what was taken down stays down.
const FOLDER: &str = ".ralph/dropped";

pub struct Dropped {
    pub file: PathBuf,
    pub saved_as: PathBuf,
}

/// Copies `file` to `name` in that folder, unless git has it. No earlier copy is replaced.
pub fn save(project: &Project, file: &Path, name: &str) -> Result<Option<Dropped>> {
    if is_in_git(file) {
        return Ok(None);
    }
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
    Ok(Some(Dropped {
        file: file.into(),
        saved_as,
    }))
}

/// Whether the repository around `file` holds these very bytes.
fn is_in_git(file: &Path) -> bool {
    let git = |arguments: &[&std::ffi::OsStr]| {
        let mut command = Command::new("git");
        command.args(arguments).current_dir(files::parent(file));
        let answer = command.stdin(Stdio::null()).output().ok()?;
        answer.status.success().then_some(answer.stdout)
    };
    if crate::git::root(file).is_none() {
        return false;
    }
    let Some(hash) = git(&["hash-object".as_ref(), "--".as_ref(), file.as_ref()]) else {
        return false;
    };
    let hash = String::from_utf8_lossy(&hash);
    git(&["cat-file".as_ref(), "-e".as_ref(), hash.trim().as_ref()]).is_some()
}
