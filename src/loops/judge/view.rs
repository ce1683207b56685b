//! Reads files as a snapshot has them: from the snapshot if they were uncommitted, else from git.

use super::paths;
use super::suite::{self, Contents, Language};
use super::tree::{self, MAX_READ, Snapshot};
use super::work::{self, Item};
use crate::diagnostic::Result;
use crate::git::{self, Git};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::rc::Rc;

/// The repository's objects, read through one git process that starts on first use.
pub struct Objects<'a> {
    pub git: Option<&'a Git>,
    reader: RefCell<Option<Reader>>,
    failure: RefCell<Option<io::Error>>,
}

struct Reader {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl<'a> Objects<'a> {
    pub fn new(git: Option<&'a Git>) -> Self {
        Self {
            git,
            reader: RefCell::default(),
            failure: RefCell::default(),
        }
    }

    pub fn view(&'a self, snapshot: &Snapshot) -> View<'a> {
        View {
            objects: self,
            snapshot: snapshot.clone(),
            tests: RefCell::default(),
            stories: RefCell::default(),
        }
    }

    /// A file that could not be read looked absent, so nothing may be concluded after a failure.
    pub fn require_all_read(&self) -> Result<()> {
        match self.failure.take() {
            Some(error) => Err(git::failed("cat-file", &error.to_string())),
            None => Ok(()),
        }
    }

    pub fn blob(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        // A request is one line.
        if path.contains('\n') || path.starts_with('/') {
            return None;
        }
        self.blob_named(&format!("{commit}:{path}"))
    }

    pub fn blob_named(&self, name: &str) -> Option<Vec<u8>> {
        match self.ask(self.git?, &format!("{name}\n")) {
            Ok(blob) => blob,
            Err(error) => {
                self.failure.replace(Some(error));
                None
            }
        }
    }

    fn ask(&self, git: &Git, request: &str) -> io::Result<Option<Vec<u8>>> {
        let mut slot = self.reader.borrow_mut();
        let reader = match &mut *slot {
            Some(reader) => reader,
            None => slot.insert(Reader::start(git)?),
        };
        if let Some(input) = &mut reader.child.stdin {
            input.write_all(request.as_bytes())?;
        }
        let mut header = String::new();
        if reader.output.read_line(&mut header)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        // The header ends in a type and a size, or in a word such as `missing`.
        let mut words = header.split_whitespace().rev();
        let Some(size) = words.next().and_then(|word| word.parse::<u64>().ok()) else {
            return Ok(None);
        };
        let mut content = (&mut reader.output).take(size + 1);
        if words.next() != Some("blob") || size > MAX_READ {
            io::copy(&mut content, &mut io::sink())?;
            return Ok(None);
        }
        let mut bytes = Vec::new();
        content.read_to_end(&mut bytes)?;
        bytes.pop();
        Ok(Some(bytes))
    }
}

impl Reader {
    fn start(git: &Git) -> io::Result<Self> {
        let mut command = git.command(&["cat-file", "--batch", "--follow-symlinks"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn()?;
        let output = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let output = BufReader::new(output);
        Ok(Self { child, output })
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.child.wait();
    }
}

pub struct View<'a> {
    pub objects: &'a Objects<'a>,
    pub snapshot: Snapshot,
    tests: RefCell<HashMap<String, Rc<Contents>>>,
    stories: RefCell<HashMap<String, Rc<[Item]>>>,
}

impl View<'_> {
    /// `None` if the file is absent or too large. A binary file gives a stand-in for its bytes.
    pub fn text(&self, path: &str) -> Option<Rc<str>> {
        if let Some(paper) = self.snapshot.papers.get(path) {
            return paper.as_deref().map(Rc::from);
        }
        if let Some(file) = self.snapshot.files.get(path) {
            file.hash?;
            // A snapshot from the memory has no text, and the commit's has to serve.
            if file.text.is_some() {
                return file.text.clone();
            }
        }
        let bytes = self.objects.blob(self.snapshot.head.as_ref()?, path)?;
        tree::text_of(&bytes).or_else(|| Some(super::hash::of(&bytes).to_string().into()))
    }

    pub fn tests(&self, path: &str) -> Rc<Contents> {
        if Language::of(path).is_none() {
            return Rc::default();
        }
        let read = || match self.text(path) {
            Some(text) => Rc::new(suite::read(path, &text)),
            None => Rc::default(),
        };
        let mut known = self.tests.borrow_mut();
        known.entry(path.into()).or_insert_with(read).clone()
    }

    /// The stories of the PRD, or the tasks of the plan, at `path`.
    pub fn items(&self, path: &str) -> Rc<[Item]> {
        let read = || work::items(path, &self.text(path).unwrap_or_default()).into();
        let mut known = self.stories.borrow_mut();
        known.entry(path.into()).or_insert_with(read).clone()
    }

    /// Every path. It is slow in a large repository.
    pub fn all_paths(&self) -> Result<Vec<String>> {
        let mut all = committed_changes(self.objects.git, None, self.snapshot.head.as_deref())?;
        all.extend(self.snapshot.files.keys().cloned());
        Ok(all)
    }

    /// It is slow in a large repository, and says yes when git cannot tell.
    pub fn has_tests_under(&self, folder: &str) -> bool {
        let Ok(mut all) = self.all_paths() else {
            return true;
        };
        all.retain(|path| path.starts_with(folder));
        // Files that are named as tests are the likeliest.
        all.sort_by_key(|path| !paths::is_test(path));
        all.iter().any(|path| !self.tests(path).tests.is_empty())
    }

    /// The paths that may differ in `other`.
    pub fn changes(&self, other: &Self) -> Result<BTreeSet<String>> {
        let (old, new) = (&self.snapshot, &other.snapshot);
        let mut changed = old.uncommitted_changes(new);
        let git = self.objects.git;
        changed.extend(committed_changes(
            git,
            old.head.as_deref(),
            new.head.as_deref(),
        )?);
        for (path, text) in &new.papers {
            if old.papers.get(path).is_some_and(|before| before != text) {
                changed.insert(path.clone());
            }
        }
        // The copies that `ralph init` keeps are nobody's work.
        changed.retain(|path| !paths::is_under(path, &[".ralph"]));
        Ok(changed)
    }
}

pub fn committed_changes(
    git: Option<&Git>,
    old: Option<&str>,
    new: Option<&str>,
) -> Result<Vec<String>> {
    let Some(git) = git else {
        return Ok(Vec::new());
    };
    match (old, new) {
        (Some(old), Some(new)) if old != new => {
            git.paths(&["diff-tree", "-r", "--name-only", "-z", old, new, "--"])
        }
        (Some(only), None) | (None, Some(only)) => {
            git.paths(&["ls-tree", "-r", "--name-only", "-z", only])
        }
        _ => Ok(Vec::new()),
    }
}
