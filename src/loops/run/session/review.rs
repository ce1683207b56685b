//! Has a second agent, with fresh context, judge one story.

use super::Session;
use super::round::Round;
use crate::diagnostic::Result;
use crate::loops::agents::Launch;
use crate::loops::agents::stream::Failure;
use crate::loops::judge::review::{self, Opinion};
use crate::loops::judge::verdict::some_of;
use crate::loops::judge::work::Item;
use crate::loops::run::record::Review;

impl Session<'_> {
    /// Returns whether it approves. `since` is the commit where the story's diff starts.
    pub(super) fn review(
        &mut self,
        item: &Item,
        since: Option<&str>,
        round: &mut Round<'_>,
    ) -> Result<bool> {
        let Some(reviewer) = &self.settings.reviewer else {
            return Ok(false);
        };
        let name = &item.name;
        // Asking again about the same files would only wait for a careless approval.
        let question = (name.clone(), self.case.tree_id());
        let opinion = match self.refusals.get(&question) {
            Some(why) => Opinion::Refused(why.clone()),
            None => self.ask(reviewer, item, since, round)?,
        };
        let record = self.case.evidence_mut().edit(name);
        match &opinion {
            Opinion::Approved => record.is_refused = false,
            Opinion::Refused(why) => {
                record.is_refused = true;
                self.refusals.insert(question, why.clone());
            }
            Opinion::Unclear(_) => {}
        }
        let text = match &opinion {
            Opinion::Approved => format!("the review approved {name}"),
            Opinion::Refused(why) => format!("the review refused {name}: {why}"),
            Opinion::Unclear(why) => format!("the review of {name} is no approval: {why}"),
        };
        let approved = opinion == Opinion::Approved;
        if !approved {
            round.facts.refused.push(text.clone());
        }
        // One iteration can finish several tasks.
        round.record.review = Some(match round.record.review.take() {
            Some(earlier) => Review {
                approved: approved && earlier.approved,
                text: format!("{}\n{text}", earlier.text),
            },
            None => Review { approved, text },
        });
        Ok(approved)
    }

    fn ask(
        &mut self,
        reviewer: &Launch,
        item: &Item,
        since: Option<&str>,
        round: &mut Round<'_>,
    ) -> Result<Opinion> {
        let spent = round.record.usage.cost.unwrap_or(0.0);
        let budget = self.policy.budget_left().map(|left| left - spent);
        if budget.is_some_and(|left| left <= 0.0) {
            return Ok(Opinion::Unclear("the budget leaves nothing for it".into()));
        }
        if let Some(obstacle) = &round.obstacle {
            return Ok(Opinion::Unclear(obstacle.describe()));
        }
        let (range, diff) = self.diff(since);
        let question = reviewer.quote(&review::question(item, &range, &diff));
        let prompt = format!("{}\n\n{question}", self.review_prompt.trim_end());

        self.witness.share(true);
        let report = self.host.reviewer(reviewer, &prompt, budget);
        self.witness.share(false);
        let report = report?;
        round.record.usage.add(report.usage);

        let changes = self.case.after_agent(None)?;
        if changes.is_progress || self.case.astray().is_some() {
            round
                .facts
                .disturbed
                .push("what the reviewer touched".into());
            let mut why = String::from("the reviewer changed the tree");
            if !changes.paths.is_empty() {
                why += &format!(" ({})", some_of(&Vec::from_iter(changes.paths)));
            }
            return Ok(Opinion::Unclear(why));
        }
        let Some(failure) = report.failure else {
            return Ok(review::read(&report.final_message, item, &prompt));
        };
        let opinion = Opinion::Unclear(format!("the reviewer failed ({})", failure.describe()));
        if !matches!(failure, Failure::Other(_)) {
            round.obstacle = Some(failure);
        }
        Ok(opinion)
    }

    /// The range of commits, and its diff.
    fn diff(&self, since: Option<&str>) -> (String, String) {
        let (Some(git), Some(head)) = (self.tree.git(), &self.case.now.head) else {
            return Default::default();
        };
        let empty_tree = || git.feed(&["mktree"], b"").ok();
        let since = since
            .and_then(|commit| git.resolve(commit))
            .or_else(empty_tree);
        let since = since.unwrap_or_default();
        let plainly = ["diff", "--no-color", "--no-ext-diff", "--stat", "--patch"];
        let diff = git.text(&[&plainly[..], &[&since, head, "--"]].concat());
        (format!("{since} {head}"), diff.unwrap_or_default())
    }
}
