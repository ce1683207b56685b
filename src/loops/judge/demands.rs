//! What the loop's own files demand: criteria, proofs, checks, and how strict the loop is.
//!
//! No experiment can try these, so an agent may add to them and may not take any away.

use super::hash::{self, Id};
use super::layout::Layout;
use super::objection::{Kind, Objection, Owed};
use super::tree::Snapshot;
use crate::config::{Config, Loop};
use crate::loops::project::checks;
use crate::loops::project::{Story, words};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

#[derive(Default)]
pub struct Demands {
    all: Vec<Demand>,
    /// The path of a ralph.toml that cannot be parsed, and that therefore demands nothing.
    broken_config: Option<String>,
}

struct Demand {
    id: Id,
    /// The id of the story that makes it.
    story: Option<String>,
    /// `None` if it is only here to be counted.
    loss: Option<Loss>,
}

/// What to say if a demand is gone. Demands with the same loss make one objection.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Loss {
    path: String,
    fact: String,
    /// The check that has to run all the same.
    check: Option<String>,
    /// What to say in place of `fact` if the whole story is gone.
    vanished: Option<String>,
}

pub fn of_story(text: &str) -> Id {
    hash::of(format!("story {text}"))
}

pub fn of_setting(setting: &str) -> Id {
    hash::of(format!("setting {setting}"))
}

/// `a && b` is still there if `a` and `b` both are, apart or joined to others.
pub fn of_check(check: &str) -> Vec<Id> {
    let id = |step: &str| hash::of(format!("check {}", step.trim()));
    if check.contains("||") || check.contains(';') {
        return vec![id(check)];
    }
    check.split("&&").map(id).collect()
}

/// The checks in ralph.toml, else in AGENTS.md, else in the prompt.
pub fn checks(snapshot: &Snapshot, layout: &Layout) -> Vec<String> {
    if let Some(mut checks) = settings(snapshot, layout).checks {
        checks.retain(|check| !check.trim().is_empty());
        return checks;
    }
    checks::in_texts(
        snapshot.text_of(&layout.guide),
        snapshot.text_of(&layout.prompt),
    )
}

fn settings(snapshot: &Snapshot, layout: &Layout) -> Loop {
    let config = Config::parse(snapshot.text_of(&layout.config), Path::new(&layout.config));
    config.unwrap_or_default().looping
}

/// Each key with the value by which it makes the loop strict.
fn strict_settings(settings: &Loop) -> Vec<(&'static str, String)> {
    let switches = [
        ("allow_test_removal", "", !settings.allow_test_removal),
        ("review", "", settings.review),
        ("sandbox", "", settings.sandbox != Some(false)),
        ("push", "", settings.push != Some(true)),
        ("push", " = false", settings.push == Some(false)),
    ];
    let mut strict = vec![
        ("review_model", format!("{:?}", settings.review_model)),
        ("setup", format!("{:?}", settings.setup)),
    ];
    let widenings = [
        ("writable", &settings.writable),
        ("readable", &settings.readable),
        ("pass_env", &settings.pass_env),
    ];
    for (key, list) in widenings {
        strict.push((key, format!("{:?}", BTreeSet::from_iter(list))));
    }
    for (key, value, is_strict) in switches {
        if is_strict {
            strict.push((key, value.into()));
        }
    }
    for pattern in &settings.tests {
        strict.push(("tests", pattern.clone()));
    }
    strict
}

impl Demands {
    pub fn of(snapshot: &Snapshot, layout: &Layout) -> Self {
        let mut demands = Self::default();
        for story in layout.stories_in(snapshot.text_of(layout.work())) {
            match &layout.prd {
                Some(prd) => demands.add_story(prd, &story),
                None => demands.count_proofs(&story),
            }
        }
        demands.add_checks(snapshot, layout);
        demands.add_settings(snapshot, layout);
        let fact = format!(
            "{}, which instructs the reviewer, was changed",
            layout.review
        );
        let instructions = of_setting(snapshot.text_of(&layout.review));
        demands.add(instructions, Loss::new(&layout.review, fact));
        demands
    }

    fn add(&mut self, id: Id, loss: Loss) {
        self.all.push(Demand {
            id,
            story: None,
            loss: Some(loss),
        });
    }

    fn add_settings(&mut self, snapshot: &Snapshot, layout: &Layout) {
        let path = &layout.config;
        let Ok(config) = Config::parse(snapshot.text_of(path), Path::new(path)) else {
            self.broken_config = Some(path.clone());
            return;
        };
        for (key, value) in strict_settings(&config.looping) {
            let loss = Loss::new(path, format!("the setting `{key}` in {path} was changed"));
            self.add(of_setting(&format!("{key}{value}")), loss);
        }
    }

