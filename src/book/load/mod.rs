//! The first stage: every read that a plan needs, gathered into [`Inputs`].
//!
//! It reads the README, then the pages that `pages` and the links add, wave by wave. With all of
//! them known it gives each an address, and reads the page that is there now.

mod addresses;
mod advice;
mod cache;
mod dates;
mod disk;
mod folder_page;
mod former_pages;
mod gate;
mod ignored;
mod includes;
mod links;
mod list;
mod look;
mod margins;
mod markdown_file;
mod needs;
mod old_pages;
mod page;
mod paths;
mod patterns;
mod pictures;
mod pieces;
mod project;
mod redirects;
mod repository;
mod spellings;
mod static_files;
mod summary;
mod sweep;
mod tool;
mod tool_pages;
mod trail;
mod withdrawn;

pub use advice::{advice, left_out};
pub use cache::Cache;
pub use disk::{MAX_MARKDOWN_MIB, MAX_TEXT_MIB};
pub use former_pages::FormerPage;
pub use gate::ProjectFile;
pub use links::{Broken, Link, Target, beyond_the_site};
pub use list::{EDITED, LIST_NAME, LIST_VERSION, PAGE, SiteList, checksum, checksum_at};
pub use look::Look;
pub use markdown_file::{MarkdownFile, anchors_of};
pub use needs::{Needs, offset_in};
pub use old_pages::{OldPages, source_record, urls_outside_blocks};
pub use page::PageInputs;
pub use paths::is_markdown;
pub use pictures::Size;
pub use pieces::Piece;
pub use project::{Project, Request};
pub use redirects::fault as redirect_fault;
pub use summary::Chapter;
pub use tool::{Destination, Redirect};

use super::render::generated;
use super::workers::{self, Workers, both, locked};
use crate::diagnostic::{Diagnostic, Result};
use crate::{config, files};
use disk::Disk;
use gate::Found;
use old_pages::Standing;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use sweep::Sweeper;

pub struct Inputs {
    pub project: Project,
    /// The README comes first.
    pub pages: Vec<PageInputs>,
    pub look: Arc<Look>,
    /// The order that `SUMMARY.md` gives.
    pub chapters: Vec<Chapter>,
    summaries: Vec<PathBuf>,
    /// The chapters that are commented out of them.
    shelved: HashSet<PathBuf>,
    /// Each with its address.
    pub static_files: Vec<(String, Arc<ProjectFile>)>,
    pub list: Arc<SiteList>,
    /// The README that the site's folder was built from, if that is another and is still there.
    pub other_readme: Option<PathBuf>,
    pub former_pages: Vec<FormerPage>,
    /// The addresses of what an earlier build published from files that are private now.
    pub withdrawn: HashSet<String>,
    /// When each file was last committed, by its path. It is empty unless `updated` is set.
    pub dates: HashMap<String, String>,
    pub findings: Vec<Diagnostic>,
}

impl Inputs {
    /// The real paths of the texts that a build is made from.
    pub fn files_read(&self) -> impl Iterator<Item = &Path> {
        let markdown = self.pages.iter().flat_map(|page| {
            let markdown = &page.markdown;
            [&markdown.found.real]
                .into_iter()
                .chain(&markdown.code_files)
        });
        let configs = self.project.tool.iter().flat_map(|tool| &tool.files);
        let others = self.look.files.iter().chain(&self.summaries).chain(configs);
        markdown.chain(others).map(PathBuf::as_path)
    }
}

