//! Drift between a README and a page that was built from it, where every character counts.

use super::{Pair, capped, word_diff};
use crate::book::align::{Differ, Vocabulary, between, pair_up};
use crate::book::format::passages::{Kind, Passage};
use crate::book::parallel::both;
use crate::diagnostic::Diagnostic;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

pub fn drift(pair: &Pair<'_>, typed: &[&Passage]) -> Vec<Diagnostic> {
    let [wanted, found] = [pair.wanted, pair.found].map(|all| {
        all.iter()
            .filter(|passage| passage.is_content())
            .collect::<Vec<_>>()
    });
    let keys = |row: &[&Passage]| row.iter().map(|passage| key(passage)).collect::<Vec<_>>();
    let typed: HashSet<*const Passage> = typed
        .iter()
        .map(|&passage| std::ptr::from_ref(passage))
        .collect();
    let help = |passages: &[&Passage]| {
        let build = pair.build;
        if passages
            .iter()
            .any(|&passage| typed.contains(&std::ptr::from_ref(passage)))
        {
            format!(
                "the page was edited: make the edit in the README, or wrap it in HTML-ONLY markers, \
                 and run `{build}`; `{build} --force` drops it"
            )
        } else {
            format!("run `{build}`")
        }
    };
    let differ = Differ::new();
    let mut findings = Vec::new();
    let (wanted_keys, found_keys) = both(|| keys(&wanted), || keys(&found));
    for (removed, added) in differ.hunks(&wanted_keys, &found_keys) {
        let words = |row: &[&Passage]| {
            row.iter()
                .map(|passage| Vocabulary::of([passage.text.as_str()]))
                .collect::<Vec<_>>()
        };
        let (old, new) = (&wanted[removed.clone()], &found[added.clone()]);
        let (old_words, new_words) = (words(old), words(new));
        let pairs = pair_up(old.len(), new.len(), |a, b| {
            old_words[a].likeness(&new_words[b])
        });
        for &(a, b) in &pairs {
            findings.push(changed(pair, old[a], new[b], &differ).help(help(&new[b..=b])));
        }
        for (only_old, only_new) in between(&pairs, old.len(), new.len()) {
            let message = super::difference(!only_old.is_empty(), !only_new.is_empty());
            let line = |row: &[&Passage], at: usize| {
                row.get(at)
                    .map_or(row.last().map_or(1, |last| last.last_line()), |next| {
                        next.line
                    })
            };
            let finding = pair.finding(
                message,
                line(&wanted, removed.start + only_old.start),
                line(&found, added.start + only_new.start),
            );
            let text = |row: &[&Passage]| {
                row.iter()
                    .map(|passage| passage.marked())
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            let difference = word_diff::of_texts(
                &text(&old[only_old]),
                &text(&new[only_new.clone()]),
                &differ,
            );
            findings.push(finding.detail(difference).help(help(&new[only_new])));
        }
    }
    findings.sort_by_key(|finding| finding.line);
    capped(findings)
}

fn key(passage: &Passage) -> u64 {
    let mut hasher = DefaultHasher::new();
    (passage.kind, passage.shape).hash(&mut hasher);
    match passage.kind {
        // A formatter rewrites a block more freely than it does text.
        Kind::Block => passage.fingerprint().hash(&mut hasher),
        _ => passage.text.hash(&mut hasher),
    }
    passage
        .marks
        .iter()
        .for_each(|mark| (mark.at, &mark.text).hash(&mut hasher));
    hasher.finish()
}

fn changed(pair: &Pair<'_>, old: &Passage, new: &Passage, differ: &Differ) -> Diagnostic {
    let (old_text, new_text) = (old.marked(), new.marked());
    if old_text == new_text {
        let message =
            "this text has another form in the page, such as its heading level, list or language";
        return pair
            .finding(message, old.line, new.line)
            .detail(old.excerpt());
    }
    if old.kind == Kind::Code && new.kind == Kind::Code {
        return pair.changed_code(old, new, str::to_owned, differ);
    }
    let same = old
        .text
        .bytes()
        .zip(new.text.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    let same_marks = old
        .marks
        .iter()
        .zip(&new.marks)
        .take_while(|(a, b)| (a.at, &a.text) == (b.at, &b.text))
        .count();
    let at = [old, new]
        .iter()
        .filter_map(|passage| passage.marks.get(same_marks))
        .fold(same, |at, mark| at.min(mark.at));
    let finding = pair.finding(
        super::difference(true, true),
        old.line_at(at),
        new.line_at(at),
    );
    finding.detail(word_diff::of_texts(&old_text, &new_text, differ))
}
