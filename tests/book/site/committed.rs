//! A site that is kept in git: merges, and a list that has gone.

use crate::project::{NOTE, Project};

impl Project {
    fn commit_all(&self) -> &Self {
        self.git("add -A")
            .git("-c user.name=Test -c user.email=test@example.com commit -qm Change")
    }
}

/// Two branches have each changed one page, and their merge has stopped at conflicts.
fn merged() -> Project {
    let project = Project::with_readme("# T\n\n[a](a.md) [b](b.md)\n");
    project
        .write("a.md", "# A\n\nOne.\n")
        .write("b.md", "# B\n\nTwo.\n")
        .git("init -qb main")
        .build_site("")
        .keep_in("site/a.html", NOTE)
        .build_site("")
        .commit_all();
    project
        .git("checkout -qb other")
        .edit("a.md", "One.", "Theirs.")
        .build_site("")
        .commit_all();
    project
        .git("checkout -q main")
        .edit("b.md", "Two.", "Ours.")
        .build_site("")
        .commit_all();
    assert!(!crate::merging::git(&project, "merge other"));
    project.assert_holds("site/.ralph-book.json", &["<<<<<<<"]);
    project
}

#[test]
fn a_build_resolves_the_conflicts_in_its_own_files() {
    let project = merged();
    project.edit("a.md", "Theirs.", "Later.").build_site("");
    for name in project.files_in("site") {
        let text = project.read(&format!("site/{name}"));
        assert!(!text.contains("<<<<<<<"), "{name}");
        assert!(!text.contains("Theirs."), "{name}");
    }
    project
        .assert_holds("site/llms-full.txt", &["Later.", "Ours."])
        .assert_holds("site/_book/search-0.js", &["Later.", "Ours."])
        .assert_holds("site/a.html", &["Later.", NOTE]);
}

#[test]
fn after_one_side_of_the_list_is_taken_no_file_falls_behind_in_silence() {
    let project = merged();
    project
        .git("checkout --ours site/.ralph-book.json")
        .build_site("")
        .edit("a.md", "Theirs.", "Later.");
    for command in ["build", "build", "check --exact"] {
        project
            .run(&format!("{command} --out site"))
            .says("note[foreign-file]")
            .says("search-0.js");
    }
    project
        .assert_holds("site/a.md", &["Later."])
        .assert_holds("site/llms-full.txt", &["Later."]);
}

#[test]
fn a_site_that_lost_its_list_is_refused_until_its_generated_files_are_gone() {
    let project = Project::with_readme("# T\n");
    project
        .build_site("")
        .keep_in("site/index.html", NOTE)
        .remove("site/.ralph-book.json");
    for command in ["build --out site", "check --out site"] {
        project.run(command).exits(2).says("error[site-list]");
    }
    std::fs::remove_dir_all(project.path("site/_book")).unwrap();
    project
        .build_site("")
        .assert_holds("site/index.html", &[NOTE]);
}

/// A built site has a copy of `data/a.csv`, and git has staged the original.
fn with_a_staged_file() -> Project {
    let project = Project::with_readme("# T\n\n[a](data/a.csv)\n");
    project
        .write("data/a.csv", "A")
        .write(".gitignore", "site/\n")
        .git("init -qb main")
        .git("add data/a.csv")
        .build_site("");
    project
}

#[test]
fn a_last_copy_that_was_only_staged_is_saved() {
    let project = with_a_staged_file();
    project
        .git("rm -qf data/a.csv")
        .write("README.md", "# T\n")
        .commit_all()
        .build_site("");
    assert_eq!(project.read(".ralph/dropped/data-a.csv"), "A");
}

#[test]
fn a_last_copy_that_an_earlier_commit_holds_is_only_named() {
    let project = with_a_staged_file();
    project
        .commit_all()
        .git("rm -q data/a.csv")
        .write("README.md", "# T\n")
        .commit_all()
        .run("build --out site")
        .exits(0)
        .says("Dropped the old site/data/a.csv, which git has");
    assert!(!project.has("site/data/a.csv") && !project.has(".ralph/dropped"));
}
