//! A run as the dashboard's script takes it. theme/dashboard/format.js has the same types.

use crate::loops::judge::Evidence;
use crate::loops::run::record::Run;
use crate::loops::run::report::{Report, tone};
use serde_json::{Value, json};

/// The sections further down the page have the longer lists.
const LONGEST_LIST: usize = 10;

pub fn brief(run: &Run) -> Value {
    json!({
        "run": run.start.run,
        "mode": run.start.mode,
        "state": run.status.state,
        "verified": run.status.verified,
        "tone": tone(run),
        "started": run.started.to_string(),
    })
}

/// Leaves out the first `known` iterations, which the script already has.
pub fn full(run: &Run, known: usize, is_latest: bool) -> Value {
    // The browser may be in another time zone, so it gets the moment and not our words for it.
    let wait = run
        .wait
        .as_ref()
        .map(|wait| json!({ "until": wait.until.to_string(), "why": wait.why }));
    let mut view = brief(run);
    view["max"] = json!(run.start.max);
    view["budget"] = json!(run.start.budget);
    view["seconds"] = json!(run.seconds);
    view["usage"] = json!(run.usage);
    view["commits"] = json!(run.commits().len());
    view["baseline"] = json!(run.baseline);
    view["progress"] = json!(run.progress);
    view["iterations"] = json!(run.iterations.get(known..).unwrap_or_default());
    view["busy"] = json!(run.busy_since.is_some());
    view["wait"] = json!(wait);
    view["allowed"] = json!(run.allowed);
    view["objections"] = json!(run.objections);
    for (place, objection) in run.objections.iter().enumerate() {
        view["objections"][place]["is_current"] = json!(is_latest && objection.number > 0);
    }
    // The page gives the evidence a place of its own.
    let mut outline = run.clone();
    outline.allowed.clear();
    for objection in &mut outline.objections {
        objection.evidence = Evidence::default();
    }
    view["report"] = json!(Report::of(&outline).shortened(LONGEST_LIST));
    view
}
