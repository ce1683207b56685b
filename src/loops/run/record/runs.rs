//! Finds a project's live and past runs.

use super::journal::{Entry, Journal};
use super::{Event, Log, Run, Start, killed};
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use crate::files::{self, io_error};
use jiff::Timestamp;
use std::fs;
use std::path::{Path, PathBuf};

/// A request is a file in the run's folder. Unlike a signal, it cannot reach the wrong process.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    AfterIteration,
    Now,
}

impl Stop {
    pub fn file(self, run_folder: &Path) -> PathBuf {
        match self {
            Self::AfterIteration => run_folder.join("stop"),
            Self::Now => run_folder.join("stop-now"),
        }
    }
}

pub struct Runs {
    root: PathBuf,
}

impl Runs {
    pub fn of(root: &Path) -> Self {
        Self { root: root.into() }
    }

    /// From the project's root.
    pub fn relative_folder(number: u32) -> String {
        format!(".ralph/runs/{number:04}")
    }

    pub fn folder(&self, number: u32) -> PathBuf {
        self.root.join(Self::relative_folder(number))
    }

    /// Newest first.
    pub fn numbers(&self) -> Vec<u32> {
        let Ok(entries) = fs::read_dir(self.root.join(".ralph/runs")) else {
            return Vec::new();
        };
        let mut numbers = Vec::new();
        for entry in entries.flatten() {
            if let Ok(number) = entry.file_name().to_string_lossy().parse::<u32>() {
                numbers.push(number);
            }
        }
        numbers.sort_unstable();
        numbers.reverse();
        numbers
    }

    pub fn latest(&self) -> Result<Option<Run>> {
        for number in self.numbers() {
            if let Some(run) = self.read(number)? {
                return Ok(Some(run));
            }
        }
        Ok(None)
    }

    /// The run that a person has named, or else the latest.
    pub fn choose(&self, number: Option<u32>) -> Result<Run> {
        if let Some(number) = number
            && let Some(run) = self.read(number)?
        {
            return Ok(run);
        }
        let Some(latest) = self.latest()? else {
            return Err(Diagnostic::error(Rule::Usage, "there are no runs yet")
                .help("start one with `ralph run`"));
        };
        match number {
            None => Ok(latest),
            Some(number) => Err(Diagnostic::error(
                Rule::Usage,
                format!("there is no run {number}"),
            )
            .help(format!("the latest is run {}", latest.start.run))),
        }
    }

    /// `None` for a run that was killed before it had a journal.
    pub fn read(&self, number: u32) -> Result<Option<Run>> {
        let Some(mut run) = self.read_without_git(number)? else {
            return Ok(None);
        };
        if run.busy_since.is_some() && !run.status.state.is_live() {
            let next = self.read_without_git(number.saturating_add(1));
            let next = next.ok().flatten().filter(|next| next.start.run != number);
            killed::add_commits(&mut run, next.as_ref(), &self.root);
        }
        Ok(Some(run))
    }

    /// Lacks the last commits of a killed run.
    pub fn read_without_git(&self, number: u32) -> Result<Option<Run>> {
        let folder = self.folder(number);
        let mut journal = Journal::in_folder(&folder);
        let Some(news) = journal.read()? else {
            return Ok(None);
        };
        let mut run = begin(number, news.entries.first(), journal.path());
        for entry in &news.entries {
            run.apply(entry.time, &entry.event);
        }
        if !run.status.state.is_live() {
            return Ok(Some(run));
        }
        if news.is_written {
            run.advance_to(Timestamp::now());
            run.activity = killed::heartbeat(&folder).and_then(|beat| beat.activity);
            if Stop::AfterIteration.file(&folder).exists() {
                run.status.reason = "stops after this iteration".into();
            }
        } else {
            killed::end(&mut run, &folder);
        }
        Ok(Some(run))
    }

    pub fn ask_to_stop(&self, number: u32, stop: Stop) -> Result<()> {
        files::write_atomic(&stop.file(&self.folder(number)), b"")
    }

    pub fn log(&self, number: u32, iteration: u32, log: Log) -> PathBuf {
        self.folder(number).join(log.name(iteration))
    }

    /// Removes the logs of all but the last `keep` runs. Journals and prompts stay, and so do the
    /// logs of the latest run.
    pub fn prune(&self, keep: u32) -> Result<()> {
        for number in self.numbers().into_iter().skip(keep.max(1) as usize) {
            let folder = self.folder(number);
            if folder.is_symlink() {
                continue;
            }
            let Ok(entries) = fs::read_dir(folder) else {
                continue;
            };
            for entry in entries.flatten() {
                if Log::is_log(&entry.file_name().to_string_lossy()) {
                    let path = entry.path();
                    fs::remove_file(&path).map_err(|error| io_error("remove", &path, &error))?;
                }
            }
        }
        Ok(())
    }
}

/// A run with a damaged first line still counts. Otherwise an older run would pass for the latest.
fn begin(number: u32, first: Option<&Entry>, journal: &Path) -> Run {
    if let Some(entry) = first
        && let Event::Start(start) = &entry.event
        && start.version > 0
    {
        let mut run = Run::new(start.clone(), entry.time);
        run.start.run = number;
        return run;
    }
    let start = Start {
        run: number,
        mode: "unknown".into(),
        agent: "unknown".into(),
        ..Start::default()
    };
    let started = match first {
        Some(entry) => entry.time,
        None => modified(journal).unwrap_or_default(),
    };
    let mut run = Run::new(start, started);
    run.notes.push(format!(
        "the first line of {} is damaged, so its settings are unknown",
        shown(journal)
    ));
    run
}

fn modified(path: &Path) -> Option<Timestamp> {
    path.metadata().ok()?.modified().ok()?.try_into().ok()
}
