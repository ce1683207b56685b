//! Keeps count of what an adoption carried over, and lists what it could not.

use crate::book::adopt::trial::Compared;
use crate::book::dom::blocks::Block;
use crate::book::dom::collapsed;
use crate::book::drift::Comparison;
use crate::book::drift::survey::{self, What};
use crate::diagnostic::{count, shown};
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Summary {
    /// How many of each thing an edit to the README keeps, by its noun.
    carried: BTreeMap<&'static str, usize>,
    /// The keys that were set.
    pub settings: Vec<&'static str>,
    /// The labels of the blocks that were made.
    pub new_blocks: Vec<String>,
    /// The text of the passages that were marked README-ONLY.
    pub(super) hidden_text: Vec<String>,
    /// This list and those below it hold lines to print.
    pub not_carried: Vec<String>,
    pub other_wording: Vec<String>,
    pub additions: Vec<String>,
    pub frozen: Vec<String>,
}

impl Summary {
    pub(super) fn count(&mut self, what: &What, comparison: &Comparison<'_>) {
        let noun = match what {
            What::Setting(setting, _) => return self.settings.push(setting.key()),
            What::Subtitle(_) => return self.settings.push("subtitle"),
            What::WebFonts => return self.settings.push("web_fonts"),
            What::Repeated(passages) => {
                for passage in &comparison.readme.passages[passages.clone()] {
                    self.hidden_text.push(passage.text.clone());
                }
                return;
            }
            What::Break { .. } => "paragraph break",
            What::Heading { .. } => "heading",
            What::Unlisted { .. } => "unlisted section",
            What::Box(page_box) => page_box.kind.component().noun,
            What::CodeTitle { .. } => "code title",
            What::Anchor { .. } => "anchor",
            What::Icon { .. } => "section icon",
            What::AltText { .. } => "alt text",
            What::Markup { in_page, .. } if comparison.page.tree.get(*in_page).tag == "a" => "link",
            _ => "marked phrase",
        };
        *self.carried.entry(noun).or_default() += 1;
    }

    /// This gives phrases such as "2 folds" and "1 callout".
    pub fn carried(&self) -> Vec<String> {
        let counts = self.carried.iter();
        counts.map(|(noun, &number)| count(number, noun)).collect()
    }

    pub fn hides_text(&self) -> bool {
        !self.hidden_text.is_empty()
    }

    pub(super) fn add_what_is_left(&mut self, after: &Compared<'_>) {
        let comparison = after.comparison();
        let readme = shown(comparison.readme_file);
        for loss in survey::losses(&comparison, &after.head()) {
            let detail = loss.detail(&comparison).unwrap_or_default();
            let name = match &loss.what {
                What::Wording { readme_line, .. } => {
                    self.other_wording
                        .push(format!("{readme}:{readme_line}: {detail}"));
                    continue;
                }
                What::Repeated(_) | What::Addition(_) => {
                    self.additions
                        .push(format!("{readme}:{}: {detail}", loss.line));
                    continue;
                }
                What::Style => {
                    "a style sheet (to keep some of its rules, set `css` under [book])".into()
                }
                What::Script => "a script (to keep it, copy it into an HTML-ONLY block)".into(),
                _ => loss.name(&comparison),
            };
            self.not_carried.push(format!("{}: {name}", loss.lines()));
        }
        for block in comparison.stored.kept_blocks() {
            if let Some(part) = frozen_part(block) {
                self.frozen.push(format!(
                    "The block \"{}\" freezes {part}, which a build can keep current: \
                     deleting the block is enough.",
                    block.label
                ));
            }
        }
    }
}

fn frozen_part(block: &Block) -> Option<&'static str> {
    let holds = &block.holds;
    let words = collapsed(&holds.text);
    let is_within_page = |(url, _): &(String, usize)| url.starts_with('#');
    let is_contents = holds.urls.len() > 1 && holds.urls.iter().all(is_within_page);
    if holds.contents || (is_contents && block.html.contains("<nav")) {
        return Some("the contents");
    }
    (holds.title.as_ref() == Some(&words) || holds.tab_title).then_some("the title")
}
