//! JSON as people write it: errors in plain words, lines for objects, and loosely typed values.

use crate::diagnostic::{Diagnostic, Result, Rule};
use serde_json::{Map, Value};
use std::collections::HashMap;
use std::path::Path;

pub fn parse_json(text: &str, path: &Path) -> Result<Value> {
    serde_json::from_str(text).map_err(|error| explain(&error, text, path))
}

fn explain(error: &serde_json::Error, text: &str, path: &Path) -> Diagnostic {
    let invalid = |message: String, line: usize, help: &str| {
        Diagnostic::error(Rule::InvalidJson, message)
            .at(path, line)
            .help(help)
    };
    let is_fence = |line: &str| line.trim().starts_with("```") || line.trim().starts_with("~~~");
    if let Some(index) = text.lines().position(is_fence) {
        let message = "invalid JSON: it stands inside a Markdown fence".into();
        let help = "delete the fence's two lines, and any text outside them";
        return invalid(message, index + 1, help);
    }
    if let Some(line) = crate::loops::project::conflict_line(text) {
        let message = "invalid JSON: it holds an unresolved merge conflict".into();
        return invalid(message, line, "keep one side, and delete the markers");
    }
    let help = if error.to_string().starts_with("recursion limit") {
        "keep the nesting under 128 levels"
    } else if text.trim().is_empty() {
        "the file is empty: restore it from git, or write it again"
    } else if error.is_eof() {
        "the file ends too soon: close what is open, or restore it from git"
    } else if !text.trim_start().starts_with(['{', '[', '/']) {
        "JSON starts with `{`. To convert a PRD that is in Markdown, run `ralph prd FILE`"
    } else {
        "correct the JSON there: it allows no comments, and no comma before `]` or `}`"
    };
    invalid(format!("invalid JSON: {error}"), error.line(), help)
}

/// The line on which each object opens, because serde_json keeps no positions.
pub struct ObjectLines(HashMap<*const Value, usize>);

impl ObjectLines {
    pub fn new(json: &Value, text: &str) -> Self {
        let mut objects = Vec::new();
        collect_objects(json, &mut objects);
        // Objects open in the text in the order in which a walk meets them.
        Self(objects.into_iter().zip(brace_lines(text)).collect())
    }

    pub fn of(&self, object: &Value) -> usize {
        let address = std::ptr::from_ref(object);
        self.0.get(&address).copied().unwrap_or(1)
    }
}

fn collect_objects(json: &Value, found: &mut Vec<*const Value>) {
    if let Value::Object(fields) = json {
        found.push(json);
        for inner in fields.values() {
            collect_objects(inner, found);
        }
    } else if let Value::Array(items) = json {
        for inner in items {
            collect_objects(inner, found);
        }
    }
}

/// The line of each `{` outside a string.
fn brace_lines(text: &str) -> Vec<usize> {
    let mut lines = Vec::new();
    let mut line = 1;
    let mut in_string = false;
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\n' => line += 1,
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'{' if !in_string => lines.push(line),
            _ => {}
        }
    }
    lines
}

/// The first of `keys` that is set.
pub fn first<'a>(fields: &'a Map<String, Value>, keys: &[&str]) -> Option<&'a Value> {
    let mut values = keys.iter().filter_map(|key| fields.get(*key));
    values.find(|value| !value.is_null())
}

/// The first of `keys` that holds words, a number or a truth value.
pub fn first_text(fields: &Map<String, Value>, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| text(fields.get(*key)?))
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.trim().is_empty() => Some(text.trim().into()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A list of words or of objects, or a single one. An object is read by the first of `keys`.
pub fn texts(value: &Value, keys: &[&str]) -> Vec<String> {
    let of_inner = |inner| texts(inner, keys);
    match value {
        Value::Array(items) => items.iter().flat_map(of_inner).collect(),
        Value::Object(fields) => match first(fields, keys) {
            Some(named) => of_inner(named),
            None => fields.values().flat_map(of_inner).collect(),
        },
        _ => text(value).into_iter().collect(),
    }
}
