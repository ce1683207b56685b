//! Finds files that must not be pushed, in any commit that no remote has yet.

use crate::diagnostic::Result;
use crate::files;
use crate::git::Git;
use crate::loops::judge::objection::{Kind, Objection};
use crate::loops::judge::view::Objects;
use std::path::Path;

const LARGEST: u64 = 50_000_000;

/// Among what `head` has brought since `base`.
pub fn files_to_hold(
    objects: &Objects<'_>,
    base: Option<&str>,
    head: &str,
) -> Result<Vec<Objection>> {
    let Some(git) = objects.git else {
        return Ok(Vec::new());
    };
    let mut arguments = vec!["rev-list", "--objects", head, "--not", "--remotes"];
    arguments.extend(base);
    arguments.push("--");
    let listing = git.bytes(&arguments)?;
    let format = "--batch-check=%(objecttype) %(objectname) %(objectsize) %(rest)";
    let mut found = Vec::new();
    for line in git.feed(&["cat-file", format], &listing)?.lines() {
        let fields: Vec<&str> = line.splitn(4, ' ').collect();
        let ["blob", blob, size, path] = fields[..] else {
            continue;
        };
        let size: u64 = size.parse().unwrap_or(0);
        let has_private_name = size > 0 && files::is_private(Path::new(path));
        // A test's own key, say, may have been in the file all along.
        let gains_key = files::may_hold_private_key(path, size)
            && holds_key(objects.blob_named(blob))
            && !holds_key(base.and_then(|base| objects.blob(base, path)));
        if has_private_name || gains_key {
            found.push(Objection::new(Kind::PrivateFile, path, "").about([blob]));
        } else if size > LARGEST {
            found.push(Objection::new(Kind::LargeFile, path, "").about([blob]));
        }
    }
    Ok(found)
}

fn holds_key(blob: Option<Vec<u8>>) -> bool {
    blob.is_some_and(|bytes| files::holds_private_key(&bytes))
}

pub fn is_in_unpushed_history(git: &Git, objection: &Objection, head: &str) -> Result<bool> {
    let objects = git.bytes(&["rev-list", "--objects", head, "--not", "--remotes", "--"])?;
    let objects = String::from_utf8_lossy(&objects);
    Ok(objection.parts.iter().any(|blob| objects.contains(blob)))
}
