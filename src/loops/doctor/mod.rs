//! Is this project ready to loop? What would stop a loop is an error; a judgement call is a warning.

mod context;
mod prose;
mod setup;
mod stories;

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::project::{self, AGENTS_FILE, PLAN_FILE, PROGRESS_FILE, Project, prd::Prd};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub struct Report {
    pub findings: Vec<Diagnostic>,
    /// `None` when there is no prompt to load.
    pub load: Option<context::Load>,
}

struct Text {
    path: PathBuf,
    text: String,
}

/// The files that an iteration reads. One that cannot be read is a finding, and then counts as empty.
struct Files {
    guide: Option<Text>,
    /// The build prompt comes first.
    prompts: Vec<Text>,
    specs: Vec<Text>,
    plan: Option<Text>,
    audience: Option<Text>,
    prd: Option<Text>,
    progress: Option<Text>,
}

pub fn examine(folder: &Path) -> Result<Report> {
    let mut findings = Vec::new();
    let config = match Config::discover(folder) {
        Err(error) if folder.is_dir() => {
            let root = Path::new(&*error.file)
                .parent()
                .and_then(|root| Path::new(".").join(root).canonicalize().ok());
            findings.push(error);
            let mut config = Config::default();
            config.root = root.unwrap_or_else(|| folder.into());
            config
        }
        Ok(_) if !folder.is_dir() => {
            return Err(Diagnostic::error(Rule::Usage, "this is not a folder")
                .in_file(folder)
                .help("name the project's folder"));
        }
        other => other?,
    };
    let is_configured = findings.is_empty();
    let project = Project::discover(folder, &config.root);
    let files = Files::read(&project, &mut findings);
    let scripts = setup::scripts(&project, &mut findings);

    setup::files(&project, &files, &scripts, &mut findings);
    if is_configured {
        setup::agent(&project, &config, &scripts, &mut findings);
    }
    prose::examine(&project, &config, &files, &mut findings);
    if let Some(file) = &files.prd {
        match Prd::parse(&file.text, &file.path) {
            Ok(prd) => stories::examine(&prd, &mut findings),
            Err(error) => findings.push(error),
        }
    }
    let load = context::Load::estimate(&files);
    findings.extend(load.as_ref().and_then(context::Load::finding));
    findings.sort_by_key(|finding| !finding.is_error());
    Ok(Report { findings, load })
}

impl Files {
    fn read(project: &Project, findings: &mut Vec<Diagnostic>) -> Self {
        let mut read = |path: PathBuf| {
            let text = project::read(&path)
                .map_err(|error| findings.push(error))
                .unwrap_or_default();
            Text { path, text }
        };
        let mut modes = project.modes();
        modes.sort_by_key(|mode| mode != "build");
        let specs = project
            .find("specs")
            .into_iter()
            .flat_map(|folder| WalkDir::new(folder).sort_by_file_name());
        let prd = project.prd_file();
        let progress = prd
            .as_ref()
            .and_then(|prd| crate::files::find(prd.parent()?, PROGRESS_FILE));
        Self {
            guide: project.find(AGENTS_FILE).map(&mut read),
            prompts: modes
                .iter()
                .filter_map(|mode| project.prompt_file(mode).ok())
                .map(&mut read)
                .collect(),
            specs: specs
                .flatten()
                .map(walkdir::DirEntry::into_path)
                .filter(|path| is_spec(path))
                .map(&mut read)
                .collect(),
            plan: project.find(PLAN_FILE).map(&mut read),
            audience: project.find("AUDIENCE_JTBD.md").map(&mut read),
            progress: progress
                .or_else(|| project.find(PROGRESS_FILE))
                .map(&mut read),
            prd: prd.map(&mut read),
        }
    }
}

fn is_spec(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let is_text = [".md", ".markdown", ".mdx", ".txt"]
        .iter()
        .any(|ending| name.ends_with(ending));
    is_text && path.is_file() && !name.starts_with("readme.") && !name.starts_with('.')
}
