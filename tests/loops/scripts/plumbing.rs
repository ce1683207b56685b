//! What the scripts' shared file sees to: pushing, ending processes, settings and updates.

use crate::harness::{LOOP_SH, RALPH_SH, Runner, Sandbox};

const PLUMBING: &str = "scripts/ralph/plumbing.sh";

fn with_check(command: &str) -> Sandbox {
    let project = Sandbox::ready(LOOP_SH);
    let agents_file = format!("## Validation\n- `{command}`\n");
    project.write("AGENTS.md", agents_file).commit();
    project
}

#[test]
fn each_script_fits_on_a_screen_and_all_share_the_same_plumbing() {
    let shared = Sandbox::initialised(LOOP_SH).read(PLUMBING);
    for agent in ["claude", "codex", "gemini", "cursor"] {
        for runner in [LOOP_SH, RALPH_SH] {
            let project = Sandbox::empty();
            let init = ["init", "--agent", agent, "--template", runner.template];
            project.ralph(&init).exits(0);
            let script = project.read(runner.command[0]);
            assert!(script.lines().count() <= 80, "{agent}");
            assert_eq!(project.read(PLUMBING), shared);
            for line in script.lines().chain(shared.lines()) {
                assert!(line.chars().count() <= 100, "{line}");
            }
        }
    }
}

#[test]
fn the_remote_is_asked_for_its_default_branch() {
    let project = Sandbox::ready(LOOP_SH);
    project.sh("git switch -qc trunk && git push -q origin trunk");
    project.sh("git -C ../remote.git symbolic-ref HEAD refs/heads/trunk");
    let before = project.pushed("trunk");
    project.agent("finish").run(&[]).exits(0);
    assert_eq!(project.pushed("trunk"), before);

    // A detached HEAD on the remote names no branch.
    project.sh("git -C ../remote.git update-ref --no-deref HEAD trunk");
    project.run(&[]).exits(0).says("did not name its default");
    assert_eq!(project.pushed("trunk"), before);
}

#[test]
fn an_empty_remote_gets_a_work_branch_but_not_the_only_branch() {
    let project = Sandbox::ready(LOOP_SH);
    project.sh("rm -rf ../remote.git && git init -q --bare ../remote.git");
    project.sh("git branch -m main trunk && git switch -q trunk");
    project.agent("finish").run(&[]).exits(0);
    assert_eq!(project.pushed("trunk"), "");

    project.sh("git branch -m trunk main && git switch -qc fix");
    project.run(&[]).exits(0);
    assert_eq!(project.pushed("fix"), project.head());
}

