//! `.ralph/base/`: each template as it was last written, which is what `--update` merges from.

use crate::diagnostic::Result;
use crate::files::{Change, Content, Snapshot, Writer};
use crate::loops::project;
use std::path::{Path, PathBuf};

pub struct Bases {
    folder: PathBuf,
    pending: Vec<Pending>,
}

struct Pending {
    path: PathBuf,
    seen: Snapshot,
    /// `None` removes the file.
    text: Option<String>,
}

impl Bases {
    pub fn of(root: &Path) -> Self {
        Self {
            folder: root.join(".ralph/base"),
            pending: Vec::new(),
        }
    }

    /// `name` is a file's path from the project's root.
    pub fn read(&self, name: &str) -> Option<String> {
        project::read(&self.path(name)).ok()
    }

    /// Notes a change, for [`Self::save`]. `None` removes the base.
    pub fn set(&mut self, name: &str, text: Option<&str>) -> Result<()> {
        if self.read(name).as_deref() == text {
            return Ok(());
        }
        let path = self.path(name);
        self.pending.push(Pending {
            seen: Snapshot::take(&path)?,
            path,
            text: text.map(String::from),
        });
        Ok(())
    }

    pub fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        self.pending.iter().map(|pending| Change {
            path: &pending.path,
            seen: pending.seen,
            content: match &pending.text {
                Some(text) => Content::Bytes(text.as_bytes()),
                None => Content::Nothing,
            },
            back_up: false,
        })
    }

    pub fn save(&self, writer: &Writer) -> Result<()> {
        for change in self.changes() {
            writer.apply(&change)?;
        }
        Ok(())
    }

    fn path(&self, name: &str) -> PathBuf {
        // Under its own name, a copy of source code would be compiled and linted with the project.
        let ending = if name.ends_with(".ts") { ".txt" } else { "" };
        self.folder.join(format!("{name}{ending}"))
    }
}
