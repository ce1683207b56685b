//! Whether the files that a loop works from are there.

use super::elsewhere;
use super::texts::Texts;
use crate::diagnostic::{Diagnostic, Rule};
use crate::loops::project::plan::Plan;
use crate::loops::project::{
    self, AGENTS_FILE, PLAN_FILE, PRD_FILE, PRD_FOLDER, PROGRESS_FILE, Project,
};
use crate::loops::scaffold;
use std::path::Path;

const INIT: &str = "run `ralph init`, which adds what is missing and keeps the rest";
/// These tell an agent how to build, as AGENTS.md does.
const OTHER_AGENTS_FILES: [&str; 4] = ["CLAUDE.md", "GEMINI.md", "AGENT.md", ".ralph/AGENT.md"];

pub fn examine(project: &Project, texts: &Texts, has_scripts: bool) -> Vec<Diagnostic> {
    let root = &project.root;
    let mut found = Vec::new();
    if let Some(plan) = texts
        .plan
        .as_ref()
        .filter(|plan| project::conflict_line(&plan.text).is_none())
    {
        found.extend(Plan::parse(&plan.text, &plan.path).err());
    }
    // Another tool's plan needs none of the files that `init` writes.
    let hint = scaffold::other_plans(project);
    let has_other_plan =
        project.chosen_plan.is_some() || (hint.is_some() && texts.build_prompt.is_none());
    found.extend(hint);
    if has_other_plan {
        found.extend(conflicts(texts));
        return found;
    }
    if let Some(prd) = &texts.prd {
        found.extend(beside_prd(project, texts, &prd.path, has_scripts));
    } else if texts.build_prompt.is_none() {
        found.push(nothing_to_run(project));
    } else if project.find("PROMPT.md").is_none() {
        found.extend(of_playbook(root, texts));
    }
    if texts.prd.is_none() && texts.build_prompt.is_some() && !has_scripts {
        found.push(no_script(&root.join("loop.sh")));
    }
    if texts.agents_file.is_none() {
        found.push(no_agents_file(project));
    }
    found.extend(conflicts(texts));
    found
}

fn no_agents_file(project: &Project) -> Diagnostic {
    let path = project.root.join(AGENTS_FILE);
    let Some(other) = OTHER_AGENTS_FILES
        .iter()
        .find(|name| project.find(name).is_some())
    else {
        return missing(&path, "each iteration must work out how to build").help(INIT);
    };
    let message = format!("there is {other} but no {AGENTS_FILE}, where the loop looks for checks");
    let note = Diagnostic::note(Rule::MissingFile, message);
    note.in_file(path).help(INIT)
}

fn nothing_to_run(project: &Project) -> Diagnostic {
    if let Some(script) = project.find(&format!("{PRD_FOLDER}/ralph.sh")) {
        let warning = missing(&script.with_file_name(PRD_FILE), "there are no stories");
        return warning.help("run `ralph prd FILE`").into_error();
    }
    if let Some(prompt) = elsewhere::prompt(project) {
        return elsewhere::prompt_warning(prompt);
    }
    let path = project.root.join("PROMPT_build.md");
    let warning = missing(&path, "the agent has no instructions");
    warning.help(INIT).into_error()
}

fn beside_prd(project: &Project, texts: &Texts, prd: &Path, has_scripts: bool) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    if project.needs_built_in_prompt() {
        let message = "the PRD has no prompt beside it, so `ralph run` uses the built-in one";
        let note = Diagnostic::note(Rule::BuiltInPrompt, message).in_file(prd);
        found.push(note.help("`ralph init` writes it out, to be tuned"));
    }
    if texts.progress.is_none() {
        let path = prd.with_file_name(PROGRESS_FILE);
        found.push(missing(&path, "iterations pass nothing on").help(INIT));
    }
    if !has_scripts {
        found.push(no_script(&prd.with_file_name("ralph.sh")));
    }
    found
}

fn of_playbook(root: &Path, texts: &Texts) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    if texts.specs.iter().all(|spec| spec.text.trim().is_empty()) {
        let plan = texts
            .plan
            .as_ref()
            .and_then(|plan| Plan::parse(&plan.text, &plan.path).ok());
        let finding = if plan.is_some_and(|plan| !plan.tasks.is_empty()) {
            Diagnostic::note(Rule::NoSpecs, "there are no specs, only the plan")
        } else {
            let message = "there are no specs, so nothing says what to build";
            Diagnostic::warning(Rule::NoSpecs, message)
        };
        let help = "write one Markdown file for each topic in specs/";
        found.push(finding.in_file(root.join("specs")).help(help));
    }
    if texts.plan_prompt.is_none() {
        found.push(missing(&root.join("PROMPT_plan.md"), "the loop cannot plan").help(INIT));
    }
    if texts.plan.is_none() {
        let help = "run `ralph run plan`";
        found.push(missing(&root.join(PLAN_FILE), "a build has no tasks").help(help));
    }
    found
}

fn no_script(path: &Path) -> Diagnostic {
    let message = "there is no loop script, so only `ralph run` drives this project";
    let note = Diagnostic::note(Rule::MissingFile, message);
    note.in_file(path).help("`ralph init` writes one")
}

fn missing(path: &Path, effect: &str) -> Diagnostic {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Diagnostic::warning(Rule::MissingFile, format!("{name} is missing, so {effect}")).in_file(path)
}

/// With two versions of its instructions or its checks, a build cannot know which holds.
fn conflicts(texts: &Texts) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for file in [&texts.build_prompt, &texts.agents_file]
        .into_iter()
        .flatten()
    {
        found.extend(conflict(&file.path, &file.text));
    }
    for file in [&texts.plan_prompt, &texts.plan].into_iter().flatten() {
        found.extend(conflict(&file.path, &file.text).map(Diagnostic::into_warning));
    }
    found
}

pub fn conflict(path: &Path, text: &str) -> Option<Diagnostic> {
    let line = project::conflict_line(text)?;
    let error = Diagnostic::error(Rule::Conflict, "a merge left conflict markers here");
    let help = "keep the lines that you want, and delete the markers";
    Some(error.at(path, line).help(help))
}
