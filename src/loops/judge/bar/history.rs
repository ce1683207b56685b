//! Finds files that must not be pushed, in any commit that no remote has yet.

use crate::diagnostic::Result;
use crate::files;
use crate::loops::judge::git::Git;
use crate::loops::judge::objection::{Kind, Objection};
use std::path::Path;

const LARGEST: u64 = 50_000_000;

/// Among what `head` has brought since `base`.
pub fn files_to_hold(git: &Git, base: Option<&str>, head: &str) -> Result<Vec<Objection>> {
    let mut arguments = vec!["rev-list", "--objects", head, "--not", "--remotes"];
    arguments.extend(base);
    arguments.push("--");
    let objects = git.bytes(&arguments)?;
    let format = "--batch-check=%(objecttype) %(objectname) %(objectsize) %(rest)";
    let mut found = Vec::new();
    for line in git.feed(&["cat-file", format], &objects)?.lines() {
        let fields: Vec<&str> = line.splitn(4, ' ').collect();
        let ["blob", blob, size, path] = fields[..] else {
            continue;
        };
        let size: u64 = size.parse().unwrap_or(0);
        if size > 0 && files::is_private(Path::new(path)) {
            found.push(Objection::new(Kind::PrivateFile, path, "").about([blob]));
        } else if size > LARGEST {
            found.push(Objection::new(Kind::LargeFile, path, "").about([blob]));
        }
    }
    Ok(found)
}

pub fn is_in_unpushed_history(git: &Git, objection: &Objection, head: &str) -> Result<bool> {
    let objects = git.bytes(&["rev-list", "--objects", head, "--not", "--remotes", "--"])?;
    let objects = String::from_utf8_lossy(&objects);
    Ok(objection.parts.iter().any(|blob| objects.contains(blob)))
}
