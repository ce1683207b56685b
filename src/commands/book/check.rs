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
use crate::diagnostic::{Diagnostic, Result, shown};
use std::mem::ManuallyDrop;

pub fn run(project: &Project, arguments: &Check) -> Result<Exit> {
    let found = Progress::start().during(|workers| {
        let inputs = ManuallyDrop::new(load::load(project, &mut Default::default(), workers)?);
        let mut findings = if arguments.exact {
            exact_differences(&inputs, workers)?
        } else {
            differences(&inputs, workers)?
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

fn exact_differences(inputs: &Inputs, workers: &Workers) -> Result<Vec<Diagnostic>> {
    let mut cache = ManuallyDrop::<plan::Cache>::default();
    let mut findings = plan::compare(inputs, &mut cache, workers)?.findings;
    let plan = plan::pages(inputs, &mut cache, workers)?;
    findings.extend(plan.inexact_pages(inputs));
    let extras = plan::extras(inputs, &plan);
    findings.extend(Changes::new(inputs, &plan, &extras, workers)?.differences());
    Ok(findings)
}
