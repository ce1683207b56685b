//! The run commands.

use super::Exit;
use crate::cli::run::Command;
use crate::diagnostic::Result;

pub fn run(command: Command) -> Result<Exit> {
    match command {}
}
