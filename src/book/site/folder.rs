//! Writes a site's files into a folder that other files may share, keeping a list of its own.

use super::project::resolved;
use super::{Body, Output, Written};
use crate::book::align::fnv;
use crate::book::format::fingerprints;
use crate::book::format::passages::outline;
use crate::book::keep::Page;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const LIST: &str = ".ralph-book.json";
const FORMAT_VERSION: u32 = 1;
/// In place of a checksum. A page tells by itself whether someone has typed into it.
const PAGE: &str = "page";

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct List {
    version: u32,
    /// The checksum of each file, as it was written.
    files: BTreeMap<String, String>,
}

impl List {
    fn read(out: &Path) -> Result<Self> {
        let file = out.join(LIST);
        if !file.exists() {
            return Ok(Self::default());
        }
        let unreadable = |line, why: String| {
            Diagnostic::error(
                Rule::SiteList,
                format!("cannot read the list of this site's files: {why}"),
            )
            .at(&file, line)
            .help("upgrade ralph-book, or delete the list along with the files that it names")
        };
        match serde_json::from_str::<Self>(&files::read_text(&file)?) {
            Ok(list) if list.version == FORMAT_VERSION => Ok(list),
            Ok(list) => Err(unreadable(1, format!("it has version {}", list.version))),
            Err(error) => Err(unreadable(error.line(), error.to_string())),
        }
    }

    fn stale<'a>(&'a self, outputs: &[Output]) -> Vec<(&'a String, &'a String)> {
        let current: std::collections::HashSet<&String> =
            outputs.iter().map(|output| &output.path).collect();
        self.files
            .iter()
            .filter(|(path, _)| !current.contains(path))
            .collect()
    }
}

/// Git may have changed the line ends of a site that is committed.
fn checksum(bytes: &[u8]) -> String {
    format!(
        "{:016x}",
        fnv(bytes.iter().copied().filter(|&byte| byte != b'\r'))
    )
}

fn checksum_at(file: &Path) -> Option<String> {
    fs::read(file).ok().map(|bytes| checksum(&bytes))
}

/// None for a page.
fn bytes_of(output: &Output) -> Result<Option<Vec<u8>>> {
    match &output.body {
        Body::Page { .. } => Ok(None),
        Body::Text(text) => Ok(Some(text.clone().into())),
        Body::Copy(file) => fs::read(file)
            .map(Some)
            .map_err(|error| files::io_error("read", file, &error)),
    }
}

/// Its content does not matter, so anyone's will do.
fn is_flag(output: &Output) -> bool {
    matches!(&output.body, Body::Text(text) if text.is_empty())
}

/// Someone else's copy is right enough if only its line ends differ.
fn is_right(file: &Path, output: &Output, bytes: &[u8], list: &List) -> bool {
    let is_copy = matches!(output.body, Body::Copy(_)) && list.files.contains_key(&output.path);
    fs::read(file).is_ok_and(|there| {
        is_flag(output) || there == bytes || (!is_copy && checksum(&there) == checksum(bytes))
    })
}

pub fn obstacles(out: &Path, outputs: &[Output]) -> Result<Vec<Diagnostic>> {
    let list = List::read(out)?;
    let mut found = Vec::new();
    for output in outputs.iter().filter(|output| !is_flag(output)) {
        let (file, Some(bytes)) = (out.join(&output.path), bytes_of(output)?) else {
            continue;
        };
        let there = checksum_at(&file);
        let is_ours = file.symlink_metadata().is_err()
            || (there.is_some() && there.as_ref() == list.files.get(&output.path));
        if there != Some(checksum(&bytes)) && !(is_ours && resolved(&file).starts_with(out)) {
            found.push(
                Diagnostic::error(
                    Rule::ForeignFile,
                    "the site needs this path, but ralph-book did not write what is there",
                )
                .in_file(&file)
                .help("move it away, or choose another folder for the site"),
            );
        }
    }
    Ok(found)
}

/// All but the pages, which are already written.
pub fn write(out: &Path, outputs: &[Output], written: &mut Written) -> Result<()> {
    let old = List::read(out)?;
    let mut list = List {
        version: FORMAT_VERSION,
        files: old.files.clone(),
    };
    let result = update(out, outputs, &old, &mut list, written);
    // Also after a failure, so that what did get written is known as ours.
    if list != old {
        let json = serde_json::to_string_pretty(&list).unwrap_or_default();
        files::write_atomic(&out.join(LIST), (json + "\n").as_bytes())?;
    }
    result
}

fn update(
    out: &Path,
    outputs: &[Output],
    old: &List,
    list: &mut List,
    written: &mut Written,
) -> Result<()> {
    for output in outputs {
        let file = out.join(&output.path);
        let sum = match bytes_of(output)? {
            None => PAGE.into(),
            // A file that is already right, and not on the list, stays someone else's.
            Some(bytes) if is_right(&file, output, &bytes, old) => continue,
            Some(bytes) => {
                files::write_atomic(&file, &bytes)?;
                written.changed += 1;
                checksum(&bytes)
            }
        };
        list.files.insert(output.path.clone(), sum);
    }
    for (path, sum) in old.stale(outputs) {
        let file = out.join(path);
        if file.is_file() && resolved(&file) == file && file.starts_with(out) {
            if if sum == PAGE {
                holds_only_generated_text(&file)
            } else {
                checksum_at(&file).as_ref() == Some(sum)
            } {
                fs::remove_file(&file).map_err(|error| files::io_error("remove", &file, &error))?;
                let emptied = file.ancestors().skip(1).take_while(|folder| *folder != out);
                let _ = emptied.map(fs::remove_dir).find(|removed| removed.is_err());
                written.changed += 1;
            } else {
                let warning = Diagnostic::warning(
                    Rule::StaleFile,
                    "nothing links to this file now, but it was edited, so it stays",
                );
                written.warnings.push(
                    warning
                        .in_file(&file)
                        .help("delete it if you do not need it"),
                );
            }
        }
        list.files.remove(path);
    }
    Ok(())
}

fn holds_only_generated_text(file: &Path) -> bool {
    files::read_saved(file)
        .and_then(|saved| Page::read(&saved.text, file))
        .is_ok_and(|page| {
            let passages = [outline(&page.shell).passages, outline(&page.main).passages].concat();
            page.is_generated
                && page.kept_blocks().is_empty()
                && fingerprints::typed(&page, passages.iter(), Vec::new).is_empty()
        })
}

pub fn differences(
    out: &Path,
    outputs: &[Output],
    exact: bool,
    build: &str,
) -> Result<Vec<Diagnostic>> {
    let finding = |path: &str, message| {
        Diagnostic::error(Rule::StaleFile, message)
            .in_file(out.join(path))
            .help(format!("run `{build}`"))
    };
    let (list, mut found) = (List::read(out)?, Vec::new());
    for output in outputs {
        let Some(bytes) = bytes_of(output)? else {
            continue;
        };
        let file = out.join(&output.path);
        if !is_right(&file, output, &bytes, &list) {
            found.push(finding(
                &output.path,
                if file.exists() {
                    "this file is out of date"
                } else {
                    "the site lacks this file"
                },
            ));
        }
    }
    let stale = list
        .stale(outputs)
        .into_iter()
        .filter(|(path, _)| exact && out.join(path).exists());
    found.extend(stale.map(|(path, _)| finding(path, "nothing links to this file now")));
    Ok(found)
}
