//! Shows a progress bar on a terminal, once some work has taken a second.

use crate::book::workers::Workers;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::Scope;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

pub struct Progress {
    workers: Workers,
    started: Instant,
}

impl Progress {
    pub fn start() -> Self {
        Self {
            workers: Workers::default(),
            started: Instant::now(),
        }
    }

    /// The bar is gone again when this returns, so `work` must print nothing.
    pub fn during<R>(&self, work: impl FnOnce(&Workers) -> R) -> R {
        if !std::io::stderr().is_terminal() {
            return work(&self.workers);
        }
        std::thread::scope(|scope| {
            let _drawing = self.start_drawing(scope);
            work(&self.workers)
        })
    }

    /// Dropping the sender ends the drawing, after a panic too.
    fn start_drawing<'a>(&'a self, scope: &'a Scope<'a, '_>) -> Sender<()> {
        let (drawing, ended) = channel();
        scope.spawn(move || self.draw_until(&ended));
        drawing
    }

    fn draw_until(&self, ended: &Receiver<()>) {
        let mut bar = None;
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            if self.started.elapsed() >= PATIENCE {
                let progress = self.workers.progress();
                let bar = bar.get_or_insert_with(new_bar);
                bar.set_length(progress.total as u64);
                bar.set_position(progress.done as u64);
                bar.set_message(progress.step);
            }
        }
        if let Some(bar) = bar {
            bar.finish_and_clear();
        }
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:16} [{bar:30}] {pos}/{len}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(0).with_style(style.progress_chars("=> "))
}
