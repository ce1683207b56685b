//! A PRD's story or a plan's task. The loop treats both alike.

use super::hash::{self, Id};
use super::proof;
use crate::diagnostic::harmless;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::HashMap;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Story {
    /// Such as `US-001`, `T014` or `2.3`. One that has none goes by its title.
    pub id: String,
    /// It may be empty.
    pub title: String,
    /// "US-001 Add a task", for people and prompts. No two of one list have the same.
    pub name: String,
    /// The hash of its name, by which the judge's memory knows it.
    pub key: Id,
    pub description: String,
    /// As written, each with its proof if it has one.
    pub criteria: Vec<String>,
    /// The same without proofs and line breaks. A story that has none is its own criterion.
    pub wording: Vec<String>,
    pub proofs: Vec<String>,
    /// Patterns of the tests and settings whose expectations its work may change.
    pub may_change: Vec<String>,
    pub is_ticked: bool,
    /// Set if it is marked as blocked: the reason, which may be empty.
    pub blocked: Option<String>,
    /// It stands under a heading such as "Later".
    pub is_put_off: bool,
    pub depends_on: Vec<String>,
    /// Lower comes first. Equals go in the order of their list.
    #[serde(skip)]
    pub priority: f64,
    pub line: usize,
    /// Every key of a PRD's story, as written.
    #[serde(skip)]
    pub fields: Map<String, Value>,
}

/// Works out each story's name, key and wording from what a reader has filled in.
pub(super) fn complete(stories: &mut [Story]) {
    // "Add tests" may stand under every heading of a plan.
    let mut seen: HashMap<String, usize> = HashMap::new();
    for story in stories {
        let mut name = story.id.clone();
        if !story.title.is_empty() && story.title != story.id {
            name += &format!(" {}", story.title);
        }
        story.wording = story.criteria.iter().map(|text| words(text)).collect();
        story.wording.retain(|criterion| !criterion.is_empty());
        if story.wording.is_empty() {
            story.wording.push(words(&name));
        }
        story.name = harmless(&name);
        let times = seen.entry(name).or_default();
        *times += 1;
        if *times > 1 {
            story.name += &format!(" ({times})");
        }
        story.key = hash::of(&story.name);
    }
}

/// A criterion without its proof, and however it was wrapped.
pub fn words(criterion: &str) -> String {
    let words: Vec<&str> = proof::without(criterion).split_whitespace().collect();
    words.join(" ").trim_end_matches('.').into()
}
