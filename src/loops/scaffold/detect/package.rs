//! One stack in one folder: what its manifests say, and so which choices of its row fit.

use super::declared::{Declared, has_words};
use super::table::{Choice, Job, Row};
use crate::diagnostic::Result;
use crate::files;
use crate::loops::project::Project;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Package<'a> {
    pub row: &'a Row,
    pub folder: PathBuf,
    pub runner: String,
    manifests: Vec<PathBuf>,
    /// Of all its manifests, without comments.
    text: String,
    scripts: Declared,
}

pub struct Command {
    pub job: Job,
    pub run: String,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A script or a target of the project's own.
    Declared,
    /// What such projects usually run.
    Usual,
    LastResort,
}

impl<'a> Package<'a> {
    /// `above` holds the packages found so far, from the root down.
    pub fn read(row: &'a Row, folder: &Path, above: &[Self]) -> Result<Option<Self>> {
        let manifests = matching(folder, &row.manifests);
        let Some(first) = manifests.first() else {
            return Ok(None);
        };
        let scripts = match row.scripts {
            Some(kind) => Declared::read(first, kind)?,
            None => Declared::default(),
        };
        let mut text = String::new();
        for path in manifests.iter().chain(&matching(folder, &row.also_reads)) {
            text.push_str(&without_comments(&files::lenient_text(path)));
        }
        let mut package = Self {
            row,
            folder: folder.into(),
            runner: String::new(),
            manifests,
            text,
            scripts,
        };
        package.runner = package.choose_runner(above);
        Ok(Some(package))
    }

    fn choose_runner(&self, above: &[Self]) -> String {
        let own = self.row.runner.iter().find(|choice| self.fits(choice));
        if self.row.runner_is_inherited
            && !own.is_some_and(Choice::needs_a_sign)
            && let Some(parent) = above.iter().rfind(|above| above.takes_in(self))
        {
            return parent.runner.clone();
        }
        own.map_or_else(String::new, |choice| choice.run.clone())
    }

    /// Whether `inner` is a member of this workspace, solution or multi-module build.
    pub fn takes_in(&self, inner: &Self) -> bool {
        let covers = self.row.covers_subfolders.as_ref();
        self.row.name == inner.row.name
            && self.is_above(inner)
            && covers.is_some_and(|choice| self.fits(choice))
    }

    /// Whether the script that this package declares for `job` reaches into the folder of `inner`.
    pub fn calls(&self, job: Job, inner: &Self) -> bool {
        let Some(script) = self.choice(job).and_then(|choice| self.script(choice)) else {
            return false;
        };
        let name = inner.folder.file_name().unwrap_or_default();
        self.is_above(inner) && self.scripts.reaches(script, &name.to_string_lossy())
    }

    fn is_above(&self, inner: &Self) -> bool {
        inner.folder != self.folder && inner.folder.starts_with(&self.folder)
    }

    fn choice(&self, job: Job) -> Option<&Choice> {
        let choices = self.row.choices(job);
        choices.iter().find(|choice| self.fits(choice))
    }

    pub fn command(&self, job: Job) -> Option<Command> {
        let choice = self.choice(job)?;
        let run = choice
            .run
            .replace("{runner}", &self.runner)
            .replace("{script}", self.script(choice).unwrap_or_default())
            .replace("{manifest}", &self.manifest_argument());
        let origin = match self.script(choice) {
            _ if choice.last_resort => Origin::LastResort,
            Some(_) => Origin::Declared,
            None => Origin::Usual,
        };
        Some(Command {
            job,
            run: run.trim().into(),
            origin,
        })
    }

    fn manifest_argument(&self) -> String {
        let [first, _, ..] = self.manifests.as_slice() else {
            return String::new();
        };
        let name = first.file_name().unwrap_or_default().to_string_lossy();
        super::as_argument(&name).unwrap_or_default()
    }

    fn fits(&self, choice: &Choice) -> bool {
        let has_sign = !matching(&self.folder, &choice.files).is_empty()
            || (choice.mentions.iter()).any(|words| has_words(&self.text, words))
            || choice.sets.iter().any(|key| sets(&self.text, key));
        let has_script = choice.scripts.is_empty() || self.script(choice).is_some();
        let has_runner = choice.runner.is_none() || choice.runner.as_ref() == Some(&self.runner);
        let is_ruled_out = choice.unless.as_ref().is_some_and(|signs| self.fits(signs));
        (has_sign || !choice.needs_a_sign()) && has_script && has_runner && !is_ruled_out
    }

    fn script<'c>(&self, choice: &'c Choice) -> Option<&'c str> {
        let wanted = choice.body.as_deref();
        let is_wanted = |body: &str| wanted.is_none_or(|words| has_words(body, words));
        let mut names = choice.scripts.iter().map(String::as_str);
        names.find(|name| self.scripts.body(name).is_some_and(is_wanted))
    }
}

/// The files of `folder` that the patterns name, in the patterns' order.
fn matching(folder: &Path, patterns: &[String]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for pattern in patterns {
        let Some(ending) = pattern.strip_prefix("*.") else {
            found.extend(Project::at(folder).find(pattern));
            continue;
        };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|found| found == ending));
        // `App.sln` comes before `App.Samples.sln`.
        paths.sort_by_key(|path| path.with_extension(""));
        found.extend(paths);
    }
    found
}

fn without_comments(text: &str) -> String {
    let mut kept = String::new();
    for line in text.lines() {
        if !line.trim_start().starts_with("//") {
            kept.push_str(line.split('#').next().unwrap_or_default());
            kept.push('\n');
        }
    }
    kept
}

/// Whether an INI or TOML text sets `section.key`, under `[section]` or `[tool.section]`.
fn sets(text: &str, setting: &str) -> bool {
    let mut section = "";
    for line in text.lines().map(str::trim) {
        if let Some(name) = line.strip_prefix('[') {
            section = name.trim_end_matches(']').trim_start_matches("tool.");
        } else if let Some((key, _)) = line.split_once('=')
            && setting.split_once('.') == Some((section, key.trim()))
        {
            return true;
        }
    }
    false
}
