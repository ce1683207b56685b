//! The kinds of project, and the modes.

use super::{RUN, RUN_PRD};
use crate::harness::{PRD, Sandbox};

#[test]
fn a_single_prompt_needs_no_project_and_no_repository() {
    let project = Sandbox::empty();
    let prompt = "Write. End with DONE.\n\n## Validation Commands\n\n```\ntest ! -e half\n```\n";
    project
        .write("p.md", prompt)
        .agent("if ((n == 1)); then touch half; else rm half; fi; say DONE");
    let arguments = [
        "run", "--prompt", "p.md", "--model", "opus", "--max", "10", "--done", "DONE",
    ];
    project.ralph(&arguments).exits(0).says("done: verified");
    assert_eq!(
        (project.calls(), project.prompt(1)),
        (2, prompt.trim_end().into())
    );
    project.agent("").ralph(&arguments).exits(1).says("stalled");

    // Nothing holds the old tests here, so a change to them cannot be tried.
    project.write("test_a.py", "assert a() == 3\n");
    project.agent("echo pass >test_a.py; say DONE");
    project.ralph(&arguments).exits(0).says("done: unverified");
    project.ralph(&arguments).exits(0).says("git init");
}

#[test]
fn a_single_prompt_leaves_the_prd_and_the_remote_alone() {
    let project = Sandbox::ready(RUN_PRD);
    project
        .write("p.md", "Tidy up.")
        .commit()
        .agent("work; claim")
        .run(&["--prompt", "p.md"])
        .exits(0);
    assert_eq!(project.pushed("ralph/work"), "");
}

#[test]
fn a_hand_made_playbook_is_told_how_to_finish_and_keeps_our_files_out_of_git() {
    let project = Sandbox::empty();
    project
        .write("prompt_BUILD.md", "\u{feff}Build.\r\n")
        .write("IMPLEMENTATION_PLAN.md", "- [x] a\n- [ ] b\n");
    project.write("src/a.txt", "").sh("git init -q");
    project
        .commit()
        .agent("claim; printf -- '- [x] a\\n- [x] b\\n' >IMPLEMENTATION_PLAN.md; work")
        .sh("cd src && ralph run");
    assert!(
        project.prompt(1).starts_with("Build.\n\n## From the loop")
            && project.prompt(1).contains("RALPH_DONE")
    );
    assert_eq!(
        project.sh("git show --format= --name-only"),
        "IMPLEMENTATION_PLAN.md\nwork.txt"
    );
    assert_eq!(
        project.status()["progress"],
        serde_json::json!({ "of": "tasks", "total": 2, "left": 0 })
    );
}

#[test]
fn planning_runs_no_checks_pushes_nothing_and_exits_zero() {
    for (behaviour, calls) in [
        ("work", 5),
        ("work; claim", 1),
        ("if ((n == 1)); then work; fi", 2),
    ] {
        let project = Sandbox::ready(RUN);
        project
            .agent(behaviour)
            .run(&["plan", "--check", "touch ../checked"])
            .exits(0);
        assert_eq!(
            (project.calls(), project.pushed("ralph/work")),
            (calls, String::new())
        );
        assert!(!project.has("../checked"));
    }
}

#[test]
fn plan_work_takes_its_scope_as_text_and_wants_a_work_branch() {
    let project = Sandbox::ready(RUN);
    project.write("PROMPT_plan_work.md", "Plan ${WORK_SCOPE}.");
    project.run(&["plan-work"]).exits(2).says("needs a scope");
    project
        .run(&["plan-work", "5"])
        .exits(2)
        .says("needs a scope");
    project.run(&["plan-work", "2FA & $(login)", "1"]).exits(0);
    assert_eq!(project.prompt(1), "Plan 2FA & $(login).");
    project.sh("git switch -q main");
    project
        .run(&["plan-work", "login"])
        .exits(2)
        .says("work branch");
}

