//! Disks that fold case, folders that link to themselves, and files that are no files.

use crate::project::{NOTE, Project, png};

/// A hard link gives one file two spellings, as a disk that folds case does.
fn spell_both_ways(project: &Project, old: &str, new: &str) {
    if !project.has(new) {
        std::fs::hard_link(project.path(old), project.path(new)).unwrap();
    }
}

#[test]
fn a_file_whose_name_changes_only_in_case_stays_in_the_site() {
    let project = Project::with_readme("# T\n\n![l](Logo.png) [s](Setup.md)\n");
    project
        .write("Logo.png", png(1, 1))
        .write("Setup.md", "# S\n")
        .build_site("")
        .keep_in("site/Setup.html", NOTE)
        .rename("Logo.png", "logo.png")
        .rename("Setup.md", "setup.md")
        .write("logo.png", png(2, 2))
        .write("README.md", "# T\n\n![l](logo.png) [s](setup.md)\n");
    for name in ["Logo.png", "Setup.html", "Setup.md"] {
        let old = format!("site/{name}");
        spell_both_ways(&project, &old, &old.to_lowercase());
    }
    project
        .build_site("--strict")
        .assert_holds("site/setup.html", &[NOTE])
        .assert_holds("site/.ralph-book.json", &["\"logo.png\""]);
    let picture = std::fs::read(project.path("site/logo.png")).unwrap();
    assert_eq!(picture, png(2, 2));
}

#[test]
fn two_files_that_differ_only_in_case_get_a_warning() {
    Project::with_readme("# T\n\n![a](a.png) ![b](A.png)\n")
        .write("a.png", png(1, 1))
        .write("A.png", png(1, 1))
        .run("build --out site --strict")
        .exits(1)
        .says("warning[case-clash]");
}

#[test]
fn check_fails_on_a_site_that_lost_its_shared_files() {
    let project = Project::with_readme("# T\n");
    project.build_site("").remove("site/_book/search-0.js");
    let check = "check --out site";
    project.run(check).exits(1).says("site/_book/search-0.js");
    std::fs::remove_dir_all(project.path("site/_book")).unwrap();
    let outcome = project.run(check);
    outcome.exits(1).says("error[stale-file]").says("1 error");
    project.build_site("--strict");
}

#[cfg(unix)]
#[test]
fn a_copied_page_that_names_itself_through_linked_folders_ends() {
    let project = Project::with_readme("# T\n\n[p](demo/p.html)\n");
    project.write("demo/p.html", "<a href=a/p.html></a><a href=b/p.html></a>");
    for link in ["demo/a", "demo/b"] {
        std::os::unix::fs::symlink(".", project.path(link)).unwrap();
    }
    project.build_site("");
    assert!(project.has("site/demo/a/p.html") && project.files_in("site/demo").len() < 20);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_in_place_of_git_s_rules_ends_the_build() {
    let project = Project::with_readme("# T\n\n[a](d/a.md)\n");
    project.write("d/a.md", "# A\n");
    let mut mkfifo = std::process::Command::new("mkfifo");
    mkfifo.arg(project.path("d/.gitignore"));
    assert!(mkfifo.status().unwrap().success());
    project.build_site("--strict");
    let outcome = project.git("init -q").run("build --out site");
    outcome.exits(2).says("d/.gitignore");
}
