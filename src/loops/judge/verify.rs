//! Judges one commit against another, with no loop, no agent and no memory.

use super::Judge;
use super::experiment::{Failure, Outcome, Run};
use super::kinds::{Bar, Change, Kinds, Status};
use super::objection::{Kind, Objection, harmless_edits};
use crate::diagnostic::Result;
use std::path::Path;

pub struct Request<'a> {
    /// The top of the repository, whose working tree has to equal `head`.
    pub top: &'a Path,
    /// The folder in which checks run, from the top.
    pub root: &'a str,
    /// The commit whose tests and settings are the bar.
    pub base: &'a str,
    pub head: &'a str,
    pub checks: &'a [String],
    /// Checks that only `head` lists. They may need files that the old bar lacks.
    pub new_checks: &'a [String],
    /// Patterns of the tests and settings whose expectations may change.
    pub may_change: &'a [String],
    /// More patterns that are tests.
    pub tests: &'a [String],
    /// The command that prepares a clean checkout.
    pub setup: Option<&'a str>,
    /// It is given a heading for the commands that follow.
    pub announce: &'a dyn Fn(&str),
}

#[derive(Default)]
pub struct Findings {
    /// A check that fails on the commit as it is. No experiment is run after that.
    pub failed: Option<Failure>,
    pub objections: Vec<Objection>,
    /// The changes that `may_change` covers.
    pub allowed: Vec<Objection>,
    pub remarks: Vec<String>,
}

/// Returns `None` if a command was interrupted.
pub fn verify(request: &Request<'_>, run: Run<'_>) -> Result<Option<Findings>> {
    let Request {
        top,
        root,
        head,
        checks,
        ..
    } = *request;
    let all_checks = [checks, request.new_checks].concat();
    let kinds = Kinds::new(root, request.tests, checks)?;
    let judge = Judge::new(top, kinds);
    let mut findings = Findings::default();
    (request.announce)("The checks");
    match judge.try_as_it_is(&all_checks, run)? {
        Outcome::CutShort => return Ok(None),
        Outcome::Failed(failure) => {
            findings.failed = Some(failure);
            return Ok(Some(findings));
        }
        _ => {}
    }

    let bar = bar_to_hold(&judge, request, &mut findings)?;
    let old = judge.compare(&bar, head)?;
    if !old.has_same_bar() {
        (request.announce)("The old tests and settings on the new code");
    }
    match judge.hold(&old, checks, run)? {
        Outcome::CutShort => return Ok(None),
        Outcome::Passed => findings.remarks.extend(harmless_edits(&old)),
        outcome => {
            let objection = Objection::to_outcome(&old, outcome)?;
            findings.objections.extend(objection);
        }
    }
    (request.announce)("A clean checkout");
    match judge.check_out(&old, request.setup, &all_checks, run)? {
        Outcome::CutShort => return Ok(None),
        Outcome::Failed(failure) => {
            let objection = Objection::to_checkout(&old, failure);
            findings.objections.push(objection);
        }
        Outcome::CouldNotTell(why) => findings.remarks.push(why),
        Outcome::Passed | Outcome::NothingToHold => {}
    }
    findings.remarks.extend(judge.remarks());
    Ok(Some(findings))
}

/// The base's bar, less what may change and the deleted tests, which need no experiment.
fn bar_to_hold(judge: &Judge<'_>, request: &Request<'_>, findings: &mut Findings) -> Result<Bar> {
    let mut bar = Bar::at(request.base);
    let whole = judge.compare(&bar, request.head)?;
    let may_change = |change: &&Change| judge.kinds.covers(request.may_change, &change.path);
    let mut allowed: Vec<&Change> = whole.bar().filter(may_change).collect();
    let mut lost = whole.deleted_tests()?;
    lost.retain(|change| !may_change(change));
    for change in allowed.iter().chain(&lost) {
        bar.moved.insert(change.path.clone(), request.head.into());
    }
    allowed.retain(|change| change.status != Status::Added);
    if !allowed.is_empty() {
        let change = Objection::allowed(&whole, &allowed)?;
        findings.allowed.push(change);
    }
    if !lost.is_empty() {
        let objection = Objection::to_changes(Kind::DeletedTest, &whole, &lost)?;
        findings.objections.push(objection);
    }
    Ok(bar)
}
