//! What a Ralph project holds, whether `ralph init` wrote it or a person did.
//!
//! `Project` only knows where things are. An agent rewrites the files between iterations, so each
//! question reads them anew. The submodules read the same things from text.

pub mod archive;
pub mod checks;
pub mod commits;
pub mod hash;
pub mod outline;
pub mod plan;
pub mod prd;
pub mod proof;
mod story;

pub use story::{Story, words};

use crate::diagnostic::{Diagnostic, Result, Rule, nearest};
use crate::files;
use plan::Plan;
use prd::Prd;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

pub const AGENTS_FILE: &str = "AGENTS.md";
pub const PLAN_FILE: &str = "IMPLEMENTATION_PLAN.md";
pub const PRD_FILE: &str = "prd.json";
pub const PROGRESS_FILE: &str = "progress.txt";
pub const PRD_FOLDER: &str = "scripts/ralph";
pub const REVIEW_PROMPT: &str = "scripts/ralph/review.md";

pub const RUNS_FOLDER: &str = ".ralph/runs/";
pub const DONE_FILE: &str = ".ralph/done";
pub const BLOCKED_FILE: &str = ".ralph/blocked";
/// What git must ignore, from the project's root. The rest of `.ralph/` is committed.
pub const IGNORED: [&str; 3] = [RUNS_FOLDER, DONE_FILE, BLOCKED_FILE];

/// Where spec-kit, OpenSpec and Kiro keep a folder for each piece of work, with its `tasks.md`.
const PLAN_FOLDERS: [&str; 4] = ["specs", ".specify/specs", "openspec/changes", ".kiro/specs"];

const MAX_MIB: u64 = 8;

#[derive(Clone, Debug)]
pub struct Project {
    pub root: PathBuf,
    /// A PRD that the user named, in place of the project's own.
    chosen_prd: Option<PathBuf>,
    /// A list of tasks that the user named, in place of the project's plan and its PRD.
    pub chosen_plan: Option<PathBuf>,
}

