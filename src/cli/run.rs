//! Arguments of the run commands.

#[derive(clap::Subcommand)]
pub enum Command {}
