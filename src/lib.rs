//! Publishes a README as a styled page, and sets up and supervises Ralph loops.
//!
//! The interface is the command line. This library exists so that two binaries can be one program.

// Only Unix has the runner of loops, and much else is there for its sake.
#![cfg_attr(not(unix), allow(dead_code, unused_imports))]

mod book;
mod cli;
mod commands;
mod config;
mod diagnostic;
mod diff;
mod files;
mod front_matter;
mod git;
mod http;
mod loops;
mod pattern;

use std::process::ExitCode;

/// Runs the program under the name `ralph-book`, with the process's arguments.
pub fn ralph_book() -> ExitCode {
    commands::finish(commands::ralph_book())
}

/// Runs the program under the name `ralph`, with the process's arguments.
pub fn ralph() -> ExitCode {
    commands::finish(commands::ralph())
}
