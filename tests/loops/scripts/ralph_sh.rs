//! The plain loop of ralph.sh: its agents, its stories and their branch.

use super::PLAIN_PRD;
use crate::harness::{PRD, Sandbox};

super::plain_fault_tests!(PLAIN_PRD, #[ignore = "needs jq"]);

#[test]
#[ignore = "needs jq"]
fn it_goes_on_until_every_story_passes() {
    let project = Sandbox::ready(PLAIN_PRD);
    project
        .stories(Some("ralph/loans"), &["A", "B", "C"])
        .commit();
    project.agent("finish");
    project.run(&["--once"]).exits(0).says("One iteration");
    project.run(&[]).exits(0).says("not verified");
    assert_eq!(project.calls(), 3);
    assert_eq!(project.pushed("ralph/loans"), project.head());
}

#[test]
#[ignore = "needs jq"]
fn each_tool_gets_its_command_line() {
    let project = Sandbox::ready(PLAIN_PRD).env("RALPH_MODEL", "M");
    for (call, (agent, command)) in (1..).zip(super::COMMANDS) {
        project.install_agent(agent);
        project.run(&["--tool", agent, "1"]).exits(3);
        assert_eq!(project.recorded(&format!("command.{call}")), command);
    }
    project.run(&["--tool", "cladue"]).exits(2).says("usage");
    project.run(&["--tool"]).exits(2);
    project.run(&["--tool=cursor"]).exits(2).says("not found");
}

#[test]
#[ignore = "needs jq"]
fn a_prd_that_is_emptied_or_broken_is_never_done() {
    for harm in [r#"{"userStories":[]}"#, "{}", "{", ""] {
        let project = Sandbox::ready(PLAIN_PRD);
        project.agent(&format!("printf '{harm}' >{PRD}; commit; claim"));
        project.run(&["1"]).exits(3);
    }
}

#[test]
#[ignore = "needs jq"]
fn one_iteration_fails_when_a_check_does() {
    let project = Sandbox::ready(PLAIN_PRD).env("IS_SANDBOX", "1");
    project.agent("touch broken; commit");
    let once = project.spawn(&["scripts/ralph/ralph-once.sh"]);
    once.wait().exits(1);
}

#[test]
fn without_jq_it_says_so() {
    let project = Sandbox::ready(PLAIN_PRD);
    project.sh("rm -f ../bin/jq");
    project.run(&[]).exits(2).says("jq: not found");
}

#[test]
#[ignore = "needs jq"]
fn it_never_takes_an_existing_branch_for_its_own() {
    let project = Sandbox::ready(PLAIN_PRD);
    project.sh("git switch -q main");
    project.run(&[]).exits(2).says("Switch to ralph/work");
    assert_eq!(project.calls(), 0);
}
