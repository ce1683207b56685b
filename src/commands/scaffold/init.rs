//! `ralph init`.

use super::{next_steps, questions};
use crate::cli::scaffold::Init;
use crate::commands::{Exit, output};
use crate::diagnostic::{Diagnostic, Result, Rule, harmless, shown};
use crate::git::{self, Git};
use crate::loops::project::Project;
use crate::loops::scaffold::choices::Choices;
use crate::loops::scaffold::plan::{self, Existing, Plan};
use crate::loops::scaffold::project_around;
use crate::loops::scaffold::settings::Settings;
use crate::loops::scaffold::step::{Action, Step};
use anstyle::{AnsiColor, Style};
use std::io::IsTerminal;
use std::path::Path;

const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const RED: Style = AnsiColor::Red.on_default();
const DIM: Style = Style::new().dimmed();

pub fn run(arguments: Init) -> Result<Exit> {
    if arguments.dir.exists() && !arguments.dir.is_dir() {
        return Err(Diagnostic::error(Rule::Usage, "this is not a folder")
            .in_file(&arguments.dir)
            .help("name the project's folder"));
    }
    let (project, existing) = if arguments.update {
        (project_around(&arguments.dir), Existing::Merge)
    } else if arguments.force {
        (Project::at(&arguments.dir), Existing::Replace)
    } else {
        (Project::at(&arguments.dir), Existing::Keep)
    };
    let Some(settings) = choose(&project, &arguments)? else {
        return Ok(Exit::Interrupted);
    };
    let is_an_update = arguments.update && Settings::stored(&project)?.is_some();

    let mut plan = Plan::new(&project, &settings, existing)?;
    let unresolved: Vec<Diagnostic> = plan.steps.iter().filter_map(unresolved).collect();
    if !unresolved.is_empty() {
        output::diagnostics(&unresolved);
        return Ok(Exit::after(&unresolved, false));
    }
    let applied = if arguments.dry_run {
        Ok(())
    } else {
        plan.apply()
    };
    for step in &plan.steps {
        // After a failure, the backups that were made are still named.
        if applied.is_ok() || step.backup.is_some() {
            output::out(describe(step));
        }
    }
    applied?;
    if git::root(&project.root).is_none() && (arguments.dry_run || git_init(&project.root)) {
        output::out(row("create", GREEN, "a git repository"));
    }

    let conflicts: Vec<Diagnostic> = plan.steps.iter().filter_map(conflict).collect();
    if arguments.dry_run {
        output::out("\nThis was a dry run: nothing was written.");
    } else if !conflicts.is_empty() {
        output::out("");
        output::diagnostics(&conflicts);
    } else if is_an_update {
        next_steps::after_update(&arguments.with);
    } else {
        next_steps::after_first_time(&project, &settings)?;
    }
    Ok(Exit::after(&conflicts, false))
}

/// `None` if the user broke off the questions.
fn choose(project: &Project, arguments: &Init) -> Result<Option<Settings>> {
    // Real commands in AGENTS.md are the user's, and newly detected ones would only conflict.
    let has_checks = project.checks("").is_ok_and(|checks| !checks.is_empty());
    let mut choices = Choices {
        template: arguments.template.clone(),
        agent: arguments.agent.clone(),
        goal: arguments.goal.clone(),
        extras: arguments.with.clone(),
        detect_again: arguments.force || arguments.update && !has_checks,
    };
    let settings = choices.resolve(project)?;
    let on_terminal = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
    if arguments.yes || !on_terminal || Settings::stored(project)?.is_some() {
        return Ok(Some(settings));
    }
    if questions::ask(&mut choices, &settings).is_err() {
        return Ok(None);
    }
    choices.resolve(project).map(Some)
}

fn git_init(folder: &Path) -> bool {
    Git::at(folder).succeeds(&["init"])
}

fn describe(step: &Step) -> String {
    let (verb, style) = match step.action {
        Action::Create => ("create", GREEN),
        Action::Extend => ("add to", GREEN),
        Action::Merge => ("merge", GREEN),
        Action::Keep => ("keep", DIM),
        Action::KeepOutdated | Action::KeepForeign => ("keep", YELLOW),
        Action::KeepDeleted => ("skip", DIM),
        Action::Replace => ("replace", YELLOW),
        Action::KeepScript | Action::Conflict(_) | Action::Unresolved(_) => ("conflict", RED),
    };
    let remark = match (&step.backup, step.action) {
        (Some(backup), _) => &format!(" (yours is in {})", shown(backup)),
        (None, Action::KeepOutdated) => " (--update would bring changes)",
        (None, Action::KeepForeign) => " (not from `ralph init`; --force would replace it)",
        (None, Action::KeepDeleted) => " (you deleted it; `ralph init` would bring it back)",
        (None, Action::KeepScript) => " (left as it is)",
        (None, _) => "",
    };
    row(verb, style, &format!("{}{remark}", shown(&step.path)))
}

fn row(verb: &str, style: Style, text: &str) -> String {
    format!("{style}{verb:>8}{style:#}  {}", harmless(text))
}

fn unresolved(step: &Step) -> Option<Diagnostic> {
    let Action::Unresolved(line) = step.action else {
        return None;
    };
    let message = "the conflict markers of an earlier merge are still here, so nothing was updated";
    let help = "keep the lines that you want, delete the markers, and update again";
    let error = Diagnostic::error(Rule::Conflict, message);
    Some(error.at(&step.path, line).help(help))
}

fn conflict(step: &Step) -> Option<Diagnostic> {
    match step.action {
        Action::Conflict(line) => {
            let message = "you and the template changed the same lines";
            let help = "yours are under `ours` and the new ones above `theirs`: \
                        keep what you want, and delete the markers";
            let error = Diagnostic::error(Rule::Conflict, message);
            Some(error.at(&step.path, line).help(help))
        }
        Action::KeepScript => {
            let message = "this script cannot be merged safely, so it was left as it is";
            let new = shown(&plan::offer_path(&step.path));
            let help = format!(
                "carry your changes into {new} and move that over this script, \
                 or delete {new} to keep yours"
            );
            let error = Diagnostic::error(Rule::Conflict, message);
            Some(error.in_file(&step.path).help(help))
        }
        _ => None,
    }
}
