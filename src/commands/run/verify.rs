//! `ralph verify`: judges a branch without a loop.

use crate::cli::Format;
use crate::cli::run::Verify;
use crate::commands::{Exit, output};
use crate::diagnostic::{Diagnostic, Result, harmless};
use crate::loops::run::record::State;
use crate::loops::run::verification::{self, Ending, Request, Verdict};

pub fn run(arguments: Verify) -> Result<Exit> {
    let request = Request {
        base: arguments.base,
        checks: arguments.checks,
        may_change: arguments.may_change,
    };
    let tell = |line: &str| output::err(harmless(line));
    let verdict = match verification::verify(request, &tell)? {
        Ending::Judged(verdict) => verdict,
        Ending::Interrupted(end) if end.state == State::Terminated => return Ok(Exit::Terminated),
        Ending::Interrupted(_) => return Ok(Exit::Interrupted),
    };
    let findings = &verdict.findings;
    output::findings(findings, arguments.format, &closing_line(&verdict));
    if arguments.format == Format::Github && findings.iter().all(Diagnostic::is_note) {
        output::out(closing_line(&verdict));
    }
    Ok(Exit::after(findings, false))
}

fn closing_line(verdict: &Verdict) -> String {
    const SHORT: usize = 7;
    let (head, base) = (&verdict.head, &verdict.base);
    let name = harmless(&base.name);
    if *head == base.commit {
        return format!(
            "The checks pass on {}. It has no commit that {name} lacks, so nothing was compared.",
            &head[..SHORT]
        );
    }
    format!(
        "Verified {} against {name} at {}.",
        &head[..SHORT],
        &base.commit[..SHORT]
    )
}
