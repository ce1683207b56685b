//! The journal, and the commands that read it.

mod branch;
mod logs;
mod on_finish;
mod released;
mod report;

use super::{HOLD, RUN, RUN_PRD, replay};
use crate::harness::Sandbox;
use serde_json::{Value, json};

#[test]
fn status_tells_of_a_finished_run() {
    let project = Sandbox::ready(RUN_PRD);
    assert_eq!(project.status(), json!({ "state": "none" }));
    project
        .stories(None, &["A", "B"])
        .commit()
        .agent(&format!("pass_story; work; {}", replay("claude-decoy")));
    project.run(&["1"]).exits(3);

    let mut status = project.status();
    let fields = status.as_object_mut().unwrap();
    assert!(
        ["pid", "started", "seconds", "passed_commit", "items"]
            .iter()
            .all(|varying| fields.remove(*varying).is_some())
    );
    let expected = json!({
        "run": 1, "state": "capped", "verified": false,
        "reason": "reached the cap of 1 iteration with work left",
        "mode": "build", "agent": "claude", "branch": "ralph/work", "iteration": 1, "max": 1,
        "progress": { "of": "stories", "total": 2, "left": 1 },
        "checks": [{ "command": "! cat broken 2>/dev/null", "passed": true }],
        "commits": [{ "hash": project.sh("git log -1 --format=%h"), "subject": "Call 1" }],
        "tokens": 2500, "cost": 0.01008,
        "objections": [], "pushed": true, "next": "ralph run 1",
    });
    assert_eq!(status, expected);
    project
        .ralph(&["status"])
        .says("capped: reached")
        .says("1 of 2 stories left")
        .says("Call 1")
        .says("$0.010");
}

#[test]
fn the_journal_is_versioned_and_a_later_version_is_refused() {
    let project = Sandbox::ready(RUN);
    project.agent("finish").run(&[]).exits(0);
    let path = ".ralph/runs/0001/journal.jsonl";
    let journal = project.read(path);
    let entries: Vec<Value> = journal
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let mut events: Vec<&Value> = entries.iter().map(|entry| &entry["event"]).collect();
    events.retain(|event| *event != "objections" && *event != "push");
    assert_eq!(
        events,
        ["start", "baseline", "begin", "finish", "work", "end"]
    );
    project.write(path, journal.replace("\"version\":1", "\"version\":2"));
    project.ralph(&["status"]).exits(2).says("newer ralph-book");
    project.run(&[]).exits(0).says("Run 2");
}

#[test]
fn a_run_whose_first_line_is_damaged_is_still_the_latest() {
    let project = Sandbox::ready(RUN);
    project.agent("finish").run(&[]).exits(0);
    project.agent("work").run(&["1"]).exits(3);
    let path = ".ralph/runs/0002/journal.jsonl";
    project.write(path, &project.read(path)[9..]);
    project
        .ralph(&["status"])
        .exits(0)
        .says("capped")
        .says("Call 2")
        .says("0002/journal.jsonl is damaged");
    project
        .write(path, "{\"version\":2,\"kind\":\"new\"}\n")
        .ralph(&["status"])
        .exits(2)
        .says("newer ralph-book");
}

#[test]
fn the_record_survives_the_deletion_of_its_folder() {
    for deletion in ["rm -rf .ralph 2>/dev/null", "git clean -qfdx"] {
        let project = Sandbox::ready(RUN);
        project.agent(&format!(
            "say Before; if ((n == 2)); then {deletion}; fi; work; ((n < 3)) || claim"
        ));
        project.run(&[]).exits(0);
        assert_eq!(project.status()["commits"].as_array().unwrap().len(), 3);
        assert_eq!(project.sh("git ls-files .ralph/runs"), "");
    }
}

#[test]
fn a_detached_run_stops_after_its_iteration() {
    let project = Sandbox::ready(RUN);
    project
        .agent(&format!("{HOLD}; work"))
        .run(&["--detach"])
        .exits(0)
        .says("Run 1 has started");
    assert_eq!(project.status()["state"], "running");
    project.await_mark("agent");
    project.run(&["--detach"]).exits(2).says("another loop");
    project
        .ralph(&["stop"])
        .exits(0)
        .says("after this iteration");
    project.write("../go", "").await_state("stopped");
    assert_eq!(
        (project.calls(), project.pushed("ralph/work")),
        (1, project.head())
    );
    project.ralph(&["stop"]).exits(0).says("no loop is running");
}

#[test]
fn stop_now_ends_the_agent_and_keeps_its_work() {
    let project = Sandbox::ready(RUN);
    let running = project
        .agent(&format!("work; echo half >draft.txt; {HOLD}"))
        .start(&[]);
    project.await_mark("agent");
    project
        .ralph(&["stop", "--now"])
        .exits(0)
        .says("has stopped");
    assert!(!project.has(".git/ralph.lock"));
    running.wait().exits(130);
    project.assert_ended("agent");
    assert_eq!(
        (
            &project.status()["commits"][0]["subject"],
            &*project.read("draft.txt")
        ),
        (&"Call 1".into(), "half\n")
    );
}
