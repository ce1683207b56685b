//! Finds the boxes and titles of a hand-kept page, and says how its README can ask for each.

use super::hand_kept::Alignment;
use crate::book::dom::{Element, collapsed};
use crate::book::format::passages::{Kind, Passage};
use std::ops::RangeInclusive;

const KINDS: [&str; 7] = [
    "details",
    "expanded-panel",
    "enhancements-section",
    "callout",
    "code-block",
    "tldr",
    "lead",
];

pub struct Lost {
    pub what: String,
    pub line: usize,
    pub help: String,
}

/// An element of the page, with the README's passages that it shows.
struct Component<'a> {
    element: &'a Element,
    path: &'a [usize],
    first: usize,
    last: usize,
    /// Whether its own title is the first of them.
    has_title: bool,
}

fn is(element: &Element, kind: &str) -> bool {
    element.tag == kind || element.has_class(kind)
}

/// A code block starts and ends with a fence.
pub fn lines_of(first: &Passage, last: &Passage) -> RangeInclusive<usize> {
    let fence = |passage: &Passage| usize::from(passage.kind == Kind::Code);
    first.line.saturating_sub(fence(first))..=last.last_line() + fence(last)
}

pub fn lost(alignment: &Alignment<'_>) -> Vec<Lost> {
    let pair = alignment.pair;
    let mut components = std::collections::BTreeMap::new();
    for &(old, new) in &alignment.common {
        let (own, passage) = (
            alignment.readme[old].passage,
            &pair.found[alignment.page[new].passage],
        );
        for (depth, element) in pair
            .page
            .main
            .along(&passage.holder)
            .into_iter()
            .enumerate()
        {
            if KINDS.iter().any(|kind| is(element, kind)) {
                let (path, has_title) = (
                    &passage.holder[..depth],
                    matches!(passage.kind, Kind::Title | Kind::Heading(_)),
                );
                components
                    .entry(path)
                    .or_insert(Component {
                        element,
                        path,
                        first: own,
                        last: own,
                        has_title,
                    })
                    .last = own;
            }
        }
    }
    let advised = components.values().filter_map(|component| {
        let (what, help) = component.advice(alignment)?;
        Some(Lost {
            what,
            line: component.element.line,
            help,
        })
    });
    advised.collect()
}

fn quoted(text: Option<String>) -> String {
    text.map_or(String::new(), |text| format!(" \"{text}\""))
}

fn directive(name: &str, text: Option<String>) -> String {
    format!("`<!-- book: {name}{} -->`", quoted(text))
}

impl Component<'_> {
    fn text_of(&self, kind: &str) -> Option<String> {
        let mut inner = self
            .element
            .at(&self.element.find(&|inner| is(inner, kind))?)?
            .clone();
        inner.children.retain(|child| !child.is("button"));
        Some(collapsed(&inner.text())).filter(|text| !text.is_empty())
    }

    /// What it is and how to get it, unless the README has it already.
    fn advice(&self, alignment: &Alignment<'_>) -> Option<(String, String)> {
        let pair = alignment.pair;
        let kind = KINDS.into_iter().find(|kind| is(self.element, kind))?;
        let first = &pair.wanted[self.first];
        let lines = lines_of(first, &pair.wanted[self.last]);
        let (at, lines) = (
            pair.in_readme(&(*lines.start()..=*lines.start())),
            pair.in_readme(&lines),
        );
        let around = pair.article.along(&first.holder);
        if kind == "code-block" {
            let title = self.text_of("code-block-header")?;
            let own = around
                .iter()
                .rev()
                .nth(1)
                .and_then(|block| block.elements().next())
                .map(Element::text);
            let help = format!("add `title=\"{title}\"` to the fence at {at}");
            return (own.as_ref() != Some(&title))
                .then(|| (format!("the code title \"{title}\""), help));
        }
        let depth = |chain: &[&Element]| chain.iter().filter(|outer| is(outer, kind)).count();
        if depth(&around) >= depth(&pair.page.main.along(self.path)) {
            return None;
        }
        let level = match first.kind {
            Kind::Heading(level) if self.has_title => Some(level),
            _ => None,
        };
        // A section runs to the next heading that is as high, or to the end of what it stands in.
        let next = pair.wanted[self.last + 1..]
            .iter()
            .find(|next| next.is_content() && !next.text.is_empty());
        let ending = match next.map(|next| next.kind) {
            Some(Kind::Heading(other)) if other <= level.unwrap_or(6) => String::new(),
            Some(_) => format!(", and put `<div>` and `</div>` around {lines} to end it there"),
            None => String::new(),
        };
        let title = [
            "summary-title",
            "summary",
            "expanded-panel-header",
            "callout-title",
        ]
        .into_iter()
        .find_map(|kind| self.text_of(kind));
        let name = quoted(title.clone());
        Some(match kind {
            "details" if level.is_some() => {
                let collapse = directive("collapse", self.text_of("summary-desc"));
                (
                    format!("the collapsed section{name}"),
                    format!("put {collapse} before {at}{ending}"),
                )
            }
            "details" => {
                let opening = format!("<details><summary>{}</summary>", title.unwrap_or_default());
                (
                    format!("the collapsed part{name}"),
                    format!(
                        "put `{opening}` and `</details>` around {lines}, with blank lines between"
                    ),
                )
            }
            "expanded-panel" => {
                let place = match (level, self.has_title) {
                    (Some(_), _) => format!("before {at}"),
                    (_, true) => format!("before {at}, make that line a `######` heading"),
                    _ => format!("and a `######` heading{name} before {at}"),
                };
                (
                    format!("the panel{name}"),
                    format!("put {} {place}{ending}", directive("panel", None)),
                )
            }
            "enhancements-section" => {
                let tinted = directive("tinted", self.text_of("experimental-badge"));
                (
                    "the tinted section".into(),
                    format!("put {tinted} before {at}"),
                )
            }
            "callout" => (
                format!("the callout{name}"),
                self.callout_advice(&lines, title),
            ),
            _ => (
                format!("the `{kind}` style of this text"),
                format!("put {} before {at}", directive(kind, None)),
            ),
        })
    }

    fn callout_advice(&self, lines: &str, title: Option<String>) -> String {
        let alerts = ["tip", "important", "warning", "danger"];
        let alert = alerts
            .into_iter()
            .find(|alert| self.element.has_class(&format!("callout-{alert}")));
        let alert = alert.unwrap_or("note").replace("danger", "caution");
        let moved = if self.has_title {
            ", moved from the text"
        } else {
            ""
        };
        let title = title.filter(|title| !title.eq_ignore_ascii_case(&alert));
        let title = title.map_or(String::new(), |title| {
            format!(" and the title line `> **{title}**`{moved}")
        });
        format!("quote {lines} under `> [!{}]`{title}", alert.to_uppercase())
    }
}
