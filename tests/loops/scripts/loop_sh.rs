//! The plain loop of loop.sh: its modes, its limits, and how it is safe by doing less.

use super::PLAIN_LOOP;
use crate::harness::{LOOP_SH, Sandbox};

super::plain_fault_tests!(PLAIN_LOOP);

#[test]
fn from_init_through_plan_and_build_to_done() {
    let project = Sandbox::ready(PLAIN_LOOP);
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
        .says("skips its permission prompts");
    assert_eq!(
        (project.calls(), project.pushed("ralph/work")),
        (2, String::new())
    );
    project.run(&["build", "20"]).exits(0).says("not verified");
    assert_eq!(
        (project.calls(), project.pushed("ralph/work")),
        (4, project.head())
    );
    assert!(project.has("a") && project.has("b"));
}

#[test]
fn each_agent_gets_its_command_line_and_the_prompt() {
    for (agent, command) in super::COMMANDS {
        let project = Sandbox::empty()
            .env("RALPH_MODEL", "M")
            .env("IS_SANDBOX", "1");
        project.ralph(&["init", "--agent", agent]).exits(0);
        project
            .commit()
            .install_agent(agent)
            .agent("claim")
            .run(&[])
            .exits(0)
            .says("The checks are:\nnone");
        assert_eq!(project.recorded("command.1"), command);
        assert_eq!(
            project.prompt(1),
            project.read("PROMPT_build.md").trim_end()
        );
    }
}

#[test]
fn a_cap_is_given_or_five_for_a_plan_or_none() {
    let project = Sandbox::ready(PLAIN_LOOP);
    project
        .agent("work")
        .run(&["02"])
        .exits(3)
        .says("limit of 2 ");
    project.agent("work").run(&["plan"]).exits(0);
    assert_eq!(project.calls(), 2 + 5);
    project
        .agent("((n < 14)) && work || claim")
        .run(&["plan", "0"])
        .exits(0);
    assert_eq!(project.calls(), 14);
}

#[test]
fn a_mode_that_plans_runs_no_checks_and_cannot_succeed_by_failing() {
    let project = Sandbox::ready(PLAIN_LOOP);
    project
        .write("PROMPT_tidy_up.md", "Tidy.")
        .write("broken", "")
        .commit();
    project.agent("claim").run(&["tidy-up"]).exits(0);
    assert_eq!(project.prompt(1), "Tidy.");
    project
        .agent("claim; exit 1")
        .run(&["tidy-up", "1"])
        .exits(1);
}

#[test]
fn each_extra_mode_finds_its_prompt() {
    let project = Sandbox::ready(PLAIN_LOOP);
    project.run(&["specs"]).exits(2).says("PROMPT_specs.md");
    project
        .ralph(&["init", "--with", "specs-audit,slc,reverse-specs"])
        .exits(0);
    project.commit();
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
    let project = Sandbox::ready(PLAIN_LOOP);
    project.ralph(&["init", "--with", "work-branches"]).exits(0);
    project.commit();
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
    project.sh("git switch -qC main");
    project
        .run(&["plan-work", "sign-in"])
        .exits(2)
        .says("needs a work branch");
    assert!(project.calls() == 1 && !project.has("x"));
}

#[test]
fn it_refuses_a_tree_with_uncommitted_changes() {
    for change in ["echo mine >notes.txt", "echo mine >>AGENTS.md"] {
        let project = Sandbox::ready(PLAIN_LOOP);
        project.sh("git config status.showUntrackedFiles no");
        project.sh(change);
        project.run(&[]).exits(2).says("Commit or stash");
        assert_eq!(project.calls(), 0);
    }
}

#[test]
fn it_asks_before_it_starts_and_pushes_only_on_request() {
    let project = Sandbox::ready(LOOP_SH);
    project.agent("finish");
    project.run(&[]).exits(2).says("IS_SANDBOX=1");
    project.sh("! echo n | ./loop.sh");
    assert_eq!(project.calls(), 0);
    project.sh("echo y | ./loop.sh");
    assert_eq!(project.calls(), 1);
    assert_eq!(project.pushed("ralph/work"), "");
}

