//! Times, tokens and dollars as people read them.

use crate::loops::agents::stream::Usage;
use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};

pub fn duration(seconds: f64) -> String {
    match seconds as u64 {
        0..10 => format!("{seconds:.1}s").replace(".0s", "s"),
        whole @ 10..60 => format!("{whole}s"),
        whole @ 60..3600 => format!("{}m {:02}s", whole / 60, whole % 60),
        whole => format!("{}h {:02}m", whole / 3600, whole / 60 % 60),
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
    let tokens = match usage.tokens() {
        0 => None,
        count @ 1..1000 => Some(format!("{count} tokens")),
        count @ 1000..1_000_000 => Some(format!("{:.1}k tokens", count as f64 / 1e3)),
        count => Some(format!("{:.1}M tokens", count as f64 / 1e6)),
    };
    tokens.into_iter().chain(usage.cost.map(dollars)).collect()
}

/// In local time, with the date unless it is today.
pub fn moment(time: Timestamp) -> String {
    let local = time.to_zoned_datetime(TimeZone::system());
    let format = if local.date() == ZonedDateTime::now().date() {
        "%H:%M:%S"
    } else {
        "%Y-%m-%d %H:%M"
    };
    local.strftime(format).to_string()
}

/// The first few of `names`, and how many more there are.
pub fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 8;
    match names.split_at_checked(SHOWN) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
