//! Finds text in a commit that was taken from a file which git ignores, whole or in part.
//!
//! An ignored file is often made from tracked ones, as compiled code is. So only what no tracked
//! file had before counts as taken from it.

use super::phrases::{self, Phrases};
use crate::diagnostic::Result;
use crate::git::{Git, Objects};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// A file and an edit may share fewer phrases by chance.
const FEWEST_PHRASES: usize = 16;

pub struct IgnoredText<'a> {
    pub git: &'a Git,
    /// The commit that the agent started from.
    pub since: Option<&'a str>,
    /// The folder that has a copy of each of `paths`, as the user left it.
    pub copies: &'a Path,
    pub paths: Vec<&'a str>,
}

/// A committed file that has text of an ignored one.
pub struct Taking<'a> {
    /// Its place among the files that were searched.
    pub index: usize,
    pub source: &'a str,
    shared: Phrases,
    /// Half of the ignored file, or half of what the commit added, whichever is less.
    enough: usize,
}

impl<'a> IgnoredText<'a> {
    /// `committed` has the path and the id of each file. None is returned twice.
    pub fn find_in(
        &self,
        committed: &[(&str, &str)],
        store: &mut Objects,
    ) -> Result<Vec<Taking<'a>>> {
        if self.paths.is_empty() || committed.is_empty() {
            return Ok(Vec::new());
        }
        let mut additions = Vec::new();
        for (path, id) in committed {
            let mut earlier = Vec::new();
            if let Some(since) = self.since {
                earlier = read_object(store, &format!("{since}:{path}"))?;
            }
            additions.push(Phrases::added(&read_object(store, id)?, &earlier));
        }
        let mut takings = self.suspects(&additions);
        if let Some(since) = self.since {
            self.excuse_tracked_text(since, &mut takings, store)?;
        }
        takings.sort_by_key(|taking| taking.index);
        takings.dedup_by_key(|taking| taking.index);
        Ok(takings)
    }

    fn suspects(&self, additions: &[Phrases]) -> Vec<Taking<'a>> {
        let all_added = Phrases::union(additions);
        let mut suspects = Vec::new();
        for source in &self.paths {
            let ignored = Phrases::of(&start_of_text(&self.copies.join(source)));
            let in_commit = ignored.shared_with(&all_added);
            if in_commit.count() < FEWEST_PHRASES {
                continue;
            }
            for (index, added) in additions.iter().enumerate() {
                let shared = in_commit.shared_with(added);
                let half = ignored.count().min(added.count()).div_ceil(2);
                let enough = half.max(FEWEST_PHRASES);
                if shared.count() >= enough {
                    suspects.push(Taking {
                        index,
                        source,
                        shared,
                        enough,
                    });
                }
            }
        }
        suspects
    }

    /// This reads the whole commit, so it is done only while there are suspects.
    fn excuse_tracked_text(
        &self,
        commit: &str,
        suspects: &mut Vec<Taking<'_>>,
        store: &mut Objects,
    ) -> Result<()> {
        if suspects.is_empty() {
            return Ok(());
        }
        let listing = ["ls-tree", "-r", "--name-only", "-z", commit];
        for path in self.git.paths(&listing)? {
            let tracked = Phrases::of(&read_object(store, &format!("{commit}:{path}"))?);
            for suspect in suspects.iter_mut() {
                suspect.shared.remove(&tracked);
            }
            suspects.retain(|suspect| suspect.shared.count() >= suspect.enough);
            if suspects.is_empty() {
                break;
            }
        }
        Ok(())
    }
}

fn read_object(store: &mut Objects, name: &str) -> Result<Vec<u8>> {
    Ok(store.read(Path::new(""), name)?.unwrap_or_default())
}

/// Empty for a file that is binary, or that cannot be read.
fn start_of_text(file: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Ok(file) = File::open(file) {
        let _ = file
            .take(phrases::MOST_BYTES as u64)
            .read_to_end(&mut bytes);
    }
    if bytes.contains(&0) {
        bytes.clear();
    }
    bytes
}
