//! Declares the command line under both of the program's names.

pub mod book;
pub mod run;
pub mod scaffold;

use clap::{Parser, Subcommand, ValueEnum};

/// Publish a README as a styled page, and set up and supervise Ralph loops
#[derive(Parser)]
#[command(name = "ralph-book", version)]
#[command(after_help = "Examples:
  ralph-book build    Turn README.md into index.html
  ralph-book init     Set this folder up for a loop")]
pub enum RalphBook {
    #[command(flatten)]
    Book(book::Command),
    #[command(flatten)]
    Common(Common),
}

/// Set up and supervise Ralph loops, and publish a README as a styled page
#[derive(Parser)]
#[command(name = "ralph", version)]
#[command(after_help = "Examples:
  ralph init          Set this folder up for a loop
  ralph book build    Turn README.md into index.html")]
pub enum Ralph {
    #[command(flatten)]
    Common(Common),
    /// Publish a README: build, check, sync, serve, adopt
    #[command(subcommand, after_help = "Example:\n  ralph book build")]
    Book(book::Command),
}

#[derive(Subcommand)]
pub enum Common {
    #[command(flatten)]
    Scaffold(scaffold::Command),
    #[command(flatten)]
    Run(run::Command),
    /// Print shell completions
    #[command(after_help = "Example:
  ralph completions bash > ~/.local/share/bash-completion/completions/ralph")]
    Completions { shell: clap_complete::Shell },
    /// Print a man page for all the commands
    #[command(after_help = "Example:\n  ralph man > ~/.local/share/man/man1/ralph.1")]
    Man,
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
