//! Writes a live run's output on a thread of its own.
//!
//! A pipe that nobody reads blocks its writer for good. If that were the loop, its timeouts and
//! signals would stop working. So the loop waits only briefly, and then leaves output out.

use std::io::Write;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;

/// How much may wait to be written.
const BACKLOG: usize = 256 << 10;
/// How long the loop waits for a reader that is behind.
const PATIENCE: Duration = Duration::from_secs(1);
/// The same for the last of the output.
const LAST_PATIENCE: Duration = Duration::from_secs(3);
const GAP: &str = "[Output is left out here, because it was not read. `ralph logs` has it.]\n";

#[derive(Default)]
struct Queue {
    text: String,
    is_writing: bool,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

pub struct Outlet {
    shared: Arc<Shared>,
    is_dropping: bool,
}

impl Outlet {
    pub fn open() -> Self {
        let shared = Arc::new(Shared::default());
        let for_thread = Arc::clone(&shared);
        std::thread::spawn(move || for_thread.write_forever());
        Self {
            shared,
            is_dropping: false,
        }
    }

    pub fn write(&mut self, text: &str) {
        let is_full = |queue: &mut Queue| queue.text.len() > BACKLOG;
        let patience = if self.is_dropping {
            Duration::ZERO
        } else {
            PATIENCE
        };
        let mut queue = self.shared.wait_while(patience, is_full);
        if !is_full(&mut queue) {
            queue.text += text;
            self.is_dropping = false;
        } else if !self.is_dropping {
            queue.text += GAP;
            self.is_dropping = true;
        }
        self.shared.changed.notify_all();
    }

    /// Gives the reader a last chance to catch up.
    pub fn flush(&self) {
        let is_busy = |queue: &mut Queue| queue.is_writing || !queue.text.is_empty();
        drop(self.shared.wait_while(LAST_PATIENCE, is_busy));
    }
}

impl Shared {
    fn wait_while(
        &self,
        patience: Duration,
        condition: impl FnMut(&mut Queue) -> bool,
    ) -> MutexGuard<'_, Queue> {
        let queue = self.queue.lock().expect("no holder panics");
        let waited = self.changed.wait_timeout_while(queue, patience, condition);
        waited.expect("no holder panics").0
    }

    fn write_forever(&self) {
        loop {
            let mut queue = self.wait_while(Duration::MAX, |queue| queue.text.is_empty());
            let text = std::mem::take(&mut queue.text);
            queue.is_writing = true;
            drop(queue);
            self.changed.notify_all();

            // A closed pipe is no error.
            let mut out = anstream::stdout().lock();
            let _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());

            self.queue.lock().expect("no holder panics").is_writing = false;
            self.changed.notify_all();
        }
    }
}
