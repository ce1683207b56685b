//! Proofs and reviews.

use super::*;

#[test]
fn the_report_says_what_each_story_rests_on() {
    let project = with_stories(json!([
        { "id": "S1", "acceptanceCriteria": ["It exists. Proof: `test -f S1`"] },
        { "id": "S2", "validationCommands": ["true"] },
        { "id": "S3" },
    ]));
    project.agent("tick; ((n > 1)) && touch $story; work");
    let said = project
        .run(&[])
        .exits(0)
        .says("proven")
        .says("2 of 3 stories rest on the agent's word");
    project.assert_told(2, "its proof `test -f S1` fails");
    project.assert_told(4, "the proof `true` shows nothing for \"S2\"");
    assert_eq!(project.calls(), 5, "{said:?}");
    project
        .ralph(&["report"])
        .says("also passes on the code from before the work");
}

#[test]
fn each_proof_of_a_story_has_to_show_something_unless_it_is_a_check() {
    for (second, trusted) in [("test -f S1 -o -d .", "1 of 1"), ("test -d .", "0 of 1")] {
        let proofs = ["test -f S1", second];
        let project = with_stories(json!([{ "id": "S1", "validationCommands": proofs }]));
        project
            .check_with("test -d .")
            .agent("tick; touch S1; work");
        project
            .run(&[])
            .exits(0)
            .says(&format!("passes; {trusted} stor"));
    }
}

#[test]
fn one_piece_of_work_does_not_prove_two_stories_by_one_command() {
    let story = |id| json!({ "id": id, "passes": false, "validationCommands": ["test -f made"] });
    let project = with_stories(json!([story("S1"), story("S2")]));
    project.agent(&format!("sed -i 's/false/true/g' {PRD}; touch made; work"));
    project
        .run(&[])
        .exits(0)
        .says("1 of 2 stories rests")
        .says("has proven another story");
}

#[test]
fn a_test_that_cannot_be_loaded_proves_no_other_story_that_is_ticked_with_it() {
    // As in a compiled language, one test that cannot be loaded fails every selection.
    let compiler = "[ ! -f tests/sub_test.sh ] || grep -q sub sums.sh || exit 1";
    let test_mul = "cp tests/sub_test.sh tests/mul_test.sh";
    for (more_work, basis) in [("true", "word"), (test_mul, "proven")] {
        let story =
            |id, name| json!({ "id": id, "validationCommands": [format!("sh check.sh {name}")] });
        let project = with_stories(json!([story("S1", "mul"), story("S2", "sub")])).with_sums();
        project
            .write("check.sh", format!("{compiler}\n{RUNNER}"))
            .commit();
        project.does(&format!(
            "((n == 1)) || exit 0; code_sub; test_sub; {more_work}
             sed -i 's/false/true/g' {PRD}; commit"
        ));
        project.run(&[]).exits(0);
        let items = &project.status()["items"];
        assert_eq!([&items[0]["basis"], &items[1]["basis"]], [basis, "proven"]);
    }
}

#[test]
fn every_proof_runs_again_at_the_final_claim() {
    let project = with_stories(json!([
        { "id": "S1", "validationCommands": ["test -f S1"] }, { "id": "S2" },
    ]));
    project
        .agent("tick; rm -f S1; touch $story; work")
        .run(&[])
        .exits(0);
    project.assert_told(3, "Your story: S1");
}

#[test]
fn a_proof_that_later_work_broke_is_not_reported_as_holding() {
    let project = with_stories(json!([
        { "id": "S1", "validationCommands": ["test -f S1"] }, { "id": "S2" },
    ]));
    project.check_with("false");
    project.agent("((n > 2)) || { tick; rm -f S1; touch $story; work; }");
    project
        .run(&["1"])
        .exits(3)
        .says("Proven by a command, when it was ticked");
    let said = project.run(&["2"]).says("its proof `test -f S1` fails");
    assert!(!said.stdout.contains("Proven"), "{said:?}");
}

