//! Shows a run as it happens. A terminal also gets colour, and a last line that keeps time.

use super::status::{self, BAD, BOLD, DIM, WARN};
use crate::commands::output;
use crate::diagnostic::count;
use crate::diagnostic::harmless;
use crate::loops::agents::stream::{Kind, Line, Usage};
use crate::loops::run::record::{Check, End, Event, Iteration, Start};
use crate::loops::run::session::Observer;
use crate::loops::run::units;
use anstyle::{AnsiColor, Style};
use std::fmt::Write as _;
use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

const TOOL: Style = AnsiColor::Cyan.on_default();

pub struct Console {
    is_terminal: bool,
    /// The unfinished last line, which the next output replaces.
    ticker: String,
    started: Instant,
    start: Start,
    iterations: u32,
    commits: usize,
    usage: Usage,
    left: Option<String>,
}

impl Console {
    pub fn new() -> Self {
        Self {
            is_terminal: std::io::stdout().is_terminal()
                && std::env::var_os("TERM").is_none_or(|term| term != "dumb"),
            ticker: String::new(),
            started: Instant::now(),
            start: Start::default(),
            iterations: 0,
            commits: 0,
            usage: Usage::default(),
            left: None,
        }
    }

    /// Overwrites with spaces, because `NO_COLOR` strips the sequence that clears a line.
    fn set_ticker(&mut self, text: String) {
        if text != self.ticker {
            let blank = " ".repeat(self.ticker.chars().count());
            let mut out = anstream::stdout().lock();
            let _ = write!(out, "\r{blank}\r{DIM}{text}{DIM:#}").and_then(|()| out.flush());
            self.ticker = text;
        }
    }

    fn say(&mut self, style: Style, text: &str) {
        self.set_ticker(String::new());
        output::out(format_args!("{style}{}{style:#}", harmless(text)));
    }

    fn banner(&mut self, start: &Start) {
        let cap = if start.max == 0 {
            "no cap".into()
        } else {
            format!("at most {}", count(start.max as usize, "iteration"))
        };
        let budget = start
            .budget
            .map(|budget| format!(" or {}", units::dollars(budget)))
            .unwrap_or_default();
        self.say(
            BOLD,
            &format!(
                "Run {}: {}, {cap}{budget}",
                start.run,
                status::subject(start)
            ),
        );
        if start.agent != "command" {
            self.say(
                WARN,
                "The agent runs with permissions skipped: it can do all that you can.",
            );
        }
        self.start = start.clone();
    }

    fn checks(&mut self, checks: &[Check]) {
        for check in checks {
            let (style, mark) = status::mark_of(check);
            self.say(
                style,
                &format!(
                    "{mark}: {} ({})",
                    check.command,
                    units::duration(check.seconds)
                ),
            );
            check
                .output
                .iter()
                .for_each(|line| self.say(DIM, &format!("    {line}")));
        }
    }

    fn baseline(&mut self, checks: &[Check]) {
        self.checks(checks);
        if checks.is_empty() {
            self.say(
                WARN,
                "No checks are configured, so done will be unverified and nothing is pushed.",
            );
            self.say(
                DIM,
                "List them under `## Validation` in AGENTS.md, or pass --check.",
            );
        } else if checks.iter().any(|check| !check.passed) {
            self.say(
                WARN,
                "The checks already fail before the first iteration. The agent will be told.",
            );
        }
    }

    fn finish(&mut self, iteration: &Iteration) {
        self.commits += iteration.commits.len();
        self.usage.add(iteration.usage);
        if let Some(why) = &iteration.failure {
            self.say(BAD, &format!("✗ the agent did not finish: {why}"));
        }
        for commit in &iteration.commits {
            self.say(
                Style::new(),
                &format!("+ commit {} {}", commit.hash, commit.subject),
            );
        }
        self.checks(&iteration.checks);
        iteration
            .objections
            .iter()
            .for_each(|objection| self.say(BAD, &format!("✗ {objection}")));
        if iteration.claimed && iteration.is_faulty() {
            self.say(WARN, "The claim that the work is done is refused.");
        }
        let mut facts = vec![units::duration(iteration.seconds)];
        facts.extend(units::usage(iteration.usage));
        facts.extend((!iteration.changed).then(|| "nothing changed".into()));
        facts.extend(
            iteration
                .pushed
                .iter()
                .map(|remote| format!("pushed to {remote}")),
        );
        facts.extend(self.left.clone());
        self.say(DIM, &facts.join(" · "));
    }

    fn end(&mut self, end: &End) {
        let mut facts = vec![
            count(self.iterations as usize, "iteration"),
            count(self.commits, "commit"),
        ];
        facts.push(units::duration(self.started.elapsed().as_secs_f64()));
        facts.extend(units::usage(self.usage));
        self.say(
            status::style_of(end).bold(),
            &format!("\n{}: {}", end.state.name(), end.reason),
        );
        self.say(
            DIM,
            &format!(
                "{} · logs in .ralph/runs/{:04}",
                facts.join(" · "),
                self.start.run
            ),
        );
    }
}

impl Observer for Console {
    fn event(&mut self, event: &Event) {
        match event {
            Event::Start(start) => self.banner(start),
            Event::Baseline { checks } => self.baseline(checks),
            Event::Progress(progress) => self.left = Some(status::left(progress)),
            Event::Begin { iteration, story } => {
                self.iterations = *iteration;
                let story = story
                    .as_ref()
                    .map(|story| format!(": {story}"))
                    .unwrap_or_default();
                self.say(
                    BOLD,
                    &format!(
                        "\n── Iteration {}{story}",
                        status::position(*iteration, self.start.max)
                    ),
                );
            }
            Event::Finish(iteration) => self.finish(iteration),
            Event::Wait { until, why } => self.say(
                WARN,
                &format!("Waiting until {}: {why}", units::moment(*until)),
            ),
            Event::Note { text } => self.say(WARN, &format!("note: {text}")),
            Event::End(end) => self.end(end),
        }
    }

    /// The agent's lines are indented, so that none can pass for one of the runner's.
    fn lines(&mut self, lines: &[Line]) {
        self.set_ticker(String::new());
        let mut block = String::new();
        for Line { kind, text } in lines {
            let (style, lead) = match kind {
                Kind::Text => (Style::new(), "  "),
                Kind::Tool => (TOOL, "  ▸ "),
                Kind::Result => (DIM, "    "),
                Kind::Error => (WARN, "  ! "),
                Kind::Other => (DIM, "  "),
            };
            let _ = writeln!(block, "{style}{lead}{text}{style:#}");
        }
        output::out(block.strip_suffix('\n').unwrap_or_default());
    }

    fn pulse(&mut self, activity: &str, time: Duration, usage: Usage) {
        if self.is_terminal {
            let mut facts = vec![format!(
                "{activity} {}",
                units::duration(time.as_secs() as f64)
            )];
            facts.extend(units::usage(usage));
            self.set_ticker(facts.join(" · "));
        }
    }
}
