//! Times, tokens, dollars and lists as people read them.

use crate::loops::agents::stream::Usage;
use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};

pub fn duration(seconds: f64) -> String {
    let whole = seconds as u64;
    match whole {
        0..10 => format!("{seconds:.1}s").replace(".0s", "s"),
        10..60 => format!("{whole}s"),
        60..3600 => format!("{}m {:02}s", whole / 60, whole % 60),
        _ => format!("{}h {:02}m", whole / 3600, whole / 60 % 60),
    }
}

pub fn dollars(amount: f64) -> String {
    if amount > 0.0 && amount < 0.1 {
        format!("${amount:.3}")
    } else {
        format!("${amount:.2}")
    }
}

/// Tokens and cost, as far as the agent reports them.
pub fn usage(usage: Usage) -> Vec<String> {
    let mut parts = Vec::new();
    let tokens = usage.tokens();
    match tokens {
        0 => {}
        1..1000 => parts.push(format!("{tokens} tokens")),
        1000..1_000_000 => parts.push(format!("{:.1}k tokens", tokens as f64 / 1e3)),
        _ => parts.push(format!("{:.1}M tokens", tokens as f64 / 1e6)),
    }
    if let Some(cost) = usage.cost {
        parts.push(dollars(cost));
    }
    parts
}

/// In this machine's time zone, which it names, and with the date unless it is today.
pub fn moment(time: Timestamp) -> String {
    let local = time.to_zoned_datetime(TimeZone::system());
    let format = if local.date() == ZonedDateTime::now().date() {
        "%H:%M:%S %Z"
    } else {
        "%Y-%m-%d %H:%M %Z"
    };
    local.strftime(format).to_string()
}
