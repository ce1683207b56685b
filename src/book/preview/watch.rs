//! Tells when one of a build's inputs has been saved.

use crate::diagnostic::{Diagnostic, Result, Rule};
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant, SystemTime};

/// One save is several events: they have ended after this much quiet.
const QUIET: Duration = Duration::from_millis(12);

pub struct Watcher {
    inner: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    folders: BTreeSet<PathBuf>,
}

impl Watcher {
    pub fn new() -> Result<Self> {
        let (sender, events) = channel();
        // Without the mask, a build's own reads would start the next build.
        let inner = RecommendedWatcher::new(
            sender,
            Config::default().with_event_kinds(EventKindMask::CORE),
        )
        .map_err(|error| {
            Diagnostic::error(Rule::Io, format!("cannot watch for changes: {error}"))
                .help("close other watchers, or raise the system's limit")
        })?;
        Ok(Self {
            inner,
            events,
            folders: BTreeSet::new(),
        })
    }

    /// Watches folders, because editors save by renaming, which ends a watch on the file itself.
    /// Gives whether an input changed `since` then, in a folder that was not yet watched.
    pub fn follow(&mut self, inputs: &BTreeSet<PathBuf>, since: SystemTime) -> bool {
        let nearest = inputs
            .iter()
            .filter_map(|input| input.ancestors().find(|folder| folder.is_dir()));
        let mut new: BTreeSet<&Path> = nearest
            .filter(|folder| !self.folders.contains(*folder))
            .collect();
        new.retain(|folder| {
            self.inner
                .watch(folder, RecursiveMode::NonRecursive)
                .is_ok()
        });
        self.folders
            .extend(new.iter().map(|folder| folder.to_path_buf()));
        // File times come from a coarser clock.
        let is_recent = |time: SystemTime| time + QUIET >= since && time <= SystemTime::now();
        let mut unwatched = inputs
            .iter()
            .filter(|input| input.parent().is_some_and(|folder| new.contains(folder)));
        unwatched.any(|input| {
            input
                .metadata()
                .and_then(|file| file.modified())
                .is_ok_and(is_recent)
        })
    }

    /// Whether an input changed. Returns soon either way.
    pub fn wait(&mut self, inputs: &BTreeSet<PathBuf>) -> bool {
        let mut has_changed = false;
        let (started, mut until) = (Instant::now(), Instant::now() + Duration::from_millis(50));
        while let Ok(event) = self
            .events
            .recv_timeout(until.saturating_duration_since(Instant::now()))
        {
            let Ok(event) = event else { continue };
            // A watch ends with its folder, and a folder that comes back needs a new one.
            event
                .paths
                .iter()
                .for_each(|path| _ = self.folders.remove(path));
            if event.need_rescan() || event.paths.iter().any(|path| concerns(inputs, path)) {
                has_changed = true;
                until = (Instant::now() + QUIET).min(started + Duration::from_millis(500));
            }
        }
        has_changed
    }
}

/// An input, a folder above one, or a new file in the theme's folder.
fn concerns(inputs: &BTreeSet<PathBuf>, path: &Path) -> bool {
    let is_theme_file = path
        .extension()
        .is_some_and(|end| end == "tera" || end == "css" || end == "js");
    inputs
        .range(path.to_path_buf()..)
        .next()
        .is_some_and(|input| input.starts_with(path))
        || (is_theme_file && path.parent().is_some_and(|folder| inputs.contains(folder)))
}
