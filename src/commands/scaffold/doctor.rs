//! `ralph doctor`.

use crate::cli::Format;
use crate::commands::{Exit, output};
use crate::diagnostic::{Diagnostic, Result, harmless};
use crate::loops::doctor::{self, Report};
use std::path::Path;

pub fn run(folder: &Path, format: Format) -> Result<Exit> {
    let mut report = doctor::examine(folder)?;
    let sandbox = examine_sandbox(folder, &mut report.findings);
    if format == Format::Text {
        print(&report, &sandbox);
    } else {
        output::findings(&report.findings, format, "");
    }
    Ok(Exit::after(&report.findings, false))
}

/// Gives the lines that say what is confined. The doctor has reported settings that are not valid.
#[cfg(unix)]
fn examine_sandbox(folder: &Path, findings: &mut Vec<Diagnostic>) -> Vec<String> {
    use crate::diagnostic::Rule;
    match crate::loops::run::sandbox::Confinement::of_project(folder) {
        Ok(confinement) => {
            let notes = confinement.notes().into_iter();
            findings.extend(notes.map(|note| Diagnostic::note(Rule::Sandbox, note)));
            confinement.describe()
        }
        Err(error) if error.rule == Rule::Sandbox => {
            findings.insert(0, error);
            Vec::new()
        }
        Err(_) => Vec::new(),
    }
}

#[cfg(not(unix))]
fn examine_sandbox(_folder: &Path, _findings: &mut Vec<Diagnostic>) -> Vec<String> {
    Vec::new()
}

fn print(report: &Report, sandbox: &[String]) {
    let (notes, faults): (Vec<_>, Vec<_>) = report
        .findings
        .iter()
        .cloned()
        .partition(Diagnostic::is_note);
    output::findings(&faults, Format::Text, "Ready to loop.");
    if !faults.is_empty() && !faults.iter().any(Diagnostic::is_error) {
        output::out("The loop can run all the same.");
    }
    if !report.checks.is_empty() {
        output::out("\nThese checks will run after each iteration:");
    }
    for check in &report.checks {
        output::out(format!("  {}", harmless(check)));
    }
    if !sandbox.is_empty() {
        output::out(format!("\n{}", harmless(&sandbox.join("\n  "))));
    }
    if let Some(load) = &report.load {
        output::out(format!("\n{load}"));
    }
    if !notes.is_empty() {
        output::out("");
    }
    // Two lines each, so that a clean result fits on one screen.
    for note in &notes {
        let line = note.line.map(|line| format!(":{line}")).unwrap_or_default();
        let help = note.help.as_deref().unwrap_or_default();
        let text = format!("{}\n  {}{line}: {help}", note.message, note.file);
        output::out(format!("note[{}]: {}", note.rule.name(), harmless(&text)));
    }
}
