//! Runs the proofs, and confirms a ticked story once nothing speaks against it.

use super::Session;
use super::round::Round;
use crate::diagnostic::Result;
use crate::loops::judge::Kind;
use crate::loops::judge::evidence::Stage;
use crate::loops::judge::work::Item;
use std::collections::HashMap;

impl Session<'_> {
    /// Tries the proofs of open stories, because one that passes already will show nothing.
    pub(super) fn try_new_proofs(&mut self) -> Result<()> {
        let mut results: HashMap<String, bool> = HashMap::new();
        let open: Vec<Item> = self.agenda().open().into_iter().cloned().collect();
        for item in open
            .iter()
            .filter(|item| !item.is_ticked && item.blocked.is_none())
        {
            for proof in &item.proofs {
                if self
                    .case
                    .evidence()
                    .of(&item.name)
                    .proofs
                    .contains_key(proof)
                {
                    continue;
                }
                if !results.contains_key(proof) {
                    let Some(check) = self.host.check(proof) else {
                        return Ok(());
                    };
                    results.insert(proof.clone(), check.passed);
                }
                let record = self.case.evidence_mut().edit(&item.name);
                record.proofs.insert(proof.clone(), !results[proof]);
            }
        }
        if !results.is_empty() {
            self.case.after_commands()?;
        }
        Ok(())
    }

    pub(super) fn awaiting_confirmation(&self, round: &Round<'_>) -> Vec<Item> {
        if round.facts.agent_failed || round.facts.astray.is_some() {
            return Vec::new();
        }
        let mut items = self.case.items.clone();
        items.retain(|item| {
            let is_assigned = round.record.story.as_ref() == Some(&item.name);
            let has_turn = is_assigned || round.ticked.contains(&item.name);
            // A plan's tasks are never assigned, so each iteration is their turn.
            let is_task = !self.case.has_prd() && round.record.iteration > 0;
            (has_turn || is_task) && self.case.evidence().of(&item.name).stage == Stage::Ticked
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

    pub(super) fn prove(&mut self, item: &Item, round: &mut Round<'_>) -> bool {
        let mut passes = true;
        for proof in &item.proofs {
            if self.run_proof(proof, round) {
                continue;
            }
            if self.host.cut_by.is_some() {
                return false;
            }
            passes = false;
            let record = self.case.evidence_mut().edit(&item.name);
            record.proofs.insert(proof.clone(), true);
            record.stage = Stage::Ticked;
            record.is_proven = false;
            let refusal = format!("{} is ticked, but its proof `{proof}` fails", item.name);
            round.facts.refused.push(refusal);
        }
        passes
    }

    /// For one whose proofs, if it has any, have passed.
    pub(super) fn confirm(&mut self, item: &Item, round: &mut Round<'_>) -> Result<()> {
        let is_proven = self.case.evidence().of(&item.name).has_telling_proof(item);
        // A story that was not the agent's to do gets an iteration of its own.
        let had_turn = round.record.story.as_ref() == Some(&item.name) || !self.case.has_prd();
        let awaits_telling = self.case.objections().any(|objection| {
            objection.kind == Kind::BareTick && objection.subject == item.name && !objection.is_told
        });
        let is_sound = round.facts.disturbed.is_empty() && !self.has_own_trouble(round);
        if !(is_proven || had_turn) || awaits_telling || !is_sound || self.host.cut_by.is_some() {
            return Ok(());
        }
        let since = self.case.evidence().of(&item.name).started_at.clone();
        let is_reviewed = self.settings.reviewer.is_some();
        if is_reviewed && !self.review(item, since.as_deref(), round)? {
            return Ok(());
        }
        let record = self.case.evidence_mut().edit(&item.name);
        record.stage = Stage::Done;
        record.is_proven = is_proven;
        if is_reviewed {
            record.approved = item.criteria.clone();
        }
        Ok(())
    }

    /// At the final claim every proof runs again, since later work may have broken an earlier one.
    pub(super) fn prove_everything(&mut self, round: &mut Round<'_>) -> Result<()> {
        let already_run = round.record.proofs.len();
        let mut ticked = self.case.items.clone();
        ticked.retain(|item| item.is_ticked);
        for item in &ticked {
            if self.prove(item, round) {
                let record = self.case.evidence_mut().edit(&item.name);
                record.is_proven = record.has_telling_proof(item);
            }
        }
        let dropped = self.case.dropped_tasks();
        let dropped: Vec<String> = dropped.flat_map(|task| task.parts.clone()).collect();
        for proof in dropped {
            let passes = self.run_proof(&proof, round);
            for task in self.case.dropped_tasks() {
                if task.parts.contains(&proof) && self.host.cut_by.is_none() {
                    task.is_dormant = passes;
                }
            }
        }
        if round.record.proofs.len() > already_run {
            self.look_for_disturbance(round)?;
        }
        // With no list of stories or tasks, the prompt is all that says what was wanted.
        if self.settings.reviewer.is_some() && self.case.items.is_empty() {
            let whole = Item {
                name: "The whole task".into(),
                description: self.briefing.prompt.clone(),
                criteria: vec!["All that the text above asks for is done".into()],
                ..Item::default()
            };
            self.review(&whole, self.start.clone().as_deref(), round)?;
        }
        Ok(())
    }
}
