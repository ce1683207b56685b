//! Words the differences between a README and a page that was built from it.

use super::{BOTH_DIFFER, Comparison, capped, difference, word_diff};
use crate::book::align::{self, Author, Change, Hunk, Link};
use crate::book::dom::urls::Local;
use crate::book::format::passage::{Key, Kind, Mark, Outline, Passage};
use crate::diagnostic::{Diagnostic, Rule};
use std::ops::Range;

pub fn in_text(comparison: &Comparison<'_>) -> Vec<Diagnostic> {
    if keys_of_text(&comparison.readme).eq(keys_of_text(&comparison.page)) {
        return Vec::new();
    }
    let mut links = comparison.correspondence().links;
    let count = links.len();
    links.retain(|link| !is_explained_by_upgrade(comparison, link));

    let mut findings = Vec::new();
    let mut done = 0;
    for run in links.chunk_by(|a, b| is_unpaired(a) && is_unpaired(b)) {
        let finding = match run[0].change {
            Change::Same { .. } => None,
            Change::Edited { readme, page } => Some(edited(
                comparison,
                &comparison.readme[readme],
                &comparison.page[page],
            )),
            Change::Moved { readme, page } => Some(moved(
                comparison,
                &comparison.readme[readme],
                &comparison.page[page],
            )),
            _ => Some(unpaired(comparison, &links, done..done + run.len())),
        };
        findings.extend(finding.map(|finding| finding.help(help(comparison, run))));
        done += run.len();
    }
    findings.sort_by_key(|finding| finding.line);
    let mut findings = capped(findings);
    if links.len() < count {
        findings.push(upgrade_note(comparison.build).in_file(&comparison.stored.file));
    }
    findings
}

fn keys_of_text<'a>(outline: &'a Outline<'_>) -> impl Iterator<Item = Key> + 'a {
    let text = outline
        .passages
        .iter()
        .filter(|passage| passage.is_content());
    text.map(Passage::key)
}

pub fn upgrade_note(build: &str) -> Diagnostic {
    let message = "an earlier release built this, and this release builds it a little differently";
    Diagnostic::note(Rule::NotExact, message).help(format!("run `{build}` to upgrade"))
}

/// Whether an unedited page of an earlier format differs only in what a release chooses.
fn is_explained_by_upgrade(comparison: &Comparison<'_>, link: &Link) -> bool {
    if !comparison.stored.is_of_earlier_format() || link.author != Author::Readme {
        return false;
    }
    match link.change {
        // The release that wrote format 1 led links to other addresses.
        Change::Edited { readme, page } if comparison.stored.format() == 1 => {
            differs_only_in_addresses(&comparison.readme[readme], &comparison.page[page])
        }
        // No earlier format told the theme's words from the README's.
        Change::Added { page } => {
            let shape = comparison.page[page].shape;
            let is_its_version =
                |other: &Passage| other.kind == Kind::ThemeWords && other.shape == shape;
            matches!(comparison.page[page].kind, Kind::Title | Kind::Label)
                && comparison.readme.passages.iter().any(is_its_version)
        }
        _ => false,
    }
}

/// A release chooses only where a link within the project leads, so one address must be local.
fn differs_only_in_addresses(readme: &Passage, page: &Passage) -> bool {
    let is_alike = |(a, b): (&Mark, &Mark)| match (a.address(), b.address()) {
        (Some(one), Some(other)) if one != other => {
            a.at == b.at && (Local::parse(one).is_some() || Local::parse(other).is_some())
        }
        _ => a.at == b.at && a.to_string() == b.to_string(),
    };
    (readme.kind, readme.shape, &readme.text) == (page.kind, page.shape, &page.text)
        && readme.marks.len() == page.marks.len()
        && readme.marks.iter().zip(&page.marks).all(is_alike)
}

fn is_unpaired(link: &Link) -> bool {
    matches!(link.change, Change::Added { .. } | Change::Removed { .. })
}

