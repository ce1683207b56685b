//! What happens before a run has a journal, and what `--dry-run` shows of it.

use super::agenda::Agenda;
use super::branch;
use super::briefing::Briefing;
use crate::diagnostic::{Diagnostic, Result, Rule, count, shown};
use crate::files;
use crate::loops::agents::Launch;
use crate::loops::judge::kinds::Kind;
use crate::loops::judge::tree::Tree;
use crate::loops::judge::{self, Case, Layout, Rules, Witness};
use crate::loops::project::plan::Plan;
use crate::loops::project::{REVIEW_PROMPT, commits};
use crate::loops::run::process::Orders;
use crate::loops::run::record::{Runs, Start, State};
use crate::loops::run::sandbox::{Confinement, Wishes};
use crate::loops::run::settings::Settings;
use crate::loops::run::{process, remote};
use crate::loops::scaffold;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

/// What a run would do first.
pub struct Preview {
    pub notes: Vec<String>,
    pub command: Vec<String>,
    pub reviewer: Option<Vec<String>>,
    pub sandbox: Vec<String>,
    pub checks: Vec<String>,
    pub proofs: Vec<String>,
    /// The tracked files that are tests or settings, or that hold some.
    pub tests: Vec<String>,
    pub settings: Vec<String>,
    pub prompt: String,
}

/// It starts nothing, asks no remote, and writes nothing.
pub fn preview(settings: &Settings) -> Result<Preview> {
    let tree = Tree::open(&settings.project.root)?;
    let git = tree.git();
    let current = git.and_then(|git| git.text(&["branch", "--show-current"]));
    let mut notes = first_notes(settings);
    if let Some(prd) = settings.prd()? {
        branch::require_workable(settings, &prd)?;
        if let Some(wanted) = &prd.branch
            && current.as_ref().is_some_and(|current| current != wanted)
        {
            notes.push(format!(
                "the run would first switch to the PRD's branch `{wanted}`"
            ));
        }
    }
    let default_branch = git.and_then(|git| remote::likely_default_ref(git, &current?));
    let case = open_case(settings, &tree, default_branch)?;
    notes.extend(notes_on_work(settings, &case));
    let set_aside = BTreeMap::new();
    let agenda = Agenda::new(&case, settings.story.as_deref(), &set_aside);
    let story = agenda.next();
    let command_of = |launch: &Launch| launch.invocation("PROMPT", settings.limits.budget).command;
    let sandbox = confinement(settings, &case, &mut notes)?.describe();
    let mut preview = Preview {
        notes,
        sandbox,
        command: command_of(&settings.launch),
        reviewer: settings.reviewer.as_ref().map(command_of),
        checks: Vec::new(),
        proofs: Vec::new(),
        tests: Vec::new(),
        settings: Vec::new(),
        prompt: Briefing::new(settings)?.message(&case, story).text,
    };
    if settings.limits.builds {
        preview.checks = case.checks();
        preview.proofs = case.proofs();
    }
    if let Some(head) = &case.now.head {
        for (path, kind) in case.kinds()?.list(&tree.top, head)? {
            match kind {
                Kind::Tests => preview.tests.push(path),
                Kind::Settings => preview.settings.push(path),
                Kind::Code => {}
            }
        }
    }
    Ok(preview)
}

pub fn first_notes(settings: &Settings) -> Vec<String> {
    let mut notes = Vec::new();
    if settings.prompt.is_none() && settings.project.chosen_plan.is_none() {
        let note = "the PRD has no prompt beside it, so the built-in one is used \
            (`ralph init` writes it out)";
        notes.push(note.into());
    }
    for obstacle in commits::obstacles(&settings.project.root) {
        notes.push(obstacle.full_message());
    }
    notes
}

/// What the user may not expect of the tasks and the checks.
pub fn notes_on_work(settings: &Settings, case: &Case<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    let project = &settings.project;
    if !settings.limits.builds {
        return notes;
    }
    if case.put_off() > 0 {
        let tasks = count(case.put_off(), "task");
        notes.push(format!(
            "{tasks} put off, under a heading such as \"Later\""
        ));
    }
    if let Some(plan) = &project.chosen_plan
        && settings
            .prompt
            .as_ref()
            .is_some_and(|prompt| files::resolved(prompt) == *plan)
    {
        notes.push(format!(
            "this prompt is a list of tasks, so they count. `ralph run --plan {}` also tells \
             the agent how to work through them",
            shown(plan)
        ));
    }
    if settings.follows_project
        && let Some(command) = scaffold::commands_for_other_plans(project).first()
    {
        notes.push(format!(
            "the project has no plan of its own, but there is {command}"
        ));
    }
    if case.checks().is_empty()
        && let Some(flags) = scaffold::flags_for_detected_checks(project)
    {
        notes.push(format!(
            "no checks are listed. To use those that were detected, add {flags}"
        ));
    }
    notes
}

