//! The part of the bar that the checks make up: their list, the scripts that they call, and the
//! settings that say how strict the loop is.

use super::{Comparison, Findings, recipes};
use crate::config::{Config, Loop};
use crate::loops::judge::hash;
use crate::loops::judge::layout::Layout;
use crate::loops::judge::objection::{Kind, Objection};
use crate::loops::judge::suite::is_shell_test;
use crate::loops::judge::view::View;
use crate::loops::project::checks;
use std::collections::BTreeSet;
use std::path::Path;

pub fn compare(comparison: &Comparison<'_>, findings: &mut Findings) {
    let Comparison {
        before,
        after,
        layout,
        ..
    } = *comparison;
    let listed = configured(before, layout);
    for check in &listed {
        let objection = Objection::new(Kind::RemovedCheck, &layout.prompt, check);
        if !is_listed(&objection, after, layout) {
            let mut stand_ins = configured(after, layout);
            stand_ins.retain(|other| !listed.contains(other));
            findings.objections.push(Objection {
                stand_ins,
                ..objection
            });
        }
    }
    for key in loosened(
        &settings(&layout.config, before),
        &settings(&layout.config, after),
    ) {
        let objection = Objection::new(Kind::ChangedSetting, &layout.config, key);
        findings.objections.push(objection);
    }

    let mut called = BTreeSet::new();
    for check in listed.iter().chain(comparison.other_checks) {
        recipes::follow_check(check, &layout.root, before, &mut called);
    }
    for item in before.items(layout.work()).iter() {
        for proof in &item.proofs {
            recipes::follow(proof, &layout.root, before, &mut called);
        }
    }
    for recipe in called {
        if !comparison.changed.contains(&recipe.path) {
            continue;
        }
        let (old, new) = (recipe.steps(before), recipe.steps(after));
        if old.is_empty() || recipe.only_adds(&old, &new) {
            continue;
        }
        // A project's first tests have to be wired in. A script may be the only test there is.
        if old.iter().any(|step| is_shell_test(step)) || before.has_tests_under("") {
            let objection = Objection::new(Kind::ChangedScript, &recipe.path, &recipe.name);
            findings.objections.push(objection);
        }
    }
    // The reviewer's instructions are a check's script too. An uncommitted edit is the user's.
    let review = &layout.review;
    if !after.snapshot.files.contains_key(review) && before.text(review) != after.text(review) {
        findings
            .objections
            .push(Objection::new(Kind::ChangedScript, review, ""));
    }
}

/// Those in ralph.toml, else in AGENTS.md, else in the prompt.
pub fn configured(view: &View<'_>, layout: &Layout) -> Vec<String> {
    with_prompt(&layout.prompt, view, layout)
}

fn with_prompt(prompt: &str, view: &View<'_>, layout: &Layout) -> Vec<String> {
    if let Some(mut checks) = settings(&layout.config, view).checks {
        checks.retain(|check| !check.trim().is_empty());
        return checks;
    }
    let text = |path: &str| view.text(path).unwrap_or_default();
    checks::in_texts(&text(&layout.guide), &text(prompt))
}

/// `a && b` is there if `a` and `b` both are, apart or joined to others.
pub fn is_listed(objection: &Objection, view: &View<'_>, layout: &Layout) -> bool {
    let mut listed = with_prompt(&objection.path, view, layout);
    if listed.contains(&objection.subject) {
        return true;
    }
    listed.retain(|check| !check.contains("||") && !check.contains(';'));
    let steps: Vec<&str> = listed.iter().flat_map(|check| check.split("&&")).collect();
    let mut wanted = objection.subject.split("&&");
    wanted.all(|step| steps.iter().any(|other| other.trim() == step.trim()))
}

fn settings(path: &str, view: &View<'_>) -> Loop {
    let text = view.text(path).unwrap_or_default();
    let config = Config::parse(&text, Path::new(path));
    config.unwrap_or_default().looping
}

/// The keys by which the next run would be laxer.
fn loosened(old: &Loop, new: &Loop) -> Vec<&'static str> {
    let changes = [
        (
            "allow_test_removal",
            new.allow_test_removal && !old.allow_test_removal,
        ),
        ("review", old.review && !new.review),
        ("review_model", old.review_model != new.review_model),
        ("push", old.push != new.push && new.push != Some(false)),
    ];
    let loosened = changes.into_iter().filter(|(_, is_laxer)| *is_laxer);
    loosened.map(|(key, _)| key).collect()
}

pub fn setting_hash(objection: &Objection, view: &View<'_>) -> u64 {
    let settings = settings(&objection.path, view);
    hash::of(match &*objection.subject {
        "allow_test_removal" => settings.allow_test_removal.to_string(),
        "review" => settings.review.to_string(),
        "review_model" => settings.review_model.unwrap_or_default(),
        _ => settings.push.map_or(String::new(), |push| push.to_string()),
    })
}
