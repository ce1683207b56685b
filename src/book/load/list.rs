//! `.ralph-book.json`, by which a build tells its own files from other people's in a site's folder.

use crate::book::format::fnv;
use crate::book::keep::conflicts;
use crate::book::render::search_file;
use crate::book::site_index::HOME;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

pub const LIST_NAME: &str = ".ralph-book.json";
pub const LIST_VERSION: u32 = 2;
/// In place of a checksum. A page tells by itself whether someone has typed into it.
pub const PAGE: &str = "page";
/// In place of a checksum, for a file that builds leave to whoever edited it.
pub const EDITED: &str = "edited";

const START_AFRESH: &str = "restore the list; or delete it, `_book/`, the `llms` files and the \
    copies of your files, but keep each page that holds an HTML-ONLY block";

/// Each map is by address.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SiteList {
    pub version: u32,
    /// The front page's Markdown file, from the site's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The checksum of each file, as it was written.
    pub files: BTreeMap<String, String>,
    /// The path of the file that each copy was made from.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub originals: BTreeMap<String, String>,
    /// The checksums that a build was about to write. They are here only if it did not finish.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pending: BTreeMap<String, String>,
    /// The files that both sides of a merge had built anew. Git may have made any mix of the two.
    #[serde(skip)]
    pub merged: BTreeSet<String>,
}

impl SiteList {
    /// That of the site in `out`, whose front page is that of the folder `top`.
    pub fn read(out: &Path, top: &str) -> Result<Self> {
        let file = out.join(LIST_NAME);
        if !file.exists() {
            // Without its list, a build would take these for the user's and never update them.
            if out.join(HOME).exists() && out.join(search_file(0)).exists() {
                let message = "this site has lost the list of its files";
                let error = Diagnostic::error(Rule::SiteList, message);
                return Err(error.in_file(&file).help(START_AFRESH));
            }
            return Ok(Self::default());
        }
        let [ours, theirs] = conflicts::sides(&files::read_text(&file)?);
        let mut list = Self::parse(&ours, &file, top)?;
        if theirs != ours {
            list.merge(Self::parse(&theirs, &file, top)?);
        }
        Ok(list)
    }

    fn parse(json: &str, file: &Path, top: &str) -> Result<Self> {
        let unreadable = |line, why: String| {
            let message = format!("cannot read the list of this site's files: {why}");
            Diagnostic::error(Rule::SiteList, message).at(file, line)
        };
        let mut list: Self = serde_json::from_str(json)
            .map_err(|error| unreadable(error.line(), error.to_string()).help(START_AFRESH))?;
        match list.version {
            1 => list.infer_originals(top),
            LIST_VERSION => {}
            other => {
                let error = unreadable(1, format!("it has version {other}"));
                return Err(error.help("upgrade ralph-book"));
            }
        }
        Ok(list)
    }

    /// Takes in the other side of a merge conflict.
    fn merge(&mut self, theirs: Self) {
        self.originals.extend(theirs.originals);
        for (address, their_sum) in theirs.files {
            if self.names(&address, &their_sum) {
                continue;
            }
            if self.has_file(&address) && their_sum != PAGE {
                self.merged.insert(address.clone());
            }
            self.pending.insert(address, their_sum);
        }
    }

    /// Version 1 names no originals, but made only two files of its own.
    fn infer_originals(&mut self, top: &str) {
        for (address, checksum) in &self.files {
            if checksum == PAGE || address == ".nojekyll" || address == "sitemap.xml" {
                continue;
            }
            let path = match address.strip_prefix("_root/") {
                Some(path) => path.into(),
                None if top.is_empty() => address.clone(),
                None => format!("{top}/{address}"),
            };
            self.originals.insert(address.clone(), path);
        }
    }

    pub fn add(&mut self, address: &str, checksum: &str, original: Option<&String>) {
        self.files.insert(address.into(), checksum.into());
        if let Some(path) = original {
            self.originals.insert(address.into(), path.clone());
        }
    }

    /// Notes that `address` has the `old` checksum, or no file, until it gets the `new` one.
    pub fn expect(&mut self, address: &str, old: Option<&String>, new: &str) {
        match old {
            Some(old) => self.files.insert(address.into(), old.clone()),
            None => self.files.remove(address),
        };
        self.pending.insert(address.into(), new.into());
    }

    pub fn addresses(&self) -> impl Iterator<Item = &String> {
        let is_new = |address: &&String| !self.files.contains_key(*address);
        self.files.keys().chain(self.pending.keys().filter(is_new))
    }

    pub fn has(&self, address: &str) -> bool {
        self.files.contains_key(address) || self.pending.contains_key(address)
    }

    pub fn has_page(&self, address: &str) -> bool {
        self.names(address, PAGE)
    }

    /// Whether it names something other than a page there.
    pub fn has_file(&self, address: &str) -> bool {
        [&self.files, &self.pending]
            .iter()
            .any(|sums| sums.get(address).is_some_and(|sum| sum != PAGE))
    }

    /// Whether a build put a file with this checksum at `address`.
    pub fn vouches_for(&self, address: &str, checksum: &str) -> bool {
        self.names(address, checksum) || self.merged.contains(address)
    }

    fn names(&self, address: &str, checksum: &str) -> bool {
        [&self.files, &self.pending]
            .iter()
            .any(|sums| sums.get(address).is_some_and(|sum| sum == checksum))
    }
}

pub fn checksum(bytes: &[u8]) -> String {
    checksum_of(bytes.iter().copied())
}

/// Reads the file in pieces, so it may be of any size.
pub fn checksum_at(file: &Path) -> Result<String> {
    let unreadable = |error| files::io_error("read", file, &error);
    let mut failure = None;
    let reader = BufReader::with_capacity(64 << 10, File::open(file).map_err(unreadable)?);
    let bytes = reader
        .bytes()
        .map_while(|byte| byte.map_err(|error| failure = Some(error)).ok());
    let checksum = checksum_of(bytes);
    match failure {
        Some(error) => Err(unreadable(error)),
        None => Ok(checksum),
    }
}

/// Git may have changed the line ends of a site that is committed.
fn checksum_of(bytes: impl Iterator<Item = u8>) -> String {
    format!("{:016x}", fnv(bytes.filter(|&byte| byte != b'\r')))
}
