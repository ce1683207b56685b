//! Decides what happens to each file, then does it.

use super::additions;
use super::settings::{self, Settings};
use super::templates::{File, Kind, Templates};
use crate::config;
use crate::diagnostic::Result;
use crate::files::{self, Saved};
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Create,
    Keep,
    /// Kept, although its template has changed since it was written.
    KeepOutdated,
    /// Kept by `--update`, which has no base to merge from.
    KeepForeign,
    Extend,
    Merge,
    /// Merged with conflict markers, the first of them on this line.
    Conflict(usize),
    Replace,
}

pub struct Step {
    pub path: PathBuf,
    pub action: Action,
    /// Set once the plan has been applied.
    pub backup: Option<PathBuf>,
    bytes: Option<Vec<u8>>,
    executable: bool,
}

pub struct Plan {
    pub steps: Vec<Step>,
    /// The contents of `.ralph/base/` that change.
    bases: Vec<(PathBuf, String)>,
}

impl Step {
    fn new(path: PathBuf, action: Action, bytes: Option<Vec<u8>>) -> Self {
        Self {
            path,
            action,
            backup: None,
            bytes,
            executable: false,
        }
    }

    /// Writes LF-ended `text` in the encoding and line ends that the file has.
    fn rewrite(path: PathBuf, action: Action, saved: &Saved, text: &str) -> Self {
        Self::new(
            path,
            action,
            Some(saved.encoding.encode(&saved.with_line_ends(text))),
        )
    }

    /// Appends whatever `lacking` finds missing, and leaves every byte before it alone.
    fn extend(path: PathBuf, lacking: impl FnOnce(&str) -> Option<String>) -> Result<Self> {
        let exists = path.symlink_metadata().is_ok();
        let saved = if exists {
            files::read_saved(&path)?
        } else {
            Saved::default()
        };
        let text = files::with_lf(saved.text.clone());
        let Some(lines) = lacking(&text) else {
            return Ok(Self::new(path, Action::Keep, None));
        };
        let gap = if text.is_empty() {
            0
        } else {
            2 - text
                .bytes()
                .rev()
                .take(2)
                .take_while(|&b| b == b'\n')
                .count()
        };
        let whole = saved.text.clone() + &saved.with_line_ends(&("\n".repeat(gap) + &lines));
        Ok(Self::new(
            path,
            if exists {
                Action::Extend
            } else {
                Action::Create
            },
            Some(saved.encoding.encode(&whole)),
        ))
    }
}

impl Plan {
    pub fn new(project: &Project, settings: &Settings, existing: Existing) -> Result<Self> {
        let templates = Templates::new(project, settings)?;
        let mut plan = Self {
            steps: Vec::new(),
            bases: Vec::new(),
        };
        for file in &templates.files {
            let mut step = plan.file(project, file, templates.render(&file.from)?, existing)?;
            if file.to == AGENTS_FILE
                && step.bytes.is_none()
                && !matches!(step.action, Action::Conflict(_))
            {
                let section = templates.render("shared/validation.md")?;
                let extended = Step::extend(step.path.clone(), |text| {
                    additions::validation(text, section)
                })?;
                step = if extended.bytes.is_some() {
                    extended
                } else {
                    step
                };
            }
            plan.steps.push(Step {
                executable: file.kind == Kind::Script,
                ..step
            });
        }
        plan.steps
            .push(configuration(project, settings, &templates, existing)?);
        plan.steps.push(Step::extend(
            locate(project, ".gitignore"),
            additions::gitignore,
        )?);
        plan.steps.extend(instructions(
            project,
            &Agent::named(Some(&settings.agent))?,
        )?);
        plan.set_base(project.root.join(settings::FILE), settings.to_text());
        Ok(plan)
    }

