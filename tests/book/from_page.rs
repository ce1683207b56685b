//! `sync --from-page`.

use crate::bad_input::seeds;
use crate::project::{NOTE, Project, block};

const README: &str = "\
# Tool

Some *plain* text <!-- unseen --> here
that wraps, with a [link](https://a.example/x), a [ref][r] and [short].

## Setup

* one
* two &amp; more :smile: end
  * inner

1) first
2) second

> Mind this.
>
> And `that`.

~~~sh
echo a
  echo b
~~~

| h | i |
|---|---|
| c | d |

[r]: https://a.example/ref
[short]: https://a.example/short
";

/// An edit to the page, and the edit to the README that it should become.
const EDITS: [[&str; 4]; 16] = [
    ["plain", "simple", "*plain*", "*simple*"],
    ["that wraps", "wraps", "\nthat wraps", "\nwraps"],
    [
        "text  here",
        "text",
        "text <!-- unseen --> here",
        "text<!-- unseen -->",
    ],
    ["a.example/x", "a.example/y", "example/x", "example/y"],
    [
        "a.example/ref",
        "b.example/z",
        "a.example/ref",
        "b.example/z",
    ],
    [">short<", ">brief<", "and [short]", "and [brief][short]"],
    ["Setup<a", "Set up<a", "## Setup", "## Set up"],
    ["more", "less", "more", "less"],
    ["<li>one</li>", "<li>zero</li>", "* one", "* zero"],
    [
        "inner</li>",
        "inner</li><li>core</li>",
        "inner\n",
        "inner\n  * core\n",
    ],
    ["<li>first</li>", "", "1) first\n2) second", "1) second"],
    [
        "second</li>",
        "second</li><li>third</li>",
        "second\n",
        "second\n3) third\n",
    ],
    [
        "Mind this.",
        "Mind <em>all</em> *of* &lt;it>.",
        "this.",
        "*all* \\*of\\* \\<it>.",
    ],
    [
        "<p>And <code>that</code>.</p>",
        "",
        ">\n> And `that`.\n",
        "",
    ],
    [" b</code>", " c\nexit</code>", "echo b\n", "echo c\nexit\n"],
    ["<td>d</td>", "<td>d | e</td>", "| d |", "| d \\| e |"],
];

fn built(readme: &str) -> Project {
    let project = Project::with_readme(readme);
    project.run("build").exits(0);
    project
}

#[track_caller]
fn synced(project: &Project) -> String {
    project.run("sync --from-page").exits(0);
    project.run("check --exact").exits(0);
    project.read("README.md")
}

#[track_caller]
fn refused(project: &Project) -> crate::project::Outcome {
    let before = (project.read("README.md"), project.page());
    let outcome = project.run("sync --from-page");
    outcome.exits(1);
    assert_eq!((project.read("README.md"), project.page()), before);
    outcome
}

/// The record of fingerprints comes last in an article, and may hold any letters.
#[track_caller]
fn edit_text(project: &Project, old: &str, new: &str) {
    let page = project.page();
    let record = page[..page.rfind("</main>").unwrap()]
        .rfind("<!-- rb:")
        .unwrap();
    let at = page[..record].rfind(old).expect(old);
    let edited = [&page[..at], new, &page[at + old.len()..]].concat();
    project.write("index.html", edited);
}

#[test]
fn each_edit_changes_only_the_bytes_that_it_must() {
    for newline in ["\n", "\r\n"] {
        let project = built(&README.replace('\n', newline));
        let mut expected = String::from(README);
        for [in_page, typed, in_readme, carried] in EDITS {
            edit_text(&project, in_page, typed);
            expected = expected.replacen(in_readme, carried, 1);
        }
        project.refused_build().says("ralph-book sync --from-page");
        assert_eq!(synced(&project), expected.replace('\n', newline));
        assert!(!project.has(".ralph/dropped/index.html"));
    }
}

#[test]
fn edits_to_different_passages_merge_and_those_to_one_are_both_shown() {
    let project = built("First words.\n\nSecond words.\n\nThird words.\n");
    project
        .edit_readme("First", "New opening.\n\nOpening")
        .edit("index.html", "Second words", "Next words")
        .edit("index.html", "<p>Third words.</p>", "");
    assert_eq!(
        synced(&project),
        "New opening.\n\nOpening words.\n\nNext words.\n"
    );

    project
        .edit_readme("Next words", "Our words")
        .edit("index.html", "Next words", "Their words");
    refused(&project)
        .says("README.md:5: Our words.")
        .says(": Their words.");
}

