//! What a Ralph project holds, whether `ralph init` wrote it or a person did.
//!
//! `Project` only knows where things are. An agent rewrites the files between iterations, so each
//! question reads them anew.

pub mod archive;
pub mod checks;
pub mod outline;
pub mod plan;
pub mod prd;

use crate::diagnostic::{Diagnostic, Result, Rule, nearest};
use crate::files;
use std::path::{Path, PathBuf};

pub const AGENTS_FILE: &str = "AGENTS.md";
pub const PLAN_FILE: &str = "IMPLEMENTATION_PLAN.md";
pub const PRD_FILE: &str = "prd.json";
pub const PROGRESS_FILE: &str = "progress.txt";
pub const PRD_FOLDER: &str = "scripts/ralph";

const MAX_MIB: u64 = 8;

#[derive(Clone, Debug)]
pub struct Project {
    pub root: PathBuf,
}

impl Project {
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// The nearest folder from `start` up to `top` that holds a loop, else `top`.
    pub fn discover(start: &Path, top: &Path) -> Self {
        let start = start.canonicalize().unwrap_or_else(|_| start.into());
        // The PRD's own folder looks like a project, but the work happens two levels up.
        let mut folders = start
            .ancestors()
            .filter(|folder| folder.starts_with(top) && !folder.ends_with(PRD_FOLDER));
        let holds_loop =
            |project: &Self| project.prd_file().is_some() || !project.modes().is_empty();
        folders
            .find_map(|folder| Some(Self::at(folder)).filter(holds_loop))
            .unwrap_or_else(|| Self::at(top))
    }

    /// A path below the root, with `/` between its parts, in any letter case.
    pub fn find(&self, path: &str) -> Option<PathBuf> {
        path.split('/')
            .try_fold(self.root.clone(), |folder, name| files::find(&folder, name))
    }

    pub fn prd_file(&self) -> Option<PathBuf> {
        self.find(&format!("{PRD_FOLDER}/{PRD_FILE}"))
            .or_else(|| self.find(PRD_FILE))
    }

    /// `None` in a project without a PRD.
    pub fn prd(&self) -> Result<Option<prd::Prd>> {
        self.prd_file()
            .map(|path| prd::Prd::read(&path))
            .transpose()
    }

    /// `None` without a plan, or with one that has no task list: then nobody can tell what is left.
    pub fn plan(&self) -> Result<Option<plan::Plan>> {
        Ok(self
            .find(PLAN_FILE)
            .map(|path| read(&path))
            .transpose()?
            .and_then(|text| plan::Plan::parse(&text)))
    }

    /// The checks in AGENTS.md, else those in the prompt.
    pub fn checks(&self, prompt: &str) -> Result<Vec<String>> {
        let guide = self
            .find(AGENTS_FILE)
            .map(|path| read(&path))
            .transpose()?
            .unwrap_or_default();
        let listed = checks::in_agents_file(&guide);
        Ok(if listed.is_empty() {
            checks::in_prompt(prompt)
        } else {
            listed
        })
    }

    /// The modes that have a prompt, sorted.
    pub fn modes(&self) -> Vec<String> {
        let names = std::fs::read_dir(&self.root)
            .into_iter()
            .flatten()
            .flatten();
        let mut modes: Vec<String> = names
            .filter_map(|entry| {
                let name = entry.file_name().to_str()?.to_lowercase();
                Some(
                    name.strip_prefix("prompt_")?
                        .strip_suffix(".md")?
                        .replace('_', "-"),
                )
            })
            .chain(self.find_prompt("build").map(|_| "build".into()))
            .collect();
        modes.sort();
        modes.dedup();
        modes
    }

    pub fn prompt_file(&self, mode: &str) -> Result<PathBuf> {
        self.find_prompt(mode).ok_or_else(|| {
            let modes = self.modes();
            let file = format!("PROMPT_{}.md", mode.replace('-', "_"));
            let help = match nearest(mode, modes.iter().map(String::as_str)) {
                Some(near) => format!(
                    "did you mean `{near}`? The modes here are {}",
                    modes.join(", ")
                ),
                None if modes.is_empty() => "run `ralph init` to set this folder up".into(),
                None => format!("the modes here are {}", modes.join(", ")),
            };
            Diagnostic::error(
                Rule::MissingFile,
                format!("the mode `{mode}` needs {file}, which is missing"),
            )
            .help(help)
        })
    }

    fn find_prompt(&self, mode: &str) -> Option<PathBuf> {
        let named = |mode: &str| files::find(&self.root, &format!("PROMPT_{mode}.md"));
        let beside_prd = || {
            let prd = self.prd_file()?;
            // Some PRD kits keep their prompt in a CLAUDE.md.
            let in_kit = |name| self.find(&format!("{PRD_FOLDER}/{name}"));
            files::find(prd.parent()?, "prompt.md")
                .or_else(|| in_kit("prompt.md"))
                .or_else(|| in_kit("CLAUDE.md"))
        };
        let own = || named(&mode.replace('-', "_")).or_else(|| named(mode));
        if mode == "build" {
            beside_prd().or_else(own).or_else(|| self.find("PROMPT.md"))
        } else {
            own()
        }
    }
}

/// The text of one of a project's files. They are all meant to fit in an agent's context.
pub fn read(path: &Path) -> Result<String> {
    files::read_text_up_to(path, MAX_MIB)
}

/// The line of the first conflict marker that a merge has left.
pub fn conflict_line(text: &str) -> Option<usize> {
    text.lines()
        .position(|line| line.starts_with("<<<<<<< "))
        .map(|index| index + 1)
}

/// The root of the git repository that `folder` is in, or will be in once it exists.
pub fn repository(folder: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(folder).ok()?;
    let real = absolute
        .ancestors()
        .find_map(|above| above.canonicalize().ok())?;
    real.ancestors()
        .find(|above| above.join(".git").exists())
        .map(PathBuf::from)
}
