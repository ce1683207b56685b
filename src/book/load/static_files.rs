//! Finds the plain files that `[book] static` adds to a site.

use super::disk::{Reader, unlisted};
use super::gate::{Found, ProjectFile};
use super::paths::path_below;
use crate::diagnostic::{Diagnostic, Result, Rule, count};
use crate::files;
use std::sync::Arc;
use walkdir::WalkDir;

/// Each file, with its address.
pub fn read(
    reader: &mut Reader<'_>,
    findings: &mut Vec<Diagnostic>,
) -> Result<Vec<(String, Arc<ProjectFile>)>> {
    let project = reader.project;
    let (Some(path), Some(out)) = (&project.book.static_folder, &project.out) else {
        return Ok(Vec::new());
    };
    let folder = reader.configured_folder("static", path)?;
    if out.starts_with(files::resolved(&folder)) {
        let error = Diagnostic::error(Rule::Config, "the site would be copied into itself")
            .help("give `static` a folder that does not hold the site's");
        return Err(project.at_key("static", error));
    }
    let mut published = Vec::new();
    let mut private = Vec::new();
    for entry in WalkDir::new(&folder).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| unlisted(&folder, error))?;
        if entry.file_type().is_dir() {
            reader.trail.folders.push(entry.into_path());
            continue;
        }
        let path = project.path_of(entry.path());
        match reader.find("", &path) {
            Found::File(file) => published.push((path_below(&folder, entry.path()), file)),
            Found::Private(_) => private.push(entry.into_path()),
            other => findings.push(other.problem(&path).in_file(entry.path())),
        }
    }
    if let Some(first) = private.first() {
        let files = count(private.len(), "file");
        let message =
            format!("`static` leaves out {files}: git-ignored, excluded, a draft or a backup");
        let help = "if anyone may read them, add them to `publish` under [book]";
        let note = Diagnostic::note(Rule::IgnoredFile, message);
        let note = note.in_file(first).help(help);
        // A stray `.DS_Store` should not fail `--strict`, but a folder that adds nothing should.
        findings.push(if published.is_empty() {
            note.into_warning()
        } else {
            note
        });
    }
    Ok(published)
}