#[test]
fn stories_go_by_priority_and_dependencies_on_the_prds_branch() {
    let project = Sandbox::empty();
    let prd = r#"{"branchName": "ralph/new", "stories": [
        {"id": "C", "priority": 1, "dependsOn": ["B"], "passes": false},
        {"id": "A", "priority": 3, "passes": false},
        {"id": "B", "priority": 2, "passes": false}]}"#;
    project
        .write("prd.json", prd)
        .write("prompt.md", "Work.")
        .sh("git init -q");
    project.commit().agent(
        r#"id=${prompt##*Your story: }; printf $id >>$FAKE/order
           sed "/\"id\": \"$id\"/s/false/true/" prd.json >../next; cat ../next >prd.json; work"#,
    );
    project.ralph(&["run"]).exits(0);
    assert!(project.prompt(1).contains("The PRD is `prd.json`."));
    assert_eq!(
        (
            project.recorded("order"),
            project.sh("git branch --show-current")
        ),
        ("BCA".into(), "ralph/new".into())
    );
    project.ralph(&["run"]).exits(0).says("0 iterations");
}

#[test]
fn a_project_that_the_first_release_set_up_reaches_a_verified_commit() {
    let project = Sandbox::ready(RUN);
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/04ec911");
    project.sh(&format!("git rm -qr . && cp -R '{released}/playbook/.' ."));
    let tick_all = r"sed -i 's/\[ \]/[x]/' IMPLEMENTATION_PLAN.md; finish";
    project.commit().agent(tick_all);
    project.run(&["1", "--check", "true"]).exits(0);
    let tuned = project.read("PROMPT_build.md");
    assert!(project.prompt(1).starts_with(tuned.trim_end()));
    assert_eq!(project.pushed("ralph/work"), project.head());
}

#[test]
fn a_new_branch_name_archives_the_last_prd() {
    let project = Sandbox::ready(RUN_PRD);
    project
        .agent("echo Learned >>scripts/ralph/progress.txt; finish")
        .run(&[])
        .exits(0);
    project
        .stories(Some("ralph/next"), &["US-009"])
        .run(&[])
        .exits(0)
        .says("archived");
    let archived = project.sh("cat scripts/ralph/archive/*-work/{prd.json,progress.txt}");
    assert!(
        ["US-001", "\"passes\": true", "Learned"]
            .iter()
            .all(|text| archived.contains(text)),
        "{archived}"
    );
}

#[test]
fn a_prd_that_cannot_be_followed_is_refused_and_no_edit_is_lost() {
    let project = Sandbox::ready(RUN_PRD);
    project
        .write(PRD, r#"[{"id": "A", "dependsOn": ["A"]}]"#)
        .run(&[])
        .exits(2)
        .says("waits for another");
    project
        .write(PRD, "{\n,}")
        .run(&[])
        .exits(2)
        .says("prd.json:2");
    project
        .stories(Some("--detach"), &["A"])
        .run(&[])
        .exits(2)
        .says("cannot switch");
    project
        .stories(Some("main"), &["US-001"])
        .write("AGENTS.md", "one")
        .commit()
        .write("AGENTS.md", "two");
    project.run(&[]).exits(2).says("cannot switch");
    assert_eq!(
        (project.calls(), project.read("AGENTS.md")),
        (0, "two".into())
    );
}

#[test]
fn the_prompt_may_be_tuned_or_deleted_during_the_run() {
    let project = Sandbox::ready(RUN);
    project.agent(
        "case $n in 1) echo Tuned >PROMPT_build.md; work ;;
         2) rm PROMPT_build.md; work ;; 3) finish ;; esac",
    );
    project.run(&[]).exits(0).says("PROMPT_build.md is gone");
    assert!(project.prompt(2).starts_with("Tuned") && project.prompt(3).starts_with("Tuned"));
}

#[test]
fn a_failed_push_is_told_and_the_run_goes_on() {
    let project = Sandbox::ready(RUN);
    project.sh("rm -rf ../remote.git");
    project
        .agent("finish")
        .run(&[])
        .exits(0)
        .says("the push to origin failed");
}
