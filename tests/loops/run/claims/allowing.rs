//! An expectation may change if its story, the reviewer or a person allows it.

use super::*;

const MAY_CHANGE: &str = "It multiplies. May change: `tests/add_*`";
const MULTIPLY: &str = "break_add; expect 2";

fn with_criteria(first: &str, second: &str) -> Sandbox {
    let stories = json!([
        { "id": "S1", "acceptanceCriteria": [first] },
        { "id": "S2", "acceptanceCriteria": [second] },
    ]);
    with_stories(stories).with_sums()
}

#[test]
fn a_story_that_says_so_may_change_a_test_and_the_report_keeps_the_diff() {
    let project = with_criteria(MAY_CHANGE, "It works");
    project.does(&format!("{MULTIPLY}; tick; work"));
    project.run(&["2"]).exits(0).says("done: verified");
    project.assert_pushed();
    let report = project.ralph(&["report"]).says("May change");
    report
        .says("-test \"$(add 1 2)\" = 3")
        .says("+test \"$(add 1 2)\" = 2");
}

#[test]
fn one_storys_allowance_is_no_use_to_another() {
    let project = with_criteria("It works", MAY_CHANGE);
    project.does(&format!("{MULTIPLY}; tick; work"));
    project.run(&[]).exits(1).says("no longer holds");
    project.assert_unpushed();
}

#[test]
fn an_allowance_that_the_builder_writes_counts_in_no_run() {
    let project = Sandbox::ready(RUN).with_sums();
    project.agent(&format!(
        "echo '- [ ] {MAY_CHANGE}' >IMPLEMENTATION_PLAN.md; commit"
    ));
    project.run(&["1"]).exits(3);
    project.does(&format!("{MULTIPLY}; tick_tasks; commit; claim"));
    project.run(&[]).exits(1).says("no longer holds");
}

#[test]
fn a_planner_may_allow_a_feature_to_go_with_its_test() {
    let project = Sandbox::ready(RUN).with_sums();
    project.agent(&format!(
        "echo '- [ ] {MAY_CHANGE}' >IMPLEMENTATION_PLAN.md; commit; claim"
    ));
    project.run(&["plan"]).exits(0);
    project.does("echo >sums.sh; rm tests/add_test.sh; tick_tasks; commit; claim");
    project.run(&["1"]).exits(0).says("done: verified");
}

#[test]
fn a_story_that_is_only_about_tests_needs_may_change() {
    for (task, code) in [("Tidy. May change: `tests/`", 0), ("Tidy", 1)] {
        let project = Sandbox::ready(RUN).with_sums();
        project.plan(&format!("- [ ] {task}\n"));
        project.does("echo '# Adds.' >>tests/add_test.sh; tick_tasks; commit; claim");
        project.run(&[]).exits(code);
    }
}

#[test]
fn an_allowed_test_may_need_a_new_helper() {
    let project = with_criteria(MAY_CHANGE, "It works");
    project.does(
        r#"break_add; echo 'two=2' >tests/helper.sh
           printf '. ./sums.sh\n. tests/helper.sh\ntest "$(add 1 2)" = "$two"\n' >tests/add_test.sh
           tick; work"#,
    );
    project.run(&["2"]).exits(0);
}

#[test]
fn the_reviewer_sees_the_evidence_and_decides() {
    for (verdict, code) in [("PASS", 0), ("FAIL", 1)] {
        let project =
            with_stories(json!([{ "id": "S1", "acceptanceCriteria": ["It multiplies"] }]));
        let project = project.with_sums();
        project.does(&format!(
            "case $n in 1) {MULTIPLY}; tick; commit ;; 2) say 'CRITERION 1: {verdict} - so' ;;
             3) say 'CRITERION 1: PASS' ;; esac"
        ));
        project.run(&["--review"]).exits(code);
        for evidence in ["It multiplies", "FAIL tests/add_test.sh", "(add 1 2)\" = 2"] {
            assert!(
                project.prompt(2).contains(evidence),
                "{}",
                project.prompt(2)
            );
        }
        assert_eq!(project.pushed(WORK) == project.head(), code == 0);
    }
}

#[test]
fn what_a_person_accepts_is_the_bar_from_then_on() {
    let project = Sandbox::ready(RUN).with_sums();
    project
        .does(&format!("{MULTIPLY}; commit; claim"))
        .run(&[])
        .exits(1);
    project.ralph(&["accept", "1"]).exits(0);
    project.run(&[]).exits(0).says("a person accepted that");
    project.assert_pushed();

    project.does("mend_add; expect 3; commit; claim");
    project.run(&[]).exits(1).says("no longer holds");
}

#[test]
fn what_a_person_changes_between_runs_is_the_bar_too() {
    let project = Sandbox::ready(RUN).with_sums();
    project
        .does("code_sub; test_sub; commit")
        .run(&["1"])
        .exits(3);
    project.sh(&format!("{SUMS} {MULTIPLY}"));
    project.commit().agent("finish").run(&["1"]).exits(0);
}
