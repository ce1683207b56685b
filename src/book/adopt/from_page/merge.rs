//! Tells the page's edits from the README's, by comparing each with what the last build recorded.

use super::stretches::{Stretch, stretches};
use crate::book::align::{self, Bag, Hunk, Match, Vocabulary};
use crate::book::dom::{Element, collapsed};
use crate::book::drift::generated::{joined, key, line_at};
use crate::book::drift::{Pair, word_diff};
use crate::book::format::Hash;
use crate::book::format::passages::{Kind, Passage, outline};
use crate::diagnostic::{Diagnostic, Rule, shown};
use std::collections::BTreeSet;
use std::ops::Range;

/// A passage of the merged text, by its index in the README's passages or in the page's.
#[derive(Clone, Copy)]
pub enum Origin {
    Readme(usize),
    Page(usize),
}

/// Passages that only the page has, and the README's that stay on either side of them.
pub struct Insertion {
    pub passages: Vec<usize>,
    pub after: Option<usize>,
    pub before: Option<usize>,
}

#[derive(Default)]
pub struct Merged {
    /// What the README is to say.
    pub text: Vec<Origin>,
    /// The README's passages as the old, and the page's versions of them as the new.
    pub changed: Vec<Match>,
    pub deleted: BTreeSet<usize>,
    pub inserted: Vec<Insertion>,
    /// Every passage of the page that was edited, also where the README already agrees.
    pub touched: Vec<usize>,
    pub change_count: usize,
}

/// The text of one file, as indexes into all of its passages.
struct Row<'a> {
    all: &'a [Passage],
    text: Vec<usize>,
}

impl<'a> Row<'a> {
    fn of(all: &'a [Passage]) -> Self {
        let is_text = |&at: &usize| all[at].is_content() && !all[at].only_holds_block;
        let text = (0..all.len()).filter(is_text).collect();
        Self { all, text }
    }

    fn passages(&self, range: Range<usize>) -> Vec<&'a Passage> {
        self.text[range].iter().map(|&at| &self.all[at]).collect()
    }

    fn keys(&self, range: Range<usize>) -> Vec<u64> {
        self.passages(range).into_iter().map(key).collect()
    }

    /// Whether `range` starts within a table's row, and would say the same one cell earlier.
    fn slides_back(&self, range: &Range<usize>, root: &Element) -> bool {
        let passage = |at: usize| &self.all[self.text[at]];
        if range.is_empty() || range.start == 0 {
            return false;
        }
        let (before, first) = (passage(range.start - 1), passage(range.start));
        let Some((_, row)) = first.holder.split_last() else {
            return false;
        };
        root.at(row).is_some_and(|own| own.tag == "tr")
            && before.holder.starts_with(row)
            && key(before) == key(passage(range.end - 1))
    }

    fn line_at(&self, index: usize) -> usize {
        line_at(&self.passages(0..self.text.len()), index)
    }

    /// How it differs from the `recorded` text. Passages that were replaced one for one each get a
    /// hunk, so that an edit to one is no conflict for its neighbour.
    fn changes(&self, recorded: &[Hash], pair: &Pair<'_>) -> Vec<Hunk> {
        let own = self.text.iter().map(|&at| &self.all[at]);
        let own: Vec<Hash> = own
            .map(|passage| pair.page.fingerprint_of(passage))
            .collect();
        let mut hunks = Vec::new();
        for hunk in align::hunks(recorded, &own) {
            if hunk.old.len() != hunk.new.len() {
                hunks.push(hunk);
                continue;
            }
            hunks.extend(hunk.old.zip(hunk.new).map(|(old, new)| Hunk {
                old: old..old + 1,
                new: new..new + 1,
            }));
        }
        hunks
    }
}

/// The fingerprints of the text that the last build wrote, in order.
fn recorded_text(pair: &Pair<'_>) -> Vec<Hash> {
    let page = pair.page;
    if !page.is_format_1() {
        return page.recorded_text.clone();
    }
    let frame = outline(&page.shell).passages;
    let not_text = frame
        .iter()
        .chain(pair.found.iter().filter(|own| !own.is_content()));
    let blocks = page.kept_blocks().into_iter().map(|own| own.fingerprint());
    let hashes = not_text.map(|own| page.fingerprint_of(own));
    let mut others: Bag<Hash> = hashes.chain(blocks).collect();
    let recorded = page.recorded.iter().copied();
    recorded.filter(|hash| !others.take(hash)).collect()
}

/// Gives an error for each passage that the two files changed in different ways.
pub fn merge(pair: &Pair<'_>) -> Result<Merged, Vec<Diagnostic>> {
    let (readme, page) = (Row::of(pair.wanted), Row::of(pair.found));
    let recorded = recorded_text(pair);
    let in_page = page.changes(&recorded, pair);
    let mut merged = Merged::default();
    let mut conflicts = Vec::new();
    let mut done = 0;
    for Stretch {
        mut hunk,
        is_changed_in_both,
    } in stretches(&in_page, &readme.changes(&recorded, pair))
    {
        // A row that comes or goes may start with the same cells as its neighbour.
        while hunk.old.start > done
            && hunk.new.start > 0
            && (hunk.new.is_empty() && readme.slides_back(&hunk.old, pair.article)
                || hunk.old.is_empty() && page.slides_back(&hunk.new, &pair.page.main))
        {
            hunk.old = hunk.old.start - 1..hunk.old.end - 1;
            hunk.new = hunk.new.start - 1..hunk.new.end - 1;
        }
        merged.keep(&readme.text[done..hunk.old.start]);
        done = hunk.old.end;
        merged.touched.extend(&page.text[hunk.new.clone()]);
        if readme.keys(hunk.old.clone()) == page.keys(hunk.new.clone()) {
            merged
                .text
                .extend(page.text[hunk.new].iter().map(|&at| Origin::Page(at)));
        } else if is_changed_in_both {
            conflicts.push(conflict(pair, &readme, &page, &hunk));
        } else {
            merged.replace(pair, &readme.text[hunk.old], &page.text[hunk.new]);
        }
    }
    merged.keep(&readme.text[done..]);
    if conflicts.is_empty() {
        return Ok(merged);
    }
    Err(conflicts)
}

