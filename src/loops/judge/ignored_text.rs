//! Finds text in a commit that was taken from a file which git ignores, whole or in part.
//!
//! An ignored file is often made from tracked ones, as compiled code is. So only what no tracked
//! file had before counts as taken from it.

use super::phrases::{self, Phrases};
use super::saved::SavedFile;
use crate::diagnostic::Result;
use crate::git::{Git, Objects};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// A file and an edit may share fewer phrases by chance.
const FEWEST_PHRASES: usize = 16;
const LAST_VERSIONS: &str = "--max-count=20";

pub struct IgnoredText<'a> {
    pub git: &'a Git,
    /// The last commit that held none of the user's work.
    pub since: Option<&'a str>,
    pub sources: Vec<&'a SavedFile>,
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

impl Taking<'_> {
    /// Takes `public` out of what is shared, and returns whether enough is left.
    fn stands_without(&mut self, public: &Phrases) -> bool {
        self.shared.remove(public);
        self.shared.count() >= self.enough
    }
}

impl<'a> IgnoredText<'a> {
    /// `committed` has the path and the id of each file, or an empty path for a commit's message.
    /// None is returned twice.
    pub fn find_in(
        &self,
        committed: &[(&str, &str)],
        store: &mut Objects,
    ) -> Result<Vec<Taking<'a>>> {
        if self.sources.is_empty() || committed.is_empty() {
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
            self.excuse_earlier_versions(since, committed, &mut takings);
            self.excuse_tracked_text(since, &mut takings, store)?;
        }
        takings.sort_by_key(|taking| taking.index);
        takings.dedup_by_key(|taking| taking.index);
        Ok(takings)
    }

    fn suspects(&self, additions: &[Phrases]) -> Vec<Taking<'a>> {
        let all_added = Phrases::union(additions);
        let mut suspects = Vec::new();
        for source in &self.sources {
            let ignored = Phrases::of(&start_of_text(&source.copy));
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
                        source: &source.path,
                        shared,
                        enough,
                    });
                }
            }
        }
        suspects
    }

    /// A revert brings back text that old build output may still have.
    fn excuse_earlier_versions(
        &self,
        commit: &str,
        committed: &[(&str, &str)],
        suspects: &mut Vec<Taking<'_>>,
    ) {
        suspects.retain_mut(|suspect| {
            let path = format!(":(literal){}", committed[suspect.index].0);
            let log = [
                "log",
                "--patch",
                "--format=",
                LAST_VERSIONS,
                commit,
                "--",
                &path,
            ];
            let changes = self.git.bytes(&log).unwrap_or_default();
            suspect.stands_without(&Phrases::of(&changes))
        });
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
            suspects.retain_mut(|suspect| suspect.stands_without(&tracked));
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
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        bytes.clear();
    }
    bytes
}
