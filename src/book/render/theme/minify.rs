//! Takes the comments and indentation out of the built-in style sheets and scripts.
//!
//! It goes by lines and knows nothing of strings, so it is never run on a project's own files.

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

/// Line ends stay, since a statement may rest on one.
pub fn script(js: &str) -> String {
    let mut out = String::with_capacity(js.len());
    for line in without_comments(js, "/**").lines().map(str::trim) {
        if !line.is_empty() && !line.starts_with("//") {
            out.extend([line, "\n"]);
        }
    }
    out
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
