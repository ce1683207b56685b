//! Says what a run has shown to work, what failed, what is left, and what else to know.

use super::point::{Point, Tone};
use crate::diagnostic::count;
use crate::loops::agents::stream::clean;
use crate::loops::run::record::{Basis, Check, Item, Iteration, Objection, Run, State};
use crate::loops::run::units;
use std::collections::{BTreeSet, HashSet};

pub fn successes(run: &Run) -> Vec<Point> {
    let mut proven = Vec::new();
    let mut reviewed = Vec::new();
    let mut on_trust = Vec::new();
    for item in items(run).iter().filter(|item| item.done) {
        let mut name = item.title.clone();
        if item.reviewed && item.basis == Some(Basis::Proven) {
            name += " (reviewed too)";
        }
        if let Some(remark) = &item.remark {
            name += &format!(" ({remark})");
        }
        match item.basis {
            Some(Basis::Proven) => proven.push(name),
            Some(Basis::Reviewed) => reviewed.push(name),
            Some(Basis::Word) | None => on_trust.push(name),
        }
    }
    let mut points = Vec::new();
    // Only the final claim runs every proof again, and later work may have broken one.
    let title = if run.status.verified {
        "Proven by a command"
    } else {
        "Proven by a command, when it was ticked"
    };
    points.extend(Point::list(Tone::Good, title, proven));
    points.extend(Point::list(
        Tone::Good,
        "Reviewed by a second agent",
        reviewed,
    ));
    points.extend(Point::list(Tone::Warn, "On the agent's word", on_trust));

    for check in run.checks().iter().filter(|check| check.passed) {
        let mut point = Point::new(Tone::Good, "Check passed");
        point.command = Some(check.command.clone());
        points.push(point);
    }
    if let Some(last) = run.finished().last().filter(|_| run.status.verified) {
        let points_of = |result| Point::new(Tone::Good, format!("Tried: {result}"));
        points.extend(last.experiments.iter().map(points_of));
    }
    if run.checks().is_empty() {
        points.push(Point::new(Tone::Warn, "No check has run"));
    }
    points
}

pub fn failures(run: &Run) -> Vec<Point> {
    let mut points: Vec<Point> = run.objections.iter().flat_map(objection).collect();
    let checked = run.finished().iter().rfind(|one| !one.checks.is_empty());
    let checked_in = checked.map_or(0, |one| one.iteration);
    points.extend(failed_commands("Check", run.checks(), checked_in));

    let last = run.finished().last();
    let mut has_told_of_last = false;
    for item in items(run).iter().filter(|item| !item.done) {
        let Some(why) = &item.set_aside else {
            continue;
        };
        let text = format!("{} was set aside: {why}", item.title);
        points.push(Point::new(Tone::Bad, text));
        let mut tries = run.finished().iter();
        if let Some(last_try) = tries.rfind(|one| one.story.as_ref() == Some(&item.title)) {
            let number = last_try.iteration;
            if number != checked_in {
                points.extend(failed_commands("Its last check", &last_try.checks, number));
            }
            points.extend(faults(run, last_try));
            has_told_of_last |= last.is_some_and(|last| last.iteration == number);
        }
    }
    if let Some(last) = last
        && !has_told_of_last
    {
        points.extend(faults(run, last));
    }
    if let Some(last) = last.filter(|last| !last.words.is_empty())
        && matches!(
            run.status.state,
            State::Stalled | State::Failed | State::Capped
        )
    {
        points.push(Point {
            output: last.words.lines().map(String::from).collect(),
            ..Point::new(Tone::Plain, "The agent's last words")
        });
    }
    points
}

/// Each change that was allowed, with its before and after.
pub fn allowed(run: &Run) -> Vec<Point> {
    let mut points = Vec::new();
    for allowed in &run.allowed {
        let mut point = Point::new(Tone::Warn, &allowed.text);
        point.aside = allowed
            .evidence
            .story
            .as_ref()
            .map(|story| format!("for {story}"));
        point.output = allowed.diff.lines().map(clean).collect();
        points.push(point);
    }
    points
}

