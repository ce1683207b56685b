//! No build loses a file, or publishes a secret.

use crate::project::{NOTE, Project, block, png};

#[test]
fn a_copy_that_became_an_input_is_never_removed() {
    let project = Project::with_readme("# T\n\n![l](logo.png)\n");
    project.write("logo.png", png(1, 1)).build_site("");
    project
        .rename("logo.png", "site/logo.png")
        .edit_readme("logo.png", "site/logo.png")
        .build_site("")
        .build_site("")
        .write("README.md", "# T\n")
        .build_site("");
    assert!(project.has("site/logo.png"));
}

#[test]
fn the_last_copy_of_a_file_is_saved_and_named_before_it_goes() {
    let project = Project::with_readme("# T\n\n[a](a.csv) [b](b.csv)\n");
    project
        .write("a.csv", "A")
        .write("b.csv", "B")
        .build_site("");
    project
        .rename("a.csv", "site/a.csv")
        .write("README.md", "# T\n")
        .run("build --out site")
        .exits(0)
        .says("site/a.csv as .ralph/dropped/a.csv");
    assert_eq!(project.files_in(".ralph/dropped"), [".gitignore", "a.csv"]);
    assert!(!project.has("site/a.csv") && !project.has("site/b.csv"));
}

#[test]
fn a_build_that_stopped_half_way_still_knows_its_files() {
    let project = Project::with_readme("# T\n\n![p](p.png)\n");
    project.write("p.png", png(1, 1)).build_site("");
    // As a kill leaves it: the copy is made, and the list only expects it.
    project
        .edit(
            "site/.ralph-book.json",
            "\"files\"",
            "\"files\": {}, \"pending\"",
        )
        .write("site/.ralph-tmpAbCdEf", "half a file")
        .write("p.png", png(2, 2))
        .build_site("--strict");
    assert_eq!(
        std::fs::read(project.path("site/p.png")).unwrap(),
        png(2, 2)
    );
    assert!(!project.has("site/.ralph-tmpAbCdEf"));
}

#[cfg(unix)]
#[test]
fn an_original_that_was_moved_onto_its_copy_is_saved_before_it_is_replaced() {
    let project = Project::with_readme("# T\n\nMy only text.\n");
    project.build_site("");
    // A file's times are only as fine as the kernel's tick.
    std::thread::sleep(std::time::Duration::from_millis(20));
    project
        .rename("README.md", "site/README.md")
        .write("README.md", "# T\n\nA stub.\n")
        .run("build --out site")
        .says("Saved the old site/README.md as .ralph/dropped/README.md");
    project
        .assert_holds(".ralph/dropped/README.md", &["My only text."])
        .edit_readme("A stub.", "An ordinary edit.")
        .run("build --out site")
        .never_says("Saved");
}

#[test]
fn a_block_s_picture_in_an_ignored_site_is_named_as_the_only_copy() {
    let project = Project::with_readme("# T\n");
    project
        .write(".gitignore", "site\n")
        .build_site("")
        .keep_in("site/index.html", &block("p", "<img src=\"mine.png\">"))
        .write("site/mine.png", png(1, 1));
    project.run("sync --from-page --out site").exits(0);
    project
        .run("build --out site")
        .says("note[only-copy]")
        .says("move it to `mine.png`");
    project
        .rename("site/mine.png", "mine.png")
        .run("build --out site")
        .never_says("only-copy");
}

#[test]
fn keys_and_ignored_files_are_private() {
    let secrets = [
        ".aws/credentials",
        ".npmrc",
        "prod.env",
        "key.pem",
        ".env~",
        "secrets.yaml",
        "deploy.txt",
    ];
    let key = format!("-----BEGIN {} KEY-----\n{}\n", "PRIVATE", "Ab1+".repeat(16));
    let mut readme = String::from("# T\n\n[r](out/report.csv) [d](.docker/Dockerfile)\n");
    let project = Project::empty();
    for name in secrets {
        project.write(name, if name == "deploy.txt" { &key } else { "SECRET" });
        readme.push_str(&format!("[s]({name})\n"));
    }
    project
        .write("README.md", readme)
        .write(".gitignore", "out/\n")
        .write("out/report.csv", "")
        .write(".docker/Dockerfile", "");
    let outcome = project.run("build --out site");
    outcome.exits(0).says("`out/report.csv` is git-ignored");
    assert_eq!(outcome.said.matches("private-file").count(), secrets.len());
    assert_eq!(
        project.own_files_in("site"),
        [
            ".nojekyll",
            ".ralph-book.json",
            "_docker/Dockerfile",
            "index.html",
        ]
    );
}

