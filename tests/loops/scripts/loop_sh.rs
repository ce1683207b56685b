//! What only loop.sh does: its modes, its limits and its agent.

use crate::harness::{LOOP_SH, Sandbox};

crate::fault_tests!(LOOP_SH);

#[test]
fn from_init_through_plan_and_build_to_done() {
    let project = Sandbox::ready(LOOP_SH);
    project
        .write("specs/01-files.md", "# Files\n\nTwo files exist.\n")
        .commit();
    project.agent(
        r#"case $prompt in
          '# Plan'*) printf -- '- [ ] a\n- [ ] b\n' >IMPLEMENTATION_PLAN.md; commit ;;
          '# Build'*)
            task=$(sed -n 's/^- \[ \] //p' IMPLEMENTATION_PLAN.md | head -n 1)
            plan=$(sed "s/\[ \] $task/[x] $task/" IMPLEMENTATION_PLAN.md)
            echo "$plan" >IMPLEMENTATION_PLAN.md; touch "$task"; commit
            grep -qF '[ ]' IMPLEMENTATION_PLAN.md || claim ;;
        esac"#,
    );
    project
        .run(&["plan"])
        .exits(0)
        .says("permission prompts are skipped");
    assert_eq!(
        (project.calls(), project.pushed("ralph/work")),
        (2, String::new())
    );
    project.run(&["build", "20"]).exits(0).says("Check passed");
    assert_eq!(
        (project.calls(), project.pushed("ralph/work")),
        (4, project.head())
    );
    assert!(project.has("a") && project.has("b"));
}

#[test]
fn each_agent_gets_its_command_line_and_the_prompt() {
    for (agent, command) in super::COMMANDS {
        let project = Sandbox::empty().env("RALPH_MODEL", "M");
        project.ralph(&["init", "--agent", agent]).exits(0);
        project
            .install_agent(agent)
            .agent("claim")
            .run(&[])
            .exits(0)
            .says("unverified");
        assert_eq!(project.recorded("command.1"), command);
        assert_eq!(
            project.prompt(1),
            project.read("PROMPT_build.md").trim_end()
        );
    }
}

#[test]
fn caps_are_fifty_five_or_none() {
    let project = Sandbox::ready(LOOP_SH);
    project.agent("claim").run(&[]).exits(0).says("limit 50");
    project.run(&["0"]).exits(0).says("limit none");
    project.run(&["08"]).exits(0).says("limit 8");
    project.agent("work").run(&["plan"]).exits(0);
    assert_eq!(project.calls(), 3 + 5);
    project
        .agent("((n < 15)) && work || claim")
        .run(&["plan", "0"])
        .exits(0);
    assert_eq!(project.calls(), 15);
}

#[test]
fn a_mode_that_plans_runs_no_checks_and_cannot_succeed_by_failing() {
    let project = Sandbox::ready(LOOP_SH);
    project
        .write("PROMPT_tidy_up.md", "Tidy.")
        .write("broken", "");
    project.agent("claim").run(&["tidy-up"]).exits(0);
    assert_eq!(project.prompt(1), "Tidy.");
    project
        .agent("claim; exit 1")
        .run(&["tidy-up", "1"])
        .exits(1);
}

#[test]
fn each_extra_mode_finds_its_prompt() {
    let project = Sandbox::ready(LOOP_SH);
    project.run(&["specs"]).exits(2).says("PROMPT_specs.md");
    project
        .ralph(&["init", "--with", "specs-audit,slc,reverse-specs"])
        .exits(0);
    let modes = [
        ("specs", "# Audit"),
        ("plan-slc", "# Plan the next"),
        ("reverse-specs", "# Write specs"),
    ];
    for (call, (mode, title)) in (1..).zip(modes) {
        project.run(&[mode]).exits(0);
        assert!(project.prompt(call).starts_with(title));
    }
}

#[test]
fn plan_work_needs_a_branch_and_keeps_its_scope_as_text() {
    let project = Sandbox::ready(LOOP_SH);
    project.ralph(&["init", "--with", "work-branches"]).exits(0);
    let scope = r#"sign-in & "OAuth" $(touch x) a/b \1 \\ \& *"#;
    project.run(&["plan-work", scope, "1"]).exits(0);
    assert!(
        project.prompt(1).contains(&format!("Scope: {scope}\n")),
        "{}",
        project.prompt(1)
    );
    project.run(&["plan-work"]).exits(2).says("needs a scope");
    project
        .run(&["plan-work", "5"])
        .exits(2)
        .says("needs a scope");
    project.sh("git switch -q main");
    project
        .run(&["plan-work", "sign-in"])
        .exits(2)
        .says("needs a work branch");
    assert!(project.calls() == 1 && !project.has("x"));
}

#[test]
fn only_checked_and_committed_work_is_pushed() {
    let unchecked = Sandbox::ready(LOOP_SH);
    unchecked
        .write("AGENTS.md", "")
        .agent("finish")
        .run(&[])
        .exits(0);
    assert_eq!(unchecked.pushed("ralph/work"), "");

    let loose = Sandbox::ready(LOOP_SH);
    loose.agent("work; touch draft.txt").run(&["2"]).exits(3);
    assert!(
        loose.prompt(2).ends_with("not committed:\ndraft.txt"),
        "{}",
        loose.prompt(2)
    );

    let with_your_notes = Sandbox::ready(LOOP_SH);
    with_your_notes
        .write("notes.txt", "mine")
        .agent("touch a; git add a; git commit -qm A; claim");
    with_your_notes.run(&[]).exits(0);
    assert_eq!(with_your_notes.pushed("ralph/work"), with_your_notes.head());
}

#[test]
fn a_failed_push_does_not_stop_the_loop() {
    let project = Sandbox::ready(LOOP_SH);
    project.sh("rm -rf ../remote.git");
    project
        .agent("finish")
        .run(&[])
        .exits(0)
        .says("The push failed");
}

#[test]
fn the_agent_does_not_outlive_a_killed_script() {
    let project = Sandbox::ready(LOOP_SH);
    let running = project.agent("mark agent; sleep 300").start(&[]);
    project.await_mark("agent");
    running.signal("KILL");
    running.wait();
    project.assert_ended("agent");
    project.agent("finish").run(&[]).exits(0);
}

#[test]
fn bad_surroundings_are_named() {
    Sandbox::ready(LOOP_SH)
        .env("RALPH_TIMEOUT", "1h")
        .run(&[])
        .exits(2)
        .says("number of seconds");
    Sandbox::ready(LOOP_SH)
        .env("RALPH_PUSH", "no")
        .run(&[])
        .exits(2)
        .says("0 or 1");
    let project = Sandbox::ready(LOOP_SH);
    project
        .agent("rm -r .ralph PROMPT_build.md")
        .run(&[])
        .exits(1)
        .says("PROMPT_build.md is gone");
    project.sh("git checkout -q . && rm -rf .git");
    project.run(&[]).exits(2).says("git init");
}
