//! `sync --from-page`: carries edits in the pages back into their Markdown, then syncs as usual.

use super::build;
use super::progress::Progress;
use crate::book::adopt::from_page::{CarriedFile, from_page};
use crate::book::load::{self, Project};
use crate::book::output::{Edit, refreshed_blocks, write_edits};
use crate::cli::Format;
use crate::cli::book::BuildOptions;
use crate::commands::{Exit, output};
use crate::diagnostic::{Result, count, shown};

pub fn run(project: &Project) -> Result<Exit> {
    let progress = Progress::start();
    let mut carried = progress.during(|workers| from_page(project, workers))?;
    let inputs = progress.during(|workers| load::load(project, &mut carried.cache, workers))?;
    for page in &inputs.pages {
        let missing = page.markdown.missing_code.iter().cloned();
        carried.refusals.extend(missing);
    }
    if !carried.refusals.is_empty() {
        return Ok(build::refuse(&carried.refusals, Format::Text));
    }

    let mut lines: Vec<String> = carried.files.iter().flat_map(report).collect();
    for page in &carried.pages_with_blocks {
        lines.push(format!(
            "Not every block could leave {}: Markdown has no place for one in the head, or between \
             items or rows. Move it next to a paragraph, or into `[book] head`",
            shown(page)
        ));
    }
    let mut edits: Vec<Edit> = carried.files.into_iter().map(|file| file.edit).collect();
    for refreshed in refreshed_blocks(&inputs)? {
        let file = &refreshed.markdown.file;
        let blocks = count(refreshed.markdown.stale_blocks.len(), "code block");
        lines.push(format!("Refreshed {blocks} in {}", shown(file)));
        carried.cache.pretend(file, refreshed.text.clone());
        match edits.iter_mut().find(|edit| edit.markdown.file == *file) {
            Some(edit) => edit.text = refreshed.text,
            None => edits.push(refreshed),
        }
    }
    // Whatever else was typed into a page stops the command here, before the README has changed.
    let planned = build::load_and_plan(project, &mut carried.cache, &progress)?;
    if !planned.plan.refusals.is_empty() {
        return Ok(build::refuse(&planned.plan.refusals, Format::Text));
    }
    for dropped in write_edits(project, &edits)? {
        output::out(build::saved_line(&dropped));
    }
    for line in lines {
        output::out(line);
    }
    build::write(&planned, BuildOptions::default(), &progress)
}

fn report(file: &CarriedFile) -> Vec<String> {
    let route = format!(
        "from {} to {}",
        shown(&file.page),
        shown(&file.edit.markdown.file)
    );
    let mut lines = Vec::new();
    if file.changes > 0 {
        lines.push(format!("Carried {} {route}", count(file.changes, "edit")));
    }
    if file.moved_blocks > 0 {
        lines.push(format!(
            "Moved {} {route}",
            count(file.moved_blocks, "block")
        ));
    }
    lines
}
