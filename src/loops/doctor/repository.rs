//! Whether commits can be made, and how much room the logs of old runs take.

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Rule};
use crate::git;
use crate::loops::project::{Project, RUNS_FOLDER, commits};
use walkdir::WalkDir;

const LARGE_LOGS_MIB: u64 = 200;

pub fn examine(project: &Project, config: &Config) -> Vec<Diagnostic> {
    let root = &project.root;
    if git::root(root).is_none() {
        let error = Diagnostic::error(Rule::NoRepository, "this folder is not in a git repository");
        let help = "run `git init`: commits are the loop's memory, and your undo";
        return vec![error.in_file(root).help(help)];
    }
    let mut found = commits::obstacles(root);
    for hook in commits::hooks(root) {
        let name = hook.file_name().unwrap_or_default().to_string_lossy();
        let message = format!("the {name} hook can reject the agent's commits");
        let note = Diagnostic::note(Rule::GitHook, message).in_file(&hook);
        found.push(note.help("make one commit by hand, to see that it passes"));
    }
    found.extend(large_logs(project, config));
    found
}

fn large_logs(project: &Project, config: &Config) -> Option<Diagnostic> {
    let folder = project.root.join(RUNS_FOLDER);
    let entries = WalkDir::new(&folder).into_iter().flatten();
    let bytes: u64 = entries
        .flat_map(|entry| entry.metadata())
        .map(|file| file.len())
        .sum();
    let mib = bytes >> 20;
    if mib < LARGE_LOGS_MIB {
        return None;
    }
    let help = match config.looping.keep_logs {
        None => "`keep_logs = 10` under [loop] keeps the raw logs of only the last 10 runs",
        Some(_) => "a lower `keep_logs` under [loop] keeps fewer",
    };
    let note = Diagnostic::note(
        Rule::LargeLogs,
        format!("the logs of old runs take {mib} MiB"),
    );
    Some(note.in_file(folder).help(help))
}
