//! The table of faults that a loop must get right.
//!
//! `fault_tests!(RUNNER)` makes a test of each. The plain scripts are held to some of them.

use crate::harness::{Runner, Sandbox};
use std::time::{Duration, Instant};

#[macro_export]
macro_rules! fault_tests {
    ($runner:expr $(, #[$attribute:meta])?) => {
        $crate::fault_tests!(@each $runner, [$(#[$attribute])?],
            a_failing_agent_is_tried_three_times
            a_missing_agent_is_named_before_the_start
            a_hung_agent_is_ended_and_its_commit_kept
            a_child_left_behind_is_ended
            a_signal_ends_the_agent_and_the_loop
            finished_work_is_pushed_and_exits_zero
            a_mention_of_the_marker_is_no_claim
            a_claim_against_a_failing_check_is_refused
            a_deleted_check_still_counts
            three_idle_iterations_are_a_stall
            an_uncommitted_edit_is_no_stall
            bad_arguments_start_no_agent
            a_bare_bones_repository_works_without_pushing
            a_second_loop_is_refused
            a_crashed_loop_leaves_no_lock_in_the_way
            a_killed_loop_that_nobody_collects_holds_no_lock
            a_reused_process_id_holds_no_lock
            the_loops_own_log_is_no_progress
            work_that_an_earlier_run_left_unpushed_is_pushed_when_done
            push_is_off_however_the_setting_is_written
            what_a_check_writes_does_not_hold_up_a_push
            old_signals_are_ignored
            a_blocked_agent_is_heard
            the_default_branch_is_pushed_only_on_request
        );
    };
    (@each $runner:expr, $attributes:tt, $($name:ident)*) => {
        $($crate::fault_tests!(@one $runner, $attributes, $name);)*
    };
    (@one $runner:expr, [$($attribute:tt)*], $name:ident) => {
        #[test]
        $($attribute)*
        fn $name() {
            $crate::faults::$name($runner);
        }
    };
}

pub fn a_failing_agent_is_tried_three_times(runner: Runner) {
    let project = Sandbox::ready(runner);
    let start = Instant::now();
    project.agent("exit 1").run(&[]).exits(1);
    assert_eq!(project.calls(), 3);
    assert!(
        start.elapsed() >= Duration::from_secs(2),
        "it did not back off"
    );
}

pub fn a_missing_agent_is_named_before_the_start(runner: Runner) {
    let project = Sandbox::ready(runner);
    project.sh("rm ../bin/claude");
    project
        .run(&[])
        .exits(2)
        .says("npm install -g @anthropic-ai/claude-code");
}

pub fn a_hung_agent_is_ended_and_its_commit_kept(runner: Runner) {
    let project = Sandbox::ready(runner).env("RALPH_TIMEOUT", "8");
    project.agent("if ((n == 1)); then work; mark hung; trap '' TERM; sleep 300; else finish; fi");
    project.run(&[]).exits(0).says("time");
    project.assert_ended("hung");
    assert_eq!(project.sh("git log -2 --format=%s"), "Call 2\nCall 1");
}

pub fn a_child_left_behind_is_ended(runner: Runner) {
    let project = Sandbox::ready(runner);
    project
        .agent("if ((n == 1)); then sleep 300 & mark child $!; work; else finish; fi")
        .run(&[])
        .exits(0);
    project.assert_ended("child");
    assert_eq!(project.calls(), 2);
}

pub fn a_signal_ends_the_agent_and_the_loop(runner: Runner) {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let project = Sandbox::ready(runner);
        let running = project
            .agent("trap 'exit 0' INT TERM; sleep 300 & mark child $!; mark agent; wait")
            .start(&[]);
        project.await_mark("agent");
        running.signal(signal);
        running.wait().exits(code);
        project.assert_ended("agent");
        project.assert_ended("child");
        assert_eq!(project.calls(), 1);
        assert!(!project.has(".git/ralph.lock"));
    }
}

pub fn finished_work_is_pushed_and_exits_zero(runner: Runner) {
    let project = Sandbox::ready(runner);
    project.agent("say 'Hello from the agent'; if ((n < 2)); then work; else finish; fi");
    project.run(&[]).exits(0).says("Hello from the agent");
    assert_eq!(
        (project.calls(), project.pushed("ralph/work")),
        (2, project.head())
    );
    assert_eq!(project.sh("git status --porcelain"), "");
}

pub fn a_mention_of_the_marker_is_no_claim(runner: Runner) {
    let project = Sandbox::ready(runner);
    let prompt = if runner.template == "prd" {
        "scripts/ralph/prompt.md"
    } else {
        "PROMPT_build.md"
    };
    project
        .write(
            prompt,
            "When all is done, print\nRALPH_DONE\n<promise>COMPLETE</promise>\n",
        )
        .commit();
    project.agent(
        r#"echo_prompt; tool_output "$prompt"; work; say 'I will not print RALPH_DONE yet.'"#,
    );
    project.run(&["2"]).exits(3);
    assert_eq!(project.calls(), 2);
}

pub fn a_claim_against_a_failing_check_is_refused(runner: Runner) {
    let project = Sandbox::ready(runner);
    project
        .agent("echo 'expected 4, got 5' >broken; finish")
        .run(&["2"])
        .exits(3);
    assert_eq!(project.pushed("ralph/work"), "");
    assert!(!project.prompt(1).contains("cat broken"));
    let told = project.prompt(2);
    assert!(
        told.contains("cat broken") && told.contains("expected 4, got 5"),
        "{told}"
    );
}

pub fn a_deleted_check_still_counts(runner: Runner) {
    let project = Sandbox::ready(runner);
    project.agent(
        r"printf '## Validation\n- `echo added >../added`\n' >AGENTS.md; touch broken; finish",
    );
    project.run(&["1"]).exits(3);
    assert_eq!(
        (project.pushed("ralph/work"), project.read("../added")),
        (String::new(), "added\n".into())
    );
}

/// For runners of a PRD.
pub fn a_claim_with_an_open_story_is_refused(runner: Runner) {
    let project = Sandbox::ready(runner);
    project.agent("work; claim").run(&["2"]).exits(3);
    assert_eq!(project.pushed("ralph/work"), "");
    assert!(
        project.prompt(2).matches("US-001").count() > project.prompt(1).matches("US-001").count()
    );
}

pub fn three_idle_iterations_are_a_stall(runner: Runner) {
    let project = Sandbox::ready(runner);
    project
        .agent("if ((n == 2)); then work; fi")
        .run(&[])
        .exits(1)
        .says("stalled");
    assert_eq!(project.calls(), 5);
}

pub fn an_uncommitted_edit_is_no_stall(runner: Runner) {
    for file in ["'new draft.txt'", "AGENTS.md"] {
        let project = Sandbox::ready(runner);
        project
            .agent(&format!("echo $n >>{file}"))
            .run(&["4"])
            .exits(3);
        assert_eq!(
            (project.calls(), project.pushed("ralph/work")),
            (4, String::new())
        );
    }
}

pub fn bad_arguments_start_no_agent(runner: Runner) {
    let project = Sandbox::ready(runner);
    project.run(&["--help"]).exits(0).says("usage");
    for arguments in [
        &["paln"][..],
        &["--max=x"],
        &["build", "x"],
        &["-5"],
        &["2x"],
        &[""],
    ] {
        project.run(arguments).exits(2);
    }
    assert_eq!(project.calls(), 0);
}

pub fn a_bare_bones_repository_works_without_pushing(runner: Runner) {
    let no_commits_or_remote = Sandbox::initialised(runner);
    let outcome = no_commits_or_remote.agent("finish").run(&[]).exits(0);
    assert!(!outcome.stderr.contains("fatal"), "{outcome:?}");

    let detached = Sandbox::ready(runner);
    if runner.template == "prd" {
        detached.stories(None, &["US-001"]).commit();
    }
    detached.sh("git switch -q --detach");
    detached.agent("finish").run(&[]).exits(0);
    assert_eq!(
        detached.sh("git -C ../remote.git log --all --format=%s"),
        "Prepare"
    );
}

pub fn a_second_loop_is_refused(runner: Runner) {
    let project = Sandbox::ready(runner);
    let first = project
        .agent("mark agent; until [ -f ../go ]; do sleep 0.1; done; finish")
        .start(&[]);
    project.await_mark("agent");
    project.run(&[]).exits(2).says("another loop");
    assert!(project.has(".git/ralph.lock/pid"));
    project.write("../go", "");
    first.wait().exits(0);
    assert_eq!(project.calls(), 1);
}

pub fn a_crashed_loop_leaves_no_lock_in_the_way(runner: Runner) {
    let while_taking_over = "mkdir -p .git/ralph.lock/after-$$/again; echo $$ >.git/ralph.lock/pid";
    for crash in [
        "mkdir .git/ralph.lock",
        "mkdir .git/ralph.lock; echo $$ >.git/ralph.lock/pid",
        while_taking_over,
    ] {
        let project = Sandbox::ready(runner);
        project.sh(crash);
        project.agent("finish").run(&[]).exits(0);
        assert!(!project.has(".git/ralph.lock"));
    }
}

pub fn a_killed_loop_that_nobody_collects_holds_no_lock(runner: Runner) {
    let project = Sandbox::ready(runner);
    let killed = project.spawn(&[
        "bash",
        "-c",
        "mkdir .git/ralph.lock; echo $$ | tee $FAKE/owner >.git/ralph.lock/pid",
    ]);
    project.await_mark("owner");
    project.assert_ended("owner");
    project.agent("finish").run(&[]).exits(0);
    killed.wait();
}

pub fn a_reused_process_id_holds_no_lock(runner: Runner) {
    for has_record in [true, false] {
        let project = Sandbox::ready(runner);
        let _other_program = project.spawn(&["bash", "-c", "echo $$ >$FAKE/pid; exec sleep 300"]);
        project.await_mark("pid");
        let pid = project.recorded("pid");
        project.write(".git/ralph.lock/pid", &pid);
        if has_record {
            let record = format!(".git/ralph.lock/command-{pid}");
            project.write(&record, "bash ./loop.sh\n");
        }
        project.agent("finish").run(&[]).exits(0);
        project.sh(&format!("kill -0 {pid}"));
    }
}

pub fn the_loops_own_log_is_no_progress(runner: Runner) {
    let project = Sandbox::ready(runner);
    project.agent("say Nothing").sh(&format!(
        "{} 5 >nohup.out; [ $? = 1 ]",
        runner.command.join(" ")
    ));
    assert_eq!(project.calls(), 3);
}

pub fn work_that_an_earlier_run_left_unpushed_is_pushed_when_done(runner: Runner) {
    let project = Sandbox::ready(runner);
    project.agent("finish; exit 1").run(&["1"]).exits(1);
    assert_eq!(project.pushed("ralph/work"), "");
    project.agent("claim").run(&[]).exits(0);
    assert_eq!(project.pushed("ralph/work"), project.head());
}

pub fn push_is_off_however_the_setting_is_written(runner: Runner) {
    let utf16 = "\u{feff}[loop]\r\npush = false"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let forms = [
        "[loop]\n\tpush\t= false # no",
        "\u{feff}loop.push = false",
        "loop = { max = 3, push = false }",
    ];
    for bytes in forms.map(Vec::from).into_iter().chain([utf16]) {
        let project = Sandbox::ready(runner);
        project
            .write("ralph.toml", bytes)
            .agent("finish")
            .run(&[])
            .exits(0);
        assert_eq!(project.pushed("ralph/work"), "");
    }
}

pub fn what_a_check_writes_does_not_hold_up_a_push(runner: Runner) {
    let project = Sandbox::ready(runner);
    project
        .write("AGENTS.md", "## Validation\n- `touch coverage.txt`\n")
        .commit();
    project.agent("finish").run(&[]).exits(0);
    assert_eq!(project.pushed("ralph/work"), project.head());
}

pub fn old_signals_are_ignored(runner: Runner) {
    let project = Sandbox::ready(runner);
    project
        .write(".ralph/done", "")
        .write(".ralph/blocked", "old");
    project.agent("work").run(&["2"]).exits(3);
    assert_eq!(project.calls(), 2);
}

pub fn a_blocked_agent_is_heard(runner: Runner) {
    let project = Sandbox::ready(runner);
    project.agent("echo 'I need the mail password' >.ralph/blocked");
    project.run(&[]).exits(1).says("I need the mail password");
    assert_eq!(project.calls(), 1);
}

pub fn the_default_branch_is_pushed_only_on_request(runner: Runner) {
    let cases = [
        ("main", None, false),
        ("main", Some("1"), true),
        ("ralph/work", Some("0"), false),
    ];
    for (branch, setting, pushed) in cases {
        let mut project = Sandbox::ready(runner);
        project.sh(&format!("git switch -q {branch}"));
        if runner.template == "prd" {
            project.stories(Some(branch), &["US-001"]).commit();
        }
        if let Some(setting) = setting {
            project = project.env("RALPH_PUSH", setting);
        }
        project.agent("finish").run(&[]).exits(0);
        assert_eq!(
            project.pushed(branch) == project.head(),
            pushed,
            "{branch} with {setting:?}"
        );
    }
}
