//! `ralph run`, in the foreground or detached.

use super::console::Console;
use crate::cli::run::Run;
use crate::commands::{Exit, output};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::run::process::in_own_session;
use crate::loops::run::record::{Runs, State};
use crate::loops::run::session::{self, Interrupts};
use crate::loops::run::settings::{Request, Settings};
use std::io::{self, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

pub fn run(arguments: Run) -> Result<Exit> {
    let Run {
        words,
        prompt,
        max,
        done,
        agent,
        model,
        checks,
        timeout,
        budget,
        once,
        detach,
    } = arguments;
    let settings = Settings::resolve(Request {
        words,
        prompt,
        max,
        done,
        agent,
        model,
        checks,
        timeout,
        budget,
        once,
    })?;
    if detach {
        return detached(&Runs::of(&settings.project.root)).map_err(|error| {
            Diagnostic::error(Rule::Io, format!("cannot start in the background: {error}"))
        });
    }
    let end = session::run(&settings, &Interrupts::listen()?, &mut Console::new())?;
    Ok(match end.state {
        State::Done | State::Finished => Exit::Done,
        State::Capped => Exit::WorkLeft,
        State::Stopped | State::Interrupted => Exit::Interrupted,
        State::Terminated => Exit::Terminated,
        State::Failed | State::Stalled | State::Blocked | State::Running | State::Waiting => {
            Exit::Findings
        }
    })
}

/// Starts this program again without `--detach`, and stays only until its journal exists or it has refused.
fn detached(runs: &Runs) -> io::Result<Exit> {
    let mut complaints = tempfile::tempfile()?;
    let mut command = Command::new(std::env::current_exe()?);
    command.args(
        std::env::args_os()
            .skip(1)
            .filter(|word| word != "--detach"),
    );
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(complaints.try_clone()?);
    let earlier = runs.numbers().first().copied();
    let mut child = in_own_session(&mut command).spawn()?;
    loop {
        let has_exited = child.try_wait()?.is_some();
        let latest = runs.latest().ok().flatten().map(|run| run.start);
        if let Some(start) =
            latest.filter(|start| start.pid == child.id() && Some(start.run) > earlier)
        {
            output::out(format!(
                "Run {} has started in the background (process {}).",
                start.run, start.pid
            ));
            output::out(
                "Watch it with `ralph status` or `ralph dashboard`, and end it with `ralph stop`.",
            );
            return Ok(Exit::Done);
        }
        if has_exited {
            complaints.rewind()?;
            output::err(io::read_to_string(complaints)?.trim_end());
            return Ok(Exit::CouldNotRun);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}
