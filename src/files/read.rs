//! Reads text however it was saved, and remembers what it takes to write it back the same way.

use super::{Snapshot, io_error};
use crate::diagnostic::{Diagnostic, Result, Rule, line_of};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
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
    text_of(&read_bytes(path, limit_mib)?, path)
}

/// The same, for bytes that came from elsewhere. `path` is only for messages.
pub fn text_of(bytes: &[u8], path: &Path) -> Result<String> {
    let (text, _) = decode(bytes, path)?;
    Ok(with_lf(text))
}

/// The text of a file that is not ours to refuse, whatever its encoding. Empty if it is unreadable.
pub fn lenient_text(path: &Path) -> String {
    let Ok(bytes) = read_bytes(path, MAX_TEXT_MIB) else {
        return String::new();
    };
    let (text, _, _) = UTF_8.decode(&bytes);
    with_lf(text.into_owned())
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
    let (text, encoding) = decode(&bytes, path)?;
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

/// UTF-8, or what a byte-order mark names.
fn decode(bytes: &[u8], path: &Path) -> Result<(String, Encoding)> {
    let (text, read_as, is_malformed) = UTF_8.decode(bytes);
    if is_malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let cause = format!(
            "this line is not {}: the file may be in Windows-1252 or another legacy encoding",
            read_as.name()
        );
        return Err(wrong_encoding(path, line_of(&text, offset), &cause));
    }
    if let Some(offset) = text.find('\0') {
        let cause = "this line holds a NUL byte: \
                     the file may be binary, UTF-32, or UTF-16 with no byte-order mark";
        return Err(wrong_encoding(path, line_of(&text, offset), cause));
    }
    let encoding = if read_as == UTF_16LE {
        Encoding::Utf16Le
    } else if read_as == UTF_16BE {
        Encoding::Utf16Be
    } else if text.len() < bytes.len() {
        Encoding::Utf8Bom
    } else {
        Encoding::Utf8
    };
    Ok((text.into_owned(), encoding))
}

fn wrong_encoding(path: &Path, line: usize, cause: &str) -> Diagnostic {
    Diagnostic::error(Rule::Encoding, cause)
        .at(path, line)
        .help("save the file as UTF-8")
}
