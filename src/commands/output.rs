//! Prints. Colour follows the terminal and `NO_COLOR`, and a closed pipe is no error.

use crate::cli::Format;
use crate::diagnostic::{Diagnostic, Severity, count};
use crate::git;
use serde_json::{Value, json};
use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;

/// One line on standard output.
pub fn out(line: impl Display) {
    let _ = writeln!(anstream::stdout().lock(), "{line}");
}

/// One line on standard error.
pub fn err(line: impl Display) {
    let _ = writeln!(anstream::stderr().lock(), "{line}");
}

/// Remarks on the side of a command's work, on standard error.
pub fn diagnostics(all: &[Diagnostic]) {
    for diagnostic in all {
        err(format!("{}\n", diagnostic.render(true)));
    }
}

/// The result of `check` or `doctor`, on standard output. As text, `clean` closes a result that
/// has nothing worse than notes.
pub fn findings(all: &[Diagnostic], format: Format, clean: &str) {
    match format {
        Format::Json => out(report_as_json(all)),
        Format::Github => {
            for finding in all {
                out(annotation(finding));
            }
        }
        Format::Text => {
            for finding in all {
                out(format!("{}\n", finding.render(true)));
            }
            if all.iter().all(Diagnostic::is_note) {
                out(clean);
            } else {
                out(totals(all));
            }
        }
    }
}

fn totals(all: &[Diagnostic]) -> String {
    let number_of = |severity| all.iter().filter(|one| one.severity == severity).count();
    let errors = count(number_of(Severity::Error), "error");
    let warnings = count(number_of(Severity::Warning), "warning");
    format!("{errors}, {warnings}")
}

/// Notes have a list of their own, since scripts expect only two severities under `findings`.
fn report_as_json(all: &[Diagnostic]) -> Value {
    let mut findings = Vec::new();
    let mut notes = Vec::new();
    for diagnostic in all {
        if diagnostic.is_note() {
            notes.push(as_json(diagnostic));
        } else {
            findings.push(as_json(diagnostic));
        }
    }
    json!({ "findings": findings, "notes": notes })
}

fn as_json(finding: &Diagnostic) -> Value {
    json!({
        "rule": finding.rule.name(),
        "severity": finding.severity,
        "file": finding.file,
        "line": finding.line.unwrap_or(1),
        "message": finding.full_message(),
    })
}

/// A workflow command, which GitHub Actions shows beside the line.
fn annotation(finding: &Diagnostic) -> String {
    let command = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let title = finding.rule.name();
    let message = escape_data(&finding.full_message());
    if finding.file.is_empty() {
        return format!("::{command} title={title}::{message}");
    }
    let file = escape_data(&from_checkout_root(&finding.file))
        .replace(':', "%3A")
        .replace(',', "%2C");
    let line = finding.line.unwrap_or(1);
    format!("::{command} file={file},line={line},title={title}::{message}")
}

fn escape_data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

/// GitHub wants paths from the repository's root, whatever the step's working folder.
fn from_checkout_root(file: &str) -> String {
    let Ok(absolute) = std::path::absolute(file) else {
        return file.into();
    };
    let workspace = std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
    for root in [git::root(&absolute), workspace].into_iter().flatten() {
        if let Ok(relative) = absolute.strip_prefix(root) {
            return relative.to_string_lossy().replace('\\', "/");
        }
    }
    file.into()
}
