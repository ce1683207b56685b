//! `ralph logs`: what a run showed, put together again from its journal and its readable logs.

use super::narrator;
use crate::commands::Exit;
use crate::diagnostic::Result;
use crate::loops::run::record::{Entry, Event, Journal, Log, Run, Runs, Shown};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const POLL: Duration = Duration::from_millis(100);

pub fn show(root: &Path, number: Option<u32>, follow: bool) -> Result<Exit> {
    let runs = Runs::of(root);
    let Run { start, started, .. } = runs.choose(number)?;
    let mut journal = Journal::in_folder(&runs.folder(start.run));
    let mut replay = Replay {
        runs: &runs,
        run: Run::new(start, started),
        position: 0,
    };
    loop {
        // Measured first: lines beyond this may belong after an event that is yet to be read.
        let length = replay.log().metadata().map_or(0, |file| file.len());
        let Some(news) = journal.read()? else {
            // The agent may have deleted it, and then the runner puts it back.
            std::thread::sleep(POLL * 10);
            runs.choose(Some(replay.run.start.run))?;
            continue;
        };
        let is_last_look = !follow || !news.is_written;
        let mut printed = news
            .entries
            .iter()
            .try_for_each(|entry| replay.entry(entry));
        if is_last_look {
            printed = printed.and_then(|()| replay.lines_up_to(u64::MAX));
        } else if news.entries.is_empty() {
            printed = replay.lines_up_to(length);
        }
        // Whoever closed the pipe has seen enough.
        if printed.is_err() || !replay.run.status.state.is_live() {
            return Ok(Exit::Done);
        }
        if !news.is_written {
            let killed = runs.choose(Some(replay.run.start.run))?;
            let _ = print(&narrator::closing_lines(&killed));
        }
        if is_last_look {
            return Ok(Exit::Done);
        }
        std::thread::sleep(POLL);
    }
}

struct Replay<'a> {
    runs: &'a Runs,
    /// As far as it has been printed.
    run: Run,
    /// How much of the current iteration's log has been printed.
    position: u64,
}

impl Replay<'_> {
    fn log(&self) -> PathBuf {
        let iteration = self.run.iteration();
        self.runs.log(self.run.start.run, iteration, Log::Readable)
    }

    fn entry(&mut self, entry: &Entry) -> io::Result<()> {
        let is_new_iteration = matches!(
            entry.event,
            Event::Begin { iteration, .. } if iteration != self.run.iteration()
        );
        match entry.shown {
            _ if matches!(entry.event, Event::Start(_)) => {}
            Some(length) if !is_new_iteration => self.lines_up_to(length)?,
            _ => self.lines_up_to(u64::MAX)?,
        }
        if matches!(entry.event, Event::Finish(_)) && !self.log().exists() {
            print("  [No output is kept for this iteration.]\n")?;
        }
        if is_new_iteration {
            self.position = 0;
        }
        self.run.apply(entry.time, &entry.event);
        print(&narrator::event(&self.run, &entry.event))
    }

    fn lines_up_to(&mut self, end: u64) -> io::Result<()> {
        let Ok(shown) = Shown::read(&self.log(), self.position..end) else {
            return Ok(());
        };
        self.position = shown.next;
        print(&narrator::agent_lines(&shown.lines))
    }
}

fn print(text: &str) -> io::Result<()> {
    anstream::stdout().lock().write_all(text.as_bytes())
}
