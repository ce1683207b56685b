//! A read-only web view of runs: a few embedded files, and the record as JSON for their script to poll.

use crate::http::{Request, Response};
use crate::loops::run::record::{Run, Runs};
use serde_json::{Value, json};
use std::path::Path;

/// How many runs the list offers. An older one still opens by its number.
const LISTED: usize = 100;

const FILES: [(&str, &str); 7] = [
    (
        "index.html",
        include_str!("../../../theme/dashboard/index.html"),
    ),
    ("tokens.css", include_str!("../../../theme/tokens.css")),
    (
        "dashboard.css",
        include_str!("../../../theme/dashboard/dashboard.css"),
    ),
    ("main.js", include_str!("../../../theme/dashboard/main.js")),
    (
        "views.js",
        include_str!("../../../theme/dashboard/views.js"),
    ),
    (
        "chart.js",
        include_str!("../../../theme/dashboard/chart.js"),
    ),
    (
        "format.js",
        include_str!("../../../theme/dashboard/format.js"),
    ),
];

pub struct Dashboard {
    project: String,
    runs: Runs,
}

impl Dashboard {
    pub fn of(root: &Path) -> Self {
        Self {
            project: root
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
            runs: Runs::of(root),
        }
    }

    /// Parameters are read as numbers, so no request can name a file.
    pub fn answer(&self, request: &Request) -> Response {
        let number = |name| request.param(name)?.parse::<u32>().ok();
        match request.path.as_str() {
            "/api/runs" => {
                let runs = self
                    .runs
                    .numbers()
                    .into_iter()
                    .filter_map(|run| self.runs.read(run).ok()?);
                Response::json(&runs.take(LISTED).map(|run| brief(&run)).collect())
            }
            "/api/run" => self.run(number("run")),
            "/api/output" => {
                let from = number("from").unwrap_or(0).into();
                let shown = self.runs.shown(
                    number("run").unwrap_or(0),
                    number("iteration").unwrap_or(0),
                    from,
                );
                let (lines, next) = shown.unwrap_or_default();
                Response::json(&json!({ "lines": lines, "next": next }))
            }
            path => {
                let name = if path == "/" {
                    "index.html"
                } else {
                    path.trim_start_matches('/')
                };
                let file = FILES.iter().find(|(known, _)| *known == name);
                file.map_or(Response::error(404, "No such page."), |(name, text)| {
                    Response::file(name, *text)
                })
            }
        }
    }

    /// The chosen run, else the latest, and enough of the latest to tell when the list is out of date.
    fn run(&self, chosen: Option<u32>) -> Response {
        let read = || {
            let latest = self.runs.latest()?;
            let summary = latest.as_ref().map(brief);
            let run = chosen.map_or(Ok(latest), |number| self.runs.read(number))?;
            Ok(json!({ "project": self.project, "latest": summary, "run": run }))
        };
        let reply: crate::diagnostic::Result<Value> = read();
        reply.map_or_else(
            |error| Response::error(500, &error.full_message()),
            |reply| Response::json(&reply),
        )
    }
}

fn brief(run: &Run) -> Value {
    json!({
        "run": run.start.run,
        "mode": run.start.mode,
        "state": run.status.state,
        "verified": run.status.verified,
        "started": run.started.to_string(),
    })
}
