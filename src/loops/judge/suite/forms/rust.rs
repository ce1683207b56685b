//! Rust's tests, which attributes mark and skip.

use super::{Marks, Place, pattern};
use crate::loops::judge::suite::mask::bracket_end;
use regex_lite::Regex;
use std::ops::Range;
use std::sync::LazyLock;

static TEST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[r"^\[\s*(\w+::)*(\w+_)?(test|rstest|test_case|quickcheck|proptest)\b"])
});
static SKIP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"^\[\s*(ignore\b|cfg_attr\(.*\bignore\b",
        r"|cfg\((any\(\)|not\(test\)|(?i:false|never))\))",
    ])
});
static SET_ASIDE: LazyLock<Regex> =
    LazyLock::new(|| pattern(&[r"^\[\s*(should_panic\b|cfg\((all\(([^()]*,)?\s*)?feature\b)"]));
static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[r"^(?:pub(?:\([^)]*\))?\s+)?(?:async\s+)?(?:fn|mod)\s+(\w+)[^{;]*[{;]"])
});

/// What the attributes above one item say.
#[derive(Default)]
struct Attributes {
    is_test: bool,
    is_skipped: bool,
    is_set_aside: bool,
    tables: Vec<Range<usize>>,
}

pub fn marks(code: &str) -> Marks {
    let mut marks = Marks::default();
    let mut attributes = Attributes::default();
    for (at, _) in code.match_indices('#') {
        let is_inner = code[at..].starts_with("#![");
        let open = at + 1 + usize::from(is_inner);
        if !code[open..].starts_with('[') {
            continue;
        }
        let close = bracket_end(code, open);
        let attribute = code[open..close].replace('\n', " ");
        if is_inner {
            if SKIP.is_match(&attribute) {
                marks.skipped.push(at..code.len());
            } else if SET_ASIDE.is_match(&attribute) {
                marks.set_aside.push(at..code.len());
            }
            continue;
        }
        attributes.is_set_aside |= SET_ASIDE.is_match(&attribute);
        if attribute.starts_with("[case") || attribute.starts_with("[test_case") {
            attributes.tables.push(open..close);
        }
        attributes.is_test |= TEST.is_match(&attribute);
        attributes.is_skipped |= SKIP.is_match(&attribute);
        let rest = code[close..].trim_start();
        if !rest.starts_with('#') {
            let item = code.len() - rest.len();
            mark_item(code, item, &std::mem::take(&mut attributes), &mut marks);
        }
    }
    for (at, keyword) in code.match_indices("mod ") {
        let start = at + keyword.len();
        let length = code[start..].find(|c: char| !c.is_alphanumeric() && c != '_');
        let end = start + length.unwrap_or(0);
        if code[end..].starts_with(';') {
            marks.modules.push(start..end);
        }
    }
    marks
}

fn mark_item(code: &str, item: usize, attributes: &Attributes, marks: &mut Marks) {
    if !attributes.is_test && !attributes.is_skipped && !attributes.is_set_aside {
        return;
    }
    let Some(found) = ITEM.captures(&code[item..]) else {
        return;
    };
    let last = item + found[0].len() - 1;
    let has_body = found[0].ends_with('{');
    let end = if has_body {
        bracket_end(code, last)
    } else {
        last
    };
    if attributes.is_test
        && let Some(name) = found.get(1)
    {
        let name = item + name.start()..item + name.end();
        let tables = attributes.tables.clone();
        marks.tests.push(Place { name, end, tables });
    }
    if attributes.is_set_aside {
        marks.set_aside.push(item..end);
    }
    if attributes.is_skipped {
        marks.skipped.push(item..end);
    }
}
