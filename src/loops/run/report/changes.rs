//! Says what a run changed, and whether that was pushed.

use super::point::{Point, Tone};
use crate::diagnostic::count;
use crate::loops::run::record::{Push, Run};
use std::collections::BTreeSet;

pub fn changes(run: &Run) -> Vec<Point> {
    let mut points = vec![push(run)];

    let mut commits = Vec::new();
    for commit in run.commits().into_iter().rev() {
        commits.push(format!("{} {}", commit.hash, commit.subject));
    }
    if commits.is_empty() {
        let text = match run.status.state.is_live() {
            true => "Nothing is committed yet",
            false => "Nothing was committed",
        };
        points.push(Point::new(Tone::Plain, text));
    }
    let text = count(commits.len(), "commit");
    points.extend(Point::list(Tone::Plain, text, commits));

    let files: BTreeSet<&String> = match &run.work {
        Some(work) => work.files.iter().collect(),
        None => run.all_iterations().flat_map(|one| &one.files).collect(),
    };
    let text = format!("{} changed", count(files.len(), "file"));
    let files = files.into_iter().cloned().collect();
    points.extend(Point::files(Tone::Plain, text, files));

    if let Some(last) = run.finished().last() {
        let text = format!("{} left uncommitted", count(last.uncommitted.len(), "file"));
        points.extend(Point::files(Tone::Warn, text, last.uncommitted.clone()));
    }
    if run.busy_since.is_some() && !run.status.state.is_live() {
        let text = format!(
            "Iteration {} was cut off, so its work is unchecked. `git status` shows what it left",
            run.iteration()
        );
        points.push(Point::new(Tone::Warn, text));
    }
    points
}

pub fn is_pushed(run: &Run) -> bool {
    // A person, or an iteration that is under way, may have committed since.
    let tip = run.work.as_ref().map(|work| &work.tip);
    let is_of_tip =
        |push: &Push| tip.is_none() || push.commit.is_none() || push.commit.as_ref() == tip;
    run.push
        .as_ref()
        .is_some_and(|push| push.pushed && is_of_tip(push))
}

fn push(run: &Run) -> Point {
    if let Some(push) = &run.push
        && is_pushed(run)
    {
        return Point::new(Tone::Good, format!("Pushed to {}", remote(push)));
    }
    let mut point = Point::new(Tone::Warn, format!("Not pushed: {}", why_not(run)));
    if let Some(earlier) = &run.passed
        && earlier.pushed
        && let Some(commit) = &earlier.commit
    {
        point.aside = Some(format!(
            "{} has the work up to {commit:.7}",
            remote(earlier)
        ));
    }
    point
}

fn remote(push: &Push) -> &str {
    push.remote.as_deref().unwrap_or("the remote")
}

fn why_not(run: &Run) -> &str {
    if super::is_settled(run) {
        "no run has judged the work since the objections were settled"
    } else if let Some(push) = &run.push
        && let Some(why) = &push.why
    {
        why
    } else if run.commits().is_empty() {
        "there is no new commit"
    } else if !run.start.builds() {
        "planning pushes nothing"
    } else if run.busy_since.is_some()
        || run.push.as_ref().is_some_and(|push| push.pushed)
        || run
            .iterations
            .last()
            .is_some_and(|last| last.failure.is_some())
    {
        "the last commit has not been judged"
    } else {
        "the journal gives no reason"
    }
}
