//! Has a second agent, with fresh context, judge one story.

use super::Session;
use super::round::Round;
use crate::diagnostic::{Result, some_of};
use crate::loops::agents::Launch;
use crate::loops::agents::stream::Failure;
use crate::loops::judge::review::{self, Opinion};
use crate::loops::judge::{AllowedBy, Objection};
use crate::loops::project::Story;
use crate::loops::run::record::Review;

impl Session<'_> {
    /// Returns whether it approves. `since` is the commit where the story's diff starts.
    pub(super) fn review(
        &mut self,
        item: &Story,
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
            None => {
                let (range, diff) = self.diff(since);
                self.ask(
                    reviewer,
                    item,
                    &review::question(item, &range, &diff),
                    round,
                )?
            }
        };
        let record = self.case.stories_mut().edit(item);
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
            self.refuse(item, text.clone(), round);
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

    /// Shows the reviewer each new change of expectation, and lets through what the story asks for.
    pub(super) fn review_objections(&mut self, round: &mut Round<'_>) -> Result<()> {
        let Some(reviewer) = &self.settings.reviewer else {
            return Ok(());
        };
        let mut stories = self.case.in_hand.clone();
        if self.case.items.is_empty() && round.record.iteration > 0 {
            stories.push(self.whole_task());
        }
        let mut objections: Vec<Objection> = self.case.objections().cloned().collect();
        objections.retain(|one| one.kind.is_about_tests() && !one.is_reviewed);
        for objection in objections {
            if stories.is_empty() || self.host.cut_by.is_some() {
                break;
            }
            // It may allow only what it has seen.
            let (range, diff) = self.case.whole_diff(&objection)?;
            let item = review::of_objection(&objection, &stories);
            let question = review::question(&item, &range, &diff);
            match self.ask(reviewer, &item, &question, round)? {
                Opinion::Approved => self.case.allow(&objection, AllowedBy::Reviewer),
                Opinion::Refused(why) => {
                    self.case.mark_reviewed(objection.id);
                    let remark =
                        format!("the reviewer did not allow a change of expectation: {why}");
                    self.case.remarks.push(remark);
                }
                Opinion::Unclear(_) => {}
            }
        }
        Ok(())
    }

    fn ask(
        &mut self,
        reviewer: &Launch,
        item: &Story,
        question: &str,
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
        let question = reviewer.quote(question);
        let prompt = format!("{}\n\n{question}", self.review_prompt.trim_end());

        let report = self.host.reviewer(reviewer, &prompt, budget)?;
        round.record.usage.add(report.usage);

        let changes = self.case.after_reviewer()?;
        if changes.is_progress || self.case.off_branch().is_some() {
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
        let since = since
            .and_then(|commit| git.resolve(commit))
            .or_else(|| git.empty_tree().ok());
        let since = since.unwrap_or_default();
        let plainly = ["diff", "--no-color", "--no-ext-diff", "--stat", "--patch"];
        let diff = git.text(&[&plainly[..], &[&since, head, "--"]].concat());
        (format!("{since} {head}"), diff.unwrap_or_default())
    }
}
