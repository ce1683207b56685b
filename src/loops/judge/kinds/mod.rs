//! Says whether a tracked file is tests, settings or code, and what differs between two commits.
//!
//! The tests and settings are the *bar*. Most files are of one kind, which their path tells
//! (`patterns`), unless a check calls them (`calls`). Three sorts of file hold both bar and code,
//! and are split: manifests by key (`keys`), build files by line (`lines`), and Rust by item
//! (`rust`). The `examples` in documentation are tests too. A `Difference` gives each changed file
//! in both mixtures that an experiment needs.

mod bar;
mod calls;
mod change;
mod deleted;
mod difference;
mod examples;
mod keys;
mod lines;
mod patterns;
mod rust;
mod split;
#[cfg(unix)]
#[cfg(test)]
pub mod tests;

pub use bar::{Bar, NO_COMMIT};
pub use change::{Change, Status};
pub use difference::Difference;

use super::paths::{self, name};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::git::{Git, Objects};
use calls::Calls;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Tests,
    Settings,
    Code,
}

/// What a project adds to the rules that hold everywhere.
#[derive(Clone)]
pub struct Kinds {
    /// The folder in which checks run, from the top of the repository.
    pub root: String,
    tests: Gitignore,
    commands: Vec<String>,
    /// The files that say what the work is. People edit them while a loop runs.
    pub loop_files: Vec<String>,
}

/// How a file divides into bar and code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Whole(Kind),
    Keys,
    Lines,
    Rust,
}

impl Kinds {
    /// `tests` holds patterns as in `.gitignore`. `commands` holds the checks and the proofs.
    pub fn new(root: &str, tests: &[String], commands: &[String]) -> Result<Self> {
        let invalid = |error: ignore::Error| {
            Diagnostic::error(
                Rule::Config,
                "`[loop] tests` has a pattern that is not valid",
            )
            .detail(error.to_string())
            .help("write it as in .gitignore, such as \"checks/\" or \"*.golden\"")
        };
        let mut builder = GitignoreBuilder::new(".");
        for pattern in tests {
            builder.add_line(None, pattern).map_err(invalid)?;
        }
        Ok(Self {
            root: join("", root),
            tests: builder.build().map_err(invalid)?,
            commands: commands.to_vec(),
            loop_files: Vec::new(),
        })
    }

    /// Such a file is never part of the bar, and no experiment touches it.
    pub fn is_loop_file(&self, path: &str) -> bool {
        paths::is_under(path, &[".ralph"]) || self.loop_files.iter().any(|file| file == path)
    }

    /// Whether one of `patterns`, which are written as in `.gitignore`, covers `path`.
    pub fn covers(&self, patterns: &[String], path: &str) -> bool {
        let mut builder = GitignoreBuilder::new("");
        for pattern in patterns {
            // A pattern that makes no sense allows nothing.
            let _ = builder.add_line(None, pattern.strip_prefix("./").unwrap_or(pattern));
        }
        match (builder.build(), Path::new(path).strip_prefix(&self.root)) {
            (Ok(matcher), Ok(path)) => matcher.matched_path_or_any_parents(path, false).is_ignore(),
            _ => false,
        }
    }

    /// Every path of `commit` that is, or holds, tests or settings.
    pub fn list(&self, top: &Path, commit: &str) -> Result<Vec<(String, Kind)>> {
        let git = Git::at(top);
        let mut calls = Calls::find(self, &mut Objects::new(top), &[commit])?;
        calls.add_extended(&git, commit);
        let with_inline_tests = rust::files_with_tests(&git, commit);
        let mut listed = Vec::new();
        for path in git.paths(&["ls-tree", "-r", "-z", "--name-only", commit])? {
            let kind = match self.form(&path, &calls) {
                Form::Whole(kind) => kind,
                Form::Keys | Form::Lines => Kind::Settings,
                Form::Rust if with_inline_tests.contains(&path) => Kind::Tests,
                Form::Rust => Kind::Code,
            };
            if kind != Kind::Code {
                listed.push((path, kind));
            }
        }
        Ok(listed)
    }

    /// Whether a path is code and nothing else, as far as can be told without a repository.
    pub fn is_only_code(&self, path: &str) -> bool {
        let is_named = |command: &String| command.contains(name(path));
        let is_script = path.ends_with(".sh") && self.commands.iter().any(is_named);
        !is_script && self.form(path, &Calls::default()) == Form::Whole(Kind::Code)
    }

    /// The kind that a path alone tells. A manifest is settings here, and a Rust file is code.
    pub fn of_path(&self, path: &str) -> Kind {
        match self.form(path, &Calls::default()) {
            Form::Whole(kind) => kind,
            Form::Keys | Form::Lines => Kind::Settings,
            Form::Rust => Kind::Code,
        }
    }

    /// What the project itself says of a path, which overrules all else.
    fn declared(&self, path: &str) -> Option<Kind> {
        if self.is_loop_file(path) {
            return Some(Kind::Code);
        }
        let from_root = Path::new(path).strip_prefix(&self.root).ok()?;
        match self.tests.matched_path_or_any_parents(from_root, false) {
            Match::Ignore(_) => Some(Kind::Tests),
            Match::Whitelist(_) => Some(Kind::Code),
            Match::None => None,
        }
    }

    fn form(&self, path: &str, calls: &Calls) -> Form {
        if let Some(kind) = self.declared(path) {
            return Form::Whole(kind);
        }
        let is_beside_checks = folder(path).is_empty() || folder(path) == self.root;
        if keys::is_manifest(path) && !patterns::is_test_data(path) {
            Form::Keys
        } else if patterns::is_setting(path) && !patterns::is_test_data(path) {
            Form::Whole(Kind::Settings)
        } else if patterns::is_test(path) {
            Form::Whole(Kind::Tests)
        } else if patterns::is_build_file(path) || calls.files.contains(path) {
            Form::Lines
        } else if calls.is_extended(path) || (is_beside_checks && calls.is_named_after_a_tool(path))
        {
            Form::Whole(Kind::Settings)
        } else if path.ends_with(".rs") {
            Form::Rust
        } else {
            Form::Whole(Kind::Code)
        }
    }
}

/// The name, up to its first dot.
fn stem(path: &str) -> &str {
    name(path).split('.').next().unwrap_or_default()
}

/// It has no final `/`, and is empty at the top.
fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `path` as seen from `folder`, without `.` or `..`.
fn join(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
