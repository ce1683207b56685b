//! Shows a run as it happens. A terminal also gets a last line that keeps time.

use super::narrator;
use super::outlet::Outlet;
use super::text::{DIM, styled};
use crate::loops::agents::stream::{Line, Usage};
use crate::loops::run::record::{Event, Run};
use crate::loops::run::session::Observer;
use crate::loops::run::units;
use jiff::Timestamp;
use std::io::IsTerminal;
use std::time::Duration;

pub struct Console {
    outlet: Outlet,
    is_terminal: bool,
    /// The unfinished last line, which the next output replaces.
    ticker: String,
    /// Kept here, so that the end can be told even if the journal cannot be written.
    run: Option<Run>,
}

impl Console {
    pub fn new() -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        Self {
            outlet: Outlet::open(),
            is_terminal: std::io::stdout().is_terminal() && !is_dumb,
            ticker: String::new(),
            run: None,
        }
    }

    /// Returns the run, if it started.
    pub fn close(self) -> Option<Run> {
        self.outlet.flush();
        self.run
    }

    /// Overwrites with spaces, because `NO_COLOR` strips the sequence that clears a line.
    fn set_ticker(&mut self, text: String) {
        if text != self.ticker {
            let blank = " ".repeat(self.ticker.chars().count());
            self.outlet
                .write(&format!("\r{blank}\r{}", styled(DIM, &text)));
            self.ticker = text;
        }
    }

    fn print(&mut self, text: &str) {
        self.set_ticker(String::new());
        self.outlet.write(text);
    }
}

impl Observer for Console {
    fn event(&mut self, event: &Event) {
        let now = Timestamp::now();
        if let Event::Start(start) = event {
            self.run = Some(Run::new(start.clone(), now));
        }
        if let Some(run) = &mut self.run {
            run.apply(now, event);
            let text = narrator::event(run, event);
            self.print(&text);
        }
    }

    fn lines(&mut self, lines: &[Line]) {
        self.print(&narrator::agent_lines(lines));
    }

    fn pulse(&mut self, activity: &str, time: Duration, usage: Usage) {
        if self.is_terminal {
            let time = units::duration(time.as_secs() as f64);
            let mut facts = vec![format!("{activity} {time}")];
            facts.extend(units::usage(usage));
            self.set_ticker(facts.join(" · "));
        }
    }
}
