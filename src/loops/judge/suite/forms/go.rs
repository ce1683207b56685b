//! The tests of `go test`.

use super::{Marks, Place, pattern};
use crate::loops::judge::suite::mask::bracket_end;
use regex_lite::Regex;
use std::sync::LazyLock;

static TEST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[r"^func\s+(?:\([^)]*\)\s*)?((?:Test|Fuzz|Example)\w*)\s*\([^{]*\{"])
});

const PLATFORMS: &str = "amd64 arm64 cgo darwin freebsd linux unix windows";

/// Build tags are comments, so they are looked for in `source`.
pub fn marks(code: &str, source: &str) -> Marks {
    let mut marks = Marks::default();
    let ignores_file = |line: &str| matches!(line.trim(), "//go:build ignore" | "// +build ignore");
    if source.lines().any(ignores_file) {
        marks.skipped.push(0..code.len());
    }
    if source.lines().any(needs_own_tag) {
        marks.set_aside.push(0..code.len());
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
        marks.tests.push(Place {
            name,
            end,
            tables: Vec::new(),
        });
        let skips = [".Skip(", ".Skipf(", ".SkipNow("];
        if skips.iter().any(|call| code[at..end].contains(call)) {
            marks.skipped.push(at..end);
        }
    }
    marks
}

fn needs_own_tag(line: &str) -> bool {
    let condition = line.strip_prefix("//go:build ").unwrap_or_default();
    let is_usual = |tag: &str| {
        let is_platform = PLATFORMS.split(' ').any(|platform| platform == tag);
        tag.is_empty() || tag.starts_with('!') || tag.starts_with("go1") || is_platform
    };
    !condition
        .trim()
        .split([' ', '(', ')', '&', '|'])
        .all(is_usual)
}
