//! Reads front matter in TOML, as Hugo and Zola write it.

use super::{Entry, Value, lines, non_empty};
use std::ops::Range;
use toml_edit::Document;

/// The outermost keys that have a value. None unless the header is TOML.
pub fn entries(text: &str, inside: Range<usize>) -> Option<Vec<Entry>> {
    let header = &text[inside.clone()];
    let document = Document::parse(header).ok()?;
    let mut line_ends = Vec::new();
    for line in lines(header) {
        line_ends.push(line_ends.last().unwrap_or(&0) + line.len());
    }
    let line_at = |offset: usize| line_ends.partition_point(|&end| end <= offset);
    let mut entries = Vec::new();
    for (key, item) in document.iter() {
        let Some(value) = item.as_value() else {
            continue;
        };
        let bytes = value.span()?;
        let (first, last) = (line_at(bytes.start), line_at(bytes.end - 1));
        let start = first.checked_sub(1).map_or(0, |before| line_ends[before]);
        entries.push(Entry {
            key: key.into(),
            line: first + 2,
            bytes: inside.start + start..inside.start + line_ends[last],
        });
    }
    Some(entries)
}

/// `entry` holds one key and its value.
pub fn value(entry: &str) -> Value {
    let table: toml::Table = entry.parse().unwrap_or_default();
    let mut value = Value::default();
    match table.values().next() {
        Some(toml::Value::String(text)) => value.text = non_empty(text.trim()),
        Some(toml::Value::Array(items)) => {
            let texts = items.iter().filter_map(toml::Value::as_str);
            value.list = Some(texts.map(String::from).collect());
        }
        Some(toml::Value::Table(_)) | None => {}
        Some(other) => value.text = Some(other.to_string()),
    }
    value
}

/// A date becomes its text, as it does in YAML.
pub fn as_json(table: toml::Table) -> serde_json::Map<String, serde_json::Value> {
    let entries = table.into_iter();
    entries.map(|(key, value)| (key, json_of(value))).collect()
}

fn json_of(value: toml::Value) -> serde_json::Value {
    match value {
        toml::Value::Table(table) => as_json(table).into(),
        toml::Value::Array(items) => items.into_iter().map(json_of).collect(),
        toml::Value::Datetime(date) => date.to_string().into(),
        other => serde_json::json!(other),
    }
}

/// The line that gives `key` this value, without its end.
pub fn line(key: &str, value: &str) -> String {
    format!("{key} = {}", toml_edit::Value::from(value))
}
