//! Random edits to the bytes of a page, each of which `sync --from-page` carries back or refuses.
//!
//! The page is read here by a tokenizer alone, so that the program is not its own judge.

use crate::bad_input::seeds;
use crate::project::Project;
use fastrand::Rng;
use html5gum::{Token, Tokenizer};
use std::ops::Range;

const WORDS: [&str; 5] = ["plum", "wren", "moss", "quilt", "zinc"];
const COMMENT: &str = "<!-- unseen -->";
/// In every attribute that an edit types.
const TYPED: &str = "typed";

/// In each, `_` stands for a word.
const BLOCKS: [&str; 13] = [
    "_ _\n_.",
    "_ *_* **_ _** `_`.",
    "_[_](https://a.example/_) _ [_][r]",
    "_ <!-- unseen --> _ &amp; _",
    "## _ _",
    "### _",
    "+ _ _\n  + _\n+ _",
    "1. _\n\n   _ _\n2. _",
    "> _ _\n>\n> _",
    "> [!NOTE]\n> _ _",
    "| _ | _ |\n|-|-:|\n| _ | _ |\n| _ | _ _ |",
    "```text\n_ _\n  _\n```",
    "<!-- book: collapse \"_\" -->\n## _\n\n_ _",
];

fn readme(random: &mut Rng) -> String {
    let mut text = String::from("# Title\n\n");
    for _ in 0..6 {
        for character in BLOCKS[random.usize(..BLOCKS.len())].chars() {
            match character {
                '_' => text += WORDS[random.usize(..WORDS.len())],
                other => text.push(other),
            }
        }
        text += "\n\n";
    }
    text + "The plum <em>wren</em>.\n\n[r]: https://a.example/r\n"
}

/// The article, up to its record of fingerprints.
fn article(page: &str) -> Range<usize> {
    let end = page.rfind("</main>").unwrap();
    let start = page.find("<main ").unwrap();
    start + page[start..].find('>').unwrap() + 1..page[..end].rfind("<!-- rb:").unwrap()
}

/// Where one of the `pieces` starts in the article, with that piece.
fn any_of<'a>(pieces: &[&'a str], page: &str, random: &mut Rng) -> Option<(usize, &'a str)> {
    let article = article(page);
    let mut found = Vec::new();
    for &piece in pieces {
        let places = page[article.clone()].match_indices(piece);
        found.extend(places.map(|(at, _)| (article.start + at, piece)));
    }
    random.choice(found)
}

/// A random element with one of these tags, from its start tag to its end tag.
fn any_element(tags: &[&str], page: &str, random: &mut Rng) -> Option<Range<usize>> {
    let tag = tags[random.usize(..tags.len())];
    let (bare, with_attributes) = (format!("<{tag}>"), format!("<{tag} "));
    let (start, _) = any_of(&[&bare, &with_attributes], page, random)?;
    let closing = format!("</{tag}>");
    for (at, _) in page[start..].match_indices(&closing) {
        let element = &page[start..start + at + closing.len()];
        let opened = element.matches(&bare).count() + element.matches(&with_attributes).count();
        if opened == element.matches(&closing).count() {
            return Some(start..start + element.len());
        }
    }
    None
}

fn edit_word(page: &mut String, random: &mut Rng) -> Option<()> {
    let (at, word) = any_of(&WORDS, page, random)?;
    let is_in_tag = page[..at].rfind('<') > page[..at].rfind('>');
    let typed = match random.usize(..8) {
        _ if is_in_tag => format!("{word}-{TYPED}"),
        0 => String::new(),
        1 => format!("{} {}", &word[..2], &word[2..]),
        2 => format!("{word} *1.* &lt;b&gt; |"),
        3 => format!("<em>{word}</em>"),
        4 => format!("<a href=\"https://a.example/{TYPED}\">{word}</a>"),
        5 => format!("<span class=\"{TYPED}\">{word}</span>"),
        6 => format!(" {word} "),
        _ => String::from("été"),
    };
    page.replace_range(at..at + word.len(), &typed);
    Some(())
}

fn edit_space(page: &mut String, random: &mut Rng) -> Option<()> {
    let (at, _) = any_of(
        &[" <a", " <em", " <strong", " <code", " plum", " wren"],
        page,
        random,
    )?;
    page.remove(at);
    Some(())
}

fn edit_attribute(page: &mut String, random: &mut Rng) -> Option<()> {
    let (at, piece) = any_of(
        &["=\"", "<p", "<li", "<td", "<ul", "<em", "<div"],
        page,
        random,
    )?;
    let at = at + piece.len();
    if piece == "=\"" {
        page.insert_str(at, TYPED);
    } else if page[at..].starts_with(['>', ' ']) {
        page.insert_str(at, &format!(" title=\"{TYPED}\""));
    }
    Some(())
}

