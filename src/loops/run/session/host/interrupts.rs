//! Notices the signals that ask a run to end.

use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::run::record::{End, State};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub struct Interrupts {
    /// The number of the last signal, or 0.
    received: Arc<AtomicUsize>,
}

impl Interrupts {
    pub fn listen() -> Result<Self> {
        let mut signals = vec![SIGINT, SIGTERM, SIGQUIT];
        // A handler would undo `nohup`.
        if !is_ignored(SIGHUP) {
            signals.push(SIGHUP);
        }
        let received = Arc::new(AtomicUsize::new(0));
        for signal in signals {
            signal_hook::flag::register_usize(signal, Arc::clone(&received), signal as usize)
                .map_err(|error| {
                    Diagnostic::error(Rule::Io, format!("cannot handle signals: {error}"))
                })?;
        }
        Ok(Self { received })
    }

    pub fn have_arrived(&self) -> bool {
        self.end().is_some()
    }

    pub fn end(&self) -> Option<End> {
        match self.received.load(Ordering::Relaxed) as i32 {
            0 => None,
            SIGINT => Some(End::new(State::Interrupted, "by SIGINT")),
            SIGHUP => Some(End::new(State::Terminated, "the terminal was closed")),
            SIGQUIT => Some(End::new(State::Terminated, "by SIGQUIT")),
            _ => Some(End::new(State::Terminated, "by SIGTERM")),
        }
    }
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid sigaction, and without a new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}
