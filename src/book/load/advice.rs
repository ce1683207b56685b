//! Notes that take a look around the project, and that no page depends on.

use super::sweep::{Sweeper, is_summary};
use super::tool::Tool;
use super::{Cache, Inputs, Link, Target};
use crate::book::workers::Workers;
use crate::diagnostic::{Diagnostic, Rule, count, line_of, shown};
use crate::files;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub fn advice(inputs: &Inputs) -> Vec<Diagnostic> {
    let notes = [other_tool(inputs), left_out(inputs), jekyll(inputs)];
    notes.into_iter().flatten().collect()
}

/// A site that is set up for MkDocs or mdBook builds better from that tool's own file.
fn other_tool(inputs: &Inputs) -> Option<Diagnostic> {
    let project = &inputs.project;
    if project.tool.is_some() || project.book.from.is_some() {
        return None;
    }
    let folders = project.readme.ancestors().skip(1);
    let mut folders = folders.take_while(|folder| folder.starts_with(&project.root));
    let config = folders.find_map(Tool::find_in)?;
    let flag = shlex::try_quote(&shown(&config)).ok()?.into_owned();
    let message = "this sets up a site for another tool, and was not read";
    let note = Diagnostic::note(Rule::OtherTool, message).in_file(config);
    Some(note.help(format!(
        "to build that site, with its order and addresses, use `--from {flag}`"
    )))
}

/// GitHub Pages runs Jekyll on a branch that has no `.nojekyll`. A site always has one.
fn jekyll(inputs: &Inputs) -> Option<Diagnostic> {
    let (project, readme) = (&inputs.project, &inputs.pages[0].markdown);
    let folder = files::parent(&project.page_beside_readme);
    let mut published_roots = [folder, &project.root].into_iter();
    if project.is_site() || published_roots.any(|root| root.join(".nojekyll").exists()) {
        return None;
    }
    let is_dropped = |link: &&Link| match &link.target {
        Target::File(file) => file
            .path
            .split('/')
            .any(|name| name.starts_with(['_', '.'])),
        _ => false,
    };
    let (line, harm) = match readme.saved.text.find("{%") {
        Some(offset) => (line_of(&readme.saved.text, offset), "can fail on this `{%`"),
        None => (
            readme.links.iter().find(is_dropped)?.line,
            "leaves this file out",
        ),
    };
    let message = format!("GitHub Pages runs Jekyll on a branch, which {harm}");
    let note = Diagnostic::note(Rule::NoJekyll, message).at(&readme.file, line);
    Some(note.help("to publish from a branch, add an empty `.nojekyll` at the published root"))
}

/// One note for all the Markdown files that become no page. Beside a lone page, only those in
/// `docs/` count.
pub fn left_out(inputs: &Inputs) -> Option<Diagnostic> {
    let project = &inputs.project;
    if project.tool.is_some() {
        return None;
    }
    let top = files::parent(&project.page_beside_readme);
    let folder = if project.is_site() {
        top.to_owned()
    } else {
        top.join("docs")
    };
    let used: HashSet<&Path> = inputs.files_read().collect();
    let cache = Cache::default();
    let mut disk = cache.disk(project, &inputs.list).ok()?;
    disk.shelve(&inputs.shelved);
    let workers = Workers::default();
    let mut files = Sweeper::new(&disk, &workers)
        .markdown_in(&folder, &used)
        .ok()?;
    files.retain(|file| !used.contains(&*file.real));

    let summary = files.iter().position(|file| is_summary(&file.path));
    let summary = summary.map(|position| files.remove(position));
    let first = files.first()?;
    let all: Vec<&Path> = files.iter().map(|file| &*file.real).collect();
    let flag = match &summary {
        Some(summary) => shown(&summary.real),
        None => shown(&main_folder(top, &all)),
    };
    let flag = shlex::try_quote(&flag).ok()?;
    let (verb, them) = match files.len() {
        1 => ("is", "it"),
        _ => ("are", "them"),
    };
    let message = format!("{} {verb} left out", count(files.len(), "Markdown file"));
    let mut help = format!("to publish {them}, add `--pages {flag}`");
    let is_around = |summary: &&PathBuf| first.real.starts_with(files::parent(summary));
    if let Some(summary) = inputs.summaries.iter().find(is_around) {
        help = format!("to publish {them}, list {them} in {}", shown(summary));
    } else if !project.is_site() {
        help.push_str(" and `--out site`");
    }
    let note = Diagnostic::note(Rule::LeftOut, message).in_file(&first.real);
    help += &format!("; to leave {them} out in silence, set `exclude` under [book]");
    Some(note.help(help))
}

/// The folder of `top` that holds more than half of `files`, else `top`.
fn main_folder(top: &Path, files: &[&Path]) -> PathBuf {
    // They are sorted, so such a folder holds the middle one.
    let middle = files[files.len() / 2];
    let mut folders = middle.ancestors().skip(1);
    if let Some(folder) = folders.find(|folder| folder.parent() == Some(top)) {
        let held = files.iter().filter(|file| file.starts_with(folder));
        if held.count() * 2 > files.len() {
            return folder.into();
        }
    }
    top.into()
}
