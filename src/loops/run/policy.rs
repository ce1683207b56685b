//! Decides what follows an iteration. It touches no file, clock or process.

use super::record::{End, State};
use super::units;
use crate::loops::agents::stream::Failure;
use jiff::{SignedDuration, Timestamp};
use std::collections::HashMap;
use std::time::Duration;

const MAX_FAILURES: u32 = 3;
const MAX_IDLE: u32 = 3;
const MAX_ATTEMPTS: u32 = 5;
/// With the longest pause below, this is about half a day of a limit that never lifts.
const MAX_WAITS: u32 = 56;
const LONGEST_PAUSE: i64 = 15 * 60;

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub builds: bool,
    pub once: bool,
    /// 0 for no cap.
    pub max: u32,
    pub total_time: Option<Duration>,
    pub budget: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Claim {
    #[default]
    None,
    Refused,
    /// Only these checks stand in its way, and they have failed since before the run.
    HeldBy(Vec<String>),
    /// Nothing speaks against it, but there is no check that could.
    Unverified,
    Verified,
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
    /// The story that the agent was given, if no story came to pass.
    pub stuck_on: Option<String>,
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
    spent: f64,
    failures: u32,
    idle: u32,
    waits: u32,
    attempts: HashMap<String, u32>,
}

fn stop(state: State, reason: impl Into<String>) -> Next {
    Next::Stop(End::new(state, reason))
}

impl Claim {
    /// How this claim ends the run, if it does.
    pub fn end(&self) -> Option<End> {
        Some(match self {
            Self::None | Self::Refused => return None,
            Self::Verified => End {
                verified: true,
                ..End::new(State::Done, "verified: every check passes")
            },
            Self::Unverified => {
                End::new(State::Done, "unverified, because no checks are configured")
            }
            Self::HeldBy(checks) => End::new(
                State::Blocked,
                format!(
                    "the work is claimed, but checks that already failed at the start still fail: {}",
                    checks.join(", ")
                ),
            ),
        })
    }
}

impl Policy {
    pub fn new(limits: Limits, start: Timestamp) -> Self {
        let deadline = limits
            .total_time
            .and_then(|time| start.checked_add(time).ok());
        Self {
            limits,
            deadline,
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
        self.spent += outcome.cost;
        let is_limited = matches!(outcome.failure, Some(Failure::Limit { .. }));
        self.completed += u32::from(!is_limited);
        self.waits = if is_limited { self.waits + 1 } else { 0 };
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
            Some(Failure::Budget) if self.limits.budget.is_some() => {
                Next::Stop(self.out_of_budget())
            }
            Some(other) => self.after_failure(&other.describe(), now),
        };
        let resumes = match next {
            Next::Stop(_) => return next,
            Next::Wait { until, .. } => until,
            Next::Go => now,
        };
        if self.budget_left().is_some_and(|left| left <= 0.0) {
            Next::Stop(self.out_of_budget())
        } else if self.limits.max > 0 && self.completed >= self.limits.max {
            Next::Stop(self.capped(&format!("the cap of {}", iterations(self.limits.max))))
        } else if self.deadline.is_some_and(|deadline| resumes >= deadline) {
            let mut end = self.out_of_time();
            if is_limited {
                end.reason.push_str(": the usage limit would outlast it");
            }
            Next::Stop(end)
        } else {
            next
        }
    }

