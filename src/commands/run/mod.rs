//! The commands that run a loop, and those that tell of it.

#[cfg(unix)]
mod accept;
#[cfg(unix)]
mod console;
#[cfg(unix)]
mod dry_run;
mod logs;
mod narrator;
#[cfg(unix)]
mod on_finish;
#[cfg(unix)]
mod outlet;
#[cfg(unix)]
mod start;
mod status;
mod stop;
mod summary;
mod tell;
mod text;
#[cfg(unix)]
mod verify;

use super::{Exit, output, until_signalled};
use crate::cli::run::Command;
use crate::config::Config;
use crate::diagnostic::Result;
use crate::http::Server;
use crate::loops::dashboard::Dashboard;
use crate::loops::project::Project;
use std::path::{Path, PathBuf};

const DASHBOARD_PORT: u16 = 3939;

pub fn run(command: Command) -> Result<Exit> {
    #[cfg(unix)]
    // SAFETY: no thread has been started yet.
    unsafe {
        crate::loops::run::process::forget_git_variables();
    }
    match command {
        #[cfg(unix)]
        Command::Run(arguments) => start::run(*arguments),
        #[cfg(unix)]
        Command::Accept { numbers, all } => accept::run(&numbers, all),
        #[cfg(unix)]
        Command::Verify(arguments) => verify::run(arguments),
        #[cfg(not(unix))]
        Command::Run(_) | Command::Verify(_) | Command::Accept { .. } => Err(needs_unix()),
        Command::Status { format } => status::status(&root()?, format),
        Command::Report { run } => status::report(&root()?, run),
        Command::Logs { run, follow } => logs::show(&root()?, run, follow),
        Command::Tell { text } => tell::run(&root()?, &text),
        Command::Stop { now } => stop::stop(&root()?, now),
        Command::Dashboard { port } => dashboard(port),
    }
}

/// The guardian's call is caught before clap, whose hidden commands still show up in completions.
pub fn as_guardian() -> Option<Result<Exit>> {
    #[cfg(unix)]
    if let [_, flag, orders] = &Vec::from_iter(std::env::args_os())[..]
        && flag == crate::loops::run::process::AFTER_KILL
    {
        return Some(start::after_kill(&orders.to_string_lossy()));
    }
    None
}

/// It reads no setting, so that a loop whose agent broke `ralph.toml` can be seen and stopped.
fn root() -> Result<PathBuf> {
    let here = Path::new(".");
    Ok(Project::discover(here, &Config::root_of(here)?).root)
}

fn dashboard(port: Option<u16>) -> Result<Exit> {
    let dashboard = Dashboard::of(&root()?);
    let server = Server::bind("127.0.0.1", port, DASHBOARD_PORT)?;
    until_signalled(|stop| {
        output::out(format!(
            "The dashboard is at {} (Ctrl-C closes it; a loop keeps running)",
            server.url()
        ));
        server.run(stop, |request| dashboard.answer(request));
        Ok(())
    })
}

#[cfg(not(unix))]
fn needs_unix() -> crate::diagnostic::Diagnostic {
    use crate::diagnostic::{Diagnostic, Rule};
    Diagnostic::error(Rule::Platform, "this command needs Linux or macOS")
        .help("on Windows, run it inside WSL")
}
