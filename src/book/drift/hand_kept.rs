//! Drift between a README and a page kept by hand, where only words, code and addresses count.

use super::navigation::{drop_contents, drop_described_entries, drop_frame};
use super::words::{self, Word, key_of};
use super::{Pair, capped, word_diff};
use crate::book::align::{Bag, Differ, Hunk, Vocabulary, between, pair_up};
use crate::book::dom::urls::Local;
use crate::book::format::passages::{Kind, Passage};
use crate::diagnostic::Diagnostic;
use std::collections::HashSet;
use std::ops::Range;

/// A deletion of up to this many passages is reported passage by passage.
const FEW: usize = 4;

/// Languages in which indentation is meaning, not presentation.
const INDENTED: [&str; 6] = ["python", "py", "yaml", "yml", "make", "makefile"];

pub struct Alignment<'a> {
    pub pair: &'a Pair<'a>,
    pub readme: Vec<Word<'a>>,
    pub page: Vec<Word<'a>>,
    /// Equal words, and code blocks that are versions of each other.
    pub common: Vec<(usize, usize)>,
    /// The differences in text, each within one README passage where it can be.
    pub changes: Vec<Vec<Hunk>>,
    /// The README's passages that are its table of contents.
    pub contents: Vec<usize>,
    differ: Differ,
}

impl<'a> Alignment<'a> {
    pub fn new(pair: &'a Pair<'a>) -> Self {
        let targets = pair
            .wanted
            .iter()
            .flat_map(|passage| &passage.marks)
            .filter_map(|mark| mark.target.as_ref());
        let local = targets
            .filter(|url| Local::parse(url).is_some())
            .map(|url| words::address(url, &HashSet::new()))
            .collect();
        let read = |passages: &'a [Passage]| -> Vec<Vec<Word<'a>>> {
            passages
                .iter()
                .enumerate()
                .map(|(index, passage)| words::of(passage, index, &local))
                .collect()
        };
        let (mut readme, mut page) = (read(pair.wanted), read(pair.found));
        drop_frame(pair, &mut readme, &mut page);
        let had_words: Vec<usize> = (0..readme.len())
            .filter(|&at| !readme[at].is_empty())
            .collect();
        drop_described_entries(pair, &mut readme, &mut page);
        drop_contents(pair.wanted, &mut readme);
        drop_contents(pair.found, &mut page);
        let contents = had_words
            .into_iter()
            .filter(|&at| readme[at].is_empty())
            .collect();
        let differ = Differ::new();
        let common = align(&readme, &page, &differ);
        let [readme, page] =
            [readme, page].map(|passages| passages.into_iter().flatten().collect());
        let mut alignment = Self {
            pair,
            readme,
            page,
            common,
            changes: Vec::new(),
            contents,
            differ,
        };
        alignment.pair_code_blocks();
        alignment.changes = alignment.grouped(alignment.real_hunks());
        alignment
    }

    fn passages(&self, (old, new): (usize, usize)) -> (&'a Passage, &'a Passage) {
        (
            &self.pair.wanted[self.readme[old].passage],
            &self.pair.found[self.page[new].passage],
        )
    }

