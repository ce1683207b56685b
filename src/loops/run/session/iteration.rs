//! One iteration: the agent, then the verdict, then perhaps a push.

use super::Session;
use super::round::Round;
use crate::diagnostic::Result;
use crate::files::{io_error, lenient_text};
use crate::loops::agents::stream::{Failure, Report, clean, clip};
use crate::loops::judge::Id;
use crate::loops::judge::verdict::Claim;
use crate::loops::project::Story;
use crate::loops::project::{BLOCKED_FILE, DONE_FILE, archive, commits};
use crate::loops::run::notes;
use crate::loops::run::policy::Outcome;
use crate::loops::run::record::{Commit, End, Event, Iteration, Push, State};
use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

/// The most files, and commits, that the journal lists for one iteration.
const MAX_LISTED: usize = 200;
const LONGEST_WORDS: usize = 1000;

impl Session<'_> {
    pub(super) fn iterate(&mut self, story: Option<&Story>) -> Result<Outcome> {
        let started = Instant::now();
        let root = &self.settings.project.root;
        let (done_file, blocked_file) = (root.join(DONE_FILE), root.join(BLOCKED_FILE));
        clear(&done_file)?;
        clear(&blocked_file)?;
        let mut record = Iteration {
            iteration: self.policy.completed + 1,
            story: story.map(|story| story.name.clone()),
            ..Iteration::default()
        };
        let before = self.case.now.head.clone();
        let nested_before = self.case.nested_state();
        let done_before = self.done_count();
        let (ticked_before, ready_before) = (self.ticked_count(), self.agenda().ready().len());

        let (report, told) = self.run_agent(&record, story)?;

        let changes = self.case.after_agent(story, &report.final_message)?;
        let has_changed = changes.is_progress || self.case.nested_state() != nested_before;
        let is_claimed = report.marker || done_file.exists();
        let mut outcome = Outcome {
            failure: failure_in(&report, has_changed, self.case.now.head != before),
            blocked: blocked_file.exists().then(|| reason_in(&blocked_file)),
            ..Outcome::default()
        };
        if outcome.failure.is_none() {
            self.case.mark_told(&told);
            self.mark_notes_delivered(record.iteration)?;
        }
        if report.uses_overage {
            let remark = "the plan's allowance is used up, and the agent goes on with paid overage";
            self.case.remarks.push(remark.into());
        }
        record.usage = report.usage;
        record.failure = outcome.failure.as_ref().map(Failure::describe);
        record.changed = has_changed;
        let words = clip(report.final_message.trim(), LONGEST_WORDS).lines();
        record.words = words.map(clean).collect::<Vec<_>>().join("\n");
        record.remarks = self.rescue.inspect(&self.case, "the agent");
        self.list_commits(before.as_deref(), &mut record);
        if report.skipped_hooks && !record.commits.is_empty() && !commits::hooks(root).is_empty() {
            let remark = "the agent committed with `--no-verify`, so your git hooks did not run";
            record.remarks.push(remark.into());
        }

        if record.commits.is_empty()
            && let Some(lock) = commits::stale_lock(root)
        {
            self.host.cut_by.get_or_insert(super::failed(&lock));
        }

        if !self.settings.limits.builds {
            if is_claimed && outcome.failure.is_none() && !self.has_unseen_note() {
                outcome.claim = Claim::Unverified;
            }
        } else if outcome.failure.is_none() || has_changed {
            // What a failed agent leaves is checked for the next one's sake.
            let mut round = Round::new(&mut record, is_claimed, &changes.ticked);
            outcome.claim = self.judge(&mut round)?;
            outcome.failure = outcome.failure.or(round.obstacle);
        }

        record.claimed = self.settings.limits.builds && outcome.claim != Claim::None;
        record.objections.extend(
            self.case
                .objections()
                .take(MAX_LISTED)
                .map(|one| one.fact().to_owned()),
        );
        record.uncommitted = self.case.uncommitted();
        record.uncommitted.truncate(MAX_LISTED);
        record.remarks.extend(self.new_remarks(&record));
        record.seconds = started.elapsed().as_secs_f64();
        // A task that leaves its new test failing is ticked now, and confirmed later.
        let has_ticked =
            self.case.rules.layout.is_plan_chosen && self.ticked_count() > ticked_before;
        let is_advance = self.done_count() > done_before || has_ticked;
        let is_idle = !has_changed || self.has_only_made_notes(&changes.paths, ready_before);
        outcome.changed = !is_idle || is_advance;
        // The note may be the very answer that the agent stopped for.
        if outcome.failure.is_none() && self.has_unseen_note() {
            outcome.blocked = None;
            outcome.changed = true;
        }
        outcome.is_faulty = record.is_faulty();
        outcome.cost = record.usage.cost.unwrap_or(0.0);
        if !is_advance {
            outcome.stuck_on = record.story.clone();
        }
        let ready = self.agenda().ready();
        outcome.has_other_story = ready
            .iter()
            .any(|other| Some(&other.name) != record.story.as_ref());
        self.record_standing()?;
        self.host.emit(Event::Finish(record))?;
        self.mind_the_budget(&report)?;
        if let Ok(Some(prd)) = self.settings.prd() {
            archive::remember(root, &prd)?;
        }
        Ok(outcome)
    }

    /// Also returns the ids of the objections that the agent was told of.
    fn run_agent(
        &mut self,
        record: &Iteration,
        story: Option<&Story>,
    ) -> Result<(Report, Vec<Id>)> {
        if let Some(note) = self.briefing.read_prompt_again() {
            self.host.note(note)?;
        }
        if let Some(note) = self.rescue.save_edits(&mut self.case)? {
            self.host.note(note)?;
        }
        if let Some(story) = story {
            self.note_inherited_trouble(&story.name);
        }
        self.case.begin(&self.witness)?;
        self.briefing.notes = notes::waiting(&self.settings.project.root);
        let message = self.briefing.message(&self.case, story);
        let input = self
            .host
            .channels
            .record
            .begin(record.iteration, &message.text)?;
        self.host.emit(Event::Begin {
            iteration: record.iteration,
            story: record.story.clone(),
        })?;
        let report = self
            .host
            .agent(input, &message.text, self.policy.budget_left());
        Ok((report?, message.objections))
    }

    pub(super) fn has_unseen_note(&self) -> bool {
        !notes::waiting(&self.settings.project.root).is_empty()
    }

    fn mark_notes_delivered(&mut self, iteration: u32) -> Result<()> {
        let run = self.host.channels.record.number;
        for note in std::mem::take(&mut self.briefing.notes) {
            let words = clean(&note.text.replace('\n', " "));
            let text = format!("iteration {iteration} of run {run} got your note: {words}");
            self.host.emit(Event::Remark { text })?;
            note.remove()?;
        }
        Ok(())
    }

    /// Verifies, pushes what passes, and keeps what failed for the next prompt.
    pub(super) fn judge(&mut self, round: &mut Round<'_>) -> Result<Claim> {
        let judged = self.case.now.head.clone();
        let Some(verdict) = self.verify(round)? else {
            if judged != self.start && judged != self.upstream.commit {
                self.host.emit(Event::Push(Push {
                    remote: self.upstream.remote.clone(),
                    why: Some("the run ended before the last commit was checked".into()),
                    ..Push::default()
                }))?;
            }
            return Ok(Claim::None);
        };
        self.briefing.remember(round.record, &round.facts, &verdict);
        if round.record.iteration > 0 || verdict.claim != Claim::None {
            round.record.pushed = self.push(judged.as_deref(), &verdict)?;
        }
        round.record.objections = verdict.faults;
        Ok(verdict.claim)
    }

    /// An agent that is stuck on a task may still commit a line to the plan, every time.
    fn has_only_made_notes(&self, changed: &BTreeSet<String>, ready_before: usize) -> bool {
        let has_same_tasks = ready_before > 0 && self.agenda().ready().len() == ready_before;
        let is_note = |path: &String| self.case.rules.layout.is_bookkeeping(path);
        !self.case.has_prd() && has_same_tasks && !changed.is_empty() && changed.iter().all(is_note)
    }

    fn ticked_count(&self) -> usize {
        self.case.items.iter().filter(|item| item.is_ticked).count()
    }

    fn done_count(&self) -> usize {
        let items = self.case.items.iter();
        items
            .filter(|item| self.case.stories().is_done(item))
            .count()
    }

    fn list_commits(&self, before: Option<&str>, record: &mut Iteration) {
        let (Some(git), Some(head)) = (self.tree.git(), self.case.now.head.as_deref()) else {
            return;
        };
        if before == Some(head) {
            return;
        }
        let range = before.map_or(head.into(), |before| format!("{before}..{head}"));
        let most = format!("-{MAX_LISTED}");
        let arguments = ["log", "--format=%h %s", "--reverse"];
        let log = git.text(&[&arguments[..], &[&most, &range, "--"]].concat());
        for line in log.unwrap_or_default().lines() {
            let (hash, subject) = line.split_once(' ').unwrap_or((line, ""));
            record.commits.push(Commit {
                hash: hash.into(),
                subject: clean(subject),
            });
        }
        record.files = self
            .tree
            .committed_changes(before, Some(head))
            .unwrap_or_default();
        record.files.truncate(MAX_LISTED);
    }

    /// The report needs each of these only once.
    fn new_remarks(&mut self, record: &Iteration) -> Vec<String> {
        let mut remarks = std::mem::take(&mut self.case.remarks);
        if record.changed && record.commits.is_empty() && !record.uncommitted.is_empty() {
            remarks.push("an iteration changed files, and nothing was committed".into());
        }
        remarks.retain(|remark| self.remarked.insert(remark.clone()));
        if remarks.len() > MAX_LISTED {
            let more = remarks.split_off(MAX_LISTED).len();
            remarks.push(format!("and {more} more such changes"));
        }
        remarks
    }

    /// A budget is only as good as the agent's own account of its cost.
    fn mind_the_budget(&mut self, report: &Report) -> Result<()> {
        let (Some(_), Some(gap)) = (self.settings.limits.budget, report.cost_gap) else {
            return Ok(());
        };
        let text = format!("the budget cannot be kept: {gap}");
        if report.usage.cost.is_none() && report.usage.tokens() > 0 {
            self.blind_budget = Some(End::new(State::Failed, text));
        } else if self.remarked.insert(text.clone()) {
            self.host.emit(Event::Remark { text })?;
        }
        Ok(())
    }
}

fn failure_in(report: &Report, has_changed: bool, has_committed: bool) -> Option<Failure> {
    match (&report.failure, &report.denied) {
        (None, Some(tool)) if !has_changed => Some(Failure::Other(format!(
            "it was not permitted to use {tool}"
        ))),
        // Its words may be about its own work. If the obstacle is real, the next one meets it.
        (Some(Failure::Outage(words) | Failure::Login(words) | Failure::Billing(words)), _)
            if has_committed =>
        {
            Some(Failure::Other(words.clone()))
        }
        (failure, _) => failure.clone(),
    }
}

fn clear(signal: &Path) -> Result<()> {
    if signal.symlink_metadata().is_err() {
        return Ok(());
    }
    let removed = std::fs::remove_file(signal).or_else(|_| std::fs::remove_dir(signal));
    removed.map_err(|error| io_error("remove", signal, &error))
}

fn reason_in(blocked_file: &Path) -> String {
    let text = lenient_text(blocked_file);
    let lines: Vec<String> = clip(text.trim(), 4000).lines().map(clean).collect();
    if lines.is_empty() {
        return "it gave no reason".into();
    }
    lines.join("\n")
}
