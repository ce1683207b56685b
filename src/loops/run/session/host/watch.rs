//! Takes in a running command's output, and says when it has to be cut short.
//!
//! Secrets are masked first, so no log has one and no cut leaves half of one.

use super::channels::Channels;
use crate::loops::agents::stream::{Failure, Lines, Pipe, Reader, Usage};
use crate::loops::run::Excerpt;
use crate::loops::run::process::Watcher;
use crate::loops::run::record::{End, Log};
use crate::loops::run::units;
use crate::loops::secrets::Stream;
use std::time::{Duration, Instant};

/// How long an agent may stay after it has given its result.
const LINGERING: Duration = Duration::from_secs(5);

pub enum Cut {
    /// The whole run ends.
    Run(End),
    Failed(Failure),
    /// The agent has given its result, and has not exited.
    Lingering,
}

/// Keeps one command's time.
pub struct Clock<'a, 'run> {
    channels: &'a mut Channels<'run>,
    activity: &'static str,
    started: Instant,
    timeout: Option<Duration>,
}

impl<'a, 'run> Clock<'a, 'run> {
    pub fn start(
        channels: &'a mut Channels<'run>,
        activity: &'static str,
        timeout: Option<Duration>,
    ) -> Self {
        Self {
            channels,
            activity,
            started: Instant::now(),
            timeout,
        }
    }

    fn tick(&mut self, usage: Usage) -> Option<Cut> {
        let elapsed = self.started.elapsed();
        self.channels.pulse(self.activity, elapsed, usage);
        if let Some(end) = self.channels.poll() {
            return Some(Cut::Run(end));
        }
        let timeout = self.timeout?;
        if elapsed < timeout {
            return None;
        }
        let message = format!("timed out after {}", units::duration(timeout.as_secs_f64()));
        Some(Cut::Failed(Failure::Other(message)))
    }
}

#[derive(Clone, Copy)]
pub enum Role {
    Worker,
    Reviewer,
}

pub struct AgentWatch<'a, 'run> {
    clock: Clock<'a, 'run>,
    role: Role,
    /// One for each pipe.
    masks: [Stream; 2],
    reader: Reader,
    budget: Option<f64>,
    succeeded_at: Option<Instant>,
}

impl<'a, 'run> AgentWatch<'a, 'run> {
    pub fn new(clock: Clock<'a, 'run>, role: Role, reader: Reader, budget: Option<f64>) -> Self {
        Self {
            clock,
            role,
            masks: Default::default(),
            reader,
            budget,
            succeeded_at: None,
        }
    }

    pub fn into_reader(mut self) -> Reader {
        for pipe in [Pipe::Out, Pipe::Err] {
            let rest = self.masks[pipe as usize].finish();
            self.take(pipe, &rest);
        }
        self.reader
    }

    fn take(&mut self, pipe: Pipe, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        let log = match (self.role, pipe) {
            (Role::Reviewer, _) => Log::Review,
            (Role::Worker, Pipe::Out) => Log::Stdout,
            (Role::Worker, Pipe::Err) => Log::Stderr,
        };
        self.clock.channels.record.log(log, bytes);
        self.clock.channels.show(&self.reader.feed(pipe, bytes));
        if self.reader.has_succeeded() {
            self.succeeded_at.get_or_insert_with(Instant::now);
        } else {
            self.succeeded_at = None;
        }
    }
}

impl Watcher for AgentWatch<'_, '_> {
    type Reason = Cut;

    fn output(&mut self, pipe: Pipe, bytes: &[u8]) {
        let masked = self.masks[pipe as usize].feed(bytes);
        self.take(pipe, &masked);
    }

    fn tick(&mut self) -> Option<Cut> {
        match (self.clock.tick(self.reader.usage()), self.succeeded_at) {
            // The work was done in time, even if the exit was not.
            (Some(Cut::Failed(_)), Some(_)) => Some(Cut::Lingering),
            (Some(cut), _) => Some(cut),
            (None, Some(time)) => (time.elapsed() > LINGERING).then_some(Cut::Lingering),
            (None, None) => self.reader.reason_to_give_up(self.budget).map(Cut::Failed),
        }
    }
}

/// For a check, a proof or a push.
pub struct CommandWatch<'a, 'run> {
    clock: Clock<'a, 'run>,
    /// One for each pipe.
    masks: [Stream; 2],
    splitters: [Lines; 2],
    excerpt: Excerpt,
}

impl<'a, 'run> CommandWatch<'a, 'run> {
    pub fn new(clock: Clock<'a, 'run>) -> Self {
        Self {
            clock,
            masks: Default::default(),
            splitters: Default::default(),
            excerpt: Excerpt::new(),
        }
    }

    /// The lines that would explain a failure.
    pub fn finish(mut self) -> Vec<String> {
        for pipe in [Pipe::Out, Pipe::Err] {
            let rest = self.masks[pipe as usize].finish();
            self.take(pipe, &rest);
        }
        for splitter in &mut self.splitters {
            splitter.finish(|line| self.excerpt.add(line));
        }
        self.excerpt.into_lines()
    }

    fn take(&mut self, pipe: Pipe, bytes: &[u8]) {
        self.clock.channels.record.log(Log::Checks, bytes);
        self.splitters[pipe as usize].feed(bytes, |line| self.excerpt.add(line));
    }
}

impl Watcher for CommandWatch<'_, '_> {
    type Reason = Cut;

    fn output(&mut self, pipe: Pipe, bytes: &[u8]) {
        let masked = self.masks[pipe as usize].feed(bytes);
        self.take(pipe, &masked);
    }

    fn tick(&mut self) -> Option<Cut> {
        self.clock.tick(Usage::default())
    }
}
