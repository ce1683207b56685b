//! What an agent has said, done and spent, in no agent's terms.

use super::Failure;
use super::lines::{clean, clip};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Lines shown of one message and of one tool result. The raw log has the rest.
const MESSAGE_LINES: usize = 2000;
const RESULT_LINES: usize = 3;
const MAX_FRAGMENT: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Text,
    Tool,
    Result,
    Error,
    /// Standard error, unknown events, and lines that are no event.
    #[serde(other)]
    Other,
}

/// Holds no line end and no control character but tabs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub kind: Kind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// Does not include the tokens read from the cache.
    pub input_tokens: u64,
    pub cached_tokens: u64,
    pub output_tokens: u64,
    /// In US dollars.
    pub cost: Option<f64>,
}

impl Usage {
    pub fn tokens(&self) -> u64 {
        self.input_tokens
            .saturating_add(self.cached_tokens)
            .saturating_add(self.output_tokens)
    }

    pub fn add(&mut self, more: Self) {
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.cached_tokens = self.cached_tokens.saturating_add(more.cached_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
        self.cost = more
            .cost
            .map(|cost| cost + self.cost.unwrap_or(0.0))
            .or(self.cost);
    }
}

#[derive(Default)]
pub struct Transcript {
    markers: Vec<String>,
    /// The unfinished line of a message that arrives in pieces.
    fragment: String,
    /// Not yet handed on.
    pub lines: Vec<Line>,
    /// Whether the latest message, with no tool call after it, holds a marker.
    pub marker: bool,
    pub ended: bool,
    pub usage: Usage,
    pub failure: Option<Failure>,
    pub denied: Option<String>,
}

impl Transcript {
    pub fn new(markers: &[String]) -> Self {
        Self {
            markers: markers.into(),
            ..Self::default()
        }
    }

    pub fn is_marker(&self, line: &str) -> bool {
        self.markers.iter().any(|marker| marker == line.trim())
    }

    pub fn show(&mut self, kind: Kind, text: &str) {
        let limit = if kind == Kind::Result {
            RESULT_LINES
        } else {
            MESSAGE_LINES
        };
        let width = if kind == Kind::Result {
            200
        } else {
            usize::MAX
        };
        let mut lines = text.trim_end().lines();
        let shown = lines.by_ref().take(limit).map(|line| Line {
            kind,
            text: clean(clip(line, width)),
        });
        self.lines.extend(shown);
        if let more @ 1.. = lines.count() {
            self.lines.push(Line {
                kind,
                text: format!("… {more} more"),
            });
        }
    }

    /// Takes `text` as the final message so far, without showing it.
    pub fn conclude(&mut self, text: &str) {
        self.marker = text.lines().any(|line| self.is_marker(line));
    }

    pub fn message(&mut self, text: &str) {
        self.conclude(text);
        self.show(Kind::Text, text);
    }

    /// A piece of a message, which may end in the middle of a line.
    pub fn fragment(&mut self, text: &str) {
        for piece in text.split_inclusive('\n') {
            self.fragment.push_str(clip(
                piece,
                MAX_FRAGMENT.saturating_sub(self.fragment.len()),
            ));
            if piece.ends_with('\n') {
                self.flush();
            }
        }
    }

    pub fn flush(&mut self) {
        let line = std::mem::take(&mut self.fragment);
        self.marker |= self.is_marker(&line);
        self.show(Kind::Text, &line);
    }

    pub fn tool(&mut self, name: &str, input: &Value) {
        const TELLING: [&str; 8] = [
            "command",
            "file_path",
            "filePath",
            "pattern",
            "path",
            "url",
            "query",
            "description",
        ];
        self.flush();
        self.marker = false;
        let subject = input
            .as_str()
            .or_else(|| TELLING.iter().find_map(|key| input[key].as_str()));
        let subject = subject.unwrap_or_default().trim();
        let first = clip(subject.lines().next().unwrap_or_default(), 200);
        let more = if first.len() < subject.len() {
            " …"
        } else {
            ""
        };
        self.show(Kind::Tool, &format!("{name} {first}{more}"));
    }

    /// `kind` is the `Failure` that the message stands for.
    pub fn fail(&mut self, kind: impl FnOnce(String) -> Failure, message: &str) {
        let lines: Vec<String> = clip(message, 600).lines().map(clean).collect();
        self.failure = Some(kind(lines.join(" ")));
    }
}
