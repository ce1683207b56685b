//! Blanks comments and the insides of strings, so that what is left can be searched as code.

use super::forms::Language;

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
        let (length, kept) = match comment(language, rest) {
            Some(length) => (length, 0),
            None => (literal(language, &code[..at], rest).unwrap_or(1), 1),
        };
        let end = (at + length).min(bytes.len());
        if end - at > 2 * kept {
            code[at + kept..end - kept].fill(b' ');
        }
        at = end;
    }
    String::from_utf8(code).unwrap_or_default()
}

fn comment(language: Language, rest: &[u8]) -> Option<usize> {
    let line = || {
        rest.iter()
            .position(|&byte| byte == b'\n')
            .unwrap_or(rest.len())
    };
    match (language, rest) {
        (Language::Python, [b'#', ..]) => Some(line()),
        (Language::Python, _) => None,
        (_, [b'/', b'/', ..]) => Some(line()),
        (_, [b'/', b'*', ..]) => {
            let (mut depth, mut at) = (1, 2);
            while depth > 0 && at < rest.len() {
                let step = match rest[at..] {
                    [b'*', b'/', ..] => -1,
                    [b'/', b'*', ..] if language == Language::Rust => 1,
                    _ => 0,
                };
                depth += step;
                at += if step == 0 { 1 } else { 2 };
            }
            Some(at)
        }
        _ => None,
    }
}

/// The length of the string, character or regular expression that starts here.
fn literal(language: Language, before: &[u8], rest: &[u8]) -> Option<usize> {
    let escaped = |quote: usize, multiline| closed_by(rest, quote, &rest[..quote], true, multiline);
    match (language, rest) {
        (Language::Python, [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => escaped(3, true),
        (Language::Rust, [b'"', ..]) => {
            let hashes = before
                .iter()
                .rev()
                .take_while(|&&byte| byte == b'#')
                .count();
            if !before[..before.len() - hashes].ends_with(b"r") {
                return escaped(1, true);
            }
            closed_by(
                rest,
                1,
                &[b"\"", &before[before.len() - hashes..]].concat(),
                false,
                true,
            )
        }
        (Language::Rust, [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..]) => escaped(1, false),
        (Language::Rust, [b'\'', 0x80..=0xff, ..]) => {
            escaped(1, false).filter(|length| *length <= 6)
        }
        // Any other quote starts a lifetime.
        (Language::Rust, _) => None,
        (_, [b'"' | b'\'', ..]) => escaped(1, false),
        (Language::Go, [b'`', ..]) => closed_by(rest, 1, b"`", false, true),
        (Language::Script, [b'`', ..]) => escaped(1, true),
        // A slash divides only after a value.
        (Language::Script, [b'/', ..]) => {
            let last = before.trim_ascii_end().last()?;
            b"(,=:[!&|?;".contains(last).then(|| escaped(1, false))?
        }
        _ => None,
    }
}

fn closed_by(
    rest: &[u8],
    mut at: usize,
    close: &[u8],
    escapes: bool,
    multiline: bool,
) -> Option<usize> {
    while at < rest.len() && (multiline || rest[at] != b'\n') {
        if rest[at..].starts_with(close) {
            return Some(at + close.len());
        }
        at += if escapes && rest[at] == b'\\' { 2 } else { 1 };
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
