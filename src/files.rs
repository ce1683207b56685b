//! Reads text however it was saved, and writes files whole or not at all.

use crate::diagnostic::{Diagnostic, Result, line_of};
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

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

/// A text file with its own line ends, and what it takes to write it back the same way.
#[derive(Clone, Debug, Default)]
pub struct Saved {
    pub text: String,
    pub encoding: Encoding,
}

impl Saved {
    /// Whether most lines end in CRLF.
    pub fn is_crlf(&self) -> bool {
        self.text.contains('\r')
            && self.text.matches("\r\n").count() * 2 > self.text.matches('\n').count()
    }

    /// LF-ended `text` with this file's line ends.
    pub fn with_line_ends(&self, text: &str) -> String {
        if self.is_crlf() {
            text.replace('\n', "\r\n")
        } else {
            text.into()
        }
    }
}

/// The text of a file, with no byte-order mark and LF line ends.
pub fn read_text(path: &Path) -> Result<String> {
    read_text_up_to(path, MAX_TEXT_MIB)
}

/// The same, for a kind of file that has a lower limit.
pub fn read_text_up_to(path: &Path, limit_mib: u64) -> Result<String> {
    read_up_to(path, limit_mib).map(|saved| with_lf(saved.text))
}

pub fn with_lf(text: String) -> String {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }
}

/// For a file that will be edited and written back.
pub fn read_saved(path: &Path) -> Result<Saved> {
    read_up_to(path, MAX_TEXT_MIB)
}

fn read_up_to(path: &Path, limit_mib: u64) -> Result<Saved> {
    let unreadable = |error| io_error("read", path, &error);
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Diagnostic::error("io", "this is not a regular file")
            .in_file(path)
            .help("name a text file"));
    }
    if metadata.len() > limit_mib << 20 {
        return Err(too_large(path, limit_mib));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    fs::File::open(path)
        .and_then(|mut file| file.read_to_end(&mut bytes))
        .map_err(unreadable)?;
    decode(bytes, path)
}

fn too_large(path: &Path, limit_mib: u64) -> Diagnostic {
    Diagnostic::error(
        "too-large",
        format!("this file is over the limit of {limit_mib} MiB"),
    )
    .in_file(path)
    .help("split it into smaller files")
}

fn decode(bytes: Vec<u8>, path: &Path) -> Result<Saved> {
    let refuse = |line, cause: &str| {
        Diagnostic::error("encoding", cause)
            .at(path, line)
            .help("save the file as UTF-8")
    };
    let utf16 = |body: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = body.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        let text = String::from_utf16(&units).ok().filter(|_| rest.is_empty());
        text.ok_or_else(|| refuse(1, "this file starts as UTF-16, but is not valid UTF-16"))
    };
    let utf8 = |body: Vec<u8>| {
        String::from_utf8(body).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
            refuse(line, "this line is not UTF-8: the file may be in Windows-1252 or another legacy encoding")
        })
    };
    let (text, encoding) = match bytes.as_slice() {
        [0xff, 0xfe, body @ ..] => (utf16(body, u16::from_le_bytes)?, Encoding::Utf16Le),
        [0xfe, 0xff, body @ ..] => (utf16(body, u16::from_be_bytes)?, Encoding::Utf16Be),
        [0xef, 0xbb, 0xbf, body @ ..] => (utf8(body.to_vec())?, Encoding::Utf8Bom),
        _ => (utf8(bytes)?, Encoding::Utf8),
    };
    match text.find('\0') {
        Some(at) => Err(refuse(
            line_of(&text, at),
            "this line holds a NUL byte: the file may be binary, UTF-32, or UTF-16 with no byte-order mark",
        )),
        None => Ok(Saved { text, encoding }),
    }
}

/// The entry of `folder` called `name`, in that letter case if there is one, else in any.
pub fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let listed = if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    };
    let names = fs::read_dir(listed)
        .ok()?
        .flatten()
        .map(|entry| entry.file_name());
    let best = names
        .filter(|found| found.eq_ignore_ascii_case(name))
        .min_by_key(|found| (found != name, found.clone()));
    best.map(|found| folder.join(found))
}

/// Replaces a file in one step, making its folder if needed. It keeps its mode, and a symlink is followed.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let write = || -> io::Result<()> {
        let file = staged(&target, bytes)?;
        if let Ok(old) = fs::metadata(&target) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.persist(&target)
            .map(drop)
            .map_err(|failed| failed.error)
    };
    write().map_err(|error| io_error("write", path, &error))
}

/// Copies a file to `NAME.bak`, or to `NAME.bak.1` and so on: never over an earlier backup.
pub fn back_up(path: &Path) -> Result<PathBuf> {
    let copy = || -> io::Result<PathBuf> {
        let mut file = staged(path, &fs::read(path)?)?;
        file.as_file()
            .set_permissions(fs::metadata(path)?.permissions())?;
        let mut backup = path.with_added_extension("bak");
        for number in 1.. {
            match file.persist_noclobber(&backup) {
                Ok(_) => break,
                Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => {
                    file = failed.file
                }
                Err(failed) => return Err(failed.error),
            }
            backup = path.with_added_extension(format!("bak.{number}"));
        }
        Ok(backup)
    };
    copy().map_err(|error| io_error("back up", path, &error))
}

/// A complete temporary file beside `path`, so that a rename can put it in place.
fn staged(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Opened here because tempfile's own mode, 0600, ignores the umask.
    let mut file = tempfile::Builder::new()
        .prefix(".ralph-tmp")
        .make_in(folder, |path| fs::File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_data()?;
    Ok(file)
}

/// `action` is a verb: "read", "write".
pub fn io_error(action: &str, path: &Path, error: &io::Error) -> Diagnostic {
    let help = match error.kind() {
        io::ErrorKind::NotFound => "check the path",
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "free some space, then try again"
        }
        _ => "check the file, its folder and their permissions",
    };
    Diagnostic::error("io", format!("cannot {action} this file: {error}"))
        .in_file(path)
        .help(help)
}

/// The text of a file that is not ours to refuse, whatever its encoding. Empty if it cannot be read.
pub fn lenient_text(path: &Path) -> String {
    read_text(path).unwrap_or_else(|error| {
        let bytes = (error.rule == "encoding")
            .then(|| fs::read(path).ok())
            .flatten();
        String::from_utf8_lossy(&bytes.unwrap_or_default()).into()
    })
}
