//! Carries out each command: the only place that prints or chooses an exit code.

mod book;
mod help;
mod output;
mod run;
mod scaffold;

use crate::cli::{self, Common, Ralph, RalphBook};
use crate::diagnostic::{Diagnostic, Result, Rule};
use clap::{CommandFactory, Parser, Subcommand};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Findings = 1,
    CouldNotRun = 2,
    WorkLeft = 3,
    Interrupted = 130,
    Terminated = 143,
}

impl Exit {
    /// Errors fail, and so do warnings when `strict`. Notes never do.
    fn after(findings: &[Diagnostic], strict: bool) -> Self {
        for finding in findings {
            if finding.is_error() || (strict && !finding.is_note()) {
                return Self::Findings;
            }
        }
        Self::Done
    }
}

pub fn ralph_book() -> Result<Exit> {
    if let Some(result) = run::as_guardian() {
        return result;
    }
    let command = RalphBook::parse();
    undo_killed_experiment()?;
    match command {
        RalphBook::Book(command) => book::run(command),
        RalphBook::Common(command) => common::<RalphBook>(command),
    }
}

pub fn ralph() -> Result<Exit> {
    if let Some(result) = run::as_guardian() {
        return result;
    }
    // Caught before clap, whose hidden subcommands still show up in completions.
    if let Some(first) = std::env::args_os().nth(1) {
        refuse_book_command(&first.to_string_lossy())?;
    }
    let command = Ralph::parse();
    undo_killed_experiment()?;
    match command {
        Ralph::Book(command) => book::run(command),
        Ralph::Common(command) => common::<Ralph>(command),
    }
}

/// No command may take the files of an experiment for the user's own.
fn undo_killed_experiment() -> Result<()> {
    output::diagnostics(&crate::loops::recover(".".as_ref())?);
    Ok(())
}

fn refuse_book_command(word: &str) -> Result<()> {
    if word == "build" {
        let help =
            "run `ralph run build` for the loop's build mode, or `ralph-book build` for the page";
        return Err(
            Diagnostic::error(Rule::Usage, "`ralph build` could mean two things").help(help),
        );
    }
    if cli::book::Command::has_subcommand(word) {
        let help = format!("run `ralph book {word}` or `ralph-book {word}`");
        return Err(
            Diagnostic::error(Rule::Usage, format!("`{word}` is a book command")).help(help),
        );
    }
    Ok(())
}

fn common<Program: CommandFactory>(command: Common) -> Result<Exit> {
    match command {
        Common::Scaffold(command) => scaffold::run(command),
        Common::Run(command) => run::run(command),
        Common::Completions { shell } => Ok(help::completions(Program::command(), shell)),
        Common::Man => Ok(help::man_page(Program::command())),
    }
}

/// Prints the error, if there is one, and gives the process's exit code.
pub fn finish(result: Result<Exit>) -> ExitCode {
    let exit = result.unwrap_or_else(|error| {
        output::diagnostics(&[error]);
        Exit::CouldNotRun
    });
    ExitCode::from(exit as u8)
}

/// Runs a server until SIGINT or SIGTERM sets the flag that it is given.
fn until_signalled(serve: impl FnOnce(&AtomicBool) -> Result<()>) -> Result<Exit> {
    let stop = Arc::new(AtomicBool::new(false));
    let terminated = Arc::new(AtomicBool::new(false));
    set_on_signal(SIGTERM, &terminated)?;
    set_on_signal(SIGTERM, &stop)?;
    set_on_signal(SIGINT, &stop)?;
    serve(&stop)?;
    if terminated.load(Ordering::Relaxed) {
        return Ok(Exit::Terminated);
    }
    Ok(Exit::Interrupted)
}

fn set_on_signal(signal: i32, flag: &Arc<AtomicBool>) -> Result<()> {
    signal_hook::flag::register(signal, Arc::clone(flag))
        .map_err(|error| Diagnostic::error(Rule::Io, format!("cannot handle signals: {error}")))?;
    Ok(())
}
