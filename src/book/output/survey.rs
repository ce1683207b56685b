//! Looks at what stands where a site's file is to go, and tells whose it is.

use crate::book::load::{Inputs, LIST_NAME, LIST_VERSION, SiteList, checksum, checksum_at};
use crate::book::plan::{Held, Output, Role};
use crate::book::render::SHARED_FOLDER;
use crate::book::workers::Workers;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::Snapshot;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Missing,
    /// A build wrote it, and it is what this one would write.
    Current,
    /// A build wrote it, or it holds nothing.
    Outdated,
    /// Someone else's, with the same text but for its line ends. It stays theirs.
    RightEnough,
    Foreign,
}

/// A file of the site that is no page.
pub struct Surveyed<'a> {
    pub output: &'a Output,
    pub file: PathBuf,
    pub state: State,
    pub seen: Snapshot,
    /// The checksum of what is there, and of what is to be.
    pub old_sum: Option<String>,
    pub new_sum: String,
}

impl<'a> Surveyed<'a> {
    /// `listed_as` is the address under which the site's list would have the file.
    pub fn new(inputs: &Inputs, output: &'a Output, listed_as: &str) -> Result<Self> {
        let file = inputs.project.output_file(&output.address);
        let held = output.body.held();
        let mut surveyed = Self {
            new_sum: match &held {
                Held::CopyOf(original) => checksum_at(original)?,
                Held::Bytes(bytes) => checksum(bytes),
            },
            state: State::Missing,
            seen: Snapshot::Absent,
            old_sum: None,
            output,
            file,
        };
        if surveyed.file.is_file() {
            surveyed.seen = Snapshot::take(&surveyed.file)?;
            surveyed.state = surveyed.state_of_file(inputs, listed_as, &held)?;
        } else if surveyed.file.is_symlink() {
            surveyed.state = State::Foreign;
        }
        Ok(surveyed)
    }

    fn state_of_file(&mut self, inputs: &Inputs, address: &str, held: &Held<'_>) -> Result<State> {
        let list = &inputs.list;
        let wanted = match held {
            Held::CopyOf(original) => Snapshot::take(original)?,
            Held::Bytes(bytes) => Snapshot::of(bytes),
        };
        let is_identical = self.seen == wanted;
        let old_sum = if is_identical {
            self.new_sum.clone()
        } else {
            checksum_at(&self.file)?
        };
        let mut former = inputs.former_pages.iter();
        let is_spare_page = list.has_page(address)
            && former
                .any(|page| page.address == address && !page.holds_work && page.seen == self.seen);
        // A crash of the machine can leave a new file empty.
        let is_empty = list.has(address) && self.seen == Snapshot::of(b"");
        // Git may have changed the line ends of a text that we generate.
        let has_same_text = old_sum == self.new_sum;
        // A merge can bring a file up to date, and leave the list behind.
        let is_brought_up_to_date = list.has_file(address) && has_same_text;
        let is_ours = list.vouches_for(address, &old_sum)
            || is_spare_page
            || is_empty
            || is_brought_up_to_date;
        let is_right = is_identical || (has_same_text && self.output.original.is_none());
        self.old_sum = Some(old_sum);
        Ok(match (is_ours, is_right) {
            (true, true) => State::Current,
            (true, false) => State::Outdated,
            _ if has_same_text => State::RightEnough,
            _ => State::Foreign,
        })
    }

    pub fn is_to_write(&self) -> bool {
        matches!(self.state, State::Missing | State::Outdated)
    }

    pub fn is_in_the_way(&self) -> bool {
        self.state == State::Foreign && self.output.role == Role::Needed
    }

    /// Whether a build once wrote it, and now leaves it to whoever edited it.
    pub fn is_given_up(&self, inputs: &Inputs) -> bool {
        let was_ours = inputs.list.has_file(&self.output.address);
        self.state == State::Foreign && self.output.role == Role::Extra && was_ours
    }

    /// What `check` says of it.
    pub fn difference(&self, inputs: &Inputs) -> Option<Diagnostic> {
        if self.state == State::Missing {
            return Some(stale_file(inputs, &self.file, "the site lacks this file"));
        }
        let differs = self.is_to_write() || self.is_in_the_way();
        differs.then(|| stale_file(inputs, &self.file, "this file is out of date"))
    }
}

pub fn stale_file(inputs: &Inputs, file: &Path, message: &str) -> Diagnostic {
    let help = format!("run `{}`", inputs.project.command("build"));
    let error = Diagnostic::error(Rule::StaleFile, message);
    error.in_file(file).help(help)
}

/// An error for each of `outputs` that the site lacks, or has in another version.
pub fn missing_files(
    inputs: &Inputs,
    outputs: &[Output],
    workers: &Workers,
) -> Result<Vec<Diagnostic>> {
    if !inputs.project.is_site() {
        return Ok(Vec::new());
    }
    let surveyed = workers.try_map("Comparing files", outputs, |output| {
        Surveyed::new(inputs, output, &output.address)
    })?;
    let mut findings = missing_shared_files(inputs);
    for address in &inputs.withdrawn {
        let file = inputs.project.output_file(address);
        if file.is_file() && !outputs.iter().any(|output| output.address == *address) {
            findings.push(stale_file(
                inputs,
                &file,
                "this file may no longer be published",
            ));
        }
    }
    let mut awaits_upgrade = false;
    for page in &inputs.former_pages {
        if page.source.is_none() || page.holds_work || inputs.withdrawn.contains(&page.address) {
            continue;
        }
        if page.is_of_earlier_format {
            awaits_upgrade = true;
        } else {
            let file = inputs.project.output_file(&page.address);
            findings.push(stale_file(inputs, &file, "a build would remove this page"));
        }
    }
    for file in &surveyed {
        match file.difference(inputs) {
            Some(_) if is_changed_by_upgrade(&inputs.list, file.output) => awaits_upgrade = true,
            difference => findings.extend(difference),
        }
    }
    if awaits_upgrade {
        let message = "an earlier release built this site, and some of its files have moved since";
        let help = format!("run `{}` to upgrade", inputs.project.command("build"));
        let note = Diagnostic::note(Rule::NotExact, message).help(help);
        findings.push(note.in_file(inputs.project.output_file(LIST_NAME)));
    }
    Ok(findings)
}

/// Whether an older site has this copy at another address, or generated this file in its own way.
fn is_changed_by_upgrade(list: &SiteList, output: &Output) -> bool {
    if list.files.is_empty() || list.version == LIST_VERSION {
        return false;
    }
    let Some(original) = &output.original else {
        return true;
    };
    !list.has(&output.address) && list.originals.values().any(|path| path == original)
}

/// No page works without the style and scripts that it was built with.
fn missing_shared_files(inputs: &Inputs) -> Vec<Diagnostic> {
    let folder = inputs.project.output_file(SHARED_FOLDER);
    let mut errors = Vec::new();
    for address in inputs.list.files.keys() {
        let file = inputs.project.output_file(address);
        if file.starts_with(&folder) && !file.exists() {
            errors.push(stale_file(inputs, &file, "the site lacks this file"));
        }
    }
    if !errors.is_empty() && !folder.exists() {
        return vec![stale_file(inputs, &folder, "the site lacks this folder")];
    }
    errors
}
