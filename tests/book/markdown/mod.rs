//! Markdown as GitHub shows it, and the theme's components.

mod code;
#[cfg(feature = "diagrams")]
mod diagrams;
mod edited_drawings;
mod extensions;
mod foreign;
mod formulas;

use crate::project::{Project, assert_order, png};
use std::path::{Path, PathBuf};

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/released/04ec911/{name}"))
}

#[track_caller]
fn gives(markdown: &str, pieces: &[&str]) -> Project {
    let project = Project::with_readme(markdown);
    project.build().assert_page_order(pieces);
    project
}

#[test]
fn an_anchor_works_with_and_without_the_joiner_of_an_emoji() {
    let project = Project::with_readme(
        "# T\n\n[a](#%E2%80%8D-developer) [b](#-developer)\n\n## 👨\u{200d}💻 Developer\n",
    );
    project.run("build --strict").exits(0);
    project
        .assert_page_order(&[
            "<h2 id=\"\u{200d}-developer\"",
            "section-icon",
            "id=\"-developer\"",
        ])
        .edit("index.html", " Developer<span", " Developer notes<span")
        .run("sync --from-page")
        .exits(0);
    assert!(project.read("README.md").ends_with("💻 Developer notes\n"));
}

#[test]
fn a_merge_conflict_is_never_published() {
    let project = Project::with_readme("# T\n\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n");
    project
        .run("build --force")
        .exits(1)
        .says("error[conflict]")
        .says("README.md:3");
    assert!(!project.has("index.html"));
}

#[test]
fn a_file_whose_page_could_not_be_rebuilt_is_refused() {
    let cases = [
        (
            "```x\na\n```\n".repeat(100_001),
            "more than 500000 elements",
        ),
        ("\n".repeat(2_000_001), "more than 2000000 lines"),
    ];
    for (readme, message) in cases {
        let project = Project::with_readme(&readme);
        project.run("build").exits(2).says(message);
        assert!(!project.has("index.html"));
    }
}

#[test]
fn headings_get_githubs_anchors() {
    gives(
        "## 2 - Cats & Dogs\n## my_file.rs\n## Use\n## Use\n## Use 1\n## Größe² `x`\n## 🚀 Go\n\
        <h2>Raw</h2>\n",
        &[
            "id=\"2---cats--dogs\"",
            "id=\"my_filers\"",
            "id=\"use\"",
            "id=\"use-1\"",
            "id=\"use-1-1\"",
            "id=\"größe-x\"",
            "id=\"-go\"",
            "id=\"raw\"",
        ],
    );
}

#[test]
fn shortcodes_become_emoji_but_paths_do_not() {
    gives(
        "# T\n## Sponsors :heart:\nstd::env::temp_dir a::b::c 10:100:1 `:heart:` :+1::tada: \
        :nope:",
        &[
            "id=\"sponsors-heart\">Sponsors ❤️",
            "std::env::temp_dir a::b::c 10:100:1 <code>:heart:</code> 👍🎉 :nope:",
        ],
    );
}

#[test]
fn front_matter_is_no_text_and_a_later_rule_loses_nothing() {
    let project = gives(
        "---\ntitle: \"From: here\"\ntags:\n  - a\n---\nOne\n\n---\nkey: two\n\n---\n",
        &["From: here</h1>", "One", "<hr>", "key: two", "<hr>"],
    );
    project.assert_count("tags", 0);
    gives("---\nJust words.\n\n---\n", &["<hr>", "Just words."]);
}

#[test]
fn bare_addresses_become_links() {
    gives(
        "See https://a.example/x_y_z. Or (www.b.example). Mail me@c.example, not main.rs or \
        `https://d.example`.",
        &[
            "<a href=\"https://a.example/x_y_z\">https://a.example/x_y_z</a>. Or (<a \
        href=\"http://www.b.example\">www.b.example</a>).",
            "mailto:me@c.example",
        ],
    )
    .assert_count("<a href", 3);
}

#[test]
fn ordinary_text_stays_as_typed() {
    gives(
        "# fn {a}\n\nRun with --force \"now\"... Set $A/$B",
        &["fn {a}", "Run with --force \"now\"... Set $A/$B"],
    );
}

#[test]
fn a_fence_hides_headings_and_markers() {
    gives(
        "# T\n\n````\n```\n# no\n<!-- HTML-ONLY: x -->\n```\n````\n\n`<!-- /HTML-ONLY -->`",
        &["# no\n&lt;!-- HTML-ONLY: x --&gt;"],
    )
    .assert_count("<pre", 1)
    .assert_count("<h1", 1);
}

