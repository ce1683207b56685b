//! Decides what follows an iteration. It touches no file, clock or process.

#[cfg(test)]
mod tests;

use super::record::{End, State};
use super::units;
use crate::diagnostic::count;
use crate::loops::agents::stream::Failure;
use crate::loops::judge::verdict::Claim;
use jiff::{SignedDuration, Timestamp};
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

const MAX_FAILURES: u32 = 3;
const MAX_IDLE: u32 = 3;
const MAX_ATTEMPTS: u32 = 5;
/// Claims that only checks which never passed stand against.
const MAX_HOPELESS_CLAIMS: u32 = 3;
/// After this many stories in a row with nothing to show, the fault is not the stories'.
const MAX_FRUITLESS_STORIES: u32 = 3;
/// With the longest pause below, this is about half a day of a limit that never lifts.
const MAX_WAITS: u32 = 56;
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_mins(15);
/// A reset time may be misread, and to ask again costs one request.
const LONGEST_WAIT: SignedDuration = SignedDuration::from_hours(6);
const LONGEST_OUTAGE: SignedDuration = SignedDuration::from_hours(2);
const LONGEST_OUTAGE_PAUSE: SignedDuration = SignedDuration::from_mins(5);

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub builds: bool,
    pub once: bool,
    /// 0 for no cap.
    pub max: u32,
    pub total_time: Option<Duration>,
    pub budget: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub failure: Option<Failure>,
    pub changed: bool,
    /// What the agent wrote in `.ralph/blocked`.
    pub blocked: Option<String>,
    pub claim: Claim,
    /// A check failed, or there was an objection.
    pub is_faulty: bool,
    /// The story that the agent was given, if no story came to be done.
    pub stuck_on: Option<String>,
    /// There is a story to go on with, were that one set aside.
    pub has_other_story: bool,
    pub cost: f64,
}

#[derive(Debug, PartialEq)]
pub enum Next {
    Go,
    Wait { until: Timestamp, why: String },
    Stop(End),
}

#[derive(Default)]
pub struct Policy {
    limits: Limits,
    deadline: Option<Timestamp>,
    /// Iterations that count.
    pub completed: u32,
    /// The stories that this run no longer tries, each with the reason.
    pub set_aside: BTreeMap<String, String>,
    spent: f64,
    attempts: HashMap<String, u32>,
    hopeless_claims: u32,
    in_a_row: Streaks,
}

#[derive(Default)]
struct Streaks {
    failures: u32,
    idle: u32,
    limits: u32,
    outages: u32,
    /// The pauses of those outages.
    outage_time: SignedDuration,
    fruitless_stories: u32,
}

fn stop(state: State, reason: impl Into<String>) -> Next {
    Next::Stop(End::new(state, reason))
}

/// How a claim ends the run at once, if it does.
pub fn end_by(claim: &Claim) -> Option<End> {
    match claim {
        Claim::None | Claim::Refused | Claim::OldFailures(_) => None,
        Claim::Held => Some(End::new(State::Blocked, "the work is claimed")),
        Claim::Unverified => Some(End::new(
            State::Done,
            "unverified, because no checks are configured",
        )),
        Claim::Uncompared => Some(End::new(
            State::Done,
            "unverified, because tests changed and there is no git repository to compare them with",
        )),
        Claim::Verified => Some(End {
            verified: true,
            ..End::new(State::Done, "verified: every check passes")
        }),
    }
}

impl Policy {
    pub fn new(limits: Limits, start: Timestamp) -> Self {
        let total_time = limits.total_time;
        Self {
            limits,
            deadline: total_time.and_then(|time| start.checked_add(time).ok()),
            ..Self::default()
        }
    }

    pub fn deadline(&self) -> Option<Timestamp> {
        self.deadline
    }

    pub fn budget_left(&self) -> Option<f64> {
        self.limits.budget.map(|budget| budget - self.spent)
    }

