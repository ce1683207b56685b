//! Finds when a usage limit resets, in an error's words or in a response's headers.

use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use regex_lite::{Captures, Regex};
use serde_json::Value;
use std::time::Duration;

/// "usage limit reached|1798185888"
const UNIX_TIME: &str = r"\|(\d{10})\b";
/// "try again in 2h 5m"
const WAIT: &str = r"(?:again|resets?|retry) (?:in|after) ((?:[\d.]+ ?[dhms][a-z]*,? ?)+)";
/// "try again at 8:04 AM", "resets Jan 2, 3pm (UTC)"
const CLOCK_TIME: &str = concat!(
    r"(?:again|resets?)(?: at| on)? ",
    r"(?:(?<month>[a-z]{3})[a-z]* (?<day>\d\d?)(?:[a-z]{2})?,? (?:\d{4},? )?(?:at )?)?",
    r"(?<hour>\d\d?)(?::(?<minute>\d\d))? ?(?<half>[ap]m)?",
    r"(?: \((?<zone>[\w/+-]+)\))?"
);
const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];

/// Letter case is ignored.
pub fn find<'a>(pattern: &str, text: &'a str) -> Option<Captures<'a>> {
    Regex::new(&format!("(?i){pattern}")).ok()?.captures(text)
}

pub fn reset_in_message(message: &str, now: &ZonedDateTime) -> Option<Timestamp> {
    if let Some(found) = find(UNIX_TIME, message) {
        return Timestamp::from_second(found[1].parse().ok()?).ok();
    }
    if let Some(found) = find(WAIT, message) {
        let wait = humantime::parse_duration(found[1].replace(',', "").trim()).ok()?;
        return now.timestamp().checked_add(wait).ok();
    }
    next_clock_time(&find(CLOCK_TIME, message)?, now)
}

fn next_clock_time(found: &Captures, now: &ZonedDateTime) -> Option<Timestamp> {
    let time = time_of_day(found)?;
    let named_zone = field(found, "zone").and_then(|name| TimeZone::get(name).ok());
    let zone = named_zone.unwrap_or(now.time_zone().clone());
    let today = now.with_time_zone(zone.clone()).date();
    if let Some(name) = field(found, "month") {
        let month = MONTHS.iter().position(|m| name.eq_ignore_ascii_case(m))? as i8 + 1;
        let day = number(found, "day")?;
        // No limit lasts half a year, so the nearest such date is meant, even if it has passed.
        let mut moments = Vec::new();
        for year in today.year() - 1..=today.year() + 1 {
            if let Ok(date) = Date::new(year, month, day) {
                moments.push(zone.to_timestamp(date.to_datetime(time)).ok()?);
            }
        }
        let distance = |moment: &Timestamp| moment.duration_since(now.timestamp()).abs();
        return moments.into_iter().min_by_key(distance);
    }
    // A time that has only just passed means a slow clock, not tomorrow.
    let slack = SignedDuration::from_hours(1);
    let moment = zone.to_timestamp(today.to_datetime(time)).ok()?;
    if moment > now.timestamp().checked_sub(slack).ok()? {
        return Some(moment);
    }
    let tomorrow = today.tomorrow().ok()?;
    zone.to_timestamp(tomorrow.to_datetime(time)).ok()
}

fn time_of_day(found: &Captures) -> Option<Time> {
    let hour = number(found, "hour")?;
    let minute = number(found, "minute");
    let hour = match field(found, "half") {
        Some(half) if half.eq_ignore_ascii_case("pm") => hour % 12 + 12,
        Some(_) => hour % 12,
        // A bare number, as in "try again 3 times", is no time.
        None if minute.is_none() => return None,
        None => hour,
    };
    // The seconds were cut off, so the limit may last until the end of that minute.
    Time::new(hour, minute.unwrap_or(0), 59, 0).ok()
}

fn field<'a>(found: &Captures<'a>, name: &str) -> Option<&'a str> {
    Some(found.name(name)?.as_str())
}

fn number(found: &Captures, name: &str) -> Option<i8> {
    field(found, name)?.parse().ok()
}

/// `headers` is an object of names and values, from a response that came at `received`.
pub fn reset_in_headers(headers: &Value, received: Option<Timestamp>) -> Option<Timestamp> {
    let mut retry_after = None;
    let mut resets = Vec::new();
    for (name, value) in headers.as_object()? {
        let value = value.as_str().map_or(value.to_string(), String::from);
        match name.to_ascii_lowercase().as_str() {
            "retry-after" => retry_after = moment(&value, received),
            "retry-after-ms" => retry_after = moment(&format!("{value}ms"), received),
            // This is the one of several windows that refused the request.
            "anthropic-ratelimit-unified-reset" => return moment(&value, received),
            name if name.contains("reset") => resets.extend(moment(&value, received)),
            _ => {}
        }
    }
    // Waking too early costs one request. Waking too late may cost days.
    retry_after.or(resets.into_iter().min())
}

/// A date, a Unix time in seconds or milliseconds, or a wait such as `120` or `6m0s`.
fn moment(value: &str, received: Option<Timestamp>) -> Option<Timestamp> {
    if let Ok(date) = value.parse() {
        return Some(date);
    }
    if let Ok(date) = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(value) {
        return Some(date);
    }
    let wait = match value.parse::<f64>() {
        Ok(millis) if millis > 1e12 => return Timestamp::from_millisecond(millis as i64).ok(),
        Ok(seconds) if seconds > 1e9 => return Timestamp::from_second(seconds as i64).ok(),
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok()?,
        Err(_) => humantime::parse_duration(value).ok()?,
    };
    let received = received.unwrap_or_else(Timestamp::now);
    received.checked_add(wait).ok()
}
