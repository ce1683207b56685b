//! Names an iteration's logs, and reads the one that is meant for people.

use crate::loops::agents::stream::Line;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

/// A readable log that reaches this size loses all but its start, and says so there.
pub(super) const MAX_READABLE: u64 = 32 << 20;
pub(super) const KEPT_START: u64 = 16 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Log {
    Stdout,
    Stderr,
    /// Both pipes of the reviewer.
    Review,
    Checks,
    /// The lines that were shown, as JSON lines.
    Readable,
}

impl Log {
    /// Iteration 0 is the time before the first.
    pub fn name(self, iteration: u32) -> String {
        let ending = match self {
            Self::Stdout => "stdout.log",
            Self::Stderr => "stderr.log",
            Self::Review => "review.log",
            Self::Checks => "checks.log",
            Self::Readable => "shown.jsonl",
        };
        format!("{iteration:03}.{ending}")
    }

    pub(super) fn is_log(file_name: &str) -> bool {
        file_name.ends_with(".log") || file_name.ends_with(".shown.jsonl")
    }
}

/// Part of a readable log.
#[derive(Default)]
pub struct Shown {
    pub lines: Vec<Line>,
    /// The byte to go on from.
    pub next: u64,
}

impl Shown {
    /// The whole lines within those bytes.
    pub fn read(path: &Path, bytes: Range<u64>) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let length = file.metadata()?.len();
        let mut start = bytes.start;
        if start > length {
            // The writer has cut it back.
            start = KEPT_START.min(length);
        }
        let mut content = Vec::new();
        file.seek(SeekFrom::Start(start))?;
        file.take(bytes.end.saturating_sub(start))
            .read_to_end(&mut content)?;

        let mut shown = Self {
            lines: Vec::new(),
            next: start,
        };
        for line in content.split_inclusive(|&byte| byte == b'\n') {
            if line.ends_with(b"\n") {
                shown.next += line.len() as u64;
                shown.lines.extend(serde_json::from_slice(line).ok());
            }
        }
        Ok(shown)
    }
}