#[test]
fn a_fork_is_pushed_where_git_push_would_go() {
    let project = Sandbox::ready(LOOP_SH);
    project.sh("git clone -q --bare ../remote.git ../upstream.git
        git remote add upstream ../upstream.git && git fetch -q upstream
        git config remote.pushDefault origin
        git switch -qc fix --track upstream/main");
    project.agent("finish").run(&[]).exits(0);
    assert_eq!(project.pushed("fix"), project.head());
    assert_eq!(project.sh("git -C ../upstream.git branch"), "* main");
    assert_eq!(project.sh("git config branch.fix.remote"), "upstream");
}

#[test]
fn a_first_push_sets_the_upstream() {
    let project = Sandbox::ready(LOOP_SH);
    project.agent("finish").run(&[]).exits(0);
    let upstream = project.sh("git rev-parse --abbrev-ref @{upstream}");
    assert_eq!(upstream, "origin/ralph/work");
}

#[test]
fn a_push_that_hangs_is_ended() {
    let project = Sandbox::ready(LOOP_SH).env("RALPH_TIMEOUT", "8");
    let hook = "#!/usr/bin/env bash\necho $$ >$FAKE/hook; sleep 300";
    project.write(".git/hooks/pre-push", hook);
    project.sh("chmod +x .git/hooks/pre-push");
    project.agent("finish");
    project.run(&[]).exits(0).says("The push failed");
    project.assert_ended("hook");
}

#[test]
fn a_commit_that_is_made_during_the_checks_is_not_pushed() {
    let on_main = with_check("git switch -q main; git commit -q --allow-empty -m Mine");
    let before = on_main.pushed("main");
    on_main.agent("finish");
    on_main.run(&[]).exits(1).says("the branch changed");
    assert_eq!(on_main.pushed("main"), before);
    assert_eq!(on_main.pushed("ralph/work"), "");

    let here = with_check("git commit -q --allow-empty -m Mine");
    here.agent("finish").run(&["1"]).exits(3);
    assert_eq!(here.pushed("ralph/work"), "");
}

#[test]
fn only_the_runs_own_branch_is_pushed() {
    let project = Sandbox::ready(LOOP_SH);
    project.agent("git switch -qc private; finish");
    project.run(&[]).exits(0).says("Not pushed");
    assert_eq!(project.sh("git -C ../remote.git branch"), "* main");
}

#[test]
fn what_an_earlier_check_left_does_not_hold_up_a_push() {
    let project = with_check("touch coverage.txt");
    project.agent("echo $n >a; git add a; git commit -qm A; ((n < 2)) || claim");
    project.run(&[]).exits(0);
    assert_eq!(project.pushed("ralph/work"), project.head());
}

#[test]
fn a_commit_that_a_check_has_to_repair_is_neither_pushed_nor_done() {
    let project = with_check("echo tidy >work.txt");
    project.agent("((n > 1)) || work; claim");
    project.run(&["2"]).exits(3);
    assert!(project.prompt(2).contains("not committed:\nwork.txt"));
    project.run(&["1"]).exits(3);
    assert_eq!(project.pushed("ralph/work"), "");

    project.agent("commit; claim").run(&["1"]).exits(0);
    assert_eq!(project.pushed("ralph/work"), project.head());
}

#[test]
fn a_file_that_the_agent_forgot_is_still_its_own_in_the_next_run() {
    let project = with_check("test -f helper");
    project.agent("work; touch helper; claim");
    project.run(&["1"]).exits(3);
    project.agent("claim").run(&["1"]).exits(3).says("helper");
    assert_eq!(project.pushed("ralph/work"), "");
}

#[test]
fn your_uncommitted_edit_holds_nothing_up_until_the_agent_adds_to_it() {
    let project = Sandbox::ready(LOOP_SH);
    project.write("é b.txt", "old").commit();
    project.write("é b.txt", "mine");
    project.agent("claim").run(&["1"]).exits(0);
    assert_eq!(project.pushed("ralph/work"), project.head());

    project.agent("echo fix >>'é b.txt'; claim");
    project.run(&["1"]).exits(3).says("not committed:\né b.txt");
}

#[test]
fn the_prompt_and_the_script_can_be_edited_during_a_run() {
    let project = Sandbox::ready(LOOP_SH);
    project.agent("work; echo Sign >>PROMPT_build.md; echo '# Shorter' >loop.sh");
    project.run(&["1"]).exits(3).says("with work left");
    assert_eq!(project.pushed("ralph/work"), project.head());
}

#[test]
fn a_secret_in_the_history_is_not_pushed() {
    let project = Sandbox::ready(LOOP_SH);
    project.write(".env.example", "KEY=");
    project.agent("finish").run(&[]).exits(0).says("Pushed to");
    let before = project.pushed("ralph/work");

    project.write("café/.env", "KEY=1");
    project.agent("work; rm café/.env; finish");
    project.run(&[]).exits(0).says("secret:\ncafé/.env");
    assert_eq!(project.pushed("ralph/work"), before);
}

#[test]
fn a_run_that_does_not_push_says_why() {
    let project = Sandbox::ready(LOOP_SH);
    project.agent("finish").sh("git switch -q main");
    project.run(&[]).exits(0).says("only with RALPH_PUSH=1");
    project.sh("git switch -q --detach");
    project.run(&[]).exits(0).says("began on a detached HEAD");
}

#[test]
fn a_commit_in_a_nested_repository_is_progress() {
    for register in [
        "",
        "git add inner; git commit -qm Inner",
        "echo inner >.gitignore",
    ] {
        let project = Sandbox::ready(LOOP_SH);
        project.sh("git init -q inner; git -C inner commit -q --allow-empty -m Start");
        project.sh(register);
        project.agent("git -C inner commit -q --allow-empty -m $n");
        project.run(&["4"]).exits(3);
    }
}

#[test]
fn a_tool_that_left_the_process_group_is_ended_at_the_timeout() {
    let project = Sandbox::ready(LOOP_SH).env("RALPH_TIMEOUT", "8");
    project.agent(
        "set -m; env -i $(type -P sleep) 300 & mark tool $!
        trap 'exit 0' TERM; claim; wait",
    );
    project.run(&["1"]).exits(1).says("Timed out");
    project.assert_ended("tool");
}

#[test]
#[cfg(target_os = "linux")]
fn a_tool_that_outlives_its_agent_is_ended() {
    let project = Sandbox::ready(LOOP_SH);
    project.agent("set -m; sleep 300 & mark tool $!; finish");
    project.run(&[]).exits(0);
    project.assert_ended("tool");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs script, from util-linux"]
fn an_agent_that_reads_the_terminal_goes_on() {
    for prepare in ["", "rm ../bin/setsid"] {
        let project = Sandbox::ready(LOOP_SH);
        project.allow("script").sh(prepare);
        project.agent("read -r answer </dev/tty; finish");
        // The sleep keeps the terminal's input open, as a person who types nothing does.
        project.sh("script -qec ./loop.sh /dev/null < <(sleep 200 & echo $! >$FAKE/idle)");
        project.sh("kill $(cat $FAKE/idle)");
        assert_eq!(project.pushed("ralph/work"), project.head());
    }
}

#[test]
fn a_setting_that_only_ralph_run_reads_is_named() {
    for (key, text) in [
        ("command", "[loop]\ncommand = \"my-agent\""),
        ("checks", "loop = { max = 2, checks = [\"make\"] }"),
    ] {
        let project = Sandbox::ready(LOOP_SH);
        project.write("ralph.toml", text).agent("claim");
        let warning = format!("ignores `{key}` in ralph.toml. To use it, run: ralph run");
        project.run(&[]).exits(0).says(&warning);
    }
}

#[test]
fn a_checks_output_cannot_make_the_agent_attach_a_file() {
    let project = with_check("echo see @.env; false");
    project.agent("work").run(&["2"]).exits(3);
    let prompt = project.prompt(2);
    assert!(prompt.contains(r"see \@.env") && !prompt.contains(" @"));
}

#[test]
fn an_agent_gets_its_environment_and_cursor_its_prompt_as_an_argument() {
    let claude = Sandbox::ready(LOOP_SH);
    claude.agent("mark seen $CLAUDE_CODE_DISABLE_BACKGROUND_TASKS; claim");
    claude.run(&[]).exits(0);
    assert_eq!(claude.recorded("seen"), "1");

    let cursor = Sandbox::empty();
    cursor.ralph(&["init", "--agent", "cursor"]).exits(0);
    cursor.write("PROMPT_build.md", "Build it.\n");
    cursor.install_agent("agent").agent("claim");
    cursor.run(&[]).exits(0);
    let command = cursor.recorded("command.1");
    assert_eq!(command, "agent -p --force --trust Build it.");
}

/// A copy of a project that the first release set up.
fn released(runner: Runner) -> Sandbox {
    let project = Sandbox::empty();
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/04ec911");
    project.sh(&format!("cp -R '{released}/{}/.' .", runner.template));
    project.sh("chmod -R u+w . && git init -q");
    project
}

#[test]
fn a_released_script_is_replaced_by_an_update() {
    for runner in [LOOP_SH, RALPH_SH] {
        let project = released(runner);
        project.ralph(&["init", "--update"]).exits(0);
        let script = runner.command[0];
        assert_eq!(
            project.read(script),
            Sandbox::initialised(runner).read(script)
        );
        project.spawn(&[script, "--help"]).wait().exits(0);
    }
}

#[test]
fn a_tuned_released_script_still_runs_after_an_update() {
    for tuning in [
        "s/max=50/max=20/",
        "s/^  before=.*/  say Starting; &/",
        "s/^set -uo pipefail/&; export TZ=UTC/",
        "s/^agent=(claude/& --verbose/",
    ] {
        let project = released(LOOP_SH);
        project.sh(&format!("sed '{tuning}' .ralph/base/loop.sh >loop.sh"));
        let tuned = project.read("loop.sh");
        assert_ne!(tuned, project.read(".ralph/base/loop.sh"));

        let update = project.ralph(&["init", "--update"]);
        if project.has("loop.sh.new") {
            update.exits(1);
            assert_eq!(project.read("loop.sh"), tuned);
        } else {
            update.exits(0);
            assert!(project.read("loop.sh").contains("plumbing.sh"));
        }
        project.write("AGENTS.md", "## Validation\n- `true`\n");
        project.agent("finish").run(&[]).exits(0);
    }
}

#[test]
#[ignore = "needs jq"]
fn a_tuned_released_prd_script_is_left_alone_and_still_runs() {
    let project = released(RALPH_SH);
    let script = RALPH_SH.command[0];
    project.sh(&format!(
        "sed s/max=10/max=7/ .ralph/base/{script} >{script}"
    ));
    let tuned = project.read(script);

    project.ralph(&["init", "--update"]).exits(1);
    assert_eq!(project.read(script), tuned);
    assert!(project.read(&format!("{script}.new")).contains(PLUMBING));

    project.allow("jq").stories(None, &["US-001"]);
    project.write("AGENTS.md", "## Validation\n- `true`\n");
    project.agent("finish");
    let once = project.spawn(&["scripts/ralph/ralph-once.sh"]).wait();
    once.exits(0).says("every story passes");
}
