//! Tables of a README, a page, and the words in which they differ.

use super::HandKept;
use crate::book::drift::Comparison;
use crate::book::keep::Page;
use crate::book::{components, markdown};
use std::path::Path;

pub fn with_comparison<T>(readme: &str, page: &str, look: fn(&Comparison<'_>) -> T) -> T {
    let file = Path::new("README.md");
    let mut article = markdown::parse(readme, file).unwrap().root;
    components::apply(&mut article, file, &mut Vec::new());
    let page = Page::read(page, Path::new("index.html")).unwrap();
    look(&Comparison::new(file, &article, &page, "ralph-book build"))
}

fn differences(comparison: &Comparison<'_>) -> String {
    let compared = HandKept::new(comparison);
    let mut all = Vec::new();
    for text in compared.changed_text(&compared.differences) {
        all.push(text.words);
    }
    for code in compared.changed_code() {
        all.push(format!("code: {}", code.page.excerpt()));
    }
    all.join(" | ")
}

#[test]
fn presentation_is_no_difference() {
    for (readme, page) in [
        ("It's \"so\" - or not...", "<p>it’s “so”—or not…"),
        ("_Before you start:_", "<h5>Before you start</h5>"),
        ("**1. Fill** it", "<ol><li>Fill it</ol>"),
        ("1. Fill it", "<p>1) Fill it"),
        ("One.\nTwo.", "<p>One.<p>Two."),
        ("One.\n\nTwo.", "<p>One. Two."),
        ("## Use", "<h2>🔧 Use<a href=#use>¶</a></h2>"),
        (
            "Text.",
            "<details><summary>Read more</summary>Text.</details>",
        ),
        (
            "## A\n\nNote.\n\nText.",
            "<p>Note.<details><summary>A</summary>Text.</details>",
        ),
        ("## Contents\n\n- [A](#a)\n\n## A", "<h2>A</h2>"),
        ("- [A](#a): first\n- [B](#b): last\n\nText.", "<p>Text."),
        ("# T\n\nText.", "<h1>T</h1><main>Text.</main>"),
        ("Text.", "<body>Text.<footer>Bye</footer>"),
        (
            "![](a.png)",
            "<img src=https://github.com/o/r/raw/main/a.png>",
        ),
        ("```sh\na  b\n```", "<pre>a\n  b</pre>"),
    ] {
        assert_eq!(with_comparison(readme, page, differences), "", "{page}");
    }
}

#[test]
fn words_code_and_addresses_are() {
    for (readme, page, expected) in [
        ("Wait 2.5 s.", "<p>Wait 25 s.", "Wait [-2.5-] {+25+} s."),
        ("Use --fast", "<p>Use fast", "Use [---fast-] {+fast+}"),
        ("## 2. Use", "<h2>4. Use</h2>", "[-2.-] {+4.+} Use"),
        ("[a](b)", "<a href=c>a</a>", "a [-<b>-] {+<c>+}"),
        ("- [x] Do", "<li><input type=checkbox> Do", "[-<[x]>-] Do"),
        ("One.\n\nTwo.", "<p>One.", "[-Two.-]"),
        ("One.", "<p>One.<p>Two.", "One. {+Two.+}"),
        (
            "## A\n\nB.",
            "<details><summary>C</summary>B.</details>",
            "[-A-] {+C+}",
        ),
        (
            "- [A](#a) is old\n- B",
            "<ul><li>B</ul>",
            "[-A <#a> is old-]",
        ),
        (
            "```py\nif a:\n  b\n```",
            "<pre>if a:\nb</pre>",
            "code: if a: b",
        ),
    ] {
        assert_eq!(with_comparison(readme, page, differences), expected);
    }
}
