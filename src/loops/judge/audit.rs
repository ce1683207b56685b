//! Brings a ledger's objections up to date with one state of the project.

use super::bar::{self, Comparison, Findings};
use super::layout::Layout;
use super::memory::Ledger;
use super::objection::{Kind, Objection};
use super::suite::Test;
use super::tree::Snapshot;
use super::view::{Objects, View};
use crate::diagnostic::Result;
use std::cell::OnceCell;

/// What a run asks of the judge.
#[derive(Clone, Default)]
pub struct Rules {
    pub layout: Layout,
    pub builds: bool,
    /// Whether the project's PRD or plan is what this run works through.
    pub follows_project: bool,
    pub has_review: bool,
    pub allow_test_removal: bool,
    /// From the command line. They replace the project's.
    pub checks: Option<Vec<String>>,
    /// The ref of the remote's default branch.
    pub default_branch: Option<String>,
}

pub struct Audit<'a> {
    rules: &'a Rules,
    objects: &'a Objects<'a>,
    base: View<'a>,
    now: View<'a>,
    default_branch: OnceCell<Option<View<'a>>>,
}

impl<'a> Audit<'a> {
    pub fn new(
        rules: &'a Rules,
        objects: &'a Objects<'a>,
        base: &Snapshot,
        now: &Snapshot,
    ) -> Self {
        Self {
            rules,
            objects,
            base: objects.view(base),
            now: objects.view(now),
            default_branch: OnceCell::new(),
        }
    }

    /// What a person changes raises no objection, and lifts one only by mending it.
    pub fn after_person(&self, ledger: &mut Ledger) -> Result<()> {
        ledger.recent.clear();
        if ledger.objections.is_empty() {
            return Ok(());
        }
        let findings = self.compare(&self.base, &ledger.layout)?;
        self.lift_mended(ledger, &findings.gained)?;
        self.objects.require_all_read()
    }

    /// Returns lines for the report.
    pub fn after_agent(&self, ledger: &mut Ledger) -> Result<Vec<String>> {
        let layout = ledger.layout.clone();
        let Findings {
            objections: mut found,
            mut remarks,
            gained,
        } = self.compare(&self.base, &layout)?;
        found.retain(|objection| self.counts(objection, ledger));
        let old_fork = self.fork(&self.base);
        found.extend(self.lost_in_merge(old_fork.as_ref(), &gained, ledger)?);
        let old_head = self.base.snapshot.head.as_deref();
        if let Some(head) = self.now.snapshot.head.as_deref()
            && old_head != Some(head)
        {
            found.extend(bar::files_to_hold(self.objects, old_head, head)?);
        }

        let recent = std::mem::take(&mut ledger.recent);
        let is_recent = |objection: &mut Objection| recent.contains(&objection.id());
        let earlier: Vec<Objection> = ledger.objections.extract_if(.., is_recent).collect();
        self.excuse_mends(ledger, &found);
        self.lift_mended(ledger, &gained)?;
        for mut objection in found {
            let id = objection.id();
            let is_known = ledger.objections.iter().any(|known| known.id() == id);
            if is_known || ledger.excused.contains(&id) {
                continue;
            }
            objection.commit = self.now.snapshot.head.clone();
            let on_default = old_fork.iter().chain(self.default_branch());
            let mut amounts = on_default.map(|view| bar::measure(&objection, view, &layout));
            objection.on_default = amounts.find(|amount| *amount != 0).unwrap_or(0);
            if self.is_dropped_by_default(&objection, &layout) {
                continue;
            }
            let known = earlier.iter().find(|known| known.id() == id);
            if objection.kind.is_mild() && !ledger.is_failing && known.is_none() {
                ledger.excused.insert(id);
                remarks.push(objection.fact());
                continue;
            }
            ledger.recent.insert(id);
            ledger.objections.push(known.cloned().unwrap_or(objection));
        }
        self.objects.require_all_read()?;
        Ok(remarks)
    }

    /// The baseline has moved past an older objection, so its mend looks like one more change.
    fn excuse_mends(&self, ledger: &mut Ledger, found: &[Objection]) {
        for old in &ledger.objections {
            let mut mends = found.iter().filter(|new| old.is_undone_by(new)).peekable();
            if mends.peek().is_none() {
                continue;
            }
            let have = bar::measure(old, &self.now, &ledger.layout);
            if old.kind.covers(have, old.owed) {
                ledger.excused.extend(mends.map(Objection::id));
            }
        }
    }

    fn compare(&self, before: &View<'a>, layout: &Layout) -> Result<Findings> {
        Ok(bar::compare(&Comparison {
            before,
            after: &self.now,
            changed: &before.changes(&self.now)?,
            layout,
            other_checks: self.rules.checks.as_deref().unwrap_or_default(),
        }))
    }

    fn counts(&self, objection: &Objection, ledger: &Ledger) -> bool {
        // The setting is of no use to an agent that wrote it itself.
        let mut open = ledger.objections.iter();
        let is_disputed = open.any(|known| known.subject == "allow_test_removal");
        match objection.kind {
            kind if kind.is_about_tests() => !self.rules.allow_test_removal || is_disputed,
            Kind::RemovedCheck => !ledger.untried_checks.contains(&objection.subject),
            Kind::DroppedTask => self.rules.builds,
            _ => true,
        }
    }

