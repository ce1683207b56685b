//! Estimates how much of the context is spent before an iteration has done anything.

use super::{Files, Text};
use crate::diagnostic::{Diagnostic, Rule, harmless, shown};
use std::fmt;
use std::path::PathBuf;

const USABLE_TOKENS: usize = 176_000;
/// Models work best up to 40-60% of the context, and the task needs its share of that.
const WARN_PERCENT: usize = 40;
const BYTES_PER_TOKEN: usize = 4;

pub struct Load {
    tokens: usize,
    largest: (usize, PathBuf),
}

impl Load {
    pub(super) fn estimate(files: &Files) -> Option<Self> {
        let work: Vec<&Text> = match &files.prd {
            Some(prd) => files.progress.iter().chain([prd]).collect(),
            None => files.plan.iter().chain(&files.specs).collect(),
        };
        let loaded = [files.prompts.first()?]
            .into_iter()
            .chain(&files.guide)
            .chain(work);
        let sizes: Vec<_> = loaded
            .map(|file| (file.text.len().div_ceil(BYTES_PER_TOKEN), file.path.clone()))
            .collect();
        Some(Self {
            tokens: sizes.iter().map(|(tokens, _)| tokens).sum(),
            largest: sizes.into_iter().max()?,
        })
    }

    pub(super) fn finding(&self) -> Option<Diagnostic> {
        let (tokens, path) = &self.largest;
        let new = if self.tokens > USABLE_TOKENS {
            Diagnostic::error
        } else {
            Diagnostic::warning
        };
        (self.tokens * 100 > USABLE_TOKENS * WARN_PERCENT).then(|| {
            new(
                Rule::ContextSize,
                format!("each iteration loads about {}", self.share()),
            )
            .at(path, 1)
            .detail(format!(
                "this is the largest file, at about {} tokens",
                thousands(*tokens)
            ))
            .help("clear out finished work, and shorten or split what is left")
        })
    }

    fn share(&self) -> String {
        let percent = (self.tokens * 100).div_ceil(USABLE_TOKENS);
        format!(
            "{} tokens, {percent}% of the {}K usable",
            thousands(self.tokens),
            USABLE_TOKENS / 1000
        )
    }
}

impl fmt::Display for Load {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let largest = harmless(&shown(&self.largest.1));
        write!(
            f,
            "Each iteration loads about {}. The largest file is {largest}.",
            self.share()
        )
    }
}

fn thousands(tokens: usize) -> String {
    format!("{:.1}K", tokens as f64 / 1000.0)
}
