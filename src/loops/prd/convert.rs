//! Builds `prd.json` from a Markdown PRD, keeping what an earlier `prd.json` has recorded.

use super::markdown::{self, Document};
use super::pairing::{self, Pair};
use super::record::{Stated, StatedStory};
use super::{dependencies, losses};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::project::Story;
use crate::loops::project::prd::{self, DEPENDENCY_KEYS, Prd};
use crate::loops::project::proof;
use serde_json::{Map, Value, json};
use std::path::Path;

const STORIES: &str = "userStories";
const COMMANDS: &str = "validationCommands";

#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    pub prd: &'a Prd,
    /// What the Markdown stated then, if that is known.
    pub stated: Option<&'a Stated>,
}

#[derive(Default)]
pub struct Converted {
    pub json: Value,
    /// Whether this is the earlier PRD brought up to date, and not one for another feature.
    pub continues: bool,
    /// Whether anything of the PRD that it continues is gone.
    pub loses: bool,
    pub warnings: Vec<Diagnostic>,
    pub stated: Stated,
}

pub fn convert(markdown: &str, source: &Path, earlier: Option<Earlier<'_>>) -> Result<Converted> {
    let file_name = source.file_stem().unwrap_or_default().to_string_lossy();
    let document = markdown::parse(markdown, &file_name);
    if document.stories.is_empty() {
        let help = "give each story a heading such as `### US-001: Add a task`, \
                    with its acceptance criteria as a list";
        let error = Diagnostic::error(Rule::NoStories, "found no stories");
        return Err(error.at(source, 1).help(help));
    }
    let earlier = earlier.filter(|earlier| pairing::same_feature(&document, earlier.prd));
    let old_stories = earlier.map_or(&[][..], |earlier| &earlier.prd.stories);
    let pairs = pairing::pair_up(&document.stories, old_stories, source)?;
    let mut conversion = Conversion {
        source,
        earlier,
        pairs: &pairs,
        result: Converted::default(),
    };

    for hidden in &document.hidden_stories {
        let warning = losses::hidden_story(&hidden.heading).at(source, hidden.line);
        conversion.result.warnings.push(warning);
    }

    // Stories with no priority come in their order, after those that have one.
    let priorities = document.stories.iter().filter_map(|story| story.priority);
    let mut next_priority = priorities.fold(0.0, f64::max);
    let mut stories = Vec::new();
    for pair in &pairs {
        next_priority += 1.0;
        stories.push(conversion.story(pair, pair.new.priority.unwrap_or(next_priority)));
    }
    for (index, old) in old_stories.iter().enumerate() {
        let Some(now) = pairs.iter().position(|pair| pair.continues(old)) else {
            let warning = losses::dropped_story(old).in_file(source);
            conversion.result.warnings.push(warning);
            conversion.result.loses = true;
            continue;
        };
        conversion.result.loses |= !losses::story_is_kept(old, index + 1, &stories[now]);
    }
    Ok(conversion.finish(&document, stories))
}

struct Conversion<'a> {
    source: &'a Path,
    earlier: Option<Earlier<'a>>,
    pairs: &'a [Pair<'a>],
    result: Converted,
}