#[test]
fn a_row_goes_whole_and_a_footnote_stays_with_its_rewritten_text() {
    let readme = "| h | i |\n|-|-|\n| x | a |\n| x | b |\n\n- item\n\nOld[^1]\n\n[^1]: A nite.\n";
    let project = built(readme);
    edit_text(&project, "<tr>\n<td>x</td>\n<td>a</td>\n</tr>", "");
    edit_text(&project, "item</li>", "item</li><li>more</li>");
    edit_text(&project, "Old", "New");
    edit_text(&project, "nite", "note");
    assert_eq!(
        synced(&project),
        "| h | i |\n|-|-|\n| x | b |\n\n- item\n- more\n\nNew[^1]\n\n[^1]: A note.\n"
    );
}

#[test]
fn a_deletion_is_refused_if_it_would_take_what_the_page_never_showed() {
    let readme = "One.\n\nTwo. <!-- why -->\n\n- a\n- b <!-- because -->\n";
    let project = built(readme);
    edit_text(&project, "<li>b </li>", "");
    refused(&project).says("README.md:6").says("a comment");
    assert_eq!(
        synced(project.edit_readme("- b <!-- because -->\n", "")),
        "One.\n\nTwo. <!-- why -->\n\n- a\n"
    );
}

#[test]
fn a_run_that_was_killed_between_any_two_writes_is_finished_by_the_next() {
    let project =
        Project::with_readme("# Home\n\n## Setup\n\n- [A](a.md)\n\n``` file=x\nold\n```\n");
    project
        .write("a.md", "# A\n\n- one\n\nA tipo.\n")
        .write("x", "old\n")
        .run("build --out site")
        .exits(0);
    project
        .write("x", "new\n")
        .edit("site/index.html", "Setup<a", "Start<a")
        .edit("site/a.html", "one</li>", "one</li><li>two</li>")
        .edit("site/a.html", "A tipo.</p>", "A typo.</p>");
    let in_order = ["README.md", "a.md", "site/a.html", "site/index.html"];
    let edited = Project::copy_of(&project.path(""));
    project.run("sync --from-page --out site").exits(0);

    for written in 1..=in_order.len() {
        let killed = Project::copy_of(&edited.path(""));
        for name in &in_order[..written] {
            killed.write(name, project.read(name));
        }
        killed
            .write(".ralph-tmpAbC123", "half a file")
            .run("sync --from-page --out site")
            .exits(0);
        for name in in_order {
            assert_eq!(killed.read(name), project.read(name), "{written} written");
        }
        assert!(!killed.has(".ralph-tmpAbC123"));
    }
}

#[test]
fn one_page_that_is_refused_leaves_every_file_as_it_is() {
    let project = Project::with_readme("# Home\n\nA tipo. [A](a.md)\n");
    project
        .write("a.md", "# A\n\nText.\n")
        .run("build --out site")
        .exits(0);
    project
        .edit("site/index.html", "A tipo. <a", "A typo. <a")
        .edit("site/a.html", "<p>Text.", "<p style=\"color: red\">Text.")
        .run("sync --from-page --out site")
        .exits(1)
        .says("site/a.html:");
    assert!(project.read("README.md").contains("tipo"));
}

#[test]
fn an_edited_page_is_not_dropped_with_the_last_link_to_it() {
    let project = Project::with_readme("# Home\n\nSee [A](a.md).\n");
    project
        .write("a.md", "# A\n\nA tipo.\n")
        .run("build --out site")
        .exits(0);
    project
        .edit("site/index.html", "<a href=\"a.html\">A</a>.", "below.")
        .edit("site/a.html", "A tipo.</p>", "A typo.</p>")
        .run("sync --from-page --out site")
        .exits(1)
        .says("the last link");
}

#[test]
fn a_link_to_a_heading_that_was_renamed_gets_a_warning() {
    let project = built("# T\n\nSee [it](#setup).\n\n## Setup\n");
    edit_text(&project, "Setup<a", "Start<a");
    project.run("sync --from-page").exits(0).says("#setup");
}

#[test]
fn a_subtitle_from_the_settings_is_refused_with_its_source() {
    let project = Project::with_readme("# T\n");
    project
        .write("ralph.toml", "[book]\nsubtitle = \"Quick\"\n")
        .build();
    edit_text(&project, "Quick", "Small");
    refused(&project).says("ralph.toml");
    synced(project.edit("ralph.toml", "Quick", "Small"));
}

