//! The closing lines, `status` and `ralph report` tell the same story.

use crate::harness::{Sandbox, eventually};
use crate::run::{HOLD, RUN};

#[test]
fn a_failure_that_a_check_prints_early_is_told_everywhere() {
    let project = Sandbox::ready(RUN);
    project.write(
        "suite.sh",
        "[ -f work.txt ] || exit 0; echo not ok 2 lends; yes ok | head -40; exit 7",
    );
    project.commit().agent("work");
    let run = project.run(&["2", "--check", "bash suite.sh"]).exits(3);

    for told in [run, project.ralph(&["status"]), project.ralph(&["report"])] {
        told.says("reached the cap of 2 iterations")
            .says("not ok 2 lends")
            .says("exit code 7; the whole log is .ralph/runs/0001/002.checks.log")
            .says("Not pushed")
            .says("ralph run 2 --check 'bash suite.sh'");
    }
    assert!(project.prompt(2).contains("not ok 2 lends"));
    assert_eq!(project.status()["pushed"], false);
}

#[test]
fn a_killed_run_has_its_commit_and_its_time_and_not_those_of_the_next() {
    let project = Sandbox::ready(RUN);
    let running = project.agent(&format!("work; {HOLD}")).start(&[]);
    project.await_mark("agent");
    // Two signs of life in a row are a second apart.
    let heartbeat = ".ralph/runs/0001/heartbeat.json";
    for _ in 0..2 {
        project.sh(&format!("rm -f {heartbeat}"));
        eventually("a sign of life", || project.has(heartbeat));
    }
    running.signal("KILL");
    running.wait();

    let status = project.status();
    assert_eq!(status["commits"][0]["subject"], "Call 1");
    assert!(status["seconds"].as_f64().unwrap() >= 1.0);
    assert_eq!(status["next"], "ralph run");
    project.ralph(&["logs"]).says("the runner was killed");

    project.agent("finish").run(&[]).exits(0);
    let report = project.ralph(&["report", "1"]).says("Call 1");
    assert!(
        !report
            .says("Iteration 1 was cut off")
            .stdout
            .contains("Call 2")
    );
}

#[test]
fn files_that_were_never_committed_are_named() {
    let project = Sandbox::ready(RUN);
    project.agent("echo $n >draft$n.txt").run(&["2"]).exits(3);
    project
        .ralph(&["report"])
        .says("Nothing was committed")
        .says("2 files left uncommitted:\n  - `draft1.txt`\n  - `draft2.txt`");
}

#[test]
fn a_check_that_fails_and_then_passes_on_one_commit_is_called_flaky() {
    let project = Sandbox::ready(RUN);
    let check = "[ -f ../warm ] || ! touch ../warm";
    project.run(&["1", "--check", check]).exits(3);
    project.ralph(&["report"]).says("Flaky check");
}

#[test]
fn an_objection_is_shown_until_it_is_accepted() {
    let project = Sandbox::ready(RUN);
    project.write("test_shelf.py", "def test_lends():\n    assert lend()\n");
    project.commit().agent("rm -f test_shelf.py; finish");
    project.run(&[]).exits(1).says("Objection 1: ");
    let status = project.status();
    assert_eq!(status["objections"][0]["needs_person"], true);
    assert_eq!(status["next"], "ralph accept");

    project.ralph(&["accept", "1"]).exits(0);
    let status = project.status();
    assert_eq!(status["objections"], serde_json::json!([]));
    assert_eq!(status["next"], "ralph run");
}

#[test]
fn a_run_that_is_not_there_is_an_error() {
    let project = Sandbox::ready(RUN);
    for command in ["report", "logs"] {
        project.ralph(&[command]).exits(2).says("no runs yet");
    }
    project.agent("finish").run(&[]).exits(0);
    project
        .ralph(&["report", "9"])
        .exits(2)
        .says("the latest is run 1");
}

#[test]
fn an_agents_words_never_command_a_ci_runner() {
    let project = Sandbox::ready(RUN);
    project.write(
        "../words",
        "x\n::error::one\n \t::add-mask::two\nand ##[error]three\n",
    );
    project.agent(
        "cat ../words; cat ../words >&2; say \"$(cat ../words)\"; cp ../words broken
         git add -A; git commit -qm '::error::##[error]'; cp ../words .ralph/blocked",
    );
    let outputs = [
        project.run(&[]).exits(1),
        project.ralph(&["status"]),
        project.ralph(&["status", "--format", "json"]),
        project.ralph(&["report"]),
        project.ralph(&["logs"]),
    ];
    for output in outputs {
        let all = output.stdout + &output.stderr;
        assert!(all.contains("add-mask"), "{all}");
        assert!(!all.contains("##["), "{all}");
        assert!(
            !all.lines().any(|line| line.trim().starts_with("::")),
            "{all}"
        );
    }
}
