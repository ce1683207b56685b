//! Arguments of the book commands.

use super::Format;
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Turn a README into index.html, keeping the page's HTML-ONLY blocks
    #[command(after_help = "Examples:
  ralph-book build                            Write index.html beside README.md
  ralph-book build --out site                 Write a site to upload
  ralph-book build --out site --pages docs    The same, with every page under docs/
  ralph-book build --from mkdocs.yml          Build a site that was written for MkDocs")]
    Build(Build),
    /// Report where the README and the page disagree; writes nothing
    #[command(after_help = "Examples:
  ralph-book check
  ralph-book check --strict --format github")]
    Check(Check),
    /// Refresh the README's file= code blocks from their files, then build
    #[command(after_help = "Examples:
  ralph-book sync
  ralph-book sync --from-page    After fixing a typo in index.html")]
    Sync(Sync),
    /// Take over a page that was kept by hand: edit the README to keep what it has, then build
    #[command(after_help = "Examples:
  ralph-book adopt --dry-run    Show the edits as a diff
  ralph-book adopt              Make them, and save the old page as .ralph/dropped/index.html")]
    Adopt(Adopt),
    /// Preview the page or site, and reload it on each save; writes nothing
    #[command(after_help = "Example:\n  ralph-book serve --open")]
    Serve(Serve),
}

/// Which page or site a command is about.
#[derive(clap::Args, Clone)]
pub struct Subject {
    /// A Markdown file or a folder [default: source in ralph.toml, else the README here]
    pub path: Option<PathBuf>,
    /// The folder of a whole site, in place of one page
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// More pages for the site: a Markdown file, a folder or a SUMMARY.md; may be repeated
    #[arg(long, value_name = "PATH")]
    pub pages: Vec<PathBuf>,
    /// Take the site from a mkdocs.yml or a book.toml
    #[arg(long, value_name = "FILE", conflicts_with = "path")]
    pub from: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Build {
    #[command(flatten)]
    pub subject: Subject,
    #[command(flatten)]
    pub options: BuildOptions,
}

#[derive(clap::Args, Clone, Copy, Default)]
pub struct BuildOptions {
    /// Replace a page that holds text of its own, after saving it as .ralph/dropped/index.html
    #[arg(long)]
    pub force: bool,
    /// Fail on warnings, and write nothing
    #[arg(long)]
    pub strict: bool,
    /// Say whether the build would succeed and lose nothing; write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    pub subject: Subject,
    /// Also demand the very bytes that build would write
    #[arg(long)]
    pub exact: bool,
    /// Fail on warnings
    #[arg(long)]
    pub strict: bool,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(clap::Args)]
pub struct Sync {
    #[command(flatten)]
    pub subject: Subject,
    /// First carry text that was edited in the page back into the README
    #[arg(long)]
    pub from_page: bool,
}

#[derive(clap::Args)]
pub struct Adopt {
    /// A Markdown file or a folder [default: source in ralph.toml, else the README here]
    pub path: Option<PathBuf>,
    /// Print the edits as a diff; write nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(clap::Args)]
pub struct Serve {
    #[command(flatten)]
    pub subject: Subject,
    /// 0 picks any free port [default: the first free one from 3000]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// The address to listen on
    #[arg(long, value_name = "H", default_value = "127.0.0.1")]
    pub host: String,
    /// Open the page in a browser
    #[arg(long)]
    pub open: bool,
}
