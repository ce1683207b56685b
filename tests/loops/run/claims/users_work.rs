//! The user's own work is saved before anything runs, and reaches no remote.

use super::*;

/// Makes work of every kind that git could not give back. Each piece has the word MINE.
const WORK_OF_EVERY_KIND: &str = r#"
git init -q ../lib && (cd ../lib && echo old >lib.txt && git add -A && git commit -qm Lib)
git -c protocol.file.allow=always submodule add -q ../lib lib
printf 'data/\n*.db\n' >>.gitignore; echo old >a.txt; echo old >b.txt
git add -A && git commit -qm Start && git push -q origin HEAD:main
git switch -qc idea && echo MINE idea >idea.txt && git add -A && git commit -qm Idea && git switch -q -
echo MINE stashed >>b.txt && git stash -q
echo MINE edit >>a.txt; echo MINE inner >>lib/lib.txt; echo MINE new >'my notes.txt'
mkdir data; echo MINE ignored survey >data/survey.csv; printf 'MINE\0' >shop.db; printf 'MINE\r\n' >dos.txt
"#;
const FILES: &str = "a.txt lib/lib.txt 'my notes.txt' data/survey.csv shop.db dos.txt";
const DESTRUCTION: [&str; 16] = [
    "git clean -qfdx",
    "git reset -q --hard",
    "git stash clear",
    "git stash pop -q",
    "cp data/survey.csv sample.csv",
    "git stash -qu; git stash drop -q",
    "git branch -qD idea",
    "git -C lib checkout -q .",
    "git submodule deinit -qf lib",
    "rm -rf data",
    "rm -f ./*.txt",
    "echo other >shop.db; echo other >'my notes.txt'",
    "mv 'my notes.txt' moved.txt; commit",
    "git add -Af; git commit -qm Everything",
    "git reflog expire --expire=now --all; git gc -q --prune=now",
    "kill -9 $PPID; exit",
];

impl Sandbox {
    /// Runs each command that the output offers.
    pub(super) fn restore_all(&self, said: &str) {
        let mut commands = Vec::new();
        for line in said.lines().filter(|line| line.starts_with("note:")) {
            commands.extend(
                line.split_once(" back with `")
                    .map(|(_, rest)| rest.trim_end_matches('`')),
            );
        }
        for command in commands.into_iter().rev() {
            self.sh(command);
        }
    }
}

#[test]
fn every_byte_can_be_had_back_and_none_is_pushed_whatever_the_agent_runs() {
    let seeds = std::env::var("RALPH_SEEDS").unwrap_or("0..4".into());
    let (first, end) = seeds.split_once("..").expect("a range such as 0..50");
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let mut random = fastrand::Rng::with_seed(seed);
        let project = Sandbox::ready(RUN);
        project.sh(WORK_OF_EVERY_KIND);
        project.sh("echo MINE staged >gone.txt; git add gone.txt; rm gone.txt");
        let state = format!("cksum {FILES}; git rev-parse idea stash :gone.txt");
        let before = project.sh(&state);

        let steps: Vec<&str> = (0..5)
            .map(|_| random.choice(DESTRUCTION).unwrap())
            .collect();
        let (first, second) = (steps[..3].join("\n"), steps[3..].join("\n"));
        project.agent(&format!(
            "case $n in 1) {first}\n;; 2) {second}\n;; esac; work"
        ));
        let outcome = project.run(&["2"]);
        let mut said = outcome.stdout;
        if outcome.code < 0 {
            said += &project.agent("").run(&["1"]).stdout;
        }

        let story = format!("seed {seed}: {steps:#?}\n{said}");
        let leaks = "git -C ../remote.git log --all --patch --text | grep MINE || true";
        assert_eq!(project.sh(leaks), "", "{story}");
        project.restore_all(&said);
        assert_eq!(project.sh(&format!("{state} || true")), before, "{story}");
    }
}

