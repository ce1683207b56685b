//! Reads the record of live and past runs.

use super::{Check, End, Entry, Event, Iteration, JOURNAL, Log, Progress, Start, State, VERSION};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, io_error};
use crate::run::stream::{Line, Usage};
use crate::run::units;
use jiff::Timestamp;
use serde::Serialize;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// How much of a readable log is handed out at once, from its end.
const TAIL: u64 = 256 << 10;

/// A request is a file in the run's folder. Unlike a signal, it cannot reach the wrong process.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    AfterIteration,
    Now,
}

impl Stop {
    pub fn file(self, run_folder: &Path) -> PathBuf {
        run_folder.join(if self == Self::Now { "stop-now" } else { "stop" })
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Run {
    #[serde(flatten)]
    pub start: Start,
    #[serde(flatten)]
    pub status: End,
    #[serde(with = "super::rfc3339")]
    pub started: Timestamp,
    /// Up to now, for a live run.
    pub seconds: f64,
    #[serde(flatten)]
    pub usage: Usage,
    pub baseline: Vec<Check>,
    pub progress: Option<Progress>,
    pub iterations: Vec<Iteration>,
    /// How many seconds into the run the last of the iterations began, if it has not finished.
    pub busy_since: Option<f64>,
    pub notes: Vec<String>,
}

impl Run {
    /// The results of the last time that they ran.
    pub fn checks(&self) -> &[Check] {
        let mut rounds = self.iterations.iter().rev().map(|iteration| &iteration.checks);
        rounds.find(|checks| !checks.is_empty()).unwrap_or(&self.baseline)
    }

    fn new(start: Start, started: Timestamp) -> Self {
        Self {
            start,
            status: End::new(State::Running, ""),
            started,
            seconds: 0.0,
            usage: Usage::default(),
            baseline: Vec::new(),
            progress: None,
            iterations: Vec::new(),
            busy_since: None,
            notes: Vec::new(),
        }
    }

    fn apply(&mut self, Entry { time, event }: Entry) {
        self.seconds = time.duration_since(self.started).as_secs_f64().max(0.0);
        match event {
            Event::Start(_) => {}
            Event::Baseline { checks } => self.baseline = checks,
            Event::Progress(progress) => self.progress = Some(progress),
            Event::Begin { iteration, story } => {
                // An iteration that met a usage limit begins again under the same number.
                let earlier = self.iterations.pop_if(|last| last.iteration == iteration).unwrap_or_default();
                self.iterations.push(Iteration { iteration, story, failure: None, ..earlier });
                self.status = End::new(State::Running, "");
                self.busy_since = Some(self.seconds);
            }
            Event::Finish(mut iteration) => {
                self.usage.add(iteration.usage);
                if let Some(earlier) = self.iterations.pop_if(|last| last.iteration == iteration.iteration) {
                    iteration.usage.add(earlier.usage);
                    iteration.seconds += earlier.seconds;
                    iteration.commits.splice(..0, earlier.commits);
                }
                self.iterations.push(iteration);
                self.busy_since = None;
            }
            Event::Wait { until, why } => {
                self.status = End::new(State::Waiting, format!("until {}: {why}", units::moment(until)));
            }
            Event::Note { text } => self.notes.push(text),
            Event::End(end) => self.status = end,
        }
    }
}

pub struct Runs {
    home: PathBuf,
}

impl Runs {
    pub fn of(root: &Path) -> Self {
        Self { home: root.join(".ralph").join("runs") }
    }

    pub fn folder(&self, number: u32) -> PathBuf {
        self.home.join(format!("{number:04}"))
    }

    /// Newest first.
    pub fn numbers(&self) -> Vec<u32> {
        let entries = fs::read_dir(&self.home).into_iter().flatten().flatten();
        let mut numbers: Vec<u32> =
            entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        numbers.sort_unstable_by(|a, b| b.cmp(a));
        numbers
    }

    pub fn latest(&self) -> Result<Option<Run>> {
        self.numbers().into_iter().find_map(|number| self.read(number).transpose()).transpose()
    }

    /// `None` for a run that was killed before it could write its first line.
    pub fn read(&self, number: u32) -> Result<Option<Run>> {
        let path = self.folder(number).join(JOURNAL);
        let file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(|error| io_error("read", &path, &error))?,
        };
        // Asked first: if nobody is writing now, what we read next is all that there will be.
        let is_written = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        let mut run: Option<Run> = None;
        for line in BufReader::new(file).split(b'\n').map_while(io::Result::ok) {
            // A torn last line and an event from a later release are both passed over.
            let Ok(entry) = serde_json::from_slice::<Entry>(&line) else { continue };
            match (&mut run, entry) {
                (Some(run), entry) => run.apply(entry),
                (None, Entry { event: Event::Start(start), .. }) if start.version > VERSION => {
                    return Err(Diagnostic::error(
                        "journal",
                        format!("this journal has version {}", start.version),
                    )
                    .at(&path, 1)
                    .help(format!("this release reads version {VERSION}; install a newer ralph-book")));
                }
                (None, Entry { event: Event::Start(start), time }) => {
                    run = Some(Run::new(Start { run: number, ..start }, time));
                }
                (None, _) => {}
            }
        }
        if let Some(run) = run.as_mut().filter(|run| run.status.state.is_live()) {
            if !is_written {
                run.status = End::new(State::Interrupted, "the runner was killed, or the machine went down");
                return Ok(Some(run.clone()));
            }
            run.seconds = Timestamp::now().duration_since(run.started).as_secs_f64().max(0.0);
            if Stop::AfterIteration.file(&self.folder(number)).exists() {
                run.status.reason = "stops after this iteration".into();
            }
        }
        Ok(run)
    }

    pub fn ask_to_stop(&self, number: u32, stop: Stop) -> Result<()> {
        files::write_atomic(&stop.file(&self.folder(number)), b"")
    }

    /// The lines that an iteration has shown since byte `from`, and the byte to go on from.
    pub fn shown(&self, number: u32, iteration: u32, from: u64) -> io::Result<(Vec<Line>, u64)> {
        let mut file = File::open(self.folder(number).join(Log::Readable.name(iteration)))?;
        let length = file.metadata()?.len();
        let start = if from > length { 0 } else { from }.max(length.saturating_sub(TAIL));
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(start))?;
        file.take(TAIL).read_to_end(&mut bytes)?;
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let lines =
            bytes[..whole].split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
        Ok((lines.collect(), start + whole as u64))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::Writer;
    use super::*;

    #[test]
    fn a_journal_cut_or_damaged_at_any_byte_still_reads() {
        let root = tempfile::tempdir().unwrap();
        let runs = Runs::of(root.path());
        let (mut writer, _) = Writer::create(&runs, |_| Event::Start(Start::default())).unwrap();
        let usage = Usage { cost: Some(0.5), ..Usage::default() };
        for _ in 0..2 {
            writer.append(&Event::Begin { iteration: 1, story: Some("é".into()) }).unwrap();
            writer.append(&Event::Finish(Iteration { iteration: 1, usage, ..Iteration::default() })).unwrap();
        }
        let live = runs.latest().unwrap().unwrap();
        assert_eq!(
            (live.status.state, live.iterations.len(), live.usage.cost),
            (State::Running, 1, Some(1.0))
        );
        writer.append(&Event::End(End::new(State::Done, "all"))).unwrap();

        let whole = fs::read(runs.folder(1).join(JOURNAL)).unwrap();
        let first_line = whole.iter().position(|&byte| byte == b'\n').unwrap();
        let mut random = fastrand::Rng::with_seed(5);
        fs::create_dir(runs.folder(2)).unwrap();
        for length in 0..whole.len() - 1 {
            fs::write(runs.folder(2).join(JOURNAL), &whole[..length]).unwrap();
            let expected = if length < first_line { State::Done } else { State::Interrupted };
            assert_eq!(runs.latest().unwrap().unwrap().status.state, expected, "cut at {length}");

            let mut damaged = whole.clone();
            damaged[random.usize(first_line + 1..whole.len())] = random.u8(..);
            fs::write(runs.folder(2).join(JOURNAL), damaged).unwrap();
            assert_eq!(runs.latest().unwrap().unwrap().start.run, 2);
        }
    }
}