fn help(comparison: &Comparison<'_>, run: &[Link]) -> String {
    let is_edit = |link: &Link| matches!(link.author, Author::Page | Author::Both);
    if !run.iter().any(is_edit) || !comparison.stored.conflicts.is_empty() {
        return rebuild_help(comparison);
    }
    format!(
        "the page was edited: run `{}` to make the edit in the README, or wrap it in \
         HTML-ONLY markers; `{} --force` drops it",
        comparison.sync_command(),
        comparison.build
    )
}

pub fn rebuild_help(comparison: &Comparison<'_>) -> String {
    let run = format!("run `{}`", comparison.build);
    if !comparison.stored.is_of_earlier_format() {
        return run;
    }
    format!(
        "{run}; an earlier release built this page and may have read the README wrongly, \
         so rebuild it after the upgrade"
    )
}

/// Describes a `run` of `links` whose passages only one of the files has.
fn unpaired(comparison: &Comparison<'_>, links: &[Link], run: Range<usize>) -> Diagnostic {
    let in_readme = |link: &Link| Some(&comparison.readme[link.change.readme()?]);
    let in_page = |link: &Link| Some(&comparison.page[link.change.page()?]);
    let only_in_readme: Vec<&Passage> = links[run.clone()].iter().filter_map(in_readme).collect();
    let only_in_page: Vec<&Passage> = links[run.clone()].iter().filter_map(in_page).collect();
    let message = difference(&Hunk {
        old: 0..only_in_readme.len(),
        new: 0..only_in_page.len(),
    });
    let line = line_at(links, run.start, in_readme);
    let words = word_diff::of_texts(&joined(&only_in_readme), &joined(&only_in_page));
    comparison
        .finding(message, line..=line, line_at(links, run.start, in_page))
        .detail(words)
}

/// The line of one file's first passage from link number `start` on, or else of that file's end.
fn line_at<'a>(
    links: &[Link],
    start: usize,
    passage_of: impl Fn(&Link) -> Option<&'a Passage>,
) -> usize {
    if let Some(next) = links[start..].iter().find_map(&passage_of) {
        return next.line;
    }
    let last = links[..start].iter().rev().find_map(passage_of);
    last.map_or(1, Passage::last_line)
}

fn joined(passages: &[&Passage]) -> String {
    let texts: Vec<String> = passages.iter().map(|passage| passage.marked()).collect();
    texts.join(" ")
}

fn moved(comparison: &Comparison<'_>, readme: &Passage, page: &Passage) -> Diagnostic {
    let message = "this stands in another place in the page";
    let finding = comparison.finding(message, readme.line..=readme.line, page.line);
    finding.detail(readme.excerpt())
}

fn edited(comparison: &Comparison<'_>, readme: &Passage, page: &Passage) -> Diagnostic {
    let (readme_text, page_text) = (readme.marked(), page.marked());
    if readme_text == page_text {
        let message =
            "this text has another form in the page, such as its heading level, list or language";
        let finding = comparison.finding(message, readme.line..=readme.line, page.line);
        return finding.detail(readme.excerpt());
    }
    if readme.kind == Kind::Code && page.kind == Kind::Code {
        return comparison.changed_code(readme, page, str::to_owned);
    }
    let offset = first_difference(readme, page);
    let line = readme.line_at(offset);
    comparison
        .finding(BOTH_DIFFER, line..=line, page.line_at(offset))
        .detail(word_diff::of_texts(&readme_text, &page_text))
}

/// The offset in the text up to which both text and marks are the same.
fn first_difference(readme: &Passage, page: &Passage) -> usize {
    let marks = readme.marks.iter().zip(&page.marks);
    let same_marks = marks
        .take_while(|(a, b)| a.at == b.at && a.kind == b.kind)
        .count();
    let mut offset = align::common_prefix(&readme.text, &page.text);
    for passage in [readme, page] {
        if let Some(mark) = passage.marks.get(same_marks) {
            offset = offset.min(mark.at);
        }
    }
    offset
}
