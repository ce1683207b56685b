//! Pairs passages through the record of the last build, and tells which file changed each.
//!
//! Each file is first matched with the record. A passage that matches no entry is *new*. An entry
//! that both files still have is an *anchor*, and the stretch between two anchors is a *gap*.

use super::pairing::unique;
use super::{Author, Change, Link, Partners, Row, changes};
use crate::book::align::{self, Hunk, Match};
use crate::book::format::Hash;
use crate::book::format::passage::{Key, Kind};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// A row, with the fingerprint that the record's format gives to each of its passages.
pub struct Fingerprinted<'a> {
    pub row: Row<'a>,
    pub fingerprints: Vec<Hash>,
}

/// One file, matched with the record.
struct Side<'r, 'a> {
    row: &'r Row<'a>,
    fingerprints: &'r [Hash],
    keys: Vec<Key>,
    /// For each entry of the record, where this file still has it.
    positions: Vec<Option<usize>>,
    /// For each passage, its entry in the record.
    entries: Vec<Option<usize>>,
    /// The record is the old row of each hunk.
    hunks: Vec<Hunk>,
}

impl<'r, 'a> Side<'r, 'a> {
    fn new(record: &[Hash], file: &'r Fingerprinted<'a>) -> Self {
        let fingerprints = file.fingerprints.as_slice();
        let matches = align::common(record, fingerprints);
        let mut positions = vec![None; record.len()];
        let mut entries = vec![None; fingerprints.len()];
        for same in &matches {
            positions[same.old] = Some(same.new);
            entries[same.new] = Some(same.old);
        }
        Self {
            row: &file.row,
            keys: file
                .row
                .passages
                .iter()
                .map(|passage| passage.key())
                .collect(),
            hunks: align::between(&matches, record.len(), fingerprints.len()),
            fingerprints,
            positions,
            entries,
        }
    }

    fn is_new(&self, position: usize) -> bool {
        self.entries[position].is_none()
    }

    fn new_among(&self, positions: &Range<usize>) -> Vec<usize> {
        positions.clone().filter(|&at| self.is_new(at)).collect()
    }

    fn keys_at(&self, positions: &[usize]) -> Vec<Key> {
        positions.iter().map(|&at| self.keys[at]).collect()
    }

    /// Where this file still has these entries of the record.
    fn positions_of(&self, entries: &Range<usize>) -> Vec<usize> {
        let found = self.positions[entries.clone()].iter().flatten();
        found.copied().collect()
    }

    fn form_at(&self, position: usize) -> (Kind, u64) {
        let passage = self.row.passages[position];
        (passage.kind, passage.shape)
    }

    /// Those of `positions` that have no partner, and are the only one of their kind and shape.
    fn lone_forms(
        &self,
        positions: &[usize],
        partners: &[Option<usize>],
    ) -> HashMap<(Kind, u64), usize> {
        let free = positions.iter().filter(|&&at| partners[at].is_none());
        unique(free.map(|&at| (self.form_at(at), at)))
    }

    /// The new passages that have no partner, and no equal among the new ones.
    fn lone_new(&self, partners: &[Option<usize>]) -> HashMap<Hash, usize> {
        let free = (0..self.keys.len()).filter(|&at| self.is_new(at) && partners[at].is_none());
        unique(free.map(|at| (self.fingerprints[at], at)))
    }
}

#[derive(Clone, Default)]
struct Gap {
    record: Range<usize>,
    readme: Range<usize>,
    page: Range<usize>,
}

struct Merge<'r, 'a> {
    record: &'r [Hash],
    readme: Side<'r, 'a>,
    page: Side<'r, 'a>,
    partners: Partners,
    /// Who moved each passage that has moved, by its position in the page.
    movers: HashMap<usize, Author>,
}

pub fn links(record: &[Hash], readme: &Fingerprinted<'_>, page: &Fingerprinted<'_>) -> Vec<Link> {
    let mut merge = Merge {
        record,
        readme: Side::new(record, readme),
        page: Side::new(record, page),
        partners: Partners::none(&readme.row, &page.row),
        movers: HashMap::new(),
    };
    merge.pair_equal_passages();
    merge.pair_moved();
    merge.pair_edited();
    merge.links()
}

