//! What is pushed, and where; and the user's own work.

use super::*;

#[test]
fn a_commit_made_during_a_check_is_never_pushed() {
    let project = Sandbox::ready(RUN).env("RALPH_PUSH", "1");
    let main = project.pushed("main");
    // The check stands in for a user who switches while it runs.
    let user = "test ! -f work.txt || { git switch -q main; git commit -q --allow-empty -m Mine; }";
    project
        .agent("finish")
        .run(&["--check", user])
        .exits(1)
        .says("the tree is on the branch `main`");
    assert_eq!((project.pushed("main"), project.calls()), (main, 1));
    project.assert_unpushed();
}

#[test]
fn only_the_runs_own_branch_is_pushed() {
    let project = Sandbox::ready(RUN);
    project.sh("git branch private");
    project
        .agent("git switch -q private; finish")
        .run(&["2"])
        .exits(3);
    project.assert_told(2, "this run works on the branch `ralph/work`");
    assert_eq!(project.sh("git ls-remote origin | grep -c refs/"), "1");
}

#[test]
fn the_remote_is_asked_for_its_default_branch() {
    let project = Sandbox::ready(RUN);
    project.sh("git switch -qc trunk && git push -q origin trunk");
    project.sh("git -C ../remote.git symbolic-ref HEAD refs/heads/trunk");
    let before = project.head();
    project
        .agent("finish")
        .run(&[])
        .exits(0)
        .says("`trunk` is the default branch");
    assert_eq!(project.pushed("trunk"), before);
}

