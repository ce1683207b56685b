//! Runs the judge's commands where there is no run to record them.

use crate::diagnostic::Result;
use crate::loops::agents::stream::{Lines, Pipe};
use crate::loops::judge::experiment::{Job, Ran};
use crate::loops::run::process::{Ending, Guardian, Supervisor, Watcher};
use crate::loops::run::record::{End, State};
use crate::loops::run::session::{Interrupts, prepare};
use crate::loops::run::{Excerpt, units};
use crate::loops::{agents, secrets};
use jiff::Timestamp;
use std::time::{Duration, Instant};

pub struct Runner {
    supervisor: Supervisor,
    interrupts: Interrupts,
    timeout: Option<Duration>,
}

enum Cut {
    Interrupted,
    TimedOut(Duration),
}

struct Watch<'a> {
    interrupts: &'a Interrupts,
    started: Instant,
    timeout: Option<Duration>,
    /// One for each pipe.
    splitters: [Lines; 2],
    excerpt: Excerpt,
}

impl Runner {
    pub fn new(timeout: Option<Duration>) -> Result<Self> {
        let tag = format!("{}-{}", std::process::id(), Timestamp::now());
        let guardian = Guardian::start();
        guardian.order(|orders| orders.root = std::env::current_dir().ok().map(Into::into));
        Ok(Self {
            interrupts: Interrupts::listen()?,
            supervisor: Supervisor::new(&tag, guardian),
            timeout,
        })
    }

    /// Gives `None` once a signal has arrived.
    pub fn run(&mut self, job: &Job<'_>) -> Option<Ran> {
        let mut command = prepare(&agents::shell(job.command), job.folder);
        job.set_environment(&mut command);
        let mut watch = Watch {
            interrupts: &self.interrupts,
            started: Instant::now(),
            timeout: self.timeout,
            splitters: Default::default(),
            excerpt: Excerpt::new(),
        };
        let finished = self.supervisor.run(command, false, &mut watch);
        let mut output = watch.finish();
        let mut passed = false;
        match finished.map(|finished| finished.ending) {
            Ok(Ending::Exited(code)) => passed = code == 0,
            Ok(Ending::Cut(Cut::Interrupted)) => return None,
            Ok(Ending::Cut(Cut::TimedOut(limit))) => {
                let limit = units::duration(limit.as_secs_f64());
                output.push(format!("timed out after {limit}"));
            }
            Err(error) => output.push(format!("cannot start the shell: {error}")),
        }
        let output = secrets::mask(&output.join("\n"));
        Some(Ran { passed, output })
    }

    pub fn interruption(&self) -> End {
        let end = self.interrupts.end();
        end.unwrap_or_else(|| End::new(State::Interrupted, "by a signal"))
    }
}

impl Watch<'_> {
    fn finish(mut self) -> Vec<String> {
        for splitter in &mut self.splitters {
            splitter.finish(|line| self.excerpt.add(line));
        }
        self.excerpt.into_lines()
    }
}

impl Watcher for Watch<'_> {
    type Reason = Cut;

    fn output(&mut self, pipe: Pipe, bytes: &[u8]) {
        self.splitters[pipe as usize].feed(bytes, |line| self.excerpt.add(line));
    }

    fn tick(&mut self) -> Option<Cut> {
        if self.interrupts.have_arrived() {
            return Some(Cut::Interrupted);
        }
        let limit = self.timeout?;
        (self.started.elapsed() >= limit).then_some(Cut::TimedOut(limit))
    }
}
