//! The things that can happen in a run, as the journal stores them.
//!
//! Stored journals must keep opening, so a field is only ever added, with a default.

use super::progress::{Edit, Progress};
use super::{VERSION, Work, rfc3339};
use crate::loops::agents::stream::Usage;
use crate::loops::judge::Evidence;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    Start(Start),
    /// The checks before the first iteration.
    Baseline {
        checks: Vec<Check>,
    },
    /// Every story or task. After the first, the writer stores these as `Items`.
    Progress(Progress),
    /// What has changed in the list of stories or tasks.
    Items {
        edits: Vec<Edit>,
    },
    Begin {
        iteration: u32,
        story: Option<String>,
    },
    Finish(Iteration),
    /// All that are open now.
    Objections {
        open: Vec<Objection>,
    },
    Allowed(Allowed),
    Push(Push),
    Wait {
        #[serde(with = "rfc3339")]
        until: Timestamp,
        why: String,
    },
    /// For whoever watches the run.
    Note {
        text: String,
    },
    /// For the report too.
    Remark {
        text: String,
    },
    /// All that the run has committed, just before its end.
    Work(Work),
    End(End),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Start {
    pub version: u32,
    pub run: u32,
    pub pid: u32,
    pub mode: String,
    pub agent: String,
    pub model: Option<String>,
    pub branch: Option<String>,
    /// 0 for no cap.
    pub max: u32,
    pub budget: Option<f64>,
    /// The PRD's path from the project's root.
    pub prd: Option<String>,
    /// The commit that the run started from.
    pub head: Option<String>,
    /// Whether the agent and the checks run in our sandbox.
    pub confined: bool,
    /// What was typed after the program's name.
    pub arguments: Vec<String>,
}

impl Start {
    /// With only what this process knows of itself.
    pub fn new(run: u32) -> Self {
        let arguments = std::env::args_os().skip(1);
        Self {
            version: VERSION,
            run,
            pid: std::process::id(),
            arguments: arguments
                .map(|word| word.to_string_lossy().into_owned())
                .collect(),
            ..Self::default()
        }
    }

    pub fn is_from_first_release(&self) -> bool {
        self.version > 0 && self.arguments.is_empty()
    }

    /// Every other mode plans.
    pub fn builds(&self) -> bool {
        self.mode == "build" || self.mode == "prompt"
    }

    /// "build with claude (opus) on main".
    pub fn subject(&self) -> String {
        let mut subject = format!("{} with {}", self.mode, self.agent);
        if let Some(model) = &self.model {
            subject += &format!(" ({model})");
        }
        if let Some(branch) = &self.branch {
            subject += &format!(" on {branch}");
        }
        subject
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Iteration {
    pub iteration: u32,
    pub story: Option<String>,
    pub seconds: f64,
    #[serde(flatten)]
    pub usage: Usage,
    pub failure: Option<String>,
    /// The agent's last message.
    pub words: String,
    pub changed: bool,
    pub commits: Vec<Commit>,
    /// The files that those commits change.
    pub files: Vec<String>,
    /// The agent's files that are uncommitted after it, those of earlier iterations included.
    pub uncommitted: Vec<String>,
    pub checks: Vec<Check>,
    pub proofs: Vec<Check>,
    /// What the judge's experiments have shown to hold.
    pub experiments: Vec<String>,
    pub review: Option<Review>,
    pub claimed: bool,
    /// What stands against a claim or a push, besides the checks.
    pub objections: Vec<String>,
    /// Lines for the report.
    pub remarks: Vec<String>,
    /// The remote that it was pushed to.
    pub pushed: Option<String>,
}

impl Iteration {
    pub fn is_faulty(&self) -> bool {
        let mut commands = self.checks.iter().chain(&self.proofs);
        !self.objections.is_empty()
            || commands.any(|check| !check.passed)
            || self.review.as_ref().is_some_and(|review| !review.approved)
    }
}

/// One run of a check, a proof or a push.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Check {
    pub command: String,
    pub passed: bool,
    pub seconds: f64,
    /// If it failed: the lines that tell of failures, and the last lines.
    pub output: Vec<String>,
    /// If it failed with an exit code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<i32>,
    /// If it failed: the path of its whole output, from the project's root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    /// It did not run, because it had passed on the same tree.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
    /// What it ran on. Only ever compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tree: Option<String>,
}

impl Check {
    /// "exit code 1; the whole log is .ralph/runs/0001/002.checks.log", as far as that is known.
    pub fn aftermath(&self) -> Option<String> {
        let mut parts = Vec::new();
        if let Some(code) = self.code {
            parts.push(format!("exit code {code}"));
        }
        if let Some(log) = &self.log {
            parts.push(format!("the whole log is {log}"));
        }
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Commit {
    pub hash: String,
    pub subject: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Review {
    pub approved: bool,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Objection {
    /// As `ralph accept` takes it.
    pub number: u32,
    pub kind: String,
    /// The words for a person.
    pub text: String,
    /// The agent has been told, and has left it as it is.
    pub needs_person: bool,
    /// The work holds a key or credentials, and must not leave this machine.
    pub private: bool,
    pub evidence: Evidence,
    /// What its story asks for.
    pub criteria: Vec<String>,
}

/// A change on this branch that its story, the reviewer or a person has allowed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Allowed {
    pub text: String,
    pub diff: String,
    /// Without the diff.
    pub evidence: Evidence,
}

/// What was decided about pushing the branch as it stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Push {
    pub pushed: bool,
    pub remote: Option<String>,
    /// The commit's full hash, if the judge passed it, whether or not it was then pushed.
    pub commit: Option<String>,
    /// Why it was not pushed.
    pub why: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct End {
    pub state: State,
    pub reason: String,
    pub verified: bool,
    /// The command to type next, where the state does not imply it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

impl End {
    /// Stands in a reason between the rest of it and the open objections.
    pub const PERSON_DECIDES: &str = "; a person has to decide, with `ralph accept`: ";

    pub fn new(state: State, reason: impl Into<String>) -> Self {
        Self {
            state,
            reason: reason.into(),
            verified: false,
            next: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum State {
    Running,
    Waiting,
    Done,
    /// A plan, or `--once`, came to its ordinary end.
    Finished,
    Capped,
    Failed,
    Stalled,
    Blocked,
    /// By `ralph stop`.
    Stopped,
    Interrupted,
    Terminated,
}

impl State {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_live(self) -> bool {
        matches!(self, Self::Running | Self::Waiting)
    }
}
