//! Where a project keeps the files that say what the work is, and how it is checked.

use super::paths;
use super::tree::Tree;
use crate::config;
use crate::loops::project::plan::Plan;
use crate::loops::project::prd::Prd;
use crate::loops::project::{AGENTS_FILE, PLAN_FILE, PRD_FOLDER, Project, REVIEW_PROMPT, Story};
use serde::{Deserialize, Serialize};
use std::path::Path;

const LOOPS_FILES: [&str; 5] = [
    PRD_FOLDER,
    "loop.sh",
    "CLAUDE.md",
    "GEMINI.md",
    ".gitignore",
];

/// Paths from the top of the tree. A file need not exist.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    /// The folder in which checks run.
    pub root: String,
    pub config: String,
    pub guide: String,
    /// The prompt that builds, which may list checks.
    pub prompt: String,
    pub review: String,
    pub plan: String,
    /// The user named the plan. Its tasks were not written for this loop.
    pub is_plan_chosen: bool,
    pub prd: Option<String>,
}

impl Layout {
    pub fn of(tree: &Tree, project: &Project, config_root: &Path, prompt: Option<&Path>) -> Self {
        let place = |project: &Project, name: &str| {
            let found = project.find(name);
            tree.relative(&found.unwrap_or_else(|| project.root.join(name)))
        };
        Self {
            root: tree.relative(&project.root),
            config: place(&Project::at(config_root), config::FILE_NAME),
            guide: place(project, AGENTS_FILE),
            prompt: match prompt {
                Some(path) => tree.relative(path),
                None => place(project, "PROMPT_build.md"),
            },
            review: place(project, REVIEW_PROMPT),
            plan: match &project.chosen_plan {
                Some(path) => tree.relative(path),
                None => place(project, PLAN_FILE),
            },
            is_plan_chosen: project.chosen_plan.is_some(),
            prd: project.prd_file().map(|path| tree.relative(&path)),
        }
    }

    pub fn loop_files(&self) -> Vec<String> {
        let always = [
            &self.config,
            &self.guide,
            &self.prompt,
            &self.review,
            &self.plan,
        ];
        always.into_iter().chain(&self.prd).cloned().collect()
    }

    /// The PRD, else the plan.
    pub fn work(&self) -> &str {
        self.prd.as_ref().unwrap_or(&self.plan)
    }

    /// The stories or tasks in a text of that file, or none if it cannot be read.
    pub fn stories_in(&self, text: &str) -> Vec<Story> {
        let path = Path::new(self.work());
        let stories = match self.prd {
            Some(_) => Prd::parse(text, path).map(|prd| prd.stories),
            None => Plan::parse(text, path).map(|plan| plan.tasks),
        };
        stories.unwrap_or_default()
    }

    /// Changing it does no part of a story.
    pub fn is_bookkeeping(&self, path: &str) -> bool {
        let is_archived = paths::is_under(path, &["archive"]) && paths::name(path) == "prd.json";
        let lists = [self.work(), &self.plan, &self.guide];
        lists.contains(&path) || paths::is_diary(path) || is_archived
    }

    /// It belongs to the loop, so the agent may commit it for the user.
    pub fn is_loops_own(&self, path: &str, top: &Path) -> bool {
        let Ok(from_root) = Path::new(path).strip_prefix(&self.root) else {
            return false;
        };
        // `ralph init` keeps a copy of each file that it writes.
        let is_from_init = top
            .join(&self.root)
            .join(".ralph/base")
            .join(from_root)
            .exists();
        let is_usual = LOOPS_FILES.iter().any(|known| from_root.starts_with(known));
        let is_named = self.loop_files().iter().any(|file| file == path);
        is_from_init
            || is_usual
            || is_named
            || self.is_bookkeeping(path)
            || self.is_for_steering(path)
    }

    /// People edit it while a loop runs.
    pub fn is_for_steering(&self, path: &str) -> bool {
        let is_prompt = path == self.prompt || path == self.review || paths::is_prompt(path);
        (is_prompt || paths::is_spec(path)) && path != self.plan
    }
}
