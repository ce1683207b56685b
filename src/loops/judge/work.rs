//! A PRD's stories and a plan's tasks, in the one shape in which the judge sees both.

use super::hash::{self, Id};
use super::paths;
use crate::loops::agents::stream::clean;
use crate::loops::project::plan::{Plan, Task};
use crate::loops::project::prd::{Prd, Story};
use crate::loops::project::proof;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::Path;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Item {
    /// The hash of its name, by which the memory knows it.
    pub key: Id,
    pub id: String,
    /// "US-001 Add a task".
    pub name: String,
    pub description: String,
    /// Without their proofs. An item that lists none is its own criterion.
    pub criteria: Vec<String>,
    pub proofs: Vec<String>,
    /// Patterns of the tests and settings whose expectations it may change.
    pub may_change: Vec<String>,
    pub is_ticked: bool,
    /// The reason, which may be empty.
    pub blocked: Option<String>,
    pub depends_on: Vec<String>,
    #[serde(skip)]
    pub priority: f64,
    /// A task under a heading such as "Later".
    pub is_put_off: bool,
}

/// Nothing, if the text is neither a PRD nor a plan.
pub fn items(path: &str, text: &str) -> Vec<Item> {
    let mut items = parse(path, text);
    // "Add tests" may stand under every heading of a plan.
    let mut seen: HashMap<String, usize> = HashMap::new();
    for item in &mut items {
        let times = seen.entry(item.name.clone()).or_default();
        *times += 1;
        if *times > 1 {
            item.name += &format!(" ({times})");
        }
        item.key = hash::of(&item.name);
    }
    items
}

fn parse(path: &str, text: &str) -> Vec<Item> {
    if !paths::ending(path).eq_ignore_ascii_case("md") {
        let stories = Prd::parse(text, Path::new(path)).map(|prd| prd.stories);
        return stories.unwrap_or_default().iter().map(of_story).collect();
    }
    let Some(plan) = Plan::parse(text) else {
        return Vec::new();
    };
    let tasks = plan.tasks.iter().map(|task| of_task(task, false));
    let later = plan.later.iter().map(|task| of_task(task, true));
    tasks.chain(later).collect()
}

fn of_story(story: &Story) -> Item {
    let mut criteria: Vec<String> = story.criteria.iter().map(|text| words(text)).collect();
    criteria.retain(|criterion| !criterion.is_empty());
    if criteria.is_empty() {
        criteria.push(words(&story.name()));
    }
    let description = story.fields.get("description");
    let description = description.and_then(|value| value.as_str());
    Item {
        id: story.id.clone(),
        name: clean(&story.name()),
        description: description.unwrap_or_default().into(),
        criteria,
        proofs: story.proofs.clone(),
        may_change: story.may_change.clone(),
        is_ticked: story.done,
        blocked: story.blocked.clone(),
        depends_on: story.depends_on.clone(),
        priority: story.priority,
        ..Item::default()
    }
}

fn of_task(task: &Task, is_put_off: bool) -> Item {
    Item {
        id: task.title.trim_end_matches('.').into(),
        name: clean(task.title.trim_end_matches('.')),
        criteria: vec![words(&task.text)],
        proofs: task.proofs.clone(),
        may_change: task.may_change.clone(),
        is_ticked: task.done,
        is_put_off,
        ..Item::default()
    }
}

/// A criterion without its proof, and however it was wrapped.
pub fn words(criterion: &str) -> String {
    let words: Vec<&str> = proof::without(criterion).split_whitespace().collect();
    words.join(" ").trim_end_matches('.').into()
}
