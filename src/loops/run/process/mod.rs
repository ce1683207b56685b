//! Runs one command to its end, and then ends everything that it started.

mod child;
mod family;
mod guardian;
mod table;

pub use child::{forget_git_variables, in_own_session};
pub use guardian::{AFTER_KILL, Guardian, Orders};
pub use table::{command_line, is_alive};

use crate::loops::agents::stream::Pipe;
use child::Message;
use family::Family;
use rustix::process::{Signal, kill_process_group};
use std::collections::BTreeSet;
use std::io;
use std::process::Command;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How often a quiet command's watcher is asked whether to go on.
pub const TICK: Duration = Duration::from_millis(50);
/// How long a process has to act on one signal before it gets a harder one.
const GRACE: Duration = Duration::from_secs(2);

pub trait Watcher {
    type Reason;
    fn output(&mut self, pipe: Pipe, bytes: &[u8]);
    /// A reason to end the command now.
    fn tick(&mut self) -> Option<Self::Reason>;
}

pub enum Ending<Reason> {
    /// With this exit code; after a signal, 128 plus its number, as in a shell.
    Exited(i32),
    Cut(Reason),
}

pub struct Finished<Reason> {
    pub ending: Ending<Reason>,
    /// How many processes outlived the command and had to be ended.
    pub strays: usize,
}

pub struct Supervisor {
    tag: String,
    adopts_orphans: bool,
    guardian: Guardian,
}

impl Supervisor {
    /// `tag` is unique to the run. Every command inherits it, and can be found by it.
    pub fn new(tag: &str, guardian: Guardian) -> Self {
        guardian.order(|orders| orders.tag = tag.into());
        Self {
            tag: tag.into(),
            adopts_orphans: family::adopt_orphans(),
            guardian,
        }
    }

    /// With `interrupt_first`, a command that is cut short gets SIGINT before SIGTERM and SIGKILL.
    pub fn run<W: Watcher>(
        &mut self,
        mut command: Command,
        interrupt_first: bool,
        watcher: &mut W,
    ) -> io::Result<Finished<W::Reason>> {
        let mut family = Family::new(&self.tag, self.adopts_orphans);
        command.env(table::TAG, &self.tag);
        let child = child::start(command)?;
        family.add_session(child.id.as_raw_pid());
        self.guard(&family);

        let mut gentle_signals = vec![Signal::TERM];
        if interrupt_first {
            gentle_signals.push(Signal::INT);
        }
        let mut reason = None;
        let mut next_tick = Instant::now();
        let mut next_signal = Instant::now();
        let code = loop {
            match child.messages.recv_timeout(TICK) {
                Ok(Message::Output(pipe, bytes)) => watcher.output(pipe, &bytes),
                Ok(Message::Exited(code)) => break code,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break -1,
            }
            let now = Instant::now();
            if now >= next_tick {
                next_tick = now + TICK;
                family.keep_track();
                self.guard(&family);
                reason = reason.or(watcher.tick());
            }
            if reason.is_some() && now >= next_signal {
                next_signal = now + GRACE;
                // A parent's death cuts the trail to its children.
                family.find_members();
                let signal = gentle_signals.pop().unwrap_or(Signal::KILL);
                let _ = kill_process_group(child.id, signal);
            }
        };
        let strays = family.end();
        self.guardian.order(|orders| orders.sessions.clear());
        read_last_output(&child.messages, watcher);

        let ending = match reason {
            Some(reason) => Ending::Cut(reason),
            None => Ending::Exited(code),
        };
        Ok(Finished { ending, strays })
    }

    fn guard(&self, family: &Family) {
        self.guardian
            .order(|orders| orders.sessions = family.sessions().clone());
    }
}

/// The pipes close with their last writer. The bounds are for a writer that we may not signal.
fn read_last_output(messages: &Receiver<Message>, watcher: &mut impl Watcher) {
    const MOST_MESSAGES: usize = 64;
    let mut patience = GRACE;
    for _ in 0..MOST_MESSAGES {
        let started = Instant::now();
        let Ok(Message::Output(pipe, bytes)) = messages.recv_timeout(patience) else {
            return;
        };
        patience = patience.saturating_sub(started.elapsed());
        watcher.output(pipe, &bytes);
    }
}

/// Ends what a killed run left behind, and says how many processes that was.
pub fn end_left_behind(tag: &str, sessions: &BTreeSet<i32>) -> usize {
    let mut family = Family::new(tag, false);
    for session in sessions {
        family.add_session(*session);
    }
    family.end()
}
