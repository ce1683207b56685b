//! Works out what a build would write, without writing. `build`, `check` and `serve` share this plan.

mod anchors;
mod folder;
mod links;
mod old_pages;
mod one_page;
mod pictures;
mod project;
mod theme_files;

pub use project::Project;

use super::drift::file_blocks::{self, Stale};
use super::markdown::{self, Document};
use super::parallel::both;
use super::render::Highlighter;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files;
use links::Links;
use old_pages::OldPages;
use project::Found;
use std::collections::BTreeSet;
use std::path::PathBuf;

pub const HOME: &str = "index.html";

/// The rules of the errors that are findings about a file's text, rather than a failure to run.
pub const FAULTS_IN_TEXT: [Rule; 3] = [Rule::Marker, Rule::Conflict, Rule::Fence];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Build,
    /// Unless it is `exact`, a check highlights and serialises nothing.
    Check {
        exact: bool,
    },
}

pub enum Body {
    Page {
        html: String,
        is_current: bool,
        needs_backup: bool,
    },
    Text(String),
    Copy(PathBuf),
}

pub struct Output {
    /// From the top of the site, with forward slashes.
    pub path: String,
    pub body: Body,
}

#[derive(Default)]
pub struct Plan {
    pub outputs: Vec<Output>,
    /// Why a build may not go ahead without `--force`.
    pub refusals: Vec<Diagnostic>,
    /// Warnings for a build; for a check, everything.
    pub findings: Vec<Diagnostic>,
    pub kept_blocks: usize,
}

/// What lasts from one build to the next while previewing.
#[derive(Default)]
pub struct Memory {
    highlighter: Highlighter,
    /// Every file that a build has read or looked for.
    pub inputs: BTreeSet<PathBuf>,
}

/// A Markdown file that becomes a page.
struct Source {
    /// From the project's root.
    path: String,
    file: PathBuf,
    /// From the top of the site.
    page: String,
}

pub fn plan(project: &Project, purpose: Purpose, memory: &mut Memory) -> Result<Plan> {
    memory.highlighter.start_build();
    let mut links = Links::new(project, &mut memory.inputs);
    let theme = theme_files::load(&mut links)?;
    links
        .inputs
        .extend([project.page_beside_readme(), project.page_file(HOME)]);
    let (documents, home) = both(
        || read_documents(&mut links),
        || OldPages::read(project, HOME),
    );
    let (documents, mut home) = (documents?, Some(home));
    let anchors = anchors::Anchors::new(&documents);
    let mut pages = one_page::Pages {
        project,
        purpose,
        theme: &theme,
        links,
        anchors,
        home_title: String::new(),
        plan: Plan::default(),
    };
    for (index, mut document) in documents.into_iter().enumerate() {
        let source = &pages.links.sources[index];
        let (stale, missing) = stale_blocks(project, source, &mut document)?;
        let findings = stale
            .iter()
            .map(|stale| stale.finding(&source.file, &project.command("sync")))
            .chain(missing);
        pages.plan.findings.extend(findings.map(|finding| {
            if purpose == Purpose::Build {
                finding.into_warning()
            } else {
                finding
            }
        }));
        let old = home
            .take()
            .unwrap_or_else(|| OldPages::read(project, &source.page))?;
        pages.add(index, document, old, &mut memory.highlighter)?;
    }
    let one_page::Pages {
        links,
        anchors,
        mut plan,
        ..
    } = pages;
    plan.findings.extend(anchors.findings(&links.sources));
    links.finish(&mut plan);
    if let (Purpose::Check { exact }, Some(out)) = (purpose, &project.out) {
        plan.findings.extend(folder::differences(
            out,
            &plan.outputs,
            exact,
            &project.command("build"),
        )?);
    }
    plan.findings
        .sort_by(|a, b| (!a.is_error(), &a.file, a.line).cmp(&(!b.is_error(), &b.file, b.line)));
    plan.findings.dedup();
    Ok(plan)
}

/// One for each source. Reading a document may add further sources.
fn read_documents(links: &mut Links<'_>) -> Result<Vec<Document>> {
    const MAX_MIB: u64 = 32;
    let mut documents = Vec::new();
    while let Some(file) = links
        .sources
        .get(documents.len())
        .map(|source| source.file.clone())
    {
        let mut document = markdown::parse(&files::read_text_up_to(&file, MAX_MIB)?, &file)?;
        links.follow(documents.len(), &mut document);
        documents.push(document);
    }
    Ok(documents)
}

/// The `file=` blocks that differ from their file, and an error for each whose file cannot be had.
fn stale_blocks(
    project: &Project,
    source: &Source,
    document: &mut Document,
) -> Result<(Vec<Stale>, Vec<Diagnostic>)> {
    let (mut stale, mut missing) = (Vec::new(), Vec::new());
    for block in std::mem::take(&mut document.file_blocks) {
        match project.find(super::dom::urls::folder_of(&source.path), &block.path) {
            Found::File(_, file) => stale.extend(Stale::new(block, files::read_text(&file)?)),
            other => missing.push(
                other
                    .problem(&block.path)
                    .into_error()
                    .at(&source.file, *block.lines.start()),
            ),
        }
    }
    Ok((stale, missing))
}

/// What `sync` did to the Markdown files.
#[derive(Default)]
pub struct Refreshed {
    /// Each file, with the number of its blocks that changed.
    pub files: Vec<(PathBuf, usize)>,
    /// If there are any, no file was changed.
    pub errors: Vec<Diagnostic>,
}

pub fn refresh_file_blocks(project: &Project) -> Result<Refreshed> {
    let mut inputs = BTreeSet::new();
    let mut links = Links::new(project, &mut inputs);
    let (mut report, mut rewrites) = (Refreshed::default(), Vec::new());
    for (mut document, source) in read_documents(&mut links)?.into_iter().zip(links.sources) {
        let (stale, missing) = stale_blocks(project, &source, &mut document)?;
        report.errors.extend(missing);
        if !stale.is_empty() {
            let saved = files::read_saved(&source.file)?;
            let text = file_blocks::refreshed(&saved, &stale, &source.file)?;
            rewrites.push((saved.encoding.encode(&text), source.file, stale.len()));
        }
    }
    for (bytes, file, count) in rewrites.into_iter().filter(|_| report.errors.is_empty()) {
        files::write_atomic(&file, &bytes)?;
        report.files.push((file, count));
    }
    Ok(report)
}

/// What a build did.
#[derive(Default)]
pub struct Written {
    pub changed: usize,
    pub backups: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

impl Plan {
    /// The files of other people that stand where this plan would write. Not even `--force` replaces them.
    pub fn obstacles(&self, project: &Project) -> Result<Vec<Diagnostic>> {
        project
            .out
            .as_ref()
            .map_or(Ok(Vec::new()), |out| folder::obstacles(out, &self.outputs))
    }

    pub fn write(&self, project: &Project) -> Result<Written> {
        let mut written = Written::default();
        for Output { path, body } in &self.outputs {
            if let Body::Page {
                html,
                is_current: false,
                needs_backup,
            } = body
            {
                let file = project.page_file(path);
                if *needs_backup {
                    written.backups.push(files::back_up(&file)?);
                }
                files::write_atomic(&file, html.as_bytes())?;
                written.changed += 1;
            }
        }
        if let Some(out) = &project.out {
            folder::write(out, &self.outputs, &mut written)?;
        }
        Ok(written)
    }
}