pub fn open_case<'a>(
    settings: &Settings,
    tree: &'a Tree,
    default_branch: Option<String>,
) -> Result<Case<'a>> {
    let project = &settings.project;
    // An AGENTS.md that cannot be read must not pass for one that lists no checks.
    project.checks("")?;
    // A planner can lower the bar of the build that follows.
    let prompt = match settings.limits.builds {
        true => settings.prompt.clone(),
        false => project.prompt_file("build").ok(),
    };
    let rules = Rules {
        layout: Layout::of(tree, project, &settings.config_root, prompt.as_deref()),
        builds: settings.limits.builds,
        follows_project: settings.follows_project,
        has_review: settings.reviewer.is_some(),
        allow_test_removal: settings.allow_test_removal,
        checks: settings.checks.clone(),
        tests: settings.tests.clone(),
        setup: settings.setup.clone(),
        default_branch,
    };
    // Nor may a plan that cannot be read pass for one with no tasks.
    if let Some(plan) = project.plan_file().filter(|_| rules.layout.prd.is_none())
        && settings.follows_project
        && settings.limits.builds
    {
        Plan::read(&plan)?;
    }
    let case = Case::open(tree, rules)?;
    case.kinds()?;
    Ok(case)
}

/// Leaves an objection in the repository that the agent has put in the old one's place.
pub fn hold_new_repository(settings: &Settings) -> Result<()> {
    let tree = Tree::open(&settings.project.root)?;
    let rules = Rules {
        layout: Layout::of(&tree, &settings.project, &settings.config_root, None),
        ..Rules::default()
    };
    let mut case = Case::open(&tree, rules)?;
    case.hold_new_repository();
    case.rest()
}

/// An agent cannot loosen the sandbox of the next run, since its edit is an open objection then.
pub fn confinement(
    settings: &Settings,
    case: &Case<'_>,
    notes: &mut Vec<String>,
) -> Result<Confinement> {
    let config = &case.rules.layout.config;
    let mut objections = case.objections();
    let is_disputed =
        objections.any(|one| one.kind == judge::Kind::ChangedSetting && one.paths.contains(config));
    let mut wishes = settings.sandbox.clone();
    if is_disputed && wishes.loosen() {
        wishes = Wishes::default();
        notes.push(format!(
            "what {config} says of the sandbox is ignored while an objection to that file is open"
        ));
    }
    wishes.is_off |= settings.no_sandbox;
    let agents = settings.launch.possible_agents();
    let confinement = Confinement::plan(
        &settings.project.root,
        &settings.config_root,
        &wishes,
        &agents,
    )?;
    notes.extend(confinement.notes());
    Ok(confinement)
}

/// It is read once, so that the agent under review cannot tune it.
pub fn review_prompt(settings: &Settings) -> Result<String> {
    if settings.reviewer.is_none() {
        return Ok(String::new());
    }
    match settings.project.text_of(REVIEW_PROMPT)? {
        Some(text) => Ok(text),
        None => scaffold::built_in_review_prompt(&settings.project),
    }
}

/// It depends on the root, so that a copy of a project never takes the original's run for its own.
pub fn tag(root: &Path, run: u32, pid: u32) -> String {
    let mut hasher = DefaultHasher::new();
    root.hash(&mut hasher);
    format!("{run}-{pid}-{:x}", hasher.finish())
}

/// What the guardian does once the runner is dead, in the order that each step needs.
pub fn clear_up_after_kill(orders: &Orders) -> Result<()> {
    process::end_left_behind(&orders.tag, &orders.sessions);
    if let Some(root) = &orders.root {
        judge::experiment::recover(root.as_ref())?;
        if let Some(name) = orders.witness.clone() {
            Witness { name }.write_note(root.as_ref())?;
        }
    }
    Ok(())
}

/// Returns a note if a killed run had left processes behind.
pub fn clear_up_after_crash(runs: &Runs, root: &Path) -> Result<Option<String>> {
    let Ok(Some(last)) = runs.latest() else {
        return Ok(None);
    };
    let Start { run, pid, .. } = last.start;
    // Without a repository the lock is in `.ralph/`, where an agent can have deleted it.
    if last.status.state.is_live() && last.busy_since.is_some() {
        let message = format!("another loop is running here (process {pid})");
        return Err(Diagnostic::error(Rule::Locked, message).help("end it with `ralph stop`"));
    }
    if last.status.state != State::Interrupted {
        return Ok(None);
    }
    let strays = process::end_left_behind(&tag(root, run, pid), &BTreeSet::new());
    Ok((strays > 0).then(|| format!("ended what run {run} left running ({strays} in all)")))
}
