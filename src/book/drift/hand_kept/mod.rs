//! Lines up a README with a page kept by hand, where only words, code and addresses count.

pub(super) mod navigation;
mod report;
mod titles;
pub(super) mod words;

use super::Pair;
use crate::book::align::{self, Hunk, Match, Vocabulary};
use crate::book::format::passages::{Kind, Passage};
use std::ops::Range;
use words::{Files, Word, key_of};

/// In its matches and hunks, the README's words are the old row and the page's are the new.
pub struct Alignment<'a> {
    pub pair: &'a Pair<'a>,
    pub readme: Vec<Word<'a>>,
    pub page: Vec<Word<'a>>,
    /// Equal words, and code blocks that are versions of each other.
    pub common: Vec<Match>,
    /// The differences in text, each within one README passage where it can be.
    pub changes: Vec<Vec<Hunk>>,
    /// The README's passages that are its table of contents.
    pub contents: Vec<usize>,
}

impl<'a> Alignment<'a> {
    pub fn new(pair: &'a Pair<'a>) -> Self {
        let files = Files::named_in(pair.wanted.iter().chain(pair.found));
        let mut readme = words::of_all(pair.article, pair.wanted, &files);
        let mut page = words::of_all(&pair.page.main, pair.found, &files);
        navigation::drop_title_outside_article(pair, &mut readme);
        navigation::drop_footer(pair, &mut page);

        let mut contents: Vec<usize> = (0..readme.len()).collect();
        contents.retain(|&passage| !readme[passage].is_empty());
        navigation::drop_described_entries(pair, &mut readme, &mut page);
        navigation::drop_contents(pair.wanted, &mut readme);
        navigation::drop_contents(pair.found, &mut page);
        contents.retain(|&passage| readme[passage].is_empty());

        let mut alignment = Self {
            pair,
            common: common_words(&Row::of(&readme), &Row::of(&page)),
            readme: readme.into_iter().flatten().collect(),
            page: page.into_iter().flatten().collect(),
            changes: Vec::new(),
            contents,
        };
        alignment.unpair_other_numbers();
        alignment.pair_code_blocks();
        alignment.changes = alignment.grouped(titles::forgiven(&alignment));
        alignment
    }

    fn hunks(&self) -> Vec<Hunk> {
        align::between(&self.common, self.readme.len(), self.page.len())
    }

    /// A typed number may stand for a list's, but not for another typed number.
    fn unpair_other_numbers(&mut self) {
        self.common.retain(|same| {
            let (old, new) = (&mut self.readme[same.old], &mut self.page[same.new]);
            let (Some(old_number), Some(new_number)) = (old.number, new.number) else {
                return true;
            };
            if old_number != new_number {
                old.shown = format!("{old_number}. {}", old.shown).into();
                new.shown = format!("{new_number}. {}", new.shown).into();
            }
            old_number == new_number
        });
    }

    fn pair_code_blocks(&mut self) {
        for hunk in self.hunks() {
            let old = code_blocks(hunk.old, &self.readme, self.pair.wanted);
            let new = code_blocks(hunk.new, &self.page, self.pair.found);
            let likeness = |a: usize, b: usize| old[a].words.likeness(&new[b].words);
            for found in align::pair_up(old.len(), new.len(), likeness) {
                self.common.push(Match {
                    old: old[found.old].word,
                    new: new[found.new].word,
                });
            }
        }
        self.common.sort_unstable();
    }

    fn grouped(&self, hunks: Vec<Hunk>) -> Vec<Vec<Hunk>> {
        /// A deletion of up to this many passages is reported passage by passage.
        const FEW: usize = 4;
        let mut groups: Vec<Vec<Hunk>> = Vec::new();
        for hunk in hunks {
            let passages = by_passage(&self.readme, hunk.old.clone());
            if hunk.new.is_empty() && (2..=FEW).contains(&passages.len()) {
                for old in passages {
                    let new = hunk.new.clone();
                    groups.push(vec![Hunk { old, new }]);
                }
                continue;
            }
            match groups.last_mut() {
                Some(group) if self.share_a_passage(&group[0], &hunk) => group.push(hunk),
                _ => groups.push(vec![hunk]),
            }
        }
        groups
    }

    fn share_a_passage(&self, a: &Hunk, b: &Hunk) -> bool {
        let both_in_page = !a.new.is_empty() && !b.new.is_empty();
        in_one_passage(&self.readme, a.old.start, b.old.start)
            || (both_in_page && in_one_passage(&self.page, a.new.start, b.new.start))
    }
}

fn in_one_passage(words: &[Word<'_>], a: usize, b: usize) -> bool {
    match (words.get(a), words.get(b)) {
        (Some(a), Some(b)) => a.passage == b.passage,
        _ => false,
    }
}

/// Cuts a range of words at the ends of passages.
pub(super) fn by_passage(words: &[Word<'_>], range: Range<usize>) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut start = range.start;
    for piece in words[range].chunk_by(|a, b| a.passage == b.passage) {
        pieces.push(start..start + piece.len());
        start += piece.len();
    }
    pieces
}

struct CodeBlock {
    /// The index of the one word that stands for it.
    word: usize,
    words: Vocabulary,
}

fn code_blocks(range: Range<usize>, words: &[Word<'_>], passages: &[Passage]) -> Vec<CodeBlock> {
    let mut blocks = Vec::new();
    for word in range {
        let passage = &passages[words[word].passage];
        if passage.kind == Kind::Code {
            let words = Vocabulary::of(&passage.text);
            blocks.push(CodeBlock { word, words });
        }
    }
    blocks
}

/// The keys of one file's words, and of its passages that have any.
struct Row {
    words: Vec<u64>,
    passages: Vec<u64>,
    /// The index of each passage's first word, and then the number of words.
    starts: Vec<usize>,
}

impl Row {
    fn of(passages: &[Vec<Word<'_>>]) -> Self {
        let mut row = Self {
            words: Vec::new(),
            passages: Vec::new(),
            starts: vec![0],
        };
        for words in passages.iter().filter(|words| !words.is_empty()) {
            row.words.extend(words.iter().map(|word| word.key));
            row.passages.push(key_of(words));
            row.starts.push(row.words.len());
        }
        row
    }

    fn words_of(&self, passages: Range<usize>) -> Range<usize> {
        self.starts[passages.start]..self.starts[passages.end]
    }
}

/// Equal passages come first, which is quick and keeps words from pairing across the page.
fn common_words(readme: &Row, page: &Row) -> Vec<Match> {
    let same_passages = align::common(&readme.passages, &page.passages);
    let mut common = Vec::new();
    for same in &same_passages {
        let old = readme.words_of(same.old..same.old + 1);
        let new = page.words_of(same.new..same.new + 1);
        common.extend(old.zip(new).map(|(old, new)| Match { old, new }));
    }
    for hunk in align::between(&same_passages, readme.passages.len(), page.passages.len()) {
        let (old, new) = (readme.words_of(hunk.old), page.words_of(hunk.new));
        let same_words = align::common(&readme.words[old.clone()], &page.words[new.clone()]);
        // A stray "the" that two unrelated texts share would only cut one difference into many.
        if same_words.len() * 4 < old.len().min(new.len()) {
            continue;
        }
        common.extend(same_words.iter().map(|same| Match {
            old: old.start + same.old,
            new: new.start + same.new,
        }));
    }
    common.sort_unstable();
    common
}
