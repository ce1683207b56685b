//! The commands that set a loop up: `init`, `doctor` and `prd`.

mod doctor;
mod init;
mod next_steps;
mod prd;
mod questions;

use super::Exit;
use crate::cli::scaffold::Command;
use crate::diagnostic::Result;

pub fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Init(arguments) => init::run(arguments),
        Command::Doctor { dir, format } => doctor::run(&dir, format),
        Command::Prd { file, out } => prd::run(&file, out),
    }
}
