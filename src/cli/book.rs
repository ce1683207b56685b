//! Arguments of the book commands.

#[derive(clap::Subcommand)]
pub enum Command {}
