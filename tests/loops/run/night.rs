//! A whole night, with all that can go wrong in one.

use super::{RUN_PRD, replay};
use crate::harness::{PRD, Sandbox};
use serde_json::json;

/// S3 can never pass, and S4 depends on it.
fn ten_stories() -> String {
    let mut stories = Vec::new();
    for number in 0..10 {
        let proof = match number {
            3 => "echo not ok 1 the printer is offline; false".into(),
            _ => format!("test -f S{number}.txt"),
        };
        stories.push(json!({
            "id": format!("S{number}"),
            "title": format!("Make part {number}"),
            "acceptanceCriteria": [format!("It is there. Proof: `{proof}`")],
            "dependsOn": if number == 4 { vec!["S3"] } else { vec![] },
            "priority": number + 1,
            "passes": false,
        }));
    }
    json!({ "branchName": "ralph/work", "userStories": stories }).to_string()
}

#[test]
fn eight_stories_get_done_and_the_report_tells_of_the_other_two() {
    let project = Sandbox::ready(RUN_PRD);
    project
        .write(PRD, ten_stories().replace("{\"id\"", "\n{\"id\""))
        .commit();
    let outage = replay("claude-529");
    let limit = replay("claude-usage-limit");
    project.agent(&format!(
        r#"story=$(grep '"begin"' .ralph/runs/*/journal.jsonl | tail -1 | grep -o 'S[0-9]')
        case $n in
          2) {outage}; exit 1 ;;
          3) {limit} | sed s/1798185888/$(($(date +%s) + 1))/g; exit 1 ;;
          5) work; mark agent; sleep 300 ;;
        esac
        echo $n >$story.txt
        sed -i.old "/\"id\":\"$story\"/s/\"passes\":false/\"passes\":true/" {PRD}
        rm {PRD}.old; commit"#
    ));

    let evening = project.start(&[]);
    project.await_mark("agent");
    evening.signal("KILL");
    evening.wait();
    project
        .ralph(&["report"])
        .says("the runner was killed")
        .says("Waited 2 times")
        .says("Call 5")
        .says("```sh\nralph run\n```");
    let night = project.run(&[]).exits(1);

    let status = project.status();
    assert_eq!(status["progress"]["left"], 2);
    assert_eq!(status["next"], "ralph run");
    for told in [
        night,
        project.ralph(&["status"]),
        project.ralph(&["report"]),
    ] {
        told.says("S3 Make part 3 was set aside")
            .says("not ok 1 the printer is offline")
            .says("S4 Make part 4, which depends on S3")
            .says("S9 Make part 9");
    }
    let items = status["items"].as_array().unwrap();
    let proven = items.iter().filter(|item| item["basis"] == "proven");
    assert_eq!(proven.count(), 8);
}
