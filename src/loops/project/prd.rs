//! Reads `prd.json` in the shapes that people write, and chooses the next story.

use crate::diagnostic::{Diagnostic, Result, Rule};
use serde_json::{Map, Value};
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
const CRITERIA: [&str; 5] = [
    "acceptanceCriteria",
    "acceptance_criteria",
    "acceptance",
    "criteria",
    "steps",
];
const DEPENDENCIES: [&str; 3] = ["dependsOn", "depends_on", "dependencies"];
const DONE: [&str; 5] = ["passes", "complete", "completed", "done", "status"];

#[derive(Clone, Debug)]
pub struct Story {
    /// The `id`, else the title, else the position. It names the story from one iteration to the next.
    pub id: String,
    /// The `title`, else the description; may be empty.
    pub title: String,
    pub criteria: Vec<String>,
    /// Lower comes first.
    pub priority: f64,
    pub done: bool,
    pub depends_on: Vec<String>,
    pub line: usize,
    /// Every key, as written.
    pub fields: Map<String, Value>,
}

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

    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let json = parse_json(text, path)?;
        let mut found = Vec::new();
        collect_stories(&json, &mut found);
        if found.is_empty() {
            return Err(Diagnostic::error(Rule::NoStories, "this PRD has no stories")
                .at(path, 1)
                .help("list them under `userStories`, or write them in Markdown and run `ralph prd FILE`"));
        }
        let mut objects = Vec::new();
        collect_objects(&json, &mut objects);
        // Objects open in the text in the order in which a walk meets them.
        let lines: std::collections::HashMap<_, _> =
            objects.into_iter().zip(object_lines(text)).collect();
        let mut stories = Vec::new();
        for (index, value) in found.into_iter().enumerate() {
            let Value::Object(fields) = value else {
                return Err(Diagnostic::error(
                    Rule::InvalidPrd,
                    format!("story {} is not an object", index + 1),
                )
                .at(path, stories.last().map_or(1, |story: &Story| story.line))
                .help(r#"write it as {"id": "US-001", "title": "…", "passes": false}"#));
            };
            let line = lines.get(&std::ptr::from_ref(value)).copied().unwrap_or(1);
            stories.push(Story::new(fields, index, line));
        }
        Ok(Self {
            path: path.into(),
            branch: branch_of(&json),
            stories,
            json,
        })
    }

    pub fn open(&self) -> impl Iterator<Item = &Story> {
        self.stories.iter().filter(|story| !story.done)
    }

    /// The open story of highest priority that waits for no open story; of equals, the first.
    /// `None` with stories still open means a dependency cycle.
    pub fn next(&self) -> Option<&Story> {
        let open: HashSet<&str> = self.open().map(|story| story.id.as_str()).collect();
        let ready = self
            .open()
            .filter(|story| !story.depends_on.iter().any(|id| open.contains(id.as_str())));
        ready.min_by(|a, b| a.priority.total_cmp(&b.priority))
    }
}

impl Story {
    fn new(fields: &Map<String, Value>, index: usize, line: usize) -> Self {
        let first = |keys: &[&str]| {
            keys.iter()
                .find_map(|key| fields.get(*key).filter(|v| !v.is_null()))
        };
        let text = |keys: &[&str]| keys.iter().find_map(|key| scalar(fields.get(*key)?));
        let title = text(&["title", "name", "description", "story", "task"]);
        Self {
            id: text(&["id"])
                .or(title.clone())
                .unwrap_or_else(|| format!("story {}", index + 1)),
            title: title.unwrap_or_default(),
            criteria: first(&CRITERIA).map(strings).unwrap_or_default(),
            priority: text(&["priority"])
                .and_then(|word| rank(&word))
                .unwrap_or(f64::INFINITY),
            done: first(&DONE).and_then(scalar).is_some_and(|word| {
                matches!(
                    &*word.to_lowercase(),
                    "true" | "done" | "complete" | "completed" | "passed"
                )
            }),
            depends_on: first(&DEPENDENCIES).map(strings).unwrap_or_default(),
            line,
            fields: fields.clone(),
        }
    }

    /// "US-001 Add a task", for people and prompts.
    pub fn name(&self) -> String {
        if self.title.is_empty() || self.title == self.id {
            self.id.clone()
        } else {
            format!("{} {}", self.id, self.title)
        }
    }
}

pub fn parse_json(text: &str, path: &Path) -> Result<Value> {
    serde_json::from_str(text).map_err(|error| {
        let help = if error.to_string().starts_with("recursion limit") {
            "keep the nesting under 128 levels"
        } else {
            "correct the JSON there: it allows no comments, and no comma before `]` or `}`"
        };
        Diagnostic::error(Rule::InvalidJson, format!("invalid JSON: {error}"))
            .at(path, error.line())
            .help(help)
    })
}

pub fn branch_of(json: &Value) -> Option<String> {
    let fields = json.as_object()?;
    let own = ["branchName", "branch_name"]
        .iter()
        .find_map(|key| scalar(fields.get(*key)?));
    own.or_else(|| fields.values().find_map(branch_of))
}

pub fn holds_stories(json: &Value) -> bool {
    let mut found = Vec::new();
    collect_stories(json, &mut found);
    !found.is_empty()
}

