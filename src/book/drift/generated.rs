//! Drift between a README and a page that was built from it, where every character counts.

use super::{BOTH_DIFFER, Pair, capped, word_diff};
use crate::book::align::{self, Hunk, Match, Vocabulary};
use crate::book::format::passages::{Kind, Passage};
use crate::diagnostic::Diagnostic;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The passages that are an article's text.
pub fn content(passages: &[Passage]) -> Vec<&Passage> {
    let all = passages.iter();
    all.filter(|passage| passage.is_content()).collect()
}

/// Equal for two passages with the same text, markup and surroundings.
pub fn key(passage: &Passage) -> u64 {
    let mut hasher = DefaultHasher::new();
    (passage.kind, passage.shape).hash(&mut hasher);
    match passage.kind {
        // A formatter rewrites a block more freely than it does text.
        Kind::Block => passage.fingerprint().hash(&mut hasher),
        _ => passage.text.hash(&mut hasher),
    }
    for mark in &passage.marks {
        (mark.at, &mark.text).hash(&mut hasher);
    }
    hasher.finish()
}

pub(super) fn drift(pair: &Pair<'_>, typed: &[&Passage]) -> Vec<Diagnostic> {
    let report = Report {
        pair,
        wanted: content(pair.wanted),
        found: content(pair.found),
        typed: typed.iter().map(|&own| std::ptr::from_ref(own)).collect(),
    };
    let keys = |row: &[&Passage]| -> Vec<u64> { row.iter().map(|passage| key(passage)).collect() };
    let mut findings = Vec::new();
    for hunk in align::hunks(&keys(&report.wanted), &keys(&report.found)) {
        report.describe(&hunk, &mut findings);
    }
    findings.sort_by_key(|finding| finding.line);
    capped(findings)
}

pub(super) fn rebuild_help(pair: &Pair<'_>) -> String {
    let run = format!("run `{}`", pair.build);
    if !pair.page.is_format_1() {
        return run;
    }
    format!(
        "{run}; an earlier release built this page and may have read the README wrongly, \
         so rebuild it after the upgrade"
    )
}

struct Report<'a> {
    pair: &'a Pair<'a>,
    wanted: Vec<&'a Passage>,
    found: Vec<&'a Passage>,
    typed: HashSet<*const Passage>,
}

impl Report<'_> {
    fn describe(&self, hunk: &Hunk, findings: &mut Vec<Diagnostic>) {
        let old = &self.wanted[hunk.old.clone()];
        let new = &self.found[hunk.new.clone()];
        let words = |row: &[&Passage]| -> Vec<Vocabulary> {
            row.iter().map(|own| Vocabulary::of(&own.text)).collect()
        };
        let (old_words, new_words) = (words(old), words(new));
        let likeness = |old: usize, new: usize| old_words[old].likeness(&new_words[new]);
        let pairs = align::pair_up(old.len(), new.len(), likeness);
        for &Match { old: from, new: to } in &pairs {
            let finding = changed(self.pair, old[from], new[to]);
            findings.push(finding.help(self.help(&[new[to]])));
        }
        for rest in align::between(&pairs, old.len(), new.len()) {
            let line = line_at(&self.wanted, hunk.old.start + rest.old.start);
            let page_line = line_at(&self.found, hunk.new.start + rest.new.start);
            let message = super::difference(&rest);
            let (only_old, only_new) = (&old[rest.old], &new[rest.new]);
            let finding = self
                .pair
                .finding(message, line..=line, page_line)
                .detail(word_diff::of_texts(&joined(only_old), &joined(only_new)));
            findings.push(finding.help(self.help(only_new)));
        }
    }

    fn help(&self, in_page: &[&Passage]) -> String {
        let is_typed = |&passage: &&Passage| self.typed.contains(&std::ptr::from_ref(passage));
        if !in_page.iter().any(is_typed) {
            return rebuild_help(self.pair);
        }
        format!(
            "the page was edited: run `{}` to make the edit in the README, or wrap it in \
             HTML-ONLY markers; `{} --force` drops it",
            self.pair.sync_command(),
            self.pair.build
        )
    }
}

/// The line of the passage at `index`, or of the row's end.
pub fn line_at(row: &[&Passage], index: usize) -> usize {
    match row.get(index) {
        Some(passage) => passage.line,
        None => row.last().map_or(1, |last| last.last_line()),
    }
}

pub fn joined(row: &[&Passage]) -> String {
    let texts: Vec<String> = row.iter().map(|passage| passage.marked()).collect();
    texts.join(" ")
}

fn changed(pair: &Pair<'_>, old: &Passage, new: &Passage) -> Diagnostic {
    let (old_text, new_text) = (old.marked(), new.marked());
    if old_text == new_text {
        let message =
            "this text has another form in the page, such as its heading level, list or language";
        let finding = pair.finding(message, old.line..=old.line, new.line);
        return finding.detail(old.excerpt());
    }
    if old.kind == Kind::Code && new.kind == Kind::Code {
        return pair.changed_code(old, new, str::to_owned);
    }
    let offset = first_difference(old, new);
    let line = old.line_at(offset);
    pair.finding(BOTH_DIFFER, line..=line, new.line_at(offset))
        .detail(word_diff::of_texts(&old_text, &new_text))
}

/// The offset in the text up to which both text and markup are the same.
fn first_difference(old: &Passage, new: &Passage) -> usize {
    let marks = old.marks.iter().zip(&new.marks);
    let same_marks = marks
        .take_while(|(a, b)| a.at == b.at && a.text == b.text)
        .count();
    let mut offset = align::common_prefix(&old.text, &new.text);
    for passage in [old, new] {
        if let Some(mark) = passage.marks.get(same_marks) {
            offset = offset.min(mark.at);
        }
    }
    offset
}