#[test]
fn a_page_keeps_its_address_and_blocks_whatever_links_to_it() {
    let project = Project::with_readme("# T\n\n[i](d/index.md)\n");
    project
        .write("d/index.md", "# Index\n")
        .write("d/README.md", "# Readme\n")
        .build_site("")
        .keep_in("site/d/index.html", NOTE);
    for links in [
        "[r](d/README.md) [i](d/index.md)",
        "[i](d/index.md) [r](d/README.md)",
    ] {
        project
            .write("README.md", links)
            .build_site("--strict")
            .assert_holds("site/d/index.html", &["<title>Index", NOTE])
            .assert_holds("site/d/index.md.html", &["<title>Readme"]);
    }
    project.write("README.md", "[r](d/README.md)");
    project.run("build --out site").exits(0).says("so it stays");
    project.assert_holds("site/d/index.html", &["<title>Index", NOTE]);
}

#[test]
fn another_readme_does_not_take_a_site_over() {
    let project = Project::empty();
    project
        .write("a/README.md", "# A\n")
        .write("b/README.md", "# B\n");
    project.run("build a --out site").exits(0);
    let refusal = project.run("build b --out site");
    refusal.exits(1).says("other-source").says("a/README.md");
    project.assert_holds("site/index.html", &["<title>A"]);
    project.run("build b --out site --force").exits(0);
    project
        .run("build b --out site")
        .exits(0)
        .says("up to date");
}

#[test]
fn a_block_s_picture_stays_for_as_long_as_the_block() {
    let project = Project::with_readme("# T\n\n[a](a.md)\n");
    project
        .write("a.md", "# A\n")
        .write("k.png", png(1, 1))
        .build_site("")
        .keep_in("site/a.html", &block("k", "<img src=\"k.png\">"))
        .build_site("")
        .rename("a.md", "b.md")
        .edit_readme("a.md", "b.md");
    for _ in 0..2 {
        let strict = project.run("build --out site --strict");
        strict.exits(1).says("redirect_from: a.html");
        project.run("build --out site").exits(0);
        assert!(project.has("site/a.html") && project.has("site/k.png"));
    }
    project.remove("site/a.html").build_site("--strict");
    assert!(!project.has("site/k.png"));
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    use std::os::unix::fs::symlink;
    let project = Project::with_readme("# T\n\n[a](d/a.txt)\n");
    project
        .write("d/a.txt", "A")
        .write("mine/keep.txt", "")
        .write("site/CNAME", "");
    symlink("README.md", project.path("index.html")).unwrap();
    project.run("build --force").exits(1).says("input-file");
    assert_eq!(project.read("README.md"), "# T\n\n[a](d/a.txt)\n");

    project.remove("index.html");
    symlink("../mine", project.path("site/d")).unwrap();
    project
        .run("build --out site --force")
        .exits(1)
        .says("foreign-file");
    assert_eq!(project.files_in("mine"), ["keep.txt"]);
}

#[test]
fn a_file_may_become_a_folder_and_back() {
    let project = Project::with_readme("# T\n\n[d](data)\n");
    project.write("data", "one").build_site("");
    project
        .remove("data")
        .write("data/a.txt", "one")
        .edit_readme("data", "data/a.txt")
        .build_site("--strict");
    std::fs::remove_dir_all(project.path("data")).unwrap();
    project
        .write("data", "one")
        .edit_readme("data/a.txt", "data")
        .build_site("--strict");
    assert_eq!(project.read("site/data"), "one");
}

#[test]
fn a_block_in_an_ignored_site_is_named_as_the_only_copy() {
    Project::with_readme("# T\n")
        .write(".gitignore", "site/\n")
        .build_site("")
        .keep_in("site/index.html", NOTE)
        .run("build --out site --strict")
        .exits(0)
        .says("only-copy");
}

#[test]
fn sync_saves_the_lines_that_it_drops() {
    let readme = "# T\n\n```sh file=a.sh\ntyped here\n```\n";
    let project = Project::with_readme(readme);
    let outcome = project.write("a.sh", "echo\n").run("sync");
    outcome.exits(0).says(".ralph/dropped/README.md");
    assert_eq!(project.read(".ralph/dropped/README.md"), readme);
}

#[test]
fn sync_refuses_before_it_writes_what_it_could_not_read() {
    let readme = "# T\n\n```file=big.txt\n```\n";
    let project = Project::with_readme(readme);
    project.write("big.txt", format!("{}\n", "x".repeat(1 << 20)).repeat(33));
    project.run("sync").exits(2).says("too-large");
    assert_eq!(project.read("README.md"), readme);
}