#[test]
fn what_markdown_cannot_say_is_named_with_its_remedy() {
    for typed in [
        "<p>Mind <span style=\"color: red\">this</span>.</p>",
        "<p class=\"big\">Mind this.</p>",
        "<p>Mind this.</p><iframe src=\"https://a.example\"></iframe>",
        "<p>Mind that.</p><script>go()</script>",
    ] {
        let project = built(README);
        refused(project.edit("index.html", "<p>Mind this.</p>", typed)).says("HTML-ONLY: label");
    }
}

#[test]
fn an_edit_to_code_from_a_file_names_the_file() {
    let project = Project::with_readme("``` file=run.txt\nold line\n```\n");
    project.write("run.txt", "old line\n").build();
    refused(project.edit("index.html", "old line", "new line")).says("same edit in run.txt");
    assert!(synced(project.write("run.txt", "new line\n")).contains("new line"));
}

#[test]
fn a_page_of_an_ignored_site_gives_up_its_edits_and_its_blocks() {
    let project = Project::with_readme("# Home\n\n[A](docs/a.md) [B](docs/b.md)\n");
    let inline = block("mark", "<b>!</b>");
    project
        .write("docs/a.md", "# A\n\nSome txet here.\n\nThe end.\n")
        .write("docs/b.md", "# B\n")
        .write(".git/HEAD", "ref: refs/heads/main\n")
        .write(".gitignore", "site/\n");
    project.run("build --out site").exits(0);
    let page = "site/docs/a.html";
    project
        .edit(
            page,
            "txet here.</p>",
            &format!("<a href=\"b.html\">text</a> here.</p>\n{NOTE}"),
        )
        .edit(page, "The end", &format!("The {inline}end"))
        .run("sync --from-page --out site")
        .exits(0)
        .says("Moved 2 blocks");
    assert!(
        project
            .read("docs/a.md")
            .contains("Some [text](b.md) here.")
    );
    project.remove(page).run("build --out site").exits(0);
    let fresh = project.read(page);
    assert_eq!(
        (fresh.matches(NOTE).count(), fresh.matches(&inline).count()),
        (1, 1)
    );
}

#[test]
fn a_page_of_the_first_release_is_carried_back_too() {
    let project = Project::released("format-1");
    let expected = project
        .read("README.md")
        .replace("After this.", "After that.");
    assert_eq!(
        synced(project.edit("index.html", "After this.", "After that.")),
        expected
    );
}

/// Text that means something in Markdown, as a page spells it.
const AWKWARD: [&str; 20] = [
    "word",
    "été",
    "*a*",
    "_b_",
    "`c`",
    "[d](e)",
    "&lt;i&gt;",
    "&amp;amp;",
    "#",
    "1.",
    "-",
    "\\",
    "|",
    "~~f~~",
    "$g$",
    ":smile:",
    "www.a.example",
    "!",
    "&gt;",
    "字",
];

#[test]
fn a_random_edit_comes_back_as_the_same_text_and_leaves_the_rest_alone() {
    for (seed, mut random) in seeds(3) {
        println!("seed {seed}");
        let mut blocks = vec![String::from("# T")];
        for number in 0..5 {
            let [a, b, c] = ["red", "green", "blue"].map(|word| format!("{word}{number}"));
            blocks.push(match random.usize(..5) {
                0 => format!("+ {a} {b}\n  {c}"),
                1 => format!("> {a}\n> {b} {c}"),
                2 => format!("| {a} |\n|-|\n| {b} {c} |"),
                3 => format!("{a} __{b}__ [{c}](https://a.example)"),
                _ => format!("{a}\n{b}\n{c}."),
            });
        }
        let project = built(&(blocks.join("\n\n") + "\n"));
        let edited = random.usize(..5);
        let word = format!("{}{edited}", ["red", "green", "blue"][random.usize(..3)]);
        let pieces = (0..random.usize(1..4)).map(|_| AWKWARD[random.usize(..AWKWARD.len())]);
        let typed = pieces.collect::<Vec<_>>().join(" ");
        edit_text(&project, &word, &typed);
        let meant = text_of(&project);

        let readme = synced(&project);
        assert_eq!(text_of(&project), meant, "{readme}");
        let (before, after) = (&blocks[..=edited], &blocks[edited + 2..]);
        assert!(readme.starts_with(&before.join("\n\n")), "{readme}");
        assert!(readme.trim_end().ends_with(&after.join("\n\n")), "{readme}");
    }
}

fn text_of(project: &Project) -> String {
    let article = project.article();
    let pieces = article.split('<').filter_map(|own| own.split_once('>'));
    let text: String = pieces.map(|(_, text)| text).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
