//! Writes a style sheet with one rule a line, and without comments and needless spaces.

/// The start and the end of an at-rule such as `@media` have lines of their own.
pub fn style(source: &str) -> String {
    let mut out = String::new();
    let mut rest = source;
    while let Some(char) = rest.chars().next() {
        let length = match char {
            '/' if rest.starts_with("/*") => {
                rest = rest.split_once("*/").map_or("", |(_, after)| after);
                continue;
            }
            '"' | '\'' => rest[1..].find(char).expect("a string is closed") + 2,
            _ => char.len_utf8(),
        };
        let (piece, after) = rest.split_at(length);
        push(&mut out, piece, after);
        rest = after;
    }
    out
}

/// `piece` is one character, or a whole string.
fn push(out: &mut String, piece: &str, after: &str) {
    match piece {
        " " | "\n" | "\r" | "\t" => {
            if !out.is_empty() && !out.ends_with([' ', '\n', '{', ';', ':', ',', '(', '>', '/']) {
                out.push(' ');
            }
        }
        "0" if after.starts_with('.') && !out.ends_with(|last: char| last.is_ascii_digit()) => {}
        "{" | "}" | "," | ")" | ">" | "/" | "!" => {
            out.truncate(out.trim_end_matches([' ', ';']).len());
            out.push_str(piece);
            let line = out.rsplit('\n').next().unwrap_or("");
            if piece == "}" || (piece == "{" && line.starts_with('@')) {
                out.push('\n');
            }
        }
        _ => out.push_str(piece),
    }
}
