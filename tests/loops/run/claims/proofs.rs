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
        .says("agent's word");
    project.assert_told(2, "its proof `test -f S1` fails");
    assert_eq!(project.calls(), 4, "{said:?}");
    project
        .ralph(&["report"])
        .says("already passed before the work began");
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