#[test]
fn alerts_become_callouts() {
    gives(
        "> [!TIP]\n>\n> - one\n\n> [!CAUTION]\n> **Hot**\n> Wait.\n\n> [!note]\n> **Not** a \
        title",
        &[
            "callout-tip",
            ">Tip<",
            "<li>one</li>",
            "callout-danger",
            "callout-title\">Hot<",
            "Wait.",
            ">Note<",
            "<strong>Not</strong> a title",
        ],
    );
}

#[test]
fn tables_tasks_strikethrough_and_marks() {
    gives(
        "| a | b |\n|:-:|--|\n| 1 | ~~2~~ |\n\n- [x] done\n- [ ] open\n- ✓ yes\n- ✗ no\n\n## 🧭 \
        Way",
        &[
            "table-wrapper",
            "<th align=\"center\">a",
            "<tbody>",
            "<del>2</del>",
            "checked",
            "To do",
            "mark-pass\">✓",
            "mark-fail\">✗",
            "section-icon\">🧭",
        ],
    );
}

#[test]
fn footnotes_are_numbered_by_use_and_link_back() {
    gives(
        "# T\n[^a]: First defined.\n\nText[^B] and[^a] again[^b].\n\n[^b]: Second defined.\n\
        [^c]: Unused.",
        &[
            "href=\"#fn:1\"",
            "href=\"#fn:2\"",
            "id=\"fnref:1:2\"",
            "id=\"fn:1\"",
            "Second defined.",
            "#fnref:1:1",
            "#fnref:1:2",
            "First defined.",
        ],
    )
    .assert_count("Unused", 0);
}

#[test]
fn pictures_are_found_sized_and_captioned() {
    let project = Project::with_readme(
        "![a](my%20pic.png \"Cap <b>\")\n\nText ![b](<my pic.png>) <img src=\"/my pic.png\" \
        width=\"20\"> ![c](d.svg)",
    );
    project
        .write("my pic.png", png(40, 30))
        .write("d.svg", "<svg viewBox=\"0 0 8 6\"/>");
    project.run("build --strict").exits(0);
    project.assert_page_order(&[
        "<figure><img src=\"my%20pic.png\" alt=\"a\" width=\"40\" height=\"30\" \
        loading=\"lazy\">",
        "<figcaption>Cap &lt;b&gt;</figcaption>",
        "alt=\"b\" width=\"40\"",
        "src=\"my%20pic.png\" width=\"20\" height=\"15\"",
        "width=\"8\" height=\"6\"",
    ]);
}

#[test]
fn raw_html_that_github_allows_works() {
    gives(
        "<div align=center>\n<h1>Raw</h1>\n<picture><source media=\"(prefers-color-scheme: \
        dark)\" srcset=\"//x.example/a.png 2x\"><img src=\"//x.example/b.png\"></picture>\n\
        </div>\n\n<a name=\"old\">\n\n<details>\n<summary>More</summary>\n\nPress <kbd>K</kbd>, \
        [there](#old).\n</details>\n\nAfter.",
        &[
            "<div align=\"center\">",
            "id=\"raw\"",
            "srcset=\"//x.example/a.png 2x\"",
            "<a name=\"old\"></a>",
            "<summary>More</summary>",
            "<kbd>K</kbd>",
            "</details>",
            "After.",
        ],
    )
    .run("build --strict")
    .exits(0);
}

#[test]
fn nothing_in_a_readme_runs() {
    let article = gives(
        "# T\n<script>alert(1)</script>\n\n<img src=x onerror=alert(2) style=\"x\"> \
        [a](JaVa&#9;script:alert(3)) <a href=\" java\nscript:alert(4)\">b</a> \
         <a href=\"data:text/html,x\">c</a> <svg onload=alert(5)></svg> \
         <iframe src=x></iframe> </main><form action=x>",
        &["&lt;script&gt;alert(1)"],
    )
    .article();
    for danger in [
        "<script",
        "onerror",
        "style=",
        "script:",
        "data:text",
        "<svg",
        "<iframe",
        "</main",
        "<form",
    ] {
        assert!(!article.contains(danger), "{danger} in {article}");
    }
}

