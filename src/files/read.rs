//! Reads text however it was saved, and remembers what it takes to write it back the same way.

use super::{Snapshot, io_error};
use crate::diagnostic::{Diagnostic, Result, Rule, line_of};
use std::fs;
use std::path::Path;

const MAX_TEXT_MIB: u64 = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8Bom,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8Bom => format!("\u{feff}{text}").into(),
            Self::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// A text file with its own line ends. The default stands for a file that is not there.
#[derive(Clone, Debug, Default)]
pub struct Saved {
    pub text: String,
    pub encoding: Encoding,
    pub snapshot: Snapshot,
}

impl Saved {
    /// Whether most lines end in CRLF.
    pub fn is_crlf(&self) -> bool {
        if !self.text.contains('\r') {
            return false;
        }
        self.text.matches("\r\n").count() * 2 > self.text.matches('\n').count()
    }

    /// LF-ended `text` with this file's line ends.
    pub fn with_line_ends(&self, text: &str) -> String {
        if self.is_crlf() {
            return text.replace('\n', "\r\n");
        }
        text.into()
    }
}

/// The text of a file, with no byte-order mark and LF line ends.
pub fn read_text(path: &Path) -> Result<String> {
    read_text_up_to(path, MAX_TEXT_MIB)
}

/// The same, for a kind of file that has a lower limit.
pub fn read_text_up_to(path: &Path, limit_mib: u64) -> Result<String> {
    let bytes = read_bytes(path, limit_mib)?;
    let (text, _) = decode(bytes, path)?;
    Ok(with_lf(text))
}

/// The text of a file that is not ours to refuse, whatever its encoding. Empty if it is unreadable.
pub fn lenient_text(path: &Path) -> String {
    let Ok(bytes) = read_bytes(path, MAX_TEXT_MIB) else {
        return String::new();
    };
    match decode(bytes.clone(), path) {
        Ok((text, _)) => with_lf(text),
        Err(_) => String::from_utf8_lossy(&bytes).into(),
    }
}

pub fn with_lf(text: String) -> String {
    if !text.contains('\r') {
        return text;
    }
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// For a file that will be edited and written back.
pub fn read_saved(path: &Path) -> Result<Saved> {
    read_saved_up_to(path, MAX_TEXT_MIB)
}

/// The same, for a kind of file that has a lower limit.
pub fn read_saved_up_to(path: &Path, limit_mib: u64) -> Result<Saved> {
    let bytes = read_bytes(path, limit_mib)?;
    let snapshot = Snapshot::of(&bytes);
    let (text, encoding) = decode(bytes, path)?;
    Ok(Saved {
        text,
        encoding,
        snapshot,
    })
}

fn read_bytes(path: &Path, limit_mib: u64) -> Result<Vec<u8>> {
    let unreadable = |error| io_error("read", path, &error);
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Diagnostic::error(Rule::Io, "this is not a regular file")
            .in_file(path)
            .help("name a text file"));
    }
    ensure_within_limit(path, metadata.len(), limit_mib)?;
    fs::read(path).map_err(unreadable)
}

/// `length` is in bytes.
pub fn ensure_within_limit(path: &Path, length: u64, limit_mib: u64) -> Result<()> {
    if length > limit_mib << 20 {
        let message = format!("this file is over the limit of {limit_mib} MiB");
        return Err(Diagnostic::error(Rule::TooLarge, message)
            .in_file(path)
            .help("split it into smaller files"));
    }
    Ok(())
}

fn decode(bytes: Vec<u8>, path: &Path) -> Result<(String, Encoding)> {
    let (text, encoding) = match bytes.as_slice() {
        [0xff, 0xfe, body @ ..] => (utf16(body, u16::from_le_bytes, path)?, Encoding::Utf16Le),
        [0xfe, 0xff, body @ ..] => (utf16(body, u16::from_be_bytes, path)?, Encoding::Utf16Be),
        [0xef, 0xbb, 0xbf, body @ ..] => (utf8(body.to_vec(), path)?, Encoding::Utf8Bom),
        _ => (utf8(bytes, path)?, Encoding::Utf8),
    };
    if let Some(offset) = text.find('\0') {
        let cause = "this line holds a NUL byte: \
                     the file may be binary, UTF-32, or UTF-16 with no byte-order mark";
        return Err(wrong_encoding(path, line_of(&text, offset), cause));
    }
    Ok((text, encoding))
}

fn utf16(body: &[u8], unit_of: fn([u8; 2]) -> u16, path: &Path) -> Result<String> {
    let (pairs, odd_byte) = body.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(unit_of).collect();
    match String::from_utf16(&units) {
        Ok(text) if odd_byte.is_empty() => Ok(text),
        _ => {
            let cause = "this file starts as UTF-16, but is not valid UTF-16";
            Err(wrong_encoding(path, 1, cause))
        }
    }
}

fn utf8(body: Vec<u8>, path: &Path) -> Result<String> {
    String::from_utf8(body).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = memchr::memchr_iter(b'\n', valid).count() + 1;
        let cause = "this line is not UTF-8: \
                     the file may be in Windows-1252 or another legacy encoding";
        wrong_encoding(path, line, cause)
    })
}

fn wrong_encoding(path: &Path, line: usize, cause: &str) -> Diagnostic {
    Diagnostic::error(Rule::Encoding, cause)
        .at(path, line)
        .help("save the file as UTF-8")
}
