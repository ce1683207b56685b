//! The tests of JavaScript and TypeScript: calls of `it` and `test`, perhaps inside suites.

use super::{Marks, Place, pattern};
use crate::loops::judge::suite::mask::bracket_end;
use regex_lite::Regex;
use std::ops::Range;
use std::sync::LazyLock;

static CALL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[r"^(?:Deno\.)?([xf]?)(it|test|describe|suite|context)((?:\s*\.\w+)*)\s*[(`]"])
});
static SKIP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"^.\s*,\s*\{[^{}]*\b(skip|todo)\s*:\s*[^f\s]",
        r"|\b(this|t|ctx|context|test)\.(skip|todo|fixme)\(",
    ])
});
const SKIPPING: [&str; 8] = [
    "skip", "todo", "fixme", "skipIf", "runIf", "failing", "fails", "ignore",
];

pub fn marks(code: &str) -> Marks {
    let mut marks = Marks::default();
    let mut focused = Vec::new();
    for at in 0..code.len() {
        if !may_start_call(code.as_bytes(), at) {
            continue;
        }
        let Some(call) = CALL.captures(&code[at..]) else {
            continue;
        };
        let (prefix, function, modifiers) = (&call[1], &call[2], &call[3]);
        let has = |words: &[&str]| {
            modifiers
                .split('.')
                .any(|word| words.contains(&word.trim()))
        };
        let mut open = at + call[0].len() - 1;
        let mut tables = Vec::new();
        if has(&["each", "for", "skipIf", "runIf"]) {
            let first_call = open;
            open = second_call(code, open);
            tables.push(first_call..open);
        }
        let end = bracket_end(code, open);
        if prefix == "x" || has(&SKIPPING) {
            marks.skipped.push(at..end);
        } else if prefix == "f" || has(&["only"]) {
            focused.push(at..end);
        }
        let Some(name) = quoted(code, open + 1, end) else {
            continue;
        };
        let is_test = matches!(function, "it" | "test") && !has(&["describe", "step"]);
        // In a suite only the options count: a call further in belongs to one of its tests.
        if let Some(skip) = SKIP.find(&code[name.end..end])
            && (is_test || skip.start() == 0)
        {
            marks.skipped.push(at..end);
        }
        if is_test {
            marks.tests.push(Place { name, end, tables });
        }
    }
    for test in &marks.tests {
        let is_focused = focused.iter().any(|range| range.contains(&test.name.start));
        if !focused.is_empty() && !is_focused {
            marks.skipped.push(test.name.clone());
        }
    }
    marks
}

/// A quick look that spares most bytes the pattern.
fn may_start_call(code: &[u8], at: usize) -> bool {
    let continues_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte);
    b"Dxfitdsc".contains(&code[at]) && (at == 0 || !continues_word(code[at - 1]))
}

/// `it.each(table)("name", …)` has its name in the second call.
fn second_call(code: &str, open: usize) -> usize {
    let is_call = code[open..].starts_with('(');
    let table_end = if is_call {
        bracket_end(code, open)
    } else {
        open
    };
    match code[table_end..].find('(') {
        Some(offset) => table_end + offset,
        None => open,
    }
}

/// The inside of the string that `code[from..to]` starts with.
fn quoted(code: &str, from: usize, to: usize) -> Option<Range<usize>> {
    let rest = code.get(from..to)?.trim_start();
    let quote = rest.chars().next().filter(|c| "\"'`".contains(*c))?;
    let start = to - rest.len() + 1;
    Some(start..start + rest[1..].find(quote)?)
}
