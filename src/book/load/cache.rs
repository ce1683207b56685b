//! Remembers what was loaded and which paths it came from, so that a later load reads only what
//! has changed.

use super::disk::{Disk, Reader};
use super::gate::KnownDrafts;
use super::trail::Trail;
use super::{Look, MarkdownFile, OldPages, Project, SiteList};
use crate::book::workers::locked;
use crate::diagnostic::Result;
use crate::files;
use foldhash::HashMap;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

#[derive(Default)]
pub struct Cache {
    /// What all that is remembered depends on.
    basis: Option<(Project, Arc<SiteList>)>,
    pub(super) markdown: Memo<MarkdownFile>,
    pub(super) old_pages: Memo<OldPages>,
    pub(super) look: Memo<Look>,
    drafts: KnownDrafts,
    /// What the last load looked at for results that it did not keep.
    pub(super) loose: Mutex<Trail>,
    /// By real path.
    pretended: HashMap<PathBuf, String>,
}

impl Cache {
    /// Has the next load take `text` for what `file` holds, to try an edit before it is written.
    pub fn pretend(&mut self, file: &Path, text: String) {
        let real = files::resolved(file);
        self.forget(&[file.into(), real.clone()]);
        self.pretended.insert(real, text);
    }

    /// Has the next load read again whatever depends on these files or folders.
    pub fn forget(&mut self, changed: &[PathBuf]) {
        let stays = |trail: &Trail| !changed.iter().any(|path| trail.is_touched_by(path));
        self.markdown.retain(stays);
        self.old_pages.retain(stays);
        self.look.retain(stays);
        locked(&self.drafts).retain(|file, _| !changed.iter().any(|path| file.starts_with(path)));
    }

    /// Every path that was read or looked for, also by a load that failed, and each of `folders`.
    pub fn paths(&self) -> BTreeSet<PathBuf> {
        let mut paths: Vec<PathBuf> = locked(&self.drafts).keys().cloned().collect();
        self.visit_trails(|trail| {
            for list in [&trail.files, &trail.linked, &trail.folders] {
                paths.extend_from_slice(list);
            }
        });
        // Most paths occur many times, and their bytes are quicker to compare than their parts.
        paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        paths.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
        paths.into_iter().collect()
    }

    /// The folders that were listed. A new entry in one of them may change the result.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let mut folders = BTreeSet::new();
        self.visit_trails(|trail| folders.extend(trail.folders.iter().cloned()));
        folders
    }

    fn visit_trails(&self, mut visitor: impl FnMut(&Trail)) {
        self.markdown.visit(&mut visitor);
        self.old_pages.visit(&mut visitor);
        self.look.visit(&mut visitor);
        visitor(&locked(&self.loose));
    }

    pub(super) fn disk<'a>(&'a self, project: &'a Project, list: &'a SiteList) -> Result<Disk<'a>> {
        Disk::new(project, list, &self.pretended, &self.loose, &self.drafts)
    }

    pub(super) fn start_load(&mut self, project: &Project, list: &Arc<SiteList>) {
        let basis = Some((project.clone(), Arc::clone(list)));
        if self.basis != basis {
            *self = Self {
                basis,
                pretended: std::mem::take(&mut self.pretended),
                ..Self::default()
            };
        }
        self.loose = Mutex::default();
    }
}

struct Remembered<T> {
    value: Arc<T>,
    trail: Arc<Trail>,
}

pub struct Memo<T>(Mutex<HashMap<String, Remembered<T>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Memo<T> {
    /// What is remembered, unless a file that it names has become private or public since.
    fn get(&self, key: &str, disk: &Disk<'_>) -> Option<Arc<T>> {
        let entries = locked(&self.0);
        let entry = entries.get(key)?;
        let (value, trail) = (Arc::clone(&entry.value), Arc::clone(&entry.trail));
        drop(entries);
        let is_current = trail.found.iter().all(|found| disk.gate.agrees_with(found));
        is_current.then_some(value)
    }

    /// Keeps `value` until something that `reader` looked at changes.
    fn keep(&self, key: &str, value: T, mut reader: Reader<'_>) -> Arc<T> {
        let value = Arc::new(value);
        let entry = Remembered {
            value: Arc::clone(&value),
            trail: Arc::new(std::mem::take(&mut reader.trail)),
        };
        locked(&self.0).insert(key.into(), entry);
        value
    }

    pub fn get_or_read(
        &self,
        key: &str,
        disk: &Disk<'_>,
        read: impl FnOnce(&mut Reader<'_>) -> Result<T>,
    ) -> Result<Arc<T>> {
        if let Some(value) = self.get(key, disk) {
            return Ok(value);
        }
        let mut reader = disk.reader();
        let value = read(&mut reader)?;
        Ok(self.keep(key, value, reader))
    }

    fn retain(&self, stays: impl Fn(&Trail) -> bool) {
        locked(&self.0).retain(|_, entry| stays(&entry.trail));
    }

    fn visit(&self, visitor: &mut impl FnMut(&Trail)) {
        for entry in locked(&self.0).values() {
            visitor(&entry.trail);
        }
    }
}
