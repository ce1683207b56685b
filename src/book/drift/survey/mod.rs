//! Lists what a build would change in a page that is kept by hand.
//!
//! `build` turns each [`Loss`] into a warning, and `adopt` turns it into an edit or lists it. The
//! page is read by what its elements mean, so it need not look like one of ours.
//!
//! Nothing should change unlisted. So a passage that the README has too is compared in its
//! `wording`, its `inline` markup and its `form`, and any other is one of the page's `own_parts`.

mod advice;
mod anchors;
mod boxes;
mod form;
mod head;
mod inline;
mod own_parts;
#[cfg(test)]
mod tests;
mod wording;

pub use super::hand_kept::words::is_stock_title;
pub use crate::book::keep::meaning::BoxKind;
pub use boxes::PageBox;
pub use head::Head;
pub use inline::markup_tag;

use super::Comparison;
use super::hand_kept::HandKept;
use super::hand_kept::words::is_cell;
use crate::book::align::Change;
use crate::book::dom::{Element, ElementId};
use crate::book::format::header::Setting;
use crate::book::format::passage::{Kind, Outline, Passage};
use crate::book::keep::Page;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::{Range, RangeInclusive};

pub struct Loss {
    /// The line in the page. For what only the README has, it is the line there.
    pub line: usize,
    /// The other lines that have the same loss, if it is one that no edit prevents.
    pub later_lines: Vec<usize>,
    /// The byte in the page at which its element starts, since a page may have only one line.
    pub offset: usize,
    pub what: What,
}

/// Each `passage` is an index into the README's passages.
pub enum What {
    Setting(Setting, String),
    Subtitle(String),
    WebFonts,
    /// The page starts a new paragraph at this offset in the passage's text.
    Break {
        passage: usize,
        offset: usize,
    },
    /// The page has this paragraph as a heading.
    Heading {
        passage: usize,
        level: u8,
    },
    /// The page's own contents leave this heading out.
    Unlisted {
        passage: usize,
    },
    Box(PageBox),
    CodeTitle {
        passage: usize,
        title: String,
    },
    Anchor {
        passage: usize,
        id: String,
    },
    Icon {
        passage: usize,
        icon: String,
    },
    AltText {
        in_readme: ElementId,
        alt: String,
    },
    /// The page has emphasis, code or a link around these bytes of the passage's text.
    Markup {
        passage: usize,
        range: Range<usize>,
        in_page: ElementId,
    },
    /// Only the page has this, and a block can hold it.
    OwnPart {
        name: String,
        text: String,
        bytes: Range<usize>,
        /// The element that it stands in.
        parent: ElementId,
    },
    /// Only the page has these sentences, which are bytes of the text of one of its passages.
    OwnSentences {
        page_passage: usize,
        range: Range<usize>,
    },
    /// The two files say different things here.
    Wording {
        readme_line: usize,
        difference: String,
    },
    Style,
    Script,
    /// The page presents the README's words in another way, which this names.
    Form(String),
    /// The page has something else that `adopt` does not keep, which this names.
    Other(String),
    /// The page has these passages of the README in another form: as contents, or in a block.
    Repeated(RangeInclusive<usize>),
    /// The page leaves these passages of the README out.
    Addition(RangeInclusive<usize>),
}

impl Loss {
    fn at(element: &Element, what: What) -> Self {
        Self {
            offset: element.span.start(),
            ..Self::on_line(element.line, what)
        }
    }

    fn in_passage(outline: &Outline<'_>, passage: &Passage, what: What) -> Self {
        Self {
            line: passage.line,
            ..Self::at(&outline.holder(passage), what)
        }
    }

    fn on_line(line: usize, what: What) -> Self {
        Self {
            line,
            later_lines: Vec::new(),
            offset: 0,
            what,
        }
    }
}