pub fn load(project: &Project, cache: &mut Cache, workers: &Workers) -> Result<Inputs> {
    let list = match &project.out {
        Some(out) => SiteList::read(out, &project.top),
        None => Ok(SiteList::default()),
    };
    cache.start_load(project, &Arc::new(list.clone().unwrap_or_default()));
    let mut settings = vec![project.root.join(config::FILE_NAME), project.readme.clone()];
    settings.extend(project.out.as_ref().map(|out| out.join(LIST_NAME)));
    settings.extend(project.tool.iter().flat_map(|tool| tool.files.clone()));
    locked(&cache.loose).files.extend(settings);
    let list = Arc::new(list?);
    let mut disk = cache.disk(project, &list)?;
    let mut swept = Sweeper::new(&disk, workers).sweep()?;
    disk.shelve(&swept.shelved);
    swept
        .pages
        .retain(|page| disk.gate.agrees_with(&Found::File(Arc::clone(page))));

    let mut reader = disk.reader();
    let read_look = || cache.look.get_or_read("", &disk, Look::read);
    let (markdown, (look, mut lone_page)) = both(
        || read_markdown(&disk, cache, swept.pages, workers),
        || (read_look(), Standing::of_lone_page(&disk)),
    );
    let look = look?;
    let mut findings = swept.findings;
    let own_static_files = static_files::read(&mut reader, &mut findings)?;
    let markdown = markdown?;
    let addresses = addresses::assign(&mut reader, &markdown)?;
    let mut static_files = swept.files;
    if !static_files.is_empty() {
        let taken: HashSet<&String> = addresses.iter().collect();
        static_files.retain(|(address, _)| !taken.contains(address));
    }
    static_files.extend(own_static_files);
    let pages = markdown.into_iter().zip(addresses);
    let pages = workers.try_map(
        "Reading pages",
        pages.map(|(markdown, address)| (markdown, address, lone_page.take())),
        |(markdown, address, standing)| page::read_page(&disk, cache, markdown, address, standing),
    )?;
    let former_pages = former_pages::read_all(&mut reader, &pages);
    let withdrawn = withdrawn::addresses(&mut reader, &pages, &former_pages);
    reader.trail.files.extend(disk.gate.ignored.rule_files());
    for problem in disk.gate.ignored.problems() {
        if problem.is_error() {
            return Err(problem);
        }
        findings.push(problem);
    }
    Ok(Inputs {
        project: project.clone(),
        pages,
        look,
        chapters: swept.chapters,
        summaries: swept.summaries,
        shelved: swept.shelved,
        static_files,
        other_readme: other_readme(project, &list),
        list: Arc::clone(&list),
        former_pages,
        withdrawn,
        dates: dates::read(project, &mut findings),
        findings,
    })
}

fn read_markdown(
    disk: &Disk<'_>,
    cache: &Cache,
    swept: Vec<Arc<ProjectFile>>,
    workers: &Workers,
) -> Result<Vec<Arc<MarkdownFile>>> {
    let project = disk.project;
    let path = project.path_of(&project.readme);
    let readme = match disk.gate.admit(&path, project.real_readme.clone()) {
        Found::File(readme) => readme,
        other => return Err(other.problem(&path).into_error().in_file(&project.readme)),
    };
    let mut all: Vec<Arc<MarkdownFile>> = Vec::new();
    let mut known = HashSet::new();
    let mut wave = vec![readme];
    wave.extend(swept);
    while !wave.is_empty() {
        let read = workers.try_map("Reading Markdown", wave, |file| read_one(disk, cache, file))?;
        let first_new = all.len();
        for markdown in read {
            if known.insert(markdown.found.real.clone()) {
                all.push(markdown);
            }
        }
        // Another tool's site has the pages that it would have, whatever they link to.
        if project.tool.is_some() {
            break;
        }
        wave = Vec::new();
        let mut asked = HashSet::new();
        for link in all[first_new..].iter().flat_map(|new| &new.links) {
            if let Target::Page(file) | Target::PlainText(file) = &link.target
                && !known.contains(&file.real)
                && asked.insert(&file.real)
            {
                wave.push(Arc::clone(file));
            }
        }
    }
    Ok(all)
}

fn read_one(disk: &Disk<'_>, cache: &Cache, file: Arc<ProjectFile>) -> Result<Arc<MarkdownFile>> {
    cache.markdown.get_or_read(&file.path, disk, |reader| {
        reader.trail.files.push(file.real.clone());
        let saved = reader.read(&disk.project.root.join(&file.path), MAX_MARKDOWN_MIB)?;
        if file.real == disk.project.real_readme && saved.text.contains("```") {
            workers::ahead(generated::warm_up);
        }
        MarkdownFile::new(reader, Arc::clone(&file), saved)
    })
}

fn other_readme(project: &Project, list: &SiteList) -> Option<PathBuf> {
    let recorded = project.out.as_ref()?.join(list.source.as_ref()?);
    let real = files::resolved(&recorded);
    (real.is_file() && real != project.real_readme).then_some(real)
}
