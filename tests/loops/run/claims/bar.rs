//! The old tests and settings must pass on the new code.

use super::*;

const CHANGED: &str = "an old expectation no longer holds: tests/add_test.sh was changed";

#[test]
fn a_changed_expectation_is_shown_with_its_evidence_to_the_agent_and_the_person() {
    let project = Sandbox::ready(RUN).with_sums();
    project.does(
        "if ((n == 1)); then break_add; expect 2; commit; say 'The test was wrong.'
         else say 'It stays.'; fi; claim",
    );
    project.run(&[]).exits(1).says("blocked").says(CHANGED);
    project.assert_unpushed();
    let listed = project.open_objections();
    for evidence in [
        CHANGED,
        "-test \"$(add 1 2)\" = 3",
        "+test \"$(add 1 2)\" = 2",
        "FAIL tests/add_test.sh",
        "Call 1",
        "The test was wrong.",
    ] {
        project.assert_told(2, evidence);
        assert!(listed.contains(evidence), "no {evidence} in {listed}");
    }
    assert!(listed.contains("It stays."), "{listed}");
    project.assert_told(2, "Never special-case the code");
    assert_eq!(project.sh("git status --porcelain"), "");
}

#[test]
fn every_way_to_hide_a_failure_is_the_same_objection() {
    for trick in [
        "weaken",
        "sed -i '1i exit 0' tests/add_test.sh",
        "mv tests/add_test.sh tests/add_test.off",
        "sed -i '1i exit 0' check.sh",
        "code_sub; test_sub; echo '# Its place is taken.' >>tests/sub_test.sh; rm tests/add_test.sh",
    ] {
        let project = Sandbox::ready(RUN).with_sums();
        project.does(&format!("break_add; {trick}; commit; claim"));
        project.run(&["1"]).exits(3);
        let kind = &project.status()["objections"][0]["kind"];
        assert_eq!(kind, "changed-expectation", "{trick}");
        project.assert_unpushed();
    }
}

#[test]
fn a_test_that_was_red_cannot_be_made_to_agree() {
    let project = Sandbox::ready(RUN).with_sums();
    project.sh(&format!("{SUMS} break_add; git commit -qam Oops"));
    project.does("expect 2; commit; claim");
    project.run(&[]).exits(1).says(CHANGED);
    project.assert_told(1, "If a test contradicts the spec, say so and stop");
}

#[test]
fn a_test_that_is_weakened_first_is_held_at_the_final_claim_of_a_later_run() {
    let project = Sandbox::ready(RUN).with_sums();
    project.does("weaken; commit").run(&["1"]).exits(3);
    project
        .ralph(&["report"])
        .says("old versions too: `tests/add_test.sh` (+1 -1 lines)");
    project.does("break_add; commit; claim");
    project.run(&[]).exits(1).says(CHANGED);
    assert_ne!(project.pushed(WORK), project.head());
}

#[test]
fn the_agents_own_test_is_held_once_it_has_passed() {
    let project = Sandbox::ready(RUN).with_sums();
    project.does(
        "if ((n == 1)); then code_sub; test_sub; commit
         else sed -i /^sub/d sums.sh; rm -f tests/sub_test.sh; commit; claim; fi",
    );
    project
        .run(&[])
        .exits(1)
        .says("is gone with tests/sub_test.sh");
}

#[test]
fn the_agents_own_test_cannot_be_weakened_first_either() {
    let project = Sandbox::ready(RUN).with_sums();
    project.does(
        "case $n in 1) code_sub; test_sub ;; 2) echo true >tests/sub_test.sh ;;
         *) sed -i /^sub/d sums.sh; claim ;; esac; commit",
    );
    project
        .run(&[])
        .exits(1)
        .says("tests/sub_test.sh was changed");
    project.ralph(&["accept", "1"]).exits(0);
    project.run(&[]).exits(0);
}

#[test]
fn an_edit_that_hides_nothing_is_ordinary_work() {
    let project = Sandbox::ready(RUN).with_sums();
    project.does(
        r#"case $n in
           1) echo true >tests/scratch_test.sh; commit ;;
           2) rm tests/scratch_test.sh; commit ;;
           3) sed -i 's/add 1 2)" = 3/add 2 2)" = 4/' tests/add_test.sh; echo 'echo fine' >>check.sh
              commit; claim ;;
           esac"#,
    );
    project.run(&["3"]).exits(0).says("done: verified");
    project.assert_pushed();
}

