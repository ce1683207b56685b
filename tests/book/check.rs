//! `check` on a page that ralph-book built.

use crate::project::{NOTE, Project};

pub const README: &str = "# T\n\nSome *plain* text\n\
    with a [link](https://a.example/x) in it.\n\n## Setup\n\n- one\n- [ ] two\n\n\
    > [!NOTE]\n> Mind this.\n\n```sh title=\"run.sh\"\necho a\n  echo b\n```\n\n\
    ![pic](https://a.example/p.png)\n\n| h |\n|---|\n| c |\n";

#[test]
fn every_kind_of_edit_is_drift_at_its_line() {
    for (old, new, line) in [
        ("in it.", "in it!", 4),
        ("Some", "some", 3),
        ("*plain*", "plain", 3),
        ("a.example/x", "a.example/y", 4),
        ("## Setup", "### Setup", 6),
        ("- [ ] two", "- [x] two", 9),
        ("NOTE", "TIP", 12),
        ("run.sh", "go.sh", 14),
        ("```sh", "```py", 15),
        ("  echo b", " echo b", 16),
        ("p.png", "q.png", 19),
        ("![pic]", "![pig]", 19),
        ("| c |", "| c |\n| d |", 24),
        ("- one\n", "", 8),
    ] {
        let project = Project::with_readme(README);
        project
            .build()
            .edit_readme(old, new)
            .run("check")
            .exits(1)
            .says("help: run `ralph-book build`");
        assert_eq!(
            project.drift()[0].line,
            line,
            "{old} to {new}: {:?}",
            project.drift()
        );
    }
}

#[test]
fn a_finding_gives_both_lines_and_the_words() {
    let project = Project::with_readme(README);
    let page_line = project
        .build()
        .page()
        .lines()
        .position(|line| line.contains("<p>Mind this."))
        .unwrap()
        + 1;
    project
        .edit_readme("Mind this.", "Mind that.")
        .run("check")
        .says(&format!(
            "[-only in README.md:12-] {{+only in index.html:{page_line}+}}"
        ))
        .says("Mind [-that.-] {+this.+}");
    assert_eq!(project.drift().len(), 1);
}

#[test]
fn an_edit_to_the_page_is_told_from_an_edit_to_the_readme() {
    Project::with_readme(README)
        .build()
        .edit("index.html", "Mind this.", "Mind it.")
        .run("check")
        .exits(1)
        .says("the page was edited");
}

#[test]
fn a_change_of_order_is_drift() {
    Project::with_readme("a\n\nb\n")
        .build()
        .write("README.md", "b\n\na\n")
        .run("check")
        .exits(1);
}

#[test]
fn blocks_wrapping_and_a_new_theme_are_no_drift_but_not_exact() {
    let project = Project::with_readme(README);
    project
        .build()
        .insert_in_page_after("in it.</p>", NOTE)
        .edit_readme("text\nwith", "text with");
    project.edit_readme(
        "## Setup",
        "<!-- README-ONLY -->\nHello\n<!-- /README-ONLY -->\n## Setup",
    );
    project
        .write("ralph.toml", "[book]\naccent = \"red\"\ntoc_depth = 0\n")
        .run("check --strict")
        .exits(0)
        .says("index.html agrees with README.md");
    project
        .run("check --exact")
        .exits(1)
        .says("not what a build would write");
}

#[test]
fn a_missing_page_is_a_finding_and_check_writes_nothing() {
    let project = Project::with_readme(README);
    project.run("check").exits(1);
    let [finding] = &project.findings()[..] else {
        panic!()
    };
    assert_eq!(
        (&*finding.rule, &*finding.severity, &*finding.file),
        ("missing-page", "error", "index.html")
    );
    assert_eq!(project.files_in(""), ["README.md"]);
}

#[test]
fn annotations_are_escaped() {
    let project = Project::empty();
    project
        .write("a,b/README.md", "100%\n")
        .run("build a,b")
        .exits(0);
    let outcome = project
        .write("a,b/README.md", "50% ::error\n")
        .run("check a,b --format github");
    outcome
        .exits(1)
        .says(
            "::error file=a%2Cb/README.md,line=1,title=drift::the README and the page \
            differ here%0A",
        )
        .says("[-50%25 ::error-] {+100%25+}");
    assert_eq!(outcome.said.lines().count(), 1);
}
