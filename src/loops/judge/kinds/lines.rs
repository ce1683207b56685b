//! Splits a build file or a script by line, since it has no keys that a parser could give.
//!
//! A line is a setting, unless the code cannot be built without it: it declares a dependency, or
//! it only follows a source file that was added or removed.

use super::stem;
use crate::diff;
use similar::DiffTag;
use std::collections::HashSet;

/// A key that holds one of these declares dependencies, as does all that is indented under it.
const DEPENDENCIES: &str = "dependenc deps require libs ldflags link_libraries find_package \
    itemgroup repositories";

/// `sources` holds the stems of the code files that only one of the two commits has.
pub fn assemble(code: &str, bar: &str, sources: &HashSet<String>) -> String {
    let (code_lines, bar_lines) = (diff::lines(code), diff::lines(bar));
    let code_declares = declares_dependencies(&code_lines);
    let bar_declares = declares_dependencies(&bar_lines);
    let mut assembled = String::new();
    for operation in diff::steps(&code_lines, &bar_lines) {
        let (tag, in_code, in_bar) = operation.as_tag_tuple();
        // Neighbouring lines that were each edited may be of different kinds.
        let mut pieces = vec![(in_code.clone(), in_bar.clone())];
        if tag == DiffTag::Replace && in_code.len() == in_bar.len() {
            pieces = in_code
                .zip(in_bar)
                .map(|(a, b)| (a..a + 1, b..b + 1))
                .collect();
        }
        for (in_code, in_bar) in pieces {
            let (from_code, from_bar) = (&code_lines[in_code.clone()], &bar_lines[in_bar.clone()]);
            let is_code = tag == DiffTag::Equal || follows_sources(from_code, from_bar, sources);
            for line in in_code.filter(|line| is_code || code_declares[*line]) {
                push_line(&mut assembled, code_lines[line]);
            }
            for line in in_bar.filter(|line| !is_code && !bar_declares[*line]) {
                push_line(&mut assembled, bar_lines[line]);
            }
        }
    }
    assembled
}

fn push_line(text: &mut String, line: &str) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text.push_str(line);
}

fn declares_dependencies(lines: &[&str]) -> Vec<bool> {
    let mut answers = Vec::new();
    // The indentation of the line that opened the declaration that we are in.
    let mut opened_at = None;
    for line in lines {
        let text = line.trim_start();
        let depth = line.len() - text.len();
        let closes =
            text.starts_with(['}', ')', ']']) || text.starts_with("</") || text.trim() == "end";
        let is_inside = opened_at
            .is_some_and(|opened| text.is_empty() || depth > opened || (depth == opened && closes));
        if !is_inside {
            opened_at = has_key_of_dependencies(text).then_some(depth);
        }
        answers.push(opened_at.is_some());
    }
    answers
}

fn has_key_of_dependencies(line: &str) -> bool {
    let key = line
        .split([':', '=', '(', '{', '>', '"', '\'', '#', '-', '/', '$'])
        .next();
    let key = key.unwrap_or_default().to_lowercase();
    DEPENDENCIES.split(' ').any(|word| key.contains(word))
}

/// Whether the two differ only in naming `sources`, or one is a new rule for such a file.
fn follows_sources(one: &[&str], other: &[&str], sources: &HashSet<String>) -> bool {
    let is_source = |word: &&str| word.contains('.') && sources.contains(stem(word));
    let (mut one, mut other) = (words(one), words(other));
    let starts_with_source = |words: &[&str]| words.first().is_some_and(is_source);
    if (one.is_empty() && starts_with_source(&other))
        || (other.is_empty() && starts_with_source(&one))
    {
        return true;
    }
    let names_a_source = one.iter().chain(&other).any(is_source);
    one.retain(|word| !is_source(word));
    other.retain(|word| !is_source(word));
    names_a_source && one == other
}

fn words<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let mut words = Vec::new();
    for line in lines {
        words.extend(line.split([' ', '\t', '\r', '\n', '\\', ',', ':', '(', ')', '"', '\'']));
    }
    words.retain(|word| !word.is_empty());
    words
}
