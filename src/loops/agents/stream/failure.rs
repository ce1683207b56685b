//! The kinds of failure, and telling them apart where an agent gives only a status or prose.
//!
//! Only an error message is ever read this way, so work that merely mentions rate limits is safe.

use super::reset::{find, reset_in_message};
use jiff::{Timestamp, ZonedDateTime};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    Login(String),
    Billing(String),
    /// A usage limit, which lasts until it resets.
    Limit {
        message: String,
        resets: Option<Timestamp>,
    },
    /// The API is down, overloaded or out of reach. It may be back at any moment.
    Outage(String),
    /// The agent was stopped, or stopped itself, at the dollar cap.
    Budget,
    Other(String),
}

const LIMIT: &[&str] = &[
    "usage limit",
    r"hit your [\w -]*limit",
    "(hour|daily|weekly|monthly|session) limit",
    "out of (extra )?usage",
    "quota will reset",
    "exhausted your (daily quota|capacity)",
];
const BILLING: &[&str] = &[
    "credit balance",
    "insufficient[ _](quota|credit|funds|balance)",
    "out of credits",
    "payment required",
    r"quota exceeded\. check your plan",
];
const LOGIN: &[&str] = &[
    "not logged in",
    "401 unauthorized",
    r"(error|status|http):? \(?401\b",
    "failed to authenticate",
    "(login|authentication) (failed|required)",
    "set an auth method",
    "no auth(entication)? (type|information)",
    "(invalid|missing|no|incorrect) api key",
    "api key (is missing|not valid)",
    "(log|sign) in again",
];
const OUTAGE: &[&str] = &[
    r"(error|status|status code|http|failed|rejected):? \(?(429|50[0234]|52\d)\b",
    "internal server error|bad gateway|service unavailable|gateway time-?out",
    "overloaded|high demand|too many requests|rate.?limit(s|ed)?([^a-z]|$)|quota limitations",
    "server returned an error",
    "connection (error|failed|refused|reset)|(unable to|cannot|could not) connect",
    "fetch failed|error sending request|stream disconnected|request timed out",
    "econnrefused|econnreset|enotfound|etimedout|eai_again|network is unreachable",
];

impl Failure {
    pub fn describe(&self) -> String {
        match self {
            Self::Login(message)
            | Self::Billing(message)
            | Self::Limit { message, .. }
            | Self::Outage(message)
            | Self::Other(message) => message.clone(),
            Self::Budget => "the budget ran out".into(),
        }
    }

    /// Makes a `Limit` from a message, as `Failure::Login` makes a `Login`.
    pub fn limit(resets: Option<Timestamp>) -> impl FnOnce(String) -> Self {
        move |message| Self::Limit { message, resets }
    }

    /// The kind of failure that an HTTP status stands for.
    pub fn of_status(status: u64) -> fn(String) -> Self {
        match status {
            401 => Self::Login,
            402 => Self::Billing,
            408 | 429 | 500..=599 => Self::Outage,
            _ => Self::Other,
        }
    }

    /// The kind of failure that the wording of an error shows, if any.
    pub(super) fn in_message(message: &str, now: &ZonedDateTime) -> Option<Self> {
        let has = |patterns: &[&str]| find(&patterns.join("|"), message).is_some();
        let resets = reset_in_message(message, now);
        let message = message.to_string();
        if has(LIMIT) || (resets.is_some() && has(&["limit", "quota", "usage"])) {
            Some(Self::Limit { message, resets })
        } else if has(BILLING) {
            Some(Self::Billing(message))
        } else if has(LOGIN) {
            Some(Self::Login(message))
        } else if has(OUTAGE) {
            Some(Self::Outage(message))
        } else {
            None
        }
    }

    /// The words often say more than the status: a 429 may be a usage limit, or a lack of credit.
    pub(super) fn refined_by_message(self, now: &ZonedDateTime) -> Self {
        match self {
            Self::Other(ref message) | Self::Outage(ref message) => {
                Self::in_message(message, now).unwrap_or(self)
            }
            Self::Limit { message, resets } => {
                let resets = resets.or_else(|| reset_in_message(&message, now));
                Self::Limit { message, resets }
            }
            Self::Login(_) | Self::Billing(_) | Self::Budget => self,
        }
    }
}
