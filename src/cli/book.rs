//! Arguments of the book commands.

use super::Format;
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Turn a README into index.html, keeping the page's HTML-ONLY blocks
    #[command(
        after_help = "Examples:\n  ralph-book build               Write index.html beside README.md\n  ralph-book build --out site    Write a site to upload"
    )]
    Build {
        #[command(flatten)]
        source: Source,
        /// Write a whole site into this folder
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// Replace a page that holds text of its own, after saving it as index.html.bak
        #[arg(long)]
        force: bool,
        /// Fail on warnings, and write nothing
        #[arg(long)]
        strict: bool,
    },
    /// Report where the README and the page disagree; writes nothing
    #[command(
        after_help = "Examples:\n  ralph-book check\n  ralph-book check --strict --format github"
    )]
    Check {
        #[command(flatten)]
        source: Source,
        /// Check the site in this folder
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// Also demand the very bytes that build would write
        #[arg(long)]
        exact: bool,
        /// Fail on warnings
        #[arg(long)]
        strict: bool,
        /// How to print the findings
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Refresh the README's file= code blocks from their files, then build
    #[command(after_help = "Example:\n  ralph-book sync")]
    Sync {
        #[command(flatten)]
        source: Source,
    },
    /// Preview the page, and reload it on each save; writes nothing
    #[command(after_help = "Example:\n  ralph-book serve --open")]
    Serve {
        #[command(flatten)]
        source: Source,
        /// 0 picks any free port [default: the first free one from 3000]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
        /// The address to listen on
        #[arg(long, value_name = "H", default_value = "127.0.0.1")]
        host: String,
        /// Open the page in a browser
        #[arg(long)]
        open: bool,
    },
}

#[derive(clap::Args)]
pub struct Source {
    /// A Markdown file or a folder [default: source in ralph.toml, else the README here]
    pub path: Option<PathBuf>,
}
