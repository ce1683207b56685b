//! Writes one run's record, and puts it back if the agent deletes it.

use super::{Entry, Event, JOURNAL, Runs};
use crate::diagnostic::Result;
use crate::files::io_error;
use crate::loops::agents::stream::Line;
use jiff::Timestamp;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

/// The readable log starts again at this size. The raw logs are complete.
const MAX_READABLE: u64 = 16 << 20;
/// For a project whose own .gitignore does not know about us.
const IGNORED: &str = "/.gitignore\n/runs/\n/done\n/blocked\n";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Log {
    Stdout,
    Stderr,
    Checks,
    /// The lines that were shown, as JSON lines.
    Readable,
}

impl Log {
    pub(super) fn name(self, iteration: u32) -> String {
        let ending = ["stdout.log", "stderr.log", "checks.log", "shown.jsonl"][self as usize];
        format!("{iteration:03}.{ending}")
    }
}

pub struct Writer {
    pub number: u32,
    pub folder: PathBuf,
    journal: File,
    iteration: u32,
    /// Those of this iteration.
    logs: Vec<(Log, File)>,
}

impl Writer {
    /// The caller holds the loop's lock, so the next number is free.
    pub fn create(runs: &Runs, start: impl FnOnce(u32) -> Event) -> Result<(Self, Event)> {
        let number = runs
            .numbers()
            .first()
            .map_or(1, |last| last.saturating_add(1));
        let (folder, event) = (runs.folder(number), start(number));
        let journal = lay(&folder, JOURNAL, &mut line(&event).as_slice());
        let journal = journal.map_err(|error| io_error("write", &folder.join(JOURNAL), &error))?;
        Ok((
            Self {
                number,
                folder,
                journal,
                iteration: 0,
                logs: Vec::new(),
            },
            event,
        ))
    }

    pub fn append(&mut self, event: &Event) -> Result<()> {
        self.restore();
        self.journal
            .write_all(&line(event))
            .map_err(|error| io_error("write", &self.folder.join(JOURNAL), &error))
    }

    /// Turns to an iteration's logs, and returns its saved prompt, open for reading.
    pub fn begin(&mut self, iteration: u32, prompt: &str) -> Result<File> {
        self.restore();
        self.iteration = iteration;
        self.logs.clear();
        let path = self.folder.join(format!("{iteration:03}.prompt.md"));
        fs::write(&path, prompt)
            .and_then(|()| File::open(&path))
            .map_err(|error| io_error("write", &path, &error))
    }

    /// A log that cannot be written does not end the run. The journal's next line will, if the disk is full.
    pub fn log(&mut self, log: Log, bytes: &[u8]) {
        let _ = self.open(log).and_then(|mut file| file.write_all(bytes));
    }

    pub fn log_lines(&mut self, lines: &[Line]) {
        let mut bytes = Vec::new();
        for line in lines {
            let _ = serde_json::to_writer(&mut bytes, line);
            bytes.push(b'\n');
        }
        let _ = self.open(Log::Readable).and_then(|mut file| {
            if file.metadata()?.len() > MAX_READABLE {
                file.set_len(0)?;
            }
            file.write_all(&bytes)
        });
    }

    /// `rm -rf .ralph` and `git clean -x` remove names. What we hold open can still be copied back.
    pub fn restore(&mut self) {
        hide_from_git(&self.folder);
        if self.folder.join(JOURNAL).exists() {
            return;
        }
        let logs = self
            .logs
            .iter_mut()
            .map(|(log, file)| (log.name(self.iteration), file));
        for (name, file) in logs.chain([(JOURNAL.into(), &mut self.journal)]) {
            if let Ok(copy) = file.rewind().and_then(|()| lay(&self.folder, &name, file)) {
                *file = copy;
            }
        }
    }

    fn open(&mut self, log: Log) -> io::Result<&File> {
        let index = self
            .logs
            .iter()
            .position(|(open, _)| *open == log)
            .unwrap_or(self.logs.len());
        if index == self.logs.len() {
            self.restore();
            self.logs.push((
                log,
                appendable(&self.folder.join(log.name(self.iteration)))?,
            ));
        }
        Ok(&self.logs[index].1)
    }
}

fn line(event: &Event) -> Vec<u8> {
    let mut bytes = serde_json::to_vec(&Entry {
        time: Timestamp::now(),
        event: event.clone(),
    })
    .unwrap_or_default();
    bytes.push(b'\n');
    bytes
}

fn appendable(path: &Path) -> io::Result<File> {
    File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)
}

fn hide_from_git(run_folder: &Path) {
    if let Some(home) = run_folder.ancestors().nth(2) {
        let _ = File::create_new(home.join(".gitignore"))
            .and_then(|mut file| file.write_all(IGNORED.as_bytes()));
    }
}

/// The file gets its name last, so that no reader finds it unlocked or half written.
fn lay(folder: &Path, name: &str, content: &mut impl io::Read) -> io::Result<File> {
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
