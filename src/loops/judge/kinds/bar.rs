//! The tests and settings as last accepted, which the judge calls the bar.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Stands for the time before a project's first commit, when it had no files.
pub const NO_COMMIT: &str = "";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bar {
    pub commit: String,
    /// For each file that was accepted since, the commit that has it as it was accepted.
    pub moved: BTreeMap<String, String>,
}

impl Bar {
    pub fn at(commit: &str) -> Self {
        Self {
            commit: commit.into(),
            moved: BTreeMap::new(),
        }
    }

    /// The same bar, with each of these files as its commit has it.
    pub fn with(mut self, versions: &BTreeMap<String, String>) -> Self {
        self.moved.extend(versions.clone());
        self
    }

    /// The commit that holds the bar's version of a file.
    pub fn commit_of(&self, path: &str) -> String {
        self.moved.get(path).unwrap_or(&self.commit).clone()
    }
}
