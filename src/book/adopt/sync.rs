//! Works out all that `sync` changes in the Markdown, and writes nothing.

pub use super::from_page::Carried;

use super::from_page::{FromPage, from_page};
use super::trial::{Outcome, Trial};
use crate::book::drift::file_blocks;
use crate::book::load::{Inputs, MAX_MARKDOWN_MIB, Project};
use crate::book::output::Edit;
use crate::book::workers::Workers;
use crate::diagnostic::{Diagnostic, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub struct Synced {
    /// The project as it will be after the edits.
    pub inputs: Inputs,
    pub edits: Vec<Edit>,
    pub from_page: FromPage,
    /// How many `file=` blocks were refreshed in each file.
    pub refreshed: BTreeMap<PathBuf, usize>,
    /// If there are any, nothing may be written.
    pub refusals: Vec<Diagnostic>,
}

/// The `file=` blocks that were refreshed, by their file and their number within it.
type Refreshed = BTreeMap<PathBuf, BTreeSet<usize>>;

pub fn sync(project: &Project, is_from_page: bool, workers: &Workers) -> Result<Synced> {
    let mut trial = Trial::of(project);
    let mut inputs = trial.load(workers)?;
    let mut refusals = blocks_without_code(&inputs);
    let mut carried = FromPage::default();
    if is_from_page && refusals.is_empty() {
        let before = Outcome::of(inputs, workers)?;
        carried = from_page(&mut trial, &before, workers)?;
        refusals.append(&mut carried.refusals);
        inputs = before.inputs;
    }
    let mut refreshed = Refreshed::new();
    if refusals.is_empty() {
        if !trial.texts.is_empty() {
            inputs = trial.load(workers)?;
        }
        inputs = refresh(&mut trial, inputs, &mut refreshed, workers)?;
        refusals = blocks_left_stale(&inputs);
    }
    let mut counts = BTreeMap::new();
    for (file, blocks) in refreshed {
        counts.insert(file, blocks.len());
    }
    Ok(Synced {
        inputs,
        edits: trial.edits(),
        from_page: carried,
        refreshed: counts,
        refusals,
    })
}

/// Makes each `file=` block show its file, and gives the project as it then is. That file may be
/// Markdown with such blocks of its own, so this can take several rounds.
fn refresh(
    trial: &mut Trial,
    mut inputs: Inputs,
    refreshed: &mut Refreshed,
    workers: &Workers,
) -> Result<Inputs> {
    const MOST_ROUNDS: usize = 8;
    for _ in 0..MOST_ROUNDS {
        if !blocks_without_code(&inputs).is_empty() {
            break;
        }
        let mut has_changed = false;
        for page in &inputs.pages {
            let markdown = &page.markdown;
            let stale = &markdown.stale_blocks;
            if stale.is_empty() {
                continue;
            }
            file_blocks::ensure_within_limit(stale, &markdown.file, MAX_MARKDOWN_MIB)?;
            let text = file_blocks::refreshed(&markdown.saved.text, stale);
            trial.edit(markdown, text);
            let numbers = refreshed.entry(markdown.file.clone()).or_default();
            numbers.extend(stale.iter().map(|block| block.number));
            has_changed = true;
        }
        if !has_changed {
            break;
        }
        inputs = trial.load(workers)?;
    }
    Ok(inputs)
}

/// Why refreshing could not make every `file=` block equal to its file.
fn blocks_left_stale(inputs: &Inputs) -> Vec<Diagnostic> {
    let mut errors = blocks_without_code(inputs);
    if !errors.is_empty() {
        return errors;
    }
    for page in &inputs.pages {
        if let Some(stale) = page.markdown.stale_blocks.first() {
            errors.push(stale.never_settles(&page.markdown.file));
        }
    }
    errors
}

fn blocks_without_code(inputs: &Inputs) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for page in &inputs.pages {
        errors.extend(page.markdown.missing_code.iter().cloned());
    }
    errors
}
