//! Blanks comments and the insides of strings, so that what is left can be searched as code.

use super::language::Language;

/// Has the same length as `source`, in bytes, and is all ASCII. Quotes stay.
pub fn code_only(language: Language, source: &str) -> String {
    let bytes = source.as_bytes();
    let mut code: Vec<u8> = bytes
        .iter()
        .map(|&byte| if byte.is_ascii() { byte } else { b'_' })
        .collect();
    let mut at = 0;
    while at < bytes.len() {
        let rest = &bytes[at..];
        if let Some(length) = comment(language, rest) {
            code[at..at + length].fill(b' ');
            at += length;
        } else if let Some(length) = literal(language, &code[..at], rest) {
            code[at + 1..at + length - 1].fill(b' ');
            at += length;
        } else {
            at += 1;
        }
    }
    String::from_utf8(code).unwrap_or_default()
}

/// The length of the comment that starts here.
fn comment(language: Language, rest: &[u8]) -> Option<usize> {
    let uses_hash = matches!(language, Language::Python | Language::OtherWithHash);
    match (uses_hash, rest) {
        (true, [b'#', ..]) | (false, [b'/', b'/', ..]) => {
            Some(memchr::memchr(b'\n', rest).unwrap_or(rest.len()))
        }
        (false, [b'/', b'*', ..]) => Some(block_comment(rest, language == Language::Rust)),
        _ => None,
    }
}

fn block_comment(rest: &[u8], can_nest: bool) -> usize {
    let mut depth = 1;
    let mut at = 2;
    while depth > 0 && at < rest.len() {
        if rest[at..].starts_with(b"*/") {
            depth -= 1;
            at += 2;
        } else if can_nest && rest[at..].starts_with(b"/*") {
            depth += 1;
            at += 2;
        } else {
            at += 1;
        }
    }
    at
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    OneLine,
    ManyLines,
    /// A backslash escapes nothing.
    Raw,
}

/// The length of the string, character or regular expression that starts here.
fn literal(language: Language, before: &[u8], rest: &[u8]) -> Option<usize> {
    let quoted = |width: usize, form| closed_by(rest, width, &rest[..width], form);
    match (language, rest) {
        (Language::Python, [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => {
            quoted(3, Form::ManyLines)
        }
        (Language::Rust, [b'"', ..]) => rust_string(before, rest),
        (Language::Rust, [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..]) => quoted(1, Form::OneLine),
        (Language::Rust, [b'\'', 0x80..=0xff, ..]) => {
            quoted(1, Form::OneLine).filter(|length| *length <= 6)
        }
        // Any other quote starts a lifetime.
        (Language::Rust, _) => None,
        (_, [b'"' | b'\'', ..]) => quoted(1, Form::OneLine),
        (Language::Go, [b'`', ..]) => quoted(1, Form::Raw),
        (Language::Script, [b'`', ..]) => quoted(1, Form::ManyLines),
        // A slash divides only after a value.
        (Language::Script, [b'/', ..]) if !ends_in_value(before) => quoted(1, Form::OneLine),
        _ => None,
    }
}

fn ends_in_value(code: &[u8]) -> bool {
    let last = code.trim_ascii_end().last();
    last.is_none_or(|last| !b"(,=:[!&|?;".contains(last))
}

fn rust_string(before: &[u8], rest: &[u8]) -> Option<usize> {
    let hashes = before.iter().rev().take_while(|&&byte| byte == b'#');
    let (prefix, hashes) = before.split_at(before.len() - hashes.count());
    if prefix.ends_with(b"r") {
        closed_by(rest, 1, &[b"\"", hashes].concat(), Form::Raw)
    } else {
        closed_by(rest, 1, b"\"", Form::ManyLines)
    }
}

fn closed_by(rest: &[u8], mut at: usize, close: &[u8], form: Form) -> Option<usize> {
    while at < rest.len() && (form != Form::OneLine || rest[at] != b'\n') {
        if rest[at..].starts_with(close) {
            return Some(at + close.len());
        }
        let is_escape = form != Form::Raw && rest[at] == b'\\';
        at += if is_escape { 2 } else { 1 };
    }
    None
}

/// Where the bracket at `open` is closed: the offset just after its partner.
pub fn bracket_end(code: &str, open: usize) -> usize {
    let mut depth = 0;
    for (at, byte) in code.bytes().enumerate().skip(open) {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth <= 1 => return at + 1,
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    code.len()
}

/// Where the statement that goes on at `from` ends.
pub fn statement_end(code: &str, from: usize) -> usize {
    let bytes = code.as_bytes();
    let mut at = from;
    while at < bytes.len() {
        match bytes[at] {
            b'(' | b'[' | b'{' => at = bracket_end(code, at),
            b')' | b']' | b'}' | b';' => break,
            b'\n' if !code[at..].trim_start().starts_with('.') => break,
            _ => at += 1,
        }
    }
    at
}

/// Where the Python block ends whose header is at `start`.
pub fn indented_end(code: &str, start: usize) -> usize {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let line_start = code[..start].rfind('\n').map_or(0, |at| at + 1);
    let mut lines = code[line_start..].split_inclusive('\n');
    let header = lines.next().unwrap_or_default();
    let inside = lines.take_while(|line| line.trim().is_empty() || indent(line) > indent(header));
    line_start + header.len() + inside.map(str::len).sum::<usize>()
}