    fn add_checks(&mut self, snapshot: &Snapshot, layout: &Layout) {
        let path = if settings(snapshot, layout).checks.is_some() {
            &layout.config
        } else if checks::in_texts(snapshot.text_of(&layout.guide), "").is_empty() {
            &layout.prompt
        } else {
            &layout.guide
        };
        let mut seen = HashSet::new();
        for check in checks(snapshot, layout) {
            let loss = Loss {
                check: Some(check.clone()),
                ..Loss::new(path, format!("the check `{check}` was removed or changed"))
            };
            for id in of_check(&check) {
                if seen.insert(id) {
                    self.add(id, loss.clone());
                }
            }
        }
    }

    /// A task may go, so its proofs are only counted, to notice when one is put back.
    fn count_proofs(&mut self, task: &Story) {
        self.all.extend(task.proofs.iter().map(|proof| Demand {
            id: of_story(proof),
            story: None,
            loss: None,
        }));
    }

    fn add_story(&mut self, path: &str, story: &Story) {
        let name = &story.name;
        let mut add = |text: &str, fact: Option<String>| {
            let loss = fact.map(|fact| Loss {
                vanished: Some(format!("the story {name} has vanished from the PRD")),
                ..Loss::new(path, fact)
            });
            self.all.push(Demand {
                id: of_story(text),
                story: Some(story.id.clone()),
                loss,
            });
        };
        // A story's name stands in for criteria until it gets some, and that is no loss.
        let title = words(name);
        if !story.wording.contains(&title) {
            add(&title, None);
        }
        for text in &story.wording {
            let fact = format!("the criterion \"{text}\" of {name} was removed or reworded");
            add(text, Some(fact));
        }
        for proof in &story.proofs {
            let fact = format!("the proof `{proof}` of {name} was removed or changed");
            add(proof, Some(fact));
        }
    }

    fn counts(&self) -> HashMap<Id, usize> {
        let mut counts = HashMap::new();
        for demand in &self.all {
            *counts.entry(demand.id).or_default() += 1;
        }
        counts
    }

    pub fn ids(&self) -> BTreeSet<Id> {
        self.all.iter().map(|demand| demand.id).collect()
    }

    pub fn include(&self, owed: &BTreeMap<Id, usize>) -> bool {
        let counts = self.counts();
        owed.iter().all(|(id, times)| counts.get(id) >= Some(times))
    }

    /// Objects to what `after` lacks, other than the `provisional` demands.
    ///
    /// A criterion may move to another story, so stories may be split, merged or renumbered.
    pub fn lost_in(&self, after: &Self, provisional: &BTreeSet<Id>) -> Vec<Objection> {
        let (old_counts, new_counts) = (self.counts(), after.counts());
        let kept: HashSet<_> = after.all.iter().map(|one| (one.id, &one.story)).collect();
        let stories: HashSet<_> = after.all.iter().map(|one| &one.story).collect();
        let mut losses: BTreeMap<Loss, BTreeMap<Id, usize>> = BTreeMap::new();
        for Demand { id, story, loss } in &self.all {
            let is_lost = new_counts.get(id) < old_counts.get(id) && !kept.contains(&(*id, story));
            let Some(mut loss) = loss
                .clone()
                .filter(|_| is_lost && !provisional.contains(id))
            else {
                continue;
            };
            if let Some(vanished) = &loss.vanished
                && !stories.contains(story)
            {
                loss.fact = vanished.clone();
            }
            if after.broken_config.as_ref() == Some(&loss.path) && loss.check.is_none() {
                loss.fact = format!(
                    "{} was made invalid, which hides any change to its settings",
                    loss.path
                );
            }
            losses.entry(loss).or_default().insert(*id, old_counts[id]);
        }
        let mut objections = Vec::new();
        for (loss, owed) in losses {
            let kind = match loss.vanished {
                Some(_) => Kind::ChangedStory,
                None => Kind::ChangedSetting,
            };
            let owed = Owed::Demands(owed);
            let mut objection = Objection::new(kind, vec![loss.path], owed, &loss.fact);
            objection.evidence.command = loss.check;
            objections.push(objection);
        }
        objections
    }
}

impl Loss {
    fn new(path: &str, fact: String) -> Self {
        Self {
            path: path.into(),
            fact,
            check: None,
            vanished: None,
        }
    }
}
