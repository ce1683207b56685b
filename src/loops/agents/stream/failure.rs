//! Tells the kinds of failure apart, where an agent gives only prose.
//!
//! Only an error message is ever read this way, so work that merely mentions rate limits is safe.

use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use regex_lite::{Captures, Regex};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    Login(String),
    Billing(String),
    Limit {
        message: String,
        resets: Option<Timestamp>,
    },
    /// The agent was stopped, or stopped itself, at the dollar cap.
    Budget,
    Other(String),
}

impl Failure {
    pub fn describe(&self) -> String {
        match self {
            Self::Login(message)
            | Self::Billing(message)
            | Self::Limit { message, .. }
            | Self::Other(message) => message.clone(),
            Self::Budget => "the budget ran out".into(),
        }
    }
}

const LIMIT: &str = r"usage limit|hit your [\w -]*limit|(hour|daily|weekly|session) limit|quota will reset|exhausted your (daily quota|capacity)";
const BILLING: &str = r"credit balance|insufficient[ _](quota|credit|funds|balance)|out of credits|payment required|quota exceeded\. check your plan";
const LOGIN: &str = r"not logged in|401 unauthorized|failed to authenticate|login failed|set an auth method|(invalid|missing|no|incorrect) api key|api key (is missing|not valid)|(log|sign) in again";

fn find<'a>(pattern: &str, text: &'a str) -> Option<Captures<'a>> {
    Regex::new(&format!("(?i){pattern}")).ok()?.captures(text)
}

pub fn recognise(message: &str, now: &ZonedDateTime) -> Option<Failure> {
    let has = |pattern| find(pattern, message).is_some();
    let resets = reset_time(message, now);
    if has(LIMIT) || (resets.is_some() && has("rate.?limit|quota")) {
        Some(Failure::Limit {
            message: message.into(),
            resets,
        })
    } else if has(BILLING) {
        Some(Failure::Billing(message.into()))
    } else {
        has(LOGIN).then(|| Failure::Login(message.into()))
    }
}

/// Reads "try again at 8:04 AM", "resets Jan 2, 3pm (UTC)", "try again in 2h 5m" and "reached|1798185888".
pub fn reset_time(message: &str, now: &ZonedDateTime) -> Option<Timestamp> {
    if let Some(found) = find(r"\|(\d{10})\b", message) {
        return Timestamp::from_second(found[1].parse().ok()?).ok();
    }
    if let Some(found) = find(
        r"(?:again|resets?|retry) (?:in|after) ((?:[\d.]+ ?[dhms][a-z]*,? ?)+)",
        message,
    ) {
        let wait = humantime::parse_duration(found[1].replace(',', "").trim()).ok()?;
        return now.timestamp().checked_add(wait).ok();
    }
    let pattern = concat!(
        r"(?:again|resets?)(?: at| on)? (?:(?<month>[a-z]{3})[a-z]* (?<day>\d\d?)(?:[a-z]{2})?,? (?:\d{4},? )?(?:at )?)?",
        r"(?<hour>\d\d?)(?::(?<minute>\d\d))? ?(?<half>[ap]m)?(?: \((?<zone>[\w/+-]+)\))?"
    );
    clock_time(&find(pattern, message)?, now)
}

fn clock_time(found: &Captures, now: &ZonedDateTime) -> Option<Timestamp> {
    const MONTHS: [&str; 12] = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    ];
    let field = |name| found.name(name).map(|field| field.as_str());
    let number = |name| field(name)?.parse::<i8>().ok();
    let hour = match field("half") {
        Some(half) => {
            number("hour")? % 12
                + if half.eq_ignore_ascii_case("pm") {
                    12
                } else {
                    0
                }
        }
        None => number("minute").and(number("hour"))?,
    };
    // The seconds were cut off, so the limit may last until the end of that minute.
    let time = Time::new(hour, number("minute").unwrap_or(0), 59, 0).ok()?;
    let zone = field("zone")
        .and_then(|name| TimeZone::get(name).ok())
        .unwrap_or(now.time_zone().clone());
    let today = now.with_time_zone(zone.clone()).date();
    let dates = match field("month") {
        Some(name) => {
            let month = (1..)
                .zip(MONTHS)
                .find(|(_, month)| name.eq_ignore_ascii_case(month))?
                .0;
            [0, 1].map(|ahead| Date::new(today.year() + ahead, month, number("day")?).ok())
        }
        None => [Some(today), today.tomorrow().ok()],
    };
    // A time that has only just passed means a slow clock, not tomorrow.
    let earliest = now
        .timestamp()
        .checked_sub(SignedDuration::from_mins(15))
        .ok()?;
    let moments = dates
        .into_iter()
        .flatten()
        .filter_map(|date| zone.to_timestamp(date.to_datetime(time)).ok());
    moments.into_iter().find(|moment| *moment > earliest)
}