    fn default_branch(&self) -> Option<&View<'a>> {
        let read = || {
            let tip = self
                .objects
                .git?
                .resolve(self.rules.default_branch.as_ref()?)?;
            Some(self.objects.view(&Snapshot::of_commit(&tip)))
        };
        self.default_branch.get_or_init(read).as_ref()
    }

    /// The last commit of the default branch that `view` contains.
    fn fork(&self, view: &View<'_>) -> Option<View<'a>> {
        let (head, default) = (
            view.snapshot.head.as_ref()?,
            self.rules.default_branch.as_ref()?,
        );
        let commit = self.objects.git?.text(&["merge-base", head, default])?;
        Some(self.objects.view(&Snapshot::of_commit(&commit)))
    }

    /// Tests that came with a merge of the default branch, and went again in the same breath.
    fn lost_in_merge(
        &self,
        old_fork: Option<&View<'a>>,
        gained: &[Test],
        ledger: &Ledger,
    ) -> Result<Vec<Objection>> {
        let (Some(old_fork), Some(new_fork)) = (old_fork, self.fork(&self.now)) else {
            return Ok(Vec::new());
        };
        if old_fork.snapshot.head == new_fork.snapshot.head {
            return Ok(Vec::new());
        }
        let mut lost = self.compare(&new_fork, &ledger.layout)?.objections;
        lost.retain(|objection| {
            objection.kind.is_about_one_test()
                && self.counts(objection, ledger)
                && bar::measure(objection, old_fork, &ledger.layout) == 0
                && !is_made_up_for(objection, gained)
        });
        Ok(lost)
    }

    fn is_dropped_by_default(&self, objection: &Objection, layout: &Layout) -> bool {
        if objection.on_default == 0 {
            return false;
        }
        let Some(default_branch) = self.default_branch() else {
            return false;
        };
        let theirs = bar::measure(objection, default_branch, layout);
        let ours = bar::measure(objection, &self.now, layout);
        theirs != objection.on_default
            && objection.kind.covers(ours, theirs)
            && !self.has_only_moved(objection, default_branch, layout)
    }

    /// The default branch still has the test, in a file that it did not have before.
    fn has_only_moved(&self, objection: &Objection, default: &View<'a>, layout: &Layout) -> bool {
        if !objection.kind.is_about_one_test() {
            return false;
        }
        let (Some(git), Some(tip)) = (self.objects.git, &default.snapshot.head) else {
            return false;
        };
        let found = git.paths(&["grep", "-lzF", "-e", &objection.subject, tip, "--"]);
        found.unwrap_or_default().iter().any(|found| {
            let elsewhere = Objection {
                path: found[tip.len() + 1..].into(),
                ..objection.clone()
            };
            let measure = |view| bar::measure(&elsewhere, view, layout);
            elsewhere.path != objection.path && measure(default) > measure(&self.now)
        })
    }

    fn lift_mended(&self, ledger: &mut Ledger, gained: &[Test]) -> Result<()> {
        let mut committed = gained.to_vec();
        if self.objects.git.is_some() {
            committed.retain(|test| !self.now.snapshot.files.contains_key(&test.path));
        }
        for objection in std::mem::take(&mut ledger.objections) {
            if self.is_mended(&objection, &ledger.layout)?
                || is_made_up_for(&objection, &committed)
                || self.is_dropped_by_default(&objection, &ledger.layout)
            {
                ledger.lifted.insert(objection.occasion());
            } else {
                ledger.objections.push(objection);
            }
        }
        Ok(())
    }

    fn is_mended(&self, objection: &Objection, layout: &Layout) -> Result<bool> {
        let now = &self.now.snapshot;
        if let (Some(git), Some(head)) = (self.objects.git, &now.head)
            && objection.kind.is_about_history()
        {
            return Ok(!bar::is_in_unpushed_history(git, objection, head)?);
        }
        let is_met_in = |view: &View<'_>| {
            let have = bar::measure(objection, view, layout);
            objection.kind.covers(have, objection.owed)
        };
        if !is_met_in(&self.now) {
            return Ok(false);
        }
        // It is the commit that gets pushed. Only a PRD or the like may never be in one.
        let Some(head) = &now.head else {
            return Ok(true);
        };
        let mut commit = Snapshot::of_commit(head);
        let bare = self.objects.view(&commit);
        commit.papers = now.papers.clone();
        commit.papers.retain(|path, _| bare.text(path).is_none());
        Ok(is_met_in(&self.objects.view(&commit)))
    }
}

/// The test is back, in another file.
fn is_made_up_for(objection: &Objection, gained: &[Test]) -> bool {
    let body = objection.parts.first().and_then(|part| part.parse().ok());
    let is_it =
        |test: &Test| test.continues(&objection.subject, body) && test.strength() >= objection.owed;
    objection.kind.is_about_one_test() && gained.iter().any(is_it)
}
