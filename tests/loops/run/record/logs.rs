//! `ralph logs`, and the pruning of old logs.

use crate::harness::Sandbox;
use crate::run::{HOLD, RUN};

/// Up to the closing lines, whose time is taken by another clock.
fn iterations_in(output: &str) -> String {
    let (iterations, _) = output.split_once("\ndone: ").unwrap();
    let lines = iterations.lines().filter(|line| !line.contains("▸ check"));
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn following_a_run_shows_what_its_terminal_shows_and_ends_with_it() {
    let project = Sandbox::ready(RUN);
    project.agent(&format!(
        "say Step $n; if ((n == 1)); then {HOLD}; say Later; work; else finish; fi"
    ));
    let running = project.start(&[]);
    project.await_mark("agent");
    let following = project.spawn(&["ralph", "logs", "--follow"]);
    let so_far = project.ralph(&["logs"]).exits(0).says("Iteration 1");
    assert!(!so_far.stdout.contains("Later"));

    project.write("../go", "");
    let live = running.wait().exits(0).stdout;
    let followed = following.wait().exits(0).says("Later").stdout;
    assert_eq!(iterations_in(&followed), iterations_in(&live));
    assert_eq!(project.ralph(&["logs", "1"]).stdout, followed);
}

#[test]
fn old_logs_go_only_when_the_user_asks_and_the_report_stays() {
    let project = Sandbox::ready(RUN);
    project.agent("say Hello; work");
    let runs_with_logs = || project.sh("cd .ralph/runs; echo */001.stdout.log");
    for _ in 0..2 {
        project.run(&["1"]).exits(3);
    }
    assert_eq!(runs_with_logs(), "0001/001.stdout.log 0002/001.stdout.log");

    project
        .configure("keep_logs = 2")
        .commit()
        .run(&["1"])
        .exits(3);
    assert_eq!(runs_with_logs(), "0002/001.stdout.log 0003/001.stdout.log");
    project.ralph(&["report", "1"]).exits(0).says("Call 1");
    project
        .ralph(&["logs", "1"])
        .exits(0)
        .says("No output is kept");
}
