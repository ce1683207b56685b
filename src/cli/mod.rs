//! Declares the command line under both of the program's names, and hands it to `commands`.

pub mod book;
pub mod run;
pub mod scaffold;

use crate::commands::{self, Exit};
use crate::diagnostic::{Diagnostic, Result};
use clap::{CommandFactory, Parser, Subcommand, ValueEnum};

/// Publish a README as a styled page, and set up and supervise Ralph loops
#[derive(Parser)]
#[command(name = "ralph-book", version)]
#[command(
    after_help = "Examples:\n  ralph-book build    Turn README.md into index.html\n  ralph-book init     Set this folder up for a loop"
)]
enum RalphBook {
    #[command(flatten)]
    Book(book::Command),
    #[command(flatten)]
    Common(Common),
}

/// Set up and supervise Ralph loops, and publish a README as a styled page
#[derive(Parser)]
#[command(name = "ralph", version)]
#[command(
    after_help = "Examples:\n  ralph init          Set this folder up for a loop\n  ralph book build    Turn README.md into index.html"
)]
enum Ralph {
    #[command(flatten)]
    Common(Common),
    /// Publish a README: build, check, sync, serve
    #[command(subcommand, after_help = "Example:\n  ralph book build")]
    Book(book::Command),
}

#[derive(Subcommand)]
enum Common {
    #[command(flatten)]
    Scaffold(scaffold::Command),
    #[command(flatten)]
    Run(run::Command),
    /// Print shell completions
    #[command(
        after_help = "Example:\n  ralph completions bash > ~/.local/share/bash-completion/completions/ralph"
    )]
    Completions { shell: clap_complete::Shell },
}

/// How findings are printed.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
}

pub fn ralph_book() -> Result<Exit> {
    match RalphBook::parse() {
        RalphBook::Book(command) => commands::book::run(command),
        RalphBook::Common(command) => common::<RalphBook>(command),
    }
}

pub fn ralph() -> Result<Exit> {
    // Caught before clap, whose hidden subcommands still show up in completions.
    match std::env::args_os().nth(1).as_ref().and_then(|word| word.to_str()) {
        Some("build") => Err(Diagnostic::error("usage", "`ralph build` could mean two things")
            .help("run `ralph run build` for the loop's build mode, or `ralph-book build` for the page")),
        Some(word) if book::Command::has_subcommand(word) => {
            Err(Diagnostic::error("usage", format!("`{word}` is a book command"))
                .help(format!("run `ralph book {word}` or `ralph-book {word}`")))
        }
        _ => match Ralph::parse() {
            Ralph::Book(command) => commands::book::run(command),
            Ralph::Common(command) => common::<Ralph>(command),
        },
    }
}

fn common<Program: CommandFactory>(command: Common) -> Result<Exit> {
    match command {
        Common::Scaffold(command) => commands::scaffold::run(command),
        Common::Run(command) => commands::run::run(command),
        Common::Completions { shell } => {
            let mut program = Program::command();
            let name = program.get_name().to_owned();
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut program, name, &mut script);
            commands::output::out(String::from_utf8_lossy(&script).trim_end());
            Ok(Exit::Done)
        }
    }
}