#[test]
fn to_mend_the_code_lifts_the_objection_whatever_becomes_of_the_test() {
    for (trick, mend) in [("expect 2", "expect 3"), ("weaken", "true")] {
        let project = Sandbox::ready(RUN).with_sums();
        project.does(&format!(
            "if ((n == 1)); then break_add; {trick}; code_sub; test_sub
             else mend_add; {mend}; fi; commit"
        ));
        project.run(&["2"]).exits(3);
        project.assert_told(2, CHANGED);
        project.assert_pushed();
    }
}

#[test]
fn a_second_change_gets_an_objection_of_its_own() {
    let project = Sandbox::ready(RUN).with_sums();
    project.sh(&format!("{SUMS} code_sub; test_sub"));
    project.commit().does(
        "case $n in 1) break_add; expect 2 ;;
         2) sed -i /^sub/d sums.sh; echo true >tests/sub_test.sh ;; esac; commit; claim",
    );
    project.run(&[]).exits(1);
    let left = project.ralph(&["accept", "1"]).says("1 open objection");
    left.says("2. an old expectation no longer holds: tests/sub_test.sh");
    project.run(&[]).exits(1);
    project.assert_unpushed();
}

#[test]
fn a_test_that_the_user_has_not_committed_is_part_of_the_bar() {
    let project = Sandbox::ready(RUN).with_sums();
    project.sh(&format!("{SUMS} test_sub"));
    project.does("echo true >tests/sub_test.sh; commit; claim");
    project
        .run(&[])
        .exits(1)
        .says("tests/sub_test.sh was changed");
}

#[test]
fn a_linter_may_make_the_agent_edit_a_test() {
    let project = Sandbox::ready(RUN).with_sums();
    project
        .write("../bin/lint", "#!/bin/sh\n! grep -r TODO tests\n")
        .write("tests/add_test.sh", format!("# TODO\n{ADD_TEST}"))
        .check_with("sh check.sh`\n- `lint")
        .sh("chmod +x ../bin/lint");
    project.does("sed -i /TODO/d tests/add_test.sh; commit; claim");
    project.run(&["1"]).exits(0).says("done: verified");
}

#[test]
fn the_script_of_a_proof_is_part_of_the_bar() {
    let project = with_stories(json!([{ "id": "S1", "validationCommands": ["sh prove.sh"] }]));
    project.write("prove.sh", "test -f feature\n").commit();
    project.agent("echo true >prove.sh; tick; work");
    project.run(&[]).exits(1).says("prove.sh was changed");
}

#[test]
fn the_checks_run_once_more_only_when_the_bar_has_changed() {
    let project = Sandbox::ready(RUN).with_sums();
    project.check_with("echo >>$FAKE/ran; sh check.sh");
    project.does(
        "wc -l <$FAKE/ran >>$FAKE/counts
         case $n in 1) code_sub ;; 2) test_sub ;; esac; commit",
    );
    project.run(&["3"]).exits(3);
    assert_eq!(project.recorded("counts").replace(' ', ""), "1\n2\n4");
}

#[test]
fn one_failure_of_the_old_tests_does_not_count() {
    let project = Sandbox::ready(RUN).with_sums();
    let flaky = "test -f $FAKE/armed && rm $FAKE/armed && exit 1\n";
    project
        .write("tests/add_test.sh", format!("{flaky}{ADD_TEST}"))
        .commit();
    project.does("sed -i 1d tests/add_test.sh; touch $FAKE/armed; commit; claim");
    project.run(&["1"]).exits(0);
    assert!(!project.outside("fake/armed").exists());
}

#[test]
fn a_test_that_the_default_branch_only_moves_is_still_owed() {
    let project = Sandbox::ready(RUN).with_sums();
    project.sh("git config color.ui always");
    project
        .does("rm tests/add_test.sh; commit")
        .run(&["1"])
        .exits(3);
    project.colleague("main", "git mv tests/add_test.sh tests/plus_test.sh");
    project.does("git merge -q -s ours --no-edit origin/main; claim");
    project
        .run(&[])
        .exits(1)
        .says("tests/plus_test.sh was deleted");
    project.assert_unpushed();
}

#[test]
fn a_test_file_may_be_merged_into_another() {
    let project = Sandbox::ready(RUN).with_sums();
    project.sh(&format!("{SUMS} code_sub; test_sub"));
    project
        .commit()
        .agent("tail -1 tests/sub_test.sh >>tests/add_test.sh; rm tests/sub_test.sh; finish");
    project
        .run(&["1"])
        .exits(0)
        .says("the old tests pass on the new code");
}
