//! Where ralph-book is installed, a script runs the judged loop.

use crate::harness::{LOOP_SH, RALPH_SH, Runner, Sandbox};

fn installed(runner: Runner) -> Sandbox {
    let project = Sandbox::ready(runner);
    project.install_book();
    project
}

#[test]
fn a_deleted_test_is_no_done() {
    let project = installed(LOOP_SH);
    project.write("tests/sum_test.sh", "exit 0\n").commit();
    project.agent("git rm -qr tests; finish");
    project
        .run(&["3"])
        .exits(1)
        .says("Handing over to `ralph-book run`")
        .says("ralph accept");
    assert_eq!(project.pushed("ralph/work"), "");
}

#[test]
fn the_prd_script_keeps_its_own_arguments_and_needs_no_jq() {
    let project = installed(RALPH_SH);
    project.sh("rm -f ../bin/jq");
    project.install_agent("qwen").agent("work");
    let once = project.spawn(&["scripts/ralph/ralph-once.sh", "--tool", "qwen"]);
    once.wait().exits(0);
    assert_eq!(project.calls(), 1);
    assert!(project.recorded("command.1").starts_with("qwen "));

    project.agent("finish");
    let outcome = project.run(&[]).exits(0);
    outcome.says("at most 10 iterations").says("done: verified");
}

#[test]
fn the_plain_loop_can_be_asked_for() {
    let project = installed(LOOP_SH)
        .env("RALPH_PLAIN", "1")
        .env("IS_SANDBOX", "1");
    project.agent("finish");
    project.run(&[]).exits(0).says("not verified");
}
