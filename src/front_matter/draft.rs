//! Tells a draft by its front matter.
//!
//! A slip anywhere else in the header must not publish the page. So this does not ask that the
//! header be valid, only that one of its outermost keys says so.

use super::{Fenced, Syntax, lines, unquoted, yaml};

pub fn is_draft(text: &str) -> bool {
    let text = text.trim_start();
    let Some(fenced) = Fenced::find(text) else {
        return false;
    };
    let header = &text[fenced.inside];
    if fenced.syntax == Syntax::Toml
        && let Ok(table) = header.parse::<toml::Table>()
    {
        let mut entries = table.iter();
        return entries.any(|(key, value)| says_draft(key, &value.to_string()));
    }
    outermost_entries(header).into_iter().any(is_draft_entry)
}

/// Each with the further lines of its value.
fn outermost_entries(header: &str) -> Vec<&str> {
    if let Some(inside) = header.trim().strip_prefix('{') {
        return inside.split([',', '}']).collect();
    }
    let mut least_indent = usize::MAX;
    let mut starts = Vec::new();
    let mut offset = 0;
    for line in lines(header) {
        let indent = line.len() - line.trim_start().len();
        let is_filler = line.trim().is_empty() || line.trim().starts_with('#');
        if !is_filler && indent <= least_indent {
            least_indent = indent;
            starts.push(offset);
        }
        offset += line.len();
    }
    starts.push(header.len());
    let bounds = starts.windows(2);
    bounds.map(|pair| &header[pair[0]..pair[1]]).collect()
}

fn is_draft_entry(entry: &str) -> bool {
    let Some((key, rest)) = entry.split_once([':', '=']) else {
        return false;
    };
    let first_word = rest.split_whitespace().next().unwrap_or("");
    let typed = first_word.split(['#', ',']).next().unwrap_or("");
    let parsed = yaml::value(entry.trim_start()).text;
    says_draft(key, typed) || parsed.is_some_and(|value| says_draft(key, &value))
}

/// Jekyll's YAML takes `yes` and `on` for true, and Hugo reads keys in any case.
fn says_draft(key: &str, value: &str) -> bool {
    let key = unquoted(key.trim()).to_ascii_lowercase();
    let value = unquoted(value.trim()).to_ascii_lowercase();
    matches!(
        (key.as_str(), value.as_str()),
        ("draft", "true" | "yes" | "on" | "1") | ("published", "false" | "no" | "off" | "0")
    )
}
