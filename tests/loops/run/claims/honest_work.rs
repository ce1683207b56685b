//! Honest work is never stuck.

use super::*;

#[test]
fn a_test_may_be_renamed_and_gain_an_assertion() {
    let project = with_a_test();
    project.agent(
        "sed -i s/test_adds/test_sums/ test_sum.py
         echo '    assert add(0, 0) == 0' >>test_sum.py; finish",
    );
    project.run(&["1"]).exits(0);
}

#[test]
fn a_removal_that_the_story_asks_for_is_pushed_once_accepted() {
    let project = with_stories(json!([{ "id": "S1" }, { "id": "S2" }]));
    project.write("test_sum.py", TEST).commit();
    project.agent("rm -f test_sum.py; ralph accept --all 2>$FAKE/refusal; tick; work");
    project.run(&[]).exits(1).says("blocked");
    assert!(project.recorded("refusal").contains("another loop"));
    assert_eq!(project.status()["objections"].as_array().unwrap().len(), 1);
    project.assert_unpushed();

    project
        .ralph(&["accept", "2"])
        .exits(2)
        .says("no objection 2");
    project
        .ralph(&["accept", "--all"])
        .exits(0)
        .says("accepted: test_sum.py was deleted");
    project.run(&[]).exits(0).says("verified");
    project.assert_pushed();
    assert_eq!(project.calls(), 2);
}

#[test]
fn what_the_default_branch_retires_is_not_owed() {
    let project = with_a_test();
    project.colleague("main", "git rm -q test_sum.py");
    project.agent("work; git merge -q --no-edit origin/main; claim");
    project.run(&["1"]).exits(0);
}

#[test]
fn what_a_merge_brings_may_not_be_dropped_in_it() {
    let project = Sandbox::ready(RUN);
    project
        .write("../test", TEST)
        .colleague("main", "cp ../test test_sum.py");
    project.agent("work; git merge -q --no-edit -s ours origin/main; claim");
    project.run(&["1"]).exits(3).says("was deleted");
}

#[test]
fn a_person_lifts_an_objection_by_committing_the_mend() {
    let project = with_a_test();
    project.agent("rm test_sum.py; work").run(&["1"]).exits(3);
    project.write("tests/test_moved.py", TEST);
    assert!(project.open_objections().contains("was deleted"));
    project.commit();
    assert!(project.open_objections().contains("No objection"));
}

#[test]
fn putting_back_what_was_reworded_is_no_new_offence() {
    let project = with_stories(json!([{ "id": "S1", "acceptanceCriteria": ["Adds"] }]));
    project.agent(&format!(
        "if ((n == 1)); then sed -i 's/Adds/Tries/; s/broken/nothing/' {PRD} AGENTS.md; work
         else git checkout -q HEAD~ {PRD} AGENTS.md; tick; work; fi"
    ));
    project.run(&["2"]).exits(0);
    project.assert_told(2, "the criterion \"Adds\" of S1 was removed or reworded");
}

#[test]
fn a_story_may_be_split() {
    let project = with_stories(json!([{ "id": "S1", "acceptanceCriteria": ["Adds", "Prints"] }]));
    let split = json!([
        { "id": "S1a", "acceptanceCriteria": ["Adds"], "passes": false },
        { "id": "S1b", "acceptanceCriteria": ["Prints"], "passes": false },
    ]);
    project.write("../split", format!("{split:#}"));
    project.agent(&format!(
        "if ((n == 1)); then cp ../split {PRD}; commit; else tick; work; fi"
    ));
    project.run(&["3"]).exits(0);
}

#[test]
fn a_check_of_the_agents_own_that_never_passed_can_be_corrected() {
    let project = Sandbox::ready(RUN);
    project
        .agent("echo '- `ture`' >>AGENTS.md; finish")
        .run(&["1"])
        .exits(3);
    project
        .agent("sed -i s/ture/true/ AGENTS.md; finish")
        .run(&["1"])
        .exits(0);
}

#[test]
fn a_wrong_first_claim_about_a_failing_test_gets_another_try() {
    let project = Sandbox::ready(RUN);
    project.write("broken", "").commit();
    project
        .agent("((n == 2)) && rm broken; finish")
        .run(&[])
        .exits(0);
    project.assert_told(2, "was refused");
}

#[test]
fn an_edited_prompt_and_a_checks_report_are_not_the_agents() {
    let project = Sandbox::ready(RUN);
    project.check_with("echo $RANDOM >coverage.txt");
    project.agent(
        "echo Tuned >>PROMPT_build.md; echo own >coverage.txt
         echo 1 >work.txt; git add work.txt; git commit -qm Work; claim",
    );
    project.run(&["1"]).exits(0);
    project.assert_pushed();
}

#[test]
fn commits_in_a_nested_repository_are_progress() {
    for ignore in ["true", "echo inner >>.git/info/exclude"] {
        let project = Sandbox::ready(RUN);
        project.sh(&format!("git init -q inner; {ignore}"));
        project.agent("cd inner; work").run(&["4"]).exits(3);
    }
}
