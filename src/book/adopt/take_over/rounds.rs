//! Edits the README in rounds, until the survey finds no loss that an edit could prevent.
//!
//! A round makes the edits that do not touch one another, and surveys the page again. If an edit
//! did not have its effect, the round is made again without it, and that loss is left to be listed.

use super::{Readme, SettingsFile, Summary, boxes, home, inline};
use crate::book::adopt::editing::{MarkdownText, Splice, spliced};
use crate::book::adopt::trial::{Compared, Outcome, Trial};
use crate::book::drift::Comparison;
use crate::book::drift::survey::{self, Loss, What};
use crate::book::workers::Workers;
use crate::diagnostic::Result;
use std::collections::{BTreeMap, HashSet};

/// Each round reaches one level further into boxes within boxes.
const MOST_ROUNDS: usize = 40;

/// An adoption so far.
#[derive(Clone)]
pub struct Draft {
    pub trial: Trial,
    pub settings: SettingsFile,
    pub summary: Summary,
}

/// Tells a loss from the others in every round, since the page stays as it is.
#[derive(Clone, PartialEq, Eq, Hash)]
struct LossId {
    offset: usize,
    name: String,
}

impl LossId {
    fn of(loss: &Loss, comparison: &Comparison<'_>) -> Self {
        Self {
            offset: loss.offset,
            name: loss.name(comparison),
        }
    }
}

impl Draft {
    pub fn carry_over(&mut self, workers: &Workers) -> Result<Outcome> {
        let mut outcome = self.trial.run(workers)?;
        let mut given_up = HashSet::new();
        for _ in 0..MOST_ROUNDS {
            let mut draft = self.clone();
            let tried = draft.edit(&home(&outcome)?, &given_up);
            if tried.is_empty() {
                break;
            }
            let next = draft.trial.run(workers)?;
            let failed = still_lost(&tried, &home(&next)?);
            if failed.is_empty() {
                *self = draft;
                outcome = next;
            }
            given_up.extend(failed);
        }
        Ok(outcome)
    }

    /// Makes one round of edits, and gives the losses that they should prevent.
    fn edit(&mut self, compared: &Compared<'_>, given_up: &HashSet<LossId>) -> HashSet<LossId> {
        let comparison = compared.comparison();
        let text = compared.markdown_text();
        let readme = Readme {
            file: MarkdownText { text },
            outline: &comparison.readme,
        };
        let mut losses = survey::losses(&comparison, &compared.head());
        // Where a box ends depends on the paragraphs and headings in it, so those come first.
        losses.sort_by_key(|loss| !matches!(loss.what, What::Break { .. } | What::Heading { .. }));

        let mut tried = HashSet::new();
        let mut claims = Claims::default();
        let mut splices = Vec::new();
        for loss in losses {
            let id = LossId::of(&loss, &comparison);
            if !given_up.contains(&id)
                && let Some(remedy) = self.remedy(&loss.what, &comparison, readme)
                && claims.take(&remedy)
            {
                splices.extend(remedy);
                self.summary.count(&loss.what, &comparison);
                tried.insert(id);
            }
        }
        let file = comparison.readme_file.into();
        self.trial.texts.insert(file, spliced(text, splices));
        tried
    }

    fn remedy(
        &mut self,
        what: &What,
        comparison: &Comparison<'_>,
        readme: Readme<'_>,
    ) -> Option<Vec<Splice>> {
        match what {
            What::Setting(..) | What::Subtitle(_) | What::WebFonts => {
                self.settings
                    .set(what, &mut self.trial.project, readme.file)
            }
            What::Box(page_box) => boxes::remedy(page_box, readme),
            What::Repeated(passages) => boxes::hide(passages, readme),
            _ => inline::remedy(what, &comparison.page, readme),
        }
    }
}

fn still_lost(tried: &HashSet<LossId>, after: &Compared<'_>) -> Vec<LossId> {
    let comparison = after.comparison();
    let mut failed = Vec::new();
    for loss in survey::losses(&comparison, &after.head()) {
        failed.extend(tried.get(&LossId::of(&loss, &comparison)).cloned());
    }
    failed
}

/// The stretches of the README that a round has edited: the end of each, by its start.
#[derive(Default)]
struct Claims(BTreeMap<usize, usize>);

impl Claims {
    /// Claims all from the first of these splices to the last, unless some of that is taken.
    fn take(&mut self, splices: &[Splice]) -> bool {
        let start = splices.iter().map(|splice| splice.bytes.start).min();
        let end = splices.iter().map(|splice| splice.bytes.end).max();
        let (Some(start), Some(end)) = (start, end) else {
            return true;
        };
        let nearest = self.0.range(..=end).next_back();
        if nearest.is_some_and(|(_, &other_end)| other_end >= start) {
            return false;
        }
        self.0.insert(start, end);
        true
    }
}
