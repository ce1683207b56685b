//! Replays the agents' recorded streams, and made-up ones for what was not recorded.

mod failures;
mod launching;
mod messages;
mod spending;

use super::stream::{Failure, Kind, Line, Pipe, Report, Usage};
use super::{Agent, Launch};
use jiff::ZonedDateTime;
use serde_json::{Value, json};
use std::path::Path;

const PROMPT: &str = "Do the next task. When all are finished, print\nRALPH_DONE\n";
/// These were cut short, since the agent would not give up.
const STILL_RETRYING: [&str; 2] = ["codex-offline", "qwen-429"];

fn now() -> ZonedDateTime {
    "2026-12-25T06:04:48Z"
        .parse::<jiff::Timestamp>()
        .unwrap()
        .to_zoned_datetime(jiff::tz::TimeZone::UTC)
}

fn recording(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/agents/streams");
    std::fs::read(folder.join(name)).unwrap_or_default()
}

/// A wrapper around `agent`. For "plain", a command that wraps none.
fn wrapper(agent: &str) -> Launch {
    let dialect = (agent != "plain").then_some(agent);
    Launch::custom("wrapper", dialect, None).unwrap()
}

fn read_events(agent: &str, events: &[Value], code: i32) -> Report {
    let lines: Vec<String> = events.iter().map(Value::to_string).collect();
    read(agent, lines.join("\n").as_bytes(), b"", code, 50).1
}

fn reset_time(report: &Report) -> Option<String> {
    match &report.failure {
        Some(Failure::Limit { resets, .. }) => resets.map(|time| time.to_string()),
        other => panic!("no limit: {other:?}"),
    }
}

fn read(agent: &str, out: &[u8], err: &[u8], code: i32, chunk: usize) -> (Vec<Line>, Report) {
    let mut reader = wrapper(agent).reader(&["RALPH_DONE".into()], PROMPT);
    let mut lines: Vec<Line> = out
        .chunks(chunk)
        .flat_map(|bytes| reader.feed(Pipe::Out, bytes))
        .collect();
    lines.extend(reader.feed(Pipe::Err, err));
    let (rest, report) = reader.finish(Some(code), &now());
    ([lines, rest].concat(), report)
}

fn exit_codes() -> Vec<(String, i32)> {
    let index = String::from_utf8(recording("index.tsv")).unwrap();
    let rows = index.lines().skip(1).filter_map(|row| row.split_once('\t'));
    rows.map(|(case, code)| (case.into(), code.parse().unwrap()))
        .collect()
}

fn replay(case: &str, chunk: usize) -> (Vec<Line>, Report) {
    let code = exit_codes()
        .into_iter()
        .find(|(name, _)| name == case)
        .unwrap()
        .1;
    let (out, err) = (
        recording(&format!("{case}.jsonl")),
        recording(&format!("{case}.stderr")),
    );
    read(case.split('-').next().unwrap(), &out, &err, code, chunk)
}

fn verdict(report: &Report) -> &'static str {
    match &report.failure {
        None if report.denied.is_some() => "denied",
        None if report.marker => "claim",
        None => "no claim",
        Some(Failure::Login(_)) => "login",
        Some(Failure::Billing(_)) => "billing",
        Some(Failure::Limit { .. }) => "limit",
        Some(Failure::Outage(_)) => "outage",
        Some(Failure::Budget) => "budget",
        Some(Failure::Other(_)) => "failed",
    }
}
