//! `ralph prd`.

use crate::commands::{Exit, output};
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use crate::files::{self, Saved};
use crate::loops::prd::convert;
use crate::loops::project::prd::{Prd, Story};
use crate::loops::project::{self, PRD_FILE, PRD_FOLDER, Project, archive, checks};
use std::path::{Path, PathBuf};

pub fn run(source: &Path, out: Option<PathBuf>) -> Result<Exit> {
    let markdown = project::read(source)?;
    let here = Path::new(".");
    let project = Project::discover(here, &Config::discover(here)?.root);
    let home = || {
        project
            .find(PRD_FOLDER)
            .unwrap_or_else(|| project.root.clone())
    };
    let out = out
        .or_else(|| project.prd_file())
        .unwrap_or_else(|| home().join(PRD_FILE));
    let is_out = |path: &Path| out.exists() && path.canonicalize().ok() == out.canonicalize().ok();
    if is_out(source) {
        return Err(
            Diagnostic::error(Rule::Usage, "this file is both the input and the output")
                .in_file(source)
                .help("name the Markdown PRD as FILE, and the JSON file with --out"),
        );
    }

    let saved = if out.exists() {
        files::read_saved(&out)?
    } else {
        Saved::default()
    };
    let earlier = match Prd::parse(&saved.text, &out) {
        Ok(prd) => Some(prd),
        Err(error) if error.rule == Rule::NoStories || saved.text.trim().is_empty() => None,
        Err(error) => return Err(error.detail("it may hold progress, so it was left as it is")),
    };
    let unread = earlier.is_none() && !saved.text.trim().is_empty();
    let earlier = earlier.filter(|prd| !prd.stories.iter().all(is_example));
    let converted = convert::convert(&markdown, source, earlier.as_ref())?;
    output::diagnostics(&converted.warnings);

    let text = format!("{:#}\n", converted.json);
    let changed = earlier
        .as_ref()
        .is_none_or(|earlier| earlier.json != converted.json);
    let in_project = project.prd_file().is_some_and(|path| is_out(&path));
    match earlier.filter(|_| !converted.continues) {
        Some(previous) if in_project => {
            let folder = archive::replaced(&project.root, &previous)?.remove(0);
            output::out(format!("Archived the previous PRD in {}", shown(&folder)));
        }
        previous if previous.is_some() || converted.loses || unread => {
            output::out(format!(
                "The previous file is in {}",
                shown(&files::back_up(&out)?)
            ));
        }
        _ => {}
    }
    if changed {
        files::write_atomic(&out, &saved.encoding.encode(&saved.with_line_ends(&text)))?;
    }
    let prd = Prd::parse(&text, &out)?;
    output::out(format!(
        "{} {}: {} of {} open, on the branch {}",
        if changed { "Wrote" } else { "Nothing new for" },
        shown(&out),
        prd.open().count(),
        if prd.stories.len() == 1 {
            "1 story".into()
        } else {
            format!("{} stories", prd.stories.len())
        },
        prd.branch.as_deref().unwrap_or_default().escape_debug(),
    ));
    Ok(Exit::Done)
}

/// The story that `ralph init` writes is nobody's work.
fn is_example(story: &Story) -> bool {
    story.title.starts_with("[your ")
        && story
            .criteria
            .iter()
            .all(|criterion| checks::is_placeholder(criterion))
}
