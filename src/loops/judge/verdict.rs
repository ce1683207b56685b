//! The one decision: may a claim stand, and may the commit be pushed? It only looks at facts.

use super::objection::Objection;
use crate::diagnostic::some_of;

#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// The agent says that the work is done, or has ticked every story.
    pub is_claimed: bool,
    pub agent_failed: bool,
    /// A person has left a note that no agent has seen.
    pub has_unseen_note: bool,
    /// Why HEAD is not where the run's work belongs.
    pub off_branch: Option<String>,
    /// What changed while the checks ran.
    pub disturbed: Vec<String>,
    /// The agent's files that the commit lacks.
    pub uncommitted: Vec<String>,
    /// Why the PRD, the plan or the list of checks cannot be read.
    pub unreadable: Option<String>,
    /// Tests or settings have changed, and there is no repository that has the old ones.
    pub has_lost_bar: bool,
    pub checks: Vec<CheckResult>,
    /// The stories whose proof or review failed in this iteration, each with how.
    pub refused: Vec<String>,
    /// "stories" or "tasks".
    pub noun: &'static str,
    pub open: Vec<String>,
    /// Those that are ticked, and that the loop has not confirmed.
    pub unconfirmed: Vec<String>,
    pub objections: Vec<Objection>,
}

#[derive(Clone, Debug)]
pub struct CheckResult {
    pub command: String,
    pub passed: bool,
    /// It has failed every time since before the run's first iteration.
    pub never_passed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Claim {
    #[default]
    None,
    /// There is something that the agent can put right.
    Refused,
    /// Only these checks stand in its way, and they have failed since before the run.
    OldFailures(Vec<String>),
    /// Only objections stand in its way, and they wait for a person.
    Held,
    /// Nothing speaks against it, but there is no check that could.
    Unverified,
    /// The checks pass, but the agent changed them where no repository has the old ones.
    Uncompared,
    Verified,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    pub claim: Claim,
    /// What the agent has to put right, besides failed commands and objections.
    pub faults: Vec<String>,
    /// Why the commit may not be pushed.
    pub hold: Option<String>,
}

pub fn decide(facts: &Facts) -> Verdict {
    let faults = faults(facts);
    Verdict {
        claim: claim(facts, &faults),
        hold: hold(facts, &faults),
        faults,
    }
}

/// Whether the checks have passed on the commit itself, so that an experiment can tell something.
/// Where this is false, `decide` neither verifies nor pushes.
pub fn is_sound(facts: &Facts) -> bool {
    let is_the_commit =
        facts.off_branch.is_none() && facts.disturbed.is_empty() && facts.uncommitted.is_empty();
    let passes = !facts.checks.is_empty() && facts.checks.iter().all(|check| check.passed);
    is_the_commit && passes && !facts.agent_failed && !facts.has_lost_bar
}

fn faults(facts: &Facts) -> Vec<String> {
    let mut faults = Vec::new();
    faults.extend(facts.off_branch.clone());
    faults.extend(facts.unreadable.clone());
    if !facts.disturbed.is_empty() {
        faults.push(format!(
            "the checks did not run on the commit, because this changed while they ran: {}",
            some_of(&facts.disturbed)
        ));
    }
    faults.extend(facts.refused.iter().cloned());
    // Until the agent claims to be done, these are just work in progress.
    if facts.is_claimed && !facts.open.is_empty() {
        faults.push(format!(
            "{} are still open: {}",
            facts.noun,
            some_of(&facts.open)
        ));
    }
    // A refusal already says what is wrong with its story.
    if facts.is_claimed && !facts.unconfirmed.is_empty() && facts.refused.is_empty() {
        let names = some_of(&facts.unconfirmed);
        faults.push(format!(
            "{} are ticked, but not yet confirmed: {names}",
            facts.noun
        ));
    }
    if facts.is_claimed && !facts.uncommitted.is_empty() {
        faults.push(uncommitted(facts));
    }
    faults
}

fn claim(facts: &Facts, faults: &[String]) -> Claim {
    if !facts.is_claimed || facts.agent_failed || facts.has_unseen_note {
        return Claim::None;
    }
    let failed: Vec<&CheckResult> = facts.checks.iter().filter(|check| !check.passed).collect();
    let has_new_failure = failed.iter().any(|check| !check.never_passed);
    let has_untold_objection = facts.objections.iter().any(|objection| !objection.is_told);
    if !faults.is_empty() || has_new_failure || has_untold_objection {
        Claim::Refused
    } else if !failed.is_empty() {
        Claim::OldFailures(failed.iter().map(|check| check.command.clone()).collect())
    } else if !facts.objections.is_empty() {
        Claim::Held
    } else if facts.checks.is_empty() {
        Claim::Unverified
    } else if facts.has_lost_bar {
        Claim::Uncompared
    } else {
        Claim::Verified
    }
}

fn hold(facts: &Facts, faults: &[String]) -> Option<String> {
    if let Some(objection) = facts.objections.first() {
        return Some(format!("an objection is open: {}", objection.fact()));
    }
    if let Some(fault) = faults.first() {
        return Some(fault.clone());
    }
    if let Some(check) = facts.checks.iter().find(|check| !check.passed) {
        return Some(format!("the check `{}` fails", check.command));
    }
    if !facts.uncommitted.is_empty() {
        return Some(uncommitted(facts));
    }
    if facts.agent_failed {
        return Some("the agent failed, so its work may be half done".into());
    }
    if facts.has_lost_bar {
        return Some("there is no repository".into());
    }
    if facts.checks.is_empty() {
        return Some("no checks are configured".into());
    }
    None
}

fn uncommitted(facts: &Facts) -> String {
    format!("changes are uncommitted: {}", some_of(&facts.uncommitted))
}

#[cfg(test)]
mod tests {
    use super::super::objection::{Kind, Owed};
    use super::*;

