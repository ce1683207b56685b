//! Links go where they go on GitHub.

use crate::project::{Project, block, png};

const REPOSITORY: &str = "https://github.com/o/r";

impl Project {
    fn cloned_from(&self, origin: &str) -> &Self {
        self.git("init -q")
            .git(&format!("remote add origin {origin}"))
    }
}

#[test]
fn an_index_is_its_folder_s_page() {
    let project = Project::with_readme("# T\n\n[docs](docs/)\n");
    project
        .write("docs/index.md", "# Docs\n")
        .build_site("--strict")
        .assert_holds("site/index.html", &["href=\"docs/index.html\">docs"]);
    project.run("build docs").exits(0);
    project.assert_holds("docs/index.html", &["<title>Docs"]);
}

#[test]
fn the_full_address_of_a_folder_leads_to_its_page_if_it_has_one() {
    let (docs, source) = (
        format!("{REPOSITORY}/tree/main/docs"),
        format!("{REPOSITORY}/tree/main/src"),
    );
    let project = Project::with_readme(&format!("# T\n\n[docs]({docs}) [source]({source})\n"));
    project
        .write("docs/README.md", "# Docs\n")
        .write("src/a.rs", "")
        .cloned_from(REPOSITORY)
        .build_site("--strict")
        .assert_holds(
            "site/index.html",
            &["href=\"docs/index.html\">docs", &source],
        );
}

#[test]
fn an_address_that_is_carried_back_names_the_original_and_not_its_copy() {
    let project = Project::with_readme("# T\n\n![p](.github/p.png)\n\nSee it.\n");
    project
        .write(".github/p.png", png(1, 1))
        .build_site("")
        .edit(
            "site/index.html",
            "<p>See it.",
            "<p>See <a href=\"_github/p.png\">it</a>.",
        );
    project.run("sync --from-page --out site").exits(0);
    project.assert_holds("README.md", &["See [it](.github/p.png)."]);
}

#[test]
fn a_readme_in_dot_github_is_the_project_s_page() {
    let project = Project::empty();
    project
        .write(".github/README.md", "# T\n\n![l](logo.png) [a](../a.md)\n")
        .write(".github/logo.png", png(1, 1))
        .write("a.md", "# A\n")
        .build()
        .assert_page_order(&["src=\".github/logo.png\"", "href=\"a.md\""])
        .build_site("--strict")
        .assert_holds(
            "site/index.html",
            &["src=\"_github/logo.png\"", "href=\"a.html\""],
        );
    assert!(project.has("site/_github/logo.png") && !project.has("site/.github"));
}

#[test]
fn well_known_and_the_files_of_a_block_keep_their_dot() {
    let picture = block("p", "<img src=\".art/p.png\">");
    let project = Project::with_readme(&format!("# T\n\n[s](.well-known/s.txt)\n\n{picture}\n"));
    project
        .write(".well-known/s.txt", "")
        .write(".art/p.png", "");
    project.build_site("--strict");
    assert!(project.has("site/.well-known/s.txt") && project.has("site/.art/p.png"));
}

#[test]
fn a_site_knows_its_repository_from_the_clone_and_a_lone_page_does_not() {
    let project = Project::with_readme("# T\n\n[src](src/)\n");
    project.write("src/a.rs", "");
    let before = project.build().page();
    let in_a_workflow = project
        .command(&["build", "--out", "site", "--strict"])
        .env("GITHUB_REPOSITORY", "o/from-env")
        .env_remove("GITHUB_SERVER_URL")
        .output();
    assert!(in_a_workflow.unwrap().status.success());
    project.assert_holds("site/index.html", &["github.com/o/from-env/tree/HEAD/src"]);

    project
        .cloned_from("https://token@github.com/o/r.git")
        .build_site("--strict")
        .assert_holds(
            "site/index.html",
            &["\"https://github.com/o/r/tree/HEAD/src\""],
        )
        .assert_holds("site/index.html", &["\"https://github.com/o/r/edit/"]);
    assert_eq!(project.build().page(), before);
}

#[test]
fn each_address_goes_where_it_goes_on_github() {
    let cases = [
        ("[x](REPO/blob/main/docs/a.md#part)", "docs/a.html#part"),
        ("![x](REPO/blob/main/a.png)", "a.png"),
        ("[x](REPO/blob/v1.0/docs/a.md)", "REPO/blob/v1.0/docs/a.md"),
        ("[x](REPO/blob/main/gone.md)", "REPO/blob/main/gone.md"),
        ("[x](../../issues/new)", "REPO/issues/new"),
        (
            "![x](../../actions/workflows/ci.yml/badge.svg)",
            "REPO/actions/workflows/ci.yml/badge.svg",
        ),
        (
            "[x](docs/a.md?plain=1#L3)",
            "REPO/blob/HEAD/docs/a.md?plain=1#L3",
        ),
        ("[x](src/a.rs#L10)", "REPO/blob/HEAD/src/a.rs#L10"),
        ("[x](#readme-ov-file)", "#top"),
        ("[x](#security-ov-file)", "REPO#security-ov-file"),
        ("[x](llms.txt)", "llms.txt"),
    ];
    let readme = cases.map(|(typed, _)| typed).join("\n\n");
    let project = Project::with_readme(&format!("# T\n\n{}\n", readme.replace("REPO", REPOSITORY)));
    project
        .write("docs/a.md", "# A\n\n## Part\n")
        .write("a.png", png(1, 1))
        .write("src/a.rs", "")
        .cloned_from("git@github.com:o/r.git")
        .build_site("--strict");
    let expected = cases.map(|(_, url)| format!("=\"{}\"", url.replace("REPO", REPOSITORY)));
    let mut pieces = vec!["<main"];
    pieces.extend(expected.iter().map(String::as_str));
    project.assert_holds("site/index.html", &pieces);
}

