//! Brings a site's folder up to date, around its pages. Other people's files may share the folder.
//!
//! The list is written first, naming all that is about to be written. So after a kill at any moment
//! the next build still knows which files are its own.

use super::dropped::may_be_work;
use super::respelt::{self, Respelt};
use super::stale::{Cleanup, Fate, Stale};
use super::survey::{State, Surveyed, stale_file};
use crate::book::dom::urls;
use crate::book::load::{EDITED, Inputs, LIST_NAME, LIST_VERSION, PAGE, SiteList};
use crate::book::plan::{Body, Output};
use crate::book::workers::Workers;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::{self, Change, Content, Writer};
use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::Path;
use walkdir::WalkDir;

pub struct Folder<'a> {
    inputs: &'a Inputs,
    out: &'a Path,
    files: Vec<Surveyed<'a>>,
    stale: Vec<Stale<'a>>,
    respelt: Respelt<'a>,
    /// The addresses of the files that we generate, and that someone has edited.
    given_up: Vec<&'a str>,
    /// Those of such files that are written again, since they quote a page that is private now.
    taken_back: Vec<&'a str>,
    obstacles: Vec<Diagnostic>,
}

impl<'a> Folder<'a> {
    pub fn new(
        inputs: &'a Inputs,
        out: &'a Path,
        planned: &'a [Output],
        extras: &'a [Output],
        writer: &Writer,
        workers: &Workers,
    ) -> Result<Self> {
        let outputs: Vec<&Output> = planned.iter().chain(extras).collect();
        let current: HashSet<&String> = outputs.iter().map(|output| &output.address).collect();
        let respelt = respelt::find(inputs, &current, writer);
        let is_file = |output: &&Output| !matches!(output.body, Body::Page(_));
        let files = workers.try_map(
            "Comparing files",
            outputs.into_iter().filter(is_file),
            |output| {
                let old_address = respelt.get(output.address.as_str()).copied();
                Surveyed::new(inputs, output, old_address.unwrap_or(&output.address))
            },
        )?;
        let sums = files.iter().map(|file| &file.new_sum).collect();
        let cleanup = Cleanup::new(inputs, writer, sums);
        let renamed: HashSet<&str> = respelt.values().copied().collect();
        let is_unused = |old: &&String| !current.contains(old) && !renamed.contains(old.as_str());
        let known: BTreeSet<&String> = inputs.list.addresses().chain(&inputs.withdrawn).collect();
        let unused = known.into_iter().filter(is_unused);
        let stale = workers.try_map("Comparing files", unused, |old| cleanup.decide(old))?;
        let mut folder = Self {
            inputs,
            out,
            files,
            stale,
            respelt,
            given_up: Vec::new(),
            taken_back: Vec::new(),
            obstacles: Vec::new(),
        };
        folder.take_back_indexes(extras);
        folder.find_obstacles(writer);
        Ok(folder)
    }

    /// The search index and the `llms` files hold every page's text, even if someone edited them.
    fn take_back_indexes(&mut self, extras: &[Output]) {
        let inputs = self.inputs;
        let mut former_pages = inputs.former_pages.iter();
        if !former_pages.any(|page| inputs.withdrawn.contains(&page.address)) {
            return;
        }
        for file in &mut self.files {
            let output = file.output;
            if file.is_given_up(inputs)
                && output.original.is_none()
                && extras.iter().any(|extra| extra.address == output.address)
            {
                file.state = State::Outdated;
                self.taken_back.push(&output.address);
            }
        }
    }

    fn find_obstacles(&mut self, writer: &Writer) {
        let removed = self.stale.iter().filter(|stale| stale.is_to_remove());
        let removed: HashSet<&Path> = removed.map(|stale| &*stale.file).collect();
        let mut free_folders = HashSet::new();
        let mut is_free = |file: &Path| {
            let folder = files::parent(file);
            if !free_folders.contains(folder) && can_be_folder(folder, self.out, &removed) {
                free_folders.insert(folder.to_owned());
            }
            free_folders.contains(folder) && !holds_other_files(file, &removed)
        };
        for page in &self.inputs.pages {
            if page.old.own.is_none() && !is_free(&page.old.file) {
                self.obstacles.push(foreign(&page.old.file));
            }
        }
        for file in &mut self.files {
            // An input is the user's, even if a build once put it there.
            let is_input = writer.protects(&file.file);
            file.state = match file.state {
                State::Current if is_input => State::RightEnough,
                State::Outdated if is_input || file.file.is_symlink() => State::Foreign,
                State::Missing | State::Outdated if !is_free(&file.file) => State::Foreign,
                state => state,
            };
            if file.is_in_the_way() {
                let was_page = self.inputs.list.has_page(&file.output.address);
                let obstacle = if was_page { page_with_work } else { foreign };
                self.obstacles.push(obstacle(&file.file));
            }
            // It stays on the list, so that each build says that it is out of date.
            if file.is_given_up(self.inputs) && !is_input {
                self.given_up.push(&file.output.address);
            }
        }
    }

