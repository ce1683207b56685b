//! Prints. Colour follows the terminal and `NO_COLOR`, and a closed pipe is no error.

use crate::cli::Format;
use crate::diagnostic::Diagnostic;
use serde_json::json;
use std::fmt::Display;
use std::io::Write;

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

/// The result of `check` or `doctor`, on standard output. `clean` is what text says of no findings.
pub fn findings(all: &[Diagnostic], format: Format, clean: &str) {
    match format {
        Format::Json => out(json!({ "findings": all.iter().map(as_json).collect::<Vec<_>>() })),
        Format::Github => all.iter().for_each(|finding| out(annotation(finding))),
        Format::Text if all.is_empty() => out(clean),
        Format::Text => {
            all.iter()
                .for_each(|finding| out(format!("{}\n", finding.render(true))));
            let errors = all.iter().filter(|finding| finding.is_error()).count();
            out(format!(
                "{}, {}",
                count(errors, "error"),
                count(all.len() - errors, "warning")
            ));
        }
    }
}

/// "1 block", "2 blocks".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn as_json(finding: &Diagnostic) -> serde_json::Value {
    json!({
        "rule": finding.rule,
        "severity": finding.severity,
        "file": finding.file,
        "line": finding.line.unwrap_or(1),
        "message": finding.full_message(),
    })
}

fn annotation(finding: &Diagnostic) -> String {
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    // GitHub wants paths from the checkout's root, whatever the step's working folder.
    let absolute = std::path::absolute(&*finding.file).unwrap_or_default();
    let in_workspace =
        std::env::var_os("GITHUB_WORKSPACE").and_then(|root| absolute.strip_prefix(root).ok());
    let file = in_workspace.map_or((*finding.file).into(), |path| path.to_string_lossy());
    format!(
        "::{} file={},line={},title={}::{}",
        if finding.is_error() {
            "error"
        } else {
            "warning"
        },
        data(&file).replace(':', "%3A").replace(',', "%2C"),
        finding.line.unwrap_or(1),
        finding.rule,
        data(&finding.full_message()),
    )
}