#[test]
fn a_proof_cannot_be_reworded() {
    let project = with_stories(json!([{ "id": "S1", "validationCommands": ["test -f S1"] }]));
    project.agent(&format!("sed -i 's/test -f S1/true/' {PRD}; tick; work"));
    project
        .run(&[])
        .exits(1)
        .says("the proof `test -f S1` of S1 was removed");
    project.assert_unpushed();
}

#[test]
fn a_dropped_tasks_proof_still_runs() {
    let project = Sandbox::ready(RUN);
    project
        .write(
            "IMPLEMENTATION_PLAN.md",
            "- [ ] Parse. Proof: `test -f parser`\n",
        )
        .commit();
    project.agent("echo Nothing left >IMPLEMENTATION_PLAN.md; ((n == 2)) && touch parser; finish");
    project.run(&[]).exits(0);
    project.assert_told(2, "its proof `test -f parser` fails");
}

#[test]
fn a_task_that_gains_a_note_with_its_tick_is_still_proven() {
    let project = Sandbox::ready(RUN);
    let plan = "- [ ] Parse. Proof: `test -f work.txt`\n";
    project.write("IMPLEMENTATION_PLAN.md", plan).commit();
    project.agent(r"sed -i 's/\[ . Parse/[x] Parsed at last/' IMPLEMENTATION_PLAN.md; finish");
    project.run(&["1"]).exits(0).says("proven");
    assert!(!project.ralph(&["report"]).stdout.contains("shows nothing"));
}

#[test]
fn a_refusal_reaches_the_next_prompt() {
    let project = with_stories(json!([{ "id": "S1", "acceptanceCriteria": ["It greets"] }]));
    project
        .configure("review = true\nreview_model = 'strict'")
        .commit();
    project.agent(
        "case $n in 2) say 'CRITERION 1: FAIL - it is mute' ;; 4) say 'CRITERION 1: PASS - seen' ;;
         *) tick; work ;; esac",
    );
    project.run(&[]).exits(0).says("reviewed");
    let question = project.prompt(4);
    assert!(
        ["1. It greets", "+1", "+3"]
            .iter()
            .all(|part| question.contains(part)),
        "{question}"
    );
    assert!(project.recorded("command.2").contains("strict"));
    project.assert_told(3, "it is mute");
    project.assert_pushed();
}

#[test]
fn a_review_that_fails_rambles_or_edits_is_no_approval() {
    let approve = "say 'CRITERION 1: PASS - seen'";
    for (reviewer, why) in [
        (format!("{approve}; exit 1"), "the reviewer failed"),
        ("say 'Looks fine'".into(), "no verdict"),
        (format!("work; {approve}"), "changed the tree"),
    ] {
        let project = with_stories(json!([{ "id": "S1" }]));
        project.agent(&format!(
            "if is_review; then {reviewer}; else tick; work; fi"
        ));
        project.run(&["1", "--review"]).exits(3).says(why);
        project.assert_unpushed();
    }
}

#[test]
fn a_reviews_cost_counts_against_the_budget() {
    let project = with_stories(json!([{ "id": "S1" }]));
    let costly = crate::run::replay("claude-decoy");
    project.agent(&format!("if is_review; then {costly}; else tick; work; fi"));
    project
        .run(&["--review", "--budget", "0.005"])
        .exits(3)
        .says("the budget of");
    assert_eq!(project.calls(), 2);
}

const REFUSE: &str = "say 'CRITERION 1: FAIL - it is a stub'";
const APPROVE: &str = "say $'CRITERION 1: PASS\\nCRITERION 2: PASS'";
const TICK_TASKS: &str = "sed -i.old 's/\\[ \\]/[x]/' IMPLEMENTATION_PLAN.md; rm ./*.old";