impl Conversion<'_> {
    fn story(&mut self, pair: &Pair<'_>, priority: f64) -> Map<String, Value> {
        let story = pair.new;
        let mut fields = pair.old.map(|old| old.fields.clone()).unwrap_or_default();
        let notes = notes(fields.get("notes"), &story.notes);
        let mut set = |key: &str, value: Value| fields.insert(key.into(), value);
        set("id", json!(pair.id));
        set("title", json!(story.title));
        set("description", json!(story.description));
        set("acceptanceCriteria", json!(story.criteria));
        set("priority", number(priority));
        set("passes", json!(pair.passes()));
        set("notes", notes);

        let stated = StatedStory {
            dependencies: dependencies::stated(pair, self.pairs),
            commands: story.commands.clone(),
        };
        let before = self.stated_before(pair);
        let by_hand = dependencies::by_hand(pair, self.pairs, before);
        let depends_on = joined(&stated.dependencies, by_hand);
        let commands = joined(&stated.commands, commands_by_hand(pair, before));
        let had_list = DEPENDENCY_KEYS.iter().any(|key| fields.contains_key(*key));
        fields.retain(|key, _| key == "dependsOn" || !DEPENDENCY_KEYS.contains(&key.as_str()));
        let was_empty = had_list && pair.old.is_some_and(|old| old.depends_on.is_empty());
        let keep_empty = was_empty || story.depends_on.is_some();
        set_list(&mut fields, "dependsOn", &depends_on, keep_empty);
        set_list(&mut fields, COMMANDS, &commands, false);
        self.result.stated.insert(pair.id.clone(), stated);

        let of_criteria = story.criteria.iter().flat_map(|text| proof::in_lines(text));
        let mut dropped = losses::dropped_criteria(pair);
        dropped.extend(losses::dropped_proofs(
            pair,
            &joined(&commands, of_criteria),
        ));
        dropped.extend(losses::dropped_dependencies(pair, self.pairs, &depends_on));
        self.result.loses |= !dropped.is_empty();
        let unknown = dependencies::unknown(pair, self.pairs);
        for warning in advice(pair).into_iter().chain(unknown).chain(dropped) {
            self.result
                .warnings
                .push(warning.at(self.source, story.line));
        }
        fields
    }

    fn stated_before(&self, pair: &Pair<'_>) -> Option<&StatedStory> {
        self.earlier?.stated?.get(&pair.old?.id)
    }

    fn finish(mut self, document: &Document, stories: Vec<Map<String, Value>>) -> Converted {
        let earlier = self.earlier.map(|earlier| earlier.prd);
        let old_fields = earlier.and_then(|prd| prd.json.as_object());
        let mut fields = old_fields.cloned().unwrap_or_default();
        if earlier.is_some() && !fields.contains_key(STORIES) {
            // The stories stood under another key, and now move.
            fields.retain(|key, value| prd::stories_in(&json!({ key: value })).is_empty());
            self.result.loses = true;
        }

        let branch = document.branch.clone().or_else(|| earlier?.branch.clone());
        let branch = branch.unwrap_or_else(|| super::branch_for(&document.title));
        fields.insert("project".into(), json!(document.title));
        fields.insert("branchName".into(), json!(branch));
        fields.insert("description".into(), json!(document.description));
        if !document.context.is_empty() {
            fields.insert("context".into(), document.context.clone().into());
        } else if fields.get("context").is_some_and(Value::is_object) {
            fields.shift_remove("context");
        }
        fields.insert(STORIES.into(), json!(stories));

        self.result.json = fields.into();
        self.result.continues = earlier.is_some();
        for (key, old) in old_fields.into_iter().flatten() {
            self.result.loses |= key != STORIES && !losses::is_kept(old, &self.result.json[key]);
        }
        self.result
    }
}

fn advice(pair: &Pair<'_>) -> Vec<Diagnostic> {
    let id = &pair.id;
    let mut warnings = Vec::new();
    let mut warn = |rule, message: String, help: &str| {
        warnings.push(Diagnostic::warning(rule, message).help(help));
    };
    if pair.new.criteria.is_empty() {
        let message = format!("{id} has no acceptance criteria");
        let help = "list the outcomes that would show that it works";
        warn(Rule::NoCriteria, message, help);
    }
    if pair
        .new
        .criteria
        .iter()
        .any(|text| proof::is_malformed(text))
    {
        let message = format!("{id} has a `Proof` or a `May change` that the loop cannot read");
        warn(Rule::BadProof, message, proof::FORM);
    }
    if pair.passes() && pair.has_new_criteria() {
        let message = format!("{id} is marked as passing, but has new criteria");
        let help = "set its `passes` to false to have it worked on again";
        warn(Rule::ChangedStory, message, help);
    } else if pair.passes() && pair.has_new_proof() {
        let message = format!("{id} is marked as passing, but has a new proof");
        let help = "set its `passes` to false to have it proven";
        warn(Rule::ChangedStory, message, help);
    }
    if !pair.passes() && pair.old.is_some_and(|old| old.is_ticked) {
        let message = format!("{id} was passing, but has new criteria, so it is open again");
        let help = "set its `passes` to true if it is done all the same";
        warn(Rule::ChangedStory, message, help);
    }
    warnings
}

/// The agent's notes stay, and the Markdown's are added to them.
fn notes(kept: Option<&Value>, stated: &str) -> Value {
    match kept {
        Some(Value::String(kept)) if !kept.contains(stated) => {
            json!(format!("{kept}\n{stated}").trim())
        }
        Some(kept) => kept.clone(),
        None => json!(stated),
    }
}

fn commands_by_hand(pair: &Pair<'_>, before: Option<&StatedStory>) -> Vec<String> {
    let mut commands = pair.old.map(Story::commands).unwrap_or_default();
    if let Some(before) = before {
        commands.retain(|command| !before.commands.contains(command));
    }
    commands
}

fn joined(first: &[String], more: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut all = first.to_vec();
    for item in more {
        if !all.contains(&item) {
            all.push(item);
        }
    }
    all
}

fn set_list(fields: &mut Map<String, Value>, key: &str, list: &[String], keep_empty: bool) {
    if list.is_empty() && !keep_empty {
        fields.shift_remove(key);
    } else {
        fields.insert(key.into(), json!(list));
    }
}

/// `2`, not `2.0`.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 {
        return json!(value as i64);
    }
    json!(value)
}
