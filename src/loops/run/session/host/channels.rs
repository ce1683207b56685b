//! Where a command's output goes, and what can end the run from outside.

use super::interrupts::Interrupts;
use crate::loops::agents::stream::{Line, Usage};
use crate::loops::run::record::{End, Event, State, Stop, Writer};
use jiff::Timestamp;
use std::time::Duration;

/// Whoever shows the run to the user.
pub trait Observer {
    fn event(&mut self, event: &Event);
    fn lines(&mut self, lines: &[Line]);
    /// Many times a second, while something takes time.
    fn pulse(&mut self, activity: &str, time: Duration, usage: Usage);
}

/// When the run's total time is up, and how it then ends.
pub struct Deadline {
    pub time: Timestamp,
    pub end: End,
}

pub struct Channels<'a> {
    pub record: Writer,
    pub observer: &'a mut dyn Observer,
    pub(super) interrupts: &'a Interrupts,
    pub(super) deadline: Option<Deadline>,
    /// Remembered, because an agent may delete the request along with `.ralph/`.
    pub(super) is_stopping: bool,
}

impl Channels<'_> {
    pub fn show(&mut self, lines: &[Line]) {
        if !lines.is_empty() {
            self.record.log_lines(lines);
            self.observer.lines(lines);
        }
    }

    pub fn pulse(&mut self, activity: &str, time: Duration, usage: Usage) {
        self.record.beat(activity, usage);
        self.observer.pulse(activity, time, usage);
    }

    /// Why the run must end at once, if it must.
    pub fn poll(&mut self) -> Option<End> {
        self.record.restore();
        self.is_stopping |= Stop::AfterIteration.file(&self.record.folder).exists();
        if let Some(end) = self.interrupts.end() {
            return Some(end);
        }
        if Stop::Now.file(&self.record.folder).exists() {
            return Some(End::new(State::Stopped, "by `ralph stop --now`"));
        }
        match &self.deadline {
            Some(deadline) if Timestamp::now() >= deadline.time => Some(deadline.end.clone()),
            _ => None,
        }
    }
}
