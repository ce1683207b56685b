//! Reads the record of live and past runs.

use super::{Check, End, Entry, Event, Iteration, JOURNAL, Log, Progress, Start, State, VERSION};
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use crate::files::{self, io_error};
use crate::loops::agents::stream::{Line, Usage};
use crate::loops::run::units;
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
        run_folder.join(if self == Self::Now {
            "stop-now"
        } else {
            "stop"
        })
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
        let mut rounds = self
            .iterations
            .iter()
            .rev()
            .map(|iteration| &iteration.checks);
        rounds
            .find(|checks| !checks.is_empty())
            .unwrap_or(&self.baseline)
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

    /// Leaving it out would pass an older run off as the latest.
    fn without_start(number: u32, started: Timestamp, journal: &Path) -> Self {
        let unknown = || String::from("unknown");
        let mut run = Self::new(
            Start {
                run: number,
                mode: unknown(),
                agent: unknown(),
                ..Start::default()
            },
            started,
        );
        run.notes.push(format!(
            "the first line of {} is damaged, so its settings are unknown",
            shown(journal)
        ));
        run
    }

    /// Whether the journal's first line is lost. The first note then says so.
    pub fn is_damaged(&self) -> bool {
        self.start.version == 0
    }

    fn apply(&mut self, Entry { time, event }: Entry) {
        self.seconds = time.duration_since(self.started).as_secs_f64().max(0.0);
        match event {
            Event::Start(_) => {}
            Event::Baseline { checks } => self.baseline = checks,
            Event::Progress(progress) => self.progress = Some(progress),
            Event::Begin { iteration, story } => {
                // An iteration that met a usage limit begins again under the same number.
                let earlier = self
                    .iterations
                    .pop_if(|last| last.iteration == iteration)
                    .unwrap_or_default();
                self.iterations.push(Iteration {
                    iteration,
                    story,
                    failure: None,
                    ..earlier
                });
                self.status = End::new(State::Running, "");
                self.busy_since = Some(self.seconds);
            }
            Event::Finish(mut iteration) => {
                self.usage.add(iteration.usage);
                if let Some(earlier) = self
                    .iterations
                    .pop_if(|last| last.iteration == iteration.iteration)
                {
                    iteration.usage.add(earlier.usage);
                    iteration.seconds += earlier.seconds;
                    iteration.commits.splice(..0, earlier.commits);
                }
                self.iterations.push(iteration);
                self.busy_since = None;
            }
            Event::Wait { until, why } => {
                self.status = End::new(
                    State::Waiting,
                    format!("until {}: {why}", units::moment(until)),
                );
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
        Self {
            home: root.join(".ralph").join("runs"),
        }
    }

    pub fn folder(&self, number: u32) -> PathBuf {
        self.home.join(format!("{number:04}"))
    }

    /// Newest first.
    pub fn numbers(&self) -> Vec<u32> {
        let entries = fs::read_dir(&self.home).into_iter().flatten().flatten();
        let mut numbers: Vec<u32> = entries
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
            .collect();
        numbers.sort_unstable_by(|a, b| b.cmp(a));
        numbers
    }

    pub fn latest(&self) -> Result<Option<Run>> {
        self.numbers()
            .into_iter()
            .find_map(|number| self.read(number).transpose())
            .transpose()
    }

    /// `None` for a run that was killed before it had a journal.
    pub fn read(&self, number: u32) -> Result<Option<Run>> {
        let path = self.folder(number).join(JOURNAL);
        let file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(|error| io_error("read", &path, &error))?,
        };
        // Asked first: if nobody is writing now, what we read next is all that there will be.
        let is_written = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        let modified = file
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok();
        let mut lines = BufReader::new(file)
            .split(b'\n')
            .map_while(io::Result::ok)
            .peekable();
        refuse_newer(lines.peek().map_or(&[], Vec::as_slice), &path)?;
        // A torn last line and an event from a later release are both passed over.
        let mut entries = lines
            .filter_map(|line| serde_json::from_slice::<Entry>(&line).ok())
            .peekable();
        let mut run = match entries.peek() {
            Some(Entry {
                event: Event::Start(start),
                time,
            }) if start.version > 0 => Run::new(
                Start {
                    run: number,
                    ..start.clone()
                },
                *time,
            ),
            other => {
                let time = other
                    .map(|entry| entry.time)
                    .or_else(|| modified?.try_into().ok());
                Run::without_start(number, time.unwrap_or_default(), &path)
            }
        };
        entries.for_each(|entry| run.apply(entry));
        if run.status.state.is_live() && !is_written {
            run.status = End::new(
                State::Interrupted,
                "the runner was killed, or the machine went down",
            );
        } else if run.status.state.is_live() {
            run.seconds = Timestamp::now()
                .duration_since(run.started)
                .as_secs_f64()
                .max(0.0);
            if Stop::AfterIteration.file(&self.folder(number)).exists() {
                run.status.reason = "stops after this iteration".into();
            }
        }
        Ok(Some(run))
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
        let whole = bytes
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map_or(0, |last| last + 1);
        let lines = bytes[..whole]
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok());
        Ok((lines.collect(), start + whole as u64))
    }
}