    pub fn out_of_time(&self) -> End {
        let time = units::duration(self.limits.total_time.unwrap_or_default().as_secs_f64());
        self.capped(&format!("the total time of {time}"))
    }

    pub fn after(&mut self, outcome: &Outcome, now: Timestamp) -> Next {
        let obstacle = self.count(outcome);
        if let Some(why) = &outcome.blocked {
            return stop(State::Blocked, format!("the agent needs a person: {why}"));
        }
        let next = match &outcome.failure {
            None => self.after_success(outcome),
            Some(Failure::Login(why)) => stop(
                State::Failed,
                format!("the agent needs you to log in: {why}"),
            ),
            Some(Failure::Billing(why)) => stop(
                State::Failed,
                format!("the agent has a billing problem: {why}"),
            ),
            Some(Failure::Limit { message, resets }) => self.after_limit(message, *resets, now),
            Some(Failure::Outage(message)) => self.after_outage(message, now),
            Some(Failure::Budget) if self.limits.budget.is_some() => {
                Next::Stop(self.out_of_budget())
            }
            Some(other) => self.after_failure(&other.describe(), outcome, now),
        };
        let resumes = match next {
            Next::Stop(_) => return next,
            Next::Wait { until, .. } => until,
            Next::Go => now,
        };
        if self.budget_left().is_some_and(|left| left <= 0.0) {
            return Next::Stop(self.out_of_budget());
        }
        if self.limits.max > 0 && self.completed >= self.limits.max {
            let cap = count(self.limits.max as usize, "iteration");
            return Next::Stop(self.capped(&format!("the cap of {cap}")));
        }
        if self.deadline.is_some_and(|deadline| resumes >= deadline) {
            let mut end = self.out_of_time();
            if let Some(obstacle) = obstacle {
                end.reason += &format!(": {obstacle} would outlast it");
            }
            return Next::Stop(end);
        }
        next
    }

