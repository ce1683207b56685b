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
