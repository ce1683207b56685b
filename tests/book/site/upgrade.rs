//! What each release stored opens whole.

use crate::project::Project;
use std::path::Path;

#[test]
fn a_released_site_passes_check_and_upgrades_in_place() {
    let project = Project::released("site");
    project.run("check --strict").exits(0);
    project.run("check --exact").exits(1).says("llms.txt");
    project.run("build --strict").exits(0).says("5 blocks kept");
    project.run("check --exact --strict").exits(0);
    project
        .assert_holds(
            "public/index.html",
            &["_github/assets/logo.png", "into the front page"],
        )
        .assert_holds(
            "public/docs/index.html",
            &["Two tides", "into the overview"],
        )
        .assert_holds(
            "public/docs/index.md.html",
            &["Ebb, flood", "into the index"],
        )
        .assert_holds("public/docs/tables.html", &["<img src=\"kept.png\""])
        .assert_holds("public/_github/CONTRIBUTING.html", &["into a dot-folder"])
        .assert_holds(
            "public/.github/CONTRIBUTING.html",
            &["../_github/CONTRIBUTING.html"],
        );
    assert_eq!(project.files_in("public/.github"), ["CONTRIBUTING.html"]);
    assert!(project.has("public/docs/kept.png"));
    project.run("build").says("up to date");
}

#[test]
fn a_released_site_that_has_drifted_still_fails_check() {
    let project = Project::released("site");
    project.edit("docs/tables.md", "noon", "dusk");
    project.run("check").exits(1).says("docs/tables.md");
}

#[test]
fn a_released_page_and_theme_rebuild_with_their_blocks() {
    for (name, kept) in [
        ("page", "Polish the brass"),
        ("own-theme", "under our own theme"),
    ] {
        let project = Project::released(name);
        project.run("check --strict").exits(0);
        project.build().assert_page_order(&[kept]);
    }
}

#[test]
fn a_released_theme_gets_a_site_s_tree() {
    Project::released("own-theme")
        .write("more.md", "# More\n")
        .build_site("--pages more.md")
        .assert_holds(
            "site/index.html",
            &["href=\"more.html\"", "under our own theme"],
        );
}

#[test]
fn every_released_setting_is_still_read() {
    let project = Project::released("settings");
    project.run("build --strict").exits(0);
    let head = [
        "lang=\"de\"",
        "<title>Every key",
        "All the settings at once",
    ];
    project.assert_holds("public/index.html", &head);
}

#[test]
fn a_site_of_release_56b7cc3_keeps_its_pages_and_blocks() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/56b7cc3");
    let project = Project::copy_of(&fixtures.join("site"));
    let before = project.files_in("public");
    project.run("check --strict").exits(0);
    let build = project.run("build --strict");
    build.exits(0).says("3 pages").says("2 blocks kept");
    project.run("check --exact --strict").exits(0);
    for name in before.iter().filter(|name| !name.starts_with("_book/")) {
        assert!(project.has(&format!("public/{name}")), "{name}");
    }
    let settings = Project::copy_of(&fixtures.join("settings"));
    settings.run("build --strict").exits(0).says("2 pages");
}
