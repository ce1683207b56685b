//! Reads one story of a PRD, under the names that different tools give its keys.

use super::json::{first, first_text, texts};
use crate::loops::project::{Story, checks, proof};
use serde_json::{Map, Value};

const TITLE: [&str; 5] = ["title", "name", "description", "story", "task"];
const CRITERIA: [&str; 6] = [
    "acceptanceCriteria",
    "acceptance_criteria",
    "acceptance",
    "criteria",
    "steps",
    "assertions",
];
const COMMANDS: [&str; 2] = ["validationCommands", "validation_commands"];
pub const DEPENDENCY_KEYS: [&str; 3] = ["dependsOn", "depends_on", "dependencies"];
const DONE: [&str; 5] = ["passes", "complete", "completed", "done", "status"];
const DONE_WORDS: [&str; 5] = ["true", "done", "complete", "completed", "passed"];

impl Story {
    pub(super) fn from_json(fields: &Map<String, Value>, index: usize, line: usize) -> Self {
        let title = first_text(fields, &TITLE);
        let id = first_text(fields, &["id"]).or(title.clone());
        let criteria = criteria(fields);
        let priority = first_text(fields, &["priority"]).and_then(|word| rank(&word));
        let state = first_text(fields, &DONE).unwrap_or_default().to_lowercase();
        Self {
            id: id.unwrap_or_else(|| format!("story {}", index + 1)),
            title: title.unwrap_or_default(),
            proofs: proofs(&criteria, fields),
            may_change: proof::may_change_in_lines(&criteria.join("\n")),
            criteria,
            priority: priority.unwrap_or(f64::INFINITY),
            is_ticked: DONE_WORDS.contains(&state.as_str()),
            blocked: blocked(fields),
            depends_on: list(fields, &DEPENDENCY_KEYS, &["id", "text", "description"]),
            line,
            description: first_text(fields, &["description"]).unwrap_or_default(),
            fields: fields.clone(),
            ..Self::default()
        }
    }

    /// Whether it is the one that `init` writes, to be filled in.
    pub fn is_example(&self) -> bool {
        let is_blank = |criterion: &String| checks::is_placeholder(criterion);
        self.title.starts_with("[your ") && self.criteria.iter().all(is_blank)
    }

    /// Its `validationCommands`.
    pub fn commands(&self) -> Vec<String> {
        commands(&self.fields)
    }
}

fn list(fields: &Map<String, Value>, keys: &[&str], inner_keys: &[&str]) -> Vec<String> {
    first(fields, keys).map_or_else(Vec::new, |value| texts(value, inner_keys))
}

/// The story's own, else those one level down, as in `test.assertions`.
fn criteria(fields: &Map<String, Value>) -> Vec<String> {
    let nested = fields.values().filter_map(Value::as_object);
    for holder in std::iter::once(fields).chain(nested) {
        let found = list(
            holder,
            &CRITERIA,
            &["text", "description", "criterion", "id"],
        );
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

fn commands(fields: &Map<String, Value>) -> Vec<String> {
    list(fields, &COMMANDS, &["command", "cmd", "run"])
}

fn proofs(criteria: &[String], fields: &Map<String, Value>) -> Vec<String> {
    let of_criteria = criteria.iter().flat_map(|text| proof::in_lines(text));
    let mut proofs = Vec::new();
    for command in of_criteria.chain(commands(fields)) {
        if !checks::is_placeholder(&command) && !proofs.contains(&command) {
            proofs.push(command);
        }
    }
    proofs
}

fn blocked(fields: &Map<String, Value>) -> Option<String> {
    let mark = first_text(fields, &["blocked"]).unwrap_or_default();
    let status = first_text(fields, &["status"]).unwrap_or_default();
    match mark.to_lowercase().as_str() {
        "true" | "yes" | "1" => {}
        _ if status.eq_ignore_ascii_case("blocked") => {}
        "" | "false" | "no" | "0" | "none" => return None,
        _ => return Some(mark),
    }
    let reason = first_text(fields, &["blockedReason", "blocked_reason", "notes"]);
    Some(reason.unwrap_or_default())
}

/// A number, `P1`, or a word.
pub fn rank(priority: &str) -> Option<f64> {
    let priority = priority.to_lowercase();
    let number = match priority.split([' ', '-', '_']).next()? {
        "critical" | "urgent" | "highest" | "blocker" => "0",
        "high" | "must" => "1",
        "medium" | "normal" | "should" => "2",
        "low" | "could" => "3",
        "lowest" => "4",
        // It starts with a minus sign.
        "" => &priority,
        word => word.trim_start_matches('p'),
    };
    number.parse().ok().filter(|rank: &f64| rank.is_finite())
}
