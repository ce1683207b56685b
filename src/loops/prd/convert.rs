//! Turns a Markdown PRD into `prd.json`, keeping what an earlier `prd.json` has recorded.

use super::markdown::{self, Document};
use super::story::Story;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::project::prd::{self, Prd};
use serde_json::{Map, Value, json};
use std::collections::HashSet;
use std::path::Path;

pub struct Converted {
    pub json: Value,
    /// Whether this is the earlier PRD brought up to date, and not one for another feature.
    pub continues: bool,
    /// Whether a story of the earlier PRD is gone, or its shape has changed.
    pub loses: bool,
    pub warnings: Vec<Diagnostic>,
}

pub fn convert(markdown: &str, source: &Path, earlier: Option<&Prd>) -> Result<Converted> {
    let document = markdown::parse(markdown);
    if document.stories.is_empty() {
        return Err(Diagnostic::error(Rule::NoStories, "found no stories").at(source, 1).help(
            "give each story a heading such as `### US-001: Add a task`, with its acceptance criteria as a list",
        ));
    }
    let title = document.title.clone().unwrap_or_else(|| {
        source
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into()
    });
    let earlier = earlier.filter(|earlier| same_feature(&document, &title, earlier));
    let old_stories = earlier.map_or(&[][..], |earlier| &earlier.stories);
    let pairs = pair_up(&document, old_stories);
    let ids = ids(&document, &pairs, old_stories, source)?;

    let mut warnings = Vec::new();
    let mut stories = Vec::new();
    let last_stated = document
        .stories
        .iter()
        .filter_map(|story| story.priority)
        .fold(0.0, f64::max);
    for (index, (story, old)) in document.stories.iter().zip(&pairs).enumerate() {
        let id = &ids[index];
        let warn = |rule, message: String, help| {
            Diagnostic::warning(rule, message)
                .at(source, story.line)
                .help(help)
        };
        if story.criteria.is_empty() {
            let help = "list the outcomes that would show that it works";
            warnings.push(warn(
                Rule::NoCriteria,
                format!("{id} has no acceptance criteria"),
                help,
            ));
        }
        if old.is_some_and(|old| {
            old.done && story.criteria.iter().any(|new| !old.criteria.contains(new))
        }) {
            let help = "set its `passes` to false to have it worked on again";
            warnings.push(warn(
                Rule::ChangedStory,
                format!("{id} is marked as passing, but has new criteria"),
                help,
            ));
        }
        let priority = story.priority.unwrap_or(last_stated + index as f64 + 1.0);
        let mut fields = old.map(|old| old.fields.clone()).unwrap_or_default();
        let notes = match fields.get("notes") {
            Some(Value::String(kept)) if !kept.contains(&story.notes) => {
                json!(format!("{kept}\n{}", story.notes).trim())
            }
            Some(kept) => kept.clone(),
            None => json!(story.notes),
        };
        set(
            &mut fields,
            json!({
                "id": id,
                "title": story.title,
                "description": story.description,
                "acceptanceCriteria": story.criteria,
                "priority": if priority.fract() == 0.0 { json!(priority as i64) } else { json!(priority) },
                "passes": old.is_some_and(|old| old.done),
                "notes": notes,
            }),
        );
        if let Some(names) = &story.depends_on {
            let ids = names
                .iter()
                .flat_map(|name| dependency(name, &document, &ids));
            fields.insert("dependsOn".into(), ids.collect());
        }
        stories.push(fields);
    }

    let dropped: Vec<_> = old_stories
        .iter()
        .filter(|old| !is_paired(&pairs, old))
        .collect();
    warnings.extend(dropped.iter().map(|old| {
        Diagnostic::warning(
            Rule::DroppedStory,
            format!("{} is not in the Markdown, so it was removed", old.name()),
        )
        .in_file(source)
    }));
    let mut fields = earlier
        .and_then(|earlier| earlier.json.as_object().cloned())
        .unwrap_or_default();
    let reshaped = earlier.is_some() && !fields.contains_key("userStories");
    if reshaped {
        fields.retain(|key, value| prd::stories_in(&json!({ key: value })).is_empty());
    }
    let branch = document.branch.clone().or_else(|| earlier?.branch.clone());
    set(
        &mut fields,
        json!({
            "project": title,
            "branchName": branch.unwrap_or_else(|| super::branch_for(&title)),
            "description": document.description,
            "userStories": stories,
        }),
    );
    Ok(Converted {
        json: fields.into(),
        continues: earlier.is_some(),
        loses: reshaped || !dropped.is_empty(),
        warnings,
    })
}

fn set(fields: &mut Map<String, Value>, new: Value) {
    if let Value::Object(new) = new {
        fields.extend(new);
    }
}

/// Every PRD has a US-001, so ids alone must never carry progress over to another feature.
fn same_feature(document: &Document, title: &str, earlier: &Prd) -> bool {
    if let (Some(new), Some(old)) = (&document.branch, &earlier.branch) {
        return new == old;
    }
    let known = |story: &&Story| earlier.stories.iter().any(|old| old.title == story.title);
    let shared = document.stories.iter().filter(known).count();
    earlier.json["project"] == title
        || shared * 2 > document.stories.len().min(earlier.stories.len())
}

