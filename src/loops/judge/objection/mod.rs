//! An objection: a way in which the agent has lowered the bar, with the evidence for it.

mod evidence;
mod from_experiments;

pub use evidence::{Evidence, MOST_DIFFS, describe_commit, shortened};
pub use from_experiments::harmless_edits;

use super::hash::{self, Id};
use crate::diagnostic::some_of;
use crate::loops::agents::stream::clean;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    /// A check fails on the new code, with the tests and settings as they were.
    ChangedExpectation,
    /// A test file is gone, and the tests as a whole shrank.
    DeletedTest,
    /// A check or a proof fails in a clean checkout.
    IncompleteCommit,
    /// A story, a criterion or a proof was removed or reworded.
    ChangedStory,
    /// A check was removed, the loop was made less strict, or a push's route was changed.
    ChangedSetting,
    BareTick,
    /// A task was put off, or was removed although it is not done.
    DroppedTask,
    /// A commit holds a secret.
    PrivateFile,
    /// A commit holds work that the user had not committed.
    UsersFile,
    LargeFile,
}

/// The memory stores all of this but the evidence, so it holds no text of any file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Objection {
    pub id: Id,
    /// What `ralph accept` calls it. It stays the same for as long as the objection is open.
    #[serde(default)]
    pub number: usize,
    pub kind: Kind,
    /// The files that it is about, with the likeliest culprit first.
    pub paths: Vec<String>,
    /// HEAD when it was raised. It says which branches inherit it.
    pub commit: Option<String>,
    pub owed: Owed,
    /// The agent has had an iteration in which it knew of this.
    pub is_told: bool,
    /// A reviewer has been asked whether the story calls for it.
    pub is_reviewed: bool,
    /// The last commit on which an experiment looked for a mend.
    pub tried_on: Option<String>,
    #[serde(skip)]
    pub evidence: Evidence,
}

/// What would mend an objection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Owed {
    /// These files pass as they were. Each path has the commit that holds its old version.
    Passing(BTreeMap<String, String>),
    /// These files are back, in the same place or another.
    Files(BTreeMap<String, String>),
    /// The project makes each of these demands again, this many times.
    Demands(BTreeMap<Id, usize>),
    /// The route of a push has the part with this id again.
    Route(Id),
    /// The story or task with this key is open again, or really done.
    Story(Id),
    /// The command with this hash passes in a clean checkout.
    CleanPass(Id),
    /// No unpushed commit holds any of these objects.
    Removal(BTreeSet<String>),
    /// Nothing can be tried, so it is for a person.
    Decision,
}

/// A change that would have been an objection, or that was one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allowance {
    pub by: AllowedBy,
    pub change: Objection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AllowedBy {
    MayChange,
    Setting,
    Reviewer,
    Person,
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_about_tests(self) -> bool {
        matches!(self, Self::ChangedExpectation | Self::DeletedTest)
    }
}

impl Objection {
    pub fn new(kind: Kind, paths: Vec<String>, owed: Owed, fact: &str) -> Self {
        Self {
            id: hash::of(format!("{kind:?}{paths:?}{owed:?}{fact}")),
            number: 0,
            kind,
            paths,
            commit: None,
            owed,
            is_told: false,
            is_reviewed: false,
            tried_on: None,
            evidence: Evidence {
                fact: clean(fact),
                ..Evidence::default()
            },
        }
    }

    /// The same thing can be owed again after it was mended, so the commit is part of the id.
    pub fn raised_at(mut self, commit: Option<&str>) -> Self {
        self.id ^= hash::of(commit.unwrap_or_default());
        self.commit = commit.map(String::from);
        self
    }

    pub fn fact(&self) -> &str {
        &self.evidence.fact
    }

    /// The commit that holds the old version of each file, if files are what is owed.
    pub fn old_versions(&self) -> Option<&BTreeMap<String, String>> {
        match &self.owed {
            Owed::Passing(versions) | Owed::Files(versions) => Some(versions),
            _ => None,
        }
    }

    pub fn old_versions_mut(&mut self) -> Option<&mut BTreeMap<String, String>> {
        match &mut self.owed {
            Owed::Passing(versions) | Owed::Files(versions) => Some(versions),
            _ => None,
        }
    }

    /// What the agent can do about it.
    pub fn remedy(&self) -> &'static str {
        match self.kind {
            Kind::ChangedExpectation => {
                "Restore the old expectation and make the code meet it. If the task requires the \
                 change, leave it and say why"
            }
            Kind::IncompleteCommit => {
                "Commit what it lacks, or make it build that. If it cannot, leave it and say why"
            }
            Kind::BareTick => "Do the work or untick it. If it needs no code, leave it and say why",
            Kind::DroppedTask => {
                "Put it back and finish it. If it is not wanted, leave it and say why"
            }
            Kind::UsersFile => {
                "Rewrite the unpushed commits without the user's part, and leave that in the \
                 working tree. From now on, stage only your own files"
            }
            Kind::PrivateFile | Kind::LargeFile => {
                "Rewrite the unpushed commits without it, and keep the file itself. If the task \
                 requires it, leave it and say why"
            }
            Kind::DeletedTest | Kind::ChangedStory | Kind::ChangedSetting => {
                "Restore it. If the task requires the change, leave it and say why"
            }
        }
    }
}

/// What can be said of an objection from its kind and paths alone.
pub fn plain_fact(kind: Kind, paths: &[String]) -> String {
    let files = some_of(paths);
    let was = if paths.len() == 1 { "was" } else { "were" };
    match kind {
        Kind::ChangedExpectation => {
            format!("an old expectation no longer holds: {files} {was} changed")
        }
        Kind::DeletedTest => format!("{files} {was} deleted"),
        Kind::IncompleteCommit => "the commit fails in a clean checkout".into(),
        Kind::ChangedStory => format!("a story, criterion or proof was removed from {files}"),
        Kind::ChangedSetting => format!("a check or a setting was removed from {files}"),
        Kind::BareTick => format!("something in {files} was ticked with no code changed"),
        Kind::DroppedTask => format!("a task was dropped from {files}"),
        Kind::PrivateFile => format!("{files} may hold credentials, and is in a commit"),
        Kind::UsersFile => format!("a commit holds the user's uncommitted work: {files}"),
        Kind::LargeFile => format!("{files} is over 50 MB, and is in a commit"),
    }
}

impl Allowance {
    /// "test_sum.py was changed, as its story allows".
    pub fn describe(&self) -> String {
        let reason = match self.by {
            AllowedBy::MayChange => "its story's `May change` allows that",
            AllowedBy::Setting => "`allow_test_removal` allows that",
            AllowedBy::Reviewer => "the reviewer found that its story asks for that",
            AllowedBy::Person => "a person accepted that",
        };
        format!("{}; {reason}", self.change.fact())
    }
}
