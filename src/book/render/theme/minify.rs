//! Takes the comments and spacing out of the built-in style sheets and scripts.
//!
//! It goes by lines and parses nothing, so it is never run on a project's own files.

/// One rule a line.
pub fn style(css: &str) -> String {
    let mut out = String::with_capacity(css.len());
    for line in without_comments(css, "/*").lines().map(str::trim) {
        if line.is_empty() {
            continue;
        }
        if let Some(selector) = line.strip_suffix(" {") {
            out.extend([selector, "{"]);
        } else if line == "}" {
            out.truncate(out.trim_end_matches(';').len());
            out.push_str("}\n");
        } else if line.ends_with(';') {
            out.push_str(&line.replacen(": ", ":", 1));
        } else {
            out.extend([line, " "]);
        }
    }
    out
}

/// About one statement a line.
pub fn script(js: &str) -> String {
    let mut out = String::with_capacity(js.len());
    for line in without_comments(js, "/**").lines().map(str::trim) {
        if line.is_empty() || line.starts_with("//") {
            continue;
        }
        // From the first string or pattern on, a space may mean something.
        let literal = line.find(['"', '\'', '`', '/']).unwrap_or(line.len());
        let (code, rest) = line.split_at(literal);
        push_without_spaces(&mut out, code);
        out.push_str(rest);
        if !line.ends_with(['{', '(', ',']) || rest.contains("//") {
            out.push('\n');
        }
    }
    out
}

/// Leaves out each space that stands beside punctuation.
fn push_without_spaces(out: &mut String, code: &str) {
    const PUNCTUATION: [char; 13] = [
        '=', ',', ';', ':', '?', '&', '|', '(', ')', '[', ']', '{', '}',
    ];
    for (index, word) in code.split(' ').enumerate() {
        if index > 0 && !out.ends_with(PUNCTUATION) && !word.starts_with(PUNCTUATION) {
            out.push(' ');
        }
        out.push_str(word);
    }
}

fn without_comments(text: &str, opener: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, comment)) = rest.split_once(opener) {
        out.push_str(before);
        rest = comment.split_once("*/").map_or("", |(_, after)| after);
    }
    out + rest
}
