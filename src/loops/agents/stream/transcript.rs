//! What an agent has said, done and spent, in no agent's terms.

use super::failure::Failure;
use super::lines::{clean, clip};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Lines shown of one message and of one tool result. The raw log has the rest.
const MESSAGE_LINES: usize = 2000;
const RESULT_LINES: usize = 3;
/// Bytes shown of one line of a tool's input or result.
const TOOL_WIDTH: usize = 200;
/// Bytes kept of a message that arrives in pieces, and of one line of it.
const MAX_MESSAGE: usize = 8 << 20;
const MAX_UNFINISHED_LINE: usize = 64 << 10;
/// The keys of a tool's input that best say what it is doing, the best first.
const TELLING_KEYS: [&str; 9] = [
    "command",
    "file_path",
    "filePath",
    "pattern",
    "path",
    "url",
    "query",
    "description",
    "prompt",
];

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
    /// For an agent whose count of input includes the cached tokens.
    pub fn including_cached(input_tokens: u64, cached_tokens: u64, output_tokens: u64) -> Self {
        Self {
            input_tokens: input_tokens.saturating_sub(cached_tokens),
            cached_tokens,
            output_tokens,
            cost: None,
        }
    }

    pub fn tokens(&self) -> u64 {
        self.input_tokens
            .saturating_add(self.cached_tokens)
            .saturating_add(self.output_tokens)
    }

    pub fn add(&mut self, more: Self) {
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.cached_tokens = self.cached_tokens.saturating_add(more.cached_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
        if let Some(cost) = more.cost {
            self.cost = Some(self.cost.unwrap_or(0.0) + cost);
        }
    }
}

#[derive(Debug, Default)]
pub struct Transcript {
    /// Not yet handed on.
    pub lines: Vec<Line>,
    /// The last line of a message that arrives in pieces.
    unfinished_line: String,
    /// The latest message, if no tool was called after it.
    pub final_message: String,
    /// The agent has given its result.
    pub ended: bool,
    pub usage: Usage,
    /// Why `usage.cost` is missing or too low.
    pub cost_gap: Option<&'static str>,
    pub failure: Option<Failure>,
    /// A tool that the agent was not permitted to use.
    pub denied: Option<String>,
    /// It ran `git commit --no-verify`.
    pub skipped_hooks: bool,
    /// Its requests are paid for, since the plan's allowance is used up.
    pub uses_overage: bool,
    /// The calls of `retry` since it last said or did something.
    pub retries: u32,
}

impl Transcript {
    pub fn show(&mut self, kind: Kind, text: &str) {
        let (most_lines, width) = match kind {
            Kind::Result => (RESULT_LINES, TOOL_WIDTH),
            _ => (MESSAGE_LINES, usize::MAX),
        };
        let mut lines = text.trim_end().lines();
        for line in lines.by_ref().take(most_lines) {
            let text = clean(clip(line, width));
            self.lines.push(Line { kind, text });
        }
        let left_out = lines.count();
        if left_out > 0 {
            let text = format!("… {left_out} more");
            self.lines.push(Line { kind, text });
        }
    }

    /// Takes `text` as the final message so far, without showing it.
    pub fn conclude(&mut self, text: &str) {
        self.final_message = text.into();
    }

    pub fn message(&mut self, text: &str) {
        self.retries = 0;
        self.conclude(text);
        self.show(Kind::Text, text);
    }

    /// A piece of a message, which may end in the middle of a line.
    pub fn fragment(&mut self, text: &str) {
        append(&mut self.final_message, text, MAX_MESSAGE);
        for piece in text.split_inclusive('\n') {
            append(&mut self.unfinished_line, piece, MAX_UNFINISHED_LINE);
            if piece.ends_with('\n') {
                self.flush();
            }
        }
    }

    /// Shows what has come of an unfinished line.
    pub fn flush(&mut self) {
        let line = std::mem::take(&mut self.unfinished_line);
        self.show(Kind::Text, &line);
    }

    /// A call of a tool. Whatever the agent said before it, it is still at work.
    pub fn tool(&mut self, name: &str, input: &Value) {
        self.flush();
        self.final_message.clear();
        self.ended = false;
        self.retries = 0;

        let telling_field = || TELLING_KEYS.iter().find_map(|key| input[key].as_str());
        let subject = input.as_str().or_else(telling_field).unwrap_or_default();
        let subject = subject.trim();
        self.skipped_hooks |= skips_hooks(subject);
        let start = clip(subject.lines().next().unwrap_or_default(), TOOL_WIDTH);
        let mut call = format!("{name} {start}");
        if start.len() < subject.len() {
            call.push_str(" …");
        }
        self.show(Kind::Tool, &call);
    }

    /// A failed request, from an agent that would go on retrying it for very long.
    pub fn retry(&mut self, message: &str) {
        self.retries += 1;
        self.show(Kind::Error, message);
    }

    /// `kind` is the `Failure` that the message stands for.
    pub fn fail(&mut self, kind: impl FnOnce(String) -> Failure, message: &str) {
        let lines: Vec<String> = clip(message, 600).lines().map(clean).collect();
        self.failure = Some(kind(lines.join(" ")));
    }
}

fn append(text: &mut String, more: &str, limit: usize) {
    let room = limit.saturating_sub(text.len());
    text.push_str(clip(more, room));
}

/// Only the first flag is taken for a `-n`, since a commit's message may hold one too.
fn skips_hooks(command: &str) -> bool {
    let Some((_, rest)) = command.split_once(" commit ") else {
        return false;
    };
    let first = rest.split_whitespace().next().unwrap_or_default();
    let is_short_flag = first.starts_with('-') && !first.starts_with("--") && first.contains('n');
    command.contains("git ") && (is_short_flag || rest.contains("--no-verify"))
}
