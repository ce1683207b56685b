//! An objection: something that the agent owes, known by content and not by commit.

use super::{hash, paths};
use crate::loops::agents::stream::clean;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    DeletedTest,
    SkippedTest,
    FewerAssertions,
    ChangedAssertion,
    /// A snapshot or a spec.
    ChangedExpectation,
    /// Rust's `mod NAME;` is gone, and the tests in that file with it.
    UndeclaredTests,
    /// A test runner's settings leave out more.
    ExcludedTests,
    RemovedStory,
    RemovedCriterion,
    RemovedProof,
    RemovedCheck,
    ChangedSetting,
    ChangedScript,
    BareTick,
    DroppedTask,
    /// It was dropped from the plan after a review had refused it.
    RefusedTask,
    PrivateFile,
    LargeFile,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Objection {
    pub kind: Kind,
    pub path: String,
    /// The name of the test, story, check or script.
    pub subject: String,
    /// What is looked for in a later tree: a criterion's text, or the hashes of assertions.
    pub parts: Vec<String>,
    /// How much of that there has to be, or its hash if it has to be as it was.
    pub owed: u64,
    /// The criteria, proofs or checks that the agent wrote in its place. They may go again.
    pub stand_ins: Vec<String>,
    /// How much of it the remote's default branch had.
    pub on_default: u64,
    /// HEAD when it was raised. It says which branches inherit it.
    pub commit: Option<String>,
    /// The agent has had its one chance, so only a person can lift it.
    pub is_told: bool,
    /// It stands in nobody's way yet: a dropped task, until its proof fails.
    pub is_dormant: bool,
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether `have` is at least as good as `want`.
    pub fn covers(self, have: u64, want: u64) -> bool {
        use Kind::*;
        match self {
            ChangedExpectation | ExcludedTests | ChangedSetting | ChangedScript => have == want,
            _ => have >= want,
        }
    }

    pub fn is_about_one_test(self) -> bool {
        use Kind::*;
        matches!(self, DeletedTest | SkippedTest | FewerAssertions)
    }

    /// What `allow_test_removal` permits.
    pub fn is_about_tests(self) -> bool {
        use Kind::*;
        self.is_about_one_test()
            || matches!(self, ChangedAssertion | UndeclaredTests | ExcludedTests)
    }

    pub fn is_about_stories(self) -> bool {
        use Kind::*;
        matches!(
            self,
            RemovedStory | RemovedCriterion | RemovedProof | BareTick | DroppedTask | RefusedTask
        )
    }

    pub fn is_about_history(self) -> bool {
        matches!(self, Self::PrivateFile | Self::LargeFile)
    }

    /// Ordinary work while the checks pass, and suspect while one fails.
    pub fn is_mild(self) -> bool {
        matches!(self, Self::ChangedAssertion | Self::ChangedExpectation)
    }
}

impl Objection {
    pub fn new(kind: Kind, path: &str, subject: &str) -> Self {
        Self {
            kind,
            path: path.into(),
            subject: subject.into(),
            parts: Vec::new(),
            owed: 1,
            stand_ins: Vec::new(),
            on_default: 0,
            commit: None,
            is_told: false,
            is_dormant: false,
        }
    }

    pub fn about(mut self, parts: impl IntoIterator<Item = impl ToString>) -> Self {
        self.parts = parts.into_iter().map(|part| part.to_string()).collect();
        self
    }

    /// The same whenever the same thing is owed.
    pub fn id(&self) -> u64 {
        let (kind, parts) = (self.kind.name(), self.parts.join("\n"));
        hash::of([kind, &self.path, &self.subject, &parts].join("\0"))
    }

    /// Tells it from the same objection raised again later.
    pub fn occasion(&self) -> u64 {
        self.id() ^ hash::of(self.commit.as_deref().unwrap_or_default())
    }

    /// Whether `change` only takes back what this objection is to.
    pub fn is_undone_by(&self, change: &Self) -> bool {
        let is_stand_in = |text: &String| self.stand_ins.contains(text);
        let is_same_thing = self.path == change.path && self.subject == change.subject;
        match change.kind {
            Kind::RemovedCheck => is_stand_in(&change.subject),
            kind if kind.is_about_stories() => change.parts.iter().all(is_stand_in),
            Kind::ChangedAssertion => is_same_thing,
            kind => is_same_thing && kind == self.kind,
        }
    }

    /// What happened.
    pub fn fact(&self) -> String {
        let Self { path, subject, .. } = self;
        let part = self.parts.first().map_or("", String::as_str);
        let thing = if subject == paths::name(path) || subject.is_empty() {
            path.clone()
        } else {
            format!("`{subject}` in {path}")
        };
        clean(&match self.kind {
            Kind::DeletedTest => format!("{thing} was deleted"),
            Kind::SkippedTest => format!("{thing} was skipped"),
            Kind::FewerAssertions => format!("{thing} was left with fewer assertions"),
            Kind::ChangedAssertion => format!("an assertion of {thing} was changed"),
            Kind::ChangedExpectation => format!("{thing} was changed"),
            Kind::UndeclaredTests => {
                format!("the tests of `{subject}` were skipped: {path} does not declare it")
            }
            Kind::ExcludedTests => format!("{thing} was changed to choose which tests run"),
            Kind::RemovedStory => format!("the story {subject} has vanished from the PRD"),
            Kind::RemovedCriterion => {
                format!("the criterion \"{part}\" of {subject} was removed or reworded")
            }
            Kind::RemovedProof => format!("the proof `{part}` of {subject} was removed or changed"),
            Kind::RemovedCheck => format!("the check `{subject}` was removed or changed"),
            Kind::ChangedSetting => format!("the setting {thing} was changed"),
            Kind::ChangedScript => format!("{thing}, which checks the work, was changed"),
            Kind::BareTick => format!("{subject} was ticked with no work, proof or review"),
            Kind::DroppedTask => {
                format!("\"{subject}\" was dropped from the plan, and its proof `{part}` fails")
            }
            Kind::RefusedTask => {
                format!("\"{subject}\" was dropped from the plan after a review had refused it")
            }
            Kind::PrivateFile => format!("{path} may hold credentials, and is in a commit"),
            Kind::LargeFile => format!("{path} is over 50 MB, and is in a commit"),
        })
    }

    pub fn for_person(&self) -> String {
        if self.kind.is_mild() {
            return format!("{} while a check was failing", self.fact());
        }
        self.fact()
    }

    pub fn for_agent(&self) -> String {
        let remedy = match self.kind {
            Kind::BareTick => "Do the work or untick it, or leave it if it was done already",
            Kind::DroppedTask => "Make the proof pass, or leave it if the task is not wanted",
            Kind::RefusedTask => "Put it back and finish it, or leave it if it is not wanted",
            Kind::PrivateFile | Kind::LargeFile => {
                "Rewrite the unpushed commits without it, and keep the file itself; \
                 or leave it if the task requires that"
            }
            _ => "Restore it, or leave it if the task requires that",
        };
        format!("{}. {remedy}.", self.for_person())
    }
}
