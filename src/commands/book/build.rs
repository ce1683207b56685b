//! `build`: load, plan and output, and what it says of them.

use super::progress::Progress;
use crate::book::load::{self, Inputs, Project};
use crate::book::output::{Changes, Dropped};
use crate::book::plan::{self, Plan};
use crate::book::site_index::HOME;
use crate::book::workers::discard;
use crate::cli::Format;
use crate::cli::book::BuildOptions;
use crate::commands::{Exit, output};
use crate::diagnostic::{Diagnostic, Result, Rule, count, shown};
use std::mem::ManuallyDrop;

pub fn run(project: &Project, options: BuildOptions) -> Result<Exit> {
    let progress = Progress::start();
    let planned = load_and_plan(project, &mut load::Cache::default(), &progress)?;
    write(&planned, options, &progress)
}

pub struct Planned {
    pub inputs: Inputs,
    pub plan: Plan,
}

/// The result is never freed: that would take a tenth of a build, just before the process ends.
pub fn load_and_plan(
    project: &Project,
    cache: &mut load::Cache,
    progress: &Progress,
) -> Result<ManuallyDrop<Planned>> {
    progress.during(|workers| {
        let inputs = load::load(project, cache, workers)?;
        let mut planned = plan::Cache::default();
        let plan = plan::pages(&inputs, &mut planned, workers)?;
        discard(planned);
        Ok(ManuallyDrop::new(Planned { inputs, plan }))
    })
}

/// Why [`write`] would refuse, for a command that has other files to write before the pages.
pub fn reasons_to_refuse(planned: &Planned, progress: &Progress) -> Result<Vec<Diagnostic>> {
    let Planned { inputs, plan } = planned;
    let extras = progress.during(|_| plan::extras(inputs, plan));
    let changes = progress.during(|workers| Changes::new(inputs, plan, &extras, workers))?;
    let mut reasons = changes.obstacles;
    reasons.extend(plan.refusals.iter().cloned());
    Ok(reasons)
}

/// Carries out a plan, unless there is a reason to refuse.
pub fn write(planned: &Planned, options: BuildOptions, progress: &Progress) -> Result<Exit> {
    let Planned { inputs, plan } = planned;
    let extras = ManuallyDrop::new(progress.during(|_| plan::extras(inputs, plan)));
    let changes = progress.during(|workers| Changes::new(inputs, plan, &extras, workers))?;
    let mut findings = plan.findings.clone();
    findings.extend(changes.findings.iter().cloned());
    findings.extend(load::advice(inputs));

    let mut reasons = changes.obstacles.clone();
    if !options.force {
        reasons.extend(plan.refusals.iter().cloned());
    }
    if options.strict {
        reasons.extend(too_many_warnings(&findings));
    }
    if !reasons.is_empty() {
        findings.extend(reasons);
        return Ok(refuse(&findings, options.format));
    }
    findings.extend(forced_moves(plan));
    let size = size_of(inputs, plan.outputs.len() + extras.len());
    let place = match &inputs.project.out {
        Some(out) => shown(out),
        None => shown(&inputs.project.output_file(HOME)),
    };
    let mut lines = Vec::new();
    if options.dry_run {
        lines.extend(backups_to_make(planned));
    } else {
        let written = progress.during(|workers| changes.apply(workers))?;
        for backup in &written.backups {
            lines.push(format!("Saved the old page as {}", shown(backup)));
        }
        lines.extend(written.saved.iter().map(saved_line));
        for file in &written.left_to_git {
            lines.push(format!("Dropped the old {}, which git has", shown(file)));
        }
    }
    lines.push(match (changes.count(), options.dry_run) {
        (0, _) => format!("{place} is up to date{size}"),
        (_, true) => format!("Would write {place}{size}"),
        (_, false) => format!("Wrote {place}{size}"),
    });
    report(&findings, options.format);
    for line in lines {
        // Standard output is then for a program to read.
        match options.format {
            Format::Json => output::err(line),
            _ => output::out(line),
        }
    }
    Ok(Exit::Done)
}

pub fn refuse(reasons: &[Diagnostic], format: Format) -> Exit {
    report(reasons, format);
    output::err("No page was written.");
    Exit::Findings
}

fn report(findings: &[Diagnostic], format: Format) {
    match format {
        Format::Text => output::diagnostics(findings),
        _ => output::findings(findings, format, ""),
    }
}

pub fn saved_line(dropped: &Dropped) -> String {
    let (file, saved_as) = (shown(&dropped.file), shown(&dropped.saved_as));
    format!("Saved the old {file} as {saved_as}")
}

fn too_many_warnings(findings: &[Diagnostic]) -> Option<Diagnostic> {
    let how_many = match findings.iter().filter(|one| !one.is_note()).count() {
        0 => return None,
        1 => "is one".into(),
        many => format!("are {many}"),
    };
    let message = format!("--strict allows no warning, and there {how_many}");
    Some(Diagnostic::error(Rule::Strict, message))
}

/// Whoever forces a build should still learn which blocks to look at.
fn forced_moves(plan: &Plan) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for refusal in &plan.refusals {
        if refusal.rule == Rule::LostBlock {
            warnings.push(Diagnostic {
                help: None,
                ..refusal.clone().into_warning()
            });
        }
    }
    warnings
}

fn backups_to_make(planned: &Planned) -> Vec<String> {
    let mut lines = Vec::new();
    for (page, new) in planned.inputs.pages.iter().zip(&planned.plan.pages) {
        if page.old.own.is_some() && !new.refusals.is_empty() && !new.is_current {
            lines.push(format!("Would back up {}", shown(&page.old.file)));
        }
    }
    lines
}

/// Such as " (3 pages, 12 files, 1 block kept)".
fn size_of(inputs: &Inputs, files: usize) -> String {
    let mut facts = Vec::new();
    if inputs.project.is_site() {
        facts.extend([count(inputs.pages.len(), "page"), count(files, "file")]);
    }
    let pages = inputs.pages.iter();
    let kept: usize = pages.map(|page| page.old.kept_blocks().len()).sum();
    if kept > 0 {
        facts.push(format!("{} kept", count(kept, "block")));
    }
    if facts.is_empty() {
        return String::new();
    }
    format!(" ({})", facts.join(", "))
}
