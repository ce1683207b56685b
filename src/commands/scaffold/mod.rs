//! The scaffold commands.

use super::Exit;
use crate::cli::scaffold::Command;
use crate::diagnostic::Result;

pub fn run(command: Command) -> Result<Exit> {
    match command {}
}
