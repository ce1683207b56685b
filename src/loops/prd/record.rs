//! Remembers which dependencies and commands the Markdown stated when it was last converted.
//!
//! That tells a line that was deleted from the Markdown, which must go from `prd.json` too, from
//! one that was added to `prd.json` by hand, which must stay.

use crate::diagnostic::Result;
use crate::files;
use crate::loops::project::RUNS_FOLDER;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FORMAT_VERSION: u32 = 1;

/// By story id.
pub type Stated = BTreeMap<String, StatedStory>;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct StatedStory {
    pub dependencies: Vec<String>,
    pub commands: Vec<String>,
}

#[derive(Default, Deserialize, Serialize)]
struct Record {
    version: u32,
    /// By the PRD's path from the project's root.
    prds: BTreeMap<String, Stated>,
}

pub fn load(root: &Path, prd: &Path) -> Option<Stated> {
    read(root).prds.remove(&key(root, prd))
}

pub fn save(root: &Path, prd: &Path, stated: &Stated) -> Result<()> {
    let mut record = read(root);
    record.version = FORMAT_VERSION;
    record.prds.insert(key(root, prd), stated.clone());
    let text = serde_json::to_string(&record).expect("maps of strings are valid JSON");
    files::write_atomic(&path(root), text.as_bytes())
}

/// Conversion works without it, so one that cannot be read counts as empty.
fn read(root: &Path) -> Record {
    match serde_json::from_str::<Record>(&files::lenient_text(&path(root))) {
        Ok(record) if record.version == FORMAT_VERSION => record,
        _ => Record::default(),
    }
}

fn path(root: &Path) -> PathBuf {
    root.join(RUNS_FOLDER).join("converted.json")
}

fn key(root: &Path, prd: &Path) -> String {
    let prd = files::resolved(prd);
    let below_root = prd.strip_prefix(root).unwrap_or(&prd);
    below_root.to_string_lossy().into()
}
