//! `ralph prd`.

use crate::commands::{Exit, output};
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result, Rule, count, shown};
use crate::files::{self, Change, Content, Saved, Writer};
use crate::loops::prd::convert::{Earlier, convert};
use crate::loops::prd::record;
use crate::loops::project::Story;
use crate::loops::project::plan::Plan;
use crate::loops::project::prd::Prd;
use crate::loops::project::prd::edits;
use crate::loops::project::{self, PRD_FILE, PRD_FOLDER, Project, archive};
use crate::loops::scaffold;
use std::path::{Path, PathBuf};

/// What the output file holds before the conversion.
enum Previous {
    /// No file, an empty one, or the example that `init` wrote.
    Nothing,
    /// Something of the user's that has no stories to go on from.
    Other,
    Prd(Prd),
}

pub fn run(source: &Path, out: Option<PathBuf>) -> Result<Exit> {
    let markdown = project::read(source)?;
    refuse_list_of_tasks(&markdown, source)?;
    let here = Path::new(".");
    let project = Project::discover(here, &Config::discover(here)?.root);
    let out = out.unwrap_or_else(|| default_output(&project));
    let writer = writer(&project, source, &out)?;
    let saved = if out.exists() {
        files::read_saved(&out)?
    } else {
        Saved::default()
    };
    let previous = previous(&project, &saved.text, &out)?;

    let stated = record::load(&project.root, &out);
    let earlier = match &previous {
        Previous::Prd(prd) => Some(Earlier {
            prd,
            stated: stated.as_ref(),
        }),
        _ => None,
    };
    let converted = convert(&markdown, source, earlier)?;
    let text = format!("{:#}\n", converted.json);
    let prd = Prd::parse(&text, &out)?;
    let is_changed = earlier.is_none_or(|earlier| earlier.prd.json != converted.json);
    let bytes = saved.encoding.encode(&saved.with_line_ends(&text));
    let mut change = Change {
        path: &out,
        seen: saved.snapshot,
        content: Content::Bytes(&bytes),
        back_up: converted.loses,
    };
    writer.check(&change)?;
    output::diagnostics(&converted.warnings);

    match &previous {
        Previous::Nothing => {}
        Previous::Prd(_) if converted.continues => {}
        Previous::Prd(old) if project.has_as_prd(&out) => {
            for folder in archive::replaced(&project.root, old)? {
                output::out(format!("Archived the previous PRD in {}", shown(&folder)));
            }
        }
        Previous::Prd(_) | Previous::Other => change.back_up = true,
    }
    if is_changed && project.has_as_prd(&out) {
        tell_running_loop(&project, (saved.text.clone(), text))?;
    }
    if is_changed && let Some(backup) = writer.apply(&change)? {
        output::out(format!("The previous file is in {}", shown(&backup)));
    }
    record::save(&project.root, &out, &converted.stated)?;
    output::out(summary(&prd, is_changed));
    Ok(Exit::Done)
}

fn refuse_list_of_tasks(markdown: &str, source: &Path) -> Result<()> {
    let tasks = Plan::parse(markdown, source)
        .map(|plan| plan.tasks)
        .unwrap_or_default();
    // A PRD's criteria may be numbered too, but as AC1 or FR-2.
    let is_task = |task: &&Story| {
        let starts_like_one = task
            .id
            .starts_with(|c: char| c == 'T' || c.is_ascii_digit());
        task.id != task.title && starts_like_one
    };
    if tasks.iter().filter(is_task).count() * 2 <= tasks.len() {
        return Ok(());
    }
    let message = format!(
        "this is a list of {}, and needs no converting",
        count(tasks.len(), "task")
    );
    let help = format!("run it in place: `ralph run --plan {}`", shown(source));
    Err(Diagnostic::error(Rule::Usage, message)
        .in_file(source)
        .help(help))
}

/// Otherwise the loop would take this edit for the agent's, and object to it.
#[cfg(unix)]
fn tell_running_loop(project: &Project, edit: edits::Edit) -> Result<()> {
    // The agent may run this command too.
    let is_agent = std::env::var_os("RALPH_RUN_TAG").is_some();
    if is_agent || crate::loops::run::lock::holder(&project.root).is_none() {
        return Ok(());
    }
    output::out("A loop is running. It takes this edit as yours, from its next iteration on.");
    edits::note(&project.root, edit)
}

#[cfg(not(unix))]
fn tell_running_loop(_project: &Project, _edit: edits::Edit) -> Result<()> {
    Ok(())
}

fn default_output(project: &Project) -> PathBuf {
    project.prd_file().unwrap_or_else(|| {
        let folder = project.find(PRD_FOLDER);
        folder.as_ref().unwrap_or(&project.root).join(PRD_FILE)
    })
}

fn writer(project: &Project, source: &Path, out: &Path) -> Result<Writer> {
    if files::resolved(source) == files::resolved(out) {
        let message = "this file is both the input and the output";
        return Err(Diagnostic::error(Rule::Usage, message)
            .in_file(source)
            .help("name the Markdown PRD as FILE, and the JSON file with --out"));
    }
    // `--out` may name a folder outside the project. A link may not lead there unasked.
    let folder = std::path::absolute(files::parent(out)).unwrap_or_default();
    let is_named_outside =
        !folder.starts_with(&project.root) || folder.iter().any(|part| part == "..");
    if is_named_outside {
        return Ok(Writer::within(&folder));
    }
    Ok(Writer::within(&project.root))
}

fn previous(project: &Project, text: &str, path: &Path) -> Result<Previous> {
    if text.trim().is_empty() {
        return Ok(Previous::Nothing);
    }
    match Prd::parse(text, path) {
        Ok(prd) if !prd.stories.iter().all(Story::is_example) => Ok(Previous::Prd(prd)),
        Ok(prd) if scaffold::is_untouched_example(project, &prd) => Ok(Previous::Nothing),
        Ok(_) => Ok(Previous::Other),
        Err(error) if error.rule == Rule::NoStories => Ok(Previous::Other),
        Err(error) => Err(error.detail("it may hold progress, so it was left as it is")),
    }
}

fn summary(prd: &Prd, is_changed: bool) -> String {
    let verb = if is_changed {
        "Wrote"
    } else {
        "Nothing new for"
    };
    let total = prd.stories.len();
    let noun = if total == 1 { "story" } else { "stories" };
    let open = prd.open().count();
    let proven = prd.stories.iter().filter(|story| !story.proofs.is_empty());
    let branch = prd.branch.as_deref().unwrap_or_default().escape_debug();
    format!(
        "{verb} {}: {open} of {total} {noun} open, on the branch {branch}; {} with a proof",
        shown(&prd.path),
        proven.count()
    )
}
