//! Asks git when each file was last committed, for `[book] updated`.

use super::project::Project;
use crate::config;
use crate::diagnostic::{Diagnostic, Rule};
use crate::git::Git;
use std::collections::HashMap;

/// It marks a date in git's log. No file's name starts with it.
const DATE: char = '\u{1}';

/// The dates, such as `2025-03-01`, by each file's path from the project's root.
pub fn read(project: &Project, findings: &mut Vec<Diagnostic>) -> HashMap<String, String> {
    let mut dates = HashMap::new();
    if !project.book.updated {
        return dates;
    }
    let git = Git::at(&project.root);
    let is_shallow = git.text(&["rev-parse", "--is-shallow-repository"]);
    if is_shallow.as_deref() != Some("false") {
        let message = "`updated` needs the whole history in git, so no page shows its date";
        let warning = Diagnostic::warning(Rule::Config, message)
            .in_file(project.root.join(config::FILE_NAME))
            .help("build in a full clone; on GitHub, give actions/checkout `fetch-depth: 0`");
        findings.push(warning);
        return dates;
    }
    // A repository with no commit has no log, and so no dates.
    let log = ["log", "-z", "--format=%x01%cs", "--name-only", "--relative"];
    let log = git.bytes(&log).unwrap_or_default();
    let mut date = "";
    let log = String::from_utf8_lossy(&log);
    for entry in log.split('\0').map(|entry| entry.trim_start_matches('\n')) {
        match entry.strip_prefix(DATE) {
            Some(of_commit) => date = of_commit,
            None if dates.contains_key(entry) => {}
            None => _ = dates.insert(entry.to_owned(), date.to_owned()),
        }
    }
    dates
}
