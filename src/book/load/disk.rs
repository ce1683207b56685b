//! The only way that a load reaches the project's files. It keeps within the root, sends each
//! file through the gate, and notes every path that it looks at.

use super::gate::{Found, Gate, KnownDrafts, ProjectFile};
use super::list::{SiteList, checksum_at};
use super::paths::{is_markdown, path_below};
use super::patterns::Patterns;
use super::project::Project;
use super::trail::Trail;
use crate::book::dom::urls;
use crate::book::markdown::CodeFile;
use crate::book::workers::locked;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, Saved};
use foldhash::HashMap;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

pub const MAX_MARKDOWN_MIB: u64 = 32;
/// For a page, a style sheet, or the file of a `file=` block.
pub const MAX_TEXT_MIB: u64 = 128;
/// The trees of so much Markdown stay in memory from the load until their pages are rendered.
const BYTES_WITH_TREES: usize = 6 << 20;

pub struct Disk<'a> {
    pub project: &'a Project,
    pub list: &'a SiteList,
    /// Texts that stand in for files, by real path.
    pretended: &'a HashMap<PathBuf, String>,
    /// Gets the trail of each reader whose result is not kept.
    loose: &'a Mutex<Trail>,
    pub gate: Gate<'a>,
    external: Patterns,
    found: Mutex<HashMap<String, Found>>,
    code_files: Mutex<HashMap<PathBuf, Arc<CodeFile>>>,
    parsed_bytes: AtomicUsize,
}

/// Reads for one result.
pub struct Reader<'a> {
    pub disk: &'a Disk<'a>,
    pub project: &'a Project,
    pub trail: Trail,
}

impl<'a> Disk<'a> {
    pub fn new(
        project: &'a Project,
        list: &'a SiteList,
        pretended: &'a HashMap<PathBuf, String>,
        loose: &'a Mutex<Trail>,
        known_drafts: &'a KnownDrafts,
    ) -> Result<Self> {
        Ok(Self {
            project,
            list,
            pretended,
            loose,
            gate: Gate::new(project, known_drafts)?,
            external: Patterns::new(project, "external", &project.book.external)?,
            found: Mutex::default(),
            code_files: Mutex::default(),
            parsed_bytes: AtomicUsize::default(),
        })
    }

    /// From now on, these files are drafts.
    pub fn shelve(&mut self, chapters: &HashSet<PathBuf>) {
        self.gate.shelve(chapters);
        self.found = Mutex::default();
    }

    /// Whether to keep the tree of a file with this text. A tree is many times the size of its
    /// text, so most pages of a very large site are parsed again at each step.
    pub fn has_room_for_tree(&self, text: &str) -> bool {
        self.parsed_bytes.fetch_add(text.len(), Relaxed) < BYTES_WITH_TREES
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader {
            disk: self,
            project: self.project,
            trail: Trail::default(),
        }
    }

    fn find(&self, path: &str) -> Found {
        if let Some(found) = locked(&self.found).get(path) {
            return found.clone();
        }
        let found = self.look_up(path);
        locked(&self.found).insert(path.into(), found.clone());
        found
    }

    fn look_up(&self, path: &str) -> Found {
        let root = &self.project.root;
        let Ok(real) = root.join(path).canonicalize() else {
            return Found::Missing(path.into());
        };
        let Ok(real_path) = real.strip_prefix(root) else {
            return Found::Outside;
        };
        if files::is_private_folder(real_path) || files::is_private_folder(Path::new(path)) {
            return Found::Secret;
        }
        match real.metadata() {
            Ok(metadata) if metadata.is_dir() => return Found::Folder(path.into()),
            Ok(metadata) if metadata.is_file() => {}
            _ => return Found::Missing(path.into()),
        }
        if let Some(address) = self.written_at(&real)
            && !self.list.originals.contains_key(&address)
        {
            return Found::Built(address);
        }
        self.gate.admit(path, real)
    }

    /// The address of `file`, if a build wrote it and nobody has made it their own since.
    pub fn written_at(&self, file: &Path) -> Option<String> {
        let out = self.project.out.as_ref()?;
        if !file.starts_with(out) {
            return None;
        }
        let address = path_below(out, file);
        is_written(self.list, &address, file).then_some(address)
    }
}

