//! Estimates how much of the context is spent before an iteration has done anything.

use super::texts::{Text, Texts};
use crate::diagnostic::{Diagnostic, Rule, harmless, shown};
use std::fmt;
use std::path::PathBuf;

const USABLE_TOKENS: usize = 176_000;
/// Models work best up to 40-60% of the context, and the task needs its share of that.
const WARN_PERCENT: usize = 40;
const BYTES_PER_TOKEN: usize = 4;

pub struct Load {
    tokens: usize,
    /// Of the prompt and AGENTS.md. The agent may read the other files in parts, but not these.
    forced_tokens: usize,
    largest_file: PathBuf,
    largest_tokens: usize,
}

impl Load {
    pub(super) fn estimate(texts: &Texts) -> Option<Self> {
        let mut loaded = vec![texts.build_prompt.as_ref()?];
        loaded.extend(&texts.agents_file);
        let forced_tokens = loaded.iter().map(|file| tokens(file)).sum();
        loaded.extend(
            [&texts.prd, &texts.progress, &texts.plan]
                .into_iter()
                .flatten(),
        );
        loaded.extend(&texts.specs);
        // The built-in prompt is no file to point to.
        let on_disk = loaded.iter().filter(|file| file.path.exists());
        let largest = on_disk.max_by_key(|file| tokens(file))?;
        Some(Self {
            tokens: loaded.iter().map(|file| tokens(file)).sum(),
            forced_tokens,
            largest_file: largest.path.clone(),
            largest_tokens: tokens(largest),
        })
    }

    pub(super) fn finding(&self) -> Option<Diagnostic> {
        if self.tokens * 100 <= USABLE_TOKENS * WARN_PERCENT {
            return None;
        }
        let message = format!("each iteration loads about {}", self.share());
        let largest = thousands(self.largest_tokens);
        let warning = Diagnostic::warning(Rule::ContextSize, message)
            .at(&self.largest_file, 1)
            .detail(format!(
                "this is the largest file, at about {largest} tokens"
            ))
            .help("clear out finished work, and shorten or split what is left");
        if self.forced_tokens > USABLE_TOKENS {
            return Some(warning.into_error());
        }
        Some(warning)
    }

    fn share(&self) -> String {
        let tokens = thousands(self.tokens);
        let percent = (self.tokens * 100).div_ceil(USABLE_TOKENS);
        let usable = USABLE_TOKENS / 1000;
        format!("{tokens} tokens, {percent}% of the {usable}K usable")
    }
}

impl fmt::Display for Load {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let share = self.share();
        let largest = harmless(&shown(&self.largest_file));
        write!(
            f,
            "Each iteration loads about {share}. The largest file is {largest}."
        )
    }
}

fn tokens(file: &Text) -> usize {
    file.text.len().div_ceil(BYTES_PER_TOKEN)
}

fn thousands(tokens: usize) -> String {
    format!("{:.1}K", tokens.max(100) as f64 / 1000.0)
}