/// Deletes, doubles or moves an element.
fn edit_element(page: &mut String, random: &mut Rng) -> Option<()> {
    let tags = "p p p li li tr td ul h2 h3 blockquote div details em a";
    let tags: Vec<&str> = tags.split(' ').collect();
    let tag = [tags[random.usize(..tags.len())]];
    let bytes = any_element(&tag, page, random)?;
    let element = page[bytes.clone()].to_owned();
    let (removes, inserts) = [(true, false), (false, true), (true, true)][random.usize(..3)];
    if removes {
        page.replace_range(bytes, "");
    }
    if inserts {
        let other = any_element(&tag, page, random)?;
        page.insert_str([other.start, other.end][random.usize(..2)], &element);
    }
    Some(())
}

/// What a reader gets from the article.
#[derive(Debug, PartialEq)]
struct Reading {
    text: String,
    /// The text without its spaces, but with its markup and every attribute that was typed.
    markup: String,
}

fn reading(page: &str) -> Reading {
    let inline = ["a", "em", "strong", "code", "span"];
    let telling = [
        "em",
        "strong",
        "li",
        "td",
        "th",
        "h2",
        "h3",
        "blockquote",
        "details",
    ];
    let (mut text, mut markup) = (String::new(), String::new());
    // The contents follow the headings.
    let mut is_in_contents = false;
    // A callout's label is the theme's, and stays at the top whatever is moved above it.
    let label = "<div class=\"callout-title\" data-label=\"note\">Note</div>";
    let article = &page[article(page)];
    // GitHub has no empty callout, so one goes with the last of its text.
    let rests = article.split(label).skip(1);
    let callouts = rests.filter(|rest| !rest.trim_start().starts_with("</div>"));
    markup += &callouts.count().to_string();
    for Ok(token) in Tokenizer::new(&article.replace(label, "")) {
        let name = match token {
            Token::String(words) if !is_in_contents => {
                let words = String::from_utf8_lossy(&words);
                text += &words;
                markup.extend(words.split_whitespace());
                continue;
            }
            Token::StartTag(tag) => {
                for value in tag.attributes.values() {
                    let value = String::from_utf8_lossy(value);
                    if value.contains(TYPED) || value.starts_with("https:") {
                        markup += &format!("[{value}]");
                    }
                }
                String::from_utf8_lossy(&tag.name).into_owned()
            }
            Token::EndTag(tag) => String::from_utf8_lossy(&tag.name).into_owned(),
            _ => continue,
        };
        is_in_contents ^= name == "nav";
        if !is_in_contents && !inline.contains(&&*name) && !name.starts_with("c-") {
            text += " ";
        }
        if !is_in_contents && telling.contains(&&*name) {
            markup += &format!("<{name}>");
        }
    }
    Reading {
        text: text.split_whitespace().collect::<Vec<_>>().join(" "),
        markup,
    }
}

#[test]
fn a_random_edit_to_the_bytes_of_a_page_is_carried_back_or_refused() {
    let (mut carried, mut refused) = (0, 0);
    for (seed, mut random) in seeds(3) {
        let project = Project::with_readme(&readme(&mut random));
        project.run("build").exits(0);
        for round in 0..6 {
            let (readme, built) = (project.read("README.md"), project.page());
            let mut page = built.clone();
            for _ in 0..random.usize(1..3) {
                let edits = [
                    edit_word,
                    edit_word,
                    edit_space,
                    edit_attribute,
                    edit_element,
                    edit_element,
                ];
                edits[random.usize(..edits.len())](&mut page, &mut random);
            }
            let outcome = project.write("index.html", &page).run("sync --from-page");
            let diff = similar::TextDiff::from_lines(&built, &page);
            let case = format!(
                "seed {seed}, round {round}:\n{readme}\n{}",
                diff.unified_diff()
            );
            let readme_after = project.read("README.md");
            if outcome.code == 0 {
                assert_eq!(reading(&project.page()), reading(&page), "{case}");
                let comments = |text: &str| text.matches(COMMENT).count();
                assert_eq!(comments(&readme_after), comments(&readme), "{case}");
                carried += usize::from(readme_after != readme);
            } else {
                assert_eq!(outcome.code, 1, "{case}{}", outcome.said);
                assert!(readme_after == readme && project.page() == page, "{case}");
                println!("{case}{}", outcome.said);
                project.write("index.html", built);
                refused += 1;
            }
        }
        project.run("check --exact").exits(0);
    }
    println!("{carried} carried, {refused} refused");
    assert!(
        carried > refused / 2,
        "{carried} carried, {refused} refused"
    );
}