/// The losses are in the page's order, and what only the README has comes last.
pub fn losses(comparison: &Comparison<'_>, new_head: &Head<'_>) -> Vec<Loss> {
    let mut survey = Survey::new(comparison);
    let mut losses = head::losses(comparison.stored, new_head);
    losses.extend(boxes::losses(&mut survey));
    losses.extend(anchors::losses(&survey));
    losses.extend(inline::losses(&survey));
    losses.extend(form::losses(&survey));
    losses.extend(wording::losses(&survey));
    losses.extend(own_parts::losses(&survey));
    losses.sort_by_key(|loss| (loss.line, loss.offset));
    let mut losses = without_repeats(losses);
    losses.extend(wording::only_in_readme(&survey));
    losses
}

fn without_repeats(losses: Vec<Loss>) -> Vec<Loss> {
    let mut kept: Vec<Loss> = Vec::new();
    let mut first_by_name = HashMap::new();
    for loss in losses {
        let mut index = kept.len();
        if let What::Form(name) | What::Other(name) = &loss.what {
            index = *first_by_name.entry(name.clone()).or_insert(index);
        }
        match kept.get_mut(index) {
            None => kept.push(loss),
            Some(first) if first.later_lines.last().unwrap_or(&first.line) == &loss.line => {}
            Some(first) => first.later_lines.push(loss.line),
        }
    }
    kept
}

/// What the parts of a survey share.
struct Survey<'a> {
    stored: &'a Page,
    readme: &'a Outline<'a>,
    page: &'a Outline<'a>,
    compared: HandKept<'a>,
    /// The README's version of each passage of the page that has one.
    counterparts: BTreeMap<usize, usize>,
    /// Those of the page's passages whose counterpart stands in another place.
    moved: HashSet<usize>,
    /// The page's passages that are the title of a box or of code.
    titles: HashSet<usize>,
}

impl<'a> Survey<'a> {
    fn new(comparison: &'a Comparison<'a>) -> Self {
        let compared = HandKept::new(comparison);
        let mut counterparts = BTreeMap::new();
        let mut moved = HashSet::new();
        for link in &compared.correspondence.links {
            match link.change {
                Change::Edited { readme, page } if is_replaced(&compared, readme, page) => {}
                Change::Same { readme, page } | Change::Edited { readme, page } => {
                    counterparts.insert(page, readme);
                }
                Change::Moved { readme, page } => {
                    counterparts.insert(page, readme);
                    moved.insert(page);
                }
                Change::Added { .. } | Change::Removed { .. } => {}
            }
        }
        Self {
            stored: comparison.stored,
            readme: &comparison.readme,
            page: &comparison.page,
            compared,
            counterparts,
            moved,
            titles: HashSet::new(),
        }
    }

    fn counterpart(&self, page: usize) -> Option<usize> {
        self.counterparts.get(&page).copied()
    }

    /// Whether the README has this passage of the page, perhaps as part of a longer one.
    fn is_in_readme(&self, page: usize) -> bool {
        self.counterpart(page).is_some() || self.compared.page_words.common_share(page) >= 0.5
    }

    /// Whether the page has this passage of the README, perhaps as part of a longer one.
    fn is_in_page(&self, readme: usize) -> bool {
        let in_page = self.compared.correspondence.in_page(readme);
        in_page.is_some_and(|page| self.counterpart(page).is_some())
            || self.compared.readme_words.common_share(readme) >= 0.5
    }
}

/// Whether the page has other text in the place of a paragraph. Then both are worth keeping.
fn is_replaced(compared: &HandKept<'_>, readme: usize, page: usize) -> bool {
    const LEAST_SHARE: f32 = 0.3;
    let in_page = &compared.page[page];
    in_page.kind == Kind::Prose
        && !in_page.text.is_empty()
        && !is_cell(compared.page, in_page)
        && compared.page_words.common_share(page) < LEAST_SHARE
        && compared.readme_words.common_share(readme) < LEAST_SHARE
}
