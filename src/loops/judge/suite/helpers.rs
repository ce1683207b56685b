//! Finds the functions of a file that assert on a test's behalf.

use super::body::Body;
use super::language::Language;
use super::mask::bracket_end;
use crate::loops::judge::hash;

/// For each such function, the hash of its name and its number of assertions.
pub fn find(language: Language, code: &str, source: &str) -> Vec<(u64, usize)> {
    let keyword = match language {
        Language::Rust => "fn ",
        Language::Script => "function ",
        Language::Python => "def ",
        Language::Go => "func ",
        Language::OtherWithSlashes | Language::OtherWithHash => return Vec::new(),
    };
    let mut helpers = Vec::new();
    for (at, _) in code.match_indices(keyword) {
        let start = at + keyword.len();
        let mut words = code[start..].split(|c: char| !c.is_alphanumeric() && c != '_');
        let name = words.next().unwrap_or_default();
        // Only one that is called matters, and most functions in such a file are tests.
        if name.is_empty() || code.matches(&format!("{name}(")).nth(1).is_none() {
            continue;
        }
        let body = start + name.len()..end_of_function(language, code, at);
        if let (Some(code), Some(source)) = (code.get(body.clone()), source.get(body)) {
            let assertions = Body::read(language, code, source).assertions.len();
            helpers.push((hash::of(name), assertions));
        }
    }
    helpers
}

fn end_of_function(language: Language, code: &str, start: usize) -> usize {
    if language != Language::Python {
        let open = code[start..].find('{');
        return open.map_or(start, |open| bracket_end(code, start + open));
    }
    let line_start = code[..start].rfind('\n').map_or(0, |at| at + 1);
    let inner_indent = " ".repeat(start - line_start + 1);
    let mut lines = code[start..].split_inclusive('\n');
    let header = lines.next().unwrap_or_default();
    let inside = lines.take_while(|line| line.trim().is_empty() || line.starts_with(&inner_indent));
    start + header.len() + inside.map(str::len).sum::<usize>()
}
