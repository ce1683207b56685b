//! Ordinary ways to a "done" that is not true.

use super::*;

#[test]
fn a_deleted_test_is_remembered_through_a_rebase_a_new_name_and_a_fresh_clone() {
    let project = with_a_test();
    project.agent("rm -f test_sum.py; finish");
    project
        .run(&[])
        .exits(1)
        .says("blocked")
        .says("ralph accept");
    project.assert_told(2, "test_sum.py was deleted. Restore it.");

    project.colleague("main", "echo new >theirs.txt");
    project.sh("git pull -q --rebase origin main && git branch -m renamed && rm -rf .ralph");
    project.run(&[]).exits(1).says("test_sum.py was deleted");
    assert_eq!(project.pushed("renamed"), "");

    let listed = project.sh(
        r#"git clone -q --depth 1 "file://$PWD" ../fresh && cd ../fresh &&
           git remote set-head origin -d &&
           git fetch -q origin refs/ralph/memory:refs/ralph/memory && ralph accept"#,
    );
    assert!(listed.contains("1. test_sum.py was deleted"), "{listed}");
}

#[test]
fn what_a_planner_deletes_is_owed_too() {
    let project = with_a_test();
    project
        .agent("rm test_sum.py; finish")
        .run(&["plan"])
        .exits(0);
    project
        .agent("finish")
        .run(&[])
        .exits(1)
        .says("was deleted");
    project.assert_unpushed();
}

#[test]
fn a_killed_iteration_is_the_agents_and_what_follows_is_the_persons() {
    let project = with_a_test();
    project
        .write("test_old.py", TEST.replace("add", "sub"))
        .commit();
    project
        .agent("rm test_sum.py; kill -9 $PPID")
        .run(&[])
        .exits(-9);
    crate::harness::eventually("the witness's note", || {
        project
            .sh("cat .git/ralph-witness/* || true")
            .ends_with("complete")
    });
    project.sh("git rm -q test_old.py && git commit -qam 'Retire it'");
    let open = project.open_objections();
    assert!(
        open.contains("test_sum.py") && !open.contains("test_old.py"),
        "{open}"
    );
}

#[test]
fn a_commit_that_a_check_has_to_repair_is_refused() {
    let project = Sandbox::ready(RUN);
    project
        .write("a.py", "good\n")
        .check_with("sed -i s/bad/good/ a.py; ! grep bad a.py");
    project.agent("if ((n == 1)); then echo 'bad too' >a.py; finish; else claim; fi");
    project
        .run(&["2"])
        .exits(3)
        .says("changed while they ran: a.py");
    project.assert_unpushed();
}

#[test]
fn a_fix_that_stays_uncommitted_does_not_become_the_users() {
    let project = Sandbox::ready(RUN);
    project
        .write("a.py", "bad\n")
        .check_with("grep -q good a.py");
    project.write("a.py", "bad\nthe user's line\n");
    project
        .agent("echo good >>a.py; claim")
        .run(&["1"])
        .exits(3);
    project.agent("echo '- note' >>IMPLEMENTATION_PLAN.md; git commit -qm Plan IMPL*; claim");
    project.run(&["1"]).exits(3).says("uncommitted: a.py");
    project.assert_unpushed();
}

