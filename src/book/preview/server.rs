//! Answers a browser: with the last good build's files, and with news of later builds.

use super::builder::Built;
use super::site::Site;
use crate::book::plan::Body;
use crate::book::site_index::HOME;
use crate::book::workers::locked;
use crate::diagnostic::{Diagnostic, Rule};
use crate::http::{LONG_POLL, Request, Response};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;
use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

const CHANGES: &str = "/__ralph-book/changes";
const SCRIPT: &str = include_str!("../../../theme/reload.js");
const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-');
const FIRST_BUILD_PATIENCE: Duration = Duration::from_secs(60);

const NO_PAGE: &str = r#"<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>No page here</title>
<body style="font: 1rem/1.5 system-ui; margin: 2rem">
<p>There is no page here now. This tab shows it as soon as a build has it.</p>
<p><a href="/">Go to the front page</a></p>
"#;

#[derive(Default)]
pub struct Preview {
    state: Mutex<State>,
    has_news: Condvar,
}

#[derive(Default)]
struct State {
    site: Option<Arc<Site>>,
    /// When the last news came, in milliseconds. Unlike a count, a time outlasts a restart.
    turn: u64,
    /// The turn in which each address last changed.
    changed_in: HashMap<String, u64>,
    problems: Vec<Diagnostic>,
}

impl Preview {
    /// Takes in a build that followed changes to `saved`. Gives whether any served file changed.
    pub(super) fn publish(&self, built: Built, saved: &[PathBuf]) -> bool {
        let mut state = locked(&self.state);
        let mut changed = Vec::new();
        // Freed after the lock, since requests should not wait for that.
        let mut replaced = None;
        if let Some(site) = built.site
            && (state.site.is_none() || !built.problems.iter().any(holds_back_the_build))
        {
            changed = site.differences_from(state.site.as_deref());
            replaced = state.site.replace(site);
        }
        if let Some(site) = &state.site {
            changed.extend(site.copies_of(saved));
        }

        let has_changed_files = !changed.is_empty();
        if has_changed_files || state.problems != built.problems {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            let turn = (now.as_millis() as u64).max(state.turn + 1);
            state.turn = turn;
            state.problems = built.problems;
            for address in changed {
                state.changed_in.insert(address, turn);
            }
            self.has_news.notify_all();
        }
        drop(state);
        drop(replaced);
        has_changed_files
    }

    pub fn answer(&self, request: &Request) -> Response {
        if request.path == CHANGES {
            return self.news(request);
        }
        let state = self.wait_past(0, FIRST_BUILD_PATIENCE);
        let (site, turn) = (state.site.clone(), state.turn);
        drop(state);

        let mut address = request.path.trim_start_matches('/').to_owned();
        if address.is_empty() || address.ends_with('/') {
            address.push_str(HOME);
        }
        if let Some(site) = &site
            && let Some(page) = site.page_for_short(&address)
        {
            return Response::redirect(format!("/{}", utf8_percent_encode(&page, NOT_IN_PATH)));
        }
        match site.as_deref().and_then(|site| site.file(&address)) {
            Some(Body::Page(page)) => with_script(&page.html, &address, turn),
            Some(Body::Bytes(bytes)) => Response::file(&address, bytes.clone()),
            Some(Body::OnDemand(make)) => Response::file(&address, make()),
            Some(Body::Copy(file)) => copy(&address, file),
            None if address == HOME => with_script(NO_PAGE, &address, turn),
            None => with_script(NO_PAGE, &address, turn).with_status(404),
        }
    }

    /// A tab names its `file`, the turn in which it was `served`, and the last that it heard of.
    fn news(&self, request: &Request) -> Response {
        let number = |name| request.param(name).and_then(|text| text.parse().ok());
        let heard: u64 = number("after").unwrap_or(0);
        let known = heard.max(number("served").unwrap_or(0));
        let state = self.wait_past(heard, LONG_POLL);

        let mut changed = Vec::new();
        for (address, &turn) in &state.changed_in {
            if turn > known {
                changed.push(address);
            }
        }
        let mut errors = Vec::new();
        for problem in &state.problems {
            if problem.is_error() {
                errors.push(problem.render(false));
            }
        }
        let mut warnings = Vec::new();
        if let (Some(site), Some(address)) = (&state.site, request.param("file")) {
            for warning in site.warnings_on(&address) {
                warnings.push(warning.render(false));
            }
        }
        Response::json(&json!({
            "turn": state.turn,
            "changed": changed,
            "error": errors.join("\n\n"),
            "warnings": warnings,
        }))
    }

    fn wait_past(&self, turn: u64, patience: Duration) -> MutexGuard<'_, State> {
        let waited = self
            .has_news
            .wait_timeout_while(locked(&self.state), patience, |state| state.turn == turn);
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        state
    }
}

/// A hand-kept page is an error until it is adopted, and previewing is how to prepare for that.
fn holds_back_the_build(problem: &Diagnostic) -> bool {
    problem.is_error() && problem.rule != Rule::HandKept
}

fn with_script(html: &str, address: &str, turn: u64) -> Response {
    // The address is the client's own text.
    let file = utf8_percent_encode(address, NON_ALPHANUMERIC);
    let facts = format!(r#"data-changes="{CHANGES}" data-file="{file}" data-served="{turn}""#);
    Response::file(HOME, format!("{html}<script {facts}>\n{SCRIPT}</script>\n"))
}

fn copy(address: &str, file: &Path) -> Response {
    // It may have become a link to somewhere else since the build.
    let is_in_place = file.canonicalize().is_ok_and(|real| real == file);
    match File::open(file) {
        Ok(opened) if is_in_place => Response::stream(address, opened),
        _ => Response::error(404, "This file is gone."),
    }
}
