//! `ralph status` and `ralph stop`, and the phrases that they share with a running loop.

use crate::cli::run::StatusFormat;
use crate::commands::{Exit, output};
use crate::diagnostic::{Diagnostic, Result, Rule, harmless};
use crate::loops::run::record::{Check, End, Progress, Run, Runs, Start, State, Stop};
use crate::loops::run::units;
use anstyle::{AnsiColor, Style};
use serde_json::{Value, json};
use std::path::Path;
use std::time::{Duration, Instant};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

/// Longer than it takes to end an agent that ignores every signal that it can.
const STOP_PATIENCE: Duration = Duration::from_secs(30);

pub fn style_of(end: &End) -> Style {
    match end.state {
        State::Done if !end.verified => WARN,
        State::Running | State::Done | State::Finished => GOOD,
        State::Failed | State::Stalled | State::Blocked => BAD,
        _ => WARN,
    }
}

pub fn mark_of(check: &Check) -> (Style, &'static str) {
    if check.passed {
        (GOOD, "✓ passed")
    } else {
        (BAD, "✗ failed")
    }
}

/// "build with claude (opus) on main".
pub fn subject(start: &Start) -> String {
    let model = start
        .model
        .as_ref()
        .map(|model| format!(" ({model})"))
        .unwrap_or_default();
    let branch = start
        .branch
        .as_ref()
        .map(|branch| format!(" on {branch}"))
        .unwrap_or_default();
    format!("{} with {}{model}{branch}", start.mode, start.agent)
}

pub fn position(iteration: u32, max: u32) -> String {
    if max == 0 {
        iteration.to_string()
    } else {
        format!("{iteration} of {max}")
    }
}

pub fn left(progress: &Progress) -> String {
    format!(
        "{} of {} {} left",
        progress.left(),
        progress.items.len(),
        progress.of
    )
}

/// A loop that holds the lock and keeps no journal here: a script.
fn other_loop(root: &Path, latest: Option<&Run>) -> Option<String> {
    #[cfg(unix)]
    let holder = crate::loops::run::lock::holder(root);
    #[cfg(not(unix))]
    let holder = None.filter(|_: &u32| root.exists());
    let pid = holder.filter(|pid| {
        latest.is_none_or(|run| !run.status.state.is_live() && run.start.pid != *pid)
    })?;
    Some(format!(
        "another loop, such as loop.sh, is running in this working tree (process {pid})"
    ))
}

pub fn status(root: &Path, format: StatusFormat) -> Result<Exit> {
    let latest = Runs::of(root).latest()?;
    match (&latest, format) {
        (Some(run), StatusFormat::Json) => output::out(as_json(run)),
        (Some(run), StatusFormat::Text) => print(run),
        (None, StatusFormat::Json) => output::out(json!({ "state": "none" })),
        (None, StatusFormat::Text) => output::out("No runs yet. Start one with `ralph run`."),
    }
    if let Some(note) = latest
        .as_ref()
        .filter(|run| run.is_damaged())
        .and_then(|run| run.notes.first())
    {
        output::err(format!("note: {}", harmless(note)));
    }
    if let Some(other) = other_loop(root, latest.as_ref()) {
        output::err(format!("note: {other}"));
    }
    Ok(Exit::Done)
}

fn iteration(run: &Run) -> u32 {
    run.iterations.last().map_or(0, |last| last.iteration)
}

