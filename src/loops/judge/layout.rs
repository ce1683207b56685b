//! Where a project keeps the files that say what the work is, and how it is checked.

use super::paths;
use super::tree::Tree;
use crate::config;
use crate::loops::project::{AGENTS_FILE, PLAN_FILE, Project, REVIEW_PROMPT};
use serde::{Deserialize, Serialize};
use std::path::Path;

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
            plan: place(project, PLAN_FILE),
            prd: project.prd_file().map(|path| tree.relative(&path)),
        }
    }

    pub fn papers(&self) -> Vec<String> {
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

    /// Changing it does no part of a story.
    pub fn is_bookkeeping(&self, path: &str) -> bool {
        let is_archived = paths::is_under(path, &["archive"]) && paths::name(path) == "prd.json";
        let lists = [self.work(), &self.plan, &self.guide];
        lists.contains(&path) || paths::is_diary(path) || is_archived
    }

    /// People edit it while a loop runs.
    pub fn is_for_steering(&self, path: &str) -> bool {
        path == self.prompt || path == self.review || paths::is_prompt(path) || paths::is_spec(path)
    }
}