    pub fn obstacles(&self) -> Vec<Diagnostic> {
        self.obstacles.clone()
    }

    pub fn findings(&self) -> Vec<Diagnostic> {
        let mut findings: Vec<Diagnostic> = self.stale.iter().filter_map(Stale::warning).collect();
        for page in &self.inputs.former_pages {
            if self.inputs.withdrawn.contains(&page.address) {
                let source = page.source.as_deref().unwrap_or_default();
                let message =
                    format!("this page leaves the site, since {source} is private or gone");
                let note = Diagnostic::note(Rule::StaleFile, message);
                findings.push(note.in_file(self.out.join(&page.address)));
            }
        }
        for address in &self.given_up {
            let message = "this file was edited, so builds no longer keep it up to date";
            let note = Diagnostic::note(Rule::ForeignFile, message).in_file(self.out.join(address));
            findings.push(note.help("delete it to have builds write it again"));
        }
        findings
    }

    pub fn differences(&self) -> Vec<Diagnostic> {
        let mut findings = self.findings();
        for file in &self.files {
            findings.extend(file.difference(self.inputs));
        }
        for stale in self.stale.iter().filter(|stale| stale.is_to_remove()) {
            let message = "nothing links to this file now";
            findings.push(stale_file(self.inputs, &stale.file, message));
        }
        findings
    }

    pub fn count(&self) -> usize {
        let to_write = self.files.iter().filter(|file| file.is_to_write());
        let to_remove = self.stale.iter().filter(|stale| stale.is_to_remove());
        to_write.count() + to_remove.count() + self.respelt.len()
    }

    /// The files that someone worked on and that have to go all the same, with their addresses.
    pub fn withdrawn_work(&self) -> Vec<(&Path, &str)> {
        let mut found: Vec<(&Path, &str)> = Vec::new();
        for stale in &self.stale {
            if stale.fate == Fate::Withdraw {
                found.push((&stale.file, stale.address));
            }
        }
        for file in &self.files {
            let address = file.output.address.as_str();
            if file.is_to_write() && self.taken_back.contains(&address) {
                found.push((&file.file, address));
            }
        }
        found
    }

    /// The other files about to be replaced or removed that may be someone's work.
    pub fn at_risk(&self) -> Vec<(&Path, &str)> {
        let mut found: Vec<(&Path, &str)> = Vec::new();
        for stale in &self.stale {
            if stale.fate == Fate::SaveAndRemove {
                found.push((&stale.file, stale.address));
            }
        }
        for file in &self.files {
            let address = &file.output.address;
            if file.state == State::Outdated && may_be_work(self.inputs, address, &file.file) {
                found.push((&file.file, address));
            }
        }
        found
    }

    pub fn is_refreshed_copy(&self, address: &str) -> bool {
        let mut outputs = self.files.iter().map(|file| file.output);
        !self.inputs.list.merged.contains(address)
            && outputs.any(|output| output.address == address && output.original.is_some())
    }

    /// What comes before the pages. A stale file goes first, since a folder may need its name.
    pub fn start(&self, writer: &Writer) -> Result<()> {
        if !self.inputs.list.pending.is_empty() {
            self.remove_temporary_files();
        }
        let list = self.list_while_writing();
        if !list.pending.is_empty() {
            self.write_list(&list)?;
        }
        for stale in self.stale.iter().filter(|stale| stale.is_to_remove()) {
            self.remove(stale, writer)?;
        }
        for (new, old) in &self.respelt {
            respelt::rename(self.out, old, new)?;
        }
        Ok(())
    }

    /// What comes after the pages. A forward may replace a page whose blocks have only now moved.
    pub fn finish(&self, writer: &Writer, workers: &Workers) -> Result<()> {
        let to_write = self.files.iter().filter(|file| file.is_to_write());
        workers.try_map("Writing files", to_write, |file| {
            writer.apply_without_sync(&Change {
                path: &file.file,
                seen: file.seen,
                content: file.output.body.held().content(),
                back_up: false,
            })
        })?;
        let list = self.final_list();
        if list != *self.inputs.list || !self.list_while_writing().pending.is_empty() {
            self.write_list(&list)?;
        }
        Ok(())
    }

