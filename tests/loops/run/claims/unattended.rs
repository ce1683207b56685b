//! Keeping going, and steering.

use super::*;

#[test]
fn stories_that_cannot_be_done_are_set_aside_and_the_rest_are_done() {
    let project = with_stories(json!([
        { "id": "S1", "validationCommands": ["false"] },
        { "id": "S2", "dependsOn": ["S1"] },
        { "id": "S3", "blocked": true, "blockedReason": "needs a key" },
        { "id": "S4" },
    ]));
    project
        .agent("tick; work")
        .run(&[])
        .exits(1)
        .says("stalled");
    let status = project.status();
    let reason = status["reason"].as_str().unwrap();
    assert!(
        reason.contains("S1 (still open after 5") && reason.contains("needs a key"),
        "{reason}"
    );
    assert_eq!(
        (project.calls(), &status["progress"]["left"]),
        (6, &json!(3))
    );
    project.assert_pushed();
}

#[test]
fn an_outage_is_waited_out() {
    let project = Sandbox::ready(RUN);
    let outage = crate::run::replay("claude-529");
    project.agent(&format!("if ((n < 3)); then {outage}; exit 1; fi; finish"));
    project.run(&["1"]).exits(0).says("waited out for up to 2h");
}

#[test]
fn an_early_failure_in_long_output_reaches_the_next_prompt() {
    let project = Sandbox::ready(RUN);
    let check = r#"echo "not ok $((1 + 1))"; yes fine | head -40; exit 7"#;
    project.run(&["1", "--check", check]).exits(3);
    for words in ["not ok 2", "exit code 7", "checks.log"] {
        project.assert_told(1, words);
    }
}

#[test]
fn a_pass_is_reused_on_the_same_tree_and_a_late_one_is_called_flaky() {
    let project = Sandbox::ready(RUN);
    let check = "echo >>../ran; test $(wc -l <../ran) -gt 1";
    project.run(&["--check", check]).exits(1).says("stalled");
    assert_eq!(project.read("../ran"), "\n\n");
    project.ralph(&["report"]).says("flaky");
}

#[test]
fn one_story_of_another_prd_can_be_chosen() {
    let project = Sandbox::ready(RUN_PRD);
    let prd = r#"[{"id": "A", "passes": false},
                  {"id": "B", "passes": false}]"#;
    project.write("other.json", prd).commit();
    project
        .run(&["--prd", "other.json", "--story", "C"])
        .exits(2)
        .says("no story `C`");
    project.agent("sed -i '/B/s/false/true/' other.json; work");
    project
        .run(&["--prd", "other.json", "--story", "B"])
        .exits(0)
        .says("for B only");
    project.assert_told(1, "The PRD is `other.json`.\n\nYour story: B");
}

#[test]
fn a_dry_run_shows_everything_and_touches_nothing() {
    let project = with_stories(json!([{ "id": "S1", "validationCommands": ["touch proven"] }]));
    let project = project.with_sums();
    project.sh("rm scripts/ralph/prompt.md");
    let listing = "find . -type f | sort | xargs cksum";
    let before = project.sh(listing);
    project
        .run(&["--dry-run", "--budget", "5"])
        .exits(0)
        .says("built-in")
        .says("claude -p")
        .says("--max-budget-usd 5")
        .says("sh check.sh")
        .says("touch proven")
        .says("Tests:\n  tests/add_test.sh\nSettings:\n  check.sh")
        .says("Your story: S1");
    assert_eq!((project.sh(listing), project.calls()), (before, 0));
}
