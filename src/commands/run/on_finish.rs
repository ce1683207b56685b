//! Runs the user's `on_finish` command once, however a run ends.
//!
//! The runner does that itself if it lives. If it is killed, its guardian does.

use super::text::inert;
use crate::commands::output;
use crate::diagnostic::{Diagnostic, Result, Rule, harmless};
use crate::files::{self, io_error};
use crate::loops::agents;
use crate::loops::run::process::in_own_session;
use crate::loops::run::record::{Run, Runs};
use crate::loops::run::report::{Report, bring_up_to_date};
use rustix::process::{Pid, Signal, kill_process_group};
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

const TIMEOUT: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(20);

/// A failure is told, and leaves the run's exit code as it is.
pub fn run(root: &Path, command: &str, run: &Run) {
    if let Err(error) = execute(root, command, run) {
        output::err(inert(&format!("warning: {}", error.full_message())));
    }
}

pub fn after_kill(root: &Path, number: Option<u32>, command: &str) -> Result<()> {
    let runs = Runs::of(root);
    let started = Instant::now();
    let mut run = runs.choose(number)?;
    // A dying process closes its files one by one, and the journal may come last.
    while run.status.state.is_live() && started.elapsed() < TIMEOUT {
        std::thread::sleep(POLL);
        run = runs.choose(number)?;
    }
    bring_up_to_date(&mut run, root);
    execute(root, command, &run)
}

fn execute(root: &Path, line: &str, run: &Run) -> Result<()> {
    let folder = Runs::of(root).folder(run.start.run);
    let report = folder.join("report.md");
    let log = folder.join("on_finish.log");
    let words = agents::shell(line);
    let mut command = Command::new(&words[0]);
    // The agent's words go through the environment, where no shell reads them as code.
    command
        .args(&words[1..])
        .current_dir(root)
        .env("RALPH_STATE", run.status.state.name())
        .env("RALPH_REASON", harmless(&run.status.reason))
        .env("RALPH_BRANCH", run.start.branch.as_deref().unwrap_or(""))
        .env("RALPH_REPORT", &report)
        .stdin(Stdio::null());
    // On a full disk the news matters more than the report and the log.
    let markdown = Report::of(run).to_markdown() + "\n";
    let saved = files::write_atomic(&report, markdown.as_bytes());
    if let Ok(file) = File::create(&log)
        && let Ok(copy) = file.try_clone()
    {
        command.stdout(file).stderr(copy);
    }

    let status = run_for_a_while(command)
        .map_err(|error| io_error("run", Path::new("on_finish"), &error))?;
    let failure = match status {
        Some(status) if status.success() => return saved,
        Some(status) => format!("on_finish failed ({status})"),
        None => format!("on_finish was ended after {} seconds", TIMEOUT.as_secs()),
    };
    let printed = files::lenient_text(&log);
    let mut last_lines: Vec<&str> = printed.lines().rev().take(10).collect();
    last_lines.reverse();
    Err(Diagnostic::error(Rule::Io, failure).detail(last_lines.join("\n")))
}

/// `None` if it had to be killed.
fn run_for_a_while(mut command: Command) -> io::Result<Option<ExitStatus>> {
    let mut child = in_own_session(&mut command).spawn()?;
    let started = Instant::now();
    while started.elapsed() < TIMEOUT {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        std::thread::sleep(POLL);
    }
    kill_process_group(Pid::from_child(&child), Signal::KILL)?;
    child.wait()?;
    Ok(None)
}
