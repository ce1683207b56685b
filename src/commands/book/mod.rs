//! The book commands.

mod serve;

use super::Exit;
use super::output;
use crate::book::site::{self, FAULTS_IN_TEXT, HOME, Memory, Project, Purpose};
use crate::cli::Format;
use crate::cli::book::Command;
use crate::diagnostic::count;
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use std::mem::ManuallyDrop;

pub fn run(command: Command) -> Result<Exit> {
    let result = match command {
        Command::Build {
            source,
            out,
            force,
            strict,
        } => build(
            &Project::open(source.path.as_deref(), out.as_deref())?,
            force,
            strict,
        ),
        Command::Check {
            source,
            out,
            exact,
            strict,
            format,
        } => check(
            &Project::open(source.path.as_deref(), out.as_deref())?,
            exact,
            strict,
            format,
        ),
        Command::Sync { source } => sync(&Project::open(source.path.as_deref(), None)?),
        Command::Serve {
            source,
            port,
            host,
            open,
        } => serve::run(source.path.as_deref(), &host, port, open),
    };
    result.or_else(|error| as_finding(error).map(|findings| refuse(&findings)))
}

fn as_finding(error: Diagnostic) -> Result<Vec<Diagnostic>> {
    if FAULTS_IN_TEXT.contains(&error.rule) {
        Ok(vec![error])
    } else {
        Err(error)
    }
}

fn refuse(reasons: &[Diagnostic]) -> Exit {
    output::diagnostics(reasons);
    output::err("No page was written.");
    Exit::Findings
}

fn build(project: &Project, force: bool, strict: bool) -> Result<Exit> {
    // Freeing the compiled grammars would take a tenth of a small build.
    let plan = site::plan(
        project,
        Purpose::Build,
        &mut ManuallyDrop::new(Memory::default()),
    )?;
    output::diagnostics(&plan.findings);
    let mut reasons = plan.obstacles(project)?;
    reasons.extend(plan.refusals.iter().filter(|_| !force).cloned());
    if strict && !plan.findings.is_empty() {
        reasons.push(Diagnostic::error(
            Rule::Strict,
            format!(
                "--strict allows no warning, and there {}",
                match plan.findings.len() {
                    1 => "is one".into(),
                    many => format!("are {many}"),
                }
            ),
        ));
    }
    if !reasons.is_empty() {
        return Ok(refuse(&reasons));
    }
    let written = plan.write(project)?;
    // Whoever forced the build should still learn which blocks to look at.
    let moved = plan
        .refusals
        .iter()
        .filter(|refusal| refusal.rule == Rule::LostBlock);
    let moved = moved.map(|refusal| Diagnostic {
        help: None,
        ..refusal.clone().into_warning()
    });
    output::diagnostics(&moved.chain(written.warnings).collect::<Vec<_>>());
    written
        .backups
        .iter()
        .for_each(|backup| output::out(format!("Saved the old page as {}", shown(backup))));
    let mut facts = Vec::from_iter(
        project
            .out
            .as_ref()
            .map(|_| count(plan.outputs.len(), "file")),
    );
    facts.extend(
        (plan.kept_blocks > 0).then(|| format!("{} kept", count(plan.kept_blocks, "block"))),
    );
    let facts = if facts.is_empty() {
        String::new()
    } else {
        format!(" ({})", facts.join(", "))
    };
    let place = shown(
        &project
            .out
            .clone()
            .unwrap_or_else(|| project.page_file(HOME)),
    );
    output::out(if written.changed == 0 {
        format!("{place} is up to date{facts}")
    } else {
        format!("Wrote {place}{facts}")
    });
    Ok(Exit::Done)
}

fn check(project: &Project, exact: bool, strict: bool, format: Format) -> Result<Exit> {
    let plan = site::plan(project, Purpose::Check { exact }, &mut Memory::default());
    let findings = plan.map(|plan| plan.findings).or_else(as_finding)?;
    let clean = format!(
        "{} agrees with {}",
        shown(&project.page_file(HOME)),
        shown(&project.readme)
    );
    output::findings(&findings, format, &clean);
    Ok(Exit::after(&findings, strict))
}

fn sync(project: &Project) -> Result<Exit> {
    let refreshed = site::refresh_file_blocks(project)?;
    if !refreshed.errors.is_empty() {
        return Ok(refuse(&refreshed.errors));
    }
    for (file, blocks) in &refreshed.files {
        output::out(format!(
            "Refreshed {} in {}",
            count(*blocks, "code block"),
            shown(file)
        ));
    }
    build(project, false, false)
}
