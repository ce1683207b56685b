//! What the judge remembers, and the memory that an earlier release wrote.

use super::*;

const JUDGED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/56b7cc3/judged");
const SHOW: &str = "git show refs/ralph/memory:memory.json";

/// Two tests were deleted. The loss of `neg_test.sh` is accepted, and that of `sub_test.sh` open.
fn judged_by_version_1() -> Sandbox {
    let project = Sandbox::empty();
    project.sh(&format!(
        "git init -q -b none && git fetch -q '{JUDGED}/repository.bundle' 'refs/*:refs/*' &&
         git switch -q work && echo 'echo RALPH_DONE' >../agent.sh"
    ));
    project
}

#[test]
fn version_1_keeps_its_open_objection_its_acceptance_and_its_proof() {
    let project = judged_by_version_1();
    let listed = project.ralph(&["accept"]).says("1 open objection");
    listed
        .says("1. tests/sub_test.sh was deleted")
        .says("--- a/tests/sub_test.sh");
    project
        .ralph(&["run"])
        .exits(1)
        .says("tests/sub_test.sh was deleted");
    assert!(project.sh(SHOW).starts_with(r#"{"version":2,"#));

    project.ralph(&["accept", "1"]).exits(0);
    project.ralph(&["run"]).exits(0).says("done: verified");
    assert_eq!(project.status()["items"][0]["basis"], "proven");
}

#[test]
fn an_objection_of_version_1_can_be_mended_on_a_new_branch() {
    let project = judged_by_version_1();
    project.sh("git switch -qc later");
    project.ralph(&["accept"]).says("1 open objection");
    project.sh("git checkout HEAD~ tests/sub_test.sh && git commit -qm Restore");
    project.ralph(&["accept"]).says("No objection");
}

#[test]
fn a_memory_from_a_later_release_is_not_passed_over() {
    let project = Sandbox::ready(RUN);
    project.sh(
        r#"blob=$(echo '{"version": 3}' | git hash-object -w --stdin)
           tree=$(printf '100644 blob %s\tmemory.json\n' $blob | git mktree)
           git update-ref refs/ralph/memory $(git commit-tree -m Later $tree)"#,
    );
    project.run(&[]).exits(2).says("version 3").says("upgrade");
}

#[test]
fn the_memory_holds_no_text_and_another_clone_still_has_the_objections() {
    let project = Sandbox::ready(RUN).with_sums();
    project.plan("- [ ] Mumble. Proof: `test -f mumble`\n");
    project.does(
        "break_add; expect 2; echo mumble >>AGENTS.md; echo >IMPLEMENTATION_PLAN.md
         commit; say mumble; claim",
    );
    project.run(&["2"]).exits(1);
    let memory = project.sh(SHOW).to_lowercase();
    assert!(
        !memory.contains("mumble") && !memory.contains("add 1 2"),
        "{memory}"
    );

    let listed = project.sh(
        "git clone -q . ../fresh && cd ../fresh && git remote set-head origin -d &&
         git fetch -q origin refs/ralph/memory:refs/ralph/memory && ralph accept",
    );
    for words in [
        "2 open objections",
        "+test \"$(add 1 2)\" = 2",
        "a task was dropped",
    ] {
        assert!(listed.contains(words), "no {words} in {listed}");
    }
}
