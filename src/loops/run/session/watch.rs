//! Takes in a running command's output, and says when it has to be cut short.

use super::host::Channels;
use crate::loops::agents::stream::{Failure, Lines, Pipe, Reader, Usage, clean, clip};
use crate::loops::run::process::Watcher;
use crate::loops::run::record::{End, Log};
use crate::loops::run::units;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// How much of a failed check's output the next iteration is told.
const TAIL_LINES: usize = 20;
const TAIL_WIDTH: usize = 300;

pub enum Cut {
    /// The whole run ends.
    Run(End),
    Failed(Failure),
}

struct Clock<'a, 'run> {
    channels: &'a mut Channels<'run>,
    started: Instant,
    timeout: Option<Duration>,
}

impl Clock<'_, '_> {
    fn tick(&mut self, activity: &str, usage: Usage) -> Option<Cut> {
        let elapsed = self.started.elapsed();
        self.channels.observer.pulse(activity, elapsed, usage);
        self.channels.poll().map(Cut::Run).or_else(|| {
            let timeout = self
                .timeout
                .filter(|timeout| elapsed >= *timeout)?
                .as_secs_f64();
            Some(Cut::Failed(Failure::Other(format!(
                "timed out after {}",
                units::duration(timeout)
            ))))
        })
    }
}

pub struct AgentWatch<'a, 'run> {
    clock: Clock<'a, 'run>,
    pub reader: Reader,
    budget: Option<f64>,
}

impl<'a, 'run> AgentWatch<'a, 'run> {
    pub fn new(
        channels: &'a mut Channels<'run>,
        timeout: Option<Duration>,
        reader: Reader,
        budget: Option<f64>,
    ) -> Self {
        Self {
            clock: Clock {
                channels,
                started: Instant::now(),
                timeout,
            },
            reader,
            budget,
        }
    }
}

impl Watcher for AgentWatch<'_, '_> {
    type Reason = Cut;

    fn output(&mut self, pipe: Pipe, bytes: &[u8]) {
        let channels = &mut self.clock.channels;
        channels.record.log(
            if pipe == Pipe::Out {
                Log::Stdout
            } else {
                Log::Stderr
            },
            bytes,
        );
        channels.show(&self.reader.feed(pipe, bytes));
    }

    fn tick(&mut self) -> Option<Cut> {
        let cut = self.clock.tick("working", self.reader.usage());
        cut.or_else(|| self.reader.reason_to_give_up(self.budget).map(Cut::Failed))
    }
}

/// Keeps only the last lines.
pub struct TailWatch<'a, 'run> {
    clock: Clock<'a, 'run>,
    activity: &'static str,
    splitters: [Lines; 2],
    tail: VecDeque<String>,
}

impl<'a, 'run> TailWatch<'a, 'run> {
    pub fn new(
        channels: &'a mut Channels<'run>,
        timeout: Option<Duration>,
        activity: &'static str,
    ) -> Self {
        let clock = Clock {
            channels,
            started: Instant::now(),
            timeout,
        };
        Self {
            clock,
            activity,
            splitters: Default::default(),
            tail: VecDeque::new(),
        }
    }

    pub fn finish(mut self) -> Vec<String> {
        for splitter in &mut self.splitters {
            splitter.finish(|line| keep(&mut self.tail, line));
        }
        self.tail.into()
    }
}

fn keep(tail: &mut VecDeque<String>, line: &str) {
    if !line.trim().is_empty() {
        if tail.len() == TAIL_LINES {
            tail.pop_front();
        }
        tail.push_back(clip(&clean(line), TAIL_WIDTH).into());
    }
}

impl Watcher for TailWatch<'_, '_> {
    type Reason = Cut;

    fn output(&mut self, pipe: Pipe, bytes: &[u8]) {
        self.clock.channels.record.log(Log::Checks, bytes);
        self.splitters[pipe as usize].feed(bytes, |line| keep(&mut self.tail, line));
    }

    fn tick(&mut self) -> Option<Cut> {
        self.clock.tick(self.activity, Usage::default())
    }
}
