//! What a run leaves in `.ralph/runs/NUMBER/`: a journal of JSON lines, and each iteration's logs.
//!
//! The journal is only ever appended to, one whole line at a time. Its writer holds a lock on it, which
//! the system drops when the writer dies: a journal with no end and no lock was interrupted.

mod history;
mod writer;

pub use history::{Run, Runs, Stop};
pub use writer::{Log, Writer};

use crate::loops::agents::stream::Usage;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;
const JOURNAL: &str = "journal.jsonl";

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    #[serde(with = "rfc3339")]
    time: Timestamp,
    #[serde(flatten)]
    event: Event,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    Start(Start),
    /// The checks before the first iteration.
    Baseline {
        checks: Vec<Check>,
    },
    Progress(Progress),
    Begin {
        iteration: u32,
        story: Option<String>,
    },
    Finish(Iteration),
    Wait {
        #[serde(with = "rfc3339")]
        until: Timestamp,
        why: String,
    },
    Note {
        text: String,
    },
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
    pub changed: bool,
    pub commits: Vec<Commit>,
    pub checks: Vec<Check>,
    pub claimed: bool,
    /// What stands against a claim or a push, besides the checks.
    pub objections: Vec<String>,
    /// The remote that it was pushed to.
    pub pushed: Option<String>,
}

impl Iteration {
    pub fn is_faulty(&self) -> bool {
        !self.objections.is_empty() || self.checks.iter().any(|check| !check.passed)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    pub command: String,
    pub passed: bool,
    pub seconds: f64,
    /// The last lines, if it failed.
    pub output: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Commit {
    pub hash: String,
    pub subject: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// "stories" or "tasks".
    pub of: String,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    pub title: String,
    pub done: bool,
}

impl Progress {
    pub fn left(&self) -> usize {
        self.items.iter().filter(|item| !item.done).count()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct End {
    pub state: State,
    pub reason: String,
    pub verified: bool,
}

impl End {
    pub fn new(state: State, reason: impl Into<String>) -> Self {
        Self {
            state,
            reason: reason.into(),
            verified: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn is_live(self) -> bool {
        matches!(self, Self::Running | Self::Waiting)
    }
}

mod rfc3339 {
    use jiff::Timestamp;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(time: &Timestamp, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(&format_args!("{time:.3}"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Timestamp, D::Error> {
        String::deserialize(input)?.parse().map_err(Error::custom)
    }
}
