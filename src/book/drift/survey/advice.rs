//! Describes each loss to a reader, with the way to prevent it by hand.

use super::own_parts::OWN_TEXT;
use super::{BoxKind, Loss, PageBox, What};
use crate::book::components::{Component, callout, opening, section};
use crate::book::drift::{Comparison, WRAP, word_diff};
use crate::book::format::header::Setting;
use crate::book::format::passage::Kind;
use crate::book::render::contents::UNLISTED;
use crate::diagnostic::{Diagnostic, Rule, shown};
use std::ops::RangeInclusive;

impl BoxKind {
    pub fn component(self) -> &'static Component {
        match self {
            Self::Fold { .. } => &section::FOLD,
            Self::Callout(_) => &callout::CALLOUT,
            Self::Panel => &section::PANEL,
            Self::Tinted => &section::TINTED,
            Self::Lead => &opening::LEAD,
            Self::Tldr => &opening::TLDR,
        }
    }
}

impl Loss {
    /// Completes "a build would lose …".
    pub fn name(&self, comparison: &Comparison<'_>) -> String {
        let excerpt = |passage: &usize| comparison.readme[*passage].excerpt();
        match &self.what {
            What::Setting(Setting::Title, title) => format!("the tab's title \"{title}\""),
            What::Setting(setting, _) => format!("the page's {}", setting.key()),
            What::Subtitle(text) => format!("the subtitle \"{text}\""),
            What::WebFonts => "these web fonts".into(),
            What::Break { .. } => "the break before this paragraph".into(),
            What::Heading { passage, .. } => format!("the heading \"{}\"", excerpt(passage)),
            What::Unlisted { passage } => {
                format!("contents that leave out \"{}\"", excerpt(passage))
            }
            What::Box(PageBox { kind, title, .. }) => match title {
                Some(title) => format!("the {} \"{title}\"", kind.component().noun),
                None => format!("the {}", kind.component().noun),
            },
            What::CodeTitle { title, .. } => format!("the code title \"{title}\""),
            What::Anchor { id, .. } => format!("the anchor `#{id}`"),
            What::Icon { icon, .. } => format!("the section icon {icon}"),
            What::AltText { alt, .. } => format!("the alt text \"{alt}\""),
            What::Markup { in_page, .. } => {
                format!("this <{}>", comparison.page.tree.get(*in_page).tag)
            }
            What::OwnPart { name, .. } | What::Form(name) | What::Other(name) => name.clone(),
            What::OwnSentences { .. } => OWN_TEXT.into(),
            What::Wording { .. } => "the page's wording".into(),
            What::Style => "this style sheet".into(),
            What::Script => "this script".into(),
            What::Repeated(passages) | What::Addition(passages) => {
                format!("the absence of \"{}\"", excerpt(passages.start()))
            }
        }
    }

    /// This gives `line 3`, or `lines 3, 8, 21`.
    pub fn lines(&self) -> String {
        if self.later_lines.is_empty() {
            return format!("line {}", self.line);
        }
        let later = Vec::from_iter(self.later_lines.iter().map(usize::to_string));
        format!("lines {}, {}", self.line, later.join(", "))
    }

    pub fn warning(&self, comparison: &Comparison<'_>) -> Diagnostic {
        let would_add = |message| {
            Diagnostic::warning(Rule::WouldAdd, message).at(comparison.readme_file, self.line)
        };
        let mut warning = match &self.what {
            What::Repeated(_) => {
                would_add("a build would show this twice: the page has it in another form")
            }
            What::Addition(_) => would_add("a build would add this to the page"),
            _ => {
                let message = format!("a build would lose {}", self.name(comparison));
                Diagnostic::warning(Rule::WouldLose, message).at(&comparison.stored.file, self.line)
            }
        };
        warning.details.extend(self.detail(comparison));
        warning.help(self.remedy(comparison))
    }

    pub fn detail(&self, comparison: &Comparison<'_>) -> Option<String> {
        Some(match &self.what {
            What::OwnPart { text, .. } if !text.is_empty() => word_diff::of_texts("", text),
            What::OwnSentences {
                page_passage,
                range,
            } => word_diff::of_texts("", &comparison.page[*page_passage].text[range.clone()]),
            What::Wording { difference, .. } => difference.clone(),
            What::Repeated(passages) | What::Addition(passages) => {
                format!("\"{}\"", comparison.readme[*passages.start()].excerpt())
            }
            _ if !self.later_lines.is_empty() => format!("on {}", self.lines()),
            _ => return None,
        })
    }

