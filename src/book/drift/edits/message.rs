//! Words a build's refusal of one edit: what was changed, and how to make it last.

use super::{Action, Edit};
use crate::book::align::common_prefix;
use crate::book::drift::Comparison;
use crate::book::format::passage::{Kind, Outline, excerpt_of};
use crate::diagnostic::{Diagnostic, Rule, shown};

const MARKERS: &str = "`<!-- HTML-ONLY: label -->` and `<!-- /HTML-ONLY -->`";

/// Formats 1 and 2 are blind to some differences.
pub const UNCLEAR: &str = "the README and the page differ here, and the record that an earlier \
                           release left cannot tell which was edited";

impl Edit<'_> {
    /// `next_frame` is what a build would put around the article.
    pub fn refusal(&self, comparison: &Comparison<'_>, next_frame: &Outline<'_>) -> Diagnostic {
        let (remedy, build) = (self.remedy(comparison), comparison.build);
        let force = match self.action {
            Action::Typed => "drops it",
            Action::Deleted | Action::Moved => "undoes the edit",
            Action::Unclear => "takes the README's version",
        };
        let (line, what) = self
            .change_to_program(next_frame)
            .unwrap_or_else(|| (self.line, self.subject()));
        Diagnostic::error(Rule::PageEdited, self.message())
            .at(&comparison.stored.file, line)
            .detail(what)
            .help(format!(
                "{remedy}; `{build} --force` {force}, after a backup"
            ))
    }

    fn message(&self) -> &'static str {
        match (self.action, self.passage.kind) {
            (Action::Typed, Kind::Block) => {
                "this HTML-ONLY block comes from the README, but was edited in the page"
            }
            (Action::Typed, Kind::EditedDrawing) => {
                "this diagram or formula was edited in the page, and a build would lose that"
            }
            (Action::Typed, _) => {
                "this was typed into the page outside an HTML-ONLY block, and a build would lose it"
            }
            (Action::Deleted, _) => "this was deleted in the page, and a build would bring it back",
            (Action::Moved, _) => "this was moved in the page, and a build would move it back",
            (Action::Unclear, _) => UNCLEAR,
        }
    }

    fn subject(&self) -> String {
        let element = self.outline.holder(self.passage);
        if self.passage.is_tag() && !self.passage.children.is_empty() {
            return "text with no <p> around it".into();
        }
        let mut attributes = Vec::new();
        if self.action == Action::Deleted && self.passage.is_start_tag() {
            for (name, value) in &element.attributes {
                // These are part of the text, which has its own comparison.
                if !["href", "src", "alt", "title"].contains(&&**name) {
                    attributes.push(format!("{name}=\"{value}\""));
                }
            }
        }
        if attributes.is_empty() {
            return format!("\"{}\"", self.outline.excerpt(self.passage));
        }
        format!("{} in <{}>", attributes.join(" "), element.tag)
    }

    /// The theme's style and script are long, so this finds the line where one first differs.
    fn change_to_program(&self, next_frame: &Outline<'_>) -> Option<(usize, String)> {
        let typed = self.passage;
        if self.action != Action::Typed || typed.kind != Kind::Program {
            return None;
        }
        let programs = next_frame.passages.iter();
        let programs = programs.filter(|passage| passage.kind == Kind::Program);
        let same = programs.map(|program| common_prefix(&program.text, &typed.text));
        let offset = same.max().filter(|&offset| offset > 0)?;
        let start = typed.text[..offset]
            .rfind([' ', '}', ';'])
            .map_or(0, |at| at + 1);
        let rest = typed.text.get(start..).filter(|rest| !rest.is_empty())?;
        Some((
            typed.line_at(offset + 1),
            format!("\"{}\"", excerpt_of(rest)),
        ))
    }

    fn remedy(&self, comparison: &Comparison<'_>) -> String {
        let (readme, sync) = (shown(comparison.readme_file), comparison.sync_command());
        let element = self.outline.holder(self.passage);
        let is_in = |tag: &str| element.ancestors().any(|outer| outer.tag == tag);
        let wrap = format!("wrap what you added in {MARKERS}");
        match (self.action, self.passage.kind) {
            (Action::Unclear, _) => "make the two say the same".into(),
            (_, Kind::Block) => format!("make the same edit in {readme}"),
            (_, Kind::EditedDrawing) => {
                format!("make the edit in its source in {readme}, and undo it in the page")
            }
            (Action::Typed, _) if self.is_article_text => {
                format!("run `{sync}` to move it to {readme}, or wrap it in {MARKERS}")
            }
            _ if self.is_article_text => format!("run `{sync}` to make the same edit in {readme}"),
            (Action::Typed, _) if is_in("style") => format!(
                "move your rules to the file that `[book] css` names, \
                 or to a <style> between {MARKERS}"
            ),
            (Action::Typed, _) if is_in("title") => {
                format!("set `[book] title` or `title` in the front matter, or {wrap}")
            }
            (Action::Typed, _) if is_in("head") => {
                format!("move it to the file that `[book] head` names, or {wrap}")
            }
            (Action::Typed, Kind::ThemeWords) => {
                format!("give it a title in {readme}, or replace the word under `[book.words]`")
            }
            (Action::Typed, Kind::Navigation) => {
                format!("the contents follow the headings, so edit those in {readme}, or {wrap}")
            }
            (Action::Typed, Kind::Tag | Kind::DerivedTag) if is_in("main") => {
                format!("undo it, or write this passage in {readme} as HTML, between {MARKERS}")
            }
            (Action::Typed, _) if is_in("main") => format!("move it to {readme}, or {wrap}"),
            (Action::Typed, _) => format!("make the change in the theme, or {wrap}"),
            _ => format!("make the change in {readme} or in the theme, or undo it"),
        }
    }
}
