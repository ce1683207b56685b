//! The run commands.

#[cfg(unix)]
mod console;
#[cfg(unix)]
mod start;
mod status;

use super::{Exit, output, until_signalled};
use crate::cli::run::Command;
use crate::diagnostic::Result;
use crate::http::Server;
use crate::loops::dashboard::Dashboard;
use crate::loops::run::settings;

const DASHBOARD_PORT: u16 = 3939;

pub fn run(command: Command) -> Result<Exit> {
    let root = || settings::locate().map(|(project, _)| project.root);
    match command {
        #[cfg(unix)]
        Command::Run(arguments) => start::run(*arguments),
        #[cfg(not(unix))]
        Command::Run(_) => Err(crate::diagnostic::Diagnostic::error(
            crate::diagnostic::Rule::Platform,
            "`ralph run` needs Linux or macOS",
        )
        .help("on Windows, run it inside WSL")),
        Command::Status { format } => status::status(&root()?, format),
        Command::Stop { now } => status::stop(&root()?, now),
        Command::Dashboard { port } => {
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
    }
}
