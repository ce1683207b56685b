//! One iteration: the agent, then the checks, then perhaps a push.

use super::Session;
use super::judge::Verdict;
use crate::diagnostic::Result;
use crate::files::io_error;
use crate::files::lenient_text;
use crate::loops::agents::stream::{Failure, clean, clip};
use crate::loops::project::archive;
use crate::loops::run::policy::{Claim, Outcome};
use crate::loops::run::record::{Event, Iteration};
use crate::loops::run::tree::Snapshot;
use std::path::{Path, PathBuf};
use std::time::Instant;

impl Session<'_> {
    pub(super) fn iterate(&mut self) -> Result<Outcome> {
        let (started, number) = (Instant::now(), self.policy.completed + 1);
        let [done_file, blocked_file] = self.clear_signal_files()?;
        if let Some(note) = self.briefing.read_prompt_again() {
            self.host.note(note)?;
        }
        self.judge.read_prd_again();
        let (story, open_before) = (self.judge.next_story(), self.judge.open_stories().len());
        let prompt = self
            .briefing
            .text(self.judge.prd().map(|prd| &*prd.path), story.as_deref());
        let before = self.tree.snapshot()?;
        let input = self.host.channels.record.begin(number, &prompt)?;
        self.host.emit(Event::Begin {
            iteration: number,
            story: story.clone(),
        })?;

        let report = self.host.agent(input, &prompt, self.policy.budget_left())?;

        let after = self.tree.snapshot()?;
        let changed = self.judge.has_changed(&before, &after);
        let denied = report.denied.filter(|_| !changed);
        let failure = report
            .failure
            .or(denied.map(|tool| Failure::Other(format!("it was not permitted to use {tool}"))));
        let claimed = report.marker || done_file.exists();
        let blocked = blocked_file.exists().then(|| reason_in(&blocked_file));
        self.judge.read_prd_again();
        let mut record = Iteration {
            iteration: number,
            story: story.clone(),
            usage: report.usage,
            failure: failure.as_ref().map(Failure::describe),
            changed,
            commits: self.tree.commits(&before, &after),
            ..Iteration::default()
        };
        let claim = match &failure {
            None if !self.settings.limits.builds && claimed => Claim::Unverified,
            _ if !self.settings.limits.builds => Claim::None,
            None => self.verify(&mut record, claimed, &after)?,
            // What a failed agent leaves is checked for the next one's sake, but is neither done nor pushed.
            Some(_) if changed => self.verify(&mut record, false, &after)?,
            Some(_) => Claim::None,
        };
        record.claimed = claim != Claim::None;
        record.seconds = started.elapsed().as_secs_f64();
        let is_faulty = record.is_faulty();
        self.report_progress()?;
        self.host.emit(Event::Finish(record))?;
        if let Some(prd) = self.judge.prd() {
            archive::remember(&self.settings.project.root, prd)?;
        }
        let stuck_on = story.filter(|_| self.judge.open_stories().len() >= open_before);
        Ok(Outcome {
            failure,
            changed,
            blocked,
            claim,
            is_faulty,
            stuck_on,
            cost: report.usage.cost.unwrap_or(0.0),
        })
    }

    fn clear_signal_files(&mut self) -> Result<[PathBuf; 2]> {
        let paths =
            ["done", "blocked"].map(|name| self.settings.project.root.join(".ralph").join(name));
        for path in paths.iter().filter(|path| path.symlink_metadata().is_ok()) {
            let removed = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir(path));
            removed.map_err(|error| io_error("remove", path, &error))?;
        }
        Ok(paths)
    }

    fn verify(&mut self, record: &mut Iteration, claimed: bool, after: &Snapshot) -> Result<Claim> {
        self.briefing.read_prompt_again();
        record.checks = self.host.checks(self.judge.checks(&self.briefing.prompt));
        if self.host.cut_by.is_some() {
            return Ok(Claim::None);
        }
        let mut verdict = self.judge.verdict(claimed, &record.checks, after)?;
        if record.failure.is_some() {
            verdict = Verdict {
                claim: Claim::None,
                is_sound: false,
                ..verdict
            };
        }
        self.briefing
            .report(&record.checks, &verdict, record.failure.as_deref());
        if verdict.is_sound {
            record.pushed = self.push(after, &verdict.claim)?;
        }
        record.objections = verdict.objections;
        Ok(verdict.claim)
    }

    /// Returns the remote, if there was anything to push and that worked.
    pub(super) fn push(&mut self, now: &Snapshot, claim: &Claim) -> Result<Option<String>> {
        // An earlier run may have ended between its last commit and the push.
        let is_new =
            now.head != self.published || *claim == Claim::Verified && self.tree.has_unpushed();
        let is_due = self.settings.push != Some(false) && now.head.is_some() && is_new;
        let Some(branch) = now.branch.as_ref().filter(|_| is_due) else {
            return Ok(None);
        };
        if self.settings.push.is_none() && self.tree.is_default_branch(branch) {
            return Ok(None);
        }
        let Some(remote) = self.tree.remote(branch) else {
            return Ok(None);
        };
        let push = self.host.command(
            ["git", "push", "-u", "--", &remote, "HEAD"]
                .map(String::from)
                .into(),
            "pushing",
        );
        if !push.passed {
            self.host.note(format!(
                "the push to {remote} failed; the loop goes on\n{}",
                push.output.join("\n")
            ))?;
            return Ok(None);
        }
        self.published = now.head.clone();
        Ok(Some(remote))
    }
}

fn reason_in(blocked_file: &Path) -> String {
    let lines: Vec<String> = clip(lenient_text(blocked_file).trim(), 4000)
        .lines()
        .map(clean)
        .collect();
    if lines.is_empty() {
        "it gave no reason".into()
    } else {
        lines.join("\n")
    }
}