#[test]
fn text_stays_text_wherever_the_theme_repeats_it() {
    let page = gives(
        "# `</title><b>` {{ x }}\n\nA \"long\" sentence with `<i>` in it.\n\n## \
    `<u>`\n## B\n\n```sh title=\"<s>\"\nx\n```",
        &["&lt;s&gt;"],
    )
    .page();
    assert_order(
        &page,
        &[
            "<title>&lt;/title&gt;&lt;b&gt; {{ x }}</title>",
            "content=\"A &quot;long&quot; sentence with &lt;i&gt;",
            "toc-link\" href=\"#u\">&lt;u&gt;",
        ],
    );
}

#[test]
fn a_readme_without_an_h1_gets_a_title() {
    assert!(
        gives("Tool\n----\n### Use\n", &["<h1 id=\"tool\""])
            .page()
            .contains("<title>Tool</title>")
    );
    assert!(
        gives(
            "Words.\n\n## A\n## B\n",
            &["<h1", "my bücher", "<h2 id=\"a\""]
        )
        .page()
        .contains("<title>my bücher")
    );
    gives("", &["<h1"]);
}

#[test]
fn directives_shape_sections_and_blocks() {
    gives(
        "# T\n<!-- book: tldr -->\n> Short.\n>\n> Sweet.\n\n<!-- book: tinted \"New\" -->\n## \
        A\n<!-- book: lead -->\nLead.\n\n\
         <!-- book: collapse \"Say \"why\" <b>\" -->\n### B\nInside.\n\
         #### C\n<!-- book: panel -->\n### D\nBoxed.\n## E\n",
        &[
            "data-label=\"tldr\">TL;DR",
            "Sweet.",
            "enhancements-section",
            "experimental-badge\">New",
            "<p class=\"lead\">Lead.",
            "<summary>",
            "id=\"b\"",
            "Say \"why\" &lt;b&gt;",
            "Inside.",
            "id=\"c\"",
            "</details>",
            "expanded-panel-header",
            "Boxed.",
            "</section>",
            "id=\"e\"",
        ],
    );
}

#[test]
fn a_mistaken_directive_is_a_warning() {
    let project = Project::with_readme(
        "# T\n\n<!-- book: colapse -->\n## A\n\n<!-- book: panel -->\nText.\n",
    );
    project
        .run("build")
        .exits(0)
        .says("README.md:3")
        .says("did you mean `collapse`?")
        .says("README.md:6")
        .says("right before a heading");
}

#[test]
fn dead_links_warn_with_their_line_and_fail_strict() {
    let project = Project::with_readme(
        "# T\n\n[ok](#Setup) [up](#top)\n[a](#setpu)\n\n![b](gone.png)\n\n## Setup\n\n<!-- \
        README-ONLY -->\n[c](#nowhere) [d](#hidden)\n## Hidden\n<!-- /README-ONLY -->\n",
    );
    project
        .run("build --strict")
        .exits(1)
        .says("did you mean `#setup`?");
    assert!(!project.path("index.html").exists());
    project
        .build()
        .assert_page_order(&["<a href=\"#setup\">ok"]);
    let found: Vec<_> = project
        .findings()
        .into_iter()
        .map(|finding| (finding.rule, finding.line))
        .collect();
    assert_eq!(
        found,
        [
            ("dead-anchor".into(), 4),
            ("missing-file".into(), 6),
            ("dead-anchor".into(), 11)
        ]
    );
}

#[test]
fn a_section_is_no_title_and_a_licence_no_description() {
    for readme in [
        "Intro text.\n\n# LICENSE\n\nMIT",
        "# Overview\n\n# More\n",
        "Intro text.\n\n# One\n\n# Two\n",
    ] {
        assert!(
            gives(readme, &[]).page().contains("<title>my bücher"),
            "{readme}"
        );
    }
    let page = gives("A notice.\n\n# Tool\n", &[])
        .write("ralph.toml", "[book]\ntitle = \"\"\n")
        .build()
        .page();
    assert!(page.contains("<title>Tool<"));
    let page = gives(
        "# T\n\n[Docs](#t) | [More and more and more](#t)\n\n> Tagline.\n\n## Use\n\
    \nA much longer sentence than that.",
        &[],
    )
    .page();
    assert!(page.contains("\"description\" content=\"Tagline.\""));
    assert!(
        !gives("# T\n\n## License\n\nMIT", &[])
            .page()
            .contains("name=\"description\"")
    );
}
