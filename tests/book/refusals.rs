//! A build that would lose something writes nothing.

use crate::project::{NOTE, Project, block};

const README: &str =
    "# T\n\n## Setup\n\nRun it.\n\n## Usage\n\nUse `this` well.\n\n```sh\necho hi\n```\n";

fn built() -> Project {
    let project = Project::with_readme(README);
    project.build();
    project
}

fn line_of(project: &Project, piece: &str) -> String {
    format!(
        "index.html:{}",
        project
            .page()
            .lines()
            .position(|line| line.contains(piece))
            .unwrap()
            + 1
    )
}

#[test]
fn a_block_whose_place_is_gone_stops_the_build_and_force_keeps_it() {
    let project = built();
    project
        .insert_in_page_after("Run it.</p>", NOTE)
        .edit_readme("## Setup\n\nRun it.", "## Other\n\nRead on.");
    let old = project.page();
    project
        .refused_build()
        .says(&line_of(&project, "HTML-ONLY: note"))
        .says("it followed \"Run it.\" under \"Setup\", and README.md has neither now");
    project.run("build --force").exits(0);
    project.build().assert_page_order(&["Read on.", "hi", NOTE]);
    assert_eq!(project.read(".ralph/dropped/index.html"), old);
}

#[test]
fn anything_typed_outside_a_block_stops_the_build() {
    for (mark, typed) in [
        ("Run it.</p>", "<p>TYPED</p>"),
        ("Run it.</p>", "TYPED"),
        ("Run it.</p>", "<!-- TYPED -->"),
        ("Run it.</p>", "<img src=\"TYPED.png\">"),
        ("Run it.</p>", "<hr id=\"TYPED\">"),
        ("<p>Run", " TYPED"),
        ("echo</c-f>", " TYPED"),
        ("toc-link\" href=\"#usage\">Usage", " TYPED"),
        ("</title>", "<meta name=\"TYPED\">"),
        ("<style>", ".TYPED { color: red }"),
        ("</footer>", "<script>TYPED()</script>"),
        ("</html>", "TYPED"),
    ] {
        let project = built();
        project.edit("index.html", mark, &format!("{mark}{typed}"));
        let outcome = project.refused_build();
        outcome
            .says("page-edited")
            .says("<!-- HTML-ONLY: label -->");
        if mark != "<style>" {
            outcome.says(&line_of(&project, "TYPED"));
        }
    }
}

#[test]
fn no_edit_outside_a_block_is_undone_in_silence() {
    let readme = "# T\n\nRead the[docs](https://a.example), [this](https://b.example).\n\n\
                  ## Setup\n\nOne.\n\nTwo.\n\n```\necho hi\n```\n";
    let swapped = "b.example\">docs</a>, <a href=\"https://a";
    let cases = [
        ("the<a", "the <a", "was typed"),
        (
            "a.example\">docs</a>, <a href=\"https://b",
            swapped,
            "was typed",
        ),
        (
            "echo hi",
            "<span class=\"hl\">echo hi</span>",
            "class=\"hl\"",
        ),
        (
            "<p>One",
            "<div data-generated=\"\">Mine</div><p>One",
            "Mine",
        ),
        ("Link to this section", "Permalink", "heading-link"),
        ("<p>One.</p>", "", "was deleted"),
        ("One.</p>\n\n<p>Two.", "Two.</p>\n\n<p>One.", "was moved"),
        ("<p><a href=\"#\">Back to top</a></p>", "", "was deleted"),
    ];
    let project = Project::with_readme(readme);
    let built = project.build().page();
    for (old, new, message) in cases {
        project
            .write("index.html", &built)
            .edit("index.html", old, new);
        project.refused_build().says("page-edited").says(message);
        project.run("check --strict").exits(1);
    }
    project
        .run("build --force")
        .exits(0)
        .says("Saved the old page");
    assert_eq!(project.page(), built);
}

#[test]
fn an_edit_that_the_readme_has_too_is_no_loss() {
    built()
        .edit("index.html", "Run it.", "Run this.")
        .edit_readme("Run it.", "Run this.")
        .build();
}

#[test]
fn editing_a_readme_block_in_the_page_stops_the_build() {
    let project = Project::with_readme(&format!("# T\n\n{NOTE}\n"));
    project
        .build()
        .edit("index.html", "Mine", "Changed")
        .refused_build()
        .says("comes from the README, but was edited in the page");
}

#[test]
fn a_formatter_does_not_count_as_typing() {
    let project = built();
    let page = project
        .page()
        .replace("<p>", "\n    <p\n>\n  ")
        .replace("Run it.", "Run\n      it&#46;")
        .replace("=\"rb:main\"", "='rb:main'");
    project.write(
        "index.html",
        page.replace("utf-8\">", "utf-8\" />")
            .replace("; ", ";\n  ")
            .replace(" 0.", " ."),
    );
    project.run("check --strict").exits(0);
    project.edit_readme("Run it.", "Walk.").build();
}

#[test]
fn force_never_overwrites_an_earlier_backup() {
    let project = Project::with_readme(README);
    for page in ["<p>First</p>", "<p>Second</p>"] {
        project
            .write("index.html", page)
            .refused_build()
            .says("ralph-book did not make this page");
        project
            .run("build --force")
            .exits(0)
            .says("Saved the old page as .ralph/dropped/index.html");
    }
    assert_eq!(
        [
            project.read(".ralph/dropped/index.html"),
            project.read(".ralph/dropped/index.html.1")
        ],
        ["<p>First</p>", "<p>Second</p>"]
    );
}

