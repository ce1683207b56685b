//! Is this project ready to loop?
//!
//! An error means that the loop cannot work. A warning means that it will work badly, and a note
//! is only worth knowing. Each submodule examines one subject, and the most useful come first.

mod agent;
mod context;
mod elsewhere;
mod fold;
mod layout;
mod prose;
mod repository;
mod scripts;
mod stories;
mod texts;
mod validation;

pub use agent::in_scripts as agent_in_scripts;

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files;
use crate::loops::project::Project;
use std::path::Path;
use texts::Texts;

pub struct Report {
    pub findings: Vec<Diagnostic>,
    /// The commands that will run after each iteration.
    pub checks: Vec<String>,
    /// `None` when there is no prompt to load.
    pub load: Option<context::Load>,
}

pub fn examine(folder: &Path) -> Result<Report> {
    if folder.is_file() {
        return Err(Diagnostic::error(Rule::Usage, "this is not a folder")
            .in_file(folder)
            .help("name the project's folder"));
    }
    let mut findings = Vec::new();
    let config = match Config::discover(folder) {
        Ok(config) => config,
        Err(error) if folder.is_dir() => {
            let mut config = Config::default();
            config.root = files::resolved(files::parent(Path::new(&*error.file)));
            findings.push(error);
            config
        }
        Err(error) => return Err(error),
    };
    let is_configured = findings.is_empty();
    let mut project = Project::discover(folder, &config.root);
    if let Some(plan) = &config.looping.plan {
        project = project.with_plan(&config.root.join(plan));
    } else if !project.holds_loop()
        && let Some(prd) = elsewhere::prd(&project)
    {
        project = project.with_prd(&prd);
        findings.push(elsewhere::prd_warning(prd));
    }
    let texts = Texts::read(&project, &mut findings);
    let scripts = scripts::read(&project, &mut findings);
    let checks = validation::checks(&config, &texts);
    let load = context::Load::estimate(&texts);

    if is_configured {
        findings.extend(agent::examine(&project, &config, &scripts));
    }
    findings.extend(repository::examine(&project, &config));
    // A `ralph.toml` that cannot be read may well list the checks.
    if is_configured {
        findings.extend(validation::examine(&project, &config, &texts, &checks));
    }
    findings.extend(layout::examine(&project, &texts, !scripts.is_empty()));
    findings.extend(scripts::examine(&project, &scripts));
    findings.extend(texts.prd.iter().flat_map(stories::examine));
    findings.extend(load.as_ref().and_then(context::Load::finding));
    findings.extend(prose::examine(&texts));
    findings.sort_by_key(|finding| finding.severity);
    Ok(Report {
        findings: fold::repeats(findings),
        checks: checks.into_iter().map(|check| check.command).collect(),
        load,
    })
}
