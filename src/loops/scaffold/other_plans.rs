//! Helps to run a list of tasks that another tool has written, with no `init`.

use super::detect::Stack;
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result, Rule, count, shown};
use crate::files;
use crate::loops::project::Project;
use std::path::Path;

/// More would crowd a prompt or a message.
const MOST_NAMED: usize = 12;

/// The built-in prompt, which points the agent at the files beside the plan.
pub fn prompt(project: &Project, plan: &Path) -> Result<String> {
    let from_root = |path: &Path| {
        let path = path.strip_prefix(&project.root).unwrap_or(path);
        path.display().to_string()
    };
    let mut beside = Vec::new();
    let folder = files::parent(plan);
    // At the root, the other files are the whole project.
    if folder != project.root {
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            if path.is_dir() {
                beside.push(format!("- `{}/`", from_root(&path)));
            } else if path != plan && path.extension().is_some_and(|ending| ending == "md") {
                beside.push(format!("- `{}`", from_root(&path)));
            }
        }
    }
    beside.sort();
    beside.truncate(MOST_NAMED);
    let mut list = String::new();
    if !beside.is_empty() {
        let lead = "These say what is wanted and how, so read what bears on your task:";
        list = format!("{lead}\n\n{}\n", beside.join("\n"));
    }
    let template = super::render_built_in(project, "playbook/PROMPT_tasks.md")?;
    Ok(template
        .replace("THE_FILES_BESIDE_IT\n", &list)
        .replace("THE_PLAN", &from_root(plan)))
}

/// Such as `--check 'npm test'`.
pub fn flags_for_detected_checks(project: &Project) -> Option<String> {
    let checks = Stack::detect(project).ok()?.checks;
    let words = checks.iter().flat_map(|check| ["--check", &check.command]);
    shlex::try_join(words)
        .ok()
        .filter(|flags| !flags.is_empty())
}

/// The command for each list of tasks that is found, with its number of open tasks.
pub fn commands_for_other_plans(project: &Project) -> Vec<String> {
    let plans = project.other_plans();
    let mut commands = Vec::new();
    if plans.is_empty() {
        return commands;
    }
    let is_configured =
        Config::discover(&project.root).is_ok_and(|one| one.looping.checks.is_some());
    let mut flags = String::new();
    if !is_configured && project.checks("").unwrap_or_default().is_empty() {
        flags.extend(flags_for_detected_checks(project).map(|flags| format!(" {flags}")));
    }
    for (path, open) in plans.iter().take(MOST_NAMED) {
        let path = shown(path);
        let path = shlex::try_quote(&path).unwrap_or_default();
        commands.push(format!(
            "`ralph run --plan {path}{flags}` ({})",
            count(*open, "open task")
        ));
    }
    commands
}

/// For a project that has nothing else to run.
pub fn other_plans(project: &Project) -> Option<Diagnostic> {
    let mut commands = commands_for_other_plans(project).into_iter();
    let help = format!("run {}", commands.next()?);
    let message = "the project has no plan of its own, but there is this list of tasks";
    let mut warning = Diagnostic::warning(Rule::MissingFile, message);
    for command in commands {
        warning = warning.detail(format!("there is also {command}"));
    }
    Some(
        warning
            .in_file(&project.other_plans().first()?.0)
            .help(help),
    )
}
