//! Works out how a project is built and checked, from its manifests. It runs nothing.
//!
//! Each row of `stacks.toml` is tried on each folder. Of the commands that this gives, those are
//! left out whose job another one does already.

mod declared;
mod folders;
mod package;
mod table;

use crate::diagnostic::Result;
use crate::loops::project::Project;
use package::{Command, Origin, Package};
use serde::{Deserialize, Serialize};
use std::path::Path;
use table::{Job, Row};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Stack {
    /// The names of the stacks and of their runners, such as `python` and `uv`.
    pub tools: Vec<String>,
    /// The top-level folders that hold code.
    pub sources: Vec<String>,
    pub build: Vec<String>,
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Check {
    pub label: String,
    pub command: String,
}

/// A command that one package offers.
struct Offer<'a> {
    package: &'a Package<'a>,
    command: Command,
}

impl Stack {
    pub fn detect(project: &Project) -> Result<Self> {
        let root = &project.root;
        let rows = Row::all();
        let packages = packages(root, &rows)?;
        let mut stack = Self {
            sources: folders::with_source(root),
            ..Self::default()
        };
        let mut offers = Vec::new();
        for package in &packages {
            stack.add_tools(package);
            for command in Job::ALL.iter().filter_map(|&job| package.command(job)) {
                offers.push(Offer { package, command });
            }
        }
        for offer in &offers {
            if !offer.is_needless_among(&offers) {
                stack.add_command(offer, root);
            }
        }
        Ok(stack)
    }

    fn add_tools(&mut self, package: &Package<'_>) {
        let runner = package.runner.split(' ').next().unwrap_or_default();
        for tool in [&package.row.name, runner] {
            let is_installed_tool = !tool.is_empty() && !tool.starts_with("./");
            if is_installed_tool && !self.tools.iter().any(|known| known == tool) {
                self.tools.push(tool.into());
            }
        }
    }

    fn add_command(&mut self, offer: &Offer<'_>, root: &Path) {
        let folder = &offer.package.folder;
        let subfolder = folder.strip_prefix(root).unwrap_or(folder);
        let subfolder = subfolder.to_string_lossy().replace('\\', "/");
        let mut label = offer.command.job.label().to_owned();
        let mut command = offer.command.run.clone();
        if !subfolder.is_empty() {
            let Some(argument) = as_argument(&subfolder) else {
                return;
            };
            label = format!("{label} ({})", subfolder.replace(['(', ')'], ""));
            command = format!("cd {argument} && {command}");
        }
        if offer.command.job == Job::Build {
            self.build.push(command);
        } else {
            self.checks.push(Check { label, command });
        }
    }
}

fn packages<'a>(root: &Path, rows: &'a [Row]) -> Result<Vec<Package<'a>>> {
    let mut packages = Vec::new();
    for folder in folders::for_packages(root) {
        for row in rows {
            match Package::read(row, &folder, &packages) {
                Ok(package) => packages.extend(package),
                Err(error) if folder == root => return Err(error),
                // A broken manifest further down may be a template, and must not stop `init`.
                Err(_) => {}
            }
        }
    }
    for folder in folders::for_test_projects(root) {
        for row in rows.iter().filter(|row| row.has_test_projects) {
            if let Ok(package) = Package::read(row, &folder, &packages) {
                packages.extend(package);
            }
        }
    }
    Ok(packages)
}

impl Offer<'_> {
    fn is_needless_among(&self, offers: &[Self]) -> bool {
        let mut beside = Vec::new();
        for other in offers {
            if other.command.job != self.command.job || std::ptr::eq(self, other) {
                continue;
            }
            let calls_it =
                other.is_declared() && other.package.calls(self.command.job, self.package);
            if calls_it || other.package.takes_in(self.package) {
                return true;
            }
            if other.package.folder == self.package.folder {
                beside.push(other);
            }
        }

        let is_target = |offer: &&Self| offer.is_declared() && offer.package.row.is_task_runner();
        let is_script = |offer: &&Self| offer.is_declared() && !offer.package.row.is_task_runner();
        match self.command.origin {
            Origin::LastResort => !beside.is_empty(),
            // A target knows the project's flags and set-up, which the usual command lacks.
            Origin::Usual => beside.iter().any(is_target),
            // Beside nothing but scripts, a target only calls them.
            Origin::Declared => {
                is_target(&self) && !beside.is_empty() && beside.iter().all(is_script)
            }
        }
    }

    fn is_declared(&self) -> bool {
        self.command.origin == Origin::Declared
    }
}

/// A path as one word of shell. `None` if it cannot stand between backticks on one line.
fn as_argument(path: &str) -> Option<String> {
    if path.contains(|c: char| c == '`' || c.is_control()) {
        return None;
    }
    let prefix = if path.starts_with('-') { "./" } else { "" };
    Some(shlex::try_quote(&format!("{prefix}{path}")).ok()?.into())
}

#[cfg(test)]
mod tests;
