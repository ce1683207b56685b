//! The one answer to "which passage of the README is this passage of the page?"
//!
//! A generated page records what its last build wrote. Passages are then paired through that
//! record (`recorded`), which also tells who made each change. Without a record they are paired by
//! their words and their sections (`pairing`). Either way the result is one list of [`Link`]s.

mod pairing;
mod recorded;
mod row;
mod sections;
#[cfg(test)]
mod tests;

pub use recorded::Fingerprinted;
pub use row::Row;

use super::{Match, common};
use crate::book::format::Hash;
use crate::book::format::passage::Passage;
use foldhash::{HashMap, HashMapExt};
use pairing::Pairing;

pub struct Correspondence {
    /// Each compared passage occurs once, in the reading order of both files together.
    pub links: Vec<Link>,
    readme_by_page: HashMap<usize, usize>,
    page_by_readme: HashMap<usize, usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub change: Change,
    pub author: Author,
}

/// How the page differs from the README. The numbers are indexes into each file's passages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Same {
        readme: usize,
        page: usize,
    },
    /// They stand in the same place, but their keys differ.
    Edited {
        readme: usize,
        page: usize,
    },
    /// It is listed at its place in the page. Without a record, it may have been edited too.
    Moved {
        readme: usize,
        page: usize,
    },
    /// Only the page has it.
    Added {
        page: usize,
    },
    /// Only the README has it.
    Removed {
        readme: usize,
    },
}

/// Which file was changed since the last build, so that the two differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Nobody,
    Readme,
    Page,
    /// The two files were changed in ways that conflict.
    Both,
    /// The page has no record.
    Unknown,
}

impl Change {
    pub fn readme(self) -> Option<usize> {
        match self {
            Self::Same { readme, .. }
            | Self::Edited { readme, .. }
            | Self::Moved { readme, .. }
            | Self::Removed { readme } => Some(readme),
            Self::Added { .. } => None,
        }
    }

    pub fn page(self) -> Option<usize> {
        match self {
            Self::Same { page, .. }
            | Self::Edited { page, .. }
            | Self::Moved { page, .. }
            | Self::Added { page } => Some(page),
            Self::Removed { .. } => None,
        }
    }
}

impl Correspondence {
    /// Pairs all that a reader sees, through renamed headings, moved sections and rewording.
    pub fn between(readme: &[Passage], page: &[Passage]) -> Self {
        let readme = Row::of(readme, |_, passage| passage.is_seen());
        let page = Row::of(page, |_, passage| passage.is_seen());
        Self::of_rows(&readme, &page)
    }

    /// The same, for the passages that the caller has chosen.
    pub fn of_rows(readme: &Row<'_>, page: &Row<'_>) -> Self {
        let partners = Pairing::find(readme, page);
        let mut links = Vec::new();
        for change in changes(readme, page, &partners, |_| false) {
            let author = match change {
                Change::Same { .. } => Author::Nobody,
                _ => Author::Unknown,
            };
            links.push(Link { change, author });
        }
        Self::with_indexes(links, readme, page)
    }

    /// Pairs two rows that both descend from the text that `record` lists.
    pub fn since(record: &[Hash], readme: &Fingerprinted<'_>, page: &Fingerprinted<'_>) -> Self {
        let links = recorded::links(record, readme, page);
        Self::with_indexes(links, &readme.row, &page.row)
    }

    /// The README's version of this passage of the page.
    pub fn in_readme(&self, page: usize) -> Option<usize> {
        self.readme_by_page.get(&page).copied()
    }

    /// The page's version of this passage of the README.
    pub fn in_page(&self, readme: usize) -> Option<usize> {
        self.page_by_readme.get(&readme).copied()
    }

    /// `links` count the positions in the rows, and the result counts all passages.
    fn with_indexes(mut links: Vec<Link>, readme_row: &Row<'_>, page_row: &Row<'_>) -> Self {
        let mut readme_by_page = HashMap::with_capacity(links.len());
        let mut page_by_readme = HashMap::with_capacity(links.len());
        for link in &mut links {
            match &mut link.change {
                Change::Same { readme, page }
                | Change::Edited { readme, page }
                | Change::Moved { readme, page } => {
                    *readme = readme_row.indexes[*readme];
                    *page = page_row.indexes[*page];
                    readme_by_page.insert(*page, *readme);
                    page_by_readme.insert(*readme, *page);
                }
                Change::Added { page } => *page = page_row.indexes[*page],
                Change::Removed { readme } => *readme = readme_row.indexes[*readme],
            }
        }
        Self {
            links,
            readme_by_page,
            page_by_readme,
        }
    }
}

/// The pairs that have been found so far, by their positions in the two rows.
struct Partners {
    of_readme: Vec<Option<usize>>,
    of_page: Vec<Option<usize>>,
}

impl Partners {
    fn none(readme: &Row<'_>, page: &Row<'_>) -> Self {
        Self {
            of_readme: vec![None; readme.passages.len()],
            of_page: vec![None; page.passages.len()],
        }
    }

    /// A passage that has a partner already leaves it for the new one.
    fn pair(&mut self, readme: usize, page: usize) {
        if let Some(former) = self.of_readme[readme] {
            self.of_page[former] = None;
        }
        if let Some(former) = self.of_page[page] {
            self.of_readme[former] = None;
        }
        self.of_readme[readme] = Some(page);
        self.of_page[page] = Some(readme);
    }
}

/// Lists the pairs in order. The most that can stay in order do, and the others have moved, as
/// have those whose passage in the page `is_known_to_have_moved`.
fn changes(
    readme_row: &Row<'_>,
    page_row: &Row<'_>,
    partners: &Partners,
    is_known_to_have_moved: impl Fn(usize) -> bool,
) -> Vec<Change> {
    let mut in_readme_order: Vec<usize> = partners.of_readme.iter().flatten().copied().collect();
    in_readme_order.retain(|&page| !is_known_to_have_moved(page));
    let mut in_page_order = in_readme_order.clone();
    in_page_order.sort_unstable();
    let mut has_stayed = vec![false; partners.of_page.len()];
    for Match { old, .. } in common(&in_readme_order, &in_page_order) {
        has_stayed[in_readme_order[old]] = true;
    }

    let mut changes = Vec::new();
    let mut readme_passages = partners.of_readme.iter().enumerate();
    let mut page_done = 0;
    loop {
        // What only the README has comes first, up to the next pair that has stayed in order.
        let mut next_pair = None;
        for (readme, partner) in readme_passages.by_ref() {
            match *partner {
                None => changes.push(Change::Removed { readme }),
                Some(page) if has_stayed[page] => {
                    next_pair = Some((readme, page));
                    break;
                }
                Some(_) => {}
            }
        }
        for page in page_done..next_pair.map_or(has_stayed.len(), |(_, page)| page) {
            changes.push(match partners.of_page[page] {
                Some(readme) => Change::Moved { readme, page },
                None => Change::Added { page },
            });
        }
        let Some((readme, page)) = next_pair else {
            return changes;
        };
        if readme_row.passages[readme].key() == page_row.passages[page].key() {
            changes.push(Change::Same { readme, page });
        } else {
            changes.push(Change::Edited { readme, page });
        }
        page_done = page + 1;
    }
}
