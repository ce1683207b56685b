//! A build that would lose something writes nothing.

use crate::project::{NOTE, Project, block};

const README: &str = "# T\n\n## Setup\n\nRun it.\n\n## Usage\n\nUse `this` well.\n\n```sh\necho hi\n```\n";

fn built() -> Project {
    let project = Project::with_readme(README);
    project.build();
    project
}

fn line_of(project: &Project, piece: &str) -> String {
    format!("index.html:{}", project.page().lines().position(|line| line.contains(piece)).unwrap() + 1)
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
    assert_eq!(project.read("index.html.bak"), old);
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
        ("echo</span>", " TYPED"),
        ("toc-link\">Usage", " TYPED"),
        ("</title>", "<meta name=\"TYPED\">"),
        ("<style>", ".TYPED { color: red }"),
        ("</footer>", "<script>TYPED()</script>"),
        ("</html>", "TYPED"),
    ] {
        let project = built();
        project.edit("index.html", mark, &format!("{mark}{typed}"));
        let outcome = project.refused_build();
        outcome.says("page-edited").says("<!-- HTML-ONLY: label -->");
        if mark != "<style>" {
            outcome.says(&line_of(&project, "TYPED"));
        }
    }
}

#[test]
fn an_edit_that_the_readme_has_too_is_no_loss() {
    built().edit("index.html", "Run it.", "Run this.").edit_readme("Run it.", "Run this.").build();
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
        page.replace("utf-8\">", "utf-8\" />").replace("; ", ";\n  ").replace(" 0.", " ."),
    );
    project.run("check --strict").exits(0);
    project.edit_readme("Run it.", "Walk.").build();
}

#[test]
fn force_never_overwrites_an_earlier_backup() {
    let project = Project::with_readme(README);
    for page in ["<p>First</p>", "<p>Second</p>"] {
        project.write("index.html", page).refused_build().says("ralph-book did not make this page");
        project.run("build --force").exits(0).says("Saved the old page as index.html.bak");
    }
    assert_eq!(
        [project.read("index.html.bak"), project.read("index.html.bak.1")],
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
        .edit("index.html", "data-ralph-book=\"1\"", "data-ralph-book=\"2\"")
        .run("build --force")
        .exits(2)
        .says("upgrade ralph-book");
}

#[test]
fn an_unchanged_page_is_not_rewritten() {
    let project = built();
    let modified = || project.path("index.html").metadata().unwrap().modified().unwrap();
    let before = modified();
    project.run("build --force").exits(0).says("index.html is up to date");
    assert_eq!((modified(), project.files_in("")), (before, vec!["README.md".into(), "index.html".into()]));
    assert_eq!(project.page(), built().page());
}
