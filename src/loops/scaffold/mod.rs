//! Sets a project up for a loop.
//!
//! `choices` resolves what the user chose into `settings`, and `detect` finds what the project is
//! built with. `templates` renders the files, and `plan` compares them with the disk. Nothing is
//! written until a whole plan is applied, so a dry run and a real one cannot differ.

mod additions;
mod bases;
pub mod catalogue;
pub mod choices;
pub mod detect;
mod merge;
mod other_plans;
pub mod plan;
pub mod settings;
pub mod step;
pub mod templates;

pub use other_plans::{commands_for_other_plans, flags_for_detected_checks, other_plans};

use crate::diagnostic::Result;
use crate::loops::project::{PRD_FILE, PRD_FOLDER, PROGRESS_FILE, Project, prd::Prd};
use crate::{files, git};
use settings::Settings;
use std::path::Path;
use templates::Templates;

/// The project that `--update` means: the nearest one from `folder` up to the repository's top.
pub fn project_around(folder: &Path) -> Project {
    let real = files::resolved(folder);
    let top = git::root(&real);
    // Built from `folder`, so that messages show paths as the user would type them.
    let mut path = folder.to_path_buf();
    for above in real.ancestors() {
        let project = Project::at(above);
        let in_repository = top.is_some() && !above.ends_with(PRD_FOLDER);
        let is_project = project.find(settings::FILE).is_some();
        if folder.is_dir() && (is_project || in_repository && project.holds_loop()) {
            return Project::at(path);
        }
        if top.as_deref() == Some(above) {
            break;
        }
        path.push("..");
    }
    Project::at(folder)
}

/// The prompt for a chosen plan, or for a PRD that has none: the one that `init` writes.
pub fn built_in_prompt(project: &Project) -> Result<String> {
    if let Some(plan) = &project.chosen_plan {
        return other_plans::prompt(project, plan);
    }
    let prompt = render_built_in(project, "prd/prompt.md")?;
    let Some(prd) = project.prd_file() else {
        return Ok(prompt);
    };
    let prd = prd.strip_prefix(&project.root).unwrap_or(&prd);
    let folder = project.root.join(files::parent(prd));
    let progress = match files::find(&folder, PROGRESS_FILE) {
        None if project.find(PROGRESS_FILE).is_some() => PROGRESS_FILE.into(),
        _ => prd.with_file_name(PROGRESS_FILE),
    };
    let mut prompt = prompt.replace(&format!("`{PRD_FOLDER}/"), "`");
    for (name, path) in [(PRD_FILE, prd), (PROGRESS_FILE, &progress)] {
        prompt = prompt.replace(&format!("`{name}`"), &format!("`{}`", path.display()));
    }
    Ok(prompt)
}

/// The reviewer's prompt for a project that has not tuned one.
pub fn built_in_review_prompt(project: &Project) -> Result<String> {
    render_built_in(project, "extras/review.md")
}

/// Whether `prd` is still the example that `init` wrote, and so holds nobody's work.
pub fn is_untouched_example(project: &Project, prd: &Prd) -> bool {
    let stored = Settings::stored(project).ok().flatten();
    let settings = stored.unwrap_or_else(|| Settings::built_in(project));
    let text = Templates::new(project, &settings).and_then(|all| all.render("prd/prd.json"));
    let Ok(mut example) = text.and_then(|text| Prd::parse(&text, &prd.path)) else {
        return false;
    };
    // That is the folder's name, which differs from clone to clone.
    example.json["project"] = prd.json["project"].clone();
    example.json == prd.json
}

fn render_built_in(project: &Project, template: &str) -> Result<String> {
    Templates::new(project, &Settings::built_in(project))?.render(template)
}
