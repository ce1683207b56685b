//! No edit to the bytes of a built page is lost in silence, tried on seeded random edits.
//!
//! Every edit here is one that a browser would notice. So `build` has to refuse it, and
//! `sync --from-page` has to refuse it or end with a page that still has it.

use crate::bad_input::seeds;
use crate::project::Project;
use fastrand::Rng;
use regex_lite::Regex;
use std::ops::Range;

const README: &str = "\
# Tides

Read the[docs](https://a.example/) or [the notes](https://b.example/ \"Notes\"), `ebb`and **flow**.

![A chart](https://a.example/chart.png)Before noon, _twice_ a day.

## 🌊 Heights

- low water
- high water
  - spring tide
- [x] slack water

1. Look out.

2. Write down.

| Port | Open | Deep |
|---|:-:|--:|
| Brest | yes | no |
| Cork | no | yes |

> [!TIP]
> Mind the <kbd>moon</kbd>, and $h^2$ too.

```sh title=\"tide.sh\"
echo one
echo two
```

<!-- book: collapse \"Far out\" -->
## Currents

> Still waters run deep.

```math
v = d / t
```

<div align=\"center\">

Set and drift.

</div>

## Winds

Fair winds follow.
";

/// The part of the page that a person would edit, which is its body up to the last record.
fn body(page: &str) -> Range<usize> {
    page.find("<body").unwrap()..page.rfind("</body>").unwrap()
}

/// The bytes of one group of a random match of `pattern` in the body, outside any comment.
fn pick(page: &str, pattern: &str, random: &mut Rng) -> Range<usize> {
    let is_in_comment = |at: usize| page[..at].rfind("<!--") > page[..at].rfind("-->");
    let mut found = Vec::new();
    for groups in Regex::new(pattern).unwrap().captures_iter(page) {
        let bytes = groups.get(1).unwrap().range();
        if body(page).contains(&bytes.start) && !is_in_comment(bytes.start) {
            found.push(bytes);
        }
    }
    random.choice(found).unwrap()
}

fn replaced(page: &str, bytes: Range<usize>, text: &str) -> String {
    format!("{}{text}{}", &page[..bytes.start], &page[bytes.end..])
}

fn swapped(page: &str, pattern: &str, random: &mut Rng) -> String {
    loop {
        let (first, second) = (pick(page, pattern, random), pick(page, pattern, random));
        if first.end <= second.start && page[first.clone()] != page[second.clone()] {
            let with_second = replaced(page, second.clone(), &page[first.clone()]);
            return replaced(&with_second, first, &page[second]);
        }
    }
}

const WORD: &str = r">[^<>]*?\b([A-Za-z]{3,})\b[^<>]*<";
const ELEMENT: &str = r"(?m)^(<(?:p|li|td|th|h2)\b.*</(?:p|li|td|th|h2)>)$";
/// The colours of code are the build's own, so no `<span>` is among these.
const TAG: &str = "(?:a|p|div|pre|code|img|h2|td|th|ul|nav|aside|details|math|input|footer)";

/// What to find, and what to put in the place of its first group, which `{}` stands for.
fn replacements() -> Vec<(String, &'static str)> {
    let of_text = [
        (WORD, "typed"),
        (WORD, "{} {}"),
        (WORD, "<em>{}</em>"),
        (WORD, "<span class=\"typed\">{}</span>"),
        (WORD, "{}<!-- typed -->"),
        // A space before a permalink only ends its heading, and no browser shows it.
        (r"[a-z]()<(?:a href=.https|code|strong)", " "),
        (
            r"(?:</a>|</code>|</strong>|</em>|\.png[^>]*>)()[A-Za-z,.]",
            " ",
        ),
        (r"[a-z,]( )<(?:a href|code|strong|em|kbd)", ""),
        (r">[^<>]*?[a-z]( )[a-z][^<>]*<", ""),
        (r"(<(?:strong|em|kbd)>[^<]*</[a-z]+>)", ""),
        (ELEMENT, ""),
        (ELEMENT, "{}\n{}"),
        (ELEMENT, "<div data-generated=\"\">typed</div>{}"),
        (ELEMENT, "<div data-frame=\"\">{}</div>"),
        (
            r"(?s)(<(?:ol|table|blockquote)>.*?</(?:ol|table|blockquote)>)",
            "",
        ),
    ];
    let mut all: Vec<_> = of_text.map(|(old, new)| (old.to_string(), new)).into();
    all.extend([
        (format!("<{TAG}()[ >]"), " data-typed=\"typed\""),
        (format!("<{TAG}[^<>]*? [a-z-]+=\"[^\"]+()\""), "typed"),
        (format!("<{TAG}[^<>]*?( [a-z-]+=\"[^\"]+\")"), ""),
    ]);
    all
}

fn edited(page: &str, random: &mut Rng) -> String {
    let replacements = replacements();
    match replacements.get(random.usize(..replacements.len() + 4)) {
        Some((pattern, new)) => {
            let bytes = pick(page, pattern, random);
            let new = new.replace("{}", &page[bytes.clone()]);
            replaced(page, bytes, &new)
        }
        None if random.bool() => swapped(page, ELEMENT, random),
        None => swapped(page, "href=\"([^\"]+)\"", random),
    }
}

/// The words, spaces and addresses of the article, without its contents and its permalinks.
fn as_read(page: &str) -> String {
    let mut text = page[page.find("<main").unwrap()..page.rfind("</main>").unwrap()].to_string();
    let steps = [
        (
            "(?s)<nav.*?</nav>|<a [^>]*class=\"heading-link\"[^>]*>|<!--.*?-->",
            "",
        ),
        // GitHub has no empty callout, so the theme's label goes with the last of its text.
        (r#" data-label="tip">Tip</div>\s*</div>"#, ">"),
        ("<(?:a|img) (?:href|src)=\"([^\"]*)\"[^>]*>", "($1)"),
        ("</?(?:a|em|strong|code|span|kbd|c-.)\\b[^>]*>", ""),
        ("(?:<[^>]*>|\\s)+", " "),
    ];
    for (old, new) in steps {
        text = Regex::new(old).unwrap().replace_all(&text, new).into();
    }
    text
}

#[test]
fn no_random_edit_to_the_bytes_of_a_page_is_lost_in_silence() {
    let project = Project::with_readme(README);
    let built = project.build().page();
    for (seed, mut random) in seeds(12) {
        let page = edited(&built, &mut random);
        let same = page.bytes().zip(built.bytes()).take_while(|(a, b)| a == b);
        let line_start = page[..page.floor_char_boundary(same.count())].rfind('\n');
        let line = page[line_start.unwrap() + 1..].lines().next();
        println!("seed {seed}: {}", line.unwrap());

        project
            .write("README.md", README)
            .write("index.html", &page);
        project.refused_build().says("page-edited");

        let outcome = project.run("sync --from-page");
        if outcome.code != 0 {
            outcome.exits(1);
            assert_eq!(project.page(), page);
            assert_eq!(project.read("README.md"), README);
            continue;
        }
        let rebuilt = project.page();
        assert_ne!(project.read("README.md"), README);
        assert_eq!(as_read(&rebuilt), as_read(&page));
        assert_eq!(rebuilt.contains("typed"), page.contains("typed"));
    }
}
