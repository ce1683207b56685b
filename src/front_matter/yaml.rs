//! Reads front matter in YAML.
//!
//! People write front matter that is not quite YAML, such as `title: Rust: a tour`. So each key is
//! parsed alone, and a value that does not parse is taken as it was typed.

use super::{Entry, Value, lines, non_empty, unquoted};
use saphyr::{LoadableYamlNode, Scalar, Yaml};
use std::ops::Range;

/// None unless there is a key, and every line is a key, part of a value, or a comment.
pub fn entries(text: &str, inside: Range<usize>) -> Option<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut end = inside.start;
    for (index, line) in lines(&text[inside]).enumerate() {
        let start = end;
        end += line.len();
        let line = line.trim_end();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if let Some(last) = entries.last_mut()
            && line.starts_with([' ', '\t', '-', ']', '}'])
        {
            last.bytes.end = end;
            continue;
        }
        let (key, _) = split_at_colon(line)?;
        entries.push(Entry {
            key: unquoted(key.trim()).into(),
            line: index + 2,
            bytes: start..end,
        });
    }
    (!entries.is_empty() && !is_prose(&entries)).then_some(entries)
}

/// A long "key" may be the start of a sentence that has a colon in it. Beside a key such as
/// `title`, it is a key all the same.
fn is_prose(entries: &[Entry]) -> bool {
    const MAX_WORDS_IN_KEY: usize = 2;
    let is_long = |entry: &Entry| entry.key.split_whitespace().count() > MAX_WORDS_IN_KEY;
    let is_usual = |entry: &Entry| !entry.key.contains(|c: char| c == ' ' || c.is_uppercase());
    entries.iter().any(is_long) && !entries.iter().any(is_usual)
}

/// `entry` holds one key and its value.
pub fn value(entry: &str) -> Value {
    let first_line = lines(entry).next().unwrap_or("").trim_end();
    let mut typed = split_at_colon(first_line).map_or("", |(_, value)| value.trim());
    let mut value = Value::default();
    let parsed = parse_yaml(entry);
    if parsed.is_some() {
        typed = typed.split(" #").next().unwrap_or(typed).trim_end();
    }
    match parsed {
        Some(Yaml::Value(Scalar::Null)) => {}
        Some(Yaml::Value(Scalar::String(text))) => value.text = non_empty(text.trim()),
        Some(Yaml::Value(Scalar::Boolean(truth))) => value.text = Some(truth.to_string()),
        Some(Yaml::Value(Scalar::Integer(_) | Scalar::FloatingPoint(_))) => {
            // This keeps the 0 of `title: 1.10`, and leaves out a comment.
            value.text = typed.split_whitespace().next().map(String::from);
        }
        Some(Yaml::Sequence(items)) => {
            // To its writer, `title: [Draft]` is text.
            value.text = non_empty(typed);
            value.list = Some(items.iter().filter_map(list_item).collect());
        }
        _ => value.text = non_empty(unquoted(typed)),
    }
    value
}

/// The value of the one key in `entry`, with its lists and tables.
pub fn as_json(entry: &str) -> serde_json::Value {
    match parse_yaml(entry) {
        Some(parsed) => json_of(&parsed),
        None => value(entry).text.into(),
    }
}

fn json_of(yaml: &Yaml<'_>) -> serde_json::Value {
    match yaml {
        Yaml::Value(Scalar::String(text)) => (**text).into(),
        Yaml::Value(Scalar::Boolean(truth)) => (*truth).into(),
        Yaml::Value(Scalar::Integer(number)) => (*number).into(),
        Yaml::Value(Scalar::FloatingPoint(number)) => number.into_inner().into(),
        Yaml::Sequence(items) => items.iter().map(json_of).collect(),
        Yaml::Mapping(entries) => entries
            .iter()
            .filter_map(|(key, value)| Some((list_item(key)?, json_of(value))))
            .collect(),
        _ => serde_json::Value::Null,
    }
}

/// The value of the one key in `entry`.
pub fn parse_yaml(entry: &str) -> Option<Yaml<'_>> {
    // The parser recurses, and each of these marks can open a level.
    const MAX_MARKS_IN_LINE: usize = 100;
    let is_too_deep = |line: &str| {
        let marks = line.len() - line.trim_start_matches([' ', '-', '?', ':']).len();
        marks > MAX_MARKS_IN_LINE
    };
    if lines(entry).any(is_too_deep) {
        return None;
    }
    let document = Yaml::load_from_str(entry).ok()?.into_iter().next()?;
    let (_, value) = document.into_mapping()?.into_iter().next()?;
    Some(value)
}

fn list_item(item: &Yaml<'_>) -> Option<String> {
    match item {
        Yaml::Value(Scalar::String(text)) => non_empty(text),
        Yaml::Value(Scalar::Integer(number)) => Some(number.to_string()),
        _ => None,
    }
}

/// The line that gives `key` this value, without its end.
pub fn line(key: &str, value: &str) -> String {
    format!("{key}: {}", quoted_if_needed(value))
}

fn quoted_if_needed(value: &str) -> String {
    let entry = format!("key: {value}");
    let reads_back = parse_yaml(&entry).is_some_and(|read| read.as_str() == Some(value));
    if reads_back && !value.contains(char::is_control) {
        return value.into();
    }
    // A JSON string is a YAML string too.
    serde_json::Value::from(value).to_string()
}

fn split_at_colon(line: &str) -> Option<(&str, &str)> {
    line.split_once(": ")
        .or_else(|| Some((line.strip_suffix(':')?, "")))
}
