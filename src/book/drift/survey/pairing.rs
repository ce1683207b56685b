//! Tells, for each passage of a hand-kept page, which passage of the README it shows.

use super::{Loss, What};
use crate::book::align::{self, Vocabulary};
use crate::book::drift::Pair;
use crate::book::drift::hand_kept::words::{Word, is_cell, key_of};
use crate::book::drift::hand_kept::{Alignment, by_passage};
use crate::book::format::passages::{Kind, Passage, outline};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

const ALIKE: f32 = 0.3;

pub struct Pairing<'s, 'a> {
    pub alignment: &'s Alignment<'a>,
    pub pair: &'a Pair<'a>,
    /// For each of the page's passages, the README's.
    pub counterparts: Vec<Option<usize>>,
    /// For each passage of either file, its words in the alignment.
    pub page_words: Vec<Range<usize>>,
    readme_words: Vec<Range<usize>>,
    /// The page's passages that are kept as the title of a box or of code.
    pub titles: HashSet<usize>,
    /// The README's passages that the page shows, in their place or elsewhere.
    shown: HashSet<usize>,
    /// The page's passages that the README has in another place.
    pub moved: HashSet<usize>,
}

impl<'s, 'a> Pairing<'s, 'a> {
    pub fn new(alignment: &'s Alignment<'a>) -> Self {
        let pair = alignment.pair;
        let mut pairing = Self {
            alignment,
            pair,
            counterparts: vec![None; pair.found.len()],
            page_words: words_by_passage(&alignment.page, pair.found.len()),
            readme_words: words_by_passage(&alignment.readme, pair.wanted.len()),
            titles: HashSet::new(),
            shown: HashSet::new(),
            moved: HashSet::new(),
        };
        pairing.pair_by_common_words();
        pairing.find_moved();
        pairing.pair_reworded();
        pairing
    }

    fn set(&mut self, in_page: usize, in_readme: usize) {
        self.counterparts[in_page] = Some(in_readme);
        self.shown.insert(in_readme);
    }

    fn pair_by_common_words(&mut self) {
        let Alignment { readme, page, .. } = self.alignment;
        let common = &self.alignment.common;
        for words in common.chunk_by(|a, b| page[a.new].passage == page[b.new].passage) {
            let in_page = page[words[0].new].passage;
            let mut most = 0;
            for run in words.chunk_by(|a, b| readme[a.old].passage == readme[b.old].passage) {
                let in_readme = readme[run[0].old].passage;
                // Fewer are the small words that any two sentences share.
                let is_much_of = |all: &Range<usize>| run.len() * 2 >= all.len();
                if !is_much_of(&self.page_words[in_page])
                    && !is_much_of(&self.readme_words[in_readme])
                {
                    continue;
                }
                self.shown.insert(in_readme);
                if run.len() > most {
                    most = run.len();
                    self.set(in_page, in_readme);
                }
            }
        }
    }

    fn find_moved(&mut self) {
        let Alignment { readme, page, .. } = self.alignment;
        let mut unshown = HashMap::new();
        for (passage, words) in self.readme_words.iter().enumerate() {
            if !words.is_empty() && !self.shown.contains(&passage) {
                unshown.insert(key_of(&readme[words.clone()]), passage);
            }
        }
        for (passage, words) in self.page_words.iter().enumerate() {
            if self.counterparts[passage].is_none()
                && let Some(elsewhere) = unshown.remove(&key_of(&page[words.clone()]))
            {
                self.shown.insert(elsewhere);
                self.moved.insert(passage);
            }
        }
    }

    /// Two passages in one place say the same in other words if they are alike, or are cells.
    fn pair_reworded(&mut self) {
        let Alignment { readme, page, .. } = self.alignment;
        let pair = self.pair;
        for hunk in self.alignment.changes.iter().flatten() {
            let mut old = passages_of(&readme[hunk.old.clone()]);
            old.retain(|passage| !self.shown.contains(passage));
            let mut new = passages_of(&page[hunk.new.clone()]);
            new.retain(|own| self.counterparts[*own].is_none() && !self.moved.contains(own));
            let alike = |a: usize, b: usize| likeness(&pair.wanted[old[a]], &pair.found[new[b]]);
            for same in align::pair_up(old.len(), new.len(), alike) {
                let (in_readme, in_page) = (old[same.old], new[same.new]);
                let are_cells = is_cell(pair.article, &pair.wanted[in_readme])
                    && is_cell(&pair.page.main, &pair.found[in_page]);
                if are_cells || alike(same.old, same.new) >= ALIKE {
                    self.set(in_page, in_readme);
                }
            }
        }
    }

