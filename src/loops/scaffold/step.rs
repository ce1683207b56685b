//! What is to happen to one file, and carrying that out.

use crate::diagnostic::Result;
use crate::files::{self, Change, Content, Saved, Snapshot, Writer};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Create,
    Keep,
    /// Kept, although its template has changed since it was written.
    KeepOutdated,
    /// Kept by `--update`, which has no base to merge from.
    KeepForeign,
    /// The user deleted it, so `--update` does not bring it back.
    KeepDeleted,
    /// A tuned script that cannot be merged. The new one goes beside it, as `NAME.new`.
    KeepScript,
    Extend,
    Merge,
    /// Merged with conflict markers, the first of them on this line.
    Conflict(usize),
    /// It still has the markers of an earlier merge, from this line on.
    Unresolved(usize),
    Replace,
}

pub struct Step {
    pub path: PathBuf,
    pub action: Action,
    /// Set once the step has been applied.
    pub backup: Option<PathBuf>,
    pub(super) executable: bool,
    seen: Snapshot,
    /// `None` leaves the file as it is.
    bytes: Option<Vec<u8>>,
}

impl Step {
    pub(super) fn leave(path: &Path, action: Action) -> Self {
        Self {
            path: path.into(),
            action,
            backup: None,
            executable: false,
            seen: Snapshot::Absent,
            bytes: None,
        }
    }

    pub(super) fn create(path: &Path, text: &str) -> Self {
        Self::write(path, Action::Create, Snapshot::Absent, text.into())
    }

    pub(super) fn replace(path: &Path, text: &str) -> Result<Self> {
        let seen = Snapshot::take(path)?;
        Ok(Self::write(path, Action::Replace, seen, text.into()))
    }

    /// Writes LF-ended `text` in the encoding and line ends that the file has.
    pub(super) fn rewrite(path: &Path, action: Action, saved: &Saved, text: &str) -> Self {
        let bytes = saved.encoding.encode(&saved.with_line_ends(text));
        Self::write(path, action, saved.snapshot, bytes)
    }

    /// Appends whatever `lacking` finds missing, and leaves every byte before it alone.
    pub(super) fn extend(
        path: &Path,
        lacking: impl FnOnce(&str) -> Option<String>,
    ) -> Result<Self> {
        let (saved, action) = if exists(path) {
            (files::read_saved(path)?, Action::Extend)
        } else {
            (Saved::default(), Action::Create)
        };
        let text = files::with_lf(saved.text.clone());
        let Some(lines) = lacking(&text) else {
            return Ok(Self::leave(path, Action::Keep));
        };
        let gap = if text.is_empty() || text.ends_with("\n\n") {
            ""
        } else if text.ends_with('\n') {
            "\n"
        } else {
            "\n\n"
        };
        let addition = saved.with_line_ends(&format!("{gap}{lines}"));
        let bytes = saved.encoding.encode(&format!("{}{addition}", saved.text));
        Ok(Self::write(path, action, saved.snapshot, bytes))
    }

    fn write(path: &Path, action: Action, seen: Snapshot, bytes: Vec<u8>) -> Self {
        Self {
            seen,
            bytes: Some(bytes),
            ..Self::leave(path, action)
        }
    }

    pub(super) fn change(&self) -> Option<Change<'_>> {
        Some(Change {
            path: &self.path,
            seen: self.seen,
            content: Content::Bytes(self.bytes.as_ref()?),
            back_up: matches!(self.action, Action::Replace | Action::Conflict(_)),
        })
    }

    pub(super) fn apply(&mut self, writer: &Writer) -> Result<()> {
        let Some(change) = self.change() else {
            return Ok(());
        };
        self.backup = writer.apply(&change)?;
        if self.executable {
            make_executable(&self.path)
                .map_err(|error| files::io_error("write", &self.path, &error))?;
        }
        Ok(())
    }
}

/// A link that leads nowhere is still the user's.
pub(super) fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

#[cfg(unix)]
fn make_executable(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = std::fs::metadata(path)?.permissions().mode();
    // Whoever may read it may run it, which respects the umask.
    let run_bits = (mode & 0o444) >> 2;
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(mode | run_bits))
}

#[cfg(not(unix))]
fn make_executable(_: &Path) -> std::io::Result<()> {
    Ok(())
}
