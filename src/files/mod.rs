//! The disk: reading text however it was saved, and the one way to change a user's file.

mod private;
mod read;
mod write;

pub use private::{holds_private_key, is_private, is_private_folder, is_private_key_file};
pub use read::{
    Encoding, Saved, ensure_within_limit, lenient_text, read_saved, read_saved_up_to, read_text,
    read_text_up_to, text_of, with_lf,
};
pub use write::{Change, Content, Snapshot, Writer, remove_temporary_files, write_atomic};

use crate::diagnostic::{Diagnostic, Rule};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// The entry of `folder` called `name`, in that letter case if there is one, else in any.
pub fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut matches = Vec::new();
    for entry in fs::read_dir(or_here(folder)).ok()?.flatten() {
        let found = entry.file_name();
        if found == name {
            return Some(folder.join(found));
        }
        if found.eq_ignore_ascii_case(name) {
            matches.push(found);
        }
    }
    let first = matches.into_iter().min()?;
    Some(folder.join(first))
}

/// The folder that holds `file`.
pub fn parent(file: &Path) -> &Path {
    or_here(file.parent().unwrap_or(file))
}

fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() {
        return Path::new(".");
    }
    folder
}

/// Whether the absolute `path` leads through no link and no `..`. A disk that folds case may spell
/// it otherwise.
pub fn is_direct(path: &Path) -> bool {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let real = resolved(path);
    real == path || (folded(&real) == folded(path) && !path.is_symlink())
}

/// Where `path` really is, or would be once written: absolute, and with every link followed.
pub fn resolved(path: &Path) -> PathBuf {
    // Links can form a circle.
    const MAX_LINKS: usize = 40;
    resolve(path, MAX_LINKS)
}

fn resolve(path: &Path, links_left: usize) -> PathBuf {
    // Asking first spares a walk along the whole path for each file that is yet to be written.
    if or_here(path).symlink_metadata().is_ok() {
        if let Ok(real) = or_here(path).canonicalize() {
            return real;
        }
        if links_left > 0
            && let Ok(target) = fs::read_link(path)
        {
            return resolve(&parent(path).join(target), links_left - 1);
        }
    }
    match path.components().next_back() {
        Some(Component::Normal(name)) => resolve(parent(path), links_left).join(name),
        Some(Component::ParentDir) => {
            let mut folder = resolve(parent(path), links_left);
            folder.pop();
            folder
        }
        _ => path.into(),
    }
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
    Diagnostic::error(Rule::Io, format!("cannot {action} this file: {error}"))
        .in_file(path)
        .help(help)
}