#[test]
fn a_fork_is_pushed_where_git_push_would_go() {
    let project = Sandbox::ready(RUN);
    project.sh("git clone -q --bare ../remote.git ../upstream.git
         git remote add upstream ../upstream.git
         git fetch -q upstream && git branch -qu upstream/main
         git config remote.pushDefault origin");
    project.agent("finish").run(&[]).exits(0);
    project.assert_pushed();
    assert_eq!(project.sh("git ls-remote upstream ralph/work"), "");
}

#[test]
fn a_key_anywhere_in_the_unpushed_history_holds_the_push() {
    let project = Sandbox::ready(RUN);
    project
        .write(".env", "TOKEN=1\n")
        .write("notes.txt", "mine\n");
    project.agent("work; git rm -q --cached .env; echo .env >>.gitignore; finish");
    project.run(&[]).exits(1).says(".env may hold credentials");
    project
        .ralph(&["report"])
        .says("the user's uncommitted work")
        .says("notes.txt");
    project.assert_unpushed();

    project
        .sh("git reset -q --soft main && git rm -q --cached notes.txt && git commit -qm Squashed");
    project.agent("claim").run(&[]).exits(0);
    project.assert_pushed();
}

#[test]
fn a_private_key_is_known_by_its_content_unless_the_file_had_one_before() {
    let key = format!("-----BEGIN {} KEY-----\n{}\n", "PRIVATE", "Ab1+".repeat(16));
    let project = Sandbox::ready(RUN);
    project
        .write("fixture.txt", &key)
        .sh("git add -A && git commit -qm 'A key for the tests' && git push -q origin HEAD:main");
    project.agent("echo more >>fixture.txt; sed s/Ab1/Cd2/g fixture.txt >account.json; finish");
    project.run(&[]).exits(1);
    project
        .ralph(&["accept"])
        .says("1 open objection")
        .says("account.json holds a private key");
    project.assert_unpushed();
}

#[test]
fn a_commit_that_the_agent_resets_away_is_saved_and_named() {
    let project = Sandbox::ready(RUN);
    project.write("mine.txt", "mine\n").commit();
    let mine = project.head();
    project.agent("git reset -q --hard HEAD~; finish");
    let reference = format!("refs/ralph/saved/{mine:.12}");
    project
        .run(&[])
        .exits(0)
        .says(&format!("git merge {reference}"));
    project.sh(&format!("git merge -q --no-edit {reference}"));
    assert_eq!(project.read("mine.txt"), "mine\n");
}

#[test]
fn a_rebase_drops_no_commit() {
    let project = Sandbox::ready(RUN);
    project.write("mine.txt", "mine\n").commit();
    project.colleague("main", "echo theirs >theirs.txt");
    project.agent("git pull -q --rebase origin main; finish");
    project.run(&[]).exits(0);
    assert_eq!(project.sh("git for-each-ref refs/ralph/saved"), "");
}

#[test]
fn after_a_rejected_push_the_next_command_is_one_that_works() {
    let project = Sandbox::ready(RUN);
    project.agent("if ((n == 1)); then work; else git commit -q --amend -m Other; claim; fi");
    let pull = "git pull --no-rebase origin ralph/work";
    project.run(&[]).exits(0).says(pull);
    project.sh(&format!("GIT_MERGE_AUTOEDIT=no {pull}"));
    project.agent("claim").run(&[]).exits(0);
    project.assert_pushed();
}

#[test]
fn commits_that_fail_are_noticed() {
    let project = Sandbox::ready(RUN);
    project
        .write(
            ".git/hooks/pre-commit",
            "#!/bin/sh\necho Not today\nexit 1\n",
        )
        .sh("chmod +x .git/hooks/pre-commit");
    project.agent("work").run(&["2"]).exits(3).says("Not today");
    project.assert_told(2, "Nothing was committed");
    project.ralph(&["report"]).says("nothing was committed");
}

#[test]
fn the_run_goes_on_from_what_the_remote_has() {
    let project = with_stories(json!([{ "id": "S1" }, { "id": "S2" }, { "id": "S3" }]));
    project.sh("git push -q origin HEAD:main");
    project.agent("tick; work").run(&["1"]).exits(3);
    project.colleague(WORK, "echo new >theirs.txt");
    project.run(&["1"]).exits(3).says("goes on from there");
    project.assert_pushed();

    project.sh(r#"git clone -q --depth 1 "file://$PWD/../remote.git" ../ci; cd ../ci; ralph run"#);
    project.assert_told(3, "Your story: S3");
    assert_eq!(project.calls(), 3);

    project.write("mine.txt", "").commit();
    project
        .run(&[])
        .exits(0)
        .says("have diverged")
        .says("not pushed")
        .says("rejected");
    assert_eq!(project.status()["pushed"], false);
}

#[test]
fn uncommitted_work_that_the_agent_destroys_can_be_had_back() {
    let project = Sandbox::ready(RUN);
    project.write("a.txt", "old\n").commit();
    project
        .write("a.txt", "old\nmine\n")
        .write("my notes.txt", "mine too\n");
    project.agent("git reset -q --hard; git clean -qfd; finish");
    let said = project.run(&[]).exits(0).stdout;
    let command = said.split('`').find(|part| part.starts_with("git restore"));
    project.sh(command.expect(&said));
    assert_eq!(
        project.read("a.txt") + &project.read("my notes.txt"),
        "old\nmine\nmine too\n"
    );
    assert_eq!(project.sh("git ls-remote origin 'refs/ralph/*'"), "");
}

#[test]
fn a_hooks_variables_do_not_reach_the_checks() {
    let project = Sandbox::ready(RUN);
    project
        .agent("finish")
        .sh(r#"export GIT_DIR=.git GIT_INDEX_FILE=.git/index
           ralph run 1 --check '[ -z "$GIT_DIR$GIT_INDEX_FILE" ]'"#);
    project.assert_pushed();
}

#[test]
fn a_push_that_hangs_is_ended_and_a_detached_head_is_not_pushed() {
    let project = Sandbox::ready(RUN);
    project.write(".git/hooks/pre-push", "#!/bin/sh\nsleep 300\n");
    project.sh("chmod +x .git/hooks/pre-push");
    let hung = project.agent("finish").run(&["--timeout", "8"]).exits(0);
    hung.says("not pushed").says("timed out");
    project.sh("git switch -q --detach");
    project.run(&[]).exits(0).says("HEAD is detached");
    project.assert_unpushed();
}

#[test]
fn a_huge_file_holds_the_push() {
    let project = Sandbox::ready(RUN);
    project.agent("head -c 50000001 /dev/zero >data.bin; finish");
    project.run(&["1"]).exits(3).says("data.bin is over 50 MB");
    project.assert_unpushed();
}

#[test]
fn the_users_edit_that_git_overlooks_is_saved_and_stays_theirs() {
    let project = Sandbox::ready(RUN);
    project.write("local.conf", "shared\n").commit();
    project.sh("git update-index --skip-worktree local.conf; echo mine >local.conf");
    project.agent("finish").run(&[]).exits(0);
    let saved = "git show $(git for-each-ref --format='%(refname)' refs/ralph/saved):local.conf";
    assert_eq!(project.sh(saved), "mine");
    assert_eq!(project.sh("git ls-files -v local.conf"), "S local.conf");
}

#[test]
fn an_unfinished_revert_is_seen_with_reftable_too() {
    let project = Sandbox::ready(RUN);
    // Git has had reftable since 2.46.
    let migrate = "rm -rf .git/logs; git refs migrate --ref-format=reftable && echo yes || true";
    if project.sh(migrate).is_empty() {
        return;
    }
    project.agent("work; git revert -n HEAD; git checkout HEAD -- work.txt; claim");
    project.run(&["1"]).exits(3).says("a revert is unfinished");
    project.assert_unpushed();
}

#[test]
fn a_commit_past_the_hooks_is_reported() {
    let project = Sandbox::ready(RUN);
    project.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n");
    project.sh("chmod +x .git/hooks/pre-commit");
    let command = "git add -A && git commit --no-verify -m Work";
    let call = json!({ "type": "tool_use", "name": "Bash", "input": { "command": command } });
    let event = json!({ "type": "assistant", "message": { "content": [call] } });
    project.agent(&format!("echo '{event}'; touch work.txt; {command}; claim"));
    project.run(&["1"]).exits(0);
    project.ralph(&["report"]).says("--no-verify");
}
