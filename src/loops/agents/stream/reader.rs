//! Reads one run of an agent from its first byte to its exit code.

use super::failure::Failure;
use super::lines::{Lines, clean, clip};
use super::plain::PlainText;
use super::transcript::{Kind, Line, Transcript, Usage};
use jiff::ZonedDateTime;
use serde_json::Value;

/// After this many retries in a row, the loop does the waiting for an agent that would not stop.
const MOST_RETRIES: u32 = 5;

/// Adds one event to the transcript, and returns whether it was of a known kind.
type ReadEvent = fn(&Value, &mut Transcript) -> bool;
/// The HTTP status that an exit code stands for.
type HttpStatus = fn(i32) -> Option<u64>;

/// How an agent's output is read.
#[derive(Clone, Copy, Debug, Default)]
pub enum Dialect {
    #[default]
    Plain,
    Events(ReadEvent),
    /// For an agent whose events do not say why a request failed.
    EventsAndExitCode(ReadEvent, HttpStatus),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pipe {
    Out,
    Err,
}

#[derive(Debug)]
pub struct Report {
    /// The final message held a completion marker on a line of its own.
    pub marker: bool,
    pub final_message: String,
    pub usage: Usage,
    /// Why `usage.cost` is missing or too low, for an agent that is meant to report it.
    pub cost_gap: Option<&'static str>,
    pub failure: Option<Failure>,
    /// A tool that the agent was not permitted to use.
    pub denied: Option<String>,
    /// It ran `git commit --no-verify`.
    pub skipped_hooks: bool,
    pub uses_overage: bool,
}

pub struct Reader {
    /// One for each pipe.
    splitters: [Lines; 2],
    parser: Parser,
}

struct Parser {
    dialect: Dialect,
    markers: Vec<String>,
    transcript: Transcript,
    /// Until an event arrives, the output may be plain text: a wrapper can drop the stream flag.
    has_events: bool,
    plain: PlainText,
}

impl Reader {
    pub fn new(dialect: Dialect, markers: &[String], prompt: &str) -> Self {
        let parser = Parser {
            dialect,
            markers: markers.into(),
            transcript: Transcript::default(),
            has_events: false,
            plain: PlainText::new(prompt),
        };
        Self {
            splitters: Default::default(),
            parser,
        }
    }

    pub fn feed(&mut self, pipe: Pipe, bytes: &[u8]) -> Vec<Line> {
        self.splitters[pipe as usize].feed(bytes, |line| self.parser.read(pipe, line));
        std::mem::take(&mut self.parser.transcript.lines)
    }

    /// What has been spent so far.
    pub fn usage(&self) -> Usage {
        self.parser.transcript.usage
    }

    /// The agent has given its successful result, and has nothing left to do but exit.
    pub fn has_succeeded(&self) -> bool {
        let transcript = &self.parser.transcript;
        transcript.ended && transcript.failure.is_none()
    }

    /// The agent is still at work, but is past `budget` or is retrying in vain.
    pub fn reason_to_give_up(&self, budget: Option<f64>) -> Option<Failure> {
        let transcript = &self.parser.transcript;
        if transcript.ended {
            return None;
        }
        if let Some(Failure::Login(_) | Failure::Billing(_)) = transcript.failure {
            return transcript.failure.clone();
        }
        if transcript.retries >= MOST_RETRIES {
            return Some(Failure::Outage("the agent's requests keep failing".into()));
        }
        let is_over_budget = transcript.usage.cost? >= budget?;
        is_over_budget.then_some(Failure::Budget)
    }

    /// `code` is the exit code, if the agent ended by itself.
    pub fn finish(mut self, code: Option<i32>, now: &ZonedDateTime) -> (Vec<Line>, Report) {
        for pipe in [Pipe::Out, Pipe::Err] {
            self.splitters[pipe as usize].finish(|line| self.parser.read(pipe, line));
        }
        let mut parser = self.parser;
        parser.transcript.flush();
        let failure = parser.failure(code, now);
        let marker = failure.is_none() && parser.has_marker();
        let transcript = parser.transcript;
        let final_message = if parser.has_events {
            transcript.final_message
        } else {
            parser.plain.final_message()
        };
        let report = Report {
            marker,
            final_message,
            usage: transcript.usage,
            cost_gap: transcript.cost_gap,
            failure,
            denied: transcript.denied,
            skipped_hooks: transcript.skipped_hooks,
            uses_overage: transcript.uses_overage,
        };
        (transcript.lines, report)
    }
}

impl Parser {
    fn read(&mut self, pipe: Pipe, line: &str) {
        if pipe == Pipe::Out
            && let Dialect::Events(read_event) | Dialect::EventsAndExitCode(read_event, _) =
                self.dialect
            && let Some(event) = parse_event(line)
        {
            self.has_events = true;
            if !read_event(&event, &mut self.transcript) {
                self.transcript.show(Kind::Other, clip(line, 200));
            }
        } else {
            self.read_text(pipe, clean(line));
        }
    }

    fn read_text(&mut self, pipe: Pipe, text: String) {
        match (pipe, text.trim()) {
            (_, "") => {}
            (Pipe::Out, words) => self.plain.add_output(words),
            (Pipe::Err, words) => self.plain.add_error(words),
        }
        let kind = if pipe == Pipe::Out && !self.has_events {
            Kind::Text
        } else {
            Kind::Other
        };
        self.transcript.lines.push(Line { kind, text });
    }

    fn has_marker(&self) -> bool {
        let is_marker = |line: &str| {
            let mut markers = self.markers.iter();
            markers.any(|marker| without_emphasis(marker) == without_emphasis(line))
        };
        if self.has_events {
            self.transcript.final_message.lines().any(is_marker)
        } else {
            self.plain.last_line().is_some_and(is_marker)
        }
    }

    fn failure(&mut self, code: Option<i32>, now: &ZonedDateTime) -> Option<Failure> {
        let failure = match (self.transcript.failure.take(), code) {
            (Some(reported), _) => reported,
            (None, Some(0)) if self.has_events && !self.transcript.ended => {
                Failure::Other("the agent's output ended before its result".into())
            }
            (None, Some(0) | None) => return None,
            (None, Some(code)) => self.failure_in_last_words(code, now),
        };
        if let Failure::Other(message) = &failure
            && let Dialect::EventsAndExitCode(_, http_status) = self.dialect
            && let Some(status) = code.and_then(http_status)
        {
            let by_status = Failure::of_status(status)(message.clone());
            return Some(by_status.refined_by_message(now));
        }
        Some(failure.refined_by_message(now))
    }

    fn failure_in_last_words(&self, code: i32, now: &ZonedDateTime) -> Failure {
        let last_words = self.plain.last_words();
        for line in &last_words {
            if let Some(failure) = Failure::in_message(line, now) {
                return failure;
            }
        }
        Failure::Other(match last_words.first() {
            Some(line) => format!("exit code {code}: {}", clip(line, 300)),
            None => format!("exit code {code}"),
        })
    }
}

fn without_emphasis(line: &str) -> &str {
    line.trim().trim_matches(['*', '_'])
}

fn parse_event(line: &str) -> Option<Value> {
    if !line.trim_start().starts_with('{') {
        return None;
    }
    let event: Value = serde_json::from_str(line).ok()?;
    event["type"].is_string().then_some(event)
}