impl Merge<'_, '_> {
    /// Where passages repeat, the two files may have been matched with the record in different
    /// ways, although they agree. So the anchors that their own comparison confirms come first.
    fn pair_equal_passages(&mut self) {
        let agreed: HashSet<Match> = align::common(&self.readme.keys, &self.page.keys)
            .into_iter()
            .collect();
        let whole = Gap {
            record: 0..self.record.len(),
            readme: 0..self.readme.keys.len(),
            page: 0..self.page.keys.len(),
        };
        for stretch in self.cut_at_anchors(&whole, |anchor| agreed.contains(anchor)) {
            if self.readme.keys[stretch.readme.clone()] == self.page.keys[stretch.page.clone()] {
                for (readme, page) in stretch.readme.zip(stretch.page) {
                    self.partners.pair(readme, page);
                }
                continue;
            }
            for gap in self.cut_at_anchors(&stretch, |_| true) {
                self.pair_what_both_added(gap);
            }
        }
    }

    /// Pairs the anchors of `stretch` that are trusted, and gives the gaps between them.
    fn cut_at_anchors(&mut self, stretch: &Gap, is_trusted: impl Fn(&Match) -> bool) -> Vec<Gap> {
        let mut gaps = Vec::new();
        let mut rest = stretch.clone();
        for entry in stretch.record.clone() {
            let positions = (self.readme.positions[entry], self.page.positions[entry]);
            let (Some(readme), Some(page)) = positions else {
                continue;
            };
            let anchor = Match {
                old: readme,
                new: page,
            };
            if !is_trusted(&anchor) {
                continue;
            }
            self.partners.pair(readme, page);
            gaps.push(Gap {
                record: rest.record.start..entry,
                readme: rest.readme.start..readme,
                page: rest.page.start..page,
            });
            rest.record.start = entry + 1;
            rest.readme.start = readme + 1;
            rest.page.start = page + 1;
        }
        gaps.push(rest);
        gaps.retain(|gap| !gap.readme.is_empty() || !gap.page.is_empty());
        gaps
    }

    fn pair_what_both_added(&mut self, gap: Gap) {
        let in_readme = self.readme.new_among(&gap.readme);
        let in_page = self.page.new_among(&gap.page);
        let readme_keys = self.readme.keys_at(&in_readme);
        for same in align::common(&readme_keys, &self.page.keys_at(&in_page)) {
            self.partners.pair(in_readme[same.old], in_page[same.new]);
        }
    }

    /// Only text that the record has once can be followed. A cell that says "yes" was just retyped.
    fn pair_moved(&mut self) {
        let new_in_readme = self.readme.lone_new(&self.partners.of_readme);
        let new_in_page = self.page.lone_new(&self.partners.of_page);
        let entries = unique(self.record.iter().copied().zip(0..));
        for (fingerprint, &entry) in &entries {
            let in_readme = self.readme.positions[entry];
            let in_page = self.page.positions[entry];
            let author = match (in_readme, in_page) {
                (Some(_), Some(_)) => continue,
                (Some(_), None) => Author::Page,
                (None, Some(_)) => Author::Readme,
                (None, None) => Author::Both,
            };
            let in_readme = in_readme.or(new_in_readme.get(fingerprint).copied());
            let in_page = in_page.or(new_in_page.get(fingerprint).copied());
            if let (Some(readme), Some(page)) = (in_readme, in_page) {
                self.pair_as_moved(readme, page, author);
            }
        }
        // A block that was copied from the page into the README takes the place that it has there.
        for (fingerprint, &page) in &new_in_page {
            if self.page.row.passages[page].kind == Kind::Block
                && let Some(&readme) = new_in_readme.get(fingerprint)
            {
                self.pair_as_moved(readme, page, Author::Readme);
            }
        }
    }

    fn pair_as_moved(&mut self, readme: usize, page: usize, author: Author) {
        let is_free =
            self.partners.of_readme[readme].is_none() && self.partners.of_page[page].is_none();
        if is_free && self.readme.keys[readme] == self.page.keys[page] {
            self.partners.pair(readme, page);
            self.movers.insert(page, author);
        }
    }

    /// What is new in one file may be an edit of what it replaced, which the other file still has.
    fn pair_edited(&mut self) {
        let (readme, page) = (&self.readme, &self.page);
        let mut stretches: Vec<(Vec<usize>, Vec<usize>)> = Vec::new();
        for hunk in &page.hunks {
            stretches.push((readme.positions_of(&hunk.old), hunk.new.clone().collect()));
        }
        for hunk in &readme.hunks {
            stretches.push((hunk.new.clone().collect(), page.positions_of(&hunk.old)));
        }
        for (in_readme, in_page) in stretches {
            self.partners.pair_edited(
                self.readme.row,
                in_readme.clone(),
                self.page.row,
                in_page.clone(),
            );
            self.pair_rewritten(&in_readme, &in_page);
        }
    }

