//! Serves an iteration's logs: the latest lines for the page, and whole logs as plain text.

use crate::diagnostic::shown;
use crate::http::Response;
use crate::loops::run::record::Shown;
use serde_json::json;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// How much of a readable log the page gets at once, from its end.
const LATEST_BYTES: u64 = 256 << 10;
/// A raw log of more than twice this size is served without its middle.
const RAW_END_BYTES: u64 = 8 << 20;

/// `skipped` says that there are lines between `from` and the first of these.
pub fn latest_lines(log: &Path, from: u64) -> Response {
    let length = log.metadata().map_or(0, |file| file.len());
    let earliest = length.saturating_sub(LATEST_BYTES);
    let skipped = from < earliest || from > length;
    let start = if skipped { earliest } else { from };
    let Shown { lines, next } = Shown::read(log, start..length).unwrap_or_default();
    Response::json(&json!({ "lines": lines, "next": next, "skipped": skipped }))
}

pub fn raw_log(log: &Path) -> Response {
    match both_ends(log) {
        Ok(bytes) => Response::file("log.txt", bytes),
        Err(_) => missing(),
    }
}

fn both_ends(log: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(log)?;
    let mut bytes = Vec::new();
    let length = file.metadata()?.len();
    if length > 2 * RAW_END_BYTES {
        (&file).take(RAW_END_BYTES).read_to_end(&mut bytes)?;
        let gap = format!("\n[The middle is left out. {} has it all.]\n", shown(log));
        bytes.extend(gap.bytes());
        file.seek(SeekFrom::Start(length - RAW_END_BYTES))?;
    }
    file.take(2 * RAW_END_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn missing() -> Response {
    Response::error(404, "Nothing was printed, or the log has been removed.")
}
