//! Reads `prd.json` in the shapes that people write, and chooses the next story.

pub mod edits;
mod fields;
mod json;

pub use fields::{DEPENDENCY_KEYS, rank};
pub use json::parse_json;

use super::{Story, story};
use crate::diagnostic::{Diagnostic, Result, Rule};
use serde_json::Value;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const STORY_LISTS: [&str; 5] = [
    "userStories",
    "user_stories",
    "stories",
    "tasks",
    "features",
];
const STORY_GROUPS: [&str; 3] = ["phases", "epics", "milestones"];

#[derive(Clone, Debug)]
pub struct Prd {
    pub path: PathBuf,
    pub branch: Option<String>,
    /// Never empty.
    pub stories: Vec<Story>,
    pub json: Value,
}

impl Prd {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&super::read(path)?, path)
    }

    /// `path` is only for messages.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let json = parse_json(text, path)?;
        let lines = json::ObjectLines::new(&json, text);
        let mut stories: Vec<Story> = Vec::new();
        for (index, value) in stories_in(&json).into_iter().enumerate() {
            let Value::Object(fields) = value else {
                let message = format!("story {} is not an object", index + 1);
                return Err(Diagnostic::error(Rule::InvalidPrd, message)
                    .at(path, stories.last().map_or(1, |story| story.line))
                    .help(r#"write it as {"id": "US-001", "title": "…", "passes": false}"#));
            };
            stories.push(Story::from_json(fields, index, lines.of(value)));
        }
        if stories.is_empty() {
            let help = "list them under `userStories`, \
                        or write them in Markdown and run `ralph prd FILE`";
            let error = Diagnostic::error(Rule::NoStories, "this PRD has no stories");
            return Err(error.at(path, 1).help(help));
        }
        story::complete(&mut stories);
        Ok(Self {
            path: path.into(),
            branch: branch_of(&json),
            stories,
            json,
        })
    }

    pub fn open(&self) -> impl Iterator<Item = &Story> {
        self.stories.iter().filter(|story| !story.is_ticked)
    }

    /// The open stories that wait for no open story, by priority and then by position. Blocked
    /// ones are among them.
    pub fn ready(&self) -> Vec<&Story> {
        let open: HashSet<&str> = self.open().map(|story| story.id.as_str()).collect();
        let waits = |story: &Story| story.depends_on.iter().any(|id| open.contains(id.as_str()));
        let mut ready: Vec<&Story> = self.open().filter(|story| !waits(story)).collect();
        ready.sort_by(|a, b| a.priority.total_cmp(&b.priority));
        ready
    }
}

pub fn branch_of(json: &Value) -> Option<String> {
    let fields = json.as_object()?;
    json::first_text(fields, &["branchName", "branch_name"])
        .or_else(|| fields.values().find_map(branch_of))
}

/// The stories of a list, of groups such as phases, or of the objects that wrap either.
pub fn stories_in(json: &Value) -> Vec<&Value> {
    let list_under = |key: &&str| {
        let items = json.get(key)?.as_array()?;
        items.iter().any(Value::is_object).then_some(items)
    };
    if let Some(stories) = json.as_array() {
        return stories.iter().collect();
    }
    if let Some(stories) = STORY_LISTS.iter().find_map(list_under) {
        return stories.iter().collect();
    }
    if let Some(groups) = STORY_GROUPS.iter().find_map(list_under) {
        return groups.iter().flat_map(stories_in).collect();
    }
    let Some(wrapper) = json.as_object() else {
        return Vec::new();
    };
    let inner_objects = wrapper.values().filter(|inner| inner.is_object());
    inner_objects.flat_map(stories_in).collect()
}

#[cfg(test)]
mod tests;