impl Merged {
    fn keep(&mut self, passages: &[usize]) {
        for &passage in passages {
            self.close_insertion(passage);
            self.text.push(Origin::Readme(passage));
        }
    }

    fn close_insertion(&mut self, next: usize) {
        let open = self.inserted.iter_mut().rev();
        for insertion in open.take_while(|own| own.before.is_none()) {
            insertion.before = Some(next);
        }
    }

    fn replace(&mut self, pair: &Pair<'_>, old: &[usize], new: &[usize]) {
        const FEW_PAIRS: usize = 400;
        let words = |all: &[Passage], row: &[usize]| -> Vec<Vocabulary> {
            row.iter()
                .map(|&at| Vocabulary::of(&all[at].text))
                .collect()
        };
        let (old_words, new_words) = (words(pair.wanted, old), words(pair.found, new));
        let fit = |a: usize, b: usize| can_become(&pair.wanted[old[a]], &pair.found[new[b]]);
        let likeness = |a: usize, b: usize| {
            if !fit(a, b) {
                return 0.0;
            }
            let is_only_fit = old.len() * new.len() <= FEW_PAIRS
                && (0..old.len()).all(|other| other == a || !fit(other, b))
                && (0..new.len()).all(|other| other == b || !fit(a, other));
            if is_only_fit {
                return 1.0;
            }
            old_words[a].likeness(&new_words[b])
        };
        let mut pairs = align::pair_up(old.len(), new.len(), likeness);
        pairs.retain(|same| fit(same.old, same.new));

        let mut from = Match { old: 0, new: 0 };
        for same in pairs {
            self.exchange(pair, &old[from.old..same.old], &new[from.new..same.new]);
            let (in_readme, in_page) = (old[same.old], new[same.new]);
            self.close_insertion(in_readme);
            self.text.push(Origin::Page(in_page));
            self.changed.push(Match {
                old: in_readme,
                new: in_page,
            });
            self.change_count += 1;
            from = Match {
                old: same.old + 1,
                new: same.new + 1,
            };
        }
        self.exchange(pair, &old[from.old..], &new[from.new..]);
    }

    /// Deletes the README's `old` passages, and inserts the page's `new` ones.
    fn exchange(&mut self, pair: &Pair<'_>, old: &[usize], new: &[usize]) {
        for &passage in old {
            if was_wrapped(pair, &pair.wanted[passage]) {
                self.keep(&[passage]);
            } else {
                self.deleted.insert(passage);
                self.change_count += 1;
            }
        }
        if new.is_empty() {
            return;
        }
        let after = self.last_in_readme();
        self.change_count += new.len();
        self.text.extend(new.iter().map(|&at| Origin::Page(at)));
        match self.inserted.last_mut() {
            Some(open) if open.before.is_none() => open.passages.extend(new),
            _ => self.inserted.push(Insertion {
                passages: new.to_vec(),
                after,
                before: None,
            }),
        }
    }

    /// The last passage so far that the README has and keeps.
    fn last_in_readme(&self) -> Option<usize> {
        let kept = self.text.iter().rev().find_map(|origin| match origin {
            Origin::Readme(at) => Some(*at),
            Origin::Page(_) => None,
        });
        kept.max(self.changed.last().map(|same| same.old))
    }
}

/// Whether an edit within the one passage can give the other.
fn can_become(old: &Passage, new: &Passage) -> bool {
    let is_same_kind = old.kind == new.kind || (old.is_heading() && new.is_heading());
    let is_rule = |passage: &Passage| passage.marked() == "<hr>";
    is_same_kind
        && (old.shape == new.shape || old.kind == Kind::Code)
        && is_rule(old) == is_rule(new)
}

/// Text that has moved into a kept block was not deleted, and GitHub should go on showing it.
fn was_wrapped(pair: &Pair<'_>, passage: &Passage) -> bool {
    let text = collapsed(&passage.text);
    let mut blocks = pair.page.kept_blocks().into_iter();
    !text.is_empty() && blocks.any(|block| collapsed(&block.holds.text) == text)
}

fn conflict(pair: &Pair<'_>, readme: &Row<'_>, page: &Row<'_>, hunk: &Hunk) -> Diagnostic {
    let (readme_name, page_name) = (shown(pair.readme), shown(&pair.page.file));
    let (line, page_line) = (readme.line_at(hunk.old.start), page.line_at(hunk.new.start));
    let ours = joined(&readme.passages(hunk.old.clone()));
    let theirs = joined(&page.passages(hunk.new.clone()));
    let quoted = |text: &str| match text {
        "" => "(deleted)".into(),
        text => word_diff::of_texts(text, text),
    };
    let message = format!("{readme_name} and {page_name} have both changed here");
    Diagnostic::error(Rule::BothChanged, message)
        .at(pair.readme, line)
        .detail(format!("{readme_name}:{line}: {}", quoted(&ours)))
        .detail(format!("{page_name}:{page_line}: {}", quoted(&theirs)))
        .detail(word_diff::of_texts(&ours, &theirs))
        .help("make the two say the same, or undo one of the edits, then run this again")
}
