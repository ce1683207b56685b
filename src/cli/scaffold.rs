//! Arguments of the scaffold commands.

#[derive(clap::Subcommand)]
pub enum Command {}