/// Reads only the version, because a later release may give the rest of the line another shape.
fn refuse_newer(first_line: &[u8], journal: &Path) -> Result<()> {
    let fields: serde_json::Value = serde_json::from_slice(first_line).unwrap_or_default();
    match fields["version"].as_u64() {
        Some(version) if version > VERSION.into() => Err(Diagnostic::error(
            Rule::Journal,
            format!("this journal has version {version}"),
        )
        .at(journal, 1)
        .help(format!(
            "this release reads version {VERSION}; install a newer ralph-book"
        ))),
        _ => Ok(()),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::loops::run::record::Writer;

    #[test]
    fn a_journal_cut_or_damaged_at_any_byte_still_reads() {
        let root = tempfile::tempdir().unwrap();
        let runs = Runs::of(root.path());
        let start = Start {
            version: VERSION,
            ..Start::default()
        };
        let (mut writer, _) = Writer::create(&runs, |_| Event::Start(start)).unwrap();
        let usage = Usage {
            cost: Some(0.5),
            ..Usage::default()
        };
        for _ in 0..2 {
            writer
                .append(&Event::Begin {
                    iteration: 1,
                    story: Some("é".into()),
                })
                .unwrap();
            writer
                .append(&Event::Finish(Iteration {
                    iteration: 1,
                    usage,
                    ..Iteration::default()
                }))
                .unwrap();
        }
        let live = runs.latest().unwrap().unwrap();
        assert_eq!(
            (live.status.state, live.iterations.len(), live.usage.cost),
            (State::Running, 1, Some(1.0))
        );
        writer
            .append(&Event::End(End::new(State::Done, "all")))
            .unwrap();

        let whole = fs::read(runs.folder(1).join(JOURNAL)).unwrap();
        let first_line = whole.iter().position(|&byte| byte == b'\n').unwrap();
        let mut random = fastrand::Rng::with_seed(5);
        fs::create_dir(runs.folder(2)).unwrap();
        for length in 0..whole.len() - 1 {
            fs::write(runs.folder(2).join(JOURNAL), &whole[..length]).unwrap();
            let cut = runs.latest().unwrap().unwrap();
            assert_eq!(
                (cut.status.state, cut.is_damaged()),
                (State::Interrupted, length < first_line),
                "{length}"
            );

            let mut damaged = whole.clone();
            damaged[random.usize(first_line..whole.len())] = random.u8(..);
            fs::write(runs.folder(2).join(JOURNAL), damaged).unwrap();
            assert_eq!(runs.latest().unwrap().unwrap().start.run, 2);
        }
    }
}
