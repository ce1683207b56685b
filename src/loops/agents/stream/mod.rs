//! Turns an agent's output into lines for people, and into a report of how the iteration went.
//!
//! Output arrives in chunks and is never held whole. Each dialect reduces its events to a few calls on
//! a `Transcript`, which knows nothing of any agent.

mod dialects;
mod failure;
mod lines;
#[cfg(test)]
mod tests;
mod transcript;

pub use failure::Failure;
pub use lines::{Lines, clean, clip};
pub use transcript::{Kind, Line, Usage};

use jiff::ZonedDateTime;
use serde_json::Value;
use std::collections::VecDeque;
use transcript::Transcript;

/// How many closing lines of each pipe may explain a failure.
const LAST_WORDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Claude,
    Codex,
    Gemini,
    Opencode,
    Amp,
    Plain,
}

impl Dialect {
    pub fn of(agent: &str) -> Self {
        match agent {
            "claude" => Self::Claude,
            "codex" => Self::Codex,
            "gemini" => Self::Gemini,
            "opencode" => Self::Opencode,
            "amp" => Self::Amp,
            _ => Self::Plain,
        }
    }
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
    pub usage: Usage,
    pub failure: Option<Failure>,
    /// A tool that the agent was not permitted to use.
    pub denied: Option<String>,
}

pub struct Reader {
    splitters: [Lines; 2],
    parser: Parser,
}

struct Parser {
    dialect: Dialect,
    transcript: Transcript,
    /// Until an event arrives, the output may be plain text: a wrapper can drop the stream flag.
    structured: bool,
    plain: Plain,
    last_words: [VecDeque<String>; 2],
}

/// Plain text does not say where the final message starts, so only its last line can be a claim.
struct Plain {
    prompt: Vec<String>,
    /// How many lines of the prompt the output has just repeated.
    echoed: usize,
    marker: bool,
}

impl Reader {
    pub fn new(dialect: Dialect, markers: &[String], prompt: &str) -> Self {
        let prompt = prompt
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .map(clean)
            .collect();
        let parser = Parser {
            dialect,
            transcript: Transcript::new(markers),
            structured: false,
            plain: Plain {
                prompt,
                echoed: 0,
                marker: false,
            },
            last_words: Default::default(),
        };
        Self {
            splitters: Default::default(),
            parser,
        }
    }

    pub fn feed(&mut self, pipe: Pipe, bytes: &[u8]) -> Vec<Line> {
        self.splitters[pipe as usize].feed(bytes, |line| self.parser.line(pipe, line));
        std::mem::take(&mut self.parser.transcript.lines)
    }

    /// What has been spent so far.
    pub fn usage(&self) -> Usage {
        self.parser.transcript.usage
    }

    /// The agent is still at work, but is past `budget` or is retrying what only a person can mend.
    pub fn reason_to_give_up(&self, budget: Option<f64>) -> Option<Failure> {
        let Transcript {
            ended,
            failure,
            usage,
            ..
        } = &self.parser.transcript;
        match failure {
            _ if *ended => None,
            Some(Failure::Login(_) | Failure::Billing(_)) => failure.clone(),
            _ => (usage.cost? >= budget?).then_some(Failure::Budget),
        }
    }

    /// `code` is the exit code, if the agent ended by itself.
    pub fn finish(mut self, code: Option<i32>, now: &ZonedDateTime) -> (Vec<Line>, Report) {
        for pipe in [Pipe::Out, Pipe::Err] {
            self.splitters[pipe as usize].finish(|line| self.parser.line(pipe, line));
        }
        self.parser.transcript.flush();
        let failure = self.parser.failure(code, now);
        let Parser {
            transcript,
            structured,
            plain,
            ..
        } = self.parser;
        let marker = failure.is_none()
            && if structured {
                transcript.marker
            } else {
                plain.marker
            };
        (
            transcript.lines,
            Report {
                marker,
                usage: transcript.usage,
                failure,
                denied: transcript.denied,
            },
        )
    }
}

impl Parser {
    fn line(&mut self, pipe: Pipe, line: &str) {
        if pipe == Pipe::Out
            && self.dialect != Dialect::Plain
            && line.trim_start().starts_with('{')
            && let Ok(event) = serde_json::from_str::<Value>(line)
            && let Some(name) = event["type"].as_str()
        {
            self.structured = true;
            if !dialects::read(self.dialect, name, &event, &mut self.transcript) {
                self.transcript.show(Kind::Other, clip(line, 200));
            }
            return;
        }
        let text = clean(line);
        let bare = text.trim();
        if !bare.is_empty() {
            if pipe == Pipe::Out {
                let echo = self.plain.echoes(bare);
                self.plain.marker = !echo && self.transcript.is_marker(bare);
            }
            let last_words = &mut self.last_words[pipe as usize];
            if last_words.len() == LAST_WORDS {
                last_words.pop_front();
            }
            last_words.push_back(bare.into());
        }
        let kind = if pipe == Pipe::Out && !self.structured {
            Kind::Text
        } else {
            Kind::Other
        };
        self.transcript.lines.push(Line { kind, text });
    }

    fn failure(&mut self, code: Option<i32>, now: &ZonedDateTime) -> Option<Failure> {
        let reported = self.transcript.failure.take();
        let message = match (reported, code) {
            (Some(Failure::Other(message)), _) => message,
            (Some(Failure::Limit { message, resets }), _) => {
                let resets = resets.or_else(|| failure::reset_time(&message, now));
                return Some(Failure::Limit { message, resets });
            }
            (Some(known), _) => return Some(known),
            (None, Some(0)) if self.structured && !self.transcript.ended => {
                return Some(Failure::Other(
                    "the agent's output ended before its result".into(),
                ));
            }
            (None, Some(0) | None) => return None,
            (None, Some(code)) => {
                let [out, err] = &self.last_words;
                let mut said = err.iter().rev().chain(out.iter().rev());
                let known = said.clone().find_map(|line| failure::recognise(line, now));
                if known.is_some() {
                    return known;
                }
                let last = said.next().map(|line| format!(": {}", clip(line, 300)));
                format!("exit code {code}{}", last.unwrap_or_default())
            }
        };
        // Gemini exits with 41 when it has no login, and otherwise with the HTTP status modulo 256.
        if self.dialect == Dialect::Gemini && matches!(code, Some(41 | 145)) {
            return Some(Failure::Login(message));
        }
        failure::recognise(&message, now).or(Some(Failure::Other(message)))
    }
}

impl Plain {
    fn echoes(&mut self, line: &str) -> bool {
        let is_next = |index: usize| {
            self.prompt
                .get(index)
                .is_some_and(|expected| expected == line)
        };
        self.echoed = if is_next(self.echoed) {
            self.echoed + 1
        } else {
            usize::from(is_next(0))
        };
        self.echoed > 0
    }
}
