//! `check`: load, then compare in place of planning the pages. It writes nothing.

use super::is_finding;
use super::progress::Progress;
use crate::book::load::{self, Inputs, Project};
use crate::book::output::{Changes, missing_files};
use crate::book::plan;
use crate::book::site_index::HOME;
use crate::book::workers::Workers;
use crate::cli::book::Check;
use crate::commands::{Exit, output};
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use std::mem::ManuallyDrop;

pub fn run(project: &Project, arguments: &Check) -> Result<Exit> {
    let found = Progress::start().during(|workers| {
        let inputs = ManuallyDrop::new(load::load(project, &mut Default::default(), workers)?);
        let mut findings = if arguments.exact {
            exact_differences(&inputs, workers)?
        } else {
            differences_after_any_release(&inputs, workers)?
        };
        findings.extend(load::advice(&inputs));
        Ok(plan::tidied(findings))
    });
    let findings = match found {
        Err(error) if is_finding(&error) => vec![error],
        other => other?,
    };
    let (page, readme) = (shown(&project.output_file(HOME)), shown(&project.readme));
    let clean = format!("{page} agrees with {readme}");
    output::findings(&findings, arguments.format, &clean);
    Ok(Exit::after(&findings, arguments.strict))
}

fn differences(inputs: &Inputs, workers: &Workers) -> Result<Vec<Diagnostic>> {
    let mut comparison = plan::compare(inputs, &mut ManuallyDrop::default(), workers)?;
    let missing = missing_files(inputs, &comparison.files, workers)?;
    comparison.findings.extend(missing);
    Ok(comparison.findings)
}

/// What the first release built is right if it says what the Markdown does, though some of its
/// links go elsewhere than today's.
fn differences_after_any_release(inputs: &Inputs, workers: &Workers) -> Result<Vec<Diagnostic>> {
    let findings = differences(inputs, workers)?;
    if !inputs.is_from_first_release() || !findings.iter().any(Diagnostic::is_error) {
        return Ok(findings);
    }
    let project = inputs.project.as_first_release();
    let as_then = load::load(&project, &mut Default::default(), workers)?;
    let mut findings = differences(&as_then, workers)?;
    if !findings.iter().any(Diagnostic::is_error) {
        let message = "an earlier release built this, and some addresses have changed since";
        let note = Diagnostic::note(Rule::NotExact, message).in_file(project.output_file(HOME));
        findings.push(note.help(format!("run `{}` to upgrade", project.command("build"))));
    }
    Ok(findings)
}

fn exact_differences(inputs: &Inputs, workers: &Workers) -> Result<Vec<Diagnostic>> {
    let mut cache = ManuallyDrop::<plan::Cache>::default();
    let mut findings = plan::compare(inputs, &mut cache, workers)?.findings;
    let plan = plan::pages(inputs, &mut cache, workers)?;
    findings.extend(plan.inexact_pages(inputs));
    let extras = plan::extras(inputs, &plan);
    findings.extend(Changes::new(inputs, &plan, &extras, workers)?.differences());
    Ok(findings)
}
