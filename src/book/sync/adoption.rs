//! Lists what a hand-kept page has that its README would not give, each with the way to keep it.

use super::capped;
use super::hand_kept::Alignment;
use crate::book::diff::Vocabulary;
use crate::book::html::{Element, collapsed};
use crate::book::passages::{Kind, Passage};
use crate::diagnostic::{Diagnostic, shown};
use std::collections::HashSet;

pub const WRAP: &str = "wrap it in `<!-- HTML-ONLY: label -->` and `<!-- /HTML-ONLY -->`";

pub fn losses(alignment: &Alignment<'_>) -> Vec<Diagnostic> {
    let pair = alignment.pair;
    let mut counterparts: Vec<Option<(usize, usize)>> = vec![None; pair.found.len()];
    for &(old, new) in &alignment.common {
        let passage = alignment.readme[old].passage;
        counterparts[alignment.page[new].passage].get_or_insert((passage, passage)).1 = passage;
    }
    let mut adviser = Adviser {
        alignment,
        counterparts,
        readme: shown(pair.readme),
        losses: Vec::new(),
        footers: Vec::new(),
    };
    adviser.walk(&pair.page.main, &mut Vec::new());
    pair.page.shell.visit(&mut |element| adviser.furniture(element));
    adviser.text();
    adviser.losses.sort_by_key(|loss| loss.line);
    capped(adviser.losses)
}

struct Adviser<'a> {
    alignment: &'a Alignment<'a>,
    /// For each passage of the page, the first and last README passage that it shares words with.
    counterparts: Vec<Option<(usize, usize)>>,
    readme: String,
    losses: Vec<Diagnostic>,
    footers: Vec<&'a Element>,
}

/// The README passages that an element of the page shows.
struct Source<'a> {
    first: &'a Passage,
    last: &'a Passage,
    /// The README's passage after them.
    next: Option<&'a Passage>,
    /// Whether the element's own title is the first of them.
    has_title: bool,
}

impl<'a> Adviser<'a> {
    fn lose(&mut self, what: impl Into<String>, line: usize, help: impl Into<String>) {
        let loss = Diagnostic::warning("would-lose", format!("a build would lose {}", what.into()));
        self.losses.push(loss.at(&self.alignment.pair.page.file, line).help(help));
    }

    fn walk(&mut self, element: &'a Element, path: &mut Vec<usize>) {
        self.furniture(element);
        if element.tag == "footer" {
            return;
        }
        if let Some((what, help)) = self.component(element, path) {
            self.lose(what, element.line, help);
        }
        for (index, child) in element.children.iter().enumerate() {
            path.push(index);
            child.element().into_iter().for_each(|child| self.walk(child, path));
            path.pop();
        }
    }

    fn furniture(&mut self, element: &'a Element) {
        match &*element.tag {
            "footer" => {
                self.footers.push(element);
                self.lose("the footer", element.line, WRAP);
            }
            "style" => self.lose(
                "this style sheet",
                element.line,
                "the theme replaces it; move rules that you still need to a file named by `[book] css`",
            ),
            "script" => self.lose(
                "this script",
                element.line,
                format!("the theme has copy buttons and contents; if it does more, {WRAP}"),
            ),
            _ => {}
        }
    }

