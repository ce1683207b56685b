//! Carries text that was edited in a generated page back into its Markdown.
//!
//! The correspondence between the two files tells which `changes` the page made. Each becomes a few
//! splices of the Markdown: within a `passage`, as `removals` and `insertions` of whole blocks, or
//! in the rows of `tables`.
//!
//! Those splices are only a guess, since Markdown can be typed in many ways. So the project is
//! loaded again with them, and `verify` refuses unless the result says just what was meant.

mod addresses;
mod changed_tables;
mod changes;
mod editor;
mod insertions;
mod kept_blocks;
mod new_blocks;
mod passage;
mod removals;
mod splices;
mod tables;
#[cfg(test)]
mod tests;
mod units;
mod verify;
mod words;

use super::trial::{Compared, Outcome, Trial};
use crate::book::drift::Comparison;
use crate::book::markdown::Document;
use crate::book::workers::Workers;
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use changes::Changes;
use editor::Editor;
use std::collections::HashSet;
use std::path::PathBuf;

/// What went from the pages into their Markdown.
#[derive(Default)]
pub struct FromPage {
    pub edits: Vec<Carried>,
    pub blocks: Vec<Carried>,
    /// The git-ignored pages that still have a block, because Markdown has no place for it.
    pub pages_with_only_copies: Vec<PathBuf>,
    /// If there are any, nothing may be written.
    pub refusals: Vec<Diagnostic>,
}

pub struct Carried {
    pub page: PathBuf,
    pub readme: PathBuf,
    pub count: usize,
}

impl Carried {
    fn new(compared: &Compared<'_>, count: usize) -> Self {
        Self {
            page: compared.old_page.file.clone(),
            readme: compared.page.markdown.file.clone(),
            count,
        }
    }
}

/// A page that has changes which its Markdown lacks.
struct EditedPage<'a> {
    compared: &'a Compared<'a>,
    comparison: Comparison<'a>,
    changes: Changes,
    document: Document,
    /// The page's passages that came out wrong at the first try, and are now spelled with care.
    needs_care: HashSet<usize>,
}

/// Leaves the edits in `trial`. `before` is the outcome of that trial without them.
pub fn from_page(trial: &mut Trial, before: &Outcome, workers: &Workers) -> Result<FromPage> {
    let mut result = FromPage::default();
    let generated = generated_pages(before);
    let mut pages = Vec::new();
    for compared in &generated {
        let comparison = compared.comparison();
        let changes = Changes::of(&comparison);
        result.refusals.extend(changes.conflicts(&comparison));
        if changes.count > 0 {
            result.edits.push(Carried::new(compared, changes.count));
            pages.push(EditedPage {
                document: compared.page.markdown.parse(compared.markdown_text())?,
                needs_care: HashSet::new(),
                compared,
                comparison,
                changes,
            });
        }
    }
    if result.refusals.is_empty() && !pages.is_empty() {
        result.refusals = carry_text(trial, before, &mut pages, workers)?;
    }
    if result.refusals.is_empty() && generated.iter().any(kept_blocks::has_only_copies) {
        kept_blocks::move_into_markdown(trial, &mut result, workers)?;
    }
    Ok(result)
}

/// A build says what is to be done about a page that is kept by hand, or has a merge conflict.
fn generated_pages(outcome: &Outcome) -> Vec<Compared<'_>> {
    let mut pages = Vec::new();
    for number in 0..outcome.inputs.pages.len() {
        if let Some(compared) = outcome.compared(number)
            && compared.old_page.is_generated
            && compared.old_page.conflicts.is_empty()
        {
            pages.push(compared);
        }
    }
    pages
}

/// Gives the reasons to refuse. One try serves all pages, since each loads the whole project.
fn carry_text(
    trial: &mut Trial,
    before: &Outcome,
    pages: &mut [EditedPage<'_>],
    workers: &Workers,
) -> Result<Vec<Diagnostic>> {
    const TRIES: usize = 2;
    let mut refusals = Vec::new();
    for _ in 0..TRIES {
        refusals.clear();
        for page in &*pages {
            let address =
                |url: &str| addresses::in_markdown(&before.inputs, page.compared.page, url);
            match splices::edited_text(&Editor::new(page, &address)) {
                Ok(text) => trial.edit(&page.compared.page.markdown, text),
                Err(reasons) => refusals.extend(reasons),
            }
        }
        if !refusals.is_empty() {
            break;
        }
        let after = trial.run(workers)?;
        for page in &mut *pages {
            let faults = verify::faults(page, &after)?;
            refusals.extend(faults.refusals);
            page.needs_care = faults.in_page;
        }
        if refusals.is_empty() {
            break;
        }
    }
    Ok(refusals)
}

/// The refusal of something on that `line` of the page.
fn unexpressible(comparison: &Comparison<'_>, what: &str, line: usize) -> Diagnostic {
    let readme = shown(comparison.readme_file);
    let message = format!("{what} cannot be carried back to {readme}");
    Diagnostic::error(Rule::Unexpressible, message)
        .at(&comparison.stored.file, line)
        .help(format!(
            "make the same edit in {readme}; or, if it is new and only for the page, wrap it in \
             `<!-- HTML-ONLY: label -->` and `<!-- /HTML-ONLY -->`"
        ))
}
