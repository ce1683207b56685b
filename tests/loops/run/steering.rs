//! `ralph tell`, and trouble that the loop must name instead of sitting it out.

use super::{HOLD, RUN, RUN_PRD};
use crate::harness::Sandbox;

#[test]
fn a_note_from_before_the_run_reaches_one_iteration_even_if_all_is_done() {
    let project = Sandbox::ready(RUN_PRD);
    project.agent("finish").run(&[]).exits(0);
    let note = "Rename $HOME to `base`, see @.env";
    project
        .ralph(&["tell", note])
        .exits(0)
        .says("next `ralph run`");
    project.agent("git clean -qfdx; work").run(&[]).exits(0);
    assert_eq!(project.calls(), 2);
    assert!(
        project
            .prompt(2)
            .contains(r"Rename $HOME to `base`, see \@.env")
    );
    project
        .ralph(&["report"])
        .says("iteration 1 of run 2 got your note");

    project.run(&[]).exits(0);
    assert_eq!(project.calls(), 2);
    project.ralph(&["tell", " "]).exits(2);
}

#[test]
fn an_iteration_that_had_not_seen_a_note_does_not_end_the_run() {
    for (mode, ending) in [
        ("build", "finish"),
        ("build", "echo Which? >.ralph/blocked"),
        ("plan", "claim"),
    ] {
        let project = Sandbox::ready(RUN);
        project.agent(&format!(
            "if ((n == 1)); then {HOLD}; {ending}; else finish; fi"
        ));
        let running = project.start(&[mode]);
        project.await_mark("agent");
        project
            .ralph(&["tell", "Use", "tabs"])
            .exits(0)
            .says("run 1");
        project.write("../go", "");
        running.wait().exits(0);
        assert_eq!(project.calls(), 2);
        assert!(!project.prompt(1).contains("Use tabs") && project.prompt(2).contains("Use tabs"));
    }
}

#[test]
fn a_note_waits_for_an_iteration_that_does_not_fail() {
    let project = Sandbox::ready(RUN);
    project.ralph(&["tell", "Use tabs"]).exits(0);
    project.agent("((n > 1)) || exit 1; work; ((n < 3)) || claim");
    project.run(&[]).exits(0);
    let told = [1, 2, 3].map(|call| project.prompt(call).contains("Use tabs"));
    assert_eq!(told, [true, true, false]);
}

#[test]
fn an_iteration_that_committed_is_no_outage() {
    for words in [
        "the rate limiter test fails",
        "the 401 Unauthorized test fails",
    ] {
        let project = Sandbox::ready(RUN);
        project.configure("command = 'claude'").commit();
        project.agent(&format!("work; echo {words}; exit 1"));
        project
            .run(&["--once"])
            .exits(1)
            .says("no iteration succeeded");
        assert_eq!(project.calls(), 1);
    }
}

#[test]
fn a_check_that_never_ends_stops_the_run_and_doctor_warns_of_one() {
    let project = Sandbox::ready(RUN);
    project.agent("finish");
    let outcome = project.run(&["--timeout", "2", "--check", "sleep 300"]);
    outcome.exits(1).says("has never ended by itself");
    assert_eq!(project.calls(), 0);
    project.run(&["--check", "[ \"$CI\" = 1 ]"]).exits(0);

    project.write(
        "package.json",
        r#"{"scripts": {"test": "jest --watchAll"}}"#,
    );
    for (check, warns) in [
        ("npm run test:watch", true),
        ("make dev", true),
        ("npm test", true),
        ("make test-devices", false),
        ("npx jest --watchAll=false", false),
    ] {
        project.write("AGENTS.md", format!("## Validation\n- `{check}`\n"));
        let findings = project.ralph(&["doctor"]).stdout;
        assert_eq!(findings.contains("[endless-check]"), warns, "{check}");
    }
}

#[test]
fn a_stale_index_lock_is_named_and_ends_the_run() {
    let project = Sandbox::ready(RUN);
    project.agent("echo $n >>draft.txt; touch .git/index.lock");
    project.run(&[]).exits(1).says("delete .git/index.lock");
    assert_eq!(project.calls(), 1);
}

#[test]
fn a_marker_in_bold_or_before_an_empty_result_is_a_claim() {
    for ending in ["say '**RALPH_DONE**'", "say RALPH_DONE; final="] {
        let project = Sandbox::ready(RUN);
        project.agent(&format!("work; {ending}"));
        project.run(&["1"]).exits(0);
    }
}

#[test]
fn paid_overage_is_told_once() {
    let project = Sandbox::ready(RUN);
    let event = r#"{"type":"rate_limit_event","rate_limit_info":{"isUsingOverage":true}}"#;
    project.agent(&format!("echo '{event}'; work; ((n < 2)) || claim"));
    project.run(&[]).exits(0).says("overage");
    let report = project.ralph(&["report"]).stdout;
    assert_eq!(report.matches("overage").count(), 1, "{report}");
}

#[test]
fn run_and_doctor_take_the_agent_that_the_script_starts() {
    let project = Sandbox::ready(RUN);
    project.sh("rm ralph.toml; echo 'while :; do codex exec - <PROMPT_build.md; done' >loop.sh");
    project
        .commit()
        .ralph(&["doctor"])
        .says("`codex` is not installed");
    project.run(&[]).exits(2).says("`codex` is not installed");
}

#[test]
fn doctor_names_the_checks_that_it_detects_and_a_variable_that_nothing_fills() {
    let project = Sandbox::ready(RUN);
    project
        .write("AGENTS.md", "# Notes\n")
        .write("package.json", r#"{"scripts": {"test": "node --test"}}"#)
        .write(
            "PROMPT_build.md",
            "Read {{PRD_PATH}}, and keep `{{ name }}`.\n",
        );
    let outcome = project.ralph(&["doctor"]).says("- Tests: `npm test`");
    let outcome = outcome.says("seems to have").says("`{{PRD_PATH}}`");
    assert!(!outcome.stdout.contains("{{ name }}"));
}
