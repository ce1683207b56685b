//! `ralph status` and `ralph report`: how a run stands.

use super::text::{DIM, inert, inert_json, style_of, styled};
use super::{narrator, stop, summary};
use crate::cli::run::StatusFormat;
use crate::commands::{Exit, output};
use crate::diagnostic::Result;
use crate::loops::run::record::{Run, Runs};
use crate::loops::run::report::{Report, bring_up_to_date, whole_branch};
use crate::loops::run::units;
use anstyle::Style;
use serde_json::{Value, json};
use std::path::Path;

pub fn status(root: &Path, format: StatusFormat) -> Result<Exit> {
    let mut latest = Runs::of(root).latest()?;
    if let Some(run) = &mut latest {
        bring_up_to_date(run, root);
    }
    match (&latest, format) {
        (Some(run), StatusFormat::Json) => output::out(inert_json(&as_json(run))),
        (Some(run), StatusFormat::Text) => print(run),
        (None, StatusFormat::Json) => output::out(json!({ "state": "none" })),
        (None, StatusFormat::Text) => output::out("No runs yet. Start one with `ralph run`."),
    }
    if let Some(run) = &latest
        && run.is_damaged()
        && let Some(note) = run.notes.first()
    {
        output::err(inert(&format!("note: {note}")));
    }
    if let Some(other) = stop::other_loop(root, latest.as_ref()) {
        output::err(format!("note: {other}"));
    }
    Ok(Exit::Done)
}

pub fn report(root: &Path, number: Option<u32>) -> Result<Exit> {
    let run = if number.is_some() {
        let mut run = Runs::of(root).choose(number)?;
        bring_up_to_date(&mut run, root);
        run
    } else {
        whole_branch(root)?
    };
    output::out(inert(&Report::of(&run).to_markdown()));
    Ok(Exit::Done)
}

fn print(run: &Run) {
    let report = Report::of(run);
    row("Run", &format!("{}, {}", report.run, report.subject));
    let state = format!("{}: {}", report.state.name(), report.reason);
    styled_row("State", style_of(report.tone).bold(), &state);
    let story = run.iterations.last().and_then(|last| last.story.as_deref());
    row(
        "Iteration",
        &narrator::position(run.iteration(), run.start.max, story),
    );
    if let Some(progress) = &run.progress {
        row("Progress", &progress.describe());
    }
    row("Commits", &run.commits().len().to_string());
    let duration = units::duration(run.seconds);
    row(
        "Time",
        &format!("{duration}, from {}", units::moment(run.started)),
    );
    row("Cost", &cost(run));
    output::out(summary::answers(&report));
}

fn row(label: &str, text: &str) {
    styled_row(label, Style::new(), text);
}

fn styled_row(label: &str, style: Style, text: &str) {
    let indented = text.replace('\n', &format!("\n{:11}", ""));
    output::out(format!(
        "{DIM}{label:10}{DIM:#} {}",
        styled(style, &indented)
    ));
}

fn cost(run: &Run) -> String {
    let mut parts = units::usage(run.usage);
    if let Some(budget) = run.start.budget {
        parts.push(format!("budget {}", units::dollars(budget)));
    }
    if parts.is_empty() {
        return "not reported".into();
    }
    parts.join(" · ")
}

fn as_json(run: &Run) -> Value {
    let report = Report::of(run);
    let mut checks = Vec::new();
    for check in run.checks() {
        checks.push(json!({ "command": check.command, "passed": check.passed }));
    }
    let progress = run.progress.as_ref().map(|progress| {
        json!({ "of": progress.of, "total": progress.items.len(), "left": progress.left() })
    });
    let reason = &run.status.reason;
    json!({
        "run": run.start.run,
        "state": run.status.state,
        "reason": (!reason.is_empty()).then_some(reason),
        "verified": run.status.verified,
        "mode": run.start.mode,
        "agent": run.start.agent,
        "branch": run.start.branch,
        "pid": run.start.pid,
        "started": run.started.to_string(),
        "seconds": run.seconds,
        "iteration": run.iteration(),
        "max": run.start.max,
        "progress": progress,
        "checks": checks,
        "commits": run.commits(),
        "tokens": run.usage.tokens(),
        "cost": run.usage.cost,
        "objections": run.objections,
        "pushed": report.pushed,
        "next": report.next.command,
        "passed_commit": run.passed.as_ref().and_then(|push| push.commit.as_ref()),
        "items": run.progress.as_ref().map(|progress| &progress.items),
    })
}
