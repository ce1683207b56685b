//! Reads a journal's lines, while it may still be growing.

use super::{Event, VERSION, rfc3339};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::io_error;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

pub(super) const JOURNAL: &str = "journal.jsonl";

/// One line of the journal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    #[serde(with = "rfc3339")]
    pub time: Timestamp,
    #[serde(flatten)]
    pub event: Event,
    /// How long the current iteration's readable log was, which puts its lines among the events.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shown: Option<u64>,
}

pub struct Journal {
    path: PathBuf,
    /// How many bytes have been read.
    position: u64,
}

/// What has been added since the last read.
pub struct News {
    pub entries: Vec<Entry>,
    /// Whether more may follow.
    pub is_written: bool,
}

impl Journal {
    pub fn in_folder(run_folder: &Path) -> Self {
        Self {
            path: run_folder.join(JOURNAL),
            position: 0,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// `None` if there is no such file. It is opened anew each time, since the writer replaces
    /// one that the agent has deleted.
    pub fn read(&mut self) -> Result<Option<News>> {
        let mut file = match File::open(&self.path) {
            Ok(file) => file,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(io_error("read", &self.path, &error)),
        };
        // Asked first: if nobody is writing now, what we read next is all that there will be.
        let is_written = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(self.position))
            .and_then(|_| file.read_to_end(&mut bytes))
            .map_err(|error| io_error("read", &self.path, &error))?;

        let mut entries = Vec::new();
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if is_written && !line.ends_with(b"\n") {
                break;
            }
            if self.position == 0 {
                self.refuse_newer(line)?;
            }
            self.position += line.len() as u64;
            // A damaged line and an event from a later release are both passed over.
            if let Ok(entry) = serde_json::from_slice(line) {
                entries.push(entry);
            }
        }
        Ok(Some(News {
            entries,
            is_written,
        }))
    }

    /// Reads only the version, because a later release may give the line another shape.
    fn refuse_newer(&self, first_line: &[u8]) -> Result<()> {
        let fields: serde_json::Value = serde_json::from_slice(first_line).unwrap_or_default();
        let version = fields["version"].as_u64().unwrap_or(0);
        if version <= VERSION.into() {
            return Ok(());
        }
        let message = format!("this journal has version {version}");
        let help = format!("this release reads version {VERSION}; install a newer ralph-book");
        Err(Diagnostic::error(Rule::Journal, message)
            .at(&self.path, 1)
            .help(help))
    }
}
