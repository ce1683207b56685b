//! Decides what happens to each file, then does it.

use super::bases::Bases;
use super::catalogue::{File, Kind};
use super::settings::Settings;
use super::step::{Action, Step, exists};
use super::templates::Templates;
use super::{additions, merge};
use crate::config;
use crate::diagnostic::Result;
use crate::files::{self, Writer};
use crate::loops::agents::Agent;
use crate::loops::project::{self, AGENTS_FILE, Project};
use std::path::{Path, PathBuf};

/// What to do with a file that exists and differs from its template.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Merge,
    Replace,
}

pub struct Plan {
    pub steps: Vec<Step>,
    project: Project,
    existing: Existing,
    bases: Bases,
}

impl Plan {
    pub fn new(project: &Project, settings: &Settings, existing: Existing) -> Result<Self> {
        let mut plan = Self {
            steps: Vec::new(),
            project: project.clone(),
            existing,
            bases: Bases::of(&project.root),
        };
        let templates = Templates::new(project, settings)?;
        let earlier = Settings::stored(project)?;
        let earlier_files = match &earlier {
            Some(earlier) => Templates::new(project, earlier)?.files,
            None => Vec::new(),
        };

        for file in &templates.files {
            let new = &templates.render(&file.from)?;
            let was_written = match file.kind {
                Kind::Work => earlier_files.iter().any(|earlier| earlier.to == file.to),
                _ => plan.bases.read(&file.to).is_some(),
            };
            plan.add_file(file, new, was_written)?;
            if file.to == AGENTS_FILE && !(was_written && existing == Existing::Merge) {
                plan.add_validation(templates.render("shared/validation.md")?)?;
            }
        }

        let same_agent = earlier.is_some_and(|earlier| earlier.agent == settings.agent);
        for mut step in plan.project_files(settings, &templates)? {
            if step.action == Action::Create && existing == Existing::Merge && same_agent {
                step = Step::leave(&step.path, Action::KeepDeleted);
            }
            plan.steps.push(step);
        }
        plan.bases.set("init.toml", Some(&settings.to_text()))?;
        plan.check()?;
        Ok(plan)
    }

    /// Finds what the writer would refuse, before anything is written.
    fn check(&self) -> Result<()> {
        let writer = Writer::within(&self.project.root);
        let changes = self.steps.iter().filter_map(Step::change);
        for change in changes.chain(self.bases.changes()) {
            writer.check(&change)?;
        }
        Ok(())
    }

    pub fn apply(&mut self) -> Result<()> {
        let writer = Writer::within(&self.project.root);
        for step in &mut self.steps {
            step.apply(&writer)?;
        }
        // Last, so that a run that fails halfway merges the rest when it is repeated.
        self.bases.save(&writer)
    }

    fn add_file(&mut self, file: &File, new: &str, was_written: bool) -> Result<()> {
        let path = self.locate(&file.to);
        let mut step = self.decide(file, &path, new, was_written)?;
        step.executable = file.kind == Kind::Script;
        let action = step.action;
        let is_current = step.change().is_some() || action == Action::Keep && was_written;
        self.steps.push(step);

        if action == Action::KeepScript {
            self.offer_script(file, &path, new)?;
        } else if file.kind != Kind::Work && (is_current || holds(&path, new)) {
            self.bases.set(&file.to, Some(new))?;
            self.bases.set(&offer_name(file), None)?;
        }
        Ok(())
    }

    fn decide(&self, file: &File, path: &Path, new: &str, was_written: bool) -> Result<Step> {
        if !exists(path) {
            if was_written && self.existing == Existing::Merge {
                return Ok(Step::leave(path, Action::KeepDeleted));
            }
            return Ok(Step::create(path, new));
        }
        if file.kind == Kind::Work || holds(path, new) {
            return Ok(Step::leave(path, Action::Keep));
        }
        match (self.existing, self.base(file, path)) {
            (Existing::Replace, _) => Step::replace(path, new),
            (Existing::Merge, Some(base)) => self.merge(file, path, &base, new),
            (Existing::Merge, None) => Ok(Step::leave(path, Action::KeepForeign)),
            (Existing::Keep, Some(base)) if base != new => {
                Ok(Step::leave(path, Action::KeepOutdated))
            }
            (Existing::Keep, _) => Ok(Step::leave(path, Action::Keep)),
        }
    }

