//! `file=` code blocks, and `sync`.

use crate::project::Project;

#[test]
fn a_stale_block_fails_check_and_sync_changes_only_it() {
    let readme = |code: &str| {
        format!("\u{feff}# T  \r\n\r\n```sh file=\"my files/a.sh\"\r\n{code}```\r\n*  end")
    };
    let project = Project::with_readme(&readme("old\r\n"));
    project
        .write("my files/a.sh", "new\n\nlast")
        .run("build")
        .exits(0)
        .says("warning[stale-file-block]");
    project
        .run("check")
        .exits(1)
        .says("README.md:3")
        .says("run `ralph-book sync`");
    project
        .run("sync")
        .exits(0)
        .says("Refreshed 1 code block in README.md");
    assert_eq!(project.read("README.md"), readme("new\r\n\r\nlast\r\n"));
    project
        .assert_page_order(&["<span>my files/a.sh</span>", "last"])
        .run("check --exact --strict")
        .exits(0);
}

#[test]
fn sync_indents_within_lists_and_quotes_and_outgrows_fences() {
    let project = Project::with_readme("> 1. ```md file=a.md\n>    x\n>    ```\n");
    project
        .write("a.md", "```\n\n\ty\n```\n")
        .run("sync")
        .exits(0);
    assert_eq!(
        project.read("README.md"),
        "> 1. ````md file=a.md\n>    ```\n>\n>    \ty\n>    ```\n>    ````\n"
    );
    project.run("check").exits(0);
}

#[test]
fn sync_changes_nothing_if_a_file_cannot_be_had() {
    for (path, message) in [
        ("gone.sh", "does not exist"),
        ("../secret", "outside the project"),
        (".env", "may hold secrets"),
    ] {
        let readme = format!("``` file=ok\n```\n``` file={path}\n```\n");
        let project = Project::empty();
        project
            .write("secret", "x")
            .write("p/.env", "x")
            .write("p/ok", "x")
            .write("p/README.md", &readme);
        project
            .run("sync p")
            .exits(1)
            .says(message)
            .says("p/README.md:3");
        assert_eq!(project.read("p/README.md"), readme);
    }
    Project::with_readme("``` file=a\nx\n")
        .write("a", "y")
        .run("sync")
        .exits(1)
        .says("no closing fence");
}

#[test]
fn a_second_sync_changes_nothing_in_a_quote_without_a_space() {
    let project = Project::with_readme(">```py file=a.py\n>old\n>```\n");
    project
        .write("a.py", "if a:\n    b()\n")
        .run("sync")
        .exits(0);
    project.run("sync").exits(0).never_says("Refreshed");
    project.run("check").exits(0);
}

#[test]
fn a_fence_that_is_left_open_does_not_swallow_the_next_section() {
    let readme = "```sh file=a.sh\nold\n\n## Next\n\nText.\n\n```sh\nother\n```\n";
    let project = Project::with_readme(readme);
    project
        .write("a.sh", "new\n")
        .run("sync")
        .exits(1)
        .says("no closing fence");
    assert_eq!(project.read("README.md"), readme);
}

#[test]
fn a_fence_may_show_an_indented_fence() {
    let later = "```\n1. Run:\n\n    ```sh\n    make\n    ```\n```\n";
    let project = Project::with_readme(&format!("```sh file=a.sh\nold\n```\n\n{later}"));
    project.write("a.sh", "new\n").run("sync").exits(0);
    assert_eq!(
        project.read("README.md"),
        format!("```sh file=a.sh\nnew\n```\n\n{later}")
    );
}

#[test]
fn a_page_that_was_edited_stops_sync_before_the_readme_is_written() {
    let readme = "Some words.\n\n```sh file=a.sh\nold\n```\n";
    let project = Project::with_readme(readme);
    project
        .write("a.sh", "old\n")
        .build()
        .write("a.sh", "new\n")
        .edit("index.html", "Some words", "Typed words")
        .run("sync")
        .exits(1)
        .says("page-edited")
        .never_says("Refreshed");
    assert_eq!(project.read("README.md"), readme);
    assert!(!project.has(".ralph"));
}

#[test]
fn a_block_shows_a_markdown_file_as_it_is_after_its_own_refresh() {
    let project = Project::with_readme("[A](a.md)\n\n````md file=a.md\n````\n");
    project
        .write("a.md", "```sh file=a.sh\nold\n```\n")
        .write("a.sh", "new\n")
        .run("sync --out site")
        .exits(0)
        .says("Refreshed 1 code block in README.md")
        .says("Refreshed 1 code block in a.md");
    assert!(project.read("README.md").contains("\nnew\n"));
    project.run("check --exact --out site").exits(0);
}

#[test]
fn a_block_that_shows_itself_is_refused() {
    let readme = "# T\n\n```md file=README.md\n```\n";
    let project = Project::with_readme(readme);
    project.run("sync").exits(1).says("cannot show itself");
    assert_eq!(project.read("README.md"), readme);

    project
        .edit_readme("README.md", "README.md#L1")
        .run("sync")
        .exits(0);
}

#[test]
fn a_read_only_readme_is_left_as_it_is() {
    let readme = "```sh file=a.sh\nold\n```\n";
    let project = Project::with_readme(readme);
    let file = project.write("a.sh", "new\n").path("README.md");
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&file, permissions).unwrap();
    project.run("sync").exits(1).says("error[read-only]");
    assert_eq!(project.read("README.md"), readme);
    assert!(!project.has("index.html"));
}
