//! Serves what a build would write, from memory, and tells open tabs what has changed.
//!
//! `watch` says which inputs were saved, `builder` redoes what depends on them, and `server`
//! answers the browser from the last good `site`.

mod builder;
mod server;
mod site;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod watch;

pub use server::Preview;

use super::load::Project;
use crate::diagnostic::{Diagnostic, Result};
use builder::Builder;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};
use watch::Watcher;

/// What one build came to.
pub struct Report {
    pub problems: Vec<Diagnostic>,
    pub has_changed_files: bool,
    pub took: Duration,
}

/// Builds now, and again whenever an input changes, until `stop` is set.
pub fn keep_fresh(
    preview: &Preview,
    project: &Project,
    stop: &AtomicBool,
    mut report: impl FnMut(Report),
) -> Result<()> {
    let mut builder = Builder::new(project.request.clone());
    let mut watcher = Watcher::new(&project.root)?;
    let mut saved = Vec::new();
    let mut is_first = true;
    while !stop.load(Ordering::Relaxed) {
        if is_first || !saved.is_empty() || builder.wants_retry() {
            let started = SystemTime::now();
            let built = builder.build(&saved);
            let mut problems = built.problems.clone();
            let site = built.site.clone();
            let has_changed_files = preview.publish(built, &saved);
            let took = started.elapsed().unwrap_or_default();
            saved = watcher.follow(builder.inputs(), builder.listed_folders(), started)?;
            if is_first && let Some(site) = site {
                problems.extend(site.left_out());
            }
            is_first = false;
            report(Report {
                problems,
                has_changed_files,
                took,
            });
        }
        saved.extend(watcher.wait());
    }
    Ok(())
}
