//! The last stage: every write. It first works out all its [`Changes`], so that a command can
//! refuse before it has touched anything, or stop there for a dry run.

mod dropped;
mod folder;
mod markdown;
mod respelt;
mod stale;
mod survey;
#[cfg(test)]
mod tests;

pub use dropped::Dropped;
pub use markdown::{Edit, remove_unfinished_edits, write_edits};
pub use survey::missing_files;

use super::load::Inputs;
use super::plan::{self, Output, Plan};
use super::workers::Workers;
use crate::config;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Change, Content, Writer};
use folder::Folder;
use std::path::PathBuf;

/// What it takes to carry out a plan.
pub struct Changes<'a> {
    inputs: &'a Inputs,
    plan: &'a Plan,
    writer: Writer,
    /// None for a lone page.
    folder: Option<Folder<'a>>,
    /// Why not even `--force` lets the build go ahead.
    pub obstacles: Vec<Diagnostic>,
    pub findings: Vec<Diagnostic>,
}

struct PageChange<'a> {
    change: Change<'a>,
    address: &'a str,
    has_kept_blocks: bool,
    /// Whether the old page holds text that the new one lacks.
    drops_text: bool,
}

/// What a build did.
#[derive(Default)]
pub struct Written {
    /// Of pages that held text of their own.
    pub backups: Vec<PathBuf>,
    pub saved: Vec<Dropped>,
    /// Those that needed no saving, because git has them.
    pub left_to_git: Vec<PathBuf>,
}

impl<'a> Changes<'a> {
    /// `extras` are those that [`plan::extras`] gives.
    pub fn new(
        inputs: &'a Inputs,
        plan: &'a Plan,
        extras: &'a [Output],
        workers: &Workers,
    ) -> Result<Self> {
        let mut changes = Self {
            writer: writer_for(inputs, plan),
            folder: None,
            obstacles: Vec::new(),
            findings: Vec::new(),
            inputs,
            plan,
        };
        let checks = workers.map("Checking pages", changes.page_changes(), |page| {
            // The folder checks the place of a page that is new to a site.
            if inputs.project.is_site() && page.change.path.symlink_metadata().is_err() {
                return Ok(());
            }
            changes.writer.check(&page.change)
        });
        let refusals = checks.into_iter().filter_map(Result::err);
        changes.obstacles.extend(refusals);
        if let Some(out) = &inputs.project.out {
            let folder = Folder::new(inputs, out, &plan.outputs, extras, &changes.writer, workers)?;
            changes.obstacles.extend(folder.obstacles());
            changes.findings.extend(folder.findings());
            changes.folder = Some(folder);
        }
        Ok(changes)
    }

    /// How many files would be written or removed.
    pub fn count(&self) -> usize {
        let pages = self.plan.pages.iter().filter(|page| !page.is_current);
        pages.count() + self.folder.as_ref().map_or(0, Folder::count)
    }

    /// For `check --exact`: the site's other files that a build would write or remove.
    pub fn differences(&self) -> Vec<Diagnostic> {
        self.folder.as_ref().map_or(Vec::new(), Folder::differences)
    }

    /// A page that a build may not replace unasked is first backed up.
    pub fn apply(&self, workers: &Workers) -> Result<Written> {
        let project = &self.inputs.project;
        let mut written = Written::default();
        let pages = self.page_changes();
        for page in pages.iter().filter(|page| page.drops_text) {
            let backup = dropped::back_up(project, page.change.path, page.address)?;
            written.backups.push(backup.saved_as);
        }
        if let Some(folder) = &self.folder {
            for (file, address) in folder.withdrawn_work() {
                written
                    .saved
                    .push(dropped::back_up(project, file, address)?);
            }
            for (file, address) in folder.at_risk() {
                match dropped::save(project, file, address)? {
                    Some(saved) => written.saved.push(saved),
                    // A checkout renews a copy's times, and its next version is no loss.
                    None if folder.is_refreshed_copy(address) => {}
                    None => written.left_to_git.push(file.into()),
                }
            }
            folder.start(&self.writer)?;
        }
        workers.try_map("Writing pages", pages, |page| {
            // After a crash of the machine, any other page of a site can be built again.
            if self.folder.is_none() || page.has_kept_blocks || page.drops_text {
                return self.writer.apply(&page.change);
            }
            self.writer.apply_without_sync(&page.change)
        })?;
        if let Some(folder) = &self.folder {
            folder.finish(&self.writer, workers)?;
        }
        Ok(written)
    }

    fn page_changes(&self) -> Vec<PageChange<'a>> {
        let mut changes = Vec::new();
        for (page, planned) in self.inputs.pages.iter().zip(&self.plan.pages) {
            if !planned.is_current {
                let change = Change {
                    path: &page.old.file,
                    seen: page.old.seen,
                    content: Content::Bytes(planned.html.as_bytes()),
                    back_up: false,
                };
                changes.push(PageChange {
                    change,
                    address: &page.address,
                    drops_text: page.old.own.is_some() && !planned.refusals.is_empty(),
                    has_kept_blocks: !page.old.kept_blocks().is_empty(),
                });
            }
        }
        changes
    }
}

fn writer_for(inputs: &Inputs, plan: &Plan) -> Writer {
    let project = &inputs.project;
    let mut writer = Writer::within(project.out.as_ref().unwrap_or(&project.root));
    writer.protect(&project.root.join(config::FILE_NAME));
    if project.output_file(super::site_index::HOME) != project.page_beside_readme {
        writer.protect(&project.page_beside_readme);
    }
    for real in inputs.files_read() {
        writer.protect_real(real);
    }
    for output in &plan.outputs {
        if let plan::Body::Copy(real) = &output.body {
            writer.protect_real(real);
        }
    }
    writer
}
