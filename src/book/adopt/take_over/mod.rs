//! Takes over a page that was kept by hand.
//!
//! The survey lists what a build would lose. In `rounds`, the README and the `settings` are edited
//! until they give all of that which they can. What only the page says is then wrapped in
//! `own_blocks`, and whatever a last survey still finds goes into the `summary`.

mod blocks;
mod boxes;
mod inline;
mod own_blocks;
mod rounds;
mod settings;
mod summary;
mod verify;

pub use settings::SettingsFile;
pub use summary::Summary;

use super::editing::{MarkdownText, Token, passage_tokens};
use super::trial::{Compared, Outcome, Trial};
use crate::book::format::passage::Outline;
use crate::book::load::{self, Inputs, Project};
use crate::book::output::{self, Dropped, Edit};
use crate::book::plan::Plan;
use crate::book::site_index::HOME;
use crate::book::workers::Workers;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::{Change, Content, Writer};
use rounds::Draft;
use std::sync::Arc;

pub struct Adoption {
    /// The project has its new settings. Loading it through `cache` gives the adopted page.
    pub project: Project,
    pub cache: load::Cache,
    pub readme: Edit,
    pub settings: SettingsFile,
    pub summary: Summary,
}

/// It gives None if the page is already a generated one.
pub fn take_over(project: &Project, workers: &Workers) -> Result<Option<Adoption>> {
    let mut project = project.clone();
    // A site takes its front page's blocks from the page beside the README.
    if project.page_beside_readme.exists() {
        project.out = None;
        if project.book.repository.is_none() {
            project.repository = None;
        }
    }
    let mut draft = Draft {
        settings: SettingsFile::read(&project)?,
        trial: Trial::of(&project),
        summary: Summary::default(),
    };
    let first = draft.trial.run(workers)?;
    let before = home(&first)?;
    if before.old_page.is_generated {
        return Ok(None);
    }
    verify::no_conflict(before.old_page)?;

    let edited = draft.carry_over(workers)?;
    let edited = home(&edited)?;
    verify::same_words(&before, &edited, &draft.summary)?;
    let with_blocks = own_blocks::wrapped(&edited, &mut draft.summary);
    let page_file = before.page.old.file.clone();
    draft.trial.texts.insert(page_file, with_blocks);

    let last = draft.trial.run(workers)?;
    let after = home(&last)?;
    draft.summary.add_what_is_left(&after);
    Ok(Some(Adoption {
        readme: Edit {
            markdown: Arc::clone(&before.page.markdown),
            text: after.markdown_text().into(),
        },
        cache: draft.trial.cache(),
        project: draft.trial.project,
        settings: draft.settings,
        summary: draft.summary,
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

/// The README as it is typed, and as it is read.
#[derive(Clone, Copy)]
struct Readme<'a> {
    file: MarkdownText<'a>,
    outline: &'a Outline<'a>,
}

impl<'a> Readme<'a> {
    /// It gives None if no text of the file stands for this passage, as for a derived title.
    fn tokens(self, passage: usize) -> Option<Vec<Token<'a>>> {
        let tokens = passage_tokens(self.outline, &self.outline[passage], self.file.text);
        (tokens.last()?.bytes.end > 0).then_some(tokens)
    }
}
