//! `sync`: brings the Markdown up to date, then builds.
//!
//! Every edit is first tried in memory, and the whole build is planned from the result. So a
//! refusal comes before any write. The pages are written last, and until then they still hold all
//! that the edits stand for. So after a kill, the same command finishes the work.

use super::build::{self, Planned};
use super::progress::Progress;
use crate::book::adopt::sync::{Carried, Synced, sync};
use crate::book::load::Project;
use crate::book::output::{remove_unfinished_edits, write_edits};
use crate::book::plan;
use crate::cli::Format;
use crate::cli::book::BuildOptions;
use crate::commands::{Exit, output};
use crate::diagnostic::{Result, count, shown};
use std::mem::ManuallyDrop;

pub fn run(project: &Project, from_page: bool) -> Result<Exit> {
    let progress = Progress::start();
    let synced = progress.during(|workers| sync(project, from_page, workers))?;
    if !synced.refusals.is_empty() {
        return Ok(build::refuse(&synced.refusals, Format::Text));
    }
    let lines = summary(&synced);
    let Synced { inputs, edits, .. } = synced;
    let mut cache = ManuallyDrop::default();
    let plan = progress.during(|workers| plan::pages(&inputs, &mut cache, workers))?;
    let planned = ManuallyDrop::new(Planned { inputs, plan });

    if !edits.is_empty() {
        let reasons = build::reasons_to_refuse(&planned, &progress)?;
        if !reasons.is_empty() {
            return Ok(build::refuse(&reasons, Format::Text));
        }
        for dropped in write_edits(project, &edits)? {
            output::out(build::saved_line(&dropped));
        }
    }
    for line in lines {
        output::out(line);
    }
    let exit = build::write(&planned, BuildOptions::default(), &progress)?;
    if matches!(exit, Exit::Done) {
        remove_unfinished_edits(&planned.inputs);
    }
    Ok(exit)
}

fn summary(synced: &Synced) -> Vec<String> {
    let mut lines = Vec::new();
    for edits in &synced.from_page.edits {
        lines.push(carried_line("Carried", "edit", edits));
    }
    for blocks in &synced.from_page.blocks {
        lines.push(carried_line("Moved", "block", blocks));
    }
    for page in &synced.from_page.pages_with_only_copies {
        lines.push(format!(
            "Not every block could leave {}: Markdown has no place for one in the head, or between \
             items or rows. Move it next to a paragraph, or into `[book] head`",
            shown(page)
        ));
    }
    for (file, blocks) in &synced.refreshed {
        let blocks = count(*blocks, "code block");
        lines.push(format!("Refreshed {blocks} in {}", shown(file)));
    }
    lines
}

fn carried_line(verb: &str, noun: &str, carried: &Carried) -> String {
    let (page, readme) = (shown(&carried.page), shown(&carried.readme));
    format!(
        "{verb} {} from {page} to {readme}",
        count(carried.count, noun)
    )
}
