//! The tests of pytest and unittest.

use super::{Marks, Place, pattern};
use regex_lite::Regex;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

static SKIP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"\b(mark\.(skip|xfail)|pytest\.(skip|xfail|importorskip)|[sS]kipTest)",
        r"|@(\w+\.)?(skip|expectedFailure)|__test__\s*=\s*False",
    ])
});

/// A logical line, or a whole class or function.
struct Statement {
    indent: usize,
    range: Range<usize>,
}

pub fn marks(code: &str) -> Marks {
    let mut marks = Marks::default();
    let statements = statements(code);
    let mut follows_skip = false;
    let mut tables = Vec::new();
    // Each test's name, by where its class starts and what it is called.
    let mut defined = HashMap::new();
    // The classes and functions around the current statement.
    let mut blocks: Vec<Statement> = Vec::new();
    for (index, Statement { indent, range }) in statements.iter().enumerate() {
        blocks.retain(|block| block.indent < *indent);
        let text = &code[range.clone()];
        if text.starts_with('@') {
            follows_skip |= skips(text);
            if text.contains("parametrize") {
                tables.push(range.clone());
            }
            continue;
        }
        let function = text.trim_start_matches("async ").strip_prefix("def ");
        if function.is_some() || text.starts_with("class ") {
            let following = statements[index + 1..].iter();
            let last = following.take_while(|inner| inner.indent > *indent).last();
            let end = last.map_or(range.end, |last| last.range.end);
            let owner = blocks.last().map(|block| block.range.start);
            if is_uncollected_class(text) {
                marks.set_aside.push(range.start..end);
            }
            blocks.push(Statement {
                indent: *indent,
                range: range.start..end,
            });
            let signature = function.unwrap_or_default().trim_start();
            if signature.starts_with("test") {
                let start = range.end - signature.len();
                let name = start..start + signature.find(['(', '[']).unwrap_or(0);
                // A second definition replaces the first.
                let key = (owner, &code[name.clone()]);
                marks.set_aside.extend(defined.insert(key, name.clone()));
                let tables = tables.clone();
                marks.tests.push(Place { name, end, tables });
            }
        }
        // A mark that is only given a name, as in `slow = pytest.mark.skipif(…)`, skips nothing.
        let is_alias = text.contains("mark.") && !text.starts_with("pytestmark");
        if follows_skip || (skips(text) && !is_alias) {
            let block = blocks.last().map(|block| block.range.clone());
            marks.skipped.push(block.unwrap_or(0..code.len()));
        }
        follows_skip = false;
        tables.clear();
    }
    marks
}

/// Pytest goes by a class's name, and unittest by what it inherits from.
fn is_uncollected_class(statement: &str) -> bool {
    let Some(rest) = statement.strip_prefix("class ") else {
        return false;
    };
    let name = rest.split(':').next().unwrap_or_default();
    let is_for_inheriting = name.contains("Mixin") || name.contains("Base");
    !name.starts_with("Test") && !name.contains('(') && !is_for_inheriting
}

fn skips(text: &str) -> bool {
    // The pattern is slow, and few lines come near it.
    let hints = ["kip", "xfail", "Failure", "__test__"];
    hints.iter().any(|hint| text.contains(hint)) && SKIP.is_match(text)
}

fn statements(code: &str) -> Vec<Statement> {
    let mut all: Vec<Statement> = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    for line in code.split_inclusive('\n') {
        let indent = line.len() - line.trim_start().len();
        let end = start + line.len();
        if depth > 0
            && let Some(unfinished) = all.last_mut()
        {
            unfinished.range.end = end;
        } else if indent < line.len() {
            let range = start + indent..end;
            all.push(Statement { indent, range });
        }
        depth += line.matches(['(', '[', '{']).count();
        depth = depth.saturating_sub(line.matches([')', ']', '}']).count());
        start = end;
    }
    all
}
