//! Takes over a page that was kept by hand: edits the README and the settings so that a build keeps
//! what the page has, and wraps in blocks what only the page says.
//!
//! It works in rounds. Each surveys the page, makes the edits that do not touch one another, and
//! surveys again. An edit that did not have its effect is taken back, and reported as not carried.

mod blocks;
mod boxes;
mod inline;
mod own_blocks;
mod settings;
mod summary;
mod verify;

pub use settings::SettingsFile;
pub use summary::Summary;

use super::editing::{MarkdownText, Splice, spliced};
use super::trial::{Compared, Outcome, Trial};
use crate::book::align::Bag;
use crate::book::drift::Pair;
use crate::book::drift::survey::{self, Loss, What};
use crate::book::load::{self, Inputs, Project};
use crate::book::output::{self, Dropped, Edit};
use crate::book::plan::Plan;
use crate::book::site_index::HOME;
use crate::book::workers::Workers;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::{Change, Content, Writer};
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

/// Each round reaches one level further into boxes within boxes.
const MOST_ROUNDS: usize = 40;

pub struct Adoption {
    /// With its new settings. Loading it through `cache` gives the adopted page.
    pub project: Project,
    pub cache: load::Cache,
    pub readme: Edit,
    pub settings: SettingsFile,
    pub summary: Summary,
}

/// None if the page is already a generated one.
pub fn take_over(project: &Project, workers: &Workers) -> Result<Option<Adoption>> {
    let mut project = project.clone();
    // A site takes its front page's blocks from the page beside the README.
    if project.page_beside_readme.exists() {
        project.out = None;
        if project.book.repository.is_none() {
            project.repository = None;
        }
    }
    let mut state = State {
        settings: SettingsFile::read(&project)?,
        trial: Trial::of(&project),
        summary: Summary::default(),
    };
    let first = state.trial.run(workers)?;
    let before = home(&first)?;
    if before.old_page.is_generated {
        return Ok(None);
    }
    verify::no_conflict(before.old_page)?;

    let edited = state.carry_over(workers)?;
    let edited = home(&edited)?;
    verify::same_words(&before, &edited, &state.summary)?;
    let with_blocks = own_blocks::wrapped(&edited, &mut state.summary);
    let page_file = before.page.old.file.clone();
    state.trial.texts.insert(page_file, with_blocks);

    let last = state.trial.run(workers)?;
    let after = home(&last)?;
    state.summary.add_what_is_left(&after);
    Ok(Some(Adoption {
        readme: Edit {
            markdown: Arc::clone(&before.page.markdown),
            text: after.markdown_text().into(),
        },
        cache: state.trial.cache(),
        project: state.trial.project,
        settings: state.settings,
        summary: state.summary,
    }))
}

impl Adoption {
    /// Whether the planned page holds every block, byte for byte.
    pub fn verify_blocks(&self, inputs: &Inputs, plan: &Plan) -> Result<()> {
        let html = &plan.pages[0].html;
        let old = &inputs.pages[0].old;
        for block in old.kept_blocks() {
            if !html.contains(&block.html) {
                let message = "the new page would lack this HTML-ONLY block";
                return Err(
                    Diagnostic::error(Rule::Unexpressible, message).at(&old.file, block.line)
                );
            }
        }
        Ok(())
    }

    /// Writes neither the README nor the settings if one has changed since it was read.
    pub fn write_edits(&self) -> Result<Vec<Dropped>> {
        let SettingsFile {
            path, saved, text, ..
        } = &self.settings;
        let bytes = saved.encoding.encode(text);
        let change = Change {
            path,
            seen: saved.snapshot,
            content: Content::Bytes(&bytes),
            back_up: false,
        };
        let writer = Writer::within(&self.project.root);
        let has_new_settings = *text != saved.text;
        if has_new_settings {
            writer.check(&change)?;
        }
        let mut copies = Vec::new();
        if self.readme.text != self.readme.markdown.saved.text {
            copies = output::write_edits(&self.project, std::slice::from_ref(&self.readme))?;
        }
        if has_new_settings {
            writer.apply(&change)?;
        }
        Ok(copies)
    }
}

fn home(outcome: &Outcome) -> Result<Compared<'_>> {
    outcome.compared(0).ok_or_else(|| {
        let project = &outcome.inputs.project;
        Diagnostic::error(Rule::MissingPage, "there is no page to adopt")
            .in_file(project.output_file(HOME))
            .help(format!("run `{}` to make one", project.command("build")))
    })
}

