//! Turns the differences between a README and a page kept by hand into findings.

use super::HandKept;
use super::words::{Word, Words, plain_code};
use crate::book::align::Hunk;
use crate::book::drift::{BOTH_DIFFER, Comparison, capped, difference, word_diff};
use crate::book::format::passage::{Outline, Passage};
use crate::diagnostic::Diagnostic;
use std::ops::{Range, RangeInclusive};

/// In these languages indentation is meaning, and not presentation.
const INDENTED: [&str; 6] = ["python", "py", "yaml", "yml", "make", "makefile"];

pub struct ChangedText {
    message: &'static str,
    pub readme_lines: RangeInclusive<usize>,
    pub page_line: usize,
    /// The difference, spelled out as `same [-removed-] {+added+}`.
    pub words: String,
}

pub struct ChangedCode<'a> {
    pub readme: &'a Passage,
    pub page: &'a Passage,
    /// Gives what counts of a line.
    pub line_key: fn(&str) -> String,
}

pub fn drift(comparison: &Comparison<'_>) -> Vec<Diagnostic> {
    let compared = HandKept::new(comparison);
    let help = format!(
        "edit either file to agree with the other, or have the page generated: `{}`",
        comparison.adopt_command()
    );
    let mut findings = Vec::new();
    for text in compared.changed_text(&compared.differences) {
        let finding = comparison.finding(text.message, text.readme_lines, text.page_line);
        findings.push(finding.detail(text.words).help(&help));
    }
    for code in compared.changed_code() {
        let finding = comparison.changed_code(code.readme, code.page, code.line_key);
        findings.push(finding.help(&help));
    }
    findings.sort_by_key(|finding| finding.line);
    capped(findings)
}

impl<'a> HandKept<'a> {
    /// Describes some of the `differences`. Those within one passage are described together.
    pub fn changed_text(&self, differences: &[Hunk]) -> Vec<ChangedText> {
        let mut groups: Vec<Vec<Hunk>> = Vec::new();
        for hunk in differences {
            match groups.last_mut() {
                Some(group) if self.share_a_passage(&group[0], hunk) => group.push(hunk.clone()),
                _ => groups.push(vec![hunk.clone()]),
            }
        }
        groups.iter().map(|group| self.describe(group)).collect()
    }

    fn share_a_passage(&self, one: &Hunk, other: &Hunk) -> bool {
        let (readme, page) = (&self.readme_words, &self.page_words);
        let both_in_page = !one.new.is_empty() && !other.new.is_empty();
        readme.are_in_one_passage(one.old.start, other.old.start)
            || (both_in_page && page.are_in_one_passage(one.new.start, other.new.start))
    }

    fn describe(&self, hunks: &[Hunk]) -> ChangedText {
        let (readme_words, page_words) = (&self.readme_words, &self.page_words);
        let (first, last) = (&hunks[0], &hunks[hunks.len() - 1]);
        let first_in_readme = word_at(readme_words, &first.old, page_words, &first.new);
        let first_in_page = word_at(page_words, &first.new, readme_words, &first.old);
        let last_in_readme = match hunks.iter().rfind(|hunk| !hunk.old.is_empty()) {
            Some(hunk) => readme_words.all.get(hunk.old.end - 1),
            None => first_in_readme,
        };

        let in_readme = with_context(readme_words, first.old.start..last.old.end);
        let in_page = first.new.start..last.new.end;
        let mut from_the_start = Vec::new();
        for hunk in hunks {
            from_the_start.push(Hunk {
                old: hunk.old.start - in_readme.start..hunk.old.end - in_readme.start,
                new: hunk.new.start - in_page.start..hunk.new.end - in_page.start,
            });
        }
        let in_readme = shown(&readme_words.all[in_readme]);
        let in_page = shown(&page_words.all[in_page]);
        ChangedText {
            message: match hunks {
                [only] => difference(only),
                _ => BOTH_DIFFER,
            },
            readme_lines: line_of(first_in_readme, self.readme)
                ..=line_of(last_in_readme, self.readme),
            page_line: line_of(first_in_page, self.page),
            words: word_diff::of_hunks(&in_readme, &in_page, &from_the_start),
        }
    }

    pub fn changed_code(&self) -> Vec<ChangedCode<'a>> {
        let mut changed = Vec::new();
        for both in &self.common {
            let in_readme = self.readme_words.all[both.old].passage;
            let in_page = self.page_words.all[both.new].passage;
            if !self.are_code(in_readme, in_page) {
                continue;
            }
            let (readme, page) = (&self.readme[in_readme], &self.page[in_page]);
            let line_key = match language_of(self.readme, readme) {
                Some(language) if INDENTED.contains(&language) => with_indentation,
                // The page may wrap long lines elsewhere.
                _ if self.have_same_words(in_readme, in_page) => continue,
                _ => plain_code,
            };
            if !lines_of(readme)
                .map(line_key)
                .eq(lines_of(page).map(line_key))
            {
                changed.push(ChangedCode {
                    readme,
                    page,
                    line_key,
                });
            }
        }
        changed
    }
}

fn language_of<'a>(outline: &'a Outline<'_>, code: &Passage) -> Option<&'a str> {
    let element = outline.tree.element(code.holder).elements().next()?;
    element.get("class")?.strip_prefix("language-")
}

fn lines_of(code: &Passage) -> impl Iterator<Item = &str> {
    code.text.trim_matches('\n').lines()
}

fn with_indentation(line: &str) -> String {
    let indentation = line.trim_end().len() - line.trim().len();
    format!("{indentation} {}", plain_code(line))
}

fn shown<'a>(words: &'a [Word<'_>]) -> Vec<&'a str> {
    words.iter().map(|word| &*word.shown).collect()
}

fn line_of(word: Option<&Word<'_>>, outline: &Outline<'_>) -> usize {
    word.map_or(1, |word| outline[word.passage].line_at(word.offset))
}

/// The word at which to report a change that covers `range` in one file.
fn word_at<'w, 'a>(
    words: &'w Words<'a>,
    range: &Range<usize>,
    other_words: &Words<'_>,
    other_range: &Range<usize>,
) -> Option<&'w Word<'a>> {
    // Words that only the other file has belong to the passage that they continue.
    let continues = range.is_empty()
        && other_range.start > 0
        && other_words.are_in_one_passage(other_range.start - 1, other_range.start);
    let index = range.start.saturating_sub(usize::from(continues));
    words.all.get(index).or(words.all.last())
}

/// Widens `range` by a few words of the same passages.
fn with_context(words: &Words<'_>, range: Range<usize>) -> Range<usize> {
    const CONTEXT: usize = 6;
    let start = (range.start.saturating_sub(CONTEXT)..range.start)
        .find(|&index| range.is_empty() || words.are_in_one_passage(index, range.start));
    let after = (range.end..range.end + CONTEXT)
        .take_while(|&index| words.are_in_one_passage(index, range.end.saturating_sub(1)));
    start.unwrap_or(range.start)..range.end + after.count()
}
