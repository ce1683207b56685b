//! The lines of an agent's output that are no events: all of them, for an agent with no stream.

use super::lines::clean;
use std::collections::VecDeque;

/// How many closing lines of standard output stand for the final message.
const FINAL_LINES: usize = 400;
/// How many closing lines of each pipe may explain a failure.
const LAST_WORDS: usize = 3;

pub struct PlainText {
    prompt: Vec<String>,
    /// How many lines of the prompt the output has just repeated.
    echoed: usize,
    /// The closing lines of standard output. Any that repeat the prompt are left out.
    out: VecDeque<String>,
    err: VecDeque<String>,
    /// The last line of standard error that starts with "Error", however much advice follows it.
    error: Option<String>,
}

impl PlainText {
    pub fn new(prompt: &str) -> Self {
        let lines = prompt.lines().map(str::trim);
        Self {
            prompt: lines.filter(|line| !line.is_empty()).map(clean).collect(),
            echoed: 0,
            out: VecDeque::new(),
            err: VecDeque::new(),
            error: None,
        }
    }

    pub fn add_output(&mut self, line: &str) {
        let is_prompt_line = |index| self.prompt.get(index).is_some_and(|next| next == line);
        self.echoed = if is_prompt_line(self.echoed) {
            self.echoed + 1
        } else if is_prompt_line(0) {
            1
        } else {
            0
        };
        if self.echoed == 0 {
            keep_last(&mut self.out, line, FINAL_LINES);
        }
    }

    pub fn add_error(&mut self, line: &str) {
        if line.starts_with("Error") {
            self.error = Some(line.into());
        }
        keep_last(&mut self.err, line, LAST_WORDS);
    }

    /// Plain text does not say where the final message starts, so only this can be a claim.
    pub fn last_line(&self) -> Option<&str> {
        if self.echoed > 0 {
            return None;
        }
        self.out.back().map(String::as_str)
    }

    pub fn final_message(&self) -> String {
        Vec::from(self.out.clone()).join("\n")
    }

    /// The lines that may explain a failure, the likeliest first.
    pub fn last_words(&self) -> Vec<&str> {
        let err = self.err.iter().rev();
        let out = self.out.iter().rev().take(LAST_WORDS);
        let lines = err.chain(out).chain(&self.error);
        lines.map(String::as_str).collect()
    }
}

fn keep_last(lines: &mut VecDeque<String>, line: &str, limit: usize) {
    if lines.len() == limit {
        lines.pop_front();
    }
    lines.push_back(line.into());
}