#[derive(Clone)]
struct State {
    trial: Trial,
    settings: SettingsFile,
    summary: Summary,
}

/// Tells a loss from others from one round to the next, since the page stays as it is.
#[derive(Clone, PartialEq, Eq, Hash)]
struct LossId {
    line: usize,
    name: String,
}

impl LossId {
    fn of(loss: &Loss<'_>, pair: &Pair<'_>) -> Self {
        match loss.what {
            // Its line is the README's, which edits move.
            What::Repeated(_) => Self {
                line: 0,
                name: loss.details(pair).concat(),
            },
            _ => Self {
                line: loss.line,
                name: loss.name(),
            },
        }
    }
}

/// The edit that prevents one loss.
pub struct Remedy {
    /// No other edit of the same round may touch these bytes.
    claim: Range<usize>,
    splices: Vec<Splice>,
}

struct Round {
    state: State,
    tried: HashSet<LossId>,
    untried: Vec<LossId>,
}

impl State {
    fn carry_over(&mut self, workers: &Workers) -> Result<Outcome> {
        let mut outcome = self.trial.run(workers)?;
        let mut given_up = HashSet::new();
        for _ in 0..MOST_ROUNDS {
            let round = self.round(&home(&outcome)?, &given_up);
            if round.tried.is_empty() {
                break;
            }
            let next = round.state.trial.run(workers)?;
            let failed = round.failures(&home(&next)?);
            if failed.is_empty() {
                *self = round.state;
                outcome = next;
            }
            given_up.extend(failed);
        }
        Ok(outcome)
    }

    fn round(&self, compared: &Compared<'_>, given_up: &HashSet<LossId>) -> Round {
        let pair = compared.pair();
        let file = MarkdownText {
            text: compared.markdown_text(),
        };
        let mut round = Round {
            state: self.clone(),
            tried: HashSet::new(),
            untried: Vec::new(),
        };
        let mut claims = Claims::default();
        let mut splices = Vec::new();
        for loss in survey::losses(&pair, &compared.head()) {
            let id = LossId::of(&loss, &pair);
            if !given_up.contains(&id)
                && let Some(remedy) = round.state.remedy(&loss, &pair, file)
                && claims.take(&remedy)
            {
                splices.extend(remedy.splices);
                round.state.summary.count(&loss, &pair);
                round.tried.insert(id);
            } else {
                round.untried.push(id);
            }
        }
        let texts = &mut round.state.trial.texts;
        texts.insert(pair.readme.into(), spliced(file.text, splices));
        round
    }

    fn remedy(
        &mut self,
        loss: &Loss<'_>,
        pair: &Pair<'_>,
        file: MarkdownText<'_>,
    ) -> Option<Remedy> {
        match &loss.what {
            What::Setting(..) | What::Subtitle(_) | What::WebFonts => {
                let project = &mut self.trial.project;
                self.settings.remedy(&loss.what, project, file)
            }
            What::Box(page_box) => boxes::remedy(page_box, pair, file),
            What::Repeated(passages) => boxes::hide(passages, pair, file),
            what => inline::remedy(what, pair, file),
        }
    }
}

impl Round {
    /// The losses that are still there, in spite of their edits.
    fn failures(&self, after: &Compared<'_>) -> Vec<LossId> {
        let pair = after.pair();
        let mut expected: Bag<&LossId> = self.untried.iter().collect();
        let mut failed = Vec::new();
        for loss in survey::losses(&pair, &after.head()) {
            if let Some(id) = self.tried.get(&LossId::of(&loss, &pair))
                && !expected.take(&id)
            {
                failed.push(id.clone());
            }
        }
        failed
    }
}

/// The end of each claimed range of bytes, by its start.
#[derive(Default)]
struct Claims(BTreeMap<usize, usize>);

impl Claims {
    fn take(&mut self, remedy: &Remedy) -> bool {
        if remedy.splices.is_empty() {
            return true;
        }
        let Range { start, end } = remedy.claim;
        let nearest = self.0.range(..=end).next_back();
        if nearest.is_some_and(|(_, &other_end)| other_end >= start) {
            return false;
        }
        self.0.insert(start, end);
        true
    }
}