    fn after_success(&mut self, outcome: &Outcome) -> Next {
        self.failures = 0;
        self.idle = if outcome.changed { 0 } else { self.idle + 1 };
        if !self.limits.builds && outcome.claim != Claim::None {
            return stop(State::Finished, "the agent has nothing more to plan");
        }
        if let Some(end) = outcome.claim.end() {
            return Next::Stop(end);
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
        if self.idle >= MAX_IDLE {
            return stop(
                State::Stalled,
                format!("nothing changed in {MAX_IDLE} iterations"),
            );
        }
        if let Some(story) = &outcome.stuck_on {
            let attempts = self.attempts.entry(story.clone()).or_default();
            *attempts += 1;
            if *attempts >= MAX_ATTEMPTS {
                return stop(
                    State::Stalled,
                    format!("{story} is still open after {MAX_ATTEMPTS} attempts"),
                );
            }
        }
        Next::Go
    }

    fn after_failure(&mut self, why: &str, now: Timestamp) -> Next {
        self.failures += 1;
        if self.failures >= MAX_FAILURES {
            return stop(
                State::Failed,
                format!("the agent failed {MAX_FAILURES} times in a row: {why}"),
            );
        }
        if self.failures == self.limits.max {
            return stop(State::Failed, format!("no iteration succeeded: {why}"));
        }
        Next::Wait {
            until: now + pause(self.failures),
            why: "backing off after a failure".into(),
        }
    }

    fn after_limit(&self, message: &str, resets: Option<Timestamp>, now: Timestamp) -> Next {
        if self.waits > MAX_WAITS {
            return stop(
                State::Failed,
                format!("the usage limit does not lift: {message}"),
            );
        }
        // The growing pause keeps a reset time that is wrong, or past, from making the loop spin.
        let earliest = now
            + pause(if resets.is_some() {
                self.waits
            } else {
                self.waits + 6
            });
        Next::Wait {
            until: resets.unwrap_or(now).max(earliest),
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

fn iterations(count: u32) -> String {
    format!("{count} iteration{}", if count == 1 { "" } else { "s" })
}

/// 1 s, 2 s, 4 s and so on.
fn pause(round: u32) -> SignedDuration {
    SignedDuration::from_secs((1 << (round.clamp(1, 20) - 1)).min(LONGEST_PAUSE))
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Timestamp = Timestamp::UNIX_EPOCH;
    const BUILD: Limits = Limits {
        builds: true,
        once: false,
        max: 0,
        total_time: None,
        budget: None,
    };
    const PLAN: Limits = Limits {
        builds: false,
        max: 2,
        ..BUILD
    };

    /// `.` works, `-` changes nothing, `x` fails, `s` leaves its story open, `$` costs a dollar,
    /// and a usage limit resets in an hour (`L`), has reset already (`P`), or does not say (`U`).
    fn decisions(limits: Limits, script: &str) -> String {
        let limit = |hours: Option<i64>| Failure::Limit {
            message: "limit".into(),
            resets: hours.map(|hours| NOW + SignedDuration::from_hours(hours)),
        };
        let mut policy = Policy::new(limits, NOW);
        let decide = |step| {
            let outcome = Outcome {
                failure: match step {
                    'x' => Some(Failure::Other("broke".into())),
                    'L' => Some(limit(Some(1))),
                    'P' => Some(limit(Some(-1))),
                    'U' => Some(limit(None)),
                    _ => None,
                },
                changed: ".s$".contains(step),
                stuck_on: (step == 's').then(|| "US-1".into()),
                cost: f64::from(step == '$'),
                ..Outcome::default()
            };
            match policy.after(&outcome, NOW) {
                Next::Go => "go".into(),
                Next::Wait { until, .. } => until.as_second().to_string(),
                Next::Stop(end) => end.state.name().to_owned(),
            }
        };
        script.chars().map(decide).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn only_an_unbroken_series_stops_a_run() {
        assert_eq!(decisions(BUILD, "xx.xxx"), "1 2 go 1 2 failed");
        assert_eq!(decisions(BUILD, "--.---"), "go go go go go stalled");
        assert_eq!(decisions(BUILD, "-x-x-"), "go 1 go 1 stalled");
        assert_eq!(decisions(BUILD, "sssss"), "go go go go stalled");
    }

    #[test]
    fn a_usage_limit_neither_counts_nor_spins_nor_waits_for_ever() {
        assert_eq!(
            decisions(Limits { max: 1, ..BUILD }, "LLLL."),
            "3600 3600 3600 3600 capped"
        );
        assert_eq!(decisions(BUILD, "PPP.UU"), "1 2 4 go 64 128");
        assert!(decisions(BUILD, &"U".repeat(57)).ends_with("900 failed"));
        assert_eq!(
            decisions(
                Limits {
                    total_time: Some(Duration::from_secs(60)),
                    ..BUILD
                },
                "L"
            ),
            "capped"
        );
    }

    #[test]
    fn caps_leave_a_build_unfinished_and_finish_a_plan() {
        assert_eq!(
            decisions(
                Limits {
                    budget: Some(1.5),
                    ..BUILD
                },
                "$.$"
            ),
            "go go capped"
        );
        assert_eq!(decisions(PLAN, ".."), "go finished");
        assert_eq!(decisions(PLAN, "-"), "finished");
        assert_eq!(decisions(PLAN, "xx"), "1 failed");
        let once = Limits {
            once: true,
            max: 1,
            ..BUILD
        };
        assert_eq!(
            [decisions(once, "."), decisions(once, "x")],
            ["finished", "failed"]
        );
    }
}
