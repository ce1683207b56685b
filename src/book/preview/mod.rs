//! Serves what a build would write, from memory, and tells open browsers when it changes.

mod watch;

use super::load::{self, Project};
use super::plan::{self, Body, Output};
use super::site_index::HOME;
use super::workers::Workers;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::http::{LONG_POLL, Request, Response};
use serde_json::json;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

const CHANGES: &str = "/__ralph-book/changes";
const SCRIPT: &str = include_str!("../../../theme/reload.js");

/// What one build came to.
pub struct Report {
    pub problems: Vec<Diagnostic>,
    pub took: Duration,
}

#[derive(Default)]
pub struct Preview {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    files: Arc<HashMap<String, Body>>,
    /// When the last good build and the last build ended. Unlike a count, a time outlasts a restart.
    build: u64,
    turn: u64,
    error: String,
}

impl Preview {
    /// Builds now, and again whenever an input changes, until `stop` is set.
    pub fn keep_fresh(
        &self,
        first: &Project,
        stop: &AtomicBool,
        report: impl Fn(Report),
    ) -> Result<()> {
        let mut planned = plan::Cache::default();
        let mut watcher = watch::Watcher::new()?;
        let settings = first.root.join(crate::config::FILE_NAME);
        let mut inputs = [first.readme.clone(), settings].into();
        watcher.follow(&inputs, SystemTime::now());
        let mut is_due = true;
        while !stop.load(Ordering::Relaxed) {
            if !is_due {
                is_due = watcher.wait(&inputs);
                continue;
            }
            let started = SystemTime::now();
            let mut loaded = load::Cache::default();
            let problems = self.rebuild(first, &mut loaded, &mut planned);
            inputs.extend(loaded.paths());
            report(Report {
                problems,
                took: started.elapsed().unwrap_or_default(),
            });
            is_due = watcher.follow(&inputs, started);
        }
        self.changed.notify_all();
        Ok(())
    }

    fn rebuild(
        &self,
        first: &Project,
        loaded: &mut load::Cache,
        planned: &mut plan::Cache,
    ) -> Vec<Diagnostic> {
        let plan = Project::open(&first.request).and_then(|project| {
            let inputs = load::load(&project, loaded, &Workers::default())?;
            let mut plan = plan::pages(&inputs, planned, &Workers::default())?;
            let extras: Vec<Output> = plan::extras(&inputs, &plan);
            plan.outputs.extend(extras);
            Ok(plan)
        });
        let (outputs, problems) = match plan {
            Ok(plan) => (Some(plan.outputs), [plan.findings, plan.refusals].concat()),
            Err(error) => (None, vec![error]),
        };
        let errors = problems.iter().filter(|problem| problem.is_error());
        let mut state = self.lock();
        state.error = errors
            .map(|error| error.render(false))
            .collect::<Vec<_>>()
            .join("\n\n");
        let now = SystemTime::UNIX_EPOCH
            .elapsed()
            .map_or(0, |time| time.as_millis() as u64);
        state.turn = now.max(state.turn + 1);
        // A hand-kept page stays an error until it is adopted, and previewing is how to prepare for that.
        let is_good = problems
            .iter()
            .all(|problem| !problem.is_error() || problem.rule == Rule::HandKept);
        if let Some(outputs) = outputs.filter(|_| is_good || state.files.is_empty()) {
            state.files = Arc::new(
                outputs
                    .into_iter()
                    .map(|output| (output.address, output.body))
                    .collect(),
            );
            state.build = state.turn;
        }
        self.changed.notify_all();
        problems
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn answer(&self, request: &Request) -> Response {
        // Any request waits for the first build.
        let seen = request
            .param("after")
            .filter(|_| request.path == CHANGES)
            .and_then(|turn| turn.parse().ok());
        let patience = if seen.is_some() {
            LONG_POLL
        } else {
            Duration::from_secs(60)
        };
        let waited = self
            .changed
            .wait_timeout_while(self.lock(), patience, |state| {
                state.turn == seen.unwrap_or(0)
            });
        let state = waited.unwrap_or_else(PoisonError::into_inner).0;
        if request.path == CHANGES {
            return Response::json(
                &json!({ "turn": state.turn, "build": state.build, "error": state.error }),
            );
        }
        let (files, build) = (Arc::clone(&state.files), state.build);
        drop(state);
        let path = request.path.trim_start_matches('/');
        let path = if path.is_empty() || path.ends_with('/') {
            format!("{path}{HOME}")
        } else {
            path.into()
        };
        let page = |html: &str| {
            Response::file(
                HOME,
                format!(
                    "{html}<script data-build=\"{build}\" data-changes=\"{CHANGES}\">\n{SCRIPT}</script>\n"
                ),
            )
        };
        match files.get(&path) {
            Some(Body::Page(planned)) => page(&planned.html),
            Some(Body::Bytes(bytes)) => Response::file(&path, bytes.clone()),
            // The file may have become a link to somewhere else since the build.
            Some(Body::Copy(file)) if file.canonicalize().is_ok_and(|now| now == *file) => {
                std::fs::read(file).map_or_else(
                    |_| Response::error(404, "This file is gone."),
                    |bytes| Response::file(&path, bytes),
                )
            }
            None if path == HOME => {
                page("<!doctype html><html lang=\"en\"><title>No page yet</title><body>")
            }
            _ => Response::error(404, "The site has no such file."),
        }
    }
}
