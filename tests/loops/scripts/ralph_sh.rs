//! What only ralph.sh does: stories, their branch and the archive.

use crate::harness::{PRD, RALPH_SH, Sandbox};

crate::fault_tests!(RALPH_SH, #[ignore = "needs jq"]);

const PROGRESS: &str = "scripts/ralph/progress.txt";
/// Passes the story that the loop named.
const WORKER: &str = r#"id=$(sed -n 's/^Your story: \([^ ]*\).*/\1/p' <<<"$prompt")
    echo "$id" >>../order
    file=scripts/ralph/prd.json
    prd=$(jq --arg id "$id" '(.userStories[] | select(.id == $id)).passes = true' $file)
    echo "$prd" >$file
    echo '## Today' $id >>scripts/ralph/progress.txt; commit"#;

#[test]
#[ignore = "needs jq"]
fn a_claim_with_an_open_story_is_refused() {
    crate::faults::a_claim_with_an_open_story_is_refused(RALPH_SH);
}

#[test]
#[ignore = "needs jq"]
fn from_a_markdown_prd_to_every_story_passing() {
    let project = Sandbox::ready(RALPH_SH);
    project.write(
        "PRD.md",
        "# Loans\n## US-1: Last\nPriority: low\n- a\n\
         ## US-2: Waits\nPriority: 1\nDepends on: US-3\n- b\n\
         ## US-3: First\nPriority: 2\n- c\n",
    );
    project.ralph(&["prd", "PRD.md"]).exits(0);
    project
        .agent(WORKER)
        .spawn(&["scripts/ralph/ralph-once.sh"])
        .wait()
        .exits(0)
        .says("Still open: US-1, US-2");
    project.run(&[]).exits(0).says("limit 10");
    assert_eq!(project.read("../order"), "US-3\nUS-2\nUS-1\n");
    assert_eq!(project.pushed("ralph/loans"), project.head());
    project.run(&[]).exits(0).says("already");
    assert_eq!(project.calls(), 3);
}

#[test]
#[ignore = "needs jq"]
fn each_tool_gets_its_command_line() {
    let project = Sandbox::ready(RALPH_SH).env("RALPH_MODEL", "M");
    for (call, (agent, command)) in (1..).zip(super::COMMANDS) {
        project
            .install_agent(agent)
            .run(&["--tool", agent, "1"])
            .exits(3);
        assert_eq!(project.recorded(&format!("command.{call}")), command);
    }
    project.run(&["--tool", "cladue"]).exits(2).says("usage");
    project.run(&["--tool"]).exits(2);
}

#[test]
#[ignore = "needs jq"]
fn a_new_branch_archives_the_previous_prd_and_keeps_the_patterns() {
    let project = Sandbox::ready(RALPH_SH);
    let patterns = "## Codebase Patterns\n```sh\n# Seed first\n---\n```\n- Dates are UTC.\n";
    project
        .write(PROGRESS, patterns)
        .agent(WORKER)
        .run(&[])
        .exits(0);
    let finished = project.read(PRD);
    project
        .stories(Some("ralph/next"), &["US-009"])
        .run(&[])
        .exits(0)
        .says("Archived");
    let archive = project.sh("echo scripts/ralph/archive/????-??-??-work");
    assert_eq!(project.read(&format!("{archive}/prd.json")), finished);
    assert!(
        project
            .read(&format!("{archive}/progress.txt"))
            .ends_with("## Today US-001\n")
    );
    assert_eq!(
        project.read(PROGRESS),
        format!("{patterns}## Today US-009\n")
    );
    assert_eq!(project.sh("git branch --show-current"), "ralph/next");
}

#[test]
#[ignore = "needs jq"]
fn a_prd_that_is_emptied_or_broken_is_never_done() {
    let harms = [
        r#"{"userStories":[{"id":"US-002","passes":true}]}"#,
        r#"{"userStories":[]}"#,
        "{}",
        "{",
        "",
    ];
    for harm in harms {
        let project = Sandbox::ready(RALPH_SH);
        project.stories(Some("ralph/work"), &["US-001", "US-002"]);
        project
            .agent(&format!("printf '{harm}' >{PRD}"))
            .run(&["2"])
            .exits(3);
        assert!(
            project.prompt(2).contains("Not done"),
            "{harm}: {}",
            project.prompt(2)
        );
    }
    for text in &harms[1..] {
        Sandbox::ready(RALPH_SH)
            .write(PRD, text)
            .run(&[])
            .exits(2)
            .says("ralph doctor");
    }
}

#[test]
#[ignore = "needs jq"]
fn one_iteration_fails_when_a_check_does() {
    let project = Sandbox::ready(RALPH_SH);
    project
        .agent("touch broken")
        .spawn(&["scripts/ralph/ralph-once.sh"])
        .wait()
        .exits(1);
}

#[test]
fn without_jq_it_says_so() {
    let project = Sandbox::ready(RALPH_SH);
    project.sh("rm -f ../bin/jq");
    project.run(&[]).exits(2).says("jq is not installed");
}

#[test]
#[ignore = "needs jq"]
fn a_dependency_may_be_a_single_id_or_a_number() {
    let project = Sandbox::ready(RALPH_SH);
    project.write(
        PRD,
        r#"{"userStories":[{"id":"A","dependsOn":"B"},{"id":"B","dependsOn":[3]},{"id":"3"}]}"#,
    );
    project.agent(WORKER).run(&[]).exits(0);
    assert_eq!(project.read("../order"), "3\nB\nA\n");
}

#[test]
#[ignore = "needs jq"]
fn when_only_blocked_stories_are_left_the_rest_is_pushed_and_no_agent_starts() {
    let project = Sandbox::ready(RALPH_SH);
    let stories = r#"{"stories": [
        {"id": "A", "passes": false}, {"id": "B", "blocked": true}, {"id": "C", "dependsOn": "B"}
    ]}"#;
    project.write(PRD, stories).agent("pass_story; work");
    for _ in 0..2 {
        project.run(&[]).exits(1).says("waits for another: B, C");
        assert_eq!(project.calls(), 1);
        assert_eq!(project.pushed("ralph/work"), project.head());
    }
}

#[test]
#[ignore = "needs jq"]
fn a_prd_may_call_its_list_stories() {
    let project = Sandbox::ready(RALPH_SH);
    project.write(PRD, r#"{"stories": [{"id": "A", "passes": false}]}"#);
    project.agent("pass_story; work");
    let once = project.spawn(&["scripts/ralph/ralph-once.sh"]).wait();
    once.exits(0).says("every story passes");
    assert!(project.prompt(1).contains("Your story: A"));
}

#[test]
#[ignore = "needs jq"]
fn a_new_prd_does_not_take_a_finished_branch_for_its_own() {
    let project = Sandbox::ready(RALPH_SH);
    project.agent("finish").run(&[]).exits(0);

    // The PRD that the branch began from goes on there.
    project.sh("git switch -q main");
    project.run(&[]).exits(0).says("already");

    project.sh("git switch -q main");
    let new_prd = r#"{"branchName": "ralph/work", "userStories": [{"title": "Fines"}]}"#;
    project.write(PRD, new_prd).commit();
    let refusal = project.run(&[]).exits(2);
    refusal.says("Here: Fines").says("On ralph/work: Work");
    assert_eq!(project.sh("git branch --show-current"), "main");
    assert_eq!(project.calls(), 1);
}