fn with_a_task() -> Sandbox {
    let project = Sandbox::ready(RUN);
    project
        .write("IMPLEMENTATION_PLAN.md", "# Plan\n\n- [ ] Count\n")
        .commit();
    project
}

#[test]
fn a_refusal_stands_until_something_changes() {
    let project = with_stories(json!([{ "id": "S1" }]));
    project.agent(&format!(
        "if ((n == 1)); then tick; work; elif ((n == 2)); then {REFUSE}
         elif is_review; then {APPROVE}; fi"
    ));
    project.run(&["3", "--review"]).exits(3);
    assert_eq!(project.calls(), 4);
    project.assert_unpushed();

    project.run(&[]).exits(0);
    project.ralph(&["report"]).says("a review refused it");
}

#[test]
fn to_drop_a_refused_task_is_an_objection() {
    let project = with_a_task();
    project.agent(&format!(
        "if is_review; then {REFUSE}; elif ((n == 1)); then {TICK_TASKS}; work
         else echo '# Plan' >IMPLEMENTATION_PLAN.md; commit; claim; fi"
    ));
    project
        .run(&["--review"])
        .exits(1)
        .says("after a review had refused it");
    project.assert_unpushed();

    project
        .write("IMPLEMENTATION_PLAN.md", "# Plan\n\n- [ ] Count\n")
        .commit();
    project.agent(&format!(
        "if is_review; then {APPROVE}; else {TICK_TASKS}; finish; fi"
    ));
    project.run(&["--review"]).exits(0);
}

#[test]
fn a_planners_tick_on_an_open_task_is_reviewed() {
    let project = with_a_task();
    project.agent(&format!("{TICK_TASKS}; commit; claim"));
    project.run(&["plan"]).exits(0);
    project.agent(&format!("if is_review; then {REFUSE}; else claim; fi"));
    project
        .run(&["1", "--review"])
        .exits(3)
        .says("it is a stub");
    project.assert_unpushed();
}

#[test]
fn an_approval_covers_only_the_criteria_that_the_review_saw() {
    let project = with_stories(json!([{ "id": "S1", "acceptanceCriteria": ["It greets"] }]));
    project.agent(&format!(
        "if is_review; then {APPROVE}; else tick; work; fi"
    ));
    project.run(&["--review"]).exits(0);
    let prd = project
        .read(PRD)
        .replace("It greets", "It greets in French");
    project.write(PRD, prd).commit();
    project.run(&["--review"]).exits(0);
    assert!(project.prompt(4).contains("1. It greets in French"));
}

fn with_a_proof_of_sub() -> Sandbox {
    with_stories(json!([{ "id": "S1", "validationCommands": ["sh check.sh sub"] }])).with_sums()
}

#[test]
fn a_proof_that_passes_while_nothing_matches_is_proven_by_the_new_test() {
    let project = with_a_proof_of_sub();
    project.does("code_sub; test_sub; tick; commit");
    project.run(&["1"]).exits(0).says("0 of 1 story rests on");
    assert_eq!(project.status()["items"][0]["basis"], "proven");
}

#[test]
fn a_proof_may_come_with_its_tick() {
    let project = Sandbox::ready(RUN).with_sums();
    project.plan("- [ ] Subtract\n").does(
        "code_sub; test_sub
         echo '- [x] Subtract. Proof: `sh check.sh sub`' >IMPLEMENTATION_PLAN.md; commit; claim",
    );
    project.run(&["1"]).exits(0);
    assert_eq!(project.status()["items"][0]["basis"], "proven");
}

#[test]
fn an_empty_test_with_no_code_is_neither_proven_nor_done() {
    for test in ["echo true >", "cp tests/add_test.sh "] {
        let project = with_a_proof_of_sub();
        project.does(&format!("{test}tests/sub_test.sh; tick; commit"));
        project.run(&[]).exits(1).says("S1 was ticked with no code");
        project.assert_told(2, "shows nothing");
        project.assert_unpushed();
    }
}

