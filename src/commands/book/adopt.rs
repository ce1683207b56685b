//! `adopt`: takes over a page that was kept by hand, and sums up what became of it.

use super::build::{self, Planned};
use super::progress::Progress;
use crate::book::adopt::take_over::{Adoption, Summary, take_over};
use crate::book::load::Project;
use crate::book::output::Changes;
use crate::book::plan;
use crate::cli::Format;
use crate::cli::book::BuildOptions;
use crate::commands::{Exit, output};
use crate::diagnostic::{Result, count, shown};
use crate::diff;
use std::path::Path;

pub fn run(project: &Project, dry_run: bool) -> Result<Exit> {
    let progress = Progress::start();
    let Some(mut adoption) = progress.during(|workers| take_over(project, workers))? else {
        output::out("The page is already generated, so there is nothing to adopt.");
        return Ok(Exit::Done);
    };
    let planned = build::load_and_plan(&adoption.project, &mut adoption.cache, &progress)?;
    let Planned { inputs, plan } = &*planned;
    adoption.verify_blocks(inputs, plan)?;
    let extras = plan::extras(inputs, plan);
    let changes = progress.during(|workers| Changes::new(inputs, plan, &extras, workers))?;
    // Only the adopted page may be replaced by force.
    let mut reasons = changes.obstacles;
    for page in &plan.pages[1..] {
        reasons.extend(page.refusals.iter().cloned());
    }
    if !reasons.is_empty() {
        return Ok(build::refuse(&reasons, Format::Text));
    }

    if dry_run {
        print_diffs(&adoption);
    } else {
        // The page goes last: until then, it still has all that these edits stand for.
        for copy in adoption.write_edits()? {
            output::out(build::saved_line(&copy));
        }
    }
    let options = BuildOptions {
        force: true,
        dry_run,
        ..BuildOptions::default()
    };
    let exit = build::write(&planned, options, &progress)?;
    for line in summary_lines(&adoption, dry_run) {
        output::out(line);
    }
    Ok(exit)
}

fn print_diffs(adoption: &Adoption) {
    let (readme, settings) = (&adoption.readme, &adoption.settings);
    let markdown = &readme.markdown;
    print_diff(&markdown.file, &markdown.saved.text, &readme.text);
    print_diff(&settings.path, &settings.saved.text, &settings.text);
}

fn print_diff(file: &Path, old: &str, new: &str) {
    if old == new {
        return;
    }
    let text = diff::unified(&shown(file), old, new);
    output::out(text.strip_suffix('\n').unwrap_or(&text));
}

fn summary_lines(adoption: &Adoption, dry_run: bool) -> Vec<String> {
    let summary: &Summary = &adoption.summary;
    let readme = shown(&adoption.readme.markdown.file);
    let mut carried = Vec::new();
    if !summary.carried().is_empty() {
        carried.push(format!("{readme}: {}", summary.carried().join(", ")));
    }
    if summary.hides_text() {
        carried.push(format!(
            "{readme}: what the page would show twice, such as contents, is README-ONLY"
        ));
    }
    if !summary.settings.is_empty() {
        let settings = &adoption.settings;
        let mut place = shown(&settings.path);
        if settings.text == settings.saved.text {
            place = format!("the front matter of {readme}");
        }
        carried.push(format!("{place}: {}", summary.settings.join(", ")));
    }
    if !summary.new_blocks.is_empty() {
        let blocks = count(summary.new_blocks.len(), "new HTML-ONLY block");
        let labels = summary.new_blocks.join("\", \"");
        carried.push(format!("the page: {blocks} (\"{labels}\")"));
    }

    let mut lines = Vec::new();
    let mut add_list = |heading: &str, entries: &[String]| {
        if !entries.is_empty() {
            lines.push(format!("{heading}:"));
            lines.extend(entries.iter().map(|entry| format!("  {entry}")));
        }
    };
    let verb = if dry_run { "Would carry" } else { "Carried" };
    add_list(&format!("{verb} over"), &carried);
    add_list("Not carried over from the old page", &summary.not_carried);
    add_list(
        "Where the two differed, [-the README's wording-] stands, not {+the page's+}",
        &summary.other_wording,
    );
    add_list("New on the page, from the README", &summary.additions);
    lines.extend(summary.frozen.iter().cloned());
    lines
}