    fn remove(&self, stale: &Stale<'_>, writer: &Writer) -> Result<()> {
        writer.apply(&Change {
            path: &stale.file,
            seen: stale.seen,
            content: Content::Nothing,
            back_up: false,
        })?;
        for folder in stale.file.ancestors().skip(1) {
            if folder == self.out || fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }

    /// Those that a killed build left, which would otherwise be published.
    fn remove_temporary_files(&self) {
        let addresses = self.inputs.list.pending.keys();
        let folders: BTreeSet<String> = addresses
            .filter_map(|address| urls::join("", urls::folder_of(address)))
            .chain([String::new()])
            .collect();
        for folder in folders {
            files::remove_temporary_files(&self.out.join(folder));
        }
    }

    fn final_list(&self) -> SiteList {
        let (project, old) = (&self.inputs.project, &self.inputs.list);
        let mut list = SiteList {
            version: LIST_VERSION,
            source: Some(path_from(self.out, &project.readme)),
            ..SiteList::default()
        };
        for page in &self.inputs.pages {
            list.files.insert(page.address.clone(), PAGE.into());
        }
        for file in &self.files {
            if file.is_to_write() || file.state == State::Current {
                let (address, original) = (&file.output.address, &file.output.original);
                list.add(address, &file.new_sum, original.as_ref());
            }
        }
        for &address in &self.given_up {
            list.add(address, EDITED, None);
        }
        for stale in &self.stale {
            if matches!(stale.fate, Fate::HoldsWork | Fate::NamedByBlock) {
                let checksum = stale.checksum.as_deref().unwrap_or(PAGE);
                list.add(stale.address, checksum, old.originals.get(stale.address));
            }
        }
        list
    }

    /// It vouches both for what is there and for what will be.
    fn list_while_writing(&self) -> SiteList {
        let old = &self.inputs.list;
        let mut list = self.final_list();
        // The folder is still that of the README whose front page it has.
        list.source = old.source.clone().or(list.source);
        for stale in self.stale.iter().filter(|stale| stale.is_to_remove()) {
            let checksum = stale.checksum.as_deref().unwrap_or(PAGE);
            list.add(stale.address, checksum, old.originals.get(stale.address));
        }
        for page in &self.inputs.pages {
            if old.files.get(&page.address).is_none_or(|sum| sum != PAGE) {
                list.expect(&page.address, old.files.get(&page.address), PAGE);
            }
        }
        for file in self.files.iter().filter(|file| file.is_to_write()) {
            let address = &file.output.address;
            let page = old.has_page(address).then(|| PAGE.to_owned());
            list.expect(
                address,
                page.as_ref().or(file.old_sum.as_ref()),
                &file.new_sum,
            );
        }
        list
    }

    fn write_list(&self, list: &SiteList) -> Result<()> {
        let file = self.out.join(LIST_NAME);
        let json = serde_json::to_string_pretty(list).unwrap_or_default() + "\n";
        files::write_atomic(&file, json.as_bytes())
    }
}

/// Whether it is a folder of the site, or can be made one once the `removed` files are gone.
fn can_be_folder(folder: &Path, out: &Path, removed: &HashSet<&Path>) -> bool {
    let mut existing = folder.ancestors().filter(|path| path.exists());
    let is_free = existing
        .next()
        .is_none_or(|nearest| nearest.is_dir() || removed.contains(nearest));
    is_free && files::resolved(folder).starts_with(out)
}

/// Whether `path` is a folder that will still be there once the `removed` files are gone.
fn holds_other_files(path: &Path, removed: &HashSet<&Path>) -> bool {
    if !path.is_dir() {
        return false;
    }
    let is_emptied = |entry: &Path| removed.iter().any(|file| file.starts_with(entry));
    let mut entries = WalkDir::new(path).into_iter();
    entries.any(|entry| !entry.is_ok_and(|entry| is_emptied(entry.path())))
}

fn foreign(file: &Path) -> Diagnostic {
    let message = "the site needs this path, but ralph-book did not write what is there";
    let error = Diagnostic::error(Rule::ForeignFile, message).in_file(file);
    error.help("move it away, or choose another folder for the site")
}

fn page_with_work(file: &Path) -> Diagnostic {
    let message = "the site needs this path, but the old page there holds text that no other has";
    let error = Diagnostic::error(Rule::ForeignFile, message).in_file(file);
    error.help("move its blocks and edits to the page that takes its place, then delete it")
}

/// The way from `folder` to `file`, with forward slashes. Both are canonical.
fn path_from(folder: &Path, file: &Path) -> String {
    let slashed = |path: &Path| path.to_string_lossy().replace('\\', "/");
    urls::decode(&urls::relative(&slashed(folder), &slashed(file)))
}
