//! Tables of a README, a page, and what a build would lose of that page.

use super::{Head, losses};
use crate::book::drift::Comparison;
use crate::book::drift::hand_kept::tests::with_comparison;

fn names(comparison: &Comparison<'_>) -> String {
    let all = losses(comparison, &Head::default());
    Vec::from_iter(all.iter().map(|loss| loss.name(comparison))).join(" | ")
}

#[track_caller]
fn assert_table(rows: &[(&str, &str, &str)]) {
    for (readme, page, expected) in rows {
        assert_eq!(with_comparison(readme, page, names), *expected, "{page}");
    }
}

#[test]
fn a_page_that_says_the_same_loses_nothing() {
    assert_table(&[
        ("## A\n\n**B** c", "<h2 id=a>A</h2><p><b>B</b> c", ""),
        (
            "> [!TIP]\n> A.",
            "<div class=hint><h4>Tip</h4><p>A.</div>",
            "",
        ),
        ("- A\n\n---", "<ul><li>A</ul><hr>", ""),
    ]);
}

#[test]
fn what_an_edit_can_carry_over() {
    assert_table(&[
        ("_Why:_", "<h4>Why</h4>", "the heading \"Why:\""),
        (
            "A b.\nC d.",
            "<p>A b.<p>C d.",
            "the break before this paragraph",
        ),
        ("A.", "<aside>A.</aside>", "the callout"),
        (
            "A.",
            "<details><summary>More</summary>A.</details>",
            "the fold \"More\"",
        ),
        (
            "A.",
            "<fieldset><legend>Box</legend><p>A.</fieldset>",
            "the panel \"Box\"",
        ),
        (
            "    a",
            "<pre title=a.sh>a</pre>",
            "the code title \"a.sh\" | the attribute `title`",
        ),
        ("## A", "<h2 id=b>A</h2>", "the anchor `#b`"),
        (
            "![](a.png)",
            "<p><img src=a.png alt=Cat>",
            "the alt text \"Cat\"",
        ),
        ("A b.", "<p>A b. C d.", "text that only the page has"),
        ("A.", "<p>A.<footer>Bye</footer>", "the footer"),
    ]);
}

#[test]
fn what_can_only_be_listed() {
    assert_table(&[
        ("## A", "<h3>A</h3>", "<h3>, where the README has <h2>"),
        ("## A", "<p>A", "<p>, where the README has <h2>"),
        ("- A", "<ol><li>A</ol>", "<ol>, where the README has <ul>"),
        (
            "A b.\n\nC d.",
            "<p>A b. C d.",
            "text that runs on, where the README starts anew",
        ),
        (
            "A b",
            "<p>A <u>b</u>",
            "emphasis or other markup that the README has otherwise",
        ),
        (
            "It's",
            "<p>It’s",
            "punctuation, capitals or spaces that the README has otherwise",
        ),
        ("A b c.", "<p>A c.", "the page's wording"),
        ("A.", "<p style='color: red'>A.", "the attribute `style`"),
        ("A.", "<!-- Mind this --><p>A.", "the comment \"Mind this\""),
        (
            "A.",
            "<p>A.</p><button>Buy</button>",
            "the <button> \"Buy\"",
        ),
        ("A.", "<hr><p>A.<hr>", "a horizontal rule"),
        ("A.\n\nB.", "<p>A.", "the absence of \"B.\""),
        (
            "A.\n\nB.\n\nC.",
            "<p>C.<p>A.<p>B.",
            "the place of \"C.\", which the README has elsewhere",
        ),
    ]);
}

#[test]
fn a_word_that_matches_by_chance_makes_no_break() {
    assert_table(&[(
        "Start it.\n\nTool runs all the time.",
        "<p>Start it. Tool<p>Hint: it runs all the time.",
        "text that runs on, where the README starts anew | the page's wording",
    )]);
}

#[test]
fn other_text_in_the_place_of_a_paragraph_leaves_room_for_both() {
    assert_table(&[(
        "Old words.",
        "<p>Quite another thing.",
        "text that only the page has | the absence of \"Old words.\"",
    )]);
}