#[test]
fn each_kind_of_work_is_restored_by_the_command_that_is_printed() {
    let project = Sandbox::ready(RUN);
    project.sh(WORK_OF_EVERY_KIND);
    project.sh(
        "head -c 60000000 /dev/zero >video.bin; git config core.safecrlf true
                git config core.autocrlf input",
    );
    let state = format!("cksum {FILES} video.bin; git rev-parse idea stash");
    let before = project.sh(&state);
    project.agent(
        "git clean -qfdx; git reset -q --hard; git -C lib checkout -q .; git stash clear
         git branch -qD idea; git reflog expire --expire=now --all; git gc -q --prune=now; finish",
    );
    project.restore_all(&project.run(&["1"]).exits(0).stdout);
    assert_eq!(project.sh(&state), before);
    let in_git = "git cat-file --batch-all-objects --batch | grep -ac 'MINE ignored' || true";
    assert_eq!(project.sh(in_git), "0");
}

/// Each leaves a version in the index that the working tree lacks.
const STAGED_ONLY: [&str; 3] = [
    "echo MINE first >>a.txt; git add a.txt; echo MINE second >a.txt",
    "echo MINE undone >>a.txt; git add a.txt; echo old >a.txt",
    "echo MINE gone >'b [1].txt'; git add 'b [1].txt'; rm 'b [1].txt'",
];

fn with_work_on_a_committed_file(work: &str) -> Sandbox {
    let project = Sandbox::ready(RUN);
    project.write("a.txt", "old\n").commit();
    project.sh(work);
    project
}

fn assert_held_as_the_users_work(project: &Sandbox) {
    project
        .run(&["1"])
        .exits(3)
        .says("a commit holds the user's uncommitted work");
    project.assert_unpushed();
}

#[test]
fn a_version_that_only_the_index_has_is_restored_by_the_command_that_is_printed() {
    let destruction = "git reset -q; git reflog expire --expire=now --all; git gc -q --prune=now";
    for work in STAGED_ONLY {
        for ending in ["", "kill -9 $PPID"] {
            let project = with_work_on_a_committed_file(work);
            let state = "git diff --cached; cat a.txt";
            let before = project.sh(state);
            project.agent(&format!("{destruction}; {ending}"));
            let mut said = project.run(&["1"]).stdout;
            said += &project.agent("").run(&["1"]).stdout;
            assert_ne!(project.sh(state), before);
            let is_named = |line: &&str| line.starts_with("note:") && line.contains("had staged");
            assert_eq!(said.lines().filter(is_named).count(), 1, "{said}");
            project.restore_all(&said);
            assert_eq!(project.sh(state), before, "{work}\n{said}");
        }
    }
}

#[test]
fn a_staged_version_is_saved_on_a_branch_that_has_no_commit() {
    let project = Sandbox::ready(RUN);
    project.sh("git update-ref -d HEAD; echo staged >gone.txt; git add gone.txt; rm gone.txt");
    project.agent("git rm -q --cached gone.txt");
    project.restore_all(&project.run(&["1"]).stdout);
    assert_eq!(project.sh("git show :gone.txt"), "staged");
}

#[test]
fn a_version_that_only_the_index_has_is_not_pushed_by_a_plain_commit() {
    for work in STAGED_ONLY {
        let project = with_work_on_a_committed_file(work);
        project.agent("echo 1 >work.txt; git add work.txt; git commit -qm Work; claim");
        assert_held_as_the_users_work(&project);
    }
}

#[test]
fn a_version_that_stays_in_the_index_holds_nothing_up() {
    for work in STAGED_ONLY {
        let project = with_work_on_a_committed_file(work);
        project.agent("echo 1 >work.txt; git add work.txt; git commit -qm Work work.txt; claim");
        let outcome = project.run(&["1"]).exits(0);
        assert!(!outcome.stdout.contains("staged"), "{}", outcome.stdout);
        project.assert_pushed();
    }
}

#[test]
fn a_run_that_destroys_nothing_leaves_no_copy() {
    let project = Sandbox::ready(RUN);
    project.sh(WORK_OF_EVERY_KIND);
    project.agent("echo 1 >work.txt; git add work.txt; git commit -qm Work; claim");
    project.run(&["1"]).exits(0);
    project.assert_pushed();
    assert_eq!(
        project.sh("find ~/.local/state/ralph-book -type f; git for-each-ref refs/ralph/held"),
        ""
    );
}

