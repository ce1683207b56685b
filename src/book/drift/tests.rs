//! A table of edits to a built page, and of what a build makes of each.

use super::Comparison;
use super::edits::{self, Frames};
use crate::book::dom::Element;
use crate::book::format::fingerprints;
use crate::book::format::passage::Outline;
use crate::book::keep::Page;
use std::path::Path;

/// A page whose record says that `built` was written, and whose article is now `article`.
fn page(built: &str, article: &str) -> Page {
    let read = |inside: &str| {
        let html = format!("<main data-ralph-book=4>{inside}</main>");
        Page::read(&html, Path::new("index.html")).unwrap()
    };
    let record = fingerprints::of_article(&Outline::of(&read(built).main).passages);
    read(&format!("{article}<!-- {record} -->"))
}

fn edits(built: &str, readme: &str, edited: &str) -> String {
    let (stored, next) = (page(built, edited), page(readme, readme));
    let comparison = Comparison::new(Path::new("README.md"), &next.main, &stored, "build");
    let nothing = Element::new("div", 1);
    let frame = Outline::of(&nothing);
    let frames = Frames {
        next: &frame,
        page: &frame,
    };
    let mut found = Vec::new();
    for edit in edits::find(&comparison, &frames) {
        let excerpt = edit.outline.excerpt(edit.passage);
        found.push(format!("{:?} {excerpt}", edit.action));
    }
    found.join(", ")
}

#[test]
fn every_edit_outside_a_block_is_found() {
    #[rustfmt::skip]
    let cases = [
        // built                   page                          edits
        ("<p>a<p>b",               "<p>a<p>b",                   ""),
        ("<p>a<p>b",               "<p>a<p>c",                   "Typed c"),
        ("<p>a<p>b",               "<p>a",                       "Deleted b"),
        ("<p>a<p>b<p>c",           "<p>b<p>c<p>a",               "Moved a"),
        ("<p>a",                   "<p id=x>a",                  "Typed <p id=\"x\">"),
        ("<p id=x>a",              "<p>a",                       "Deleted <p id=\"x\">"),
        ("<p>a",                   "<p>a<!-- b -->",             "Typed b"),
        ("<nav><p>a<p>b</nav>",    "<nav><p>a</nav>",            "Deleted b"),
        ("<nav><p>a<p>b<p>c</nav>", "<nav><p>b<p>c<p>a</nav>",   "Moved a"),
    ];
    for (built, edited, expected) in cases {
        assert_eq!(edits(built, built, edited), expected, "{edited}");
    }
}

#[test]
fn text_that_is_wrapped_in_a_block_in_its_place_is_not_deleted() {
    #[rustfmt::skip]
    let cases = [
        // built                      page                      edits
        ("<p>a</p><p>b</p>",          "<p>a</p>[<p>b</p>]",     ""),
        ("<p>a</p><p>b</p>",          "<p>a</p><p>[b]</p>",     ""),
        ("<div id=x><p>a</p></div>",  "[<div><p>a</p></div>]",  ""),
        ("<p>a</p><p>b</p>",          "<p>a</p>[<p>c</p>]",     "Deleted b"),
        ("<p>a</p><p>b</p>",          "[<p>b</p>]<p>a</p>",     "Deleted b"),
        ("<p>a</p><hr>",              "<p>a</p>[<p>c</p>]",     "Deleted <hr>"),
    ];
    for (built, edited, expected) in cases {
        let edited = edited.replace('[', "<!-- HTML-ONLY: x -->");
        let edited = edited.replace(']', "<!-- /HTML-ONLY -->");
        assert_eq!(edits(built, built, &edited), expected, "{edited}");
    }
}

#[test]
fn an_edit_is_none_once_the_readme_has_it() {
    let heading = |id: &str, text: &str| {
        format!("<h2 id={id}>{text}<a class=heading-link href=#{id}></a></h2>")
    };
    let (first, renamed) = (heading("a", "a"), heading("b", "b"));
    let (copied, both) = (first.clone() + &heading("a", "b"), first.clone() + &renamed);
    #[rustfmt::skip]
    let cases = [
        // built        README              page                    edits
        ("<p>a",        "<p>b",             "<p>b",                 ""),
        ("<p>a<p>b",    "<p>a",             "<p>a",                 ""),
        ("<p>a</p>",    "<p>a</p><p>b</p>", "<p>a</p>b",            ""),
        (&*first,       &*renamed,          &*heading("a", "b"),    ""),
        (&*first,       &*both,             &*copied,               ""),
        ("<p>a",        "<p>b",             "<p id=x>b",            "Typed <p id=\"x\">"),
        ("<li>a<li>b",  "<li>a<li>c",       "<li><p>a<p>c",         "Moved c"),
        ("<p>a<p>b",    "<p>a<p>c",         "<p>a",                 "Deleted c"),
    ];
    for (built, readme, edited, expected) in cases {
        assert_eq!(edits(built, readme, edited), expected, "{edited}");
    }
}

#[test]
fn words_that_the_theme_has_translated_are_no_drift_but_may_not_be_edited() {
    let label = |words: &str| format!("<div class=callout-title data-label=note>{words}</div>");
    let (english, german) = (label("Note"), label("Hinweis"));
    let (stored, next) = (page(&english, &english), page(&german, &german));
    let comparison = Comparison::new(Path::new("README.md"), &next.main, &stored, "build");
    assert!(comparison.findings(&Outline::of(&stored.shell)).is_empty());
    assert_eq!(edits(&english, &german, &label("Mind")), "Typed Mind");
}