    /// The facts of a claim with one passing check, changed by each of these words.
    fn facts(words: &str) -> Facts {
        let check = |passed, never_passed| CheckResult {
            command: "test".into(),
            passed,
            never_passed,
        };
        let objection = |is_told| Objection {
            is_told,
            ..Objection::new(
                Kind::DeletedTest,
                Vec::new(),
                Owed::Decision,
                "a.rs was deleted",
            )
        };
        let mut facts = Facts {
            is_claimed: true,
            checks: vec![check(true, false)],
            ..Facts::default()
        };
        for word in words.split_whitespace() {
            match word {
                "unclaimed" => facts.is_claimed = false,
                "crashed" => facts.agent_failed = true,
                "noted" => facts.has_unseen_note = true,
                "off-branch" => facts.off_branch = Some("on main".into()),
                "disturbed" => facts.disturbed.push("a.py".into()),
                "uncommitted" => facts.uncommitted.push("a.py".into()),
                "bad-prd" => facts.unreadable = Some("invalid JSON".into()),
                "no-git" => facts.has_lost_bar = true,
                "no-checks" => facts.checks.clear(),
                "failing" => facts.checks.push(check(false, false)),
                "always-failing" => facts.checks.push(check(false, true)),
                "failed-proof" => facts.refused.push("S1".into()),
                "open-story" => facts.open.push("S2".into()),
                "ticked-story" => facts.unconfirmed.push("S2".into()),
                "objection" => facts.objections.push(objection(false)),
                "told-objection" => facts.objections.push(objection(true)),
                _ => panic!("no fact is called {word}"),
            }
        }
        facts
    }

    #[test]
    fn the_facts_decide() {
        use Claim::{Held, OldFailures, Refused, Unverified, Verified};
        const PUSH: bool = true;
        const HOLD: bool = false;
        let old = || OldFailures(vec!["test".into()]);
        for (words, claim, push) in [
            ("", Verified, PUSH),
            ("no-checks", Unverified, HOLD),
            ("no-git", Claim::Uncompared, HOLD),
            ("failing", Refused, HOLD),
            ("off-branch", Refused, HOLD),
            ("disturbed", Refused, HOLD),
            ("uncommitted", Refused, HOLD),
            ("bad-prd", Refused, HOLD),
            ("failed-proof", Refused, HOLD),
            ("open-story", Refused, HOLD),
            ("ticked-story", Refused, HOLD),
            ("crashed", Claim::None, HOLD),
            ("noted", Claim::None, PUSH),
            ("always-failing", old(), HOLD),
            ("always-failing failing", Refused, HOLD),
            ("always-failing told-objection", old(), HOLD),
            ("objection", Refused, HOLD),
            ("told-objection", Held, HOLD),
            ("told-objection objection", Refused, HOLD),
            ("told-objection open-story", Refused, HOLD),
            ("told-objection no-checks", Held, HOLD),
            ("unclaimed", Claim::None, PUSH),
            ("unclaimed open-story", Claim::None, PUSH),
            ("unclaimed uncommitted", Claim::None, HOLD),
            ("unclaimed disturbed", Claim::None, HOLD),
            ("unclaimed off-branch", Claim::None, HOLD),
            ("unclaimed failed-proof", Claim::None, HOLD),
            ("unclaimed told-objection", Claim::None, HOLD),
        ] {
            let verdict = decide(&facts(words));
            assert!(is_sound(&facts(words)) || (claim != Verified && !push));
            assert_eq!(
                (verdict.claim, verdict.hold.is_none()),
                (claim, push),
                "{words}"
            );
        }
    }
}