fn print(run: &Run) {
    let row = |label: &str, style: Style, text: &str| {
        let text = harmless(text).replace('\n', &format!("\n{:11}", ""));
        output::out(format!("{DIM}{label:10}{DIM:#} {style}{text}{style:#}"));
    };
    let plain = Style::new();
    let reason = if run.status.reason.is_empty() {
        String::new()
    } else {
        format!(": {}", run.status.reason)
    };
    row(
        "Run",
        plain,
        &format!("{}, {}", run.start.run, subject(&run.start)),
    );
    row(
        "State",
        style_of(&run.status).bold(),
        &(run.status.state.name() + &reason),
    );
    let story = run
        .iterations
        .last()
        .and_then(|last| last.story.as_ref())
        .map(|story| format!(": {story}"));
    row(
        "Iteration",
        plain,
        &(position(iteration(run), run.start.max) + &story.unwrap_or_default()),
    );
    if let Some(progress) = &run.progress {
        row("Progress", plain, &left(progress));
    }
    if run.checks().is_empty() {
        row("Checks", plain, "none have run");
    }
    for (index, check) in run.checks().iter().enumerate() {
        let (style, mark) = mark_of(check);
        row(
            if index == 0 { "Checks" } else { "" },
            style,
            &format!("{mark}: {}", check.command),
        );
    }
    let finished = run
        .iterations
        .iter()
        .rev()
        .nth(usize::from(run.busy_since.is_some()));
    for objection in finished.into_iter().flat_map(|last| &last.objections) {
        row("", BAD, &format!("✗ {objection}"));
    }
    let commits: Vec<_> = run
        .iterations
        .iter()
        .flat_map(|iteration| &iteration.commits)
        .collect();
    let last = commits
        .last()
        .map(|last| format!(", the last {} {}", last.hash, last.subject));
    row(
        "Commits",
        plain,
        &format!("{}{}", commits.len(), last.unwrap_or_default()),
    );
    row(
        "Time",
        plain,
        &format!(
            "{}, from {}",
            units::duration(run.seconds),
            units::moment(run.started)
        ),
    );
    let mut spent = units::usage(run.usage);
    spent.extend(
        run.start
            .budget
            .map(|budget| format!("budget {}", units::dollars(budget))),
    );
    row(
        "Cost",
        plain,
        &if spent.is_empty() {
            "not reported".into()
        } else {
            spent.join(" · ")
        },
    );
}

fn as_json(run: &Run) -> Value {
    let checks = run
        .checks()
        .iter()
        .map(|check| json!({ "command": check.command, "passed": check.passed }));
    json!({
        "run": run.start.run,
        "state": run.status.state,
        "reason": Some(&run.status.reason).filter(|reason| !reason.is_empty()),
        "verified": run.status.verified,
        "mode": run.start.mode,
        "agent": run.start.agent,
        "branch": run.start.branch,
        "pid": run.start.pid,
        "started": run.started.to_string(),
        "seconds": run.seconds,
        "iteration": iteration(run),
        "max": run.start.max,
        "progress": run.progress.as_ref().map(|progress| {
            json!({ "of": progress.of, "total": progress.items.len(), "left": progress.left() })
        }),
        "checks": checks.collect::<Vec<_>>(),
        "commits": run.iterations.iter().flat_map(|iteration| &iteration.commits).collect::<Vec<_>>(),
        "tokens": run.usage.tokens(),
        "cost": run.usage.cost,
    })
}

pub fn stop(root: &Path, now: bool) -> Result<Exit> {
    let runs = Runs::of(root);
    let latest = runs.latest()?;
    let Some(number) = latest
        .as_ref()
        .filter(|run| run.status.state.is_live())
        .map(|run| run.start.run)
    else {
        if let Some(other) = other_loop(root, latest.as_ref()) {
            return Err(Diagnostic::error(Rule::Locked, other)
                .help("end it with Ctrl-C in its terminal, or with `kill`"));
        }
        output::out("No loop is running.");
        return Ok(Exit::Done);
    };
    if !now {
        runs.ask_to_stop(number, Stop::AfterIteration)?;
        output::out(format!(
            "Run {number} will stop after this iteration. `ralph stop --now` ends it at once."
        ));
        return Ok(Exit::Done);
    }
    runs.ask_to_stop(number, Stop::Now)?;
    let asked = Instant::now();
    while let Some(run) = runs.read(number)?.filter(|run| run.status.state.is_live()) {
        if asked.elapsed() > STOP_PATIENCE {
            return Err(
                Diagnostic::error(Rule::Stop, format!("run {number} does not answer")).help(
                    format!("it may be suspended; its process is {}", run.start.pid),
                ),
            );
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    output::out(format!("Run {number} has stopped."));
    Ok(Exit::Done)
}
