//! The guide and the README say only what is so.

use crate::corpus::corpus;
use crate::project::Project;
use std::collections::HashSet;
use std::fs;
use std::path::Path;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_guide_shows_what_init_writes() {
    let extras = "interview,llm-review,work-branches,slc,specs-audit,reverse-specs,sandbox,review";
    for (folder, flag, value) in [
        ("playbook", "--template", "playbook"),
        ("prd", "--template", "prd"),
        ("extras", "--with", extras),
    ] {
        let project = Project::empty();
        let goal = "Lend books to neighbours";
        let init = ["init", "library", "--yes", "--goal", goal, flag, value];
        assert!(project.command(&init).output().unwrap().status.success());
        let folder = repository().join("content/files").join(folder);
        let names = Project::copy_of(&folder).files_in("");
        assert!(!names.is_empty());
        for name in names {
            let written = project.read(&format!("library/{name}"));
            if std::env::var_os("UPDATE_GUIDE").is_some() {
                fs::write(folder.join(&name), &written).unwrap();
            }
            let shown = fs::read_to_string(folder.join(&name))
                .unwrap()
                .replace('\r', "");
            assert_eq!(
                shown, written,
                "docs/architecture.md says how to refresh the guide"
            );
        }
    }
}

#[test]
fn the_guide_is_built_and_its_site_has_no_warning() {
    let project = copy_of_the_texts();
    project.run("check --exact --strict").exits(0);
    project
        .run("build --out site --strict")
        .exits(0)
        .says("1 block kept");
}

#[test]
fn the_manual_builds_as_a_site_with_no_warning() {
    let project = copy_of_the_texts();
    project.run("build README.md --out site --strict").exits(0);
    let front_page = project.read("site/index.html");
    assert!(front_page.contains("docs/tutorial-loop.html"));
    assert!(project.read("site/llms.txt").contains("docs/reference.md"));
}

fn copy_of_the_texts() -> Project {
    let texts = [
        "README.md",
        "CHANGELOG.md",
        "LICENSE",
        "ralph.toml",
        "content",
        "docs",
        "src",
        "theme",
    ];
    Project::copy_of_parts(repository(), &texts)
}

#[test]
#[ignore = "needs the corpus"]
fn the_guide_shares_no_run_of_ten_words_with_the_playbook() {
    let ours = ["README.md", "sandbox.md"];
    let ours = runs_of_ten_words(&repository().join("content"), &ours);
    let theirs = ["README.md", "references/sandbox-environments.md"];
    let theirs = runs_of_ten_words(&corpus("playbook"), &theirs);
    assert_eq!(ours.intersection(&theirs).next(), None);
}

fn runs_of_ten_words(folder: &Path, files: &[&str]) -> HashSet<String> {
    let mut text = String::new();
    for file in files {
        text += &fs::read_to_string(folder.join(file)).unwrap();
    }
    let address = regex_lite::Regex::new(r"https?://[^\s)]+").unwrap();
    let text = address.replace_all(&text, "").to_lowercase();
    let words: Vec<&str> = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    words.windows(10).map(|run| run.join(" ")).collect()
}
