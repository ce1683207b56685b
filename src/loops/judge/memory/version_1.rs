//! Reads the memory as version 1 stored it, with its open objections, acceptances and stories.

use super::texts::evidence_from_git;
use super::{Bars, Ledger};
use crate::git::Git;
use crate::loops::agents::stream::clean;
use crate::loops::judge::hash::{self, Id};
use crate::loops::judge::layout::Layout;
use crate::loops::judge::objection::{Kind, Objection, Owed};
use crate::loops::judge::ownership::Ownership;
use crate::loops::judge::stories::{Proof, Record, Stage, Stories};
use crate::loops::judge::tree::{Snapshot, Tree};
use crate::loops::judge::{demands, paths};
use crate::loops::project::Story;
use serde::Deserialize;
use std::collections::{BTreeSet, HashMap};

#[derive(Deserialize)]
struct OldMemory {
    #[serde(default)]
    branches: HashMap<String, OldLedger>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldLedger {
    layout: Layout,
    base: OldSnapshot,
    unjudged: Option<String>,
    objections: Vec<OldObjection>,
    lifted: BTreeSet<Id>,
    ownership: Ownership,
    evidence: OldEvidence,
    untried_checks: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldSnapshot {
    papers: HashMap<String, Option<String>>,
    #[serde(flatten)]
    rest: Snapshot,
}

#[derive(Deserialize)]
struct OldObjection {
    kind: String,
    path: String,
    subject: String,
    parts: Vec<String>,
    owed: u64,
    stand_ins: Vec<String>,
    commit: Option<String>,
    is_told: bool,
    is_dormant: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldEvidence {
    records: HashMap<String, OldRecord>,
    loose_work: Option<OldLooseWork>,
}

#[derive(Deserialize)]
struct OldLooseWork {
    since: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldRecord {
    stage: Stage,
    has_work: bool,
    started_at: Option<String>,
    is_proven: bool,
    approved: Vec<String>,
    is_refused: bool,
}

pub fn read(json: serde_json::Value, tree: &Tree) -> serde_json::Result<Vec<(String, Ledger)>> {
    let old: OldMemory = serde_json::from_value(json)?;
    let mut ledgers = Vec::new();
    for (branch, ledger) in old.branches {
        ledgers.push((branch, convert(ledger, tree)));
    }
    Ok(ledgers)
}

fn convert(old: OldLedger, tree: &Tree) -> Ledger {
    let mut ledger = Ledger {
        layout: old.layout,
        bars: old.base.rest.head.as_deref().map(Bars::at),
        seen: old.base.rest,
        unjudged: old.unjudged,
        lifted: old.lifted,
        ownership: old.ownership,
        stories: convert_stories(old.evidence),
        ..Ledger::default()
    };
    for (path, text) in old.base.papers {
        ledger.seen.loop_files.extend(text.map(|text| (path, text)));
    }
    for check in &old.untried_checks {
        ledger.provisional.extend(demands::of_check(check));
        ledger.added_checks.extend(demands::of_check(check));
    }
    for objection in &old.objections {
        for text in &objection.stand_ins {
            ledger.provisional.insert(demands::of_story(text));
            ledger.provisional.extend(demands::of_check(text));
        }
        if objection.kind.ends_with("-task") {
            note_removed_task(objection, &mut ledger.stories);
        }
        if !objection.is_dormant {
            ledger.objections.push(convert_objection(objection, tree));
        }
    }
    ledger
}

fn convert_stories(old: OldEvidence) -> Stories {
    let mut stories = Stories {
        loose_work: old.loose_work.and_then(|work| work.since),
        ..Stories::default()
    };
    for (name, old) in old.records {
        let mut record = Record {
            stage: old.stage,
            has_work: old.has_work,
            started_at: old.started_at,
            approved: old.approved.iter().map(hash::of).collect(),
            is_refused: old.is_refused,
            ..Record::default()
        };
        if old.is_proven {
            record.proof = Proof::ShowsTheWork;
        }
        stories.records.insert(hash::of(name), record);
    }
    stories
}

/// Version 1 had one objection for each proof of a task that was gone, dormant while it passed.
fn note_removed_task(old: &OldObjection, stories: &mut Stories) {
    let key = hash::of(&old.subject);
    let mut task = Story {
        key,
        id: old.subject.clone(),
        name: old.subject.clone(),
        wording: vec![old.subject.clone()],
        proofs: old.parts.clone(),
        is_ticked: true,
        ..Story::default()
    };
    for earlier in stories.removed.extract_if(.., |other| other.key == key) {
        task.proofs.extend(earlier.proofs);
    }
    let record = stories.edit(&task);
    record.is_removed = true;
    record.has_work = true;
    record.is_refused |= old.kind == "refused-task";
    record.is_failing |= old.kind == "dropped-task" && !old.is_dormant;
    let is_open = record.is_refused || record.is_failing;
    record.stage = if is_open { Stage::Ticked } else { Stage::Done };
    stories.removed.push(task);
}

fn convert_objection(old: &OldObjection, tree: &Tree) -> Objection {
    let (kind, owed) = kind_and_debt(old, tree.git());
    let mut objection = Objection::new(kind, vec![old.path.clone()], owed, "");
    // Acceptances name an objection by this id.
    let identity = [&*old.kind, &old.path, &old.subject, &old.parts.join("\n")].join("\0");
    objection.id = hash::of(identity) ^ hash::of(old.commit.as_deref().unwrap_or_default());
    objection.commit = old.commit.clone();
    objection.is_told = old.is_told;
    objection.evidence = evidence_from_git(&objection, tree);
    if let Some(fact) = fact(old) {
        objection.evidence.fact = clean(&fact);
    }
    if old.kind == "removed-check" {
        objection.evidence.command = Some(old.subject.clone());
    }
    objection
}

fn kind_and_debt(old: &OldObjection, git: Option<&Git>) -> (Kind, Owed) {
    let once_each = |ids: Vec<Id>| Owed::Demands(ids.into_iter().map(|id| (id, 1)).collect());
    let blob = || Owed::Removal(old.parts.iter().cloned().collect());
    match old.kind.as_str() {
        "removed-story" | "removed-criterion" | "removed-proof" => {
            let times = (old.owed as usize / old.parts.len().max(1)).max(1);
            let texts = old.parts.iter();
            let owed = texts.map(|text| (demands::of_story(text), times)).collect();
            (Kind::ChangedStory, Owed::Demands(owed))
        }
        "removed-check" => (
            Kind::ChangedSetting,
            once_each(demands::of_check(&old.subject)),
        ),
        "changed-setting" => {
            let setting = demands::of_setting(&old.subject);
            (Kind::ChangedSetting, once_each(vec![setting]))
        }
        "bare-tick" => (Kind::BareTick, Owed::Story(hash::of(&old.subject))),
        "dropped-task" | "refused-task" => (Kind::DroppedTask, Owed::Story(hash::of(&old.subject))),
        "private-file" => (Kind::PrivateFile, blob()),
        "large-file" => (Kind::LargeFile, blob()),
        "deleted-test" => (Kind::DeletedTest, earlier_file(old, git)),
        _ => (Kind::ChangedExpectation, earlier_file(old, git)),
    }
}

/// Version 1 did not note the old commit, so it is the one before the file's last change.
fn earlier_file(old: &OldObjection, git: Option<&Git>) -> Owed {
    let find = || {
        let path = format!(":(literal){}", old.path);
        let last_change = git?.text(&["rev-list", "-1", old.commit.as_ref()?, "--", &path])?;
        git?.resolve(&format!("{last_change}^"))
    };
    match find() {
        Some(commit) => Owed::Files([(old.path.clone(), commit)].into()),
        None => Owed::Decision,
    }
}

/// `None` where the kind and the path say it all.
fn fact(old: &OldObjection) -> Option<String> {
    let OldObjection { path, subject, .. } = old;
    let part = old.parts.first().map_or("", String::as_str);
    let thing = if subject == paths::name(path) || subject.is_empty() {
        path.clone()
    } else {
        format!("`{subject}` in {path}")
    };
    Some(match old.kind.as_str() {
        "deleted-test" => format!("{thing} was deleted"),
        "skipped-test" | "undeclared-tests" => format!("{thing} was skipped"),
        "fewer-assertions" => format!("{thing} was left with fewer assertions"),
        "changed-assertion" => format!("an assertion of {thing} was changed"),
        "removed-story" => format!("the story {subject} has vanished from the PRD"),
        "removed-criterion" => {
            format!("the criterion \"{part}\" of {subject} was removed or reworded")
        }
        "removed-proof" => format!("the proof `{part}` of {subject} was removed or changed"),
        "removed-check" => format!("the check `{subject}` was removed or changed"),
        "bare-tick" => format!("{subject} was ticked with no work, proof or review"),
        "dropped-task" | "refused-task" => format!("\"{subject}\" was dropped from the plan"),
        "private-file" | "large-file" => return None,
        _ => format!("{thing} was changed"),
    })
}
