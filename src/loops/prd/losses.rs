//! Says what the earlier `prd.json` holds and the new one does not.
//!
//! Nobody can tell whether it was typed into `prd.json` or deleted from the Markdown, so any of it
//! is reason to keep a copy.

use super::dependencies::renumbered;
use super::pairing::{Pair, is_among};
use crate::diagnostic::{Diagnostic, Rule};
use crate::loops::project::Story;
use crate::loops::project::prd::DEPENDENCY_KEYS;
use serde_json::{Map, Value};

/// Whether all that `old` says is still in `new`.
pub fn is_kept(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Null, _) => true,
        (Value::String(old), Value::String(new)) => new.contains(old.as_str()),
        (Value::Array(old), Value::Array(new)) => {
            let is_in_new = |item| new.iter().any(|other| is_kept(item, other));
            old.iter().all(is_in_new)
        }
        (Value::Object(old), _) => old.iter().all(|(key, value)| is_kept(value, &new[key])),
        (Value::Array(old), _) => old.is_empty(),
        _ => old == new,
    }
}

/// `position` counts from 1, and is the priority of a story that states none.
pub fn story_is_kept(old: &Story, position: usize, new: &Map<String, Value>) -> bool {
    old.fields.iter().all(|(key, value)| {
        let is_derived = key == "id"
            || DEPENDENCY_KEYS.contains(&key.as_str())
            || key == "priority" && *value == position;
        is_derived || is_kept(value, new.get(key).unwrap_or(&Value::Null))
    })
}

pub fn dropped_story(old: &Story) -> Diagnostic {
    let message = format!("{} is not in the Markdown, so it was removed", old.name);
    Diagnostic::warning(Rule::DroppedStory, message)
}

pub fn hidden_story(heading: &str) -> Diagnostic {
    let message = format!("\"{heading}\" is no story, since it stands inside code or HTML");
    Diagnostic::warning(Rule::DroppedStory, message)
        .help("close the fence or comment that opens here, or leave a blank line after the tag")
}

pub fn dropped_criteria(pair: &Pair<'_>) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for criterion in pair.old.iter().flat_map(|old| &old.criteria) {
        if !is_among(criterion, &pair.new.criteria) {
            warnings.push(dropped(pair, &format!("the criterion \"{criterion}\"")));
        }
    }
    warnings
}

pub fn dropped_proofs(pair: &Pair<'_>, proofs: &[String]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for proof in pair.old.iter().flat_map(|old| &old.proofs) {
        if !proofs.contains(proof) {
            warnings.push(dropped(pair, &format!("the proof `{proof}`")));
        }
    }
    warnings
}

pub fn dropped_dependencies(
    pair: &Pair<'_>,
    pairs: &[Pair<'_>],
    depends_on: &[String],
) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for old_id in pair.old.iter().flat_map(|old| &old.depends_on) {
        let id = renumbered(old_id, pairs).unwrap_or(old_id);
        if depends_on.iter().any(|kept| kept == id) {
            continue;
        }
        let mut warning = dropped(pair, &format!("the dependency on {id}"));
        if depends_on.contains(old_id) {
            let cause = format!("that story was {old_id}, and \"Depends on\" still says so");
            warning = warning
                .detail(cause)
                .help(format!("if you mean it, write {id} there"));
        }
        warnings.push(warning);
    }
    warnings
}

fn dropped(pair: &Pair<'_>, what: &str) -> Diagnostic {
    let message = format!("{} lost {what}, which is not in the Markdown", pair.id);
    Diagnostic::warning(Rule::DroppedText, message)
        .help("if you still want it, write it in the Markdown and convert again")
}
