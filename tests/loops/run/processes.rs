//! When an iteration ends, nothing that it started is left, and nothing else is touched.

use super::{HOLD, RUN};
use crate::harness::{LOOP_SH, Sandbox};

/// A tool in a group of its own that outlives its parent and ignores SIGTERM, as a daemon might.
const DAEMON: &str = "(set -m; (trap '' TERM; exec sleep 300) & mark daemon $!)";

#[test]
fn a_tool_that_left_the_group_is_ended_before_the_next_iteration() {
    let project = Sandbox::ready(RUN);
    project.agent(&format!(
        "if ((n == 1)); then {DAEMON}; work; else kill -0 $(cat $FAKE/daemon) && mark survived; finish; fi"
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
        crate::harness::eventually("an interrupted run", || {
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
        let project = Sandbox::ready(RUN);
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