    /// Returns what kept the agent from working, if the iteration does not count for that reason.
    fn count(&mut self, outcome: &Outcome) -> Option<&'static str> {
        self.spent += outcome.cost;
        let is_outage = matches!(outcome.failure, Some(Failure::Outage(_)));
        if !is_outage {
            self.in_a_row.outages = 0;
            self.in_a_row.outage_time = SignedDuration::ZERO;
        }
        if let Some(Failure::Limit { .. }) = outcome.failure {
            self.in_a_row.limits += 1;
            return Some("the usage limit");
        }
        if is_outage {
            self.in_a_row.outages += 1;
            return Some("the wait for the outage");
        }
        self.in_a_row.limits = 0;
        self.completed += 1;
        None
    }

    fn after_success(&mut self, outcome: &Outcome) -> Next {
        self.in_a_row.failures = 0;
        if outcome.changed {
            self.in_a_row.idle = 0;
            self.in_a_row.fruitless_stories = 0;
        } else {
            self.in_a_row.idle += 1;
        }
        if !self.limits.builds && outcome.claim != Claim::None {
            return stop(State::Finished, "the agent has nothing more to plan");
        }
        if let Some(end) = end_by(&outcome.claim) {
            return Next::Stop(end);
        }
        if let Claim::OldFailures(checks) = &outcome.claim {
            self.hopeless_claims += 1;
            let is_last = self.completed == self.limits.max;
            if self.hopeless_claims >= MAX_HOPELESS_CLAIMS || is_last {
                return hopeless(checks);
            }
        }
        if self.limits.once && outcome.is_faulty {
            return stop(
                State::Failed,
                "the one iteration left something to put right",
            );
        }
        if self.limits.once {
            return stop(State::Finished, "one iteration, as asked");
        }
        if !self.limits.builds && !outcome.changed {
            return stop(State::Finished, "the last iteration changed nothing");
        }
        if self.in_a_row.idle >= MAX_IDLE {
            let reason = format!("nothing changed in {MAX_IDLE} iterations");
            return self.give_up_story(outcome, State::Stalled, reason);
        }
        if let Some(story) = &outcome.stuck_on {
            let attempts = self.attempts.entry(story.clone()).or_default();
            *attempts += 1;
            if *attempts >= MAX_ATTEMPTS {
                let reason = format!("{story} is still open after {MAX_ATTEMPTS} attempts");
                return self.give_up_story(outcome, State::Stalled, reason);
            }
        }
        Next::Go
    }

    /// Sets the story aside and goes on. With nothing to go on with, the run ends in `state`.
    fn give_up_story(&mut self, outcome: &Outcome, state: State, reason: String) -> Next {
        let Some(story) = &outcome.stuck_on else {
            return stop(state, reason);
        };
        let short = reason
            .strip_prefix(&format!("{story} is "))
            .unwrap_or(&reason);
        self.set_aside.insert(story.clone(), short.into());
        self.in_a_row.idle = 0;
        self.in_a_row.failures = 0;
        self.in_a_row.fruitless_stories += 1;
        if !outcome.has_other_story || self.in_a_row.fruitless_stories >= MAX_FRUITLESS_STORIES {
            return stop(state, reason);
        }
        Next::Go
    }

    fn after_failure(&mut self, why: &str, outcome: &Outcome, now: Timestamp) -> Next {
        self.in_a_row.failures += 1;
        let failures = self.in_a_row.failures;
        if failures >= MAX_FAILURES {
            let reason = format!("the agent failed {MAX_FAILURES} times in a row: {why}");
            return self.give_up_story(outcome, State::Failed, reason);
        }
        if failures == self.limits.max {
            return stop(State::Failed, format!("no iteration succeeded: {why}"));
        }
        Next::Wait {
            until: now + pause(failures),
            why: "backing off after a failure".into(),
        }
    }

    fn after_outage(&mut self, message: &str, now: Timestamp) -> Next {
        let longest = units::duration(LONGEST_OUTAGE.as_secs_f64());
        if self.in_a_row.outage_time >= LONGEST_OUTAGE {
            let reason = format!("the agent's service has been down for {longest}: {message}");
            return stop(State::Failed, reason);
        }
        let pause = pause(self.in_a_row.outages).min(LONGEST_OUTAGE_PAUSE);
        self.in_a_row.outage_time += pause;
        Next::Wait {
            until: now + pause,
            why: format!(
                "the agent's service is down; an outage is waited out for up to {longest}"
            ),
        }
    }

    fn after_limit(&self, message: &str, resets: Option<Timestamp>, now: Timestamp) -> Next {
        let waits = self.in_a_row.limits;
        if waits > MAX_WAITS {
            return stop(
                State::Failed,
                format!("the usage limit does not lift: {message}"),
            );
        }
        let until = match resets {
            // The growing pause keeps a reset time that is wrong from making the loop spin.
            Some(resets) => resets.clamp(now + pause(waits), now + LONGEST_WAIT),
            None => now + pause(waits + 6),
        };
        Next::Wait {
            until,
            why: "the usage limit has to reset".into(),
        }
    }

    fn out_of_budget(&self) -> End {
        let budget = units::dollars(self.limits.budget.unwrap_or_default());
        self.capped(&format!("the budget of {budget}"))
    }

    fn capped(&self, what: &str) -> End {
        if self.limits.builds {
            End::new(State::Capped, format!("reached {what} with work left"))
        } else {
            End::new(State::Finished, format!("reached {what}"))
        }
    }
}

fn hopeless(checks: &[String]) -> Next {
    let checks = checks.join("`, `");
    let reason = "the work is claimed, but checks that already failed at the start still fail";
    stop(State::Blocked, format!("{reason}: `{checks}`"))
}

/// 1 s, 2 s, 4 s and so on.
fn pause(round: u32) -> SignedDuration {
    let seconds = 1 << (round.clamp(1, 20) - 1);
    SignedDuration::from_secs(seconds).min(LONGEST_PAUSE)
}
