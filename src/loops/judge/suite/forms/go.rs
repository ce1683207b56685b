//! The tests of `go test`.

use super::{Marks, Place, pattern};
use crate::loops::judge::suite::mask::bracket_end;
use regex_lite::Regex;
use std::sync::LazyLock;

static TEST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[r"^func\s+(?:\([^)]*\)\s*)?((?:Test|Fuzz|Example)\w*)\s*\([^{]*\{"])
});

/// Build tags are comments, so they are looked for in `source`.
pub fn marks(code: &str, source: &str) -> Marks {
    let mut marks = Marks::default();
    let ignores_file = |line: &str| matches!(line.trim(), "//go:build ignore" | "// +build ignore");
    if source.lines().any(ignores_file) {
        marks.skipped.push(0..code.len());
    }
    for (at, _) in code.match_indices("func") {
        let Some(found) = TEST.captures(&code[at..]) else {
            continue;
        };
        let Some(name) = found.get(1).filter(|name| name.as_str() != "TestMain") else {
            continue;
        };
        let name = at + name.start()..at + name.end();
        let end = bracket_end(code, at + found[0].len() - 1);
        marks.tests.push(Place { name, end });
        let skips = [".Skip(", ".Skipf(", ".SkipNow("];
        if skips.iter().any(|call| code[at..end].contains(call)) {
            marks.skipped.push(at..end);
        }
    }
    marks
}
