//! The scaffold commands.

mod init;
mod next_steps;
mod prd;
mod questions;

use super::{Exit, output};
use crate::cli::{Format, scaffold::Command};
use crate::diagnostic::Result;
use crate::loops::doctor;
use std::path::Path;

pub fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Init(arguments) => init::run(arguments),
        Command::Doctor { dir, format } => examine(&dir, format),
        Command::Prd { file, out } => prd::run(&file, out),
    }
}

fn examine(folder: &Path, format: Format) -> Result<Exit> {
    let report = doctor::examine(folder)?;
    output::findings(&report.findings, format, "Ready to loop.");
    if let Some(load) = report.load.filter(|_| format == Format::Text) {
        output::out(load);
    }
    Ok(Exit::after(&report.findings, false))
}
