//! Finds the functions that assert on a test's behalf.

use super::body::Body;
use super::language::Language;
use super::mask::{bracket_end, code_only, indented_end, statement_end};
use crate::loops::judge::hash;
use std::collections::HashMap;

/// For the hash of each such function's name, its number of assertions.
#[derive(Default)]
pub struct Helpers(HashMap<u64, usize>);

impl Helpers {
    pub fn read(&mut self, path: &str, source: &str) {
        let language = Language::by_ending(path);
        let keywords: &[&str] = match language {
            Language::Rust => &["fn "],
            Language::Script => &["function ", "const "],
            Language::Python => &["def "],
            Language::Go => &["func "],
            Language::OtherWithSlashes | Language::OtherWithHash => return,
        };
        let code = code_only(language, source);
        for (at, keyword) in keywords.iter().flat_map(|word| code.match_indices(*word)) {
            let start = at + keyword.len();
            let mut words = code[start..].split(|c: char| !c.is_alphanumeric() && c != '_');
            let name = words.next().unwrap_or_default();
            let end = match keyword {
                "def " => indented_end(&code, at),
                "const " => statement_end(&code, at),
                _ => code[at..]
                    .find('{')
                    .map_or(at, |open| bracket_end(&code, at + open)),
            };
            let body = start + name.len()..end;
            if let (Some(code), Some(source)) = (code.get(body.clone()), source.get(body)) {
                let assertions = Body::read(language, code, source).assertions.len();
                let known = self.0.entry(hash::of(name)).or_default();
                *known = assertions.max(*known);
            }
        }
    }

    /// How many assertions `new` makes through helpers that `old` did not call.
    pub fn newly_called(&self, old: &Body, new: &Body) -> usize {
        let calls = new.calls.iter().filter(|call| !old.calls.contains(call));
        calls.filter_map(|call| self.0.get(call)).sum()
    }
}
