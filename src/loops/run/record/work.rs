//! What git has between two commits. Unlike a sum of iterations, it is right after an amend.

use super::Commit;
use crate::git::Git;
use crate::loops::agents::stream::clean;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    /// The commit that it started from. `None` if there was none.
    pub base: Option<String>,
    pub tip: String,
    /// Oldest first.
    pub commits: Vec<Commit>,
    pub files: Vec<String>,
}

impl Work {
    /// `None` if git lacks one of the two.
    pub fn between(git: &Git, base: Option<&str>, tip: &str) -> Option<Self> {
        let mut work = Self {
            base: base.map(String::from),
            tip: git.resolve(tip)?,
            ..Self::default()
        };
        let tip = work.tip.as_str();
        let range = base.map_or(tip.into(), |base| format!("{base}..{tip}"));
        let log = [
            "log",
            "--format=%h %s",
            "--reverse",
            "--end-of-options",
            &range,
            "--",
        ];
        for line in git.text(&log)?.lines() {
            let (hash, subject) = line.split_once(' ').unwrap_or((line, ""));
            work.commits.push(Commit {
                hash: hash.into(),
                subject: clean(subject),
            });
        }
        let files = match base {
            Some(base) => git.paths(&[
                "diff",
                "--name-only",
                "-z",
                "--end-of-options",
                base,
                tip,
                "--",
            ]),
            None => git.paths(&["ls-tree", "-r", "--full-tree", "--name-only", "-z", tip]),
        };
        work.files = files.ok()?;
        Some(work)
    }
}