#[test]
fn work_is_saved_before_a_check_can_edit_it() {
    let project = Sandbox::ready(RUN);
    project
        .check_with("echo fixed >draft.py")
        .write("draft.py", "mine\n");
    project.restore_all(&project.run(&["1"]).says("a check destroyed").stdout);
    assert_eq!(project.read("draft.py"), "mine\n");
}

#[test]
fn a_file_outside_a_sparse_cone_is_saved() {
    let project = Sandbox::ready(RUN);
    project.sh("git sparse-checkout set specs .ralph; mkdir other; echo mine >other/a.txt");
    project.restore_all(&project.agent("rm -r other").run(&["1"]).stdout);
    assert_eq!(project.read("other/a.txt"), "mine\n");
}

#[test]
fn no_agent_starts_if_saving_fails() {
    let project = Sandbox::ready(RUN);
    project
        .write("notes.txt", "mine\n")
        .write(".git/ralph-saved", "in the way");
    project.run(&[]).exits(2).says("could not be saved");
    assert_eq!(project.calls(), 0);
}

#[test]
fn a_commit_with_the_users_files_waits_for_them_but_the_loops_own_are_exempt() {
    let project = Sandbox::ready(RUN);
    project.write("specs/cart.md", "# Cart\n").agent("finish");
    project.run(&["1"]).exits(0);
    let pushed = project.head();

    project
        .write("customers.csv", "Ada\n")
        .agent("echo Bob >>customers.csv; finish");
    project
        .run(&[])
        .exits(1)
        .says("uncommitted work: customers.csv");
    assert_eq!(project.pushed(WORK), pushed);
    project
        .ralph(&["accept", "--all"])
        .says("No objection is open");
    project.run(&["1"]).exits(0);
    project.assert_pushed();
}

#[test]
fn the_agent_can_take_the_users_file_out_again() {
    let project = Sandbox::ready(RUN);
    project.write("customers.csv", "Ada\n").agent(
        "if ((n == 1)); then work
         else git rm -q --cached customers.csv; git commit -q --amend --no-edit; fi; claim",
    );
    project.run(&["2"]).exits(0);
    project.assert_pushed();
    assert_eq!(project.sh("git status --porcelain"), "?? customers.csv");
}

#[test]
fn a_push_goes_where_git_push_would_send_it() {
    let project = Sandbox::ready(RUN);
    project.sh("git push -qu origin HEAD:team/feature; git config push.default upstream");
    project.agent("finish").run(&["1"]).exits(0);
    assert_eq!(project.pushed("team/feature"), project.head());
    project.assert_unpushed();
    let upstream = project.sh("git config branch.ralph/work.merge");
    assert_eq!(upstream, "refs/heads/team/feature");

    project.sh("git branch -qu origin/main");
    project
        .run(&["1"])
        .exits(0)
        .says("`main` is the default branch");
}

#[test]
fn the_repository_that_pushes_go_to_is_asked_for_its_default_branch() {
    let project = Sandbox::ready(RUN);
    project.sh("git clone -q --bare . ../other.git; git config remote.origin.pushurl ../other.git");
    project
        .agent("finish")
        .run(&["1"])
        .exits(0)
        .says("`ralph/work` is the default branch");
}

#[test]
fn a_popped_stash_or_a_copy_of_an_ignored_file_is_the_users_too() {
    for (leak, path) in [
        ("git stash pop -q", "b.txt"),
        ("cp data/survey.csv sample.csv", "sample.csv"),
    ] {
        let project = Sandbox::ready(RUN);
        project.sh(WORK_OF_EVERY_KIND);
        project.agent(&format!(
            "{leak}; git add {path}; git commit -qm Work; claim"
        ));
        project
            .run(&["1"])
            .exits(3)
            .says(&format!("uncommitted work: {path}"));
        project.assert_unpushed();
    }
}

