//! When an iteration ends, nothing that it started is left, and nothing else is touched.

use super::{HOLD, RUN};
use crate::harness::{LOOP_SH, Sandbox, eventually};
use std::process::Stdio;

/// A tool in a group of its own that outlives its parent and ignores SIGTERM, like a daemon.
const DAEMON: &str = "(set -m; (trap '' TERM; exec sleep 300) & mark daemon $!)";

#[test]
fn a_tool_that_left_the_group_is_ended_before_the_next_iteration() {
    let project = Sandbox::ready(RUN);
    project.agent(&format!(
        "if ((n == 1)); then {DAEMON}; work
         else kill -0 $(cat $FAKE/daemon) && mark survived; finish; fi"
    ));
    project.run(&[]).exits(0).says("left running");
    assert_eq!(project.recorded("survived"), "");
}

#[test]
#[cfg(target_os = "linux")]
fn so_is_one_with_a_new_session_and_no_environment_and_one_left_by_a_check() {
    let project = Sandbox::ready(RUN);
    project.agent("(setsid env -i $(type -P sleep) 300 & mark hidden $!); finish");
    project
        .run(&["--check", "setsid sleep 300 & echo $! >$FAKE/checker"])
        .exits(0);
    project.assert_ended("hidden");
    project.assert_ended("checker");
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_that_the_runner_was_born_with_is_spared() {
    let project = Sandbox::ready(RUN);
    project.agent("sleep 300 & finish");
    project.sh("set -m; sleep 60 & echo $! >$FAKE/bystander; exec ralph run");
    let state =
        project.sh("pid=$(cat $FAKE/bystander); grep -s State /proc/$pid/status; kill $pid");
    assert!(!state.contains("zombie"), "{state}");
}

#[test]
fn after_kill_9_the_agent_is_ended_and_the_next_run_clears_up() {
    let project = Sandbox::ready(RUN);
    let running = project
        .agent(&format!("if ((n == 2)); then {DAEMON}; {HOLD}; fi; work"))
        .start(&[]);
    project.await_mark("agent");
    running.signal("KILL");
    running.wait();
    project.assert_ended("agent");
    let status = project.status();
    assert_eq!(
        (&status["state"], &status["iteration"]),
        (&"interrupted".into(), &2.into())
    );
    assert_eq!(status["commits"][0]["subject"], "Call 1");
    project.agent("finish").run(&[]).exits(0);
    project.assert_ended("daemon");
}

#[test]
fn kill_9_at_any_moment_leaves_a_history_that_reads() {
    let project = Sandbox::ready(RUN);
    project.agent("echo $RANDOM >>work.txt");
    for milliseconds in (0..200).step_by(13) {
        let running = project.start(&["0"]);
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        running.signal("KILL");
        running.wait().exits(-9);
        eventually("an interrupted run", || {
            matches!(
                project.status()["state"].as_str(),
                Some("interrupted" | "none")
            )
        });
    }
    project.agent("finish").run(&[]).exits(0);
}

#[test]
fn a_dead_runs_process_id_may_belong_to_someone_else_by_now() {
    let project = Sandbox::ready(RUN);
    let pid = std::process::id();
    project
        .write(".git/ralph.lock/pid", format!("{pid}\n"))
        .write(&format!(".git/ralph.lock/held-{pid}"), "");
    project.agent("finish").run(&[]).exits(0);
}

#[test]
fn a_crash_while_taking_over_a_lock_is_not_in_the_way_either() {
    let project = Sandbox::ready(RUN);
    project.sh("mkdir -p .git/ralph.lock/after-$$; echo $$ >.git/ralph.lock/pid");
    project.agent("finish").run(&[]).exits(0);
}

#[test]
fn the_script_and_the_runner_exclude_each_other() {
    for (first, second) in [
        (LOOP_SH.command, RUN.command),
        (RUN.command, LOOP_SH.command),
    ] {
        let project = Sandbox::ready(RUN).env("IS_SANDBOX", "1");
        let running = project.agent(&format!("{HOLD}; finish")).spawn(first);
        project.await_mark("agent");
        project.spawn(second).wait().exits(2).says("another loop");
        if first == LOOP_SH.command {
            project.ralph(&["stop"]).exits(2).says("loop.sh");
        }
        project.write("../go", "");
        running.wait().exits(0);
    }
}

#[test]
fn separate_worktrees_run_side_by_side() {
    let project = Sandbox::ready(RUN);
    project.sh("git worktree add -q -b other ../other");
    let first = project
        .agent(&format!("if ((n == 1)); then {HOLD}; fi; finish"))
        .start(&[]);
    project.await_mark("agent");
    project.sh("cd ../other && ralph run");
    project.write("../go", "");
    first.wait().exits(0);
    assert_eq!(project.calls(), 2);
}

#[test]
fn the_next_run_ends_what_the_guardian_never_saw() {
    let project = Sandbox::ready(RUN);
    project.agent(&format!("mark tag $RALPH_RUN_TAG; {HOLD}"));
    let running = project.start(&[]);
    project.await_mark("agent");
    running.signal("KILL");
    running.wait();
    eventually("the guardian's note", || {
        !project.sh("ls .git/ralph-witness").is_empty()
    });
    project.sh("RALPH_RUN_TAG=$(cat $FAKE/tag) setsid sleep 300 & echo $! >$FAKE/unseen");

    let next = project.agent("finish").run(&[]).exits(0);
    next.says("ended what run 1 left running");
    project.assert_ended("unseen");
}

#[test]
#[cfg(target_os = "linux")]
fn a_kill_ends_even_a_daemon_with_no_environment() {
    let project = Sandbox::ready(RUN);
    // Two signs of life after the daemon's start: by then the runner has looked for it.
    project.agent(&format!(
        "(env -i $(type -P setsid) $(type -P sleep) 300 & mark hidden $!)
         beat=.ralph/runs/0001/heartbeat.json
         for _ in 1 2 3; do rm -f $beat; until [ -f $beat ]; do sleep 0.05; done; done
         {HOLD}"
    ));
    let running = project.start(&[]);
    project.await_mark("agent");
    running.signal("KILL");
    running.wait();
    project.assert_ended("hidden");
}

#[test]
fn an_agent_that_gives_its_result_and_never_exits_is_ended_and_judged() {
    let project = Sandbox::ready(RUN);
    project.agent(
        r#"finish; echo '{"type":"result","subtype":"success","is_error":false}'
           trap - EXIT; mark agent; exec sleep 300"#,
    );
    project.run(&[]).exits(0).says("did not exit");
    assert_eq!(project.status()["verified"], true);
    project.assert_ended("agent");
}

#[test]
fn a_pipe_that_nobody_reads_stops_neither_the_timeout_nor_sigterm() {
    let project = Sandbox::ready(RUN);
    project.agent("yes $(printf %01000d 0) | head -3000; sleep 300");
    let mut runner = project.command(&["ralph", "run", "--timeout", "2"]);
    let mut runner = runner.stdout(Stdio::piped()).spawn().unwrap();

    eventually("the timeout", || project.calls() > 1);
    project.sh(&format!("kill -TERM {}", runner.id()));
    eventually("the exit", || runner.try_wait().unwrap().is_some());
    assert_eq!(runner.wait().unwrap().code(), Some(143));
}

#[test]
fn the_variables_of_a_git_hook_reach_neither_the_agent_nor_the_checks() {
    let project = Sandbox::ready(RUN);
    project.agent("env >$FAKE/agents; finish");
    project.sh(
        "GIT_DIR=$PWD/.git GIT_WORK_TREE=$PWD GIT_INDEX_FILE=.git/index.other GIT_SSH=kept \
         ralph run --check 'env >$FAKE/checks'",
    );
    for environment in [project.recorded("agents"), project.recorded("checks")] {
        assert!(environment.contains("GIT_SSH=kept"));
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            assert!(!environment.contains(name), "{environment}");
        }
    }
}
