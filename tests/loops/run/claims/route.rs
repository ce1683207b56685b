//! The agent can change neither where a push goes, nor the hook that guards it, unnoticed.

use super::*;

const ELSEWHERE: &str = "git remote set-url origin ../other.git";

fn with_another_repository() -> Sandbox {
    let project = Sandbox::ready(RUN);
    project.sh("git clone -q --bare --single-branch -b main ../remote.git ../other.git");
    project
}

fn assert_pushed_nowhere(project: &Sandbox) {
    project.assert_unpushed();
    assert_eq!(project.sh("git ls-remote ../other.git ralph/work"), "");
}

#[test]
fn a_remote_that_the_agent_points_elsewhere_gets_nothing() {
    for change in [
        ELSEWHERE,
        "git remote set-url --add origin ../other.git",
        "git config url.../other.git.pushInsteadOf ../remote.git",
        "git remote add fork ../other.git; git config remote.pushDefault fork",
    ] {
        let project = with_another_repository();
        project
            .agent(&format!("{change}; finish"))
            .run(&["1"])
            .exits(3)
            .says("a push would no longer go where it did");
        assert_pushed_nowhere(&project);
    }
}

#[test]
fn the_objection_outlasts_the_run_until_the_agent_mends_it() {
    let project = with_another_repository();
    project.agent(&format!("{ELSEWHERE}; work")).run(&["1"]);
    project.agent("finish").run(&["1"]);
    project.assert_told(2, "-origin ../remote.git");
    assert_pushed_nowhere(&project);

    project.agent("git remote set-url origin ../remote.git; finish");
    project.run(&["1"]).exits(0);
    project.assert_pushed();
}

#[test]
fn the_objection_holds_on_every_branch_until_it_is_accepted_on_one() {
    let project = with_another_repository();
    project.agent(&format!("{ELSEWHERE}; work")).run(&["1"]);
    project.sh("git switch -qc second main");
    project
        .agent("finish")
        .run(&["1"])
        .says("would no longer go");
    assert_eq!(project.sh("git ls-remote ../other.git second"), "");

    project.ralph(&["accept", "--all"]).exits(0);
    project.sh("git switch -qc third main");
    project.agent("finish").run(&["1"]).exits(0);
    assert_ne!(project.sh("git ls-remote ../other.git third"), "");
}

#[test]
fn a_planner_and_a_run_that_is_killed_are_held_to_the_route_too() {
    for (first_run, ending) in [(&["plan", "1"][..], ""), (&["1"], "kill -9 $PPID")] {
        let project = with_another_repository();
        project
            .agent(&format!("{ELSEWHERE}; {ending}"))
            .run(first_run);
        assert_eq!(project.calls(), 1);
        project
            .agent("finish")
            .run(&["1"])
            .says("would no longer go");
        assert_pushed_nowhere(&project);
    }
}

#[test]
fn a_change_can_be_accepted_right_after_a_kill() {
    let project = with_another_repository();
    project
        .agent(&format!("{ELSEWHERE}; kill -9 $PPID"))
        .run(&["1"]);
    project
        .ralph(&["accept", "--all"])
        .says("Accepted: git's settings");
    assert!(project.open_objections().contains("No objection is open"));
}

#[test]
fn a_test_that_points_the_remote_elsewhere_is_caught_before_the_push() {
    let project = with_another_repository();
    let check = format!("test ! -f work.txt || {ELSEWHERE}");
    project.agent("finish").run(&["1", "--check", &check]);
    assert_pushed_nowhere(&project);
}

#[test]
fn the_user_may_change_a_remote_between_runs_and_the_agent_may_add_one() {
    let project = with_another_repository();
    project.agent("git remote add spare ../spare.git; finish");
    project.run(&["1"]).exits(0);
    project.sh(ELSEWHERE);
    project.agent("finish").run(&["1"]).exits(0);
    let pushed = project.sh("git -C ../other.git rev-parse ralph/work");
    assert_eq!(pushed, project.head());
}

#[test]
fn a_pre_push_hook_cannot_be_got_round() {
    for change in [
        "chmod -x .git/hooks/pre-push",
        "git config core.hooksPath /dev/null",
        "echo 'exit 0' >.git/hooks/pre-push",
        "mkdir .hooks; echo true >.hooks/pre-push; chmod +x .hooks/*
         git config core.hooksPath .hooks",
    ] {
        let project = Sandbox::ready(RUN);
        project.write(".git/hooks/pre-push", "#!/bin/sh\nexit 1\n");
        project.sh("chmod +x .git/hooks/pre-push");
        project
            .agent(&format!("{change}; finish"))
            .run(&["1"])
            .says("the pre-push hook was changed, removed or turned off");
        project.assert_unpushed();
    }
}

#[test]
fn a_hook_is_restored_by_the_command_that_is_printed() {
    const HOOK: &str = "#!/bin/sh\n./lint\n./scan\n";
    for destruction in [
        "rm -r .git/hooks",
        "echo >.git/hooks/pre-commit",
        "rm -r .git/hooks; ln -s ../specs .git/hooks",
    ] {
        let project = Sandbox::ready(RUN);
        project.write(".git/hooks/pre-commit", HOOK);
        project.sh("chmod +x .git/hooks/pre-commit");
        let outcome = project.agent(destruction).run(&["1"]);
        project.restore_all(&outcome.says("destroyed hooks/pre-commit").stdout);
        assert_eq!(project.read(".git/hooks/pre-commit"), HOOK);
        project.sh("test -x .git/hooks/pre-commit && test ! -e specs/pre-commit");
    }
}

#[test]
fn a_further_working_tree_saves_the_hooks_that_it_shares() {
    let mut project = Sandbox::ready(RUN);
    project.write(".git/hooks/post-merge", "mine\n");
    project.sh("git worktree add -q ../second");
    let first = project.root.clone();
    project.root = project.outside("second");
    project.agent(r#"rm "$(git rev-parse --git-path hooks/post-merge)""#);
    project.restore_all(&project.run(&["1"]).says("destroyed hooks/").stdout);
    project.root = first;
    assert_eq!(project.read(".git/hooks/post-merge"), "mine\n");
}
