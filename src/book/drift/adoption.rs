//! Lists what a hand-kept page has that its README would not give, each with the way to keep it.

use super::hand_kept::Alignment;
use super::{capped, components};
use crate::book::align::Vocabulary;
use crate::book::dom::{Element, Node, collapsed};
use crate::book::format::passages::{Kind, Passage};
use crate::diagnostic::{Diagnostic, Rule};
use std::collections::{BTreeSet, HashSet};

pub const WRAP: &str = "wrap it in `<!-- HTML-ONLY: label -->` and `<!-- /HTML-ONLY -->`";

pub fn losses(alignment: &Alignment<'_>) -> Vec<Diagnostic> {
    let page = alignment.pair.page;
    let lose = |what: &str, line, help: &str| {
        Diagnostic::warning(Rule::WouldLose, format!("a build would lose {what}"))
            .at(&page.file, line)
            .help(help)
    };
    let mut losses: Vec<Diagnostic> = components::lost(alignment)
        .iter()
        .map(|lost| lose(&lost.what, lost.line, &lost.help))
        .collect();
    let (mut footers, mut extras) = (Vec::new(), Vec::new());
    furniture(&page.shell, true, &mut footers, &mut extras);
    furniture(&page.main, false, &mut footers, &mut extras);
    losses.extend(
        extras
            .iter()
            .map(|(what, line, help)| lose(what, *line, help)),
    );
    for hunks in &alignment.changes {
        let Some((_, added)) = hunks.iter().find(|(_, added)| !added.is_empty()) else {
            continue;
        };
        let holder = &alignment.pair.found[alignment.page[added.start].passage].holder;
        if !page
            .main
            .along(holder)
            .iter()
            .any(|outer| outer.tag == "footer")
        {
            let (line, page_line) = alignment.lines(&hunks[0]);
            let help = format!(
                "write it at {}, or {WRAP}",
                alignment.pair.in_readme(&(line..=line))
            );
            losses.push(
                lose("text that only the page has", page_line, &help)
                    .detail(alignment.describe(hunks)),
            );
        }
    }
    for (change, line) in alignment.changed_code() {
        let loss = lose(
            "the page's version of this code",
            line,
            "if that version is the right one, copy it into the README",
        );
        losses.push(Diagnostic {
            details: change.details,
            ..loss
        });
    }
    losses.sort_by_key(|loss| loss.line);
    losses.extend(additions(alignment, &footers));
    capped(losses)
}

/// Finds what no comparison of words sees: the head, scripts, forms, and text `outside` the article.
fn furniture(
    parent: &Element,
    outside: bool,
    footers: &mut Vec<String>,
    found: &mut Vec<(String, usize, String)>,
) {
    for element in parent.elements() {
        let has_own_text = element
            .children
            .iter()
            .any(|child| matches!(child, Node::Text(_)) && !child.is_blank());
        let (what, help) = match (&*element.tag, element.get("name").or(element.get("rel"))) {
            ("nav" | "button" | "h1", _)
            | ("meta", None | Some("viewport" | "generator"))
            | ("link", Some("preconnect")) => continue,
            _ if element.has_class("toc-sidebar") => continue,
            ("footer", _) => {
                footers.push(element.text());
                ("the footer".into(), WRAP.into())
            }
            ("style", _) => (
                "this style sheet".into(),
                "the theme replaces it; move the rules that you still need to a file named by `[book] css`"
                    .into(),
            ),
            ("script", _) => (
                "this script".into(),
                format!("the theme has copy buttons and contents; if it does more, {WRAP}"),
            ),
            ("title", _) => (
                format!("the tab's title \"{}\"", collapsed(&element.text())),
                "if it should differ from the README's, set `title` under [book]".into(),
            ),
            ("meta", Some("description")) => {
                ("the page's description".into(), "set `description` under [book]".into())
            }
            (tag @ ("meta" | "link" | "form" | "svg" | "canvas" | "object"), _) => {
                (format!("this <{tag}>"), WRAP.into())
            }
            (tag, _) if outside && (has_own_text || element.get("src").is_some()) => {
                (format!("this <{tag}>, which is outside the article"), WRAP.into())
            }
            _ => {
                furniture(element, outside, footers, found);
                continue;
            }
        };
        found.push((what, element.line, help));
    }
}

/// The README's passages that the page leaves out, or says in its own way.
fn additions(alignment: &Alignment<'_>, footers: &[String]) -> Vec<Diagnostic> {
    let pair = alignment.pair;
    let shared: HashSet<usize> = alignment
        .common
        .iter()
        .map(|&(word, _)| alignment.readme[word].passage)
        .collect();
    let removed = alignment
        .changes
        .iter()
        .flatten()
        .filter(|(_, added)| added.is_empty())
        .flat_map(|(removed, _)| removed.clone());
    let absent = removed
        .map(|word| alignment.readme[word].passage)
        .filter(|passage| !shared.contains(passage));
    let absent: Vec<usize> = BTreeSet::from_iter(absent.chain(alignment.contents.iter().copied()))
        .into_iter()
        .collect();
    let kept = pair
        .page
        .kept_blocks()
        .into_iter()
        .map(|block| &block.holds.text)
        .chain(footers);
    let kept: Vec<Vocabulary> = kept
        .take(100)
        .map(|text| Vocabulary::of([text.as_str()]))
        .collect();
    let is_repeated = |passage: &Passage| {
        let own = Vocabulary::of([passage.text.as_str()]);
        passage.text.len() > 20 && kept.iter().any(|other| own.share_in(other) >= 0.6)
    };
    let stretches = absent.chunk_by(|&a, &b| {
        pair.wanted[a + 1..b]
            .iter()
            .all(|between| !between.is_content())
    });
    let warnings = stretches.take(200).map(|stretch| {
        // A callout's stock title has no words to compare, but its line goes with the callout.
        let has_title = stretch[0] > 0
            && pair.wanted[stretch[0] - 1].kind == Kind::Title
            && !shared.contains(&(stretch[0] - 1));
        let passages =
            &pair.wanted[stretch[0] - usize::from(has_title)..=stretch[stretch.len() - 1]];
        let lines = components::lines_of(&passages[0], &passages[passages.len() - 1]);
        let is_double = alignment.contents.binary_search(&stretch[0]).is_ok()
            || passages.iter().any(is_repeated);
        let message = if is_double {
            "a build would show this twice: the page has it in another form"
        } else {
            "a build would add this to the page"
        };
        Diagnostic::warning(Rule::WouldAdd, message)
            .at(pair.readme, *lines.start())
            .detail(format!("\"{}\"", passages[0].excerpt()))
            .help(format!(
                "to leave it out, put `<!-- README-ONLY -->` and `<!-- /README-ONLY -->` around {}",
                pair.in_readme(&lines)
            ))
    });
    warnings.collect()
}
