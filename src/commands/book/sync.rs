//! `sync`: refreshes the `file=` blocks, then builds.

use super::build;
use super::progress::Progress;
use crate::book::load::{self, Project};
use crate::book::output::{refreshed_blocks, write_edits};
use crate::cli::Format;
use crate::cli::book::BuildOptions;
use crate::commands::{Exit, output};
use crate::diagnostic::{Result, count, shown};

pub fn run(project: &Project) -> Result<Exit> {
    let progress = Progress::start();
    let mut cache = load::Cache::default();
    let inputs = progress.during(|workers| load::load(project, &mut cache, workers))?;
    let mut missing = Vec::new();
    for page in &inputs.pages {
        missing.extend(page.markdown.missing_code.iter().cloned());
    }
    if !missing.is_empty() {
        return Ok(build::refuse(&missing, Format::Text));
    }

    // Planned from the edited text first, so that nothing is written that a build would refuse.
    let edits = refreshed_blocks(&inputs)?;
    for edit in &edits {
        cache.pretend(&edit.markdown.file, edit.text.clone());
    }
    let planned = build::load_and_plan(project, &mut cache, &progress)?;
    for dropped in write_edits(project, &edits)? {
        output::out(build::saved_line(&dropped));
    }
    for edit in &edits {
        let blocks = count(edit.markdown.stale_blocks.len(), "code block");
        let file = shown(&edit.markdown.file);
        output::out(format!("Refreshed {blocks} in {file}"));
    }
    build::write(&planned, BuildOptions::default(), &progress)
}
