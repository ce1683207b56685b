//! What `ralph init` tells the user to do next.

use crate::commands::output;
use crate::diagnostic::{Result, harmless, shown};
use crate::git;
use crate::loops::agents::Agent;
use crate::loops::project::Project;
use crate::loops::scaffold::catalogue::Catalogue;
use crate::loops::scaffold::settings::Settings;

pub fn after_first_time(project: &Project, settings: &Settings) -> Result<()> {
    output::out("\nNext:");
    for (index, step) in steps(project, settings)?.iter().enumerate() {
        output::out(format!("  {}. {}", index + 1, harmless(step)));
    }
    describe_extras(&settings.extras);
    Ok(())
}

pub fn after_update(new_extras: &[String]) {
    describe_extras(new_extras);
    output::out("\nNext: look over `git diff`, then commit, with .ralph/base/.");
}

fn steps(project: &Project, settings: &Settings) -> Result<Vec<String>> {
    let mut steps = Vec::new();
    let mut add = |step: &str| steps.push(step.to_owned());
    let folder = shown(&project.root);
    if folder != "." {
        let quoted = shlex::try_quote(&folder).unwrap_or_default();
        add(&format!("cd {quoted}"));
    }
    if git::root(&project.root).is_none() {
        add("Install git, and run `git init`");
    }
    let agent = Agent::named(Some(&settings.agent))?;
    if agent.require_installed().is_err() {
        add(&format!("Install {}: {}", agent.title, agent.install));
    }
    if project.checks("").is_ok_and(|checks| !checks.is_empty()) {
        add("Look over the commands under Validation in AGENTS.md");
    } else {
        add("Write the test commands under Validation in AGENTS.md");
    }

    if settings.is_prd() {
        add("Write your stories in Markdown, and run `ralph prd FILE`");
    } else if settings.goal.is_some() {
        add("Write a spec for each topic in specs/");
    } else {
        add("Write your goal in PROMPT_plan.md, and a spec for each topic in specs/");
    }
    add("Run `ralph doctor`, then commit");
    if settings.is_prd() {
        add("Watch one story: ralph run --once");
        add("Build the rest: ralph run");
    } else {
        add("Plan, then read the plan: ralph run plan");
        add("Build: ralph run");
    }
    Ok(steps)
}

fn describe_extras(names: &[String]) {
    if !names.is_empty() {
        output::out("\nExtras:");
    }
    let catalogue = Catalogue::load();
    for extra in names.iter().flat_map(|name| catalogue.extra(name.trim())) {
        output::out(format!("  {}: {}", extra.name, extra.about));
    }
}