fn collect_stories<'a>(json: &'a Value, found: &mut Vec<&'a Value>) {
    let list = |key: &&str| {
        json.get(key)?
            .as_array()
            .filter(|items| items.iter().any(Value::is_object))
    };
    if let Some(stories) = json
        .as_array()
        .or_else(|| STORY_LISTS.iter().find_map(list))
    {
        found.extend(stories);
    } else if let Some(groups) = STORY_GROUPS.iter().find_map(list) {
        groups
            .iter()
            .for_each(|group| collect_stories(group, found));
    } else if let Some(wrapper) = json.as_object() {
        wrapper
            .values()
            .filter(|inner| inner.is_object())
            .for_each(|inner| collect_stories(inner, found));
    }
}

fn collect_objects(json: &Value, found: &mut Vec<*const Value>) {
    match json {
        Value::Object(fields) => {
            found.push(json);
            fields
                .values()
                .for_each(|inner| collect_objects(inner, found));
        }
        Value::Array(items) => items.iter().for_each(|inner| collect_objects(inner, found)),
        _ => {}
    }
}

/// The line of each `{` in valid JSON, because serde_json keeps no positions.
fn object_lines(text: &str) -> Vec<usize> {
    let (mut lines, mut line, mut quoted) = (Vec::new(), 1, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\n' => line += 1,
            b'\\' => _ = bytes.next(),
            b'"' => quoted = !quoted,
            b'{' if !quoted => lines.push(line),
            _ => {}
        }
    }
    lines
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A list of words or of objects, or a single one.
fn strings(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => {
            let named = ["text", "description", "criterion", "id"]
                .iter()
                .find_map(|key| fields.get(*key));
            named.map_or_else(|| fields.values().flat_map(strings).collect(), strings)
        }
        _ => scalar(value).into_iter().collect(),
    }
}

/// A number, `P1`, or a word.
pub fn rank(priority: &str) -> Option<f64> {
    let word = priority.to_lowercase();
    match word.split([' ', '-', '_']).next()? {
        "critical" | "urgent" | "highest" | "blocker" => Some(0.0),
        "high" | "must" => Some(1.0),
        "medium" | "normal" | "should" => Some(2.0),
        "low" | "could" => Some(3.0),
        "lowest" => Some(4.0),
        "" => word.parse().ok(),
        first => first
            .trim_start_matches('p')
            .parse()
            .ok()
            .filter(|rank: &f64| rank.is_finite()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Prd> {
        Prd::parse(text, Path::new("prd.json"))
    }

    #[test]
    fn every_shape_gives_the_same_stories() {
        let pairs = [
            r#"{"id":"a","passes":true},{"id":"b","passes":false,"acceptanceCriteria":["x"]}"#,
            r#"{"title":"a","complete":true},{"title":"b","acceptance_criteria":[{"text":"x"}]}"#,
            r#"{"id":"a","status":"Completed"},{"id":"b","status":"pending","acceptance":"x"}"#,
            r#"{"description":"a","status":"done"},{"description":"b","steps":["x"]}"#,
        ];
        let shapes = [
            r#"{"userStories":[@]}"#,
            r#"{"features":["fast"],"stories":[@]}"#,
            r#"{"tasks":[@]}"#,
            r#"{"phases":[{"tasks":[]},{"tasks":[@]}]}"#,
            r#"{"meta":{"tags":["t"]},"prd":{"userStories":[@]}}"#,
            "[@]",
        ];
        for text in shapes
            .iter()
            .flat_map(|shape| pairs.map(|pair| shape.replace('@', pair)))
        {
            let prd = parse(&text).unwrap();
            let seen: Vec<_> = prd
                .stories
                .iter()
                .map(|s| (&*s.id, s.done, s.criteria.join("")))
                .collect();
            assert_eq!(
                seen,
                [("a", true, String::new()), ("b", false, "x".into())],
                "{text}"
            );
        }
    }

    #[test]
    fn stories_come_by_priority_then_position_once_their_dependencies_pass() {
        let mut prd = parse(
            r#"[{"id":"none"},{"id":"low","priority":"low"},{"id":"waits","priority":0,"dependsOn":[7]},
                {"id":7,"priority":"P2"},{"id":"tie","priority":2},{"id":"high","priority":"High"}]"#,
        )
        .unwrap();
        let mut order = Vec::new();
        while let Some(id) = prd.next().map(|story| story.id.clone()) {
            prd.stories
                .iter_mut()
                .find(|story| story.id == id)
                .unwrap()
                .done = true;
            order.push(id);
        }
        assert_eq!(order, ["high", "7", "waits", "tie", "low", "none"]);
    }

    #[test]
    fn a_story_knows_its_line() {
        let prd =
            parse("{\"note\":\"\\\"{\",\"meta\":{},\n\"tasks\":[\n{\"x\":{}},\n\n{}]}").unwrap();
        assert_eq!(
            prd.stories
                .iter()
                .map(|story| story.line)
                .collect::<Vec<_>>(),
            [3, 5]
        );
    }

    #[test]
    fn no_stories_is_an_error_and_bad_json_has_a_place() {
        for text in ["{}", "[]", r#"{"userStories":[]}"#, "7"] {
            assert_eq!(parse(text).unwrap_err().rule, Rule::NoStories, "{text}");
        }
        let error = parse("[\n{},\n]").unwrap_err();
        assert_eq!(
            (error.line, &*error.message),
            (Some(3), "invalid JSON: trailing comma at line 3 column 1")
        );
        assert_eq!(
            parse(&"[".repeat(500)).unwrap_err().help.unwrap(),
            "keep the nesting under 128 levels".into()
        );
    }
}