fn is_paired(pairs: &[Option<&prd::Story>], old: &prd::Story) -> bool {
    pairs
        .iter()
        .flatten()
        .any(|paired| std::ptr::eq(*paired, old))
}

/// Each story's earlier self. Titles go before ids, because inserting a story renumbers those after it.
fn pair_up<'a>(document: &Document, old: &'a [prd::Story]) -> Vec<Option<&'a prd::Story>> {
    let tests: [fn(&Story, &prd::Story) -> bool; 4] = [
        |new, old| new.title == old.title && new.id.as_ref() == Some(&old.id),
        |new, old| new.title == old.title,
        |new, old| new.id.as_ref() == Some(&old.id),
        |new, old| !new.criteria.is_empty() && new.criteria == old.criteria,
    ];
    let mut pairs = vec![None; document.stories.len()];
    let mut free: Vec<&prd::Story> = old.iter().collect();
    for same in tests {
        for (story, pair) in document
            .stories
            .iter()
            .zip(&mut pairs)
            .filter(|(_, pair)| pair.is_none())
        {
            *pair = free
                .iter()
                .position(|old| same(story, old))
                .map(|index| free.remove(index));
        }
    }
    pairs
}

/// The id in the heading, else the one that the story had, else the next that was never used.
fn ids(
    document: &Document,
    pairs: &[Option<&prd::Story>],
    old: &[prd::Story],
    source: &Path,
) -> Result<Vec<String>> {
    let mut taken = HashSet::new();
    for story in &document.stories {
        if let Some(id) = story.id.as_ref().filter(|id| !taken.insert((*id).clone())) {
            return Err(Diagnostic::error(
                Rule::DuplicateId,
                format!("a second story has the id {id}"),
            )
            .at(source, story.line)
            .help("give each story an id of its own"));
        }
    }
    let mut unused = (1..)
        .map(|number| format!("US-{number:03}"))
        .filter(|id| old.iter().all(|old| old.id != *id));
    let ids = document.stories.iter().zip(pairs).map(|(story, pair)| {
        let kept = pair
            .filter(|old| old.fields.contains_key("id"))
            .map(|old| old.id.clone());
        let free = || {
            kept.into_iter()
                .chain(&mut unused)
                .find(|id| taken.insert(id.clone()))
        };
        story.id.clone().or_else(free).unwrap_or_default()
    });
    Ok(ids.collect())
}

/// The ids that a "Depends on" entry means: it may hold a title, or ids among other words.
fn dependency(name: &str, document: &Document, ids: &[String]) -> Vec<String> {
    let words: Vec<&str> = name.split([' ', '(', ')', ':']).collect();
    let stories = document.stories.iter().zip(ids);
    let meant = stories.filter(|(story, id)| {
        story.title.eq_ignore_ascii_case(name) || words.contains(&id.as_str())
    });
    let found: Vec<String> = meant.map(|(_, id)| id.clone()).collect();
    if found.is_empty() {
        vec![name.into()]
    } else {
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::loops::project::{checks, plan::Plan};

    #[test]
    fn any_markdown_is_refused_or_converts_the_same_way_twice() {
        let pieces: Vec<&str> =
            "\n|\n|\n\n|\n# |\n## |\n### |\n- |\n  - |\n1. |\n> |\n---\n|\n```\n|[ ] |[x] |US-1|US-2: |\
            Story 3: |User stories|Acceptance criteria:|Priority: |Depends on: |Notes: |Branch: |Validation|\
            high|-7|1e999|é✓|`|**|[a](b)|<!--|-->|:| |\t|word"
                .split('|')
                .collect();
        let path = Path::new("prd.md");
        let mut converted = 0;
        for seed in 0..1500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let text: String = (0..random.usize(..80))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            assert!(
                checks::commands(&text)
                    .iter()
                    .all(|check| !check.is_empty()),
                "{text:?}"
            );
            assert!(
                Plan::parse(&text).is_none_or(|plan| plan.tasks.len() + plan.later.len() > 0),
                "{text:?}"
            );
            let Ok(first) = convert(&text, path, None) else {
                continue;
            };
            let json = format!("{:#}", first.json);
            let second = convert(&text, path, Some(&Prd::parse(&json, path).unwrap())).unwrap();
            assert_eq!(
                (&second.json, second.loses),
                (&first.json, false),
                "{text:?}"
            );
            converted += 1;

            let mut damaged: Vec<char> = json.chars().collect();
            let at = random.usize(..damaged.len());
            damaged[at] = random.choice(*b"{}[]\",:\\0 \n").unwrap().into();
            let damaged = String::from_iter(damaged);
            match Prd::parse(&damaged, path) {
                Ok(prd) => assert!(
                    prd.stories
                        .iter()
                        .all(|story| story.line <= damaged.lines().count())
                ),
                Err(error) => assert!(error.line.is_some() && error.help.is_some()),
            }
        }
        assert!(converted > 300, "only {converted} inputs had stories");
    }
}
