//! What happened in a run: why it ended, what changed, what is proven and what failed, and what to
//! do next.
//!
//! A `Report` is made from the record alone, and has all its words. `ralph report`, a run's closing
//! lines, `status` and the dashboard only lay it out, so they cannot disagree.

mod branch;
mod changes;
mod current;
mod evidence;
mod markdown;
mod next;
mod point;
#[cfg(test)]
mod tests;

pub use branch::{runs_on, whole_branch, work_of_branch};
pub use current::{bring_up_to_date, is_latest};
pub use next::Next;
pub use point::{Point, Section, Tone};

use super::record::{Run, State};
use super::units;
use crate::diagnostic::count;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub run: u32,
    /// "run 3", or "runs 1 to 3" for a whole branch.
    pub title: String,
    /// "build with claude on main".
    pub subject: String,
    pub state: State,
    pub tone: Tone,
    /// Why it ended, or what it is doing.
    pub reason: String,
    /// Counts, time and cost.
    pub facts: Vec<String>,
    /// Those that have something to say.
    pub sections: Vec<Section>,
    /// Whether the remote has the branch as the run left it.
    pub pushed: bool,
    pub next: Next,
}

impl Report {
    pub fn of(run: &Run) -> Self {
        let mut sections = vec![
            Section::new("What failed", evidence::failures(run)),
            Section::new("What is left", evidence::open_items(run)),
            Section::new("What is proven", evidence::successes(run)),
            Section::new("What was allowed", evidence::allowed(run)),
            Section::new("What changed", changes::changes(run)),
            Section::new("Notes", evidence::notes(run)),
        ];
        sections.retain(|section| !section.points.is_empty());
        Self {
            run: run.start.run,
            title: match run.earlier.first() {
                Some(first) => format!("runs {} to {}", first.start.run, run.start.run),
                None => format!("run {}", run.start.run),
            },
            subject: run.start.subject(),
            state: run.status.state,
            tone: tone(run),
            reason: reason(run),
            facts: facts(run),
            sections,
            pushed: changes::is_pushed(run),
            next: Next::after(run),
        }
    }

    /// With about `limit` entries in each list, and a word on how many more there are.
    pub fn shortened(&self, limit: usize) -> Self {
        let mut short = self.clone();
        for section in &mut short.sections {
            section.shorten(limit);
        }
        short
    }
}

/// Objections stood at the run's end, and none does now.
fn is_settled(run: &Run) -> bool {
    !run.settled.is_empty() && run.objections.is_empty()
}

pub fn tone(run: &Run) -> Tone {
    let status = &run.status;
    match status.state {
        State::Running => Tone::Live,
        State::Blocked if is_settled(run) => Tone::Warn,
        State::Done if status.verified => Tone::Good,
        State::Finished => Tone::Good,
        State::Failed | State::Stalled | State::Blocked => Tone::Bad,
        _ => Tone::Warn,
    }
}

fn reason(run: &Run) -> String {
    if !run.status.reason.is_empty() {
        return run.status.reason.clone();
    }
    let position = match run.iterations.last() {
        Some(last) => last
            .story
            .clone()
            .unwrap_or(format!("iteration {}", last.iteration)),
        None => "getting ready".into(),
    };
    match run.activity.as_deref() {
        Some("working") => format!("{position} (the agent is working)"),
        Some("checking") => format!("{position} (a check is running)"),
        Some(activity) => format!("{position} ({activity})"),
        None => position,
    }
}

fn facts(run: &Run) -> Vec<String> {
    let earlier: u32 = run.earlier.iter().map(Run::iteration).sum();
    let mut facts = vec![
        count((earlier + run.iteration()) as usize, "iteration"),
        count(run.commits().len(), "commit"),
        units::duration(run.seconds),
    ];
    facts.extend(units::usage(run.usage));
    if let Some(progress) = &run.progress {
        facts.push(progress.describe());
    }
    facts
}