impl Project {
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            chosen_prd: None,
            chosen_plan: None,
        }
    }

    /// The nearest folder from `start` up to `top` that holds a loop, else `top`.
    pub fn discover(start: &Path, top: &Path) -> Self {
        for folder in files::resolved(start).ancestors() {
            if !folder.starts_with(top) {
                break;
            }
            let project = Self::at(folder);
            // The PRD's own folder looks like a project, but the work happens two levels up.
            if !folder.ends_with(PRD_FOLDER) && project.holds_loop() {
                return project;
            }
        }
        Self::at(top)
    }

    /// The same project with another PRD. A relative `path` starts at the working folder.
    pub fn with_prd(mut self, path: &Path) -> Self {
        self.chosen_prd = Some(files::resolved(path));
        self
    }

    /// The same project with another list of tasks.
    pub fn with_plan(mut self, path: &Path) -> Self {
        self.chosen_plan = Some(files::resolved(path));
        self
    }

    pub fn plan_file(&self) -> Option<PathBuf> {
        self.chosen_plan.clone().or_else(|| self.find(PLAN_FILE))
    }

    /// The lists of tasks that other tools have written, if the project has no plan of its own.
    /// Each comes with its number of open tasks, and those with the most come first.
    pub fn other_plans(&self) -> Vec<(PathBuf, usize)> {
        let mut found = Vec::new();
        if self.plan_file().is_some() || self.prd_file().is_some() {
            return found;
        }
        for parent in PLAN_FOLDERS.iter().filter_map(|folder| self.find(folder)) {
            for folder in fs::read_dir(parent).into_iter().flatten().flatten() {
                if let Some(path) = files::find(&folder.path(), "tasks.md") {
                    let open = Plan::read(&path).map_or(0, |plan| plan.open().count());
                    found.push((path, open));
                }
            }
        }
        found.sort_by_key(|(path, open)| (std::cmp::Reverse(*open), path.clone()));
        found
    }

    pub fn holds_loop(&self) -> bool {
        self.prd_file().is_some() || !self.modes().is_empty()
    }

    /// A path below the root, with `/` between its parts, in any letter case.
    pub fn find(&self, path: &str) -> Option<PathBuf> {
        let mut found = self.root.clone();
        for name in path.split('/') {
            found = files::find(&found, name)?;
        }
        Some(found)
    }

    /// The text of a file that [`Self::find`] finds.
    pub fn text_of(&self, path: &str) -> Result<Option<String>> {
        self.find(path).map(|path| read(&path)).transpose()
    }

    pub fn prd_file(&self) -> Option<PathBuf> {
        if self.chosen_plan.is_some() {
            return None;
        }
        self.chosen_prd
            .clone()
            .or_else(|| self.find(&format!("{PRD_FOLDER}/{PRD_FILE}")))
            .or_else(|| self.find(PRD_FILE))
    }

    pub fn has_as_prd(&self, path: &Path) -> bool {
        let own = self.prd_file();
        own.is_some_and(|own| files::resolved(&own) == files::resolved(path))
    }

    /// `None` in a project without a PRD.
    pub fn prd(&self) -> Result<Option<Prd>> {
        self.prd_file().map(|path| Prd::read(&path)).transpose()
    }

    /// The checks in AGENTS.md, else those in the prompt.
    pub fn checks(&self, prompt: &str) -> Result<Vec<String>> {
        let agents_file = self.text_of(AGENTS_FILE)?.unwrap_or_default();
        Ok(checks::in_texts(&agents_file, prompt))
    }

    /// The modes that have a prompt, sorted.
    pub fn modes(&self) -> Vec<String> {
        let mut modes = BTreeSet::new();
        for entry in fs::read_dir(&self.root).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().to_lowercase();
            if let Some(rest) = name.strip_prefix("prompt_")
                && let Some(mode) = rest.strip_suffix(".md")
            {
                modes.insert(mode.replace('_', "-"));
            }
        }
        if self.find_prompt("build").is_some() {
            modes.insert("build".into());
        }
        modes.into_iter().collect()
    }

    pub fn prompt_file(&self, mode: &str) -> Result<PathBuf> {
        self.find_prompt(mode)
            .ok_or_else(|| self.missing_prompt(mode))
    }

    /// Whether there is a PRD or a chosen plan, and no prompt of the project's own for it.
    pub fn needs_built_in_prompt(&self) -> bool {
        let lacks_prompt = self.prd_file().is_some() && self.find_prompt("build").is_none();
        lacks_prompt || self.chosen_plan.is_some()
    }

    fn find_prompt(&self, mode: &str) -> Option<PathBuf> {
        let named = |mode: &str| files::find(&self.root, &format!("PROMPT_{mode}.md"));
        if mode != "build" {
            return named(&mode.replace('-', "_")).or_else(|| named(mode));
        }
        self.prd_prompt()
            .or_else(|| named(mode))
            .or_else(|| self.find("PROMPT.md"))
    }

    fn prd_prompt(&self) -> Option<PathBuf> {
        let prd = self.prd_file()?;
        files::find(files::parent(&prd), "prompt.md")
            .or_else(|| self.find(&format!("{PRD_FOLDER}/prompt.md")))
            // Some PRD kits keep their prompt in a CLAUDE.md.
            .or_else(|| self.find(&format!("{PRD_FOLDER}/CLAUDE.md")))
    }

    fn missing_prompt(&self, mode: &str) -> Diagnostic {
        let modes = self.modes();
        let all = modes.join(", ");
        let help = match nearest(mode, modes.iter().map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`? The modes here are {all}"),
            None if modes.is_empty() => "run `ralph init` to set this folder up".into(),
            None => format!("the modes here are {all}"),
        };
        let file = format!("PROMPT_{}.md", mode.replace('-', "_"));
        let message = format!("the mode `{mode}` needs {file}, which is missing");
        Diagnostic::error(Rule::MissingFile, message).help(help)
    }
}

/// The text of one of a project's files. They are all meant to fit in an agent's context.
pub fn read(path: &Path) -> Result<String> {
    files::read_text_up_to(path, MAX_MIB)
}

/// The line of the first conflict marker that a merge has left.
pub fn conflict_line(text: &str) -> Option<usize> {
    let index = text.lines().position(|line| line.starts_with("<<<<<<< "))?;
    Some(index + 1)
}
