//! A read-only web view of runs: a few embedded files, and the record for their script to poll.

mod changes;
mod output;
mod view;

use crate::diagnostic::Result;
use crate::http::{Request, Response};
use crate::loops::run::record::{Log, Runs};
use crate::loops::run::report::{bring_up_to_date, is_latest};
use crate::loops::secrets;
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// How many runs the list offers. An older one still opens by its number.
const LISTED: usize = 100;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/theme/dashboard");
const TOKENS: &str = include_str!("../../../theme/tokens.css");

pub struct Dashboard {
    root: PathBuf,
    runs: Runs,
}

impl Dashboard {
    pub fn of(root: &Path) -> Self {
        Self {
            root: root.into(),
            runs: Runs::of(root),
        }
    }

    pub fn answer(&self, request: &Request) -> Response {
        match request.path.as_str() {
            "/api/runs" => Response::json(&self.list()),
            "/api/run" => match self.run(request) {
                Ok(reply) => Response::json(&secrets::masked(&reply).unwrap_or_default()),
                Err(error) => Response::error(500, &error.full_message()),
            },
            "/api/changes" => match self.runs.choose(number(request, "run")) {
                Ok(mut run) => {
                    bring_up_to_date(&mut run, &self.root);
                    Response::json(&changes::list(&self.root, &run, request))
                }
                Err(error) => Response::error(404, &error.full_message()),
            },
            "/api/diff" => match changes::diff(&self.root, request) {
                Some(diff) => Response::json(&diff),
                None => Response::error(404, "Git no longer has this change."),
            },
            "/api/output" => {
                let from = number(request, "from").unwrap_or(0);
                output::latest_lines(&self.log(request, Log::Readable), from.into())
            }
            "/log/stdout" => output::raw_log(&self.log(request, Log::Stdout)),
            "/log/checks" => output::raw_log(&self.log(request, Log::Checks)),
            "/tokens.css" => Response::file("tokens.css", TOKENS),
            "/" => embedded_file("index.html"),
            path => embedded_file(path.trim_start_matches('/')),
        }
    }

    fn list(&self) -> Value {
        let mut list = Vec::new();
        for number in self.runs.numbers().into_iter().take(LISTED) {
            if let Ok(Some(run)) = self.runs.read_without_git(number) {
                list.push(view::brief(&run));
            }
        }
        list.into()
    }

    /// The chosen run, else the latest. The latest's state tells when the list is out of date.
    fn run(&self, request: &Request) -> Result<Value> {
        let latest = self.runs.latest()?;
        let brief = latest.as_ref().map(view::brief);
        let mut run = match number(request, "run") {
            Some(number) => self.runs.read(number)?,
            None => latest,
        };
        if let Some(run) = &mut run {
            bring_up_to_date(run, &self.root);
        }
        let project = self.root.file_name().unwrap_or_default().to_string_lossy();
        let known = number(request, "known").unwrap_or(0) as usize;
        let run = run.map(|run| view::full(&run, known, is_latest(&run, &self.root)));
        Ok(json!({ "project": project, "latest": brief, "run": run }))
    }

    fn log(&self, request: &Request, log: Log) -> PathBuf {
        let run = number(request, "run").unwrap_or(0);
        let iteration = number(request, "iteration").unwrap_or(0);
        self.runs.log(run, iteration, log)
    }
}

/// A log is named by numbers, so no request can name a file on the disk.
fn number(request: &Request, name: &str) -> Option<u32> {
    request.param(name)?.parse().ok()
}

fn embedded_file(name: &str) -> Response {
    match FILES.get_file(name) {
        Some(file) => Response::file(name, file.contents()),
        None => Response::error(404, "No such page."),
    }
}
