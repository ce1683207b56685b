//! Cuts Rust source into its items, and says which of them are tests.

use crate::pattern::pattern;
use regex_lite::Regex;
use std::ops::Range;
use std::sync::LazyLock;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:pub\s*(?:\([^)]*\))?\s*)?(?:async\s+)?(mod|fn)\s+(?:r#)?([^\s(<{;]+)")
});

static MACRO_CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\w:]+!\s*(?:[(\[]|$)"));

pub struct Item<'a> {
    /// With the blank lines and comments before it, so that the items add up to the source.
    pub text: &'a str,
    /// Empty unless it is a module or a function.
    pub name: String,
    pub is_module: bool,
    /// It is a test function, or a module that is compiled only for tests.
    pub is_test: bool,
    pub is_macro_call: bool,
    /// Where in `text` a module has its items.
    pub body: Option<Range<usize>>,
}

/// The items of a file or of a module's body. The last is whatever follows all the others.
pub fn items(source: &str) -> Vec<Item<'_>> {
    let code = without_comments_and_literals(source.as_bytes());
    let mut items = Vec::new();
    let (mut start, mut opening, mut depth) = (0, 0, 0_usize);
    for (at, &byte) in code.iter().enumerate() {
        match byte {
            b'{' | b'(' | b'[' => {
                if depth == 0 {
                    opening = at;
                }
                depth += 1;
            }
            b'}' | b')' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let ends_inner_attribute = byte == b']' && code[..opening].ends_with(b"#!");
        if depth == 0 && (byte == b'}' || byte == b';' || ends_inner_attribute) {
            let has_body = byte == b'}' && opening >= start;
            let head_end = if has_body { opening } else { at };
            let end = at + 1 + trailing_comment_length(&source[at + 1..]);
            let mut item = read_head(&source[start..end], &code[start..head_end]);
            if item.is_module && has_body {
                item.body = Some(opening + 1 - start..at - start);
            }
            items.push(item);
            start = end;
        }
    }
    items.push(read_head(&source[start..], b""));
    items
}

/// A comment on an item's last line belongs to that item, and not to the next.
fn trailing_comment_length(rest: &str) -> usize {
    let comment = rest.trim_start_matches(' ');
    if comment.starts_with("// ") {
        return rest.find('\n').unwrap_or(rest.len());
    }
    0
}

fn read_head<'a>(text: &'a str, head: &[u8]) -> Item<'a> {
    let head = String::from_utf8_lossy(head);
    let mut rest = head.trim_start_matches('\u{feff}').trim_start();
    let mut attributes = Vec::new();
    while let Some(attribute) = rest.strip_prefix("#[") {
        let end = closing_bracket(attribute);
        attributes.push(attribute[..end].replace(char::is_whitespace, ""));
        rest = attribute.get(end + 1..).unwrap_or_default().trim_start();
    }
    let mut item = Item {
        text,
        name: String::new(),
        is_module: false,
        is_test: false,
        is_macro_call: MACRO_CALL.is_match(rest),
        body: None,
    };
    if let Some(found) = NAME.captures(rest) {
        item.name = found[2].into();
        item.is_module = &found[1] == "mod";
        let marks = if item.is_module {
            is_only_for_tests
        } else {
            marks_a_test
        };
        item.is_test = attributes.iter().any(|attribute| marks(attribute));
    }
    item
}

fn closing_bracket(text: &str) -> usize {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b']' if depth == 0 => return at,
            b']' => depth -= 1,
            b'[' => depth += 1,
            _ => {}
        }
    }
    text.len()
}

fn is_only_for_tests(attribute: &str) -> bool {
    let Some(conditions) = attribute.strip_prefix("cfg(all(") else {
        return attribute == "cfg(test)";
    };
    let mut conditions = conditions.trim_end_matches(')').split(',');
    conditions.any(|condition| condition == "test")
}

/// Such as `test`, `tokio::test(…)`, `rstest` or `test_case(…)`.
fn marks_a_test(attribute: &str) -> bool {
    let path = attribute.split(['(', '=']).next().unwrap_or_default();
    path.ends_with("test") || path.ends_with("test_case")
}

/// The same bytes, with spaces where a bracket or a semicolon would mean nothing.
pub fn without_comments_and_literals(source: &[u8]) -> Vec<u8> {
    let mut code = source.to_vec();
    let mut at = 0;
    while at < source.len() {
        let rest = &source[at..];
        let length = match rest {
            [b'/', b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'/', b'*', ..] => block_comment_length(rest),
            [b'r', b'#' | b'"', ..] => raw_string_length(rest),
            [b'"', ..] | [b'\'', b'\\', ..] => quoted_length(rest),
            [b'\'', _, b'\'', ..] => 3,
            _ => 0,
        };
        code[at..at + length].fill(b' ');
        // A module's own documentation is an item, so that it stays at the top.
        if rest.starts_with(b"//!") || rest.starts_with(b"/*!") {
            code[at + length - 1] = b';';
        }
        at += length.max(1);
    }
    code
}

fn block_comment_length(text: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while at < text.len() && depth > 0 {
        match text[at..] {
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    at
}

/// It is 0 for a raw identifier, such as `r#type`.
fn raw_string_length(text: &[u8]) -> usize {
    let hashes = text[1..].iter().take_while(|&&byte| byte == b'#').count();
    if text.get(1 + hashes) != Some(&b'"') {
        return 0;
    }
    let closing = format!("\"{}", "#".repeat(hashes));
    let inside = hashes + 2;
    let end = memchr::memmem::find(&text[inside..], closing.as_bytes());
    end.map_or(text.len(), |end| inside + end + closing.len())
}

fn quoted_length(text: &[u8]) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != text[0] {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + 1)
}
