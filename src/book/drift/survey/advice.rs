//! Words each loss for a reader, with the way to prevent it by hand.

use super::own_parts::OWN_TEXT;
use super::{BoxKind, Loss, PageBox, What};
use crate::book::drift::{Pair, WRAP, word_diff};
use crate::book::format::header::Setting;
use crate::book::format::passages::Kind;
use crate::diagnostic::{Diagnostic, Rule};
use std::ops::RangeInclusive;

impl BoxKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Fold { .. } => "fold",
            Self::Callout(_) => "callout",
            Self::Panel => "panel",
            Self::Tinted => "tinted section",
            Self::Lead => "lead paragraph",
            Self::Tldr => "TL;DR",
        }
    }
}

impl Loss<'_> {
    /// Completes "a build would lose …".
    pub fn name(&self) -> String {
        match &self.what {
            What::Setting(Setting::Title, title) => format!("the tab's title \"{title}\""),
            What::Setting(setting, _) => format!("the page's {}", setting.key()),
            What::Subtitle(text) => format!("the subtitle \"{text}\""),
            What::WebFonts => "these web fonts".into(),
            What::Box(PageBox { kind, title, .. }) => match title {
                Some(title) => format!("the {} \"{title}\"", kind.noun()),
                None => format!("the {}", kind.noun()),
            },
            What::CodeTitle { title, .. } => format!("the code title \"{title}\""),
            What::Anchor { id, .. } => format!("the anchor `#{id}`"),
            What::Icon { icon, .. } => format!("the section icon {icon}"),
            What::AltText { alt, .. } => format!("the alt text \"{alt}\""),
            What::Markup { element, .. } => format!("this <{}>", element.tag),
            What::OwnPart { name, .. } | What::Other(name) => name.clone(),
            What::OwnSentences { .. } => OWN_TEXT.into(),
            What::Wording { .. } => "the page's wording".into(),
            What::Style => "this style sheet".into(),
            What::Script => "this script".into(),
            What::Repeated(_) | What::Addition(_) => "the absence of this text".into(),
        }
    }

    pub fn warning(&self, pair: &Pair<'_>) -> Diagnostic {
        let mut warning = match &self.what {
            What::Repeated(_) => {
                let message = "a build would show this twice: the page has it in another form";
                Diagnostic::warning(Rule::WouldAdd, message).at(pair.readme, self.line)
            }
            What::Addition(_) => {
                let message = "a build would add this to the page";
                Diagnostic::warning(Rule::WouldAdd, message).at(pair.readme, self.line)
            }
            _ => {
                let message = format!("a build would lose {}", self.name());
                Diagnostic::warning(Rule::WouldLose, message).at(&pair.page.file, self.line)
            }
        };
        warning.details = self.details(pair);
        warning.help(self.remedy(pair))
    }

    pub fn details(&self, pair: &Pair<'_>) -> Vec<String> {
        match &self.what {
            What::OwnPart { text, .. } if !text.is_empty() => vec![word_diff::of_texts("", text)],
            What::OwnSentences {
                page_passage,
                range,
            } => {
                let text = &pair.found[*page_passage].text[range.clone()];
                vec![word_diff::of_texts("", text)]
            }
            What::Wording { differences, .. } => differences.clone(),
            What::Repeated(passages) | What::Addition(passages) => {
                vec![format!("\"{}\"", pair.wanted[*passages.start()].excerpt())]
            }
            _ => Vec::new(),
        }
    }

    pub fn remedy(&self, pair: &Pair<'_>) -> String {
        let at = |passage: usize| start_of(pair, passage);
        let on = |line: usize| pair.in_readme(&(line..=line));
        match &self.what {
            What::Setting(setting, _) => format!("set `{}` under [book]", setting.key()),
            What::Subtitle(_) => "set `subtitle` under [book]".into(),
            What::WebFonts => "set `web_fonts = true` under [book]".into(),
            What::Box(page_box) => box_remedy(page_box, pair),
            What::CodeTitle { passage, title } => {
                format!("add `title=\"{title}\"` to the fence at {}", at(*passage))
            }
            What::Anchor { passage, id } => {
                format!("add `<a id=\"{id}\"></a>` to {}", at(*passage))
            }
            What::Icon { passage, .. } => format!("start the heading at {} with it", at(*passage)),
            What::AltText { picture, .. } => {
                format!("give it to the picture at {}", on(picture.line))
            }
            What::Markup { passage, .. } => format!("mark the same words at {}", at(*passage)),
            What::OwnPart { .. } | What::OwnSentences { .. } | What::Other(_) => WRAP.into(),
            What::Wording { readme_line, .. } => {
                format!(
                    "if {{+it+}} is the right one, copy it to {}",
                    on(*readme_line)
                )
            }
            What::Style => "the theme replaces it; move the rules that you still need \
                            to a file named by `[book] css`"
                .into(),
            What::Script => {
                format!("the theme has copy buttons and contents; if it does more, {WRAP}")
            }
            What::Repeated(passages) | What::Addition(passages) => format!(
                "to leave it out, put `<!-- README-ONLY -->` and `<!-- /README-ONLY -->` around {}",
                pair.in_readme(&lines_of(pair, passages))
            ),
        }
    }
}

/// With the fences of a code block.
fn lines_of(pair: &Pair<'_>, passages: &RangeInclusive<usize>) -> RangeInclusive<usize> {
    let first = &pair.wanted[*passages.start()];
    let last = &pair.wanted[*passages.end()];
    let start = first.line - usize::from(first.kind == Kind::Code && first.line > 1);
    start..=last.last_line() + usize::from(last.kind == Kind::Code)
}

fn start_of(pair: &Pair<'_>, passage: usize) -> String {
    let line = *lines_of(pair, &(passage..=passage)).start();
    pair.in_readme(&(line..=line))
}

fn box_remedy(page_box: &PageBox, pair: &Pair<'_>) -> String {
    let first = *page_box.passages.start();
    let start = start_of(pair, first);
    let lines = pair.in_readme(&lines_of(pair, &page_box.passages));
    let directive = |name: &str| match &page_box.description {
        Some(text) => format!("put `<!-- book: {name} \"{text}\" -->` before {start}"),
        None => format!("put `<!-- book: {name} -->` before {start}"),
    };
    let has_heading = pair.wanted[first].is_heading();
    match page_box.kind {
        BoxKind::Fold { .. } if has_heading => directive("collapse"),
        BoxKind::Fold { .. } => format!("put `<details>` and `</details>` around {lines}"),
        BoxKind::Callout(alert) => {
            format!("quote {lines} under `> [!{}]`", alert.unwrap_or("NOTE"))
        }
        BoxKind::Panel if has_heading => directive("panel"),
        BoxKind::Panel => format!("{}, and a heading after it", directive("panel")),
        BoxKind::Tinted => directive("tinted"),
        BoxKind::Lead => directive("lead"),
        BoxKind::Tldr => directive("tldr"),
    }
}
