//! Reads a project's checks, settings and stories as one commit has them.

use crate::config::{self, Config, Loop};
use crate::diagnostic::Result;
use crate::files;
use crate::git::Git;
use crate::loops::project::plan::Plan;
use crate::loops::project::prd::Prd;
use crate::loops::project::{AGENTS_FILE, PLAN_FILE, Project, Story, checks};
use std::path::{Path, PathBuf};

pub struct Rules {
    pub settings: Loop,
    pub checks: Vec<String>,
    stories: Vec<Story>,
}

impl Rules {
    pub fn at(
        git: &Git,
        commit: &str,
        top: &Path,
        project: &Project,
        config_root: &Path,
    ) -> Result<Self> {
        let text_of = |file: &Path| -> Result<String> {
            let path = file.strip_prefix(top).unwrap_or(file);
            let bytes = git.file(commit, &path.to_string_lossy());
            files::text_of(&bytes.unwrap_or_default(), file)
        };
        let config_file = named(config_root, config::FILE_NAME);
        let config_text = text_of(&config_file)?;
        let mut settings = Loop::default();
        if Config::has_loop_table(&config_text) {
            settings = Config::parse(&config_text, &config_file)?.looping;
        }

        let mut prompt = String::new();
        if let Ok(file) = project.prompt_file("build") {
            prompt = text_of(&file)?;
        }
        let listed = checks::in_texts(&text_of(&named(&project.root, AGENTS_FILE))?, &prompt);
        let checks = settings.checks.clone().unwrap_or(listed);

        let mut stories = Vec::new();
        if let Some(file) = project.prd_file() {
            let prd = Prd::parse(&text_of(&file)?, &file);
            stories.extend(prd.into_iter().flat_map(|prd| prd.stories));
        }
        let file = match &settings.plan {
            Some(path) => config_root.join(path),
            None => named(&project.root, PLAN_FILE),
        };
        let plan = Plan::parse(&text_of(&file)?, &file);
        stories.extend(plan.into_iter().flat_map(|plan| plan.tasks));
        Ok(Self {
            settings,
            checks,
            stories,
        })
    }

    /// The `May change` of each story that is open here, and that `later` no longer has open.
    pub fn may_change_until(&self, later: &Self) -> Vec<String> {
        let mut patterns = Vec::new();
        for story in self.stories.iter().filter(|story| !story.is_ticked) {
            let is_still_open = |other: &Story| other.key == story.key && !other.is_ticked;
            if !later.stories.iter().any(is_still_open) {
                patterns.extend(story.may_change.iter().cloned());
            }
        }
        patterns
    }
}

/// The file in any letter case, or where it would be.
fn named(folder: &Path, name: &str) -> PathBuf {
    files::find(folder, name).unwrap_or_else(|| folder.join(name))
}
