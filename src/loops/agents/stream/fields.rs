//! Reads the fields of an event leniently: a missing one is empty, never an error.

use serde_json::Value;

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

pub fn dollars(value: &Value) -> Option<f64> {
    value.as_f64().filter(|cost| *cost >= 0.0)
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The reason for a failure, from the first of the fields that gives one.
pub fn first_text<'a>(candidates: &[&'a Value]) -> &'a str {
    candidates
        .iter()
        .map(|value| text(value))
        .find(|text| !text.is_empty())
        .unwrap_or("no reason given")
}
