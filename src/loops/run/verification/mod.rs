//! The judge without a loop: holds HEAD to the bar of the commit where it left another branch.
//!
//! The rules come from that commit, so a branch cannot loosen those by which it is judged.

mod base;
mod findings;
mod rules;
mod runner;

use super::lock::Lock;
use super::record::End;
use super::settings;
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result, Rule, some_of};
use crate::git::{self, Git};
use crate::loops::judge::verify;
use crate::loops::project::Project;
use crate::loops::scaffold::detect::Stack;
use base::Base;
use rules::Rules;
use runner::Runner;
use std::path::Path;

/// The command line, as typed.
pub struct Request {
    pub base: Option<String>,
    pub checks: Vec<String>,
    pub may_change: Vec<String>,
}

pub struct Verdict {
    pub head: String,
    pub base: Base,
    pub findings: Vec<Diagnostic>,
}

pub enum Ending {
    Judged(Box<Verdict>),
    Interrupted(End),
}

/// `tell` is given a line for each step.
pub fn verify(mut request: Request, tell: &dyn Fn(&str)) -> Result<Ending> {
    let here = Path::new(".");
    let root = Config::root_of(here)?;
    let project = Project::discover(here, &root);
    let Some(top) = git::root(&project.root) else {
        let message = "this folder is in no git repository, so there is nothing to compare";
        return Err(Diagnostic::error(Rule::NoRepository, message)
            .help("run it inside a clone, on the branch that you want judged"));
    };
    let git = Git::at(&top);
    let _lock = Lock::take(&project.root)?;
    let head = committed_head(&git)?;
    let base = Base::find(&git, request.base.as_deref(), &head)?;
    let old = Rules::at(&git, &base.commit, &top, &project, &root)?;
    let new = Rules::at(&git, &head, &top, &project, &root)?;

    // A blank command passes, and would verify anything.
    request.checks.retain(|check| !check.trim().is_empty());
    let choices = [&request.checks, &old.checks, &new.checks];
    let Some(checks) = choices.into_iter().find(|checks| !checks.is_empty()) else {
        return Err(no_checks(&project));
    };
    let mut new_checks = Vec::new();
    if request.checks.is_empty() {
        new_checks.clone_from(&new.checks);
        new_checks.retain(|check| !checks.contains(check));
    }
    let may_change = [request.may_change.clone(), old.may_change_until(&new)].concat();
    let tests = [old.settings.tests.as_slice(), &new.settings.tests].concat();

    let folder = project.root.strip_prefix(&top).unwrap_or(&project.root);
    let judged = verify::Request {
        top: &top,
        root: &folder.to_string_lossy(),
        base: &base.commit,
        head: &head,
        checks,
        new_checks: &new_checks,
        may_change: &may_change,
        tests: &tests,
        setup: new.settings.setup.as_deref(),
        announce: tell,
    };
    let mut runner = Runner::new(settings::timeout(None, new.settings.timeout)?)?;
    let findings = verify::verify(&judged, &mut |job| {
        let ran = runner.run(job)?;
        let result = if ran.passed { "passed" } else { "failed" };
        tell(&format!("  {result}: {}", job.command));
        Some(ran)
    })?;
    Ok(match findings {
        Some(findings) => Ending::Judged(Box::new(Verdict {
            head,
            base,
            findings: findings::of(&findings, &top),
        })),
        None => Ending::Interrupted(runner.interruption()),
    })
}

fn committed_head(git: &Git) -> Result<String> {
    let entries = git.paths(&["status", "--porcelain", "--no-renames", "-unormal", "-z"])?;
    // Each entry is two letters, a space and a path.
    let paths = entries.iter().filter_map(|entry| entry.get(3..));
    let uncommitted: Vec<String> = paths.map(String::from).collect();
    if !uncommitted.is_empty() {
        let message = "only a commit can be judged, and some changes are not committed";
        return Err(Diagnostic::error(Rule::Uncommitted, message)
            .detail(some_of(&uncommitted))
            .help("commit them, ignore them, or put them aside with `git stash -u`"));
    }
    git.resolve("HEAD").ok_or_else(|| {
        Diagnostic::error(Rule::Uncommitted, "this branch has no commit yet")
            .help("commit the work first")
    })
}

fn no_checks(project: &Project) -> Diagnostic {
    let mut words = vec!["ralph".to_owned(), "verify".to_owned()];
    for check in Stack::detect(project).unwrap_or_default().checks {
        words.extend(["--check".into(), check.command]);
    }
    let error = Diagnostic::error(Rule::NoChecks, "there are no checks to judge the work by");
    let listing = "list them under `## Validation` in AGENTS.md";
    match shlex::try_join(words.iter().map(String::as_str)) {
        Ok(command) if words.len() > 2 => error.help(format!("run `{command}`, or {listing}")),
        _ => error.help(format!("name each with --check COMMAND, or {listing}")),
    }
}
