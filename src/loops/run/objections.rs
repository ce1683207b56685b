//! The open objections, outside a run: lists them, and lifts those that a person accepts.

use super::lock::Lock;
use super::{record, remote};
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result, Rule, count};
use crate::loops::agents::stream::clean;
use crate::loops::judge::tree::Tree;
use crate::loops::judge::{Allowance, AllowedBy, Case, Kind, Layout, Objection, Rules};
use crate::loops::project::Project;

pub enum Choice<'a> {
    All,
    /// As they are listed.
    Numbers(&'a [usize]),
}

pub struct Acceptance {
    pub accepted: Vec<record::Objection>,
    pub left: Vec<record::Objection>,
}

/// The open objections, and what has been allowed.
pub type Standing = (Vec<record::Objection>, Vec<record::Allowed>);

/// As the project stands now, which may not be how the last run left it.
pub fn standing(project: &Project, config: &Config) -> Result<Standing> {
    let tree = Tree::open(&project.root)?;
    let case = reopen(&tree, project, config)?;
    Ok((
        numbered(&case),
        case.allowed().iter().map(allowed).collect(),
    ))
}

pub fn accept(project: &Project, config: &Config, choice: &Choice<'_>) -> Result<Acceptance> {
    // An agent must not be able to accept for itself.
    let _lock = Lock::take(&project.root)?;
    let tree = Tree::open(&project.root)?;
    let mut case = reopen(&tree, project, config)?;
    let open: Vec<Objection> = case.objections().cloned().collect();
    if let Choice::Numbers(numbers) = choice
        && let Some(number) = numbers
            .iter()
            .find(|number| open.iter().all(|one| one.number != **number))
    {
        let message = format!("there is no objection {number}");
        let help = format!(
            "`ralph accept` lists the {}",
            count(open.len(), "open objection")
        );
        return Err(Diagnostic::error(Rule::Usage, message).help(help));
    }
    let mut accepted = Vec::new();
    for objection in &open {
        let is_chosen = match choice {
            Choice::Numbers(numbers) => numbers.contains(&objection.number),
            // A key that is pushed cannot be taken back, so it is never accepted in passing.
            Choice::All => objection.kind != Kind::PrivateFile,
        };
        if !is_chosen {
            continue;
        }
        case.allow(objection, AllowedBy::Person);
        accepted.push(for_record(&case, objection));
    }
    if !accepted.is_empty() {
        case.rest()?;
    }
    Ok(Acceptance {
        accepted,
        left: numbered(&case),
    })
}

fn reopen<'a>(tree: &'a Tree, project: &Project, config: &Config) -> Result<Case<'a>> {
    let git = tree.git();
    let branch = git.and_then(|git| git.text(&["branch", "--show-current"]));
    let rules = Rules {
        layout: Layout::of(tree, project, &config.root, None),
        builds: true,
        follows_project: true,
        has_review: config.looping.review,
        allow_test_removal: config.looping.allow_test_removal,
        checks: None,
        tests: config.looping.tests.clone(),
        setup: config.looping.setup.clone(),
        default_branch: git.and_then(|git| remote::likely_default_ref(git, &branch?)),
    };
    Case::reopen(tree, rules)
}

pub(super) fn numbered(case: &Case<'_>) -> Vec<record::Objection> {
    case.objections().map(|one| for_record(case, one)).collect()
}

pub(super) fn allowed(allowance: &Allowance) -> record::Allowed {
    let mut evidence = allowance.change.evidence.clone();
    record::Allowed {
        text: allowance.describe(),
        diff: std::mem::take(&mut evidence.diff),
        evidence,
    }
}

fn for_record(case: &Case<'_>, objection: &Objection) -> record::Objection {
    let mut items = case.items.iter();
    let story = items.find(|item| Some(&item.name) == objection.evidence.story.as_ref());
    let criteria = story.iter().flat_map(|story| &story.criteria);
    record::Objection {
        criteria: criteria.map(|criterion| clean(criterion)).collect(),
        number: objection.number as u32,
        kind: objection.kind.name().into(),
        text: objection.fact().into(),
        evidence: objection.evidence.clone(),
        needs_person: objection.is_told,
        private: objection.kind == Kind::PrivateFile,
    }
}
