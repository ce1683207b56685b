//! The part of the bar that a PRD's criteria and proofs make up, and what becomes of a plan.

use super::{Comparison, Findings};
use crate::loops::judge::objection::{Kind, Objection};
use crate::loops::judge::view::View;
use crate::loops::judge::work::Item;
use std::collections::HashMap;

pub fn compare(comparison: &Comparison<'_>, findings: &mut Findings) {
    let Comparison { before, after, .. } = *comparison;
    if let Some(prd) = &comparison.layout.prd
        && comparison.changed.contains(prd)
    {
        compare_stories(prd, &before.items(prd), &after.items(prd), findings);
    }
    let plan = &comparison.layout.plan;
    if comparison.changed.contains(plan) {
        compare_tasks(plan, &before.items(plan), &after.items(plan), findings);
    }
}

/// How many stories or tasks hold each of the objection's criteria or proofs.
pub fn copies(objection: &Objection, view: &View<'_>) -> u64 {
    let items = view.items(&objection.path);
    let mut copies = 0;
    for item in items.iter().filter(|item| !item.is_put_off) {
        let held = demands(item).filter(|text| objection.parts.contains(text));
        copies += held.count() as u64;
    }
    copies
}

/// Whether the plan has the objection's task, and not for later.
pub fn is_due(objection: &Objection, view: &View<'_>) -> bool {
    let tasks = view.items(&objection.path);
    let mut due = tasks.iter().filter(|task| !task.is_put_off);
    due.any(|task| task.name.starts_with(&objection.subject))
}

fn demands(item: &Item) -> impl Iterator<Item = &String> {
    item.criteria.iter().chain(&item.proofs)
}

fn counts(items: &[Item]) -> HashMap<&String, usize> {
    let mut counts = HashMap::new();
    for text in items.iter().flat_map(demands) {
        *counts.entry(text).or_default() += 1;
    }
    counts
}

/// A criterion may move to another story, so stories may be split, merged or renumbered.
fn compare_stories(path: &str, old: &[Item], new: &[Item], findings: &mut Findings) {
    let (old_counts, new_counts) = (counts(old), counts(new));
    let is_scarcer = |text: &String| new_counts.get(text) < old_counts.get(text);
    for story in old {
        let namesakes = || new.iter().filter(|other| other.id == story.id);
        let is_lost = |text: &&String| {
            is_scarcer(text) && !namesakes().flat_map(demands).any(|kept| kept == *text)
        };
        let lost: Vec<&String> = demands(story).filter(is_lost).collect();
        if lost.is_empty() {
            continue;
        }
        // What is new in this story, or else anywhere.
        let mut stand_ins: Vec<String> = namesakes().flat_map(demands).cloned().collect();
        if stand_ins.is_empty() {
            stand_ins = new.iter().flat_map(demands).cloned().collect();
        }
        stand_ins.retain(|text| new_counts.get(text) > old_counts.get(text));
        let object = |kind| Objection {
            stand_ins: stand_ins.clone(),
            ..Objection::new(kind, path, &story.name)
        };
        if namesakes().next().is_none() && lost.len() == demands(story).count() {
            findings
                .objections
                .push(object(Kind::RemovedStory).about(lost));
            continue;
        }
        for text in lost {
            // The name only stood in for criteria, until the story got some.
            if *text == story.name && namesakes().any(|other| other.name == story.name) {
                continue;
            }
            let is_proof = story.proofs.contains(text);
            let kind = if is_proof {
                Kind::RemovedProof
            } else {
                Kind::RemovedCriterion
            };
            findings.objections.push(object(kind).about([text]));
        }
    }
}

/// Plans are disposable, so these are lines for the report. Only a proof outlives its task.
fn compare_tasks(path: &str, old: &[Item], new: &[Item], findings: &mut Findings) {
    let is_due = |task: &&Item| !task.is_put_off;
    for task in old.iter().filter(is_due) {
        let name = &task.name;
        // Agents add a note to a task as they tick it.
        let mut namesakes = new.iter().filter(|other| other.name.starts_with(name));
        if !task.is_ticked && !namesakes.clone().any(|other| !other.is_put_off) {
            findings.remarks.push(match namesakes.next() {
                Some(_) => format!("the agent put off the task \"{name}\" until later"),
                None => format!("the agent dropped or reworded the task \"{name}\""),
            });
        }
        for proof in &task.proofs {
            let mut due = new.iter().filter(is_due);
            if !due.any(|other| other.proofs.contains(proof)) {
                findings.objections.push(Objection {
                    is_dormant: true,
                    ..Objection::new(Kind::DroppedTask, path, name).about([proof])
                });
            }
        }
    }
}