    /// Once `NAME.new` is gone, the user has taken from it what they want, so it is the base.
    fn base(&self, file: &File, path: &Path) -> Option<String> {
        match self.bases.read(&offer_name(file)) {
            Some(offered) if !exists(&offer_path(path)) => Some(offered),
            _ => self.bases.read(&file.to),
        }
    }

    fn merge(&self, file: &File, path: &Path, base: &str, new: &str) -> Result<Step> {
        let saved = files::read_saved(path)?;
        let mut yours = files::with_lf(saved.text.clone());
        if !yours.ends_with('\n') {
            yours.push('\n');
        }
        if let Some(line) = project::conflict_line(&yours) {
            return Ok(Step::leave(path, Action::Unresolved(line)));
        }
        let merged = match file.kind {
            Kind::Script => merge::script(base, &yours, new),
            _ => Some(merge::text(base, &yours, new)),
        };
        let Some(merged) = merged else {
            return Ok(Step::leave(path, Action::KeepScript));
        };
        if merged == yours {
            return Ok(Step::leave(path, Action::Keep));
        }
        let action = project::conflict_line(&merged).map_or(Action::Merge, Action::Conflict);
        Ok(Step::rewrite(path, action, &saved, &merged))
    }

    /// Puts the new script beside the one that stays, unless it is there from an earlier update.
    fn offer_script(&mut self, file: &File, path: &Path, new: &str) -> Result<()> {
        let path = offer_path(path);
        let was_offered = self.bases.read(&offer_name(file)).as_deref() == Some(new);
        let mut step = if !exists(&path) {
            Step::create(&path, new)
        } else if was_offered || holds(&path, new) {
            Step::leave(&path, Action::Keep)
        } else {
            Step::replace(&path, new)?
        };
        step.executable = true;
        self.steps.push(step);
        self.bases.set(&offer_name(file), Some(new))
    }

    /// To the AGENTS.md of the last step, if that leaves it as it is.
    fn add_validation(&mut self, section: String) -> Result<()> {
        if let Some(step) = self.steps.last_mut()
            && step.change().is_none()
        {
            let extended = Step::extend(&step.path, |text| additions::validation(text, section))?;
            if extended.change().is_some() {
                *step = extended;
            }
        }
        Ok(())
    }

    /// The files that are the project's own, and only gain what they lack.
    fn project_files(&self, settings: &Settings, templates: &Templates) -> Result<Vec<Step>> {
        let mut steps = vec![
            self.configuration(&settings.agent, templates)?,
            Step::extend(&self.locate(".gitignore"), additions::gitignore)?,
        ];
        if let Some(wanted) = &Agent::named(Some(&settings.agent))?.instructions
            && wanted.needed_in(&self.project)
        {
            let lacking = |text: &str| additions::import(text, wanted);
            steps.push(Step::extend(&self.locate(&wanted.file), lacking)?);
        }
        Ok(steps)
    }

    fn configuration(&self, agent: &str, templates: &Templates) -> Result<Step> {
        let path = self.locate(config::FILE_NAME);
        if !exists(&path) {
            return Ok(Step::create(&path, &templates.render("shared/ralph.toml")?));
        }
        let saved = files::read_saved(&path)?;
        let text = files::with_lf(saved.text.clone());
        if let Some(extended) = additions::with_agent(&text, agent, false) {
            return Ok(Step::rewrite(&path, Action::Extend, &saved, &extended));
        }
        Ok(match additions::with_agent(&text, agent, true) {
            None => Step::leave(&path, Action::Keep),
            Some(_) if self.existing == Existing::Keep => Step::leave(&path, Action::KeepOutdated),
            Some(changed) => Step::rewrite(&path, Action::Merge, &saved, &changed),
        })
    }

    /// Where a file is or will be, following the letter case of whatever part exists.
    fn locate(&self, name: &str) -> PathBuf {
        let mut path = self.project.root.clone();
        for part in name.split('/') {
            path = files::find(&path, part).unwrap_or_else(|| path.join(part));
        }
        path
    }
}

fn holds(path: &Path, text: &str) -> bool {
    path.is_file() && std::fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}

/// Where the new version of a script goes when the old one stays.
pub fn offer_path(script: &Path) -> PathBuf {
    script.with_added_extension("new")
}

fn offer_name(script: &File) -> String {
    format!("{}.new", script.to)
}