#[test]
fn with_no_repository_a_link_to_a_page_s_text_goes_to_its_markdown() {
    Project::with_readme("# T\n\n[x](a.md?plain=1#L3)\n")
        .write("a.md", "# A\n")
        .build_site("--strict")
        .assert_holds("site/index.html", &["href=\"a.md\">x"]);
}

#[cfg(unix)]
#[test]
fn a_readme_that_is_a_link_finds_files_from_its_real_folder() {
    let project = Project::empty();
    project
        .write("docs/README.md", "# T\n\n[s](setup.md)\n")
        .write("docs/setup.md", "# S\n\n[back](README.md)\n");
    std::os::unix::fs::symlink("docs/README.md", project.path("README.md")).unwrap();
    project
        .build_site("--strict")
        .assert_holds("site/index.html", &["href=\"docs/setup.html\">s"])
        .assert_holds("site/docs/setup.html", &["href=\"../index.html\">back"]);
    project.run("build --strict").exits(0);
    project.assert_page_order(&["href=\"docs/setup.md\""]);
}

#[test]
fn a_linked_page_and_an_imported_sheet_bring_their_files() {
    let project = Project::with_readme("# T\n\n[play](demo/play.html)\n");
    project
        .write(
            "demo/play.html",
            "<script src=app.js></script><img src=gone.png>",
        )
        .write("demo/app.js", "import { x } from './lib/x.js';")
        .write("demo/lib/x.js", "")
        .write("ralph.toml", "[book]\ncss = \"css/a.css\"\n")
        .write(
            "css/a.css",
            "@import 'more/b.css' print;\n@import url(https://x.example/f.css);",
        )
        .write(
            "css/more/b.css",
            "@import '../a.css'; b { background: url(b.png) }",
        )
        .write("css/more/b.png", "");
    let outcome = project.run("build --out site --strict");
    outcome
        .exits(0)
        .says("`gone.png` does not exist")
        .never_says("`@import`");
    let in_order = [
        "@import url(https://x.example/f.css);",
        "@media print",
        "url(css/more/b.png)",
    ];
    crate::project::assert_order(&project.read("site/index.html"), &in_order);
    assert!(project.has("site/demo/lib/x.js") && project.has("site/css/more/b.png"));
}

#[test]
fn a_404_page_of_the_user_s_works_at_any_address() {
    let project = Project::with_readme("# T\n\n[lost](404.md)\n");
    project
        .write("404.md", "# Lost\n\n[home](README.md) ![p](p.png)\n")
        .write("p.png", png(1, 1))
        .write("ralph.toml", "[book]\nurl = \"https://x.example/r/\"\n")
        .build_site("--strict")
        .assert_holds(
            "site/404.html",
            &["href=\"/r/index.html\">home", "src=\"/r/p.png\""],
        );
    for list in ["site/sitemap.xml", "site/llms.txt"] {
        assert!(!project.read(list).contains("404"));
    }
}

#[test]
fn check_finds_dead_links_and_anchors_across_pages() {
    let project = Project::with_readme("# T\n");
    project
        .write("docs/a.md", "# A\n\n[b](b.md#part) [c](c.md)\n")
        .write("docs/b.md", "# B\n\n## Parts\n")
        .build_site("--pages docs")
        .run("check --out site --pages docs --strict")
        .exits(1)
        .says("did you mean `#parts`?")
        .says("`c.md` does not exist");
}

#[test]
fn a_file_block_in_any_page_takes_a_range_of_lines() {
    let project = Project::with_readme("# T\n");
    project
        .write("docs/a.md", "# A\n\n```sh file=run.sh#L2-L3\n```\n")
        .write("docs/run.sh", "one\ntwo\nthree\nfour\n");
    project.run("sync --out site --pages docs").exits(0);
    project.assert_holds("docs/a.md", &["L3\ntwo\nthree\n```"]);
    project.write("docs/run.sh", "one\n");
    let outcome = project.run("sync --out site --pages docs");
    outcome.exits(1).says("docs/a.md:3");
}

#[test]
fn a_link_may_leave_out_the_md() {
    let links = "[1](a#part) [2](./b.html) [3](/sub/c) [4](sub/) [5](draft) [6](gone)";
    let project = Project::empty();
    let outcome = project
        .write("ralph.toml", "[book]\nsource = 'docs'\nout = 'site'\n")
        .write("docs/index.md", format!("# T\n\n{links}\n"))
        .write("docs/a.md", "# A\n\n## Part\n")
        .write("docs/draft.md", "---\ndraft: true\n---\n")
        .add_pages("docs/b.md docs/sub/c.md docs/sub/index.md")
        .run("build");
    outcome
        .says("`draft` is a draft")
        .says("`gone` does not exist");
    assert_eq!(outcome.said.matches("warning[").count(), 2);
    let rewritten = [
        "a.html#part\">1",
        "b.html\">2",
        "sub/c.html\">3",
        "sub/index.html\">4",
    ];
    project.assert_holds("site/index.html", &rewritten);
}

#[test]
fn a_file_block_takes_a_named_part() {
    let code = "zero\n# ANCHOR: run\none\n# ANCHOR: inner\ntwo\n# ANCHOR_END: inner\n\
                # ANCHOR_END: run\nthree\n";
    let project = Project::with_readme("# T\n\n```sh file=a.sh#run\n```\n");
    project.write("a.sh", code).run("sync").exits(0);
    project.assert_holds("README.md", &["#run\none\ntwo\n```"]);
    project.edit("a.sh", "# ANCHOR_END: run\n", "");
    project.run("sync").exits(1).says("marks no part as `run`");
}