#[test]
fn only_checked_and_committed_work_is_pushed_and_no_tag() {
    let unchecked = Sandbox::ready(PLAIN_LOOP);
    unchecked.write("AGENTS.md", "").commit();
    unchecked.agent("finish").run(&[]).exits(0);
    assert_eq!(unchecked.pushed("ralph/work"), "");

    let loose = Sandbox::ready(PLAIN_LOOP);
    loose.agent("((n > 1)) || work; touch draft.txt; claim");
    loose.run(&["2"]).exits(3);
    assert!(loose.prompt(2).ends_with("Not committed: draft.txt"));
    assert_eq!(loose.pushed("ralph/work"), "");

    let tagged = Sandbox::ready(PLAIN_LOOP);
    tagged.sh("git config push.followTags true && git tag -am Private private");
    tagged.agent("finish").run(&[]).exits(0);
    assert_eq!(tagged.pushed("ralph/work"), tagged.head());
    assert_eq!(tagged.sh("git -C ../remote.git tag"), "");
}

#[test]
fn it_runs_the_checks_in_the_form_that_init_writes_even_once_they_are_deleted() {
    let project = Sandbox::ready(PLAIN_LOOP);
    let agents_file = "## Build\n- Build: `echo no >>../ran`\n## Validation\n\n\
                       Never run `echo no >>../ran`.\n\n- Tests: `echo a >>../ran`\n\
                       - Lint: `[lint command]`\n- Types (web): `echo b >>../ran`\n\
                       ## Patterns\n- Seeds: `echo no >>../ran`\n";
    let saved_on_windows = agents_file.replace('\n', "\r\n");
    project.write("AGENTS.md", saved_on_windows).commit();
    project.agent("rm AGENTS.md; finish").run(&[]).exits(0);
    assert_eq!(project.read("../ran"), "a\nb\n");
}

#[test]
fn a_checks_output_cannot_make_the_agent_attach_a_file() {
    let project = Sandbox::ready(PLAIN_LOOP);
    project.agent("echo see @.env >broken; work");
    project.run(&["2"]).exits(3);
    let prompt = project.prompt(2);
    assert!(prompt.contains(r"see \@.env") && !prompt.contains(" @"));
}

#[test]
fn an_agent_gets_its_environment_and_cursor_its_prompt_as_an_argument() {
    let claude = Sandbox::ready(PLAIN_LOOP);
    claude.agent("mark seen $CLAUDE_CODE_DISABLE_BACKGROUND_TASKS; claim");
    claude.run(&[]).exits(0);
    assert_eq!(claude.recorded("seen"), "1");

    let cursor = Sandbox::empty().env("IS_SANDBOX", "1");
    cursor.ralph(&["init", "--agent", "cursor"]).exits(0);
    cursor
        .write("PROMPT_build.md", "Build it's\nall.\n")
        .commit();
    cursor.install_agent("agent").agent("claim");
    cursor.run(&[]).exits(0);
    let command = cursor.recorded("command.1");
    assert_eq!(command, "agent -p --force --trust Build it's\nall.");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs script, from util-linux"]
fn an_agent_that_reads_the_terminal_goes_on() {
    let project = Sandbox::ready(LOOP_SH).env("IS_SANDBOX", "1");
    project.allow("script");
    project.agent("read -r answer </dev/tty; finish");
    // The sleep keeps the terminal's input open, as a person who types nothing does.
    project.sh("script -qec ./loop.sh /dev/null < <(sleep 200 & echo $! >$FAKE/idle)");
    project.sh("kill $(cat $FAKE/idle)");
    assert!(project.has("work.txt"));
}

#[test]
fn bad_surroundings_are_named() {
    let project = Sandbox::ready(PLAIN_LOOP);
    project.sh("! RALPH_TIMEOUT=1h ./loop.sh 2>../said; grep 'number of seconds' ../said");
    project.sh("mv ../bin/claude ..");
    project.run(&[]).exits(2).says("npm install -g");
    project.sh("mv ../claude ../bin && rm -rf .git");
    project.run(&[]).exits(2).says("git init");
}