pub fn notes(run: &Run) -> Vec<Point> {
    let mut points = Vec::new();
    for command in flaky_checks(run) {
        let mut point = Point::new(Tone::Warn, "Flaky check");
        point.command = Some(command.into());
        point.aside = Some("it both failed and passed on the same files".into());
        points.push(point);
    }
    let of_iterations = run.all_iterations().flat_map(|one| &one.remarks);
    let mut seen = HashSet::new();
    let mut set_aside = Vec::new();
    for item in items(run) {
        if let Some(why) = &item.set_aside {
            set_aside.push(format!("{} is set aside: {why}", item.title));
        }
    }
    // Those are among the failures.
    seen.extend(&set_aside);
    for text in run.remarks.iter().chain(of_iterations).chain(&run.notes) {
        if seen.insert(text) {
            points.push(Point::new(Tone::Warn, text));
        }
    }
    let mut causes = Vec::new();
    for cause in &run.waits {
        if seen.insert(cause) {
            causes.push(cause.clone());
        }
    }
    let times = count(run.waits.len(), "time");
    let text = format!("Waited {times}, {} in all", units::duration(run.waited));
    points.extend(Point::list(Tone::Plain, text, causes));
    points
}

fn items(run: &Run) -> &[Item] {
    match &run.progress {
        Some(progress) => &progress.items,
        None => &[],
    }
}

/// Each quotation is a point of its own, so that it keeps its title when it is cut.
fn objection(objection: &Objection) -> Vec<Point> {
    let text = match objection.number {
        0 => format!("Objection: {}", objection.text),
        number => format!("Objection {number}: {}", objection.text),
    };
    let mut point = Point::new(Tone::Bad, text);
    if objection.needs_person {
        point.aside = Some("it waits for you".into());
    }
    let mut points = vec![point];
    for criterion in &objection.criteria {
        points[0]
            .items
            .push(format!("Its story asks for: {criterion}"));
    }
    for section in objection.evidence.sections() {
        if section.lines.is_empty() {
            points[0].items.push(section.title);
        } else {
            points.push(Point {
                output: section.lines,
                ..Point::new(Tone::Plain, section.title)
            });
        }
    }
    points
}

fn failed_commands(what: &str, checks: &[Check], iteration: u32) -> Vec<Point> {
    let mut points = Vec::new();
    for check in checks.iter().filter(|check| !check.passed) {
        points.push(Point {
            command: Some(check.command.clone()),
            aside: check.aftermath(),
            output: check.output.clone(),
            iteration: Some(iteration),
            ..Point::new(Tone::Bad, format!("{what} failed"))
        });
    }
    points
}

/// What went wrong in an iteration, besides its checks and the open objections.
fn faults(run: &Run, iteration: &Iteration) -> Vec<Point> {
    let number = iteration.iteration;
    let mut points = failed_commands("Proof", &iteration.proofs, number);
    if let Some(review) = &iteration.review
        && !review.approved
    {
        let text = format!("The review did not approve: {}", review.text);
        points.push(Point::new(Tone::Bad, text));
    }
    if let Some(why) = &iteration.failure {
        let text = format!("The agent did not finish iteration {number}: {why}");
        points.push(Point::new(Tone::Bad, text));
    }
    for text in &iteration.objections {
        let mut known = run.objections.iter().chain(&run.settled);
        if !known.any(|objection| text.contains(&objection.text)) {
            let text = format!("In iteration {number}: {text}");
            points.push(Point::new(Tone::Bad, text));
        }
    }
    points
}

/// Without those that were set aside, which are among the failures.
pub fn open_items(run: &Run) -> Vec<Point> {
    if run.status.state.is_live() || !run.start.builds() {
        return Vec::new();
    }
    let mut waiting = Vec::new();
    let mut open = Vec::new();
    for item in items(run) {
        if item.done || item.set_aside.is_some() {
            continue;
        }
        if item.waits_for.is_empty() {
            open.push(item.title.clone());
        } else {
            let needed = item.waits_for.join(", ");
            waiting.push(format!("{}, which depends on {needed}", item.title));
        }
    }
    let waiting = Point::list(Tone::Warn, "Waiting for another story", waiting);
    let open = Point::list(Tone::Warn, "Still open", open);
    waiting.into_iter().chain(open).collect()
}

fn flaky_checks(run: &Run) -> BTreeSet<&str> {
    let mut rounds = vec![&run.baseline];
    for iteration in &run.iterations {
        rounds.extend([&iteration.checks, &iteration.proofs]);
    }
    let mut results = HashSet::new();
    let mut flaky = BTreeSet::new();
    for check in rounds.into_iter().flatten() {
        let Some(tree) = &check.tree else { continue };
        if results.contains(&(&check.command, tree, !check.passed)) {
            flaky.insert(check.command.as_str());
        }
        results.insert((&check.command, tree, check.passed));
    }
    flaky
}
