//! Carries out each command: the only place that prints or chooses an exit code.

pub mod book;
pub mod output;
pub mod run;
pub mod scaffold;

use crate::diagnostic::{Diagnostic, Result};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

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
    /// Errors fail, and so do warnings when `strict`.
    pub fn after(findings: &[Diagnostic], strict: bool) -> Self {
        if findings.iter().any(|finding| strict || finding.is_error()) {
            Self::Findings
        } else {
            Self::Done
        }
    }
}

pub fn finish(result: Result<Exit>) -> ExitCode {
    let exit = result.unwrap_or_else(|error| {
        output::diagnostics(&[error]);
        Exit::CouldNotRun
    });
    ExitCode::from(exit as u8)
}

/// Runs a server until SIGINT or SIGTERM sets the flag that it is given.
pub fn until_signalled(serve: impl FnOnce(&AtomicBool) -> Result<()>) -> Result<Exit> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let (stop, terminated) = (
        Arc::new(AtomicBool::new(false)),
        Arc::new(AtomicBool::new(false)),
    );
    for (signal, flag) in [(SIGTERM, &terminated), (SIGTERM, &stop), (SIGINT, &stop)] {
        signal_hook::flag::register(signal, Arc::clone(flag))
            .map_err(|error| Diagnostic::error("io", format!("cannot handle signals: {error}")))?;
    }
    serve(&stop)?;
    Ok(if terminated.load(std::sync::atomic::Ordering::Relaxed) {
        Exit::Terminated
    } else {
        Exit::Interrupted
    })
}
