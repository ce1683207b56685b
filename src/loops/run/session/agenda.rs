//! Says which stories are open, which comes next, and what became of the rest.

use crate::loops::agents::stream::{clean, clip};
use crate::loops::judge::Case;
use crate::loops::judge::stories::Proof;
use crate::loops::project::Story;
use crate::loops::run::record::{self, Basis, Progress};
use std::collections::{BTreeMap, HashSet};

pub struct Agenda<'a> {
    case: &'a Case<'a>,
    /// The id that `--story` names.
    only: Option<&'a str>,
    set_aside: &'a BTreeMap<String, String>,
    open_ids: HashSet<&'a str>,
}

impl<'a> Agenda<'a> {
    pub fn new(
        case: &'a Case<'a>,
        only: Option<&'a str>,
        set_aside: &'a BTreeMap<String, String>,
    ) -> Self {
        let open = case
            .items
            .iter()
            .filter(|item| !case.stories().is_done(item));
        Self {
            case,
            only,
            set_aside,
            open_ids: open.map(|item| item.id.as_str()).collect(),
        }
    }

    /// What this run is to do. A chosen story may since have been split, as S1 into S1a and S1b.
    pub fn wanted(&self) -> Vec<&'a Story> {
        let all = self.case.items.iter();
        let Some(id) = self.only else {
            return all.collect();
        };
        let is_part = |item: &&Story| {
            let rest = item.id.strip_prefix(id);
            rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        let exact: Vec<&Story> = all.clone().filter(|item| item.id == id).collect();
        let parts: Vec<&Story> = all.clone().filter(is_part).collect();
        let found = [exact, parts].into_iter().find(|items| !items.is_empty());
        found.unwrap_or_else(|| all.collect())
    }

    /// Ticked or not, the loop has not confirmed these.
    pub fn open(&self) -> Vec<&'a Story> {
        let mut open = self.wanted();
        open.retain(|item| !self.case.stories().is_done(item));
        open
    }

    /// The stories that can be worked on now, the most urgent first.
    pub fn ready(&self) -> Vec<&'a Story> {
        if !self.case.rules.builds {
            return Vec::new();
        }
        let mut ready = self.open();
        ready.retain(|story| {
            let is_free = self.only.is_some() || self.waits_for(story).is_empty();
            is_free && self.why_set_aside(story).is_none()
        });
        ready.sort_by(|a, b| a.priority.total_cmp(&b.priority));
        if !self.case.has_prd() {
            ready.sort_by_key(|task| self.only_waits_for_checks(task));
        }
        ready
    }

    /// The one that the next iteration is given, if the loop is what chooses.
    pub fn next(&self) -> Option<&'a Story> {
        self.ready()
            .first()
            .copied()
            .filter(|_| self.case.assigns_work())
    }

    /// A task that writes a failing test is confirmed once a later task has made that pass.
    fn only_waits_for_checks(&self, task: &Story) -> bool {
        let record = self.case.stories().of(task);
        let is_faulted =
            record.is_failing || record.is_refused || record.proof == Proof::ShowsNothing;
        task.is_ticked && !is_faulted && self.case.objection_to(task).is_none()
    }

    fn waits_for(&self, story: &Story) -> Vec<String> {
        let mut ids = story.depends_on.clone();
        ids.retain(|id| self.open_ids.contains(id.as_str()));
        ids
    }

    pub fn why_set_aside(&self, story: &Story) -> Option<String> {
        if let Some(reason) = self.set_aside.get(&story.name) {
            return Some(reason.clone());
        }
        // Asking for a story by name overrules its mark.
        match story.blocked.as_deref()? {
            _ if self.only == Some(&story.id) || story.is_ticked => None,
            "" => Some("it is marked as blocked".into()),
            reason => Some(format!(
                "it is marked as blocked: {}",
                clean(clip(reason, 500))
            )),
        }
    }

    /// "S1 (why)" for each open story that is set aside.
    pub fn given_up(&self) -> Vec<String> {
        let mut names = Vec::new();
        for story in self.open() {
            if let Some(reason) = self.why_set_aside(story) {
                names.push(format!("{} ({reason})", story.name));
            }
        }
        names
    }

    pub fn noun(&self) -> &'static str {
        if self.case.has_prd() {
            "stories"
        } else {
            "tasks"
        }
    }

    pub fn progress(&self) -> Option<Progress> {
        if self.case.items.is_empty() {
            return None;
        }
        Some(Progress {
            of: self.noun().into(),
            items: self
                .case
                .items
                .iter()
                .map(|item| self.for_record(item))
                .collect(),
        })
    }

    fn for_record(&self, item: &Story) -> record::Item {
        let record = self.case.stories().of(item);
        let mut entry = record::Item {
            title: item.name.clone(),
            done: self.case.stories().is_done(item),
            ..record::Item::default()
        };
        if !entry.done {
            entry.set_aside = self.why_set_aside(item);
            entry.waits_for = self.waits_for(item);
            entry.remark = item.is_ticked.then(|| "ticked, but not confirmed".into());
            return entry;
        }
        let is_proven = record.is_proven();
        entry.reviewed = is_proven && record.is_reviewed();
        entry.basis = Some(match (is_proven, record.is_reviewed()) {
            (true, _) => Basis::Proven,
            (false, true) => Basis::Reviewed,
            (false, false) => Basis::Word,
        });
        if record.is_refused {
            entry.remark = Some("a review refused it, and none has approved it since".into());
        } else if record.is_removed && record.was_removed_open && !is_proven {
            entry.remark = Some("the agent removed it from the plan".into());
        } else if record.proof == Proof::ShowsNothing {
            let (proofs, why) = self.case.void_proofs(item);
            entry.remark = Some(clean(&format!("its proof `{proofs}` shows nothing: {why}")));
        } else if record.proof == Proof::Untried && !item.proofs.is_empty() {
            entry.remark = Some("no earlier code was known to try its proof on".into());
        } else if is_proven && item.proofs.len() < item.wording.len() {
            let (proofs, criteria) = (item.proofs.len(), item.wording.len());
            entry.remark = Some(format!(
                "only {proofs} of its {criteria} criteria have a proof"
            ));
        }
        entry
    }
}
