//! The bar: the tests, criteria, proofs and checks that work has to meet.
//!
//! `compare` finds where one state of a project has lowered the bar of another. `measure` says how
//! much of what an objection is about any state holds, which is how a mend is noticed.

mod checks;
mod history;
mod recipes;
mod stories;
mod testing;
#[cfg(test)]
mod tests;

pub use checks::configured as configured_checks;
pub use history::{files_to_hold, is_in_unpushed_history};

use super::layout::Layout;
use super::objection::{Kind, Objection};
use super::suite::Test;
use super::view::View;
use std::collections::BTreeSet;

pub struct Comparison<'a> {
    pub before: &'a View<'a>,
    pub after: &'a View<'a>,
    /// The paths that may differ.
    pub changed: &'a BTreeSet<String>,
    pub layout: &'a Layout,
    /// Checks that the project's files do not list.
    pub other_checks: &'a [String],
}

#[derive(Default)]
pub struct Findings {
    pub objections: Vec<Objection>,
    /// Lines for the report.
    pub remarks: Vec<String>,
    /// New tests, which may make up for ones that were lost earlier.
    pub gained: Vec<Test>,
}

pub fn compare(comparison: &Comparison<'_>) -> Findings {
    let mut findings = Findings::default();
    if comparison.changed.is_empty() {
        return findings;
    }
    testing::compare(comparison, &mut findings);
    stories::compare(comparison, &mut findings);
    checks::compare(comparison, &mut findings);
    for objection in &mut findings.objections {
        objection.owed = measure(objection, comparison.before, comparison.layout);
    }
    findings
}

/// 0 if there is none of it.
pub fn measure(objection: &Objection, view: &View<'_>, layout: &Layout) -> u64 {
    use Kind::*;
    match objection.kind {
        DeletedTest | SkippedTest | FewerAssertions => testing::strength(objection, view),
        ChangedAssertion => testing::assertions_kept(objection, view),
        ChangedExpectation => testing::content(&objection.path, view),
        UndeclaredTests => testing::is_declared(objection, view).into(),
        ExcludedTests => testing::selection_hash(&objection.path, view),
        RemovedStory | RemovedCriterion | RemovedProof | DroppedTask => {
            stories::copies(objection, view)
        }
        RefusedTask => stories::is_due(objection, view).into(),
        RemovedCheck => checks::is_listed(objection, view, layout).into(),
        ChangedSetting => checks::setting_hash(objection, view),
        ChangedScript => recipes::hash(&objection.path, &objection.subject, view),
        // No file can mend these.
        BareTick | PrivateFile | LargeFile => 0,
    }
}
