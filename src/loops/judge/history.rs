//! Finds files that must not be pushed, in any commit that no remote has yet.

use super::objection::{Kind, Objection, Owed, plain_fact};
use crate::diagnostic::Result;
use crate::files;
use crate::git::Git;
use std::collections::HashSet;
use std::path::Path;

const LARGEST: u64 = 50_000_000;

/// Objects to such files among what `head` has brought since `base`.
pub fn files_to_hold(git: &Git, base: Option<&str>, head: &str) -> Result<Vec<Objection>> {
    let mut range = vec![head, "--not", "--remotes"];
    range.extend(base);
    range.push("--");
    let listing = git.bytes(&[&["rev-list", "--objects"], &range[..]].concat())?;
    let suspects = blobs_that_gain_a_key_line(git, &range)?;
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
        let gains_key = suspects.contains(blob)
            && files::may_hold_private_key(path, size)
            && holds_key(git, blob)
            && !base.is_some_and(|base| holds_key(git, &format!("{base}:{path}")));
        let kind = if has_private_name || gains_key {
            Kind::PrivateFile
        } else if size > LARGEST {
            Kind::LargeFile
        } else {
            continue;
        };
        let paths = vec![path.to_owned()];
        let fact = plain_fact(kind, &paths);
        found.push(Objection::new(
            kind,
            paths,
            Owed::Removal(blob.into()),
            &fact,
        ));
    }
    Ok(found)
}

/// Git searches the commits in one go, so that only these few blobs have to be read.
fn blobs_that_gain_a_key_line(git: &Git, range: &[&str]) -> Result<HashSet<String>> {
    let search = [
        "log",
        "-m",
        "--format=",
        "--raw",
        "--no-abbrev",
        "-SPRIVATE KEY",
    ];
    let listing = git.bytes(&[&search[..], range].concat())?;
    let listing = String::from_utf8_lossy(&listing);
    let new_blobs = listing.lines().filter_map(|line| line.split(' ').nth(3));
    Ok(new_blobs.map(String::from).collect())
}

fn holds_key(git: &Git, blob: &str) -> bool {
    let bytes = git.bytes(&["cat-file", "blob", blob]);
    bytes.is_ok_and(|bytes| files::holds_private_key(&bytes))
}

pub fn is_unpushed(git: &Git, blob: &str, head: &str) -> Result<bool> {
    let objects = git.bytes(&["rev-list", "--objects", head, "--not", "--remotes", "--"])?;
    Ok(String::from_utf8_lossy(&objects).contains(blob))
}
