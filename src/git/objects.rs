//! Reads what git has stored, with one process for each repository however many files are read.

use super::{Git, failed};
use crate::diagnostic::Result;
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Stdio};

/// One state of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    /// As git writes it, such as `100644`.
    pub mode: String,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// The id of an object.
    Stored(String),
    /// A mixture of two versions, which no commit has.
    Assembled(String),
}

pub struct Objects {
    top: PathBuf,
    readers: HashMap<PathBuf, Reader>,
}

impl Objects {
    pub fn new(top: &Path) -> Self {
        Self {
            top: top.into(),
            readers: HashMap::new(),
        }
    }

    /// The text of a file of the outermost repository, if `commit` has it.
    pub fn file(&mut self, commit: &str, path: &str) -> Result<Option<String>> {
        let bytes = self.read(Path::new(""), &format!("{commit}:{path}"))?;
        Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// `repository` is a submodule's folder, or empty. A file that does not exist has no bytes.
    pub fn bytes(&mut self, repository: &Path, version: Option<&Version>) -> Result<Vec<u8>> {
        match version.map(|version| &version.content) {
            None => Ok(Vec::new()),
            Some(Content::Assembled(text)) => Ok(text.clone().into_bytes()),
            Some(Content::Stored(id)) => self
                .read(repository, id)?
                .ok_or_else(|| failed("cat-file", &format!("the object {id} is missing"))),
        }
    }

    pub fn text(&mut self, repository: &Path, version: Option<&Version>) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(repository, version)?).into_owned())
    }

    /// `name` is as git takes it. `None` if the repository has no such file or commit.
    pub fn read(&mut self, repository: &Path, name: &str) -> Result<Option<Vec<u8>>> {
        let broken = |error: io::Error| failed("cat-file", &error.to_string());
        if name.contains(['\n', '\r', '\0']) {
            return Ok(None);
        }
        let reader = match self.readers.get_mut(repository) {
            Some(reader) => reader,
            None => {
                let reader = Reader::start(&self.top.join(repository)).map_err(broken)?;
                self.readers.entry(repository.into()).or_insert(reader)
            }
        };
        reader.read(name).map_err(broken)
    }
}

struct Reader {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Reader {
    fn start(folder: &Path) -> io::Result<Self> {
        let format = "--batch=%(objecttype) %(objectsize)";
        let mut command = Git::at(folder).command(&["cat-file", format]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn()?;
        let answers = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self {
            child,
            answers: BufReader::new(answers),
        })
    }

    fn read(&mut self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let questions = self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        questions.write_all(format!("{name}\n").as_bytes())?;
        let mut header = String::new();
        if self.answers.read_line(&mut header)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        // For a name that it does not know, git gives a word in place of the size.
        let (kind, size) = header.trim_end().rsplit_once(' ').unwrap_or_default();
        let Ok(size) = size.parse::<usize>() else {
            return Ok(None);
        };
        let mut bytes = vec![0; size + 1];
        self.answers.read_exact(&mut bytes)?;
        bytes.pop();
        Ok((kind != "tree").then_some(bytes))
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        // Waiting closes git's input, at which it ends.
        let _ = self.child.wait();
    }
}

/// A path as git prints it under `-z`. It need not be UTF-8.
#[cfg(unix)]
pub fn path_of(bytes: &[u8]) -> PathBuf {
    use std::os::unix::ffi::OsStrExt;
    std::ffi::OsStr::from_bytes(bytes).into()
}

#[cfg(not(unix))]
pub fn path_of(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