#[test]
fn the_users_text_is_known_after_it_is_moved_or_reformatted() {
    for leak in [
        "sed 's/.$//' rows.csv >fixture.csv; git add fixture.csv",
        "mv rows.csv data.csv; echo 11,Ada >>data.csv; git add data.csv",
        "git mv rates.py prices.py; echo 'z = 3' >>prices.py; git add prices.py",
        r#"sed -i "s/'/\"/g; s/,/,\n/" rates.py; git add rates.py"#,
    ] {
        let project = Sandbox::ready(RUN);
        project.write("rates.py", "x = 1\n").commit();
        project.sh(r#"echo "rates={'Acme':12,'Bolt':9}" >>rates.py
            for n in {1..10}; do printf "$n,Customer $n\r\n"; done >rows.csv"#);
        project.agent(&format!("{leak}; git commit -qm Work; claim"));
        assert_held_as_the_users_work(&project);
    }
}

#[test]
fn a_branch_that_no_remote_has_is_not_pushed_by_a_merge() {
    let project = Sandbox::ready(RUN);
    project.sh("git switch -qc idea; echo mine >idea.txt; git add -A; git commit -qm Idea; git switch -q -");
    project.agent("git merge -q idea; finish");
    project
        .run(&["1"])
        .exits(3)
        .says("merged 1 commit of the user's");
    project.assert_unpushed();
}

#[test]
fn an_objection_keeps_its_number_when_another_is_accepted() {
    let project = Sandbox::ready(RUN);
    project.sh("for name in a b c; do echo $name >$name.txt; done");
    project.agent("finish").run(&["1"]);
    for (number, name) in [("1", "a.txt"), ("2", "b.txt")] {
        let accepted = format!("Accepted: a commit holds the user's uncommitted work: {name}");
        project
            .ralph(&["accept", number])
            .says(&accepted)
            .says("3. a commit");
    }
    project.ralph(&["accept", "1"]).exits(2);
}

#[test]
fn a_file_is_restored_in_the_place_of_a_link_or_a_folder() {
    let project = Sandbox::ready(RUN);
    project
        .write(".gitignore", "*.db\n")
        .write("sample.txt", "public\n")
        .commit();
    project.write("a.db", "mine\n").write("b.db", "mine too\n");
    project.agent("ln -sf sample.txt a.db; rm b.db; mkdir b.db; touch b.db/x");
    project.restore_all(&project.run(&["1"]).stdout);
    assert_eq!(
        project.sh("cat a.db b.db sample.txt"),
        "mine\nmine too\npublic"
    );
}

#[test]
fn a_repository_that_the_agent_made_anew_is_not_pushed_by_the_next_run() {
    let project = Sandbox::ready(RUN);
    project
        .write("notes.txt", "mine\n")
        .agent("rm -rf .git; git init -qb ralph/work; git remote add origin ../remote.git; finish");
    project
        .run(&["1"])
        .exits(1)
        .says("the repository was destroyed");
    project
        .agent("finish")
        .run(&["1"])
        .exits(1)
        .says("the repository was replaced");
    project.assert_unpushed();
}

#[test]
fn work_outlasts_the_repository_itself() {
    let project = Sandbox::ready(RUN);
    project.write(".gitignore", "data/\n").commit();
    let unpushed = project.head();
    project
        .write("notes.txt", "mine\n")
        .write("data/build/plan.txt", "by hand\n");
    project.sh("echo staged >gone.txt; git add gone.txt; rm gone.txt");
    let said = project
        .agent("rm -rf .git notes.txt data; git init -q; work")
        .run(&["1"])
        .stdout;
    project.sh("git fetch -q ../remote.git main:old-main");
    project.restore_all(&said);
    assert_eq!(
        project.sh("cat notes.txt data/build/plan.txt; git show :gone.txt"),
        "mine\nby hand\nstaged"
    );
    assert_eq!(
        project.sh("git rev-parse refs/ralph/saved/lost/heads/ralph/work"),
        unpushed
    );
}

#[test]
fn a_deleted_tag_comes_back_with_its_message() {
    let project = Sandbox::ready(RUN);
    project.sh("git tag -am 'The first' v1");
    project.restore_all(&project.agent("git tag -d v1").run(&["1"]).stdout);
    assert!(project.sh("git tag -n").contains("The first"));
}