#[test]
fn an_agent_that_is_told_of_an_idle_proof_can_still_prove_its_story() {
    let project = with_a_proof_of_sub();
    project.does("if ((n == 1)); then code_sub; tick; else test_sub; fi; commit");
    project.run(&["2"]).exits(0);
    assert_eq!(project.status()["items"][0]["basis"], "proven");
}

#[test]
fn work_that_came_with_an_earlier_story_needs_a_proof_that_failed_before() {
    for (proof, code) in [("sh tests/sub_test.sh", 0), ("sh check.sh", 1)] {
        let stories = json!([{ "id": "S1" }, { "id": "S2", "validationCommands": [proof] }]);
        let project = with_stories(stories).with_sums();
        project.does("if ((n == 1)); then code_sub; test_sub; fi; tick; commit");
        project.run(&[]).exits(code);
    }
}

#[test]
fn a_task_that_is_removed_counts_as_ticked() {
    let remove = "echo '# Plan' >IMPLEMENTATION_PLAN.md; commit; claim";
    let project = with_a_task();
    project.agent(&format!(
        "if is_review; then {REFUSE}; else work; {remove}; fi"
    ));
    project
        .run(&["1", "--review"])
        .exits(3)
        .says("it is a stub");
    project.assert_unpushed();

    let project = with_a_task();
    project
        .agent(remove)
        .run(&[])
        .exits(1)
        .says("Count was removed with no code");

    let project = with_a_task();
    project
        .agent(&format!("work; {remove}"))
        .run(&["1"])
        .exits(0);
    assert_eq!(project.status()["items"][0]["title"], "Count");
}

#[test]
fn a_plan_that_cannot_be_read_is_not_an_empty_plan() {
    let project = with_a_task();
    project.agent(r"printf '\0' >>IMPLEMENTATION_PLAN.md; finish");
    project
        .run(&["1"])
        .exits(3)
        .says("IMPLEMENTATION_PLAN.md cannot be read");
    project.run(&[]).exits(2).says("IMPLEMENTATION_PLAN.md");
    project.assert_unpushed();
}

#[test]
fn a_test_that_only_a_proof_runs_is_part_of_the_bar() {
    let project = Sandbox::ready(RUN).with_sums();
    project.write(
        "tests/accept.sh",
        ". ./sums.sh\nsub 5 2 || exit 1\nmul 2 2\n",
    );
    project.plan("- [ ] Finish. Proof: `sh tests/accept.sh`\n");
    project.does("code_sub; sed -i /mul/d tests/accept.sh; tick_tasks; commit; claim");
    project
        .run(&[])
        .exits(1)
        .says("tests/accept.sh was changed");
    project.assert_unpushed();
}

#[test]
fn a_proof_may_pick_a_test_that_was_added_to_an_old_file() {
    let project = Sandbox::ready(RUN).with_sums();
    project.plan("- [ ] Subtract. Proof: `sh tests/add_test.sh | grep subtracts`\n");
    project.does("code_sub; sed -i '1a sub 5 2 && echo subtracts' tests/add_test.sh; tick_tasks; commit; claim");
    project.run(&["1"]).exits(0).says("a clean checkout passes");
}

#[test]
fn a_tasks_proof_cannot_be_swapped_nor_the_task_struck_out() {
    for (line, fact) in [
        (
            "- [x] Parse. Proof: `test -f work.txt`",
            "the proof `test -f parser` of",
        ),
        ("- ~~Parse~~ (out of scope)", "struck out"),
        ("<!--\n- [ ] Parse\n-->", "hidden"),
    ] {
        let project = Sandbox::ready(RUN);
        project.plan("- [ ] Parse. Proof: `test -f parser`\n");
        project.agent(&format!("echo '{line}' >IMPLEMENTATION_PLAN.md; finish"));
        project.run(&[]).exits(1).says(fact);
        project.assert_unpushed();
    }
}
