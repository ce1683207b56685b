//! Decides what becomes of each file that an earlier build wrote and that this one has no use for.

use super::dropped;
use crate::book::dom::urls;
use crate::book::load::{EDITED, FormerPage, Inputs, checksum_at};
use crate::book::render::is_search_file;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::{self, Snapshot, Writer};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Remove,
    /// It may be the only copy, as when its original is gone.
    SaveAndRemove,
    /// It holds someone's work, but its source has become private. It is backed up, and goes.
    Withdraw,
    /// It stays on the list, so that each build says so until someone looks at it.
    HoldsWork,
    /// A block names it. It stays on the list, and goes when the block does.
    NamedByBlock,
    /// Someone changed it, so it is theirs from now on.
    Edited,
    /// It is gone, has become an input, or was already left to someone.
    Forget,
}

pub struct Stale<'a> {
    pub address: &'a str,
    pub file: PathBuf,
    pub seen: Snapshot,
    pub checksum: Option<String>,
    pub fate: Fate,
}

/// What the fates depend on.
pub struct Cleanup<'a> {
    inputs: &'a Inputs,
    writer: &'a Writer,
    former_pages: HashMap<&'a str, &'a FormerPage>,
    named_by_blocks: HashSet<&'a String>,
    /// Those of the files that the site goes on to have.
    current_sums: HashSet<&'a String>,
    /// Any piece of the search index may hold that page's text, even one that someone edited.
    withdraws_a_page: bool,
}

impl<'a> Cleanup<'a> {
    pub fn new(inputs: &'a Inputs, writer: &'a Writer, current_sums: HashSet<&'a String>) -> Self {
        let mut named_by_blocks = HashSet::new();
        for page in &inputs.pages {
            named_by_blocks.extend(&page.old.needs.addresses);
        }
        let mut former_pages = HashMap::new();
        let mut withdraws_a_page = false;
        for page in &inputs.former_pages {
            if inputs.withdrawn.contains(&page.address) {
                withdraws_a_page = true;
            } else {
                named_by_blocks.extend(&page.needs);
            }
            former_pages.insert(page.address.as_str(), page);
        }
        Self {
            inputs,
            writer,
            former_pages,
            named_by_blocks,
            current_sums,
            withdraws_a_page,
        }
    }

    pub fn decide<'b>(&self, address: &'b String) -> Result<Stale<'b>> {
        let (project, list) = (&self.inputs.project, &self.inputs.list);
        let mut stale = Stale {
            address,
            file: project.output_file(address),
            seen: Snapshot::Absent,
            checksum: None,
            fate: Fate::Forget,
        };
        let file = &stale.file;
        // Anyone can edit the list, so it must not lead out of the site.
        let is_plain = urls::join("", address).as_ref() == Some(address)
            && file.is_file()
            && files::is_direct(file);
        let is_given_up = list.files.get(address).is_some_and(|sum| sum == EDITED);
        let is_withdrawn = self.inputs.withdrawn.contains(address)
            || (self.withdraws_a_page && is_search_file(address));
        if !is_plain || (is_given_up && !is_withdrawn) || self.writer.protects(file) {
            return Ok(stale);
        }
        if let Some(page) = self.former_pages.get(address.as_str()) {
            stale.seen = page.seen;
            stale.fate = match (page.holds_work, is_withdrawn) {
                (true, true) => Fate::Withdraw,
                (true, false) => Fate::HoldsWork,
                (false, _) => Fate::Remove,
            };
            return Ok(stale);
        }
        stale.seen = Snapshot::take(file)?;
        let checksum = checksum_at(file)?;
        let original = list.originals.get(address);
        let is_only_copy = original.is_some_and(|path| !project.root.join(path).is_file())
            && !self.current_sums.contains(&checksum);
        let is_edited = !list.vouches_for(address, &checksum);
        stale.fate = if is_edited && is_withdrawn {
            Fate::Withdraw
        } else if is_edited {
            Fate::Edited
        } else if original.is_some() && !is_withdrawn && self.named_by_blocks.contains(address) {
            Fate::NamedByBlock
        } else if is_only_copy || dropped::may_be_work(self.inputs, address, file) {
            Fate::SaveAndRemove
        } else {
            Fate::Remove
        };
        stale.checksum = Some(checksum);
        Ok(stale)
    }
}

impl Stale<'_> {
    pub fn is_to_remove(&self) -> bool {
        matches!(
            self.fate,
            Fate::Remove | Fate::SaveAndRemove | Fate::Withdraw
        )
    }

    pub fn warning(&self) -> Option<Diagnostic> {
        let help = match self.fate {
            Fate::Edited => "delete it if you do not need it".into(),
            Fate::HoldsWork => format!(
                "if its Markdown was renamed, give that the front matter `redirect_from: {}`, \
                 and the blocks follow; otherwise delete it if you do not need it",
                self.address
            ),
            _ => return None,
        };
        let message = "nothing links to this file now, but it was edited, so it stays";
        let warning = Diagnostic::warning(Rule::StaleFile, message);
        Some(warning.in_file(&self.file).help(help))
    }
}
