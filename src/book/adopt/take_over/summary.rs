//! Keeps count of what an adoption carried over, and lists what it could not.

use crate::book::adopt::trial::Compared;
use crate::book::dom::blocks::Block;
use crate::book::dom::collapsed;
use crate::book::drift::Pair;
use crate::book::drift::survey::{self, Loss, What};
use crate::diagnostic::{count, shown};

#[derive(Clone, Default)]
pub struct Summary {
    /// A noun for each thing that an edit to the README keeps.
    carried: Vec<&'static str>,
    /// The keys that were set.
    pub settings: Vec<&'static str>,
    /// The labels of the blocks that were made.
    pub new_blocks: Vec<String>,
    /// What was marked README-ONLY.
    pub(super) hidden_text: Vec<String>,
    /// One line for each, as are the following.
    pub not_carried: Vec<String>,
    pub other_wording: Vec<String>,
    pub additions: Vec<String>,
    pub frozen: Vec<String>,
}

impl Summary {
    pub(super) fn count(&mut self, loss: &Loss<'_>, pair: &Pair<'_>) {
        let noun = match &loss.what {
            What::Setting(setting, _) => return self.settings.push(setting.key()),
            What::Subtitle(_) => return self.settings.push("subtitle"),
            What::WebFonts => return self.settings.push("web_fonts"),
            What::Repeated(passages) => {
                let hidden = pair.wanted[passages.clone()].iter();
                return self.hidden_text.extend(hidden.map(|own| own.text.clone()));
            }
            What::Box(page_box) => page_box.kind.noun(),
            What::CodeTitle { .. } => "code title",
            What::Anchor { .. } => "anchor",
            What::Icon { .. } => "section icon",
            What::AltText { .. } => "alt text",
            What::Markup { element, .. } if element.tag == "a" => "link",
            _ => "marked phrase",
        };
        self.carried.push(noun);
    }

    /// Such as "2 folds" and "1 callout".
    pub fn carried(&self) -> Vec<String> {
        let mut nouns = self.carried.clone();
        nouns.sort_unstable();
        let groups = nouns.chunk_by(|a, b| a == b);
        groups.map(|same| count(same.len(), same[0])).collect()
    }

    pub fn hides_text(&self) -> bool {
        !self.hidden_text.is_empty()
    }

    pub(super) fn add_what_is_left(&mut self, after: &Compared<'_>) {
        let pair = after.pair();
        let readme = shown(pair.readme);
        for loss in survey::losses(&pair, &after.head()) {
            let line = loss.line;
            match &loss.what {
                What::Wording {
                    readme_line,
                    differences,
                } => {
                    for difference in differences {
                        // Each change in a code block comes with its own line.
                        let entry = match difference.strip_prefix("line ") {
                            Some(numbered) if starts_with_line_number(numbered) => {
                                format!("{readme}:{numbered}")
                            }
                            _ => format!("{readme}:{readme_line}: {difference}"),
                        };
                        self.other_wording.push(entry);
                    }
                }
                What::Repeated(_) | What::Addition(_) => {
                    let start = loss.details(&pair).concat();
                    self.additions.push(format!("{readme}:{line}: {start}"));
                }
                What::Style => self.not_carried.push(format!(
                    "line {line}: a style sheet (to keep some of its rules, set `css` under [book])"
                )),
                What::Script => self.not_carried.push(format!(
                    "line {line}: a script (to keep it, copy it into an HTML-ONLY block)"
                )),
                _ => self
                    .not_carried
                    .push(format!("line {line}: {}", loss.name())),
            }
        }
        for block in pair.page.kept_blocks() {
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

fn starts_with_line_number(text: &str) -> bool {
    text.split_once(": ")
        .is_some_and(|(number, _)| number.parse::<usize>().is_ok())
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
