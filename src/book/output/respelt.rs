//! Follows a file whose name has changed only in letter case.
//!
//! On a disk that folds case, `Logo.png` and `logo.png` are one file. To remove the old one would
//! remove the new one, so the file is renamed instead.

use crate::book::load::Inputs;
use crate::diagnostic::Result;
use crate::files::{self, Snapshot, Writer};
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

/// The address that the list has for each such file, by the address that it is to have.
pub type Respelt<'a> = HashMap<&'a str, &'a str>;

/// `current` has the addresses of this build.
pub fn find<'a>(inputs: &'a Inputs, current: &HashSet<&'a String>, writer: &Writer) -> Respelt<'a> {
    let mut unused = HashMap::new();
    for old in inputs.list.addresses() {
        if !current.contains(old) {
            unused.insert(old.to_lowercase(), old);
        }
    }
    let mut respelt = Respelt::new();
    for &new in current {
        if !inputs.list.has(new)
            && let Some(old) = unused.remove(&new.to_lowercase())
        {
            let old_file = inputs.project.output_file(old);
            let new_file = inputs.project.output_file(new);
            let is_ours = files::is_direct(&old_file) && !writer.protects(&old_file);
            if is_ours && have_same_bytes(&old_file, &new_file) {
                respelt.insert(new, old);
            }
        }
    }
    respelt
}

fn have_same_bytes(one: &Path, other: &Path) -> bool {
    match (Snapshot::take(one), Snapshot::take(other)) {
        (Ok(one), Ok(other)) => one == other && one != Snapshot::Absent,
        _ => false,
    }
}

/// Gives the file its new name, and each folder above it too, since a host tells them apart.
pub fn rename(out: &Path, old: &str, new: &str) -> Result<()> {
    let (old, new) = (out.join(old), out.join(new));
    fs::rename(&old, &new).map_err(|error| files::io_error("rename", &old, &error))?;
    for (old_folder, new_folder) in old.ancestors().zip(new.ancestors()).skip(1) {
        if old_folder.file_name() != new_folder.file_name() {
            // This fails only where the two are different folders, and then the new one is right.
            let _ = fs::rename(old_folder, new_folder);
        }
    }
    Ok(())
}