    /// Each pair of a page's passage and the README's.
    pub fn pairs(&self) -> Vec<(usize, usize)> {
        let all = self.counterparts.iter().enumerate();
        all.filter_map(|(in_page, in_readme)| Some((in_page, (*in_readme)?)))
            .collect()
    }

    pub fn only_in_readme(&self) -> Vec<Loss<'a>> {
        let wanted = self.pair.wanted;
        let is_next = |a: &usize, b: &usize| !wanted[a + 1..*b].iter().any(Passage::is_content);
        let is_in_page = |entry: &Passage| {
            let mut found = self.pair.found.iter();
            found.any(|own| own.kind == entry.kind && own.text == entry.text)
        };
        let mut losses = Vec::new();
        for run in self.alignment.contents.chunk_by(is_next) {
            // One link on its own is a pointer, such as "Back to top", and no table of contents.
            if run.len() > 1 && !is_in_page(&wanted[run[run.len() - 1]]) {
                let what = What::Repeated(run[0]..=run[run.len() - 1]);
                let line = wanted[run[0]].line;
                losses.push(Loss { line, what });
            }
        }
        let changes = self.alignment.changes.iter().flatten();
        let mut absent: Vec<usize> = changes
            .flat_map(|hunk| passages_of(&self.alignment.readme[hunk.old.clone()]))
            .filter(|passage| !self.shown.contains(passage))
            .collect();
        absent.dedup();
        let frame = outline(&self.pair.page.shell).passages;
        let is_in_frame =
            |own: &Passage| frame.iter().any(|it| it.is_seen() && it.text == own.text);
        absent.retain(|&at| wanted[at].text.is_empty() || !is_in_frame(&wanted[at]));
        let blocks = self.pair.page.kept_blocks().into_iter();
        let blocks: Vec<Vocabulary> = blocks.map(|own| Vocabulary::of(&own.holds.text)).collect();
        for passage in absent.extract_if(.., |at| is_repeated_in(&blocks, &wanted[*at])) {
            let what = What::Repeated(passage..=passage);
            let line = wanted[passage].line;
            losses.push(Loss { line, what });
        }
        for run in absent.chunk_by(is_next) {
            let what = What::Addition(run[0]..=run[run.len() - 1]);
            let line = wanted[run[0]].line;
            losses.push(Loss { line, what });
        }
        losses
    }
}

/// Whether a kept block says the same sentence, and next to nothing else.
fn is_repeated_in(blocks: &[Vocabulary], passage: &Passage) -> bool {
    const SHORTEST: usize = 40;
    let words = Vocabulary::of(&passage.text);
    let repeats = |block: &Vocabulary| words.share_in(block) >= 1.0 && words.likeness(block) > 0.8;
    passage.kind == Kind::Prose && passage.text.len() >= SHORTEST && blocks.iter().any(repeats)
}

fn likeness(in_readme: &Passage, in_page: &Passage) -> f32 {
    let by_words = Vocabulary::of(&in_readme.text).likeness(&Vocabulary::of(&in_page.text));
    let is_title = in_page.is_heading() || in_page.kind == Kind::Title;
    let are_pictures = in_readme.text.is_empty() && in_page.text.is_empty();
    if (in_readme.is_heading() && is_title) || are_pictures {
        return by_words + ALIKE;
    }
    by_words
}

fn passages_of(words: &[Word<'_>]) -> Vec<usize> {
    let mut passages: Vec<usize> = words.iter().map(|word| word.passage).collect();
    passages.dedup();
    passages
}

fn words_by_passage(words: &[Word<'_>], passages: usize) -> Vec<Range<usize>> {
    let mut ranges = vec![0..0; passages];
    for range in by_passage(words, 0..words.len()) {
        let passage = words[range.start].passage;
        ranges[passage] = range;
    }
    ranges
}