pub fn is_written(list: &SiteList, address: &str, file: &Path) -> bool {
    if !list.has(address) {
        return false;
    }
    list.has_page(address) || checksum_at(file).is_ok_and(|sum| list.vouches_for(address, &sum))
}

impl Reader<'_> {
    /// `typed` as it is written in a document in `folder`.
    pub fn find(&mut self, folder: &str, typed: &str) -> Found {
        let Some(path) = urls::join(folder, typed) else {
            return Found::Outside;
        };
        let found = self.disk.find(&path);
        let file = self.project.root.join(&path);
        match &found {
            Found::File(found) if found.real != file => {
                self.trail.files.extend([found.real.clone(), file]);
            }
            Found::File(_) if is_markdown(&path) => self.trail.linked.push(file),
            _ => self.trail.files.push(file),
        }
        self.trail.found.push(found.clone());
        found
    }

    /// Whether `[book] external` has `typed`: as it is written, or by its path or its address.
    pub fn is_external(&self, folder: &str, typed: &str) -> bool {
        let mut spellings = vec![
            typed
                .trim_start_matches("./")
                .trim_start_matches('/')
                .to_owned(),
        ];
        if let Some(path) = urls::join(folder, typed) {
            spellings.extend([self.project.address_of(&path), path]);
        }
        let external = &self.disk.external;
        spellings.iter().any(|spelling| {
            // A pattern for what a folder holds also covers a link to the folder.
            let inside = format!("{}/index", spelling.trim_end_matches('/'));
            external.matches(spelling) || external.matches(&inside)
        })
    }

    pub fn read(&mut self, file: &Path, limit_mib: u64) -> Result<Saved> {
        self.trail.files.push(file.into());
        let mut saved = files::read_saved_up_to(file, limit_mib)?;
        let pretended = self.disk.pretended;
        if !pretended.is_empty()
            && let Some(text) = pretended.get(&files::resolved(file))
        {
            let length = saved.encoding.encode(text).len();
            files::ensure_within_limit(file, length as u64, limit_mib)
                .map_err(|error| error.detail("it would be, after this command's edits"))?;
            saved.text = text.clone();
        }
        Ok(saved)
    }

    /// With LF line ends.
    pub fn read_text(&mut self, file: &Path) -> Result<String> {
        Ok(files::with_lf(self.read(file, MAX_TEXT_MIB)?.text))
    }

    /// The file of a `file=` block. One load reads it once, however many blocks show it.
    pub fn read_code(&mut self, file: &Path) -> Result<Arc<CodeFile>> {
        if let Some(code) = locked(&self.disk.code_files).get(file) {
            self.trail.files.push(file.into());
            return Ok(Arc::clone(code));
        }
        let code = Arc::new(CodeFile::new(self.read_text(file)?));
        locked(&self.disk.code_files).insert(file.into(), Arc::clone(&code));
        Ok(code)
    }

    /// What a key of `[book]` names.
    pub fn configured(&mut self, path: &Path) -> Found {
        self.find("", &self.project.path_of(path))
    }

    pub fn configured_file(&mut self, key: &str, path: &Path) -> Result<Arc<ProjectFile>> {
        match self.configured(path) {
            Found::File(file) => Ok(file),
            other => Err(self.wrong_key(key, path, &other, "a file")),
        }
    }

    pub fn configured_folder(&mut self, key: &str, path: &Path) -> Result<PathBuf> {
        match self.configured(path) {
            Found::Folder(folder) => Ok(self.project.root.join(folder)),
            other => Err(self.wrong_key(key, path, &other, "a folder")),
        }
    }

    pub fn wrong_key(&self, key: &str, path: &Path, found: &Found, wanted: &str) -> Diagnostic {
        let problem = found
            .problem(&self.project.path_of(path))
            .into_error()
            .detail(format!("`{key}` names {wanted}, from the project's root"));
        self.project.at_key(key, problem)
    }
}

/// What was not kept with a result is still worth watching, after an error above all.
impl Drop for Reader<'_> {
    fn drop(&mut self) {
        let mut loose = locked(self.disk.loose);
        loose.files.append(&mut self.trail.files);
        loose.linked.append(&mut self.trail.linked);
        loose.folders.append(&mut self.trail.folders);
    }
}

pub fn unlisted(folder: &Path, error: walkdir::Error) -> Diagnostic {
    let path = error.path().unwrap_or(folder).to_owned();
    files::io_error("list", &path, &error.into())
}
