//! The scripts that `ralph init` writes.

mod handing_over;
mod loop_sh;
mod ralph_sh;
mod released;

use crate::harness::{LOOP_SH, RALPH_SH, Runner, Sandbox};

/// With no question asked, and with pushing on.
const PLAIN_LOOP: Runner = Runner {
    command: &["env", "IS_SANDBOX=1", "RALPH_PUSH=1", "./loop.sh"],
    ..LOOP_SH
};
const PLAIN_PRD: Runner = Runner {
    command: &[
        "env",
        "IS_SANDBOX=1",
        "RALPH_PUSH=1",
        "scripts/ralph/ralph.sh",
    ],
    ..RALPH_SH
};

/// The faults that a plain loop gets right too.
macro_rules! plain_fault_tests {
    ($runner:expr $(, #[$attribute:meta])?) => {
        $crate::fault_tests!(@each $runner, [$(#[$attribute])?],
            a_failing_agent_is_tried_three_times
            a_hung_agent_is_ended_and_its_commit_kept
            a_child_left_behind_is_ended
            a_signal_ends_the_agent_and_the_loop
            finished_work_is_pushed_and_exits_zero
            a_mention_of_the_marker_is_no_claim
            a_claim_against_a_failing_check_is_refused
            three_idle_iterations_are_a_stall
            bad_arguments_start_no_agent
            a_second_loop_is_refused
            old_signals_are_ignored
            a_blocked_agent_is_heard
        );
    };
}
use plain_fault_tests;

/// The command line of each agent that reads its prompt from standard input, with the model `M`.
const COMMANDS: [(&str, &str); 7] = [
    (
        "claude",
        "claude -p --dangerously-skip-permissions --model M",
    ),
    (
        "codex",
        "codex exec --dangerously-bypass-approvals-and-sandbox -m M -",
    ),
    ("gemini", "gemini --approval-mode yolo -p Begin. -m M"),
    ("opencode", "opencode run --auto -m M"),
    ("amp", "amp -x --mode M"),
    ("copilot", "copilot --allow-all --no-ask-user --model M"),
    ("qwen", "qwen --yolo -m M"),
];

#[test]
fn each_script_is_one_file_of_at_most_120_lines() {
    for agent in ["claude", "copilot", "cursor"] {
        for runner in [LOOP_SH, RALPH_SH] {
            let project = Sandbox::empty();
            let init = ["init", "--agent", agent, "--template", runner.template];
            project.ralph(&init).exits(0);
            assert!(!project.has("scripts/ralph/plumbing.sh"));
            let script = project.read(runner.command[0]);
            assert!(script.lines().count() <= 120, "{script}");
            for line in script.lines() {
                assert!(line.chars().count() <= 100, "{line}");
            }
        }
    }
}
