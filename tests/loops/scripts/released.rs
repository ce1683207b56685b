//! The scripts that earlier releases wrote still run, before an update and after it.

use crate::harness::{LOOP_SH, RALPH_SH, Runner, Sandbox};

const PLUMBING: &str = "scripts/ralph/plumbing.sh";

fn released(release: &str, runner: Runner) -> Sandbox {
    let project = Sandbox::empty();
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released");
    let folder = format!("{fixtures}/{release}/{}", runner.template);
    project.sh(&format!(
        "cp -R '{folder}/.' . && chmod -R u+w . && git init -q"
    ));
    project
}

fn untuned(release: &str, runner: Runner) -> Sandbox {
    let project = released(release, runner);
    project.sh(&format!("cat .ralph/base/{0} >{0}", runner.command[0]));
    project
}

#[test]
fn a_script_that_was_never_tuned_is_replaced() {
    for release in ["04ec911", "56b7cc3"] {
        for runner in [LOOP_SH, RALPH_SH] {
            let project = untuned(release, runner);
            project.ralph(&["init", "--update"]).exits(0);
            let script = runner.command[0];
            let current = Sandbox::initialised(runner).read(script);
            assert_eq!(project.read(script), current);
            project.spawn(&[script, "--help"]).wait().exits(0);
        }
    }
}

fn a_tuned_script_runs_with_its_own_plumbing(runner: Runner) {
    let project = released("56b7cc3", runner);
    let script = runner.command[0];
    let before = [project.read(script), project.read(PLUMBING)];
    project
        .ralph(&["init", "--update"])
        .exits(1)
        .says(".sh.new");
    assert_eq!([project.read(script), project.read(PLUMBING)], before);

    project.allow("jq").stories(None, &["US-001"]);
    project.write("AGENTS.md", "## Validation\n- `true`\n");
    project.agent("finish");
    let outcome = project.spawn(&[script]).wait();
    outcome.exits(0).says("Good evening.");
}

#[test]
fn a_tuned_loop_keeps_its_plumbing() {
    a_tuned_script_runs_with_its_own_plumbing(LOOP_SH);
}

#[test]
#[ignore = "needs jq"]
fn a_tuned_prd_script_keeps_its_plumbing() {
    a_tuned_script_runs_with_its_own_plumbing(RALPH_SH);
}

#[test]
fn a_tuned_script_with_its_plumbing_inside_is_left_alone() {
    for tuning in ["s/max=50/max=20/", "s/^agent=(claude/& --verbose/"] {
        let project = released("04ec911", LOOP_SH);
        project.sh(&format!("sed '{tuning}' .ralph/base/loop.sh >loop.sh"));
        let tuned = project.read("loop.sh");
        project.ralph(&["init", "--update"]).exits(1);
        assert_eq!(project.read("loop.sh"), tuned);
        project.write("AGENTS.md", "## Validation\n- `true`\n");
        project.agent("finish").run(&[]).exits(0);
    }
}