    fn pair_code_blocks(&mut self) {
        for (removed, added) in between(&self.common, self.readme.len(), self.page.len()) {
            let code = |range: Range<usize>,
                        words: &[Word<'_>],
                        passages: &[Passage]|
             -> (Vec<usize>, Vec<Vocabulary>) {
                let blocks = range
                    .map(|at| (at, &passages[words[at].passage]))
                    .filter(|(_, passage)| passage.kind == Kind::Code);
                blocks
                    .map(|(at, passage)| (at, Vocabulary::of([passage.text.as_str()])))
                    .unzip()
            };
            let (old, old_words) = code(removed, &self.readme, self.pair.wanted);
            let (new, new_words) = code(added, &self.page, self.pair.found);
            let pairs = pair_up(old.len(), new.len(), |a, b| {
                old_words[a].likeness(&new_words[b])
            });
            self.common
                .extend(pairs.into_iter().map(|(a, b)| (old[a], new[b])));
        }
        self.common.sort_unstable();
    }

    /// Leaves out the short title that a page gives a box, and a heading that it shows as such a title.
    fn real_hunks(&self) -> Vec<Hunk> {
        let hunks = self.without_swaps(between(&self.common, self.readme.len(), self.page.len()));
        let mut titles = Vec::new();
        let without_titles = hunks.into_iter().map(|(removed, added)| {
            let is_title = |range: &Range<usize>| {
                self.pair.found[self.page[range.start].passage].kind == Kind::Title
                    && range.len() <= 6
            };
            let added = trimmed(&self.page, added, |range| {
                is_title(range) && {
                    titles.push(key_of(&self.page[range.clone()]));
                    true
                }
            });
            (removed, added)
        });
        let hunks: Vec<Hunk> = without_titles.collect();
        let mut titles: Bag<u64> = titles.into_iter().collect();
        let without_headings = hunks
            .into_iter()
            .map(|(removed, added)| match added.is_empty() {
                true => (
                    trimmed(&self.readme, removed, |range| {
                        titles.take(&key_of(&self.readme[range.clone()]))
                    }),
                    added,
                ),
                false => (removed, added),
            });
        without_headings
            .filter(|(removed, added)| !removed.is_empty() || !added.is_empty())
            .collect()
    }

    /// Text that has only changed places with a box's title has not moved.
    fn without_swaps(&self, hunks: Vec<Hunk>) -> Vec<Hunk> {
        let mut kept: Vec<Hunk> = Vec::new();
        for hunk in hunks {
            let is_swap = |last: &mut Hunk| {
                let is_title = |word: &Word<'_>| self.pair.found[word.passage].kind == Kind::Title;
                let crosswise = [(&last.0, &hunk.1), (&hunk.0, &last.1)];
                self.page[last.1.end..hunk.1.start].iter().all(is_title)
                    && crosswise.iter().all(|&(old, new)| {
                        key_of(&self.readme[old.clone()]) == key_of(&self.page[new.clone()])
                    })
            };
            if kept.pop_if(is_swap).is_none() {
                kept.push(hunk);
            }
        }
        kept
    }

    fn grouped(&self, hunks: Vec<Hunk>) -> Vec<Vec<Hunk>> {
        let mut groups: Vec<Vec<Hunk>> = Vec::new();
        for (removed, added) in hunks {
            let pieces = by_passage(&self.readme, removed.clone());
            if added.is_empty() && (2..=FEW).contains(&pieces.len()) {
                groups.extend(pieces.into_iter().map(|piece| vec![(piece, added.clone())]));
                continue;
            }
            let within = |words: &[Word<'_>], a: &Range<usize>, b: &Range<usize>| {
                words
                    .get(a.start)
                    .zip(words.get(b.start))
                    .is_some_and(|(a, b)| a.passage == b.passage)
            };
            let continues = |group: &&mut Vec<Hunk>| {
                within(&self.readme, &group[0].0, &removed)
                    || (!added.is_empty()
                        && !group[0].1.is_empty()
                        && within(&self.page, &group[0].1, &added))
            };
            match groups.last_mut().filter(continues) {
                Some(group) => group.push((removed, added)),
                None => groups.push(vec![(removed, added)]),
            }
        }
        groups
    }

    /// The lines of a change in the README and in the page.
    pub fn lines(&self, (removed, added): &Hunk) -> (usize, usize) {
        let line =
            |words: &[Word<'_>], own: &Range<usize>, other: &[Word<'_>], others: &Range<usize>| {
                // Words that only the other file has belong to the passage that they continue.
                let continues = own.is_empty()
                    && others.start > 0
                    && other[others.start - 1].passage == other[others.start].passage;
                words
                    .get(own.start.saturating_sub(usize::from(continues)))
                    .or(words.last())
                    .map_or(1, |word| word.line)
            };
        (
            line(&self.readme, removed, &self.page, added),
            line(&self.page, added, &self.readme, removed),
        )
    }

    pub fn describe(&self, hunks: &[Hunk]) -> String {
        let (first, last) = (&hunks[0], &hunks[hunks.len() - 1]);
        let around = |words: &'_ [Word<'a>], range: Range<usize>| {
            let same = |at: &usize, edge: usize| {
                words
                    .get(edge)
                    .is_some_and(|edge| words[*at].passage == edge.passage)
            };
            let start = (range.start.saturating_sub(6)..range.start)
                .find(|at| same(at, range.start) || range.is_empty());
            let end = (range.end..words.len().min(range.end + 6))
                .take_while(|at| same(at, range.end.saturating_sub(1)))
                .last();
            start.unwrap_or(range.start)..end.map_or(range.end, |end| end + 1)
        };
        let (old, new) = (
            around(&self.readme, first.0.start..last.0.end),
            first.1.start..last.1.end,
        );
        let shift = |range: &Range<usize>, by: usize| range.start - by..range.end - by;
        let hunks: Vec<Hunk> = hunks
            .iter()
            .map(|(removed, added)| (shift(removed, old.start), shift(added, new.start)))
            .collect();
        let [old, new] = [&self.readme[old], &self.page[new]]
            .map(|words| words.iter().map(|word| &*word.shown).collect::<Vec<_>>());
        word_diff::of_hunks(&old, &new, &hunks)
    }

