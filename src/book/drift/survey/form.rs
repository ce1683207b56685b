//! Finds where a page gives the README's words another form: a heading, a list, other punctuation.
//!
//! Headings and paragraph breaks can be carried over. All else is named, and the README's stands.

use super::inline::{marked_in, markup_tag};
use super::{Loss, Survey, What};
use crate::book::drift::hand_kept::words::without_permalink;
use crate::book::format::passage::{Kind, Outline, Passage};
use crate::book::keep::meaning;
use std::collections::HashSet;
use std::ops::Range;

/// These hold text in a way that a paragraph does not.
const HOLDERS: [&str; 8] = [
    "ul",
    "ol",
    "th",
    "td",
    "dt",
    "dd",
    "figcaption",
    "blockquote",
];

pub fn losses(survey: &Survey<'_>) -> Vec<Loss> {
    let mut losses = breaks(survey);
    for (&page, &readme) in &survey.counterparts {
        for what in differences(survey, readme, page) {
            losses.push(Loss::in_passage(survey.page, &survey.page[page], what));
        }
    }
    losses.extend(attributes(survey));
    losses
}

fn differences(survey: &Survey<'_>, readme: usize, page: usize) -> Vec<What> {
    let (in_readme, in_page) = (&survey.readme[readme], &survey.page[page]);
    let has_same_words = survey.compared.have_same_words(readme, page);
    let is_title = survey.titles.contains(&page);
    let readme_form = form_of(survey.readme, in_readme);
    let page_form = form_of(survey.page, in_page);
    if let Kind::Heading(level @ 2..) = in_page.kind
        && in_readme.kind == Kind::Prose
        && has_same_words
        && !is_title
    {
        let level = level_in_readme(survey, page, level);
        let passage = readme;
        return vec![What::Heading { passage, level }];
    }

    let mut names = Vec::new();
    if survey.moved.contains(&page) {
        let text = in_page.excerpt();
        names.push(format!(
            "the place of \"{text}\", which the README has elsewhere"
        ));
    }
    if readme_form != page_form && !is_title {
        names.push(format!("{page_form}, where the README has {readme_form}"));
    }
    // Where the words differ, the passage is listed for its wording.
    if has_same_words && in_readme.text.trim() != without_permalink(in_page).trim() {
        names.push("punctuation, capitals or spaces that the README has otherwise".into());
    } else if has_same_words && markup(survey.readme, in_readme) != markup(survey.page, in_page) {
        names.push("emphasis or other markup that the README has otherwise".into());
    }
    names.into_iter().map(What::Form).collect()
}

/// The tags that give a passage its form, such as `<ol><ul>` for an item of an inner list.
fn form_of(outline: &Outline<'_>, passage: &Passage) -> String {
    let mut form = match passage.kind {
        Kind::Heading(level) => return format!("<h{level}>"),
        Kind::Code => return "<pre>".into(),
        _ => String::new(),
    };
    for element in outline.holder(passage).ancestors() {
        if HOLDERS.contains(&&*element.tag) && meaning::box_kind(&element).is_none() {
            form.insert_str(0, &format!("<{}>", element.tag));
        }
    }
    if form.is_empty() {
        return "<p>".into();
    }
    form
}

/// The elements within a passage by what they mean, but for anchors and permalinks.
fn markup(outline: &Outline<'_>, passage: &Passage) -> HashSet<(String, Range<usize>)> {
    let mut all = HashSet::new();
    for marked in marked_in(outline, passage) {
        let element = marked.element;
        let is_anchor = element.tag == "a" && (marked.range.is_empty() || passage.is_heading());
        if !is_anchor {
            let tag = markup_tag(&element).unwrap_or(&element.tag);
            all.insert((tag.to_owned(), marked.range));
        }
    }
    all
}

/// A new heading stands to the README's headings as it stands to their versions in the page.
fn level_in_readme(survey: &Survey<'_>, page: usize, level: u8) -> u8 {
    for (&earlier, &in_readme) in survey.counterparts.range(..page).rev() {
        if let Kind::Heading(page_level) = survey.page[earlier].kind
            && let Kind::Heading(readme_level) = survey.readme[in_readme].kind
            && page_level <= level
        {
            return (readme_level + level - page_level).clamp(2, 6);
        }
    }
    level
}

/// The places where one file starts a new passage between two words, and the other does not.
fn breaks(survey: &Survey<'_>) -> Vec<Loss> {
    let compared = &survey.compared;
    let (readme_words, page_words) = (&compared.readme_words.all, &compared.page_words.all);
    let mut losses = Vec::new();
    for neighbours in compared.common.windows(2) {
        let (before, after) = (neighbours[0], neighbours[1]);
        let (readme_before, readme_word) = (&readme_words[before.old], &readme_words[after.old]);
        let (page_before, page_word) = (&page_words[before.new], &page_words[after.new]);
        let readme_breaks = readme_before.passage != readme_word.passage;
        let page_breaks = page_before.passage != page_word.passage;
        // If other words come first in the page's passage, these two may have matched by chance.
        let is_exact =
            !page_breaks || compared.page_words.range_of(page_word.passage).start == after.new;
        let is_difference = readme_breaks != page_breaks
            && is_exact
            && survey.is_in_readme(page_before.passage)
            && survey.is_in_readme(page_word.passage)
            && survey.is_in_page(readme_before.passage)
            && survey.is_in_page(readme_word.passage);
        if !is_difference {
            continue;
        }
        let in_page = &survey.page[page_word.passage];
        let is_item = matches!(&*survey.page.holder(in_page).tag, "li" | "td" | "th" | "dd");
        let what = if readme_breaks {
            What::Form("text that runs on, where the README starts anew".into())
        } else if is_item {
            What::Form("an item or a cell, where the README runs on".into())
        } else {
            What::Break {
                passage: readme_word.passage,
                offset: readme_word.offset,
            }
        };
        losses.push(Loss::in_passage(survey.page, in_page, what));
    }
    losses
}

/// The attributes in the page's article that no element of the new one has.
fn attributes(survey: &Survey<'_>) -> Vec<Loss> {
    // The style sheet is listed for the classes, and the others are compared elsewhere.
    const COVERED: [&str; 6] = ["class", "id", "name", "href", "src", "alt"];
    let mut kept = HashSet::new();
    for element in survey.readme.tree.root().descendants() {
        kept.extend(&element.element().attributes);
    }
    let mut losses = Vec::new();
    for element in survey.page.tree.root().descendants().skip(1) {
        for attribute @ (name, _) in &element.attributes {
            if !COVERED.contains(&&**name) && !kept.contains(attribute) {
                let what = What::Other(format!("the attribute `{name}`"));
                losses.push(Loss::at(&element, what));
            }
        }
    }
    losses
}
