//! Whether the loop's scripts would start.

use super::layout;
use crate::diagnostic::{Diagnostic, Rule, line_of, shown};
use crate::files::{self, Encoding};
use crate::loops::agents;
use crate::loops::project::{PRD_FOLDER, Project};
use std::fs;
use std::path::{Path, PathBuf};

/// The file that a tuned script may still load. It names every agent and tool, whichever is used.
const SHARED: &str = "plumbing.sh";
/// The loop cannot start if one of these is broken. Any other script is a helper.
const ESSENTIAL: [&str; 3] = ["loop.sh", "ralph.sh", SHARED];

pub struct Script {
    path: PathBuf,
    name: String,
    text: String,
    encoding: Encoding,
}

pub struct Place<'a> {
    pub path: &'a Path,
    pub line: usize,
}

pub fn read(project: &Project, findings: &mut Vec<Diagnostic>) -> Vec<Script> {
    let mut paths = shell_files(&project.root);
    paths.retain(|path| name_of(path).starts_with("loop") || name_of(path).contains("ralph"));
    paths.extend(
        project
            .find(PRD_FOLDER)
            .iter()
            .flat_map(|folder| shell_files(folder)),
    );
    if let Some(prd) = project.prd_file() {
        for path in shell_files(files::parent(&prd)) {
            if name_of(&path).contains("ralph") && !paths.contains(&path) {
                paths.push(path);
            }
        }
    }
    paths.extend(project.find("sandbox/run.sh"));

    let mut scripts = Vec::new();
    for path in paths {
        match files::read_saved(&path) {
            Ok(saved) => scripts.push(Script {
                name: name_of(&path),
                path,
                text: saved.text,
                encoding: saved.encoding,
            }),
            // Bash minds a stray byte less than we do.
            Err(error) => findings.push(error.into_warning()),
        }
    }
    scripts
}

fn shell_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| name_of(path).ends_with(".sh"));
    paths.sort();
    paths
}

fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().to_lowercase()
}

pub fn examine(project: &Project, scripts: &[Script]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for script in scripts {
        for fault in script.faults() {
            if ESSENTIAL.contains(&script.name.as_str()) {
                found.push(fault);
            } else {
                found.push(fault.into_warning());
            }
        }
        found.extend(script.missing_run_bit());
    }
    if let Some(place) = mention(scripts, SHARED)
        && project.find(&format!("{PRD_FOLDER}/{SHARED}")).is_none()
    {
        let message = format!("this script loads {PRD_FOLDER}/{SHARED}, which is missing");
        let error = Diagnostic::error(Rule::MissingFile, message).at(place.path, place.line);
        found.push(
            error.help("restore it from git, or run `ralph init --force` for a script of one file"),
        );
    }
    if let Some(place) = mention(scripts, "jq")
        && which::which("jq").is_err()
    {
        let message = "this script uses jq, which is not installed";
        let warning = Diagnostic::warning(Rule::MissingTool, message).at(place.path, place.line);
        found.push(warning.help("install jq, or use `ralph run`, which does not need it"));
    }
    found
}

impl Script {
    fn faults(&self) -> Vec<Diagnostic> {
        let mut faults = Vec::from_iter(layout::conflict(&self.path, &self.text));
        if let Some(offset) = self.text.find("\r\n") {
            let error =
                Diagnostic::error(Rule::Crlf, "bash cannot run a script with CRLF line ends");
            let help = "save it with LF, and add `*.sh text eol=lf` to .gitattributes";
            faults.push(error.at(&self.path, line_of(&self.text, offset)).help(help));
        }
        if self.encoding != Encoding::Utf8 {
            let error = Diagnostic::error(Rule::Encoding, "this script has a byte-order mark");
            faults.push(error.at(&self.path, 1).help("save it as plain UTF-8"));
        }
        faults
    }

    /// `bash loop.sh` still works, and a file that is only loaded needs none.
    fn missing_run_bit(&self) -> Option<Diagnostic> {
        if agents::is_executable(&self.path) || self.name == SHARED || !self.text.starts_with("#!")
        {
            return None;
        }
        let path = shown(&self.path);
        let quoted = shlex::try_quote(&path).unwrap_or_default();
        let warning = Diagnostic::warning(Rule::NotExecutable, "this script has no run bit");
        let warning = warning
            .at(&self.path, 1)
            .detail(format!("chmod +x {quoted}"));
        Some(warning.help("give it one with `chmod +x`"))
    }
}

/// The first line of script, comments aside, that has `word` in it as a word.
pub fn mention<'a>(scripts: &'a [Script], word: &str) -> Option<Place<'a>> {
    let names_it = |line: &str| {
        let mut words = line.split(|c: char| !c.is_alphanumeric() && !"_-.&".contains(c));
        !line.trim_start().starts_with('#') && words.any(|found| found == word)
    };
    for script in scripts.iter().filter(|script| script.name != SHARED) {
        if let Some(index) = script.text.lines().position(names_it) {
            return Some(Place {
                path: &script.path,
                line: index + 1,
            });
        }
    }
    None
}
