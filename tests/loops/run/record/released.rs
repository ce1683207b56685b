//! The record that the first release wrote.

use crate::harness::Sandbox;
use crate::run::RUN;
use serde_json::Value;

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/04ec911");

fn project_with_released_run() -> Sandbox {
    let project = Sandbox::ready(RUN);
    project.sh(&format!("cp -R '{RELEASED}/runs' .ralph/"));
    project
}

#[test]
fn status_says_all_that_it_said_then() {
    let then = std::fs::read_to_string(format!("{RELEASED}/status.json")).unwrap();
    let then: Value = serde_json::from_str(&then).unwrap();
    let now = project_with_released_run().status();
    for (field, value) in then.as_object().unwrap() {
        assert_eq!(&now[field], value, "{field}");
    }
}

#[test]
fn it_has_a_report_and_logs_and_the_next_run_leaves_it_as_it_is() {
    let project = project_with_released_run();
    project.agent("finish").run(&[]).exits(0).says("Run 2");

    project
        .ralph(&["report", "1"])
        .exits(0)
        .says("**done:** verified")
        .says("On the agent's word:\n  - US-001 List the books\n  - US-002 Lend a book")
        .says("fc0fbf1 Call 3");
    project
        .ralph(&["logs", "1"])
        .exits(0)
        .says("Iteration 3 of 50: US-002 Lend a book\n  Working on it.")
        .says("stories are still open: US-002");
    let journal = std::fs::read_to_string(format!("{RELEASED}/runs/0001/journal.jsonl"));
    assert_eq!(
        project.read(".ralph/runs/0001/journal.jsonl"),
        journal.unwrap()
    );
}
