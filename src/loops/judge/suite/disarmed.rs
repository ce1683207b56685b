//! Finds the parts of a test in which no assertion can fail it: a `try` whose handler swallows
//! the failure, and a branch that is never taken.

use super::language::Language;
use super::mask::{bracket_end, indented_end};
use std::ops::Range;

const NEVER: [&str; 4] = ["if False:", "if 0:", "if false {", "if (false) {"];
/// A handler with one of these passes the failure on, or deals with it.
const REACTIONS: [&str; 9] = [
    "raise", "throw", "fail", "assert", "expect", "reject", "done(", "append(", "push(",
];

pub fn find(language: Language, code: &str) -> Vec<Range<usize>> {
    let block_end = |at: usize| match language {
        Language::Python => indented_end(code, at),
        _ => code[at..]
            .find('{')
            .map_or(at, |open| bracket_end(code, at + open)),
    };
    let mut found = Vec::new();
    for opening in NEVER {
        found.extend(code.match_indices(opening).map(|(at, _)| at..block_end(at)));
    }
    for opening in ["try:", "try {"] {
        for (at, _) in code.match_indices(opening) {
            let end = block_end(at);
            let handler_start = code.len() - code[end..].trim_start().len();
            let handler = &code[handler_start..block_end(handler_start)];
            if catches_failures(handler) && !REACTIONS.iter().any(|word| handler.contains(word)) {
                found.push(at..end);
            }
        }
    }
    found
}

fn catches_failures(handler: &str) -> bool {
    let header = handler.split([':', '{']).next().unwrap_or_default();
    let words: Vec<&str> = header
        .split([' ', '(', ')', ','])
        .filter(|word| !word.is_empty())
        .collect();
    let is_broad = |word: &&str| {
        matches!(
            *word,
            "AssertionError" | "Exception" | "BaseException" | "Throwable"
        )
    };
    match words[..] {
        ["except"] | ["catch"] | ["catch", _] => true,
        ["except" | "catch", ..] => words.iter().any(is_broad),
        _ => false,
    }
}
