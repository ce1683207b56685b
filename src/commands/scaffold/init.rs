//! `ralph init`.

use super::questions;
use crate::cli::scaffold::Init;
use crate::commands::{Exit, output};
use crate::diagnostic::{Diagnostic, Result, Rule, harmless, shown};
use crate::loops::agents::Agent;
use crate::loops::project::{self, Project};
use crate::loops::scaffold::plan::{Action, Existing, Plan, Step};
use crate::loops::scaffold::settings::{Choices, Settings};
use crate::loops::scaffold::templates::Catalogue;
use anstyle::{AnsiColor, Style};
use std::io::IsTerminal;
use std::path::Path;
use std::process::Command;

pub fn run(arguments: Init) -> Result<Exit> {
    let Init {
        dir,
        template,
        agent,
        goal,
        with,
        dry_run,
        force,
        update,
        yes,
    } = arguments;
    if dir.exists() && !dir.is_dir() {
        return Err(Diagnostic::error(Rule::Usage, "this is not a folder")
            .in_file(&dir)
            .help("name the project's folder"));
    }
    let project = Project::at(dir);
    let existing = match (force, update) {
        (true, _) => Existing::Replace,
        (_, true) => Existing::Merge,
        _ => Existing::Keep,
    };
    let has_checks = || project.checks("").is_ok_and(|checks| !checks.is_empty());
    // Once AGENTS.md has real commands, they are the user's, and newly detected ones would only conflict.
    let detect_again = force || update && !has_checks();
    let mut choices = Choices {
        template,
        agent,
        goal,
        extras: with,
    };
    let mut settings = Settings::resolve(&project, &choices, detect_again)?;
    let first_time = Settings::stored(&project)?.is_none();
    if first_time && !yes && std::io::stdin().is_terminal() && std::io::stderr().is_terminal() {
        if questions::ask(&mut choices, &settings).is_err() {
            return Ok(Exit::Interrupted);
        }
        settings = Settings::resolve(&project, &choices, detect_again)?;
    }

    let mut plan = Plan::new(&project, &settings, existing)?;
    if !dry_run {
        plan.apply()?;
    }
    plan.steps
        .iter()
        .for_each(|step| output::out(describe(step)));
    if project::repository(&project.root).is_none() && (dry_run || git_init(&project.root)) {
        output::out(row(
            "create",
            AnsiColor::Green.on_default(),
            "a git repository",
        ));
    }
    let conflicts: Vec<Diagnostic> = plan.steps.iter().filter_map(conflict).collect();
    if dry_run {
        output::out("\nThis was a dry run: nothing was written.");
    } else if conflicts.is_empty() {
        next_steps(&project, &settings, has_checks())?;
    } else {
        output::out("");
        output::diagnostics(&conflicts);
    }
    Ok(Exit::after(&conflicts, false))
}

fn git_init(folder: &Path) -> bool {
    Command::new("git")
        .arg("init")
        .current_dir(folder)
        .output()
        .is_ok_and(|git| git.status.success())
}

fn describe(step: &Step) -> String {
    let (green, yellow) = (
        AnsiColor::Green.on_default(),
        AnsiColor::Yellow.on_default(),
    );
    let (verb, style, remark) = match step.action {
        Action::Create => ("create", green, ""),
        Action::Extend => ("add to", green, ""),
        Action::Merge => ("merge", green, ""),
        Action::Keep => ("keep", Style::new().dimmed(), ""),
        Action::KeepOutdated => ("keep", yellow, " (--update would bring changes)"),
        Action::KeepForeign => (
            "keep",
            yellow,
            " (not from `ralph init`; --force would replace it)",
        ),
        Action::Replace => ("replace", yellow, ""),
        Action::Conflict(_) => ("conflict", AnsiColor::Red.on_default(), ""),
    };
    let backup = step
        .backup
        .as_ref()
        .map(|backup| format!(" (yours is in {})", shown(backup)));
    row(
        verb,
        style,
        &format!(
            "{}{remark}{}",
            shown(&step.path),
            backup.unwrap_or_default()
        ),
    )
}

fn row(verb: &str, style: Style, text: &str) -> String {
    format!("{style}{verb:>8}{style:#}  {}", harmless(text))
}

fn conflict(step: &Step) -> Option<Diagnostic> {
    let Action::Conflict(line) = step.action else {
        return None;
    };
    let error = Diagnostic::error(
        Rule::Conflict,
        "you and the template changed the same lines",
    );
    Some(error.at(&step.path, line).help(
        "yours are under `ours` and the new ones above `theirs`: keep what you want, and delete the markers",
    ))
}

fn next_steps(project: &Project, settings: &Settings, has_checks: bool) -> Result<()> {
    let agent = Agent::named(Some(&settings.agent))?;
    let folder = shown(&project.root);
    let mut steps: Vec<String> = Vec::new();
    if folder != "." {
        steps.push(format!(
            "cd {}",
            shlex::try_quote(&folder).unwrap_or_default()
        ));
    }
    if project::repository(&project.root).is_none() {
        steps.push("Install git, and run `git init`".into());
    }
    if agent.require_installed().is_err() {
        steps.push(format!("Install {}: {}", agent.title, agent.install));
    }
    steps.push(
        if has_checks {
            "Look over the commands"
        } else {
            "Write the test commands"
        }
        .to_owned()
            + " under Validation in AGENTS.md",
    );
    let (write, first, then) = match (settings.is_prd(), &settings.goal) {
        (true, _) => (
            "Write your stories in Markdown, and run `ralph prd FILE`",
            "Watch one story: scripts/ralph/ralph-once.sh",
            "Build the rest: scripts/ralph/ralph.sh",
        ),
        (false, goal) => (
            match goal {
                Some(_) => "Write a spec for each topic in specs/",
                None => "Write your goal in PROMPT_plan.md, and a spec for each topic in specs/",
            },
            "Plan, then read the plan: ./loop.sh plan",
            "Build: ./loop.sh",
        ),
    };
    steps.extend([write, "Run `ralph doctor`, then commit", first].map(String::from));
    steps.push(format!("{then} (or `ralph run`, which supervises it)"));

    output::out("\nNext:");
    for (number, step) in (1..).zip(steps) {
        output::out(format!("  {number}. {}", harmless(&step)));
    }
    if !settings.extras.is_empty() {
        output::out("\nExtras:");
    }
    let catalogue = Catalogue::load();
    for name in &settings.extras {
        output::out(format!("  {name}: {}", catalogue.extra(name)?.about));
    }
    output::out("\nThe loop skips the agent's permission prompts, so run it in a sandbox.");
    Ok(())
}
