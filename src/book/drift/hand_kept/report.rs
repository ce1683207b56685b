//! Words the differences between a README and a page kept by hand as findings.

use super::words::{self, Word};
use super::{Alignment, in_one_passage};
use crate::book::align::{Hunk, Match};
use crate::book::drift::{BOTH_DIFFER, capped, difference, word_diff};
use crate::book::format::passages::{Kind, Passage};
use crate::diagnostic::Diagnostic;
use std::ops::Range;

/// Languages in which indentation is meaning, not presentation.
const INDENTED: [&str; 6] = ["python", "py", "yaml", "yml", "make", "makefile"];

pub struct ChangedCode {
    pub finding: Diagnostic,
    pub page_line: usize,
}

impl Alignment<'_> {
    pub fn drift(&self) -> Vec<Diagnostic> {
        let text = self.changes.iter().map(|hunks| self.changed_text(hunks));
        let code = self.changed_code().into_iter().map(|code| code.finding);
        let help = format!(
            "edit either file to agree with the other, or have the page generated: `{}`",
            self.pair.adopt_command()
        );
        let mut findings: Vec<Diagnostic> = text.chain(code).map(|own| own.help(&help)).collect();
        findings.sort_by_key(|finding| finding.line);
        capped(findings)
    }

    fn changed_text(&self, hunks: &[Hunk]) -> Diagnostic {
        let message = match hunks {
            [only] => difference(only),
            _ => BOTH_DIFFER,
        };
        let first = &hunks[0];
        let line = line_of(&self.readme, &first.old, &self.page, &first.new);
        let page_line = line_of(&self.page, &first.new, &self.readme, &first.old);
        let last_word = hunks.iter().flat_map(|hunk| hunk.old.clone()).next_back();
        let last_line = last_word.map_or(line, |at| self.readme[at].line);
        self.pair
            .finding(message, line..=last_line, page_line)
            .detail(self.describe(hunks))
    }

    fn describe(&self, hunks: &[Hunk]) -> String {
        let (first, last) = (&hunks[0], &hunks[hunks.len() - 1]);
        let old = with_context(&self.readme, first.old.start..last.old.end);
        let new = first.new.start..last.new.end;
        let mut within = Vec::new();
        for hunk in hunks {
            within.push(Hunk {
                old: hunk.old.start - old.start..hunk.old.end - old.start,
                new: hunk.new.start - new.start..hunk.new.end - new.start,
            });
        }
        let old: Vec<&str> = self.readme[old].iter().map(|word| &*word.shown).collect();
        let new: Vec<&str> = self.page[new].iter().map(|word| &*word.shown).collect();
        word_diff::of_hunks(&old, &new, &within)
    }

    pub fn changed_code(&self) -> Vec<ChangedCode> {
        let pairs = self.common.iter();
        pairs.filter_map(|&same| self.compare_code(same)).collect()
    }

    fn compare_code(&self, same: Match) -> Option<ChangedCode> {
        let (in_readme, in_page) = (&self.readme[same.old], &self.page[same.new]);
        let old = &self.pair.wanted[in_readme.passage];
        let new = &self.pair.found[in_page.passage];
        if old.kind != Kind::Code {
            return None;
        }
        let is_indented = self
            .language_of(old)
            .is_some_and(|language| INDENTED.contains(&language));
        if !is_indented && in_readme.key == in_page.key {
            return None;
        }
        let key = if is_indented {
            with_indentation
        } else {
            words::code_line
        };
        let lines = |code: &Passage| -> Vec<String> {
            code.text.trim_matches('\n').lines().map(key).collect()
        };
        if lines(old) == lines(new) {
            return None;
        }
        Some(ChangedCode {
            finding: self.pair.changed_code(old, new, key),
            page_line: new.line,
        })
    }

    fn language_of(&self, code: &Passage) -> Option<&str> {
        let element = self.pair.article.at(&code.holder)?.elements().next()?;
        element.get("class")?.strip_prefix("language-")
    }
}

fn with_indentation(line: &str) -> String {
    let indentation = line.trim_end().len() - line.trim().len();
    format!("{indentation} {}", words::code_line(line))
}

/// The line of a change in one file, where it covers the words in `range`.
fn line_of(
    words: &[Word<'_>],
    range: &Range<usize>,
    other_words: &[Word<'_>],
    other_range: &Range<usize>,
) -> usize {
    // Words that only the other file has belong to the passage that they continue.
    let continues = range.is_empty()
        && other_range.start > 0
        && in_one_passage(other_words, other_range.start - 1, other_range.start);
    let word = words.get(range.start.saturating_sub(usize::from(continues)));
    word.or(words.last()).map_or(1, |word| word.line)
}

/// Widens `range` by a few words of the same passages.
fn with_context(words: &[Word<'_>], range: Range<usize>) -> Range<usize> {
    const CONTEXT: usize = 6;
    let start = (range.start.saturating_sub(CONTEXT)..range.start)
        .find(|&at| range.is_empty() || in_one_passage(words, at, range.start));
    let after = (range.end..range.end + CONTEXT)
        .take_while(|&at| in_one_passage(words, at, range.end.saturating_sub(1)));
    start.unwrap_or(range.start)..range.end + after.count()
}