    fn file(
        &mut self,
        project: &Project,
        file: &File,
        new: String,
        existing: Existing,
    ) -> Result<Step> {
        let path = locate(project, &file.to);
        // Under its own name, a copy of source code would be compiled and linted with the project.
        let ending = if file.to.ends_with(".ts") { ".txt" } else { "" };
        let base_path = project
            .root
            .join(format!(".ralph/base/{}{ending}", file.to));
        let base = project::read(&base_path).ok();
        let step = if path.symlink_metadata().is_err() {
            Step::new(path, Action::Create, Some(new.clone().into()))
        } else if file.kind == Kind::Work
            || std::fs::read(&path).is_ok_and(|bytes| bytes == new.as_bytes())
        {
            Step::new(path, Action::Keep, None)
        } else {
            match (existing, base) {
                (Existing::Replace, _) => {
                    Step::new(path, Action::Replace, Some(new.clone().into()))
                }
                (Existing::Merge, Some(base)) => merge(path, &base, &new)?,
                (Existing::Merge, None) => return Ok(Step::new(path, Action::KeepForeign, None)),
                (Existing::Keep, Some(base)) if base != new => {
                    return Ok(Step::new(path, Action::KeepOutdated, None));
                }
                (Existing::Keep, _) => return Ok(Step::new(path, Action::Keep, None)),
            }
        };
        if file.kind != Kind::Work {
            self.set_base(base_path, new);
        }
        Ok(step)
    }

    fn set_base(&mut self, path: PathBuf, text: String) {
        if project::read(&path).ok().as_ref() != Some(&text) {
            self.bases.push((path, text));
        }
    }

    pub fn apply(&mut self) -> Result<()> {
        for step in &mut self.steps {
            let Some(bytes) = &step.bytes else { continue };
            if matches!(step.action, Action::Replace | Action::Conflict(_)) {
                step.backup = Some(files::back_up(&step.path)?);
            }
            files::write_atomic(&step.path, bytes)?;
            if step.executable {
                make_executable(&step.path)
                    .map_err(|error| files::io_error("write", &step.path, &error))?;
            }
        }
        // Last, so that a run that fails halfway merges the rest when it is repeated.
        self.bases
            .iter()
            .try_for_each(|(path, text)| files::write_atomic(path, text.as_bytes()))
    }
}

/// Where a file is or will be, following the letter case of whatever part exists.
fn locate(project: &Project, path: &str) -> PathBuf {
    let into =
        |folder: PathBuf, name| files::find(&folder, name).unwrap_or_else(|| folder.join(name));
    path.split('/').fold(project.root.clone(), into)
}

fn merge(path: PathBuf, base: &str, new: &str) -> Result<Step> {
    let saved = files::read_saved(&path)?;
    let mut yours = files::with_lf(saved.text.clone());
    if !yours.ends_with('\n') {
        yours.push('\n');
    }
    let (Ok(merged) | Err(merged)) = diffy::merge(base, &yours, new);
    Ok(match (project::conflict_line(&merged), merged == yours) {
        (Some(line), true) => Step::new(path, Action::Conflict(line), None),
        (Some(line), false) => Step::rewrite(path, Action::Conflict(line), &saved, &merged),
        (None, true) => Step::new(path, Action::Keep, None),
        (None, false) => Step::rewrite(path, Action::Merge, &saved, &merged),
    })
}

fn configuration(
    project: &Project,
    settings: &Settings,
    templates: &Templates,
    existing: Existing,
) -> Result<Step> {
    let Some(path) = project.find(config::FILE_NAME) else {
        let text = templates.render("shared/ralph.toml")?;
        return Ok(Step::new(
            project.root.join(config::FILE_NAME),
            Action::Create,
            Some(text.into()),
        ));
    };
    let saved = files::read_saved(&path)?;
    let text = files::with_lf(saved.text.clone());
    let with_agent = |replace| additions::with_agent(&text, &settings.agent, replace);
    Ok(match (with_agent(false), with_agent(true)) {
        (Some(text), _) => Step::rewrite(path, Action::Extend, &saved, &text),
        (None, Some(_)) if existing == Existing::Keep => {
            Step::new(path, Action::KeepOutdated, None)
        }
        (None, Some(text)) => Step::rewrite(path, Action::Merge, &saved, &text),
        (None, None) => Step::new(path, Action::Keep, None),
    })
}

fn instructions(project: &Project, agent: &Agent) -> Result<Option<Step>> {
    let Some(wanted) = agent
        .instructions
        .as_ref()
        .filter(|wanted| wanted.needed_in(project))
    else {
        return Ok(None);
    };
    Step::extend(locate(project, &wanted.file), |text| {
        additions::import(text, wanted)
    })
    .map(Some)
}

#[cfg(unix)]
fn make_executable(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = std::fs::metadata(path)?.permissions().mode();
    // Whoever may read it may run it, which respects the umask.
    std::fs::set_permissions(
        path,
        std::fs::Permissions::from_mode(mode | (mode & 0o444) >> 2),
    )
}

#[cfg(not(unix))]
fn make_executable(_: &Path) -> std::io::Result<()> {
    Ok(())
}
