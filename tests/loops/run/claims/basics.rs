//! Claims, markers and checks.

use super::{RUN, RUN_PRD};
use crate::harness::{PRD, Sandbox};

const TESTS: &str = "def test_adds():\n    assert add(1, 2) == 3\n";

#[test]
fn either_marker_is_a_claim_unless_another_is_chosen() {
    for (said, arguments, code) in [
        ("RALPH_DONE", &["1"][..], 0),
        ("<promise>COMPLETE</promise>", &["1"], 0),
        ("RALPH_DONE", &["1", "--done", "ALL GOOD"], 3),
        ("ALL GOOD", &["1", "--done", "ALL GOOD"], 0),
    ] {
        Sandbox::ready(RUN)
            .agent(&format!("work; say $'Finished.\\n{said}'"))
            .run(arguments)
            .exits(code);
    }
}

#[test]
fn a_lost_test_is_neither_done_nor_pushed_until_it_is_back() {
    for loss in [
        "rm test_sum.py",
        "git rm -q --cached test_sum.py; echo test_sum.py >>.gitignore",
    ] {
        let project = Sandbox::ready(RUN);
        project
            .write("test_sum.py", TESTS)
            .commit()
            .write("../kept", TESTS);
        project.agent(&format!(
            "git ls-remote origin ralph/work >>$FAKE/pushed
             case $n in 1) {loss}; finish ;; 2) work ;;
             3) mkdir tests; cp ../kept tests/test_moved.py; finish ;; esac"
        ));
        project.run(&[]).exits(0).says("refused");
        project.assert_told(2, "test_sum.py was deleted");
        assert_eq!(
            (project.calls(), project.recorded("pushed")),
            (3, String::new())
        );
        assert_eq!(project.pushed("ralph/work"), project.head());
    }
}

#[test]
fn a_setting_allows_tests_to_go() {
    let project = Sandbox::ready(RUN);
    project
        .write("test_sum.py", TESTS)
        .configure("allow_test_removal = true")
        .commit();
    project.agent("rm test_sum.py; finish").run(&["1"]).exits(0);
}

#[test]
fn uncommitted_work_stands_against_a_claim_but_the_users_own_does_not() {
    let project = Sandbox::ready(RUN);
    project
        .write("my notes.txt", "mine")
        .sh("echo mine >>PROMPT_plan.md");
    project.agent(
        "echo new >draft.txt; claim
             if ((n == 2)); then git add draft.txt; git commit -qm Draft; fi",
    );
    project.run(&[]).exits(0);
    assert!(
        project.prompt(2).contains("uncommitted: draft.txt."),
        "{}",
        project.prompt(2)
    );
    assert_eq!(
        project.sh("git status --porcelain"),
        "M PROMPT_plan.md\n?? \"my notes.txt\""
    );
}

#[test]
fn without_checks_done_is_unverified_and_nothing_is_pushed() {
    let project = Sandbox::ready(RUN);
    project
        .write("AGENTS.md", "## Validation\n- Tests: `[test command]`\n")
        .commit();
    project
        .agent("finish")
        .run(&[])
        .exits(0)
        .says("done: unverified");
    assert_eq!(
        (&project.status()["verified"], project.pushed("ralph/work")),
        (&false.into(), String::new())
    );
}

#[test]
fn checks_that_already_fail_are_named_and_block_a_claim() {
    let project = Sandbox::ready(RUN);
    project.write("broken", "an old fault").commit();
    project
        .agent("finish")
        .run(&[])
        .exits(1)
        .says("already fail before the first iteration")
        .says("blocked: ");
    assert!(
        project.prompt(1).contains("already failed") && project.prompt(1).contains("an old fault")
    );
    assert!(
        project.status()["reason"]
            .as_str()
            .unwrap()
            .contains("cat broken")
    );
    assert_eq!(project.calls(), 3);
}

#[test]
fn a_check_that_was_mended_and_broken_again_is_the_agents_to_mend() {
    let project = Sandbox::ready(RUN);
    project.write("broken", "").commit();
    project.agent(
        "if ((n == 2)); then touch broken; else rm broken; fi
         if ((n == 1)); then work; else finish; fi",
    );
    project.run(&[]).exits(0);
    assert_eq!(project.calls(), 3);
}

#[test]
fn a_flag_or_the_configuration_replaces_the_checks() {
    let project = Sandbox::ready(RUN);
    project
        .configure("checks = ['test ! -e work.txt']")
        .write("broken", "")
        .commit()
        .agent("finish");
    project
        .run(&["--once"])
        .exits(1)
        .says("failed: test ! -e work.txt");
    project
        .run(&["--check", "true", "--check", "test -e work.txt"])
        .exits(0)
        .says("passed: true");
}

#[test]
fn a_hung_check_fails() {
    let project = Sandbox::ready(RUN);
    project
        .agent("finish")
        .run(&["--timeout", "2", "1", "--check", "sleep 300"])
        .exits(1)
        .says("timed out after 2s");
}

#[test]
fn a_story_cannot_be_finished_by_removing_it() {
    for (edit, complaint) in [
        (
            r#"echo '[{"id": "A", "passes": true}]' >"#,
            "the story B Work has vanished from the PRD",
        ),
        ("echo '[' >", "invalid JSON"),
        ("echo '[]' >", "no stories"),
        ("rm ", "has been deleted"),
    ] {
        let project = Sandbox::ready(RUN_PRD);
        project.stories(None, &["A", "B"]).commit();
        project
            .agent(&format!("{edit}{PRD}; work; claim"))
            .run(&["2"])
            .says("ralph accept");
        assert_eq!(project.status()["verified"], false);
        assert!(
            project.prompt(2).contains(complaint),
            "{}",
            project.prompt(2)
        );
        assert_eq!(project.pushed("ralph/work"), "");
    }
}
