//! Tables of two texts, and of how they correspond.
//!
//! A text is its passages with `|` between them, and `#` starts a heading. A link is spelled `a` if
//! it is the same, `a>b` if it was edited from the README's to the page's, `~a` if it has moved,
//! `+a` if only the page has it, and `-a` if only the README has it.

use super::{Author, Change, Correspondence, Fingerprinted, Row};
use crate::book::format::passage::tests::tree;
use crate::book::format::passage::{Outline, Passage};

fn passages(text: &str) -> Vec<Passage> {
    let mut html = String::new();
    for passage in text.split('|').filter(|passage| !passage.is_empty()) {
        html += &match passage.strip_prefix('#') {
            Some(heading) => format!("<h2>{heading}</h2>"),
            None => format!("<p>{passage}</p>"),
        };
    }
    let mut passages = Outline::of(&tree(&html)).passages;
    passages.retain(Passage::is_content);
    passages
}

fn fingerprinted(passages: &[Passage]) -> Fingerprinted<'_> {
    Fingerprinted {
        row: Row::of(passages, |_, _| true),
        fingerprints: passages.iter().map(Passage::fingerprint).collect(),
    }
}

fn spelled(correspondence: &Correspondence, readme: &[Passage], page: &[Passage]) -> String {
    let mut links = Vec::new();
    for link in &correspondence.links {
        let in_readme = link.change.readme().map_or("", |at| &readme[at].text);
        let in_page = link.change.page().map_or("", |at| &page[at].text);
        let change = match link.change {
            Change::Same { .. } => in_page.into(),
            Change::Edited { .. } => format!("{in_readme}>{in_page}"),
            Change::Moved { .. } => format!("~{in_page}"),
            Change::Added { .. } => format!("+{in_page}"),
            Change::Removed { .. } => format!("-{in_readme}"),
        };
        links.push(match link.author {
            Author::Nobody | Author::Unknown => change,
            author => format!("{change} ({author:?})"),
        });
    }
    links.join("|")
}

#[test]
fn without_a_record_passages_are_paired_by_their_words() {
    #[rustfmt::skip]
    let cases = [
        // README            page               links
        ("a|b",              "a|b",             "a|b"),
        ("a|b",              "",                "-a|-b"),
        ("a|c",              "a|b|c",           "a|+b|c"),
        ("a|b|c",            "b|c|a",           "b|c|~a"),
        ("Run it",           "run it!",         "Run it>run it!"),
        ("x|go on now",      "go on",           "-x|go on now>go on"),
        ("#New|a|#B|b",      "#Old|a|#B|b",     "New>Old|a|B|b"),
        ("#A|x|#B|x|b|c",    "#B|x|b|c|#A|x",   "B|x|b|c|~A|~x"),
    ];
    for (readme, page, expected) in cases {
        let (readme, page) = (passages(readme), passages(page));
        let found = Correspondence::between(&readme, &page);
        assert_eq!(spelled(&found, &readme, &page), expected);
    }
}

#[test]
fn the_record_tells_who_made_each_change() {
    #[rustfmt::skip]
    let cases = [
        // built     README      page        links
        ("a|b",      "a|b",      "a|B",      "a|b>B (Page)"),
        ("a|b",      "a|B",      "a|b",      "a|B>b (Readme)"),
        ("a|b",      "a|B",      "a|B",      "a|B"),
        ("a|b",      "A|b",      "a|B",      "A>a (Readme)|b>B (Page)"),
        ("a|b",      "a|b",      "a",        "a|-b (Page)"),
        ("a|b",      "a",        "a|b",      "a|+b (Readme)"),
        ("a|b",      "a",        "a",        "a"),
        ("a",        "a",        "a|n",      "a|+n (Page)"),
        ("a",        "a|n",      "a",        "a|-n (Readme)"),
        ("a|b|c",    "a|b|c",    "b|c|a",    "b|c|~a (Page)"),
        ("a|b|c",    "b|c|a",    "a|b|c",    "~a (Readme)|b|c"),
        ("a|b",      "a|n|B",    "a|n|b",    "a|n|B>b (Readme)"),
        ("a|b",      "a|m|n|b",  "a|n|b",    "a|-m (Readme)|n|b"),
        ("a 1|b|c",  "n|a 1 2|c","a 1|c",    "-n (Readme)|a 1 2>a 1 (Readme)|c"),
        ("a",        "a",        "#h|x",     "+h (Page)|a>x (Page)"),
        ("a|y|b|y",  "a|y|b|y",  "A|y|y|y",  "a>A (Page)|y|b>y (Page)|y"),
        ("y|a|y",    "y|a|y",    "y|a|y|y",  "y|a|y|+y (Page)"),
        ("a|b",      "a|x",      "a|y",      "a|-x (Both)|+y (Both)"),
        ("a|b",      "a|x",      "a",        "a|-x (Both)"),
        ("a|b",      "a",        "a|y",      "a|+y (Both)"),
        ("a",        "a|x",      "a|y",      "a|-x (Both)|+y (Both)"),
    ];
    for (built, readme, page, expected) in cases {
        let record = fingerprinted(&passages(built)).fingerprints;
        let (readme, page) = (passages(readme), passages(page));
        let found = Correspondence::since(&record, &fingerprinted(&readme), &fingerprinted(&page));
        assert_eq!(spelled(&found, &readme, &page), expected);
    }
}

#[test]
fn no_change_to_the_page_goes_unnoticed_however_the_passages_repeat() {
    let text = |random: &mut fastrand::Rng| {
        let letters = (0..random.usize(..7)).map(|_| ["a", "b", "c", "d"][random.usize(..4)]);
        passages(&letters.collect::<Vec<_>>().join("|"))
    };
    for seed in 0..2000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [built, other] = [text(&mut random), text(&mut random)];
        let record = fingerprinted(&built).fingerprints;
        let differs = record != fingerprinted(&other).fingerprints;
        let cases = [
            (&built, &other, Author::Page),
            (&other, &built, Author::Readme),
        ];
        for (readme, page, author) in cases {
            let found =
                Correspondence::since(&record, &fingerprinted(readme), &fingerprinted(page));
            let mut authors: Vec<Author> = found.links.iter().map(|link| link.author).collect();
            authors.retain(|found| *found != Author::Nobody);
            authors.dedup();
            let expected = Vec::from_iter(differs.then_some(author));
            assert_eq!(
                authors,
                expected,
                "seed {seed}: {}",
                spelled(&found, readme, page)
            );
        }
    }
}