#[test]
fn a_broken_marker_is_an_error_with_its_line_even_with_force() {
    let nested = block("a", &format!("\n{}", block("b", "")));
    for (markers, line, message) in [
        ("<!-- HTML-ONLY: a -->", 0, "never closed"),
        (&nested, 1, "starts inside another"),
        ("<!-- /HTML-ONLY -->", 0, "no HTML-ONLY block is open"),
    ] {
        Project::with_readme(&format!("---\na: b\n---\n{NOTE}\n\n{markers}\n"))
            .run("build --force")
            .exits(1)
            .says(message)
            .says(&format!("README.md:{}", 8 + line));
        let project = Project::with_readme(README);
        project
            .write("index.html", format!("<p>\n{markers}"))
            .run("build --force")
            .exits(1)
            .says(message)
            .says(&format!("index.html:{}", 2 + line));
        assert_eq!(project.findings()[0].rule, "marker");
    }
    Project::with_readme("a\n\n<!-- README-ONLY -->\nb")
        .run("build")
        .exits(1)
        .says("README.md:3")
        .says("README-ONLY block is never closed");
}

#[test]
fn a_page_from_a_later_release_is_left_alone() {
    built()
        .edit(
            "index.html",
            "data-ralph-book=\"4\"",
            "data-ralph-book=\"5\"",
        )
        .run("build --force")
        .exits(2)
        .says("upgrade ralph-book");
}

#[test]
fn an_unchanged_page_is_not_rewritten() {
    let project = built();
    let modified = || {
        project
            .path("index.html")
            .metadata()
            .unwrap()
            .modified()
            .unwrap()
    };
    let before = modified();
    project
        .run("build --force")
        .exits(0)
        .says("index.html is up to date");
    assert_eq!(
        (modified(), project.files_in("")),
        (before, vec!["README.md".into(), "index.html".into()])
    );
    assert_eq!(project.page(), built().page());
}

#[test]
fn small_edits_count_as_typing() {
    for (old, new) in [
        ("Run it.", "Runit."),
        ("<code>this</code> well", "this <code>well</code>"),
        ("<p>Run it.</p>", "<blockquote><p>Run it.</p></blockquote>"),
        ("<p>Run it.</p>", "<center><p>Run it.</p></center>"),
        (" hi</code>", "\n hi</code>"),
        (" hi</code>", " <span title=\"Mine\">hi</span></code>"),
        ("720px", "7200px"),
        ("<title>T", "<title>T!"),
        ("<!doctype", "<?php mine() ?><!doctype"),
    ] {
        built()
            .edit("index.html", old, new)
            .refused_build()
            .says("page-edited");
    }
}

#[test]
fn a_formatter_may_rewrite_a_readme_block_but_a_person_may_not() {
    let project = Project::with_readme(&block(
        "r",
        "<p style=\"color:#FFF;opacity:.5\">its a<br>b</p>",
    ));
    project.build().edit(
        "index.html",
        "color:#FFF;opacity:.5\">its a<br>b",
        "color: #fff; opacity: 0.5\">\n  its\n  a<br />b\n",
    );
    project.run("check").exits(0);
    project.edit("index.html", "its", "it's").edit(
        "index.html",
        "<!-- HTML-ONLY: r",
        "\n\n<!-- HTML-ONLY: r",
    );
    project
        .refused_build()
        .says("comes from the README, but was edited in the page");
}

#[test]
fn the_page_of_another_file_is_not_replaced() {
    let project = built();
    project
        .insert_in_page_after("</header>", NOTE)
        .write("OTHER.md", "# Other\n");
    project
        .run("build OTHER.md")
        .exits(1)
        .says("this page was built from README.md");
    project
        .run("build OTHER.md --out site")
        .exits(0)
        .never_says("kept");
    std::fs::rename(project.path("README.md"), project.path("GUIDE.md")).unwrap();
    project.run("build GUIDE.md").exits(0).says("1 block kept");
}

#[test]
fn a_refusal_shows_the_edit_and_names_the_place_where_it_would_last() {
    let cases = [
        (
            "</style>",
            ".mine{top:0}\n</style>",
            "\".mine{top:0}\"",
            "`[book] css`",
        ),
        ("<title>T", "<title>Mine", "\"Mine\"", "`[book] title`"),
        (
            "\">Usage</a>",
            "\">Mine</a>",
            "\"Mine\"",
            "follow the headings",
        ),
        (
            "<p>Run",
            "<p id=\"mine\">Run",
            "<p id=\"mine\">",
            "in README.md as HTML",
        ),
        ("</html>", "</html>Mine", "\"Mine\"", "in the theme"),
        (" tabindex=\"0\"", "", "tabindex=\"0\" in <pre>", "undo it"),
    ];
    let project = built();
    let page = project.page();
    for (old, new, shown, remedy) in cases {
        project
            .write("index.html", &page)
            .edit("index.html", old, new);
        let outcome = project.refused_build();
        outcome.says(shown).says(remedy);
        assert_eq!(
            outcome.said.matches("error[").count(),
            1,
            "{}",
            outcome.said
        );
    }
    project
        .write("index.html", &page)
        .edit("index.html", "</style>", ".mine{}\n</style>");
    project.refused_build().says(&line_of(&project, ".mine"));
}
