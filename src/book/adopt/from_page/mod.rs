//! Carries text that was edited in a generated page back into its Markdown.
//!
//! The page's record tells what the last build wrote, so `merge` can tell the page's edits from the
//! README's. Each becomes a few splices: in a `passage`, or of whole `blocks`. The result is then
//! rendered, and held against the page.

mod addresses;
mod blocks;
mod kept_blocks;
mod merge;
mod new_blocks;
mod passage;
mod stretches;
mod text;
mod units;
mod verify;

use super::editing::{MarkdownText, Speller, Splice, Unspellable, spliced};
use super::trial::{Compared, Outcome, Trial};
use crate::book::drift::Pair;
use crate::book::format::fingerprints;
use crate::book::format::passages::outline;
use crate::book::load::Inputs;
use crate::book::markdown::{self, Document};
use crate::book::workers::Workers;
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use merge::Merged;
use std::collections::HashSet;
use std::path::PathBuf;

/// What went from one page into its Markdown.
pub struct Carried {
    pub page: PathBuf,
    pub readme: PathBuf,
    pub edits: usize,
    pub moved_blocks: usize,
    /// Whether git ignores the page, and it still has a block for which Markdown has no place.
    pub keeps_only_copy: bool,
}

/// What the edits to one page need to know.
struct Editor<'a> {
    pair: &'a Pair<'a>,
    file: MarkdownText<'a>,
    compared: &'a Compared<'a>,
    document: &'a Document,
    merged: &'a Merged,
    address: &'a dyn Fn(&str) -> String,
    emphasis: &'static str,
    /// The page's passages that came out wrong at the first try.
    needs_care: &'a HashSet<usize>,
}

impl Editor<'_> {
    fn speller(&self, in_page: usize) -> Speller<'_> {
        let holder = self.pair.page.main.at(&self.pair.found[in_page].holder);
        Speller {
            is_in_cell: holder.is_some_and(units::is_cell),
            emphasis: self.emphasis,
            uses_tags: self.needs_care.contains(&in_page),
            is_in_html: false,
            address: self.address,
        }
    }

    fn splices(&self) -> std::result::Result<Vec<Splice>, Vec<Diagnostic>> {
        let mut splices = Vec::new();
        let mut refusals = Vec::new();
        let changed = self.merged.changed.iter();
        let results = changed.map(|same| passage::edit(self, same.old, same.new));
        let results = std::iter::once(blocks::deletions(self)).chain(results);
        for result in results.chain(blocks::insertions(self)) {
            match result {
                Ok(more) => splices.extend(more),
                Err(refusal) => refusals.push(refusal),
            }
        }
        if refusals.is_empty() {
            return Ok(splices);
        }
        Err(refusals)
    }

    fn unexpressible(&self, problem: Unspellable) -> Diagnostic {
        unexpressible(self.pair, &problem.what, problem.line)
    }
}

fn unexpressible(pair: &Pair<'_>, what: &str, line: usize) -> Diagnostic {
    let readme = shown(pair.readme);
    Diagnostic::error(
        Rule::Unexpressible,
        format!("{readme} cannot express {what}"),
    )
    .at(&pair.page.file, line)
    .help("wrap it in `<!-- HTML-ONLY: label -->` and `<!-- /HTML-ONLY -->`, or undo it")
}

