//! Finds out what a killed run did after its journal's last line.
//!
//! A live run leaves a sign of life each second. That gives the time of the kill and what the
//! agent had spent. Git gives the commits up to then.

use super::{Commit, End, Event, Run, State, rfc3339};
use crate::git::Git;
use crate::loops::agents::stream::{Usage, clean};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::Path;
use std::time::Duration;

pub(super) const HEARTBEAT: &str = "heartbeat.json";
pub(super) const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);
/// How long after the last sign of life the agent may still have made a commit.
const MARGIN: SignedDuration = SignedDuration::from_secs(3);

#[derive(Serialize, Deserialize)]
pub(super) struct Heartbeat {
    #[serde(with = "rfc3339")]
    pub time: Timestamp,
    #[serde(default)]
    pub activity: Option<String>,
    /// What the unfinished iteration has spent.
    #[serde(flatten)]
    pub usage: Usage,
}

pub(super) fn heartbeat(run_folder: &Path) -> Option<Heartbeat> {
    serde_json::from_slice(&fs::read(run_folder.join(HEARTBEAT)).ok()?).ok()
}

/// Ends a run that has no last line, at its last sign of life.
pub(super) fn end(run: &mut Run, run_folder: &Path) {
    if let Some(heartbeat) = heartbeat(run_folder) {
        run.advance_to(heartbeat.time);
        if let Some(began) = run.busy_since
            && let Some(unfinished) = run.iterations.last_mut()
            && heartbeat.time.duration_since(run.started).as_secs_f64() > began
        {
            unfinished.seconds += run.seconds - began;
            unfinished.usage.add(heartbeat.usage);
            run.usage.add(heartbeat.usage);
        }
    }
    let reason = "the runner was killed, or the machine went down";
    run.apply(
        run.started,
        &Event::End(End::new(State::Interrupted, reason)),
    );
}

/// Gives the unfinished iteration its commits. `next` is the run that followed, if one has.
pub(super) fn add_commits(run: &mut Run, next: Option<&Run>, root: &Path) {
    let commits = unrecorded_commits(run, next, root).unwrap_or_default();
    if let Some(unfinished) = run.iterations.last_mut()
        && !commits.is_empty()
    {
        unfinished.changed = true;
        unfinished.commits.extend(commits);
        run.push = None;
    }
}

fn unrecorded_commits(run: &Run, next: Option<&Run>, root: &Path) -> Option<Vec<Commit>> {
    let recorded = run.commits();
    let first = match recorded.last() {
        Some(commit) => &commit.hash,
        None => run.start.head.as_ref()?,
    };
    let last = match (next, &run.start.branch) {
        (Some(next), _) if next.start.branch == run.start.branch => next.start.head.clone()?,
        (_, Some(branch)) => format!("refs/heads/{branch}"),
        (_, None) => "HEAD".into(),
    };
    let lived = SignedDuration::try_from_secs_f64(run.seconds).ok()?;
    let killed = run.started.checked_add(lived.checked_add(MARGIN)?).ok()?;
    let log = Git::at(root).text(&[
        "log",
        "--first-parent",
        "--reverse",
        "--format=%h %s",
        &format!("--until={killed:.0}"),
        "--end-of-options",
        &format!("{first}..{last}"),
        "--",
    ])?;
    let mut commits = Vec::new();
    for line in log.lines() {
        let (hash, subject) = line.split_once(' ').unwrap_or((line, ""));
        commits.push(Commit {
            hash: hash.into(),
            subject: clean(subject),
        });
    }
    Some(commits)
}