    fn remedy(&self, comparison: &Comparison<'_>) -> String {
        let at = |passage: &usize| start_of(comparison, *passage);
        let on = |line: usize| comparison.in_readme(&(line..=line));
        match &self.what {
            What::Setting(setting, _) => format!("set `{}` under [book]", setting.key()),
            What::Subtitle(_) => "set `subtitle` under [book]".into(),
            What::WebFonts => "set `web_fonts = true` under [book]".into(),
            What::Break { passage, offset } => {
                let line = comparison.readme[*passage].line_at(*offset);
                format!("start a new paragraph at {}", on(line))
            }
            What::Heading { passage, level } => {
                format!(
                    "start {} with `{}`",
                    at(passage),
                    "#".repeat((*level).into())
                )
            }
            What::Unlisted { passage } => {
                format!(
                    "end the heading at {} with `<!-- book: {UNLISTED} -->`",
                    at(passage)
                )
            }
            What::Box(page_box) => box_remedy(page_box, comparison),
            What::CodeTitle { passage, title } => {
                format!("add `title=\"{title}\"` to the fence at {}", at(passage))
            }
            What::Anchor { passage, id } => {
                format!("add `<a id=\"{id}\"></a>` to {}", at(passage))
            }
            What::Icon { passage, .. } => format!("start the heading at {} with it", at(passage)),
            What::AltText { in_readme, .. } => {
                let picture = comparison.readme.tree.get(*in_readme);
                format!("give it to the picture at {}", on(picture.line))
            }
            What::Markup { passage, .. } => format!("mark the same words at {}", at(passage)),
            What::OwnPart { .. } | What::OwnSentences { .. } | What::Other(_) => WRAP.into(),
            What::Wording { readme_line, .. } => {
                format!(
                    "if {{+it+}} is the right one, copy it to {}",
                    on(*readme_line)
                )
            }
            What::Form(_) => format!(
                "to keep it, edit {} to match",
                shown(comparison.readme_file)
            ),
            What::Style => "the theme replaces it; move the rules that you still need \
                            to a file named by `[book] css`"
                .into(),
            What::Script => {
                format!("the theme has copy buttons and contents; if it does more, {WRAP}")
            }
            What::Repeated(passages) | What::Addition(passages) => format!(
                "to leave it out, put `<!-- README-ONLY -->` and `<!-- /README-ONLY -->` around {}",
                comparison.in_readme(&lines_of(comparison, passages))
            ),
        }
    }
}

/// The README's lines for these passages, with the fences of a code block.
fn lines_of(
    comparison: &Comparison<'_>,
    passages: &RangeInclusive<usize>,
) -> RangeInclusive<usize> {
    let first = &comparison.readme[*passages.start()];
    let last = &comparison.readme[*passages.end()];
    let start = first.line - usize::from(first.kind == Kind::Code && first.line > 1);
    start..=last.last_line() + usize::from(last.kind == Kind::Code)
}

fn start_of(comparison: &Comparison<'_>, passage: usize) -> String {
    let line = *lines_of(comparison, &(passage..=passage)).start();
    comparison.in_readme(&(line..=line))
}

fn box_remedy(page_box: &PageBox, comparison: &Comparison<'_>) -> String {
    let first = *page_box.passages.start();
    let lines = comparison.in_readme(&lines_of(comparison, &page_box.passages));
    let component = page_box.kind.component();
    let comment = component.comment(page_box.description.as_deref());
    let start = start_of(comparison, first);
    let directive = format!("put `{}` before {start}", comment.unwrap_or_default());
    let has_heading = comparison.readme[first].is_heading();
    match page_box.kind {
        BoxKind::Callout(alert) => {
            format!("quote {lines} under `> [!{}]`", alert.unwrap_or("NOTE"))
        }
        BoxKind::Fold { .. } if !has_heading => {
            format!("put `<details>` and `</details>` around {lines}")
        }
        BoxKind::Panel if !has_heading => format!("{directive}, and a heading after it"),
        _ => directive,
    }
}
