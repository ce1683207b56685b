//! Puts what the judge found into the form of every other command's findings.

use crate::diagnostic::{Diagnostic, Rule};
use crate::loops::judge::verify::Findings;
use crate::loops::judge::{Kind, Objection};
use crate::loops::secrets;
use std::path::Path;

/// `top` is the top of the repository.
pub fn of(judged: &Findings, top: &Path) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for remark in &judged.remarks {
        findings.push(Diagnostic::note(Rule::Remark, remark));
    }
    for change in &judged.allowed {
        let note = Diagnostic::note(Rule::AllowedChange, change.fact());
        findings.push(with_evidence(note, change, top));
    }
    if let Some(failure) = &judged.failed {
        let message = format!("`{}` fails", failure.command);
        let mut error = Diagnostic::error(Rule::CheckFailed, message);
        if !failure.output.is_empty() {
            error = error.detail(&failure.output);
        }
        findings.push(error.help("mend the cause, and commit that"));
    }
    for objection in &judged.objections {
        findings.push(with_evidence(error(objection), objection, top));
    }
    findings
}

fn error(objection: &Objection) -> Diagnostic {
    let restore = "restore it, and make the code meet it. If the change is meant, a person \
                   allows it with --may-change PATTERN";
    let (rule, help) = match objection.kind {
        Kind::IncompleteCommit => (
            Rule::IncompleteCommit,
            "commit what it lacks, or set `[loop] setup` to the command that prepares a checkout",
        ),
        Kind::DeletedTest => (Rule::DeletedTest, restore),
        _ => (Rule::ChangedExpectation, restore),
    };
    Diagnostic::error(rule, objection.fact()).help(help)
}

fn with_evidence(mut finding: Diagnostic, objection: &Objection, top: &Path) -> Diagnostic {
    if let Some(path) = objection.paths.first() {
        let line = first_changed_line(&objection.evidence.diff);
        finding = finding.at(top.join(path), line.unwrap_or(1));
    }
    for section in objection.evidence.sections() {
        finding = finding.detail(secrets::mask(
            &[vec![section.title], section.lines].concat().join("\n"),
        ));
    }
    finding
}

/// The line, in the new file, of a unified diff's first change.
fn first_changed_line(diff: &str) -> Option<usize> {
    let mut lines = diff.lines().skip_while(|line| !line.starts_with("@@"));
    let (_, new_range) = lines.next()?.split_once(" +")?;
    let start: usize = new_range.split([',', ' ']).next()?.parse().ok()?;
    Some(start + lines.take_while(|line| line.starts_with(' ')).count())
}
