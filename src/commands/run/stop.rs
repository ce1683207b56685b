//! `ralph stop`.

use crate::commands::{Exit, output};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::run::record::{Run, Runs, Stop};
use std::path::Path;
use std::time::{Duration, Instant};

/// Longer than it takes to end an agent that ignores every signal that it can.
const PATIENCE: Duration = Duration::from_secs(30);

pub fn stop(root: &Path, now: bool) -> Result<Exit> {
    let runs = Runs::of(root);
    let number = match runs.latest()? {
        Some(run) if run.status.state.is_live() => run.start.run,
        latest => return nothing_to_stop(root, latest.as_ref()),
    };
    if now {
        runs.ask_to_stop(number, Stop::Now)?;
        wait_for_end(&runs, number)?;
        output::out(format!("Run {number} has stopped."));
    } else {
        runs.ask_to_stop(number, Stop::AfterIteration)?;
        output::out(format!(
            "Run {number} will stop after this iteration. `ralph stop --now` ends it at once."
        ));
    }
    Ok(Exit::Done)
}

/// Tells of a loop that holds the lock and keeps no journal here: a script.
pub fn other_loop(root: &Path, latest: Option<&Run>) -> Option<String> {
    let pid = lock_holder(root)?;
    if latest.is_some_and(|run| run.status.state.is_live() || run.start.pid == pid) {
        return None;
    }
    Some(format!(
        "another loop, such as loop.sh or `ralph verify`, is running in this working tree \
         (process {pid})"
    ))
}

#[cfg(unix)]
use crate::loops::run::lock::holder as lock_holder;

#[cfg(not(unix))]
fn lock_holder(_root: &Path) -> Option<u32> {
    None
}

fn nothing_to_stop(root: &Path, latest: Option<&Run>) -> Result<Exit> {
    if let Some(other) = other_loop(root, latest) {
        return Err(Diagnostic::error(Rule::Locked, other)
            .help("end it with Ctrl-C in its terminal, or with `kill`"));
    }
    output::out("No loop is running.");
    Ok(Exit::Done)
}

fn wait_for_end(runs: &Runs, number: u32) -> Result<()> {
    let asked = Instant::now();
    while let Some(run) = runs.read(number)?
        && run.status.state.is_live()
    {
        if asked.elapsed() > PATIENCE {
            let message = format!("run {number} does not answer");
            let help = format!("it may be suspended; its process is {}", run.start.pid);
            return Err(Diagnostic::error(Rule::Stop, message).help(help));
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}
