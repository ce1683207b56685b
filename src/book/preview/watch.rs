//! Tells which of a build's inputs have been saved.
//!
//! It watches folders, because editors save by renaming, which ends a watch on the file itself.

use crate::diagnostic::{Diagnostic, Result, Rule};
use notify::event::ModifyKind;
use notify::{
    Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode,
    Watcher as _,
};
use std::collections::{BTreeSet, HashSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant, SystemTime};

/// How long `wait` waits for a save to begin.
const PATIENCE: Duration = Duration::from_millis(50);
/// One save is several events. They have ended after this much quiet.
const QUIET: Duration = Duration::from_millis(12);
const LONGEST_SAVE: Duration = Duration::from_millis(500);
/// Some file systems round a file's time down by this much.
const CLOCK_STEP: Duration = Duration::from_secs(2);

pub struct Watcher {
    inner: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    root: PathBuf,
    inputs: BTreeSet<PathBuf>,
    /// The folders in which any new entry may matter.
    listed: BTreeSet<PathBuf>,
    watched: HashSet<PathBuf>,
}

impl Watcher {
    pub fn new(root: &Path) -> Result<Self> {
        let (sender, events) = channel();
        // Without the mask, a build's own reads would start the next build.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        Ok(Self {
            inner: RecommendedWatcher::new(sender, config).map_err(cannot_watch)?,
            events,
            root: root.into(),
            inputs: BTreeSet::new(),
            listed: BTreeSet::new(),
            watched: HashSet::new(),
        })
    }

    /// Follows what a build has read. A folder is watched only after that read, so this also gives
    /// the paths in newly watched folders that may have changed since the build `started`.
    pub fn follow(
        &mut self,
        inputs: BTreeSet<PathBuf>,
        listed: BTreeSet<PathBuf>,
        started: SystemTime,
    ) -> Result<Vec<PathBuf>> {
        self.inputs = inputs;
        self.listed = listed;
        let mut newly_watched = HashSet::new();
        for folder in self.folders_to_watch() {
            if !self.watched.contains(&folder) && self.watch(&folder)? {
                newly_watched.insert(folder);
            }
        }
        if newly_watched.is_empty() {
            return Ok(Vec::new());
        }

        // A folder's own time tells of a file that was added, removed or renamed in it.
        let mut missed: Vec<PathBuf> = newly_watched.iter().cloned().collect();
        for input in &self.inputs {
            if input.parent().is_some_and(|up| newly_watched.contains(up)) {
                missed.push(input.clone());
            }
        }
        missed.retain(|path| may_have_changed(path, started));
        Ok(missed)
    }

    /// Those above an input count too, since one may be renamed, or be yet to come. Outermost
    /// first, so that a folder that appears meanwhile is either found or told of.
    fn folders_to_watch(&self) -> BTreeSet<PathBuf> {
        let mut nearest: HashSet<&Path> = self.listed.iter().map(PathBuf::as_path).collect();
        nearest.extend(self.inputs.iter().filter_map(|input| input.parent()));
        let mut folders = BTreeSet::new();
        for folder in nearest {
            folders.insert(folder.to_owned());
            for above in folder.ancestors() {
                if above.starts_with(&self.root) {
                    folders.insert(above.to_owned());
                }
            }
        }
        folders
    }

    /// Gives whether the folder is watched now.
    fn watch(&mut self, folder: &Path) -> Result<bool> {
        // Under two names, a folder's events would come under only one. Inputs have the real one.
        if !folder.canonicalize().is_ok_and(|real| real == folder) {
            return Ok(false);
        }
        match self.inner.watch(folder, RecursiveMode::NonRecursive) {
            Ok(()) => Ok(self.watched.insert(folder.into())),
            Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                Err(cannot_watch(error))
            }
            Err(_) => Ok(false),
        }
    }

    /// The inputs that were saved, and the folders above them. Returns soon either way.
    pub fn wait(&mut self) -> Vec<PathBuf> {
        let mut saved = BTreeSet::new();
        let started = Instant::now();
        let mut deadline = started + PATIENCE;
        while let Some(time_left) = deadline.checked_duration_since(Instant::now())
            && let Ok(event) = self.events.recv_timeout(time_left)
        {
            for path in self.paths_of(event) {
                if self.matters(&path) {
                    saved.insert(path);
                    deadline = (Instant::now() + QUIET).min(started + LONGEST_SAVE);
                }
            }
        }
        saved.into_iter().collect()
    }

    fn paths_of(&mut self, event: notify::Result<Event>) -> Vec<PathBuf> {
        let event = match event {
            Ok(event) if !event.need_rescan() => event,
            // Events were lost, so anything may have changed.
            _ => return vec![self.root.clone()],
        };
        let is_gone = matches!(
            event.kind,
            EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
        );
        if is_gone {
            for path in &event.paths {
                self.unwatch(path);
            }
        }
        event.paths
    }

    /// A watch goes with its folder, and one that takes that folder's place needs its own.
    fn unwatch(&mut self, path: &Path) {
        if !self.watched.contains(path) {
            return;
        }
        for folder in self.watched.extract_if(|folder| folder.starts_with(path)) {
            let _ = self.inner.unwatch(&folder);
        }
    }

    /// Whether `path` is an input, a folder above one, or an entry of a listed folder.
    fn matters(&self, path: &Path) -> bool {
        let from_path = (Bound::Included(path), Bound::Unbounded);
        let next_input = self.inputs.range::<Path, _>(from_path).next();
        next_input.is_some_and(|input| input.starts_with(path))
            || path.parent().is_some_and(|up| self.listed.contains(up))
    }
}

fn may_have_changed(path: &Path, since: SystemTime) -> bool {
    let modified = path.metadata().and_then(|file| file.modified());
    modified.is_ok_and(|time| time + CLOCK_STEP >= since)
}

fn cannot_watch(error: notify::Error) -> Diagnostic {
    Diagnostic::error(Rule::Io, format!("cannot watch for changes: {error}"))
        .help("close other watchers, or raise the system's limit")
}