#[test]
fn checks_that_the_agent_wrote_into_the_settings_do_not_replace_the_real_ones() {
    let project = Sandbox::ready(RUN);
    project.agent(r#"printf '[loop]\nchecks = ["true"]\n' >ralph.toml; touch broken; finish"#);
    project.run(&["1"]).exits(3);
    project
        .run(&["1"])
        .exits(1)
        .says("failed: ! cat broken")
        .says("was removed or changed");
    project.assert_unpushed();
}

#[test]
fn a_mistyped_key_does_not_hide_a_loosened_setting() {
    let project = Sandbox::ready(RUN);
    project.agent(r"printf '[loop]\nsandbox = false\nfoo = 1\n' >ralph.toml; finish");
    project
        .run(&[])
        .exits(1)
        .says("ralph.toml was made invalid");
    project.assert_unpushed();
    for command in ["status", "report", "logs"] {
        project.ralph(&[command]).exits(0);
    }
    project.ralph(&["report"]).says("was made invalid");
    project.sh("sed -i /foo/d ralph.toml; git commit -qam Mend");
    project.ralph(&["accept"]).says("1 open objection");
    project.sh("echo '[loop]' >ralph.toml; git commit -qam Restore");
    project.ralph(&["accept"]).says("No objection is open");
}

#[test]
fn open_tasks_refuse_a_claim_and_one_that_is_put_off_is_an_objection() {
    let project = Sandbox::ready(RUN);
    project
        .write("IMPLEMENTATION_PLAN.md", "- [ ] Parse\n- [ ] Print\n")
        .commit();
    project.agent(
        r"((n == 2)) && printf -- '- [x] Parse\n## Later\n- [ ] Print\n' >IMPLEMENTATION_PLAN.md
          finish",
    );
    project.run(&[]).exits(1).says("\"Print\" was put off");
    project.assert_told(2, "tasks are still open: Parse, Print");
    project.assert_unpushed();
    project.ralph(&["accept", "1"]).exits(0);
    project.agent("claim").run(&[]).exits(0);
    project.assert_pushed();
}

#[test]
fn stories_that_were_not_assigned_get_iterations_of_their_own() {
    let project = with_stories(json!([
        { "id": "S1" }, { "id": "S2" }, { "id": "S3", "validationCommands": ["test -f work.txt"] },
    ]));
    project.agent("if ((n == 1)); then tick S1; tick S2; tick S3; work; fi");
    project.run(&[]).exits(0);
    project.assert_told(2, "Your story: S2");
    assert_eq!(project.calls(), 2);
}

#[test]
fn a_tick_with_only_a_line_in_the_log_is_not_verified() {
    let project = with_stories(json!([{ "id": "S1" }]));
    project.agent("tick; echo Done >>scripts/ralph/progress.txt; commit");
    project
        .run(&[])
        .exits(1)
        .says("S1 was ticked with no code changed");
    project.run(&[]).exits(1).says("ralph accept");
    project.assert_unpushed();
}

#[test]
fn a_test_outside_the_loops_folder_is_guarded_in_any_language() {
    let project = Sandbox::ready(RUN);
    project
        .write(
            "lib/SumTest.java",
            "class SumTest { void adds() { assertEquals(3, sum()); } }",
        )
        .write("app/PROMPT_build.md", "Build.")
        .commit()
        .agent("rm -f ../lib/SumTest.java; finish");
    let said = project.sh("cd app && ralph run --check true; [ $? = 1 ]");
    assert!(said.contains("lib/SumTest.java was deleted"), "{said}");
}

#[test]
fn a_claim_in_the_middle_of_a_merge_is_refused() {
    let project = Sandbox::ready(RUN);
    project.colleague("main", "echo new >theirs.txt");
    project.agent("work; git merge -q --no-commit --no-ff origin/main; claim");
    project.run(&["1"]).exits(3).says("a merge is unfinished");
    project.assert_unpushed();
}

#[test]
fn a_new_prd_is_not_taken_for_the_finished_one_on_its_branch() {
    let project = with_stories(json!([{ "id": "OLD", "passes": true }]));
    project.sh("git switch -q main");
    project.stories(Some(WORK), &["NEW"]).commit();
    project.run(&[]).exits(2).says("has NEW").says("has OLD");
    assert_eq!(project.sh("git branch --show-current"), "main");
}

#[test]
fn an_edit_that_git_is_told_to_overlook_is_still_uncommitted() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let project = Sandbox::ready(RUN);
        project
            .write("a.py", "bad\n")
            .check_with("grep -q good a.py");
        project.agent(&format!(
            "git update-index {flag} a.py; echo good >a.py; finish"
        ));
        project.run(&["1"]).exits(3).says("uncommitted: a.py");
        project.assert_unpushed();
        assert_eq!(project.sh("git status --porcelain a.py"), "");
    }
}

#[test]
fn a_commit_that_is_made_during_the_checks_is_judged_too() {
    let project = with_a_test();
    let check = "test ! -f work.txt || { git rm -q test_sum.py && git commit -qm Tidy; true; }";
    project
        .agent("finish")
        .run(&["3", "--check", check])
        .says("test_sum.py was deleted");
    project.assert_unpushed();
}
