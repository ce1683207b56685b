//! The stories or tasks of a run, and the edits by which the journal follows them.

use crate::diff;
use serde::{Deserialize, Serialize};
use similar::DiffTag;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// "stories" or "tasks".
    pub of: String,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Item {
    pub title: String,
    pub done: bool,
    /// The best evidence that it is done.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
    /// It was reviewed as well as proven.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub reviewed: bool,
    /// What a reader should know about that evidence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    /// Why the loop no longer tries it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_aside: Option<String>,
    /// The unfinished stories that it depends on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub waits_for: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    Proven,
    Reviewed,
    /// The agent says so.
    #[serde(other)]
    Word,
}

/// Replaces `remove` items from index `at`, counted after the edits before it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edit {
    at: usize,
    remove: usize,
    insert: Vec<Item>,
}

impl Progress {
    pub fn left(&self) -> usize {
        self.items.iter().filter(|item| !item.done).count()
    }

    /// "2 of 10 stories left".
    pub fn describe(&self) -> String {
        format!("{} of {} {} left", self.left(), self.items.len(), self.of)
    }

    /// "2 of 10 stories rest on the agent's word".
    pub fn describe_trust(&self) -> String {
        let done = self.items.len() - self.left();
        let is_on_word = |item: &&Item| item.basis == Some(Basis::Word);
        let on_word = self.items.iter().filter(is_on_word).count();
        let noun = match (done, self.of.as_str()) {
            (1, "stories") => "story",
            (1, _) => "task",
            (_, plural) => plural,
        };
        let verb = if on_word == 1 || done == 1 {
            "rests"
        } else {
            "rest"
        };
        format!("{on_word} of {done} {noun} {verb} on the agent's word")
    }

    pub(super) fn edits_to(&self, new: &Self) -> Vec<Edit> {
        let mut edits = Vec::new();
        let mut at = 0;
        for step in diff::steps(&self.items, &new.items) {
            let (tag, old_range, new_range) = step.as_tag_tuple();
            let length = new_range.len();
            if tag != DiffTag::Equal {
                edits.push(Edit {
                    at,
                    remove: old_range.len(),
                    insert: new.items[new_range].to_vec(),
                });
            }
            at += length;
        }
        edits
    }

    /// A damaged journal can name items that are not there.
    pub(super) fn apply(&mut self, edit: &Edit) {
        let start = edit.at.min(self.items.len());
        let end = start.saturating_add(edit.remove).min(self.items.len());
        self.items.splice(start..end, edit.insert.iter().cloned());
    }
}