    /// Each with its line in the page.
    pub fn changed_code(&self) -> Vec<(Diagnostic, usize)> {
        let findings = self.common.iter().filter_map(|&words| {
            let (old, new) =
                Some(self.passages(words)).filter(|(old, _)| old.kind == Kind::Code)?;
            let code = self.pair.article.at(&old.holder)?.elements().next();
            let language = code.and_then(|code| code.get("class")?.strip_prefix("language-"));
            let key: fn(&str) -> String =
                match language.is_some_and(|name| INDENTED.contains(&name)) {
                    true => |line| {
                        format!(
                            "{} {}",
                            line.trim_end().len() - line.trim().len(),
                            words::code_line(line)
                        )
                    },
                    false if self.readme[words.0].key == self.page[words.1].key => return None,
                    false => words::code_line,
                };
            let is_same = old.text.trim_matches('\n').lines().map(key).eq(new
                .text
                .trim_matches('\n')
                .lines()
                .map(key));
            (!is_same).then(|| {
                (
                    self.pair.changed_code(old, new, key, &self.differ),
                    new.line,
                )
            })
        });
        findings.collect()
    }

    pub fn drift(&self) -> Vec<Diagnostic> {
        let changed_text = self.changes.iter().map(|hunks| {
            let message = match hunks.as_slice() {
                [(removed, added)] => super::difference(!removed.is_empty(), !added.is_empty()),
                _ => super::difference(true, true),
            };
            let (line, page_line) = self.lines(&hunks[0]);
            let last_word = hunks
                .iter()
                .rev()
                .find_map(|(removed, _)| removed.clone().next_back());
            let lines = line..=last_word.map_or(line, |at| self.readme[at].line);
            self.pair
                .finding_over(message, lines, page_line)
                .detail(self.describe(hunks))
        });
        let help = format!(
            "edit either file to agree with the other, or generate the page: `{}` says how",
            self.pair.build
        );
        let mut findings: Vec<Diagnostic> = changed_text
            .chain(self.changed_code().into_iter().map(|(finding, _)| finding))
            .map(|finding| finding.help(&help))
            .collect();
        findings.sort_by_key(|finding| finding.line);
        capped(findings)
    }
}

/// Equal passages first, which is quick and keeps words from pairing across the page; then the words between.
fn align(readme: &[Vec<Word<'_>>], page: &[Vec<Word<'_>>], differ: &Differ) -> Vec<(usize, usize)> {
    let [
        (old_keys, old_starts, old_words),
        (new_keys, new_starts, new_words),
    ] = [readme, page].map(|passages| {
        let (mut keys, mut starts, mut words) = (Vec::new(), vec![0], Vec::new());
        for passage in passages.iter().filter(|passage| !passage.is_empty()) {
            words.extend(passage.iter().map(|word| word.key));
            keys.push(key_of(passage));
            starts.push(words.len());
        }
        (keys, starts, words)
    });
    let same = differ.common(&old_keys, &new_keys);
    let mut common: Vec<_> = same
        .iter()
        .flat_map(|&(old, new)| (old_starts[old]..old_starts[old + 1]).zip(new_starts[new]..))
        .collect();
    for (removed, added) in between(&same, old_keys.len(), new_keys.len()) {
        let (old, new) = (old_starts[removed.start], new_starts[added.start]);
        let words = differ.common(
            &old_words[old..old_starts[removed.end]],
            &new_words[new..new_starts[added.end]],
        );
        // A stray "the" that two unrelated texts share would only cut one difference into many.
        let is_related =
            words.len() * 4 >= (old_starts[removed.end] - old).min(new_starts[added.end] - new);
        common.extend(
            words
                .into_iter()
                .filter(|_| is_related)
                .map(|(a, b)| (old + a, new + b)),
        );
    }
    common.sort_unstable();
    common
}

fn by_passage(words: &[Word<'_>], range: Range<usize>) -> Vec<Range<usize>> {
    let mut end = range.start;
    let pieces = words[range]
        .chunk_by(|a, b| a.passage == b.passage)
        .map(|piece| {
            end += piece.len();
            end - piece.len()..end
        });
    pieces.collect()
}

/// Takes the whole passages that are `forgiven` off both ends of `range`.
fn trimmed(
    words: &[Word<'_>],
    range: Range<usize>,
    mut forgiven: impl FnMut(&Range<usize>) -> bool,
) -> Range<usize> {
    let is_edge = |at: usize| {
        at == 0
            || words
                .get(at)
                .is_none_or(|word| word.passage != words[at - 1].passage)
    };
    let mut pieces = by_passage(words, range.clone());
    let mut goes =
        |piece: &Range<usize>| is_edge(piece.start) && is_edge(piece.end) && forgiven(piece);
    while pieces.pop_if(|last| goes(last)).is_some() {}
    let start = pieces
        .iter()
        .find(|piece| !goes(piece))
        .map(|piece| piece.start);
    start
        .zip(pieces.last())
        .map_or(range.start..range.start, |(start, last)| start..last.end)
}
