//! `ralph run`, in the foreground or detached.

use super::console::Console;
use super::dry_run;
use super::on_finish;
use crate::cli::run::Run;
use crate::commands::{Exit, output};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::run::process::{Guardian, Orders, in_own_session};
use crate::loops::run::record::{Runs, State};
use crate::loops::run::session::{self, Interrupts};
use crate::loops::run::settings::{Request, Settings};
use std::io::{self, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

pub fn run(arguments: Run) -> Result<Exit> {
    let (detach, is_dry) = (arguments.detach, arguments.dry_run);
    let settings = resolve(arguments)?;
    if is_dry {
        dry_run::show(&session::preview(&settings)?);
        return Ok(Exit::Done);
    }
    if !detach {
        return in_foreground(&settings);
    }
    detached(&Runs::of(&settings.project.root)).map_err(|error| {
        Diagnostic::error(Rule::Io, format!("cannot start in the background: {error}"))
    })
}

fn resolve(arguments: Run) -> Result<Settings> {
    let request = Request {
        words: arguments.words,
        prompt: arguments.prompt,
        max: arguments.max,
        done: arguments.done,
        agent: arguments.agent,
        model: arguments.model,
        checks: arguments.checks,
        timeout: arguments.timeout,
        budget: arguments.budget,
        once: arguments.once,
        story: arguments.story,
        plan: arguments.plan,
        prd: arguments.prd,
        total_time: arguments.total_time,
        review: arguments.review,
        no_sandbox: arguments.no_sandbox,
    };
    Settings::resolve(request)
}

fn in_foreground(settings: &Settings) -> Result<Exit> {
    let root = &settings.project.root;
    let interrupts = Interrupts::listen()?;
    let guardian = Guardian::start();
    let mut console = Console::new();
    let end = session::run(settings, &interrupts, &guardian, &mut console);

    if let Some(run) = console.close() {
        drop(guardian);
        if let Some(command) = &settings.on_finish {
            on_finish::run(root, command, &run);
        }
        if let Some(keep) = settings.keep_logs
            && let Err(error) = Runs::of(root).prune(keep)
        {
            output::diagnostics(&[error.into_warning()]);
        }
    }
    Ok(exit_for(end?.state))
}

/// Carries out the orders that a killed runner gave its guardian.
pub fn after_kill(orders: &str) -> Result<Exit> {
    let orders: Orders = serde_json::from_str(orders)
        .map_err(|error| Diagnostic::error(Rule::Usage, error.to_string()))?;
    let cleared_up = session::clear_up_after_kill(&orders);
    if let (Some(root), Some(command)) = (&orders.root, &orders.on_finish) {
        on_finish::after_kill(root.as_ref(), orders.run, command)?;
    }
    cleared_up.map(|()| Exit::Done)
}

fn exit_for(state: State) -> Exit {
    match state {
        State::Done | State::Finished => Exit::Done,
        State::Capped => Exit::WorkLeft,
        State::Stopped | State::Interrupted => Exit::Interrupted,
        State::Terminated => Exit::Terminated,
        State::Failed | State::Stalled | State::Blocked | State::Running | State::Waiting => {
            Exit::Findings
        }
    }
}

/// Starts this program again without `--detach`, and stays until it has a journal or has refused.
fn detached(runs: &Runs) -> io::Result<Exit> {
    let mut complaints = tempfile::tempfile()?;
    let arguments = std::env::args_os().skip(1);
    let mut command = Command::new(std::env::current_exe()?);
    command
        .args(arguments.filter(|word| word != "--detach"))
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(complaints.try_clone()?);
    let last_number = runs.numbers().first().copied().unwrap_or(0);
    let mut child = in_own_session(&mut command).spawn()?;
    loop {
        let has_exited = child.try_wait()?.is_some();
        if let Ok(Some(latest)) = runs.latest()
            && latest.start.pid == child.id()
            && latest.start.run > last_number
        {
            output::out(format!(
                "Run {} has started in the background (process {}).",
                latest.start.run, latest.start.pid
            ));
            output::out(
                "Watch it with `ralph logs --follow`, `ralph status` or `ralph dashboard`. \
                 End it with `ralph stop`.",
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