pub fn from_page(
    trial: &mut Trial,
    inputs: Inputs,
    workers: &Workers,
) -> Result<(Vec<Carried>, Vec<Diagnostic>)> {
    let first = Outcome::of(inputs, workers)?;
    let (mut carried, mut all_refusals) = (Vec::new(), Vec::new());
    for number in 0..first.inputs.pages.len() {
        let Some(compared) = first.compared(number) else {
            continue;
        };
        // A build says what is to be done about these.
        if !compared.old_page.is_generated || !compared.old_page.conflicts.is_empty() {
            continue;
        }
        let address = |url: &str| addresses::in_markdown(&first.inputs, compared.page, url);
        let changes = match carry_text(trial, &compared, &address, workers)? {
            Ok(changes) => changes,
            Err(refusals) => {
                all_refusals.extend(refusals);
                continue;
            }
        };
        let moved_blocks = kept_blocks::move_into_markdown(trial, &compared, workers)?;
        let (markdown, old) = (&compared.page.markdown, &compared.page.old);
        if let Some(text) = trial.texts.get(&markdown.file).cloned() {
            trial.edit(markdown, text);
        }
        carried.push(Carried {
            page: old.file.clone(),
            readme: markdown.file.clone(),
            edits: changes,
            moved_blocks,
            keeps_only_copy: kept_blocks::has_only_copies(&compared)
                && moved_blocks < old.kept_blocks().len(),
        });
    }
    Ok((carried, all_refusals))
}

/// The number of changes, which `trial` then holds. Otherwise, why they cannot be carried back.
fn carry_text(
    trial: &mut Trial,
    compared: &Compared<'_>,
    address: &dyn Fn(&str) -> String,
    workers: &Workers,
) -> Result<std::result::Result<usize, Vec<Diagnostic>>> {
    let pair = compared.pair();
    let merged = match merge::merge(&pair) {
        Ok(merged) if merged.touched.is_empty() && merged.deleted.is_empty() => return Ok(Ok(0)),
        Ok(merged) => merged,
        Err(conflicts) => return Ok(Err(conflicts)),
    };
    let file = MarkdownText {
        text: compared.markdown_text(),
    };
    let document = markdown::parse(file.text, pair.readme)?;
    let mut needs_care = HashSet::new();
    loop {
        let editor = Editor {
            pair: &pair,
            document: &document,
            merged: &merged,
            emphasis: file.emphasis_in(pair.article),
            needs_care: &needs_care,
            file,
            compared,
            address,
        };
        let text = match editor.splices() {
            Ok(splices) => spliced(file.text, splices),
            Err(refusals) => return Ok(Err(refusals)),
        };
        let mut attempt = trial.clone();
        attempt.texts.insert(pair.readme.into(), text);
        let outcome = attempt.run(workers)?;
        let Some(after) = outcome.same_page_as(compared) else {
            let what = "the removal of the last link to this page";
            return Ok(Err(vec![unexpressible(&pair, what, 1)]));
        };
        let faults = verify::faults(&pair, &merged, &after.pair());
        if faults.is_empty() {
            let vouched = with_record(compared.old_text, &pair, &merged, &after.pair());
            attempt.texts.insert(pair.page.file.clone(), vouched);
            *trial = attempt;
            return Ok(Ok(merged.change_count));
        }
        if !needs_care.is_empty() || merged.touched.is_empty() {
            return Ok(Err(faults.into_iter().map(|own| own.refusal).collect()));
        }
        needs_care.extend(faults.iter().flat_map(|fault| fault.in_page.clone()));
        if needs_care.is_empty() {
            needs_care.extend(&merged.touched);
        }
    }
}

/// The page, with a record that vouches for what was carried back. Without it, an edited heading
/// would still count as typed, since a build gives it another id.
fn with_record(html: &str, pair: &Pair<'_>, merged: &Merged, after: &Pair<'_>) -> String {
    let page = pair.page;
    let mut carried: Vec<_> = merged.touched.iter().map(|&at| &pair.found[at]).collect();
    let frame = outline(&page.shell).passages;
    let headings = after.wanted.iter().filter(|own| own.is_heading());
    let headings: HashSet<&str> = headings.map(|own| own.text.as_str()).collect();
    // The same edit may have been made in the contents.
    let entries = frame
        .iter()
        .chain(pair.found)
        .filter(|own| !own.is_content());
    carried.extend(entries.filter(|own| own.is_seen() && headings.contains(own.text.as_str())));
    let hashes: Vec<_> = carried.iter().map(|own| page.fingerprint_of(own)).collect();
    format!(
        "{html}<!-- {} -->",
        fingerprints::comment_text(&hashes, " ")
    )
}
