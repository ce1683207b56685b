//! `ralph tell`.

use crate::commands::{Exit, output};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::run::notes;
use crate::loops::run::record::Runs;
use std::path::Path;

pub fn run(root: &Path, words: &[String]) -> Result<Exit> {
    let text = words.join(" ");
    if text.trim().is_empty() {
        return Err(Diagnostic::error(Rule::Usage, "this note is empty")
            .help("for example, `ralph tell \"Use the existing date helper\"`"));
    }
    let latest = Runs::of(root).latest()?;
    notes::leave(root, text.trim())?;
    match latest.filter(|run| run.status.state.is_live()) {
        Some(run) => output::out(format!(
            "The next iteration of run {} gets this note.",
            run.start.run
        )),
        None => output::out("The first iteration of the next `ralph run` gets this note."),
    }
    Ok(Exit::Done)
}
