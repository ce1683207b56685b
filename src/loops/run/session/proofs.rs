//! Runs the proofs, and confirms a ticked story once nothing speaks against it.

use super::Session;
use super::round::Round;
use crate::diagnostic::Result;
use crate::loops::judge::stories::{Proof, Stage};
use crate::loops::project::Story;

impl Session<'_> {
    pub(super) fn awaiting_confirmation(&self, round: &Round<'_>) -> Vec<Story> {
        if round.facts.agent_failed || round.facts.off_branch.is_some() {
            return Vec::new();
        }
        let mut items = self.case.items.clone();
        items.retain(|item| {
            let is_assigned = round.record.story.as_ref() == Some(&item.name);
            let has_turn = is_assigned || round.ticked.iter().any(|one| one.key == item.key);
            // A plan's tasks are never assigned, so each iteration is their turn.
            let is_task = !self.case.has_prd() && round.record.iteration > 0;
            (has_turn || is_task) && self.case.stories().of(item).stage == Stage::Ticked
        });
        items
    }

    /// A command runs once in a round, however many stories name it.
    fn run_proof(&mut self, command: &str, round: &mut Round<'_>) -> bool {
        let mut known = round.record.proofs.iter();
        if let Some(known) = known.find(|proof| proof.command == command) {
            return known.passed;
        }
        let Some(mut proof) = self.host.check(command) else {
            return false;
        };
        proof.tree = Some(self.case.tree_id());
        let passed = proof.passed;
        round.record.proofs.push(proof);
        passed
    }

    /// Returns whether all its proofs pass on the tree as it is.
    pub(super) fn prove(&mut self, item: &Story, round: &mut Round<'_>) -> bool {
        let mut failing = item.proofs.clone();
        failing.retain(|proof| !self.run_proof(proof, round));
        if self.host.cut_by.is_some() {
            return false;
        }
        let head = self.case.now.head.clone();
        let record = self.case.stories_mut().edit(item);
        record.is_failing = !failing.is_empty();
        if !record.is_failing {
            return true;
        }
        record.stage = Stage::Ticked;
        record.started_at = record.started_at.take().or(head);
        for proof in failing {
            let refusal = format!("{} is ticked, but its proof `{proof}` fails", item.name);
            self.refuse(item, refusal, round);
        }
        false
    }

    /// A task that was removed cannot be unticked, so its refusal is an objection instead.
    pub(super) fn refuse(&self, item: &Story, why: String, round: &mut Round<'_>) {
        if !self.case.stories().of(item).is_removed {
            round.facts.refused.push(why);
        }
    }

    /// For one whose proofs, if it has any, have passed.
    pub(super) fn confirm(&mut self, item: &Story, round: &mut Round<'_>) -> Result<()> {
        if !round.facts.disturbed.is_empty() || self.has_own_trouble(round) {
            return Ok(());
        }
        let is_told_now = self.try_proofs_on_old_code(item, round)?;
        self.case.update_ticks();
        let record = self.case.stories().of(item);
        // A story that was not the agent's to do gets an iteration of its own.
        let had_turn = round.record.story.as_ref() == Some(&item.name) || !self.case.has_prd();
        let awaits_telling = self.case.objection_to(item).is_some_and(|one| !one.is_told);
        let is_waiting = is_told_now || awaits_telling || record.is_put_off;
        if !(record.is_proven() || had_turn) || is_waiting || self.host.cut_by.is_some() {
            return Ok(());
        }
        let is_reviewed = self.settings.reviewer.is_some();
        if is_reviewed && !self.review(item, record.started_at.clone().as_deref(), round)? {
            return Ok(());
        }
        let record = self.case.stories_mut().edit(item);
        record.stage = Stage::Done;
        if is_reviewed {
            record.approve(item);
        }
        Ok(())
    }

    /// Returns whether the proofs show nothing, and the agent has yet to hear of that.
    fn try_proofs_on_old_code(&mut self, item: &Story, round: &mut Round<'_>) -> Result<bool> {
        let before = self.case.stories().of(item).proof;
        if item.proofs.is_empty() || before == Proof::ShowsTheWork {
            return Ok(false);
        }
        let mut run = self.host.experiment("trying the proof on the old code");
        let Some(proof) = self.case.try_proofs(item, &mut run)? else {
            return Ok(false);
        };
        self.case.stories_mut().edit(item).proof = proof;
        let is_news = proof == Proof::ShowsNothing && before == Proof::Untried;
        if is_news {
            let (proofs, why) = self.case.void_proofs(item);
            round.facts.refused.push(format!(
                "the proof `{proofs}` shows nothing for \"{}\", since {why}. Add a test that it \
                 runs, and that fails without the work. If there can be none, leave it as it is",
                item.name
            ));
        }
        Ok(is_news)
    }

    /// At the final claim every proof runs again, since later work may have broken an earlier one.
    pub(super) fn run_every_proof(&mut self, round: &mut Round<'_>) -> Result<()> {
        let already_run = round.record.proofs.len();
        let mut ticked = self.case.items.clone();
        ticked.retain(|item| item.is_ticked);
        for item in &ticked {
            self.prove(item, round);
        }
        if round.record.proofs.len() > already_run {
            self.look_for_disturbance(round)?;
        }
        Ok(())
    }

    pub(super) fn prove_everything(&mut self, round: &mut Round<'_>) -> Result<()> {
        self.run_every_proof(round)?;
        if self.settings.reviewer.is_some() && self.case.items.is_empty() {
            self.review(&self.whole_task(), self.start.clone().as_deref(), round)?;
        }
        Ok(())
    }

    /// With no list of stories or tasks, the prompt is all that says what was wanted.
    pub(super) fn whole_task(&self) -> Story {
        Story {
            name: "The whole task".into(),
            description: self.briefing.prompt.clone(),
            wording: vec!["All that the text above asks for is done".into()],
            ..Story::default()
        }
    }
}
