//! Reads the pages that a new one takes over from.

use super::{HOME, Project};
use crate::book::align::{Bag, Hash};
use crate::book::keep::Page;
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use crate::files;
use std::path::{Path, PathBuf};

/// A page on disk, with its text.
pub struct Old {
    pub page: Page,
    pub text: String,
}

pub struct OldPages {
    pub file: PathBuf,
    /// The one that will be replaced.
    pub own: Option<Old>,
    /// For a site's front page, the one beside the README.
    pub beside: Option<Old>,
}

impl OldPages {
    pub fn read(project: &Project, path: &str) -> Result<Self> {
        let read = |file: &Path| {
            project.guard(file)?;
            let text = if file.exists() {
                files::read_saved(file)?.text
            } else {
                String::new()
            };
            (!text.trim().is_empty())
                .then(|| {
                    Ok(Old {
                        page: Page::read(&text, file)?,
                        text,
                    })
                })
                .transpose()
        };
        let file = project.page_file(path);
        let beside =
            Some(project.page_beside_readme()).filter(|beside| path == HOME && *beside != file);
        let beside = beside.map(|beside| read(&beside)).transpose()?.flatten();
        let beside = beside.filter(|beside| beside.page.other_source(&project.readme).is_none());
        Ok(Self {
            own: read(&file)?,
            beside,
            file,
        })
    }

    /// The page whose blocks are kept.
    pub fn donor(&self) -> Option<&Page> {
        self.beside
            .as_ref()
            .or(self.own.as_ref())
            .map(|old| &old.page)
    }

    pub fn newline(&self) -> &'static str {
        let first_line = self
            .own
            .as_ref()
            .and_then(|old| old.text.split('\n').next());
        if first_line.is_some_and(|line| line.ends_with('\r')) {
            "\r\n"
        } else {
            "\n"
        }
    }
}

/// When blocks come from the page beside the README, one typed into the site's copy would be dropped.
pub fn blocks_typed_into_copy(copy: &Page, beside: &Page) -> Vec<Diagnostic> {
    let copied = copy.recorded.iter().copied();
    let mut known: Bag<Hash> = copied
        .chain(beside.kept_blocks().iter().map(|block| block.fingerprint()))
        .collect();
    let typed = copy
        .kept_blocks()
        .into_iter()
        .filter(|block| !known.take(&block.fingerprint()));
    let refusals = typed.map(|block| {
        Diagnostic::error(
            Rule::LostBlock,
            format!(
                "the HTML-ONLY block \"{}\" is only in the site's copy of the page",
                block.label
            ),
        )
        .at(&copy.file, block.line)
        .help(format!(
            "move it to {}, which blocks are taken from; --force drops it, after a backup",
            shown(&beside.file)
        ))
    });
    refusals.collect()
}
