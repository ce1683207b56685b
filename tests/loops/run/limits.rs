//! Caps on time and money, usage limits, and a story that will not pass.

use super::{RUN, RUN_PRD, replay};
use crate::harness::Sandbox;

/// Claude's recorded usage limit, with its reset moved to some seconds from now.
fn usage_limit(seconds: u32) -> String {
    let recording = replay("claude-usage-limit");
    format!(
        "reset=$(($(date +%s) + {seconds})); echo $reset >$FAKE/reset
         {recording} | sed s/1798185888/$reset/g; exit 1"
    )
}

#[test]
fn a_usage_limit_is_waited_out_and_does_not_count() {
    let project = Sandbox::ready(RUN);
    project.agent(&format!(
        "if ((n == 1)); then {}; fi; date +%s >$FAKE/resumed; finish",
        usage_limit(4)
    ));
    project.run(&["1"]).exits(0).says("waiting until");
    assert!(project.recorded("resumed") >= project.recorded("reset"));
    assert_eq!(
        (project.calls(), &project.status()["iteration"]),
        (2, &1.into())
    );
}

#[test]
fn a_long_wait_can_be_seen_and_stopped_and_keeps_to_the_total_time() {
    let project = Sandbox::ready(RUN);
    let running = project.agent(&usage_limit(7200)).start(&[]);
    project.await_state("waiting");
    project.ralph(&["stop"]).exits(0);
    running.wait().exits(130);
    project
        .configure("total_time = '1h'")
        .run(&[])
        .exits(3)
        .says("the usage limit would outlast it");
    assert_eq!(project.calls(), 2);
}

#[test]
fn talk_of_rate_limits_is_no_reason_to_wait() {
    let project = Sandbox::ready(RUN);
    project.agent(
        r#"info='{"status":"allowed","resetsAt":4000000000}'
           echo '{"type":"rate_limit_event","rate_limit_info":'$info'}'
           tool_output '429 Too Many Requests'; echo 'Not logged in' >&2; work
           say "You've hit your usage limit, try again at 8:04 AM: this message is now handled.""#,
    );
    assert!(!project.run(&["2"]).exits(3).stdout.contains("Waiting"));
    assert_eq!(project.calls(), 2);
}

#[test]
fn a_story_gets_five_attempts() {
    let project = Sandbox::ready(RUN_PRD);
    project
        .stories(None, &["US-001", "US-002"])
        .commit()
        .agent("if ((n == 3)); then pass_story; fi; work");
    project
        .run(&[])
        .exits(1)
        .says("US-002 Work is still open after 5 attempts");
    assert_eq!(project.calls(), 8);
}

#[test]
fn the_total_time_cuts_an_iteration_short() {
    let project = Sandbox::ready(RUN);
    project
        .configure("total_time = 2")
        .agent("sleep 300")
        .run(&[])
        .exits(3)
        .says("total time of 2s");
}

#[test]
fn the_budget_is_kept_and_claude_is_told_what_is_left() {
    let project = Sandbox::ready(RUN);
    project
        .agent(&format!("work; {}", replay("claude-decoy")))
        .run(&["--budget", "0.025"])
        .exits(3)
        .says("budget");
    assert_eq!(project.calls(), 3);
    assert!(
        project
            .recorded("command.3")
            .ends_with("--max-budget-usd 0.0048")
    );
}

#[test]
fn an_agent_that_reports_each_step_is_stopped_at_the_budget() {
    let project = Sandbox::ready(RUN);
    project.install_agent("opencode").agent(&format!(
        "{} | head -n 4; sleep 300",
        replay("opencode-decoy")
    ));
    project
        .run(&["--agent", "opencode", "--budget", "0.003"])
        .exits(3)
        .says("budget");
}

#[test]
fn settings_that_cannot_work_are_refused_before_the_start() {
    let project = Sandbox::ready(RUN);
    project.install_agent("codex").write("empty.md", "\n");
    for (arguments, complaint) in [
        (
            &["--agent", "codex", "--budget", "5"][..],
            "reports no cost",
        ),
        (&["--budget", "NaN"], "not a budget"),
        (&["--agent", "cluade"], "did you mean `claude`"),
        (&["--timeout", "soon"], "not a duration"),
        (&["3", "--max", "4"], "given twice"),
        (&["--prompt", "empty.md"], "empty"),
        (&["--prompt", "absent.md"], "absent.md"),
        (&["plan", "--prompt", "AGENTS.md"], "cannot be used"),
        (&["--done", " "], "one line"),
    ] {
        project.run(arguments).exits(2).says(complaint);
    }
    assert_eq!(project.calls(), 0);
}
