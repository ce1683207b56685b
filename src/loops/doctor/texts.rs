//! Reads the files that iterations load. One that cannot be read is a finding, and counts as empty.

use crate::diagnostic::Diagnostic;
use crate::files;
use crate::loops::project::{self, AGENTS_FILE, PLAN_FILE, PROGRESS_FILE, Project};
use crate::loops::scaffold;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const AUDIENCE_FILE: &str = "AUDIENCE_JTBD.md";
/// Where projects keep their specs, if the prompts name no place.
const SPEC_FOLDERS: [&str; 5] = [
    "specs",
    "spec",
    "docs/specs",
    "openspec/specs",
    ".kiro/specs",
];
const SPEC_WORDS: [&str; 3] = ["spec", "prd", "requirement"];

pub struct Text {
    pub path: PathBuf,
    pub text: String,
}

#[derive(Default)]
pub struct Texts {
    pub agents_file: Option<Text>,
    /// The project's own, else the built-in one for its PRD.
    pub build_prompt: Option<Text>,
    pub prd: Option<Text>,
    pub progress: Option<Text>,
    /// This and the rest are not loaded where there is a PRD.
    pub plan_prompt: Option<Text>,
    pub plan: Option<Text>,
    pub specs: Vec<Text>,
    pub audience: Option<Text>,
}

impl Texts {
    pub fn read(project: &Project, findings: &mut Vec<Diagnostic>) -> Self {
        let mut texts = Self::default();
        // `ralph run` reads these itself, and stops if it cannot.
        let mut needed = |path| read_or(path, |error| findings.push(error));
        texts.agents_file = project.find(AGENTS_FILE).map(&mut needed);
        texts.build_prompt = project.prompt_file("build").ok().map(&mut needed);
        texts.prd = project.prd_file().map(&mut needed);

        if let Some(plan) = &project.chosen_plan {
            texts.build_prompt = Some(Text {
                path: plan.with_file_name("the built-in prompt"),
                text: scaffold::built_in_prompt(project).unwrap_or_default(),
            });
            texts.plan = Some(read_or(plan.clone(), |error| findings.push(error)));
            return texts;
        }

        let mut optional = |path| read_or(path, |error| findings.push(error.into_warning()));
        if let Some(prd) = &texts.prd {
            let beside = files::find(files::parent(&prd.path), PROGRESS_FILE);
            texts.progress = beside.or(project.find(PROGRESS_FILE)).map(&mut optional);
            if project.needs_built_in_prompt() {
                texts.build_prompt = Some(Text {
                    path: prd.path.with_file_name("prompt.md"),
                    text: scaffold::built_in_prompt(project).unwrap_or_default(),
                });
            }
            return texts;
        }

        texts.plan_prompt = project.prompt_file("plan").ok().map(&mut optional);
        texts.plan = project.find(PLAN_FILE).map(&mut optional);
        let prompts = prompts_of_every_mode(project);
        if prompts.contains(AUDIENCE_FILE) {
            texts.audience = project.find(AUDIENCE_FILE).map(&mut optional);
        }
        texts.specs = spec_files(project, &prompts)
            .into_iter()
            .map(optional)
            .collect();
        texts
    }
}

fn read_or(path: PathBuf, report: impl FnOnce(Diagnostic)) -> Text {
    let text = project::read(&path).map_err(report).unwrap_or_default();
    Text { path, text }
}

fn prompts_of_every_mode(project: &Project) -> String {
    let modes = project.modes();
    let paths = modes.iter().flat_map(|mode| project.prompt_file(mode));
    paths
        .map(|path| files::lenient_text(&path) + "\n")
        .collect()
}

/// Those in the places that the prompts name, else those in the usual places.
fn spec_files(project: &Project, prompts: &str) -> BTreeSet<PathBuf> {
    let is_in_path = |c: char| c.is_alphanumeric() || "/._-".contains(c);
    let mut named = BTreeSet::new();
    for word in prompts.split(|c| !is_in_path(c)) {
        let path = word.trim_start_matches("./").trim_end_matches(['.', '/']);
        let lower = path.to_lowercase();
        if SPEC_WORDS.iter().any(|word| lower.contains(word)) {
            named.insert(path);
        }
    }
    let found = files_in(project, named);
    if found.is_empty() {
        return files_in(project, SPEC_FOLDERS);
    }
    found
}

fn files_in<'a>(project: &Project, places: impl IntoIterator<Item = &'a str>) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::new();
    for place in places.into_iter().filter_map(|place| project.find(place)) {
        let entries = WalkDir::new(place).into_iter().flatten();
        found.extend(
            entries
                .map(|entry| entry.into_path())
                .filter(|path| is_spec(path)),
        );
    }
    found
}

fn is_spec(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let Some((stem, ending)) = name.rsplit_once('.') else {
        return false;
    };
    let is_guide = stem.starts_with(['.', '_']) || stem.starts_with("prompt_");
    let is_guide = is_guide || stem == "readme" || stem.ends_with("template");
    ["md", "markdown", "mdx", "txt"].contains(&ending) && !is_guide && path.is_file()
}