    fn source(&self, path: &[usize]) -> Option<Source<'a>> {
        let pair = self.alignment.pair;
        let line = pair.page.main.along(path).pop()?.line;
        // Wrappers are listed after their contents, so lines rise only among the other passages.
        let words = &self.alignment.page;
        let from = words.get(words.partition_point(|word| word.line < line))?.passage;
        let from = (from..pair.found.len()).find(|&at| pair.found[at].holder.starts_with(path))?;
        let inside = || (from..pair.found.len()).take_while(|&at| pair.found[at].holder.starts_with(path));
        let (first, last) = (
            inside().find_map(|at| self.counterparts[at])?.0,
            inside().filter_map(|at| self.counterparts[at]).last()?.1,
        );
        let has_title = self.counterparts[from].is_some()
            && matches!(pair.found[from].kind, Kind::Title | Kind::Heading(_));
        let next =
            pair.wanted[last + 1..].iter().find(|passage| passage.is_content() && !passage.text.is_empty());
        Some(Source { first: &pair.wanted[first], last: &pair.wanted[last], next, has_title })
    }

    /// What `element` is and how to get it, unless the README has it already.
    fn component(&self, element: &Element, path: &[usize]) -> Option<(String, String)> {
        let known = ["expanded-panel", "enhancements-section", "callout", "code-block", "tldr", "lead"];
        let kind = known
            .into_iter()
            .find(|class| element.has_class(class))
            .or((element.tag == "details").then_some("details"))?;
        let source = self.source(path)?;
        let around = self.alignment.pair.article.along(&source.first.holder);
        let text_of = |class: &str| {
            let found = element.find(&|inner| inner.has_class(class) || inner.tag == class)?;
            let inner = element.along(&found).pop()?;
            Some(collapsed(
                &inner
                    .elements()
                    .find(|_| class == "code-block-header")
                    .filter(|first| first.tag != "button")
                    .unwrap_or(inner)
                    .text(),
            ))
        };
        let quoted = |text: Option<String>| text.map_or(String::new(), |text| format!(" \"{text}\""));
        // Code starts a line below its fence.
        let is_code = |passage: &Passage| usize::from(passage.kind == Kind::Code);
        let (line, last_line) =
            (source.first.line - is_code(source.first), source.last.last_line() + is_code(source.last));
        let (at, lines) = (format!("{}:{line}", self.readme), format!("{}:{line}-{last_line}", self.readme));
        if kind == "code-block" {
            let title = text_of("code-block-header").filter(|title| !title.is_empty() && title != "Copy")?;
            let own = around.iter().rev().nth(1).and_then(|block| block.elements().next()).map(Element::text);
            let help = format!("add `title=\"{title}\"` to the fence at {at}");
            return (own.as_ref() != Some(&title)).then(|| (format!("the code title \"{title}\""), help));
        }
        let depth = |chain: &[&Element]| {
            chain.iter().filter(|outer| outer.has_class(kind) || outer.tag == kind).count()
        };
        if depth(&around) >= depth(&self.alignment.pair.page.main.along(path)) {
            return None;
        }
        let directive = |name: &str, text| format!("`<!-- book: {name}{} -->`", quoted(text));
        let is_section = source.has_title && matches!(source.first.kind, Kind::Heading(_));
        // A section runs to the next heading that is as high, or to the end of what it stands in.
        let ends_at_heading = |level| {
            source.next.is_none_or(|next| matches!(next.kind, Kind::Heading(other) if other <= level))
        };
        let bounded = |level| match ends_at_heading(level) {
            true => String::new(),
            false => format!(", and put `<div>` and `</div>` around {lines} to end it there"),
        };
        let level = if let Kind::Heading(level) = source.first.kind { level } else { 6 };
        let name = quoted(
            ["summary-title", "summary", "expanded-panel-header", "callout-title"]
                .into_iter()
                .find_map(text_of),
        );
        Some(match kind {
            "details" if is_section => (
                format!("the collapsed section{name}"),
                format!(
                    "put {} before {at}{}",
                    directive("collapse", text_of("summary-desc")),
                    bounded(level)
                ),
            ),
            "details" => (
                format!("the collapsed part{name}"),
                format!(
                    "put `<details><summary>{}</summary>` and `</details>` around {lines}, with blank lines between",
                    text_of("summary").unwrap_or_default()
                ),
            ),
            "expanded-panel" => {
                let heading = match (is_section, source.has_title) {
                    (true, _) => format!("before {at}"),
                    (_, true) => format!("before {at}, make that line a `######` heading"),
                    _ => format!("and a `######` heading{name} before {at}"),
                };
                (
                    format!("the panel{name}"),
                    format!("put {} {heading}{}", directive("panel", None), bounded(level)),
                )
            }
            "enhancements-section" => (
                "the tinted section".into(),
                format!("put {} before {at}", directive("tinted", text_of("experimental-badge"))),
            ),
            "callout" => {
                let alert = ["tip", "important", "warning", "danger"]
                    .into_iter()
                    .find(|alert| element.has_class(&format!("callout-{alert}")));
                let alert = alert.unwrap_or("note").replace("danger", "caution");
                let title = text_of("callout-title").filter(|title| !title.eq_ignore_ascii_case(&alert));
                let moved = if source.has_title { ", moved from the text" } else { "" };
                let title = title
                    .map_or(String::new(), |title| format!(" and the title line `> **{title}**`{moved}"));
                (
                    format!("the callout{name}"),
                    format!("quote {lines} under `> [!{}]`{title}", alert.to_uppercase()),
                )
            }
            _ => (
                format!("the `{kind}` style of this text"),
                format!("put {} before {at}", directive(kind, None)),
            ),
        })
    }

    fn text(&mut self) {
        let alignment = self.alignment;
        let pair = alignment.pair;
        let footers: HashSet<*const Element> =
            self.footers.iter().map(|&footer| std::ptr::from_ref(footer)).collect();
        let in_footer = |passage: &Passage| {
            pair.page
                .main
                .along(&passage.holder)
                .into_iter()
                .any(|outer| footers.contains(&std::ptr::from_ref(outer)))
        };
        let footer_texts: Vec<String> = self.footers.iter().map(|footer| footer.text()).collect();
        let kept = pair.page.kept_blocks().into_iter().map(|block| block.holds.text.as_str());
        let kept: Vec<Vocabulary> = kept
            .chain(footer_texts.iter().map(String::as_str))
            .take(100)
            .map(|text| Vocabulary::of([text]))
            .collect();
        for hunks in &alignment.changes {
            let (line, page_line) = alignment.lines(&hunks[0]);
            match hunks.iter().find(|(_, added)| !added.is_empty()) {
                Some((_, added)) if in_footer(&pair.found[alignment.page[added.start].passage]) => continue,
                Some(_) => self.lose(
                    "text that only the page has",
                    page_line,
                    format!("write it at {}:{line}, or {WRAP}", self.readme),
                ),
                None => {
                    let passage = &pair.wanted[alignment.readme[hunks[0].0.start].passage];
                    let own = Vocabulary::of([passage.text.as_str()]);
                    if passage.text.len() < 20 || !kept.iter().any(|other| own.share_in(other) >= 0.6) {
                        continue;
                    }
                    let lines = format!("{}:{}-{}", self.readme, passage.line, passage.last_line());
                    let twice = Diagnostic::warning(
                        "would-double",
                        "a build would show this text twice: a block or the footer says it too",
                    );
                    let help =
                        format!("put `<!-- README-ONLY -->` and `<!-- /README-ONLY -->` around {lines}");
                    self.losses.push(twice.at(&pair.page.file, page_line).help(help));
                }
            }
            self.losses.last_mut().into_iter().for_each(|loss| loss.notes.push(alignment.describe(hunks)));
        }
        for change in alignment.changed_code() {
            let message = "a build would replace the page's version of this code block".into();
            let loss = Diagnostic::warning("would-lose", String::new())
                .help("if the page's version is the right one, copy it into the README");
            self.losses.push(Diagnostic {
                message,
                file: change.file,
                line: change.line,
                notes: change.notes,
                ..loss
            });
        }
    }
}
