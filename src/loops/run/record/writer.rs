//! Writes one run's record, and puts it back if the agent deletes it.

use super::journal::{Entry, JOURNAL};
use super::killed::{HEARTBEAT, HEARTBEAT_INTERVAL, Heartbeat};
use super::logs::{KEPT_START, MAX_READABLE};
use super::{Event, Log, Progress, Runs};
use crate::diagnostic::Result;
use crate::files::io_error;
use crate::loops::agents::stream::{Kind, Line, Usage};
use crate::loops::{project, secrets};
use jiff::Timestamp;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

pub struct Writer {
    pub number: u32,
    pub folder: PathBuf,
    journal: File,
    iteration: u32,
    /// Those of this iteration.
    logs: BTreeMap<Log, File>,
    /// As the journal has it so far.
    progress: Option<Progress>,
    last_heartbeat: Instant,
    /// As the last heartbeat has it.
    activity: String,
}

impl Writer {
    /// The caller holds the loop's lock, so the next number is free.
    pub fn create(runs: &Runs, start: impl FnOnce(u32) -> Event) -> Result<(Self, Event)> {
        let last = runs.numbers().first().copied().unwrap_or(0);
        let number = last.saturating_add(1);
        let folder = runs.folder(number);
        let event = start(number);
        let first_line = journal_line(event.clone(), None);
        let journal = create_locked(&folder, JOURNAL, &mut first_line.as_slice())
            .map_err(|error| io_error("write", &folder.join(JOURNAL), &error))?;
        let writer = Self {
            number,
            folder,
            journal,
            iteration: 0,
            logs: BTreeMap::new(),
            progress: None,
            last_heartbeat: Instant::now(),
            activity: String::new(),
        };
        Ok((writer, event))
    }

    pub fn append(&mut self, event: &Event) -> Result<()> {
        self.restore();
        let stored = match event {
            Event::Progress(now) => match self.progress.replace(now.clone()) {
                Some(before) if before.of == now.of => Event::Items {
                    edits: before.edits_to(now),
                },
                _ => event.clone(),
            },
            _ => event.clone(),
        };
        let readable = self.folder.join(Log::Readable.name(self.iteration));
        let shown = readable.metadata().map_or(0, |file| file.len());
        self.journal
            .write_all(&journal_line(stored, Some(shown)))
            .map_err(|error| io_error("write", &self.folder.join(JOURNAL), &error))
    }

    /// Turns to an iteration's logs, and returns its saved prompt, open for reading.
    pub fn begin(&mut self, iteration: u32, prompt: &str) -> Result<File> {
        self.restore();
        self.iteration = iteration;
        self.logs.clear();
        self.save_prompt("prompt", prompt)
    }

    /// Saves `NUMBER.NAME.md` for this iteration, and opens it for reading.
    pub fn save_prompt(&mut self, name: &str, prompt: &str) -> Result<File> {
        self.restore();
        let path = self.folder.join(format!("{:03}.{name}.md", self.iteration));
        fs::write(&path, prompt)
            .and_then(|()| File::open(&path))
            .map_err(|error| io_error("write", &path, &error))
    }

    /// This iteration's log, from the project's root.
    pub fn path_of(&self, log: Log) -> String {
        let folder = Runs::relative_folder(self.number);
        format!("{folder}/{}", log.name(self.iteration))
    }

    /// A log that cannot be written does not end the run. If the disk is full, the journal will.
    pub fn log(&mut self, log: Log, bytes: &[u8]) {
        if let Ok(mut file) = self.open(log) {
            let _ = file.write_all(bytes);
        }
    }

    pub fn log_lines(&mut self, lines: &[Line]) {
        let _ = self.make_room_for_lines();
        self.log(Log::Readable, &json_lines(lines));
    }

    /// Shows that the run is alive. `usage` is what the running agent has spent.
    pub fn beat(&mut self, activity: &str, usage: Usage) {
        if self.last_heartbeat.elapsed() < HEARTBEAT_INTERVAL && self.activity == activity {
            return;
        }
        self.activity = activity.into();
        self.last_heartbeat = Instant::now();
        let heartbeat = Heartbeat {
            time: Timestamp::now(),
            activity: Some(activity.into()),
            usage,
        };
        let bytes = serde_json::to_vec(&heartbeat).unwrap_or_default();
        let _ = create_locked(&self.folder, HEARTBEAT, &mut bytes.as_slice());
    }

    /// `rm -rf .ralph` and `git clean -x` remove names. What we hold open can be copied back.
    pub fn restore(&mut self) {
        hide_from_git(&self.folder);
        if self.folder.join(JOURNAL).exists() {
            return;
        }
        for (log, file) in &mut self.logs {
            let _ = copy_back(file, &self.folder, &log.name(self.iteration));
        }
        let _ = copy_back(&mut self.journal, &self.folder, JOURNAL);
    }

    fn make_room_for_lines(&mut self) -> io::Result<()> {
        let mut file = self.open(Log::Readable)?;
        if file.metadata()?.len() <= MAX_READABLE {
            return Ok(());
        }
        file.set_len(KEPT_START)?;
        file.write_all(b"\n")?;
        let raw = self.path_of(Log::Stdout);
        let gap = Line {
            kind: Kind::Error,
            text: format!("Lines are left out here. {raw} has them all."),
        };
        self.log(Log::Readable, &json_lines(&[gap]));
        Ok(())
    }

    fn open(&mut self, log: Log) -> io::Result<&File> {
        if !self.logs.contains_key(&log) {
            self.restore();
            let file = appendable(&self.folder.join(log.name(self.iteration)))?;
            self.logs.insert(log, file);
        }
        Ok(&self.logs[&log])
    }
}

fn journal_line(event: Event, shown: Option<u64>) -> Vec<u8> {
    let time = Timestamp::now();
    json_lines(&[Entry { time, event, shown }])
}

fn json_lines(values: &[impl serde::Serialize]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for value in values {
        let _ = serde_json::to_writer(&mut bytes, value);
        bytes.push(b'\n');
    }
    secrets::mask_bytes(&bytes).into_owned()
}

fn appendable(path: &Path) -> io::Result<File> {
    File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)
}

/// For a project whose own .gitignore does not know about us.
fn hide_from_git(run_folder: &Path) {
    if let Some(home) = run_folder.ancestors().nth(2)
        && let Ok(mut file) = File::create_new(home.join(".gitignore"))
    {
        let mut patterns = String::from("/.gitignore\n");
        for path in project::IGNORED {
            patterns += path.trim_start_matches(".ralph");
            patterns.push('\n');
        }
        let _ = file.write_all(patterns.as_bytes());
    }
}

fn copy_back(file: &mut File, folder: &Path, name: &str) -> io::Result<()> {
    file.rewind()?;
    *file = create_locked(folder, name, file)?;
    Ok(())
}

/// The file gets its name last, so that no reader finds it unlocked or half written.
fn create_locked(folder: &Path, name: &str, content: &mut impl Read) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    hide_from_git(folder);
    let staged = folder.join(format!("{name}.new"));
    let mut file = appendable(&staged)?;
    file.set_len(0)?;
    file.lock()?;
    io::copy(content, &mut file)?;
    fs::rename(staged, folder.join(name))?;
    Ok(file)
}
