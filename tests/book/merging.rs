//! Pages that two git branches have each rebuilt.

use crate::project::{NOTE, Project};
use std::process::Command;

const README: &str = "# T\n\nAn introduction that is long enough.\n\n\
    ## One\n\nFirst text.\n\nMore first.\n\n## Two\n\nSecond text.\n\n## Three\n\nThird text.\n\n\
    ```sh\necho 1\necho 2\necho 3\necho 4\n```\n\n- apple\n- pear\n- plum\n\n1. cat\n\n2. dog\n";

pub fn git(project: &Project, args: &str) -> bool {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
        .args(args.split(' '));
    git.env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
        .env("GIT_CONFIG_NOSYSTEM", "1");
    git.current_dir(project.path(""))
        .output()
        .unwrap()
        .status
        .success()
}

/// With whether the merge was clean.
fn merged(
    ours: impl Fn(&Project) -> &Project,
    theirs: impl Fn(&Project) -> &Project,
) -> (Project, bool) {
    let project = Project::with_readme(README);
    project
        .build()
        .insert_in_page_after("Second text.</p>", NOTE)
        .build();
    assert!(
        [
            "init -b main",
            "add .",
            "commit -m base",
            "checkout -b other"
        ]
        .iter()
        .all(|step| git(&project, step))
    );
    theirs(&project).build();
    assert!(git(&project, "commit -am theirs") && git(&project, "checkout main"));
    ours(&project).build();
    assert!(git(&project, "commit -am ours"));
    let is_clean = git(&project, "merge other -m merge");
    (project, is_clean)
}

#[test]
fn edits_to_different_sections_merge_cleanly() {
    let edits = [
        ("An introduction", "A preface"),
        ("## One", "## Uno"),
        ("Second text.", "Second, edited.\n\n### Sub\n\nNew."),
        ("Third text.", "Third text.\n\n## Four"),
    ];
    for (index, ours) in edits.iter().enumerate() {
        for theirs in &edits[index + 1..] {
            let (project, is_clean) = merged(
                |project| project.edit_readme(ours.0, ours.1),
                |project| project.edit_readme(theirs.0, theirs.1),
            );
            assert!(is_clean, "{ours:?} with {theirs:?}");
            project.run("check").exits(0);
            project.build().assert_count(NOTE, 1);
        }
    }
}

#[test]
fn a_conflict_outside_blocks_is_regenerated() {
    let (project, is_clean) = merged(
        |project| project.edit_readme("Second text.", "Our text."),
        |project| project.edit_readme("Second text.", "Their text."),
    );
    assert!(!is_clean && project.page().contains("<<<<<<<"));
    project
        .write("README.md", README.replace("Second text.", "Agreed text."))
        .run("check")
        .exits(1)
        .says("merge conflict");
    project
        .build()
        .assert_page_order(&["Agreed text.", NOTE])
        .assert_count("<<<<", 0)
        .assert_count("Their", 0);
}

#[test]
fn a_conflict_in_a_block_is_left_to_its_owner() {
    let (project, _) = merged(
        |project| project.edit("index.html", "Mine", "Ours"),
        |project| project.edit("index.html", "Mine", "Theirs"),
    );
    project
        .refused_build()
        .says("this merge conflict touches an HTML-ONLY block");
}

#[test]
fn edits_to_one_code_block_or_one_list_merge_cleanly() {
    for (ours, theirs) in [("echo 1", "echo 4"), ("apple", "plum"), ("cat", "dog")] {
        let (project, is_clean) = merged(
            |project| project.edit_readme(ours, "ours"),
            |project| project.edit_readme(theirs, "theirs"),
        );
        assert!(is_clean, "{ours} with {theirs}");
        project.run("check --exact").exits(0);
    }
}
