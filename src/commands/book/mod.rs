//! The book commands.

use super::Exit;
use crate::cli::book::Command;
use crate::diagnostic::Result;

pub fn run(command: Command) -> Result<Exit> {
    match command {}
}