    /// The one paragraph that took the place of one paragraph is its version, whatever it says.
    fn pair_rewritten(&mut self, in_readme: &[usize], in_page: &[usize]) {
        let lone_in_readme = self.readme.lone_forms(in_readme, &self.partners.of_readme);
        let lone_in_page = self.page.lone_forms(in_page, &self.partners.of_page);
        for &page in in_page {
            let form = self.page.form_at(page);
            let (Some(&readme), true) = (
                lone_in_readme.get(&form),
                lone_in_page.get(&form) == Some(&page),
            ) else {
                continue;
            };
            let would_cross = |&other: &usize| {
                let partner = self.partners.of_page[other];
                partner.is_some_and(|partner| (partner < readme) != (other < page))
            };
            if !in_page.iter().any(would_cross) {
                self.partners.pair(readme, page);
            }
        }
    }

    fn links(&self) -> Vec<Link> {
        let has_moved = |page: usize| self.movers.contains_key(&page);
        let mut links = Vec::new();
        for change in changes(self.readme.row, self.page.row, &self.partners, has_moved) {
            let author = self.author_of(change);
            links.push(Link { change, author });
        }
        let is_unpaired =
            |link: &Link| link.change.readme().is_none() || link.change.page().is_none();
        for run in links.chunk_by_mut(|a, b| is_unpaired(a) && is_unpaired(b)) {
            mark_rival_insertions(run);
        }
        self.mark_edits_of_deleted_text(&mut links);
        links
    }

    /// An entry that neither file has was changed in both. Unless both have the same in its place,
    /// what is new there in one file may be an edit of what the other deleted.
    fn mark_edits_of_deleted_text(&self, links: &mut [Link]) {
        let mut first_entry = 0;
        for run in links.split_inclusive_mut(|link| self.entry_of(link).is_some()) {
            let last_entry = run.last().and_then(|link| self.entry_of(link));
            let end = last_entry.unwrap_or(self.record.len()).max(first_entry);
            let is_gone = |&entry: &usize| {
                self.readme.positions[entry].is_none() && self.page.positions[entry].is_none()
            };
            let is_added_to_both =
                |link: &&Link| link.author == Author::Nobody && self.entry_of(link).is_none();
            if (first_entry..end).filter(is_gone).count()
                > run.iter().filter(is_added_to_both).count()
            {
                mark_insertions_as_conflicts(run);
            }
            first_entry = last_entry.map_or(end, |entry| first_entry.max(entry + 1));
        }
    }

    /// The record's entry for a pair that has stayed in its place.
    fn entry_of(&self, link: &Link) -> Option<usize> {
        match link.change {
            Change::Same { readme, page } | Change::Edited { readme, page } => {
                self.page.entries[page].or(self.readme.entries[readme])
            }
            _ => None,
        }
    }

    fn author_of(&self, change: Change) -> Author {
        match change {
            Change::Same { .. } => Author::Nobody,
            Change::Moved { page, .. } => self.movers.get(&page).copied().unwrap_or(Author::Both),
            Change::Edited { readme, page } => {
                match (self.readme.is_new(readme), self.page.is_new(page)) {
                    (true, false) => Author::Readme,
                    (false, true) => Author::Page,
                    // If neither is new, an earlier format was blind to the difference.
                    _ => Author::Both,
                }
            }
            Change::Added { page } if !self.page.is_new(page) => Author::Readme,
            Change::Added { .. } => Author::Page,
            Change::Removed { readme } if !self.readme.is_new(readme) => Author::Page,
            Change::Removed { .. } => Author::Readme,
        }
    }
}

/// If both files have put something else in one place, nothing tells which comes first.
fn mark_rival_insertions(run: &mut [Link]) {
    let has_one_by = |author| {
        run.iter()
            .any(|link| is_insertion(link) && link.author == author)
    };
    if has_one_by(Author::Page) && has_one_by(Author::Readme) {
        mark_insertions_as_conflicts(run);
    }
}

fn mark_insertions_as_conflicts(links: &mut [Link]) {
    for link in links {
        if is_insertion(link) {
            link.author = Author::Both;
        }
    }
}

/// Whether its author put in a passage that the other file lacks.
fn is_insertion(link: &Link) -> bool {
    matches!(
        (link.change, link.author),
        (Change::Added { .. }, Author::Page) | (Change::Removed { .. }, Author::Readme)
    )
}
