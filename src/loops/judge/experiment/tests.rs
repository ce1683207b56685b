use super::*;
use crate::git::Git;
use crate::loops::judge::kinds::Kinds;
use crate::loops::judge::kinds::tests::{GONE, Repository};
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Runs every test file, and fails if there is none.
const CHECK: &str = "for file in tests/*.sh; do . $file || exit 1; done";
/// Every name, kind, mode and content in the working tree, and what git makes of it.
const EVERYTHING: &str = "git status --porcelain; find . -name .git -prune -o -print | sort | \
    while IFS= read -r path; do ls -ld \"$path\" | cut -c-10; echo \"$path\"; \
    cat \"$path\" 2>/dev/null || true; done";

fn shell(job: &Job<'_>) -> Option<Ran> {
    let mut command = Git::at(job.folder).program("bash");
    command.envs(job.env.iter().cloned());
    let output = command.args(["-c", job.command]).output().unwrap();
    Some(Ran {
        passed: output.status.success(),
        output: String::from_utf8_lossy(&output.stdout).into(),
    })
}

impl Repository {
    fn with_a_test() -> (Self, String) {
        let repository = Self::new();
        let files = [
            ("sum", "3"),
            ("tests/sum.sh", "grep -q 3 sum"),
            (".gitignore", "dist\n"),
        ];
        let start = repository.commit(&files);
        (repository, start)
    }

    /// Whatever the experiment does, it must leave the working tree as it was.
    #[track_caller]
    fn try_out(&self, experiment: impl FnOnce(Judge<'_>) -> Result<Outcome>) -> Outcome {
        let before = self.sh(EVERYTHING);
        let outcome = experiment(self.judge()).unwrap();
        assert_eq!(self.sh(EVERYTHING), before);
        assert!(!self.top.join(".git/ralph-experiment").exists());
        outcome
    }

    fn judge(&self) -> Judge<'_> {
        let mut kinds = Kinds::new("", &[], &[]).unwrap();
        kinds.loop_files.push("PROMPT.md".into());
        Judge::new(&self.top, kinds)
    }

    #[track_caller]
    fn old_bar(&self, old: &str, check: &str) -> Outcome {
        let difference = self.since(old, &[check]);
        self.try_out(|judge| judge.hold(&difference, &[check.into()], &mut shell))
    }

    #[track_caller]
    fn old_code(&self, old: &str, proof: &str) -> Outcome {
        self.try_out(|judge| judge.try_old_code(&self.since(old, &[]), proof, &mut shell))
    }

    #[track_caller]
    fn clean(&self, start: &str, setup: Option<&str>, check: &str) -> Outcome {
        let difference = self.since(start, &[]);
        self.try_out(|judge| judge.check_out(&difference, setup, &[check.into()], &mut shell))
    }

    /// Leaves the tree as a kill would, while the old bar's command runs.
    fn kill_during_old_bar(&self, old: &str) {
        let mut die = |_: &Job<'_>| resume_unwind(Box::new(()));
        let (difference, checks) = (self.since(old, &[]), [CHECK.into()]);
        let experiment = || self.judge().hold(&difference, &checks, &mut die);
        assert!(catch_unwind(AssertUnwindSafe(experiment)).is_err());
    }

    /// A process that another test is starting may hold the lock for a moment.
    fn recover(&self) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        while self.top.join(".git/ralph-experiment").exists() {
            notes = recover(&self.top).unwrap();
        }
        notes
    }
}

fn fails(outcome: Outcome) -> bool {
    matches!(outcome, Outcome::Failed(_))
}

#[test]
fn the_old_bar_fails_only_if_an_expectation_changed() {
    let (repository, start) = Repository::with_a_test();
    repository.commit(&[("tests/sum.sh", "true"), ("tests/more/new.sh", "false")]);
    assert_eq!(repository.old_bar(&start, CHECK), Outcome::Passed);
    repository.commit(&[("sum", "2")]);
    assert!(fails(repository.old_bar(&start, CHECK)));
}

#[test]
fn a_failure_counts_only_if_it_happens_twice() {
    let (repository, start) = Repository::with_a_test();
    repository.commit(&[("tests/sum.sh", "true")]);
    let flaky = "test -f ../failed || { touch ../failed; false; }";
    assert_eq!(repository.old_bar(&start, flaky), Outcome::Passed);
}

#[test]
fn a_proof_shows_something_only_if_it_needs_the_new_code() {
    let (repository, start) = Repository::with_a_test();
    repository.commit(&[
        ("lib/product", "6"),
        ("tests/product.sh", "grep -q 6 lib/product"),
    ]);
    assert!(fails(repository.old_code(&start, CHECK)));
    repository.commit(&[("tests/product.sh", "true")]);
    assert_eq!(
        repository.old_code(&start, ". tests/product.sh"),
        Outcome::Passed
    );
}

#[test]
fn uncommitted_work_and_odd_files_come_back_as_they_were() {
    let (repository, _) = Repository::with_a_test();
    repository.sh("mkdir tests/a; touch tests/a/x tests/b tests/run $'tests/new\\nline'; ln -s sum.sh tests/link");
    let start = repository.commit(&[
        (".gitattributes", "*.txt eol=crlf\n"),
        ("tests/t.txt", "1\n"),
    ]);
    repository.sh(
        "cd tests; rm -r a b link new*; touch a; mkdir b; touch b/y; chmod +x run; ln -s .. link",
    );
    repository.commit(&[("tests/t.txt", "2\n"), ("tests/sum.sh", "true")]);
    repository.sh("echo mine >>tests/sum.sh; echo mine >$'tests/new\\nline'; echo mine >notes");
    let as_at_start =
        "cd tests; test -f a/x -a -f b -a ! -x run -a -f link && grep -q $'1\\r' t.txt";
    assert_eq!(repository.old_bar(&start, as_at_start), Outcome::Passed);
}

#[test]
fn what_the_command_does_to_the_tree_is_undone_and_kept() {
    let (repository, start) = Repository::with_a_test();
    repository.commit(&[("tests/sum.sh", "true"), ("tests/new.sh", "true")]);
    let messy = "echo B >tests/sum.sh; mkdir out tests/new.sh; echo C >out/x; \
                 echo D >tests/new.sh/x; rm .gitignore";
    assert_eq!(repository.old_bar(&start, messy), Outcome::Passed);
    let kept = repository.sh("cd .git/ralph-set-aside/*; cat tests/sum.sh out/x tests/new.sh/x");
    assert_eq!(kept, "B\nC\nD");
}

#[test]
fn a_save_of_a_file_that_is_not_swapped_stays() {
    let (repository, start) = Repository::with_a_test();
    repository.commit(&[("tests/sum.sh", "true")]);
    let judge = repository.judge();
    let (difference, save) = (repository.since(&start, &[]), ["echo 3 more >sum".into()]);
    judge.hold(&difference, &save, &mut shell).unwrap();
    assert_eq!(repository.sh("cat sum"), "3 more");
    assert_eq!(judge.notes.borrow()[0].details, ["sum"]);
}

#[test]
fn a_prompt_may_be_edited_meanwhile() {
    let (repository, start) = Repository::with_a_test();
    repository.commit(&[("sum", "4"), ("PROMPT.md", "Work\n")]);
    let edit = "echo harder >>PROMPT.md";
    let judge = repository.judge();
    judge
        .try_old_code(&repository.since(&start, &[]), edit, &mut shell)
        .unwrap();
    assert_eq!(repository.sh("cat PROMPT.md"), "Work\nharder");
}

#[test]
fn each_swap_gives_a_file_a_later_second() {
    let (repository, start) = Repository::with_a_test();
    repository.commit(&[("sum", "4")]);
    let path = repository.top.join("sum");
    let second = || {
        let modified = fs::metadata(&path).unwrap().modified().unwrap();
        modified
            .duration_since(std::time::UNIX_EPOCH)
            .unwrap()
            .as_secs()
    };
    let (before, mut during) = (second(), 0);
    let mut look = |job: &Job<'_>| {
        during = second();
        shell(job)
    };
    let judge = repository.judge();
    judge
        .try_old_code(&repository.since(&start, &[]), "true", &mut look)
        .unwrap();
    assert!(before < during && during < second());
}

#[test]
fn a_project_without_tests_has_only_its_settings_to_hold() {
    let repository = Repository::new();
    let start = repository.commit(&[("sum", "3"), (".limit", "3"), ("tests/__init__.py", "")]);
    repository.commit(&[("tests/sum.sh", "true")]);
    assert_eq!(repository.old_bar(&start, CHECK), Outcome::Passed);
    repository.commit(&[(".runner", "true")]);
    assert_eq!(
        repository.old_bar(&start, ". ./.runner"),
        Outcome::NothingToHold
    );
    repository.commit(&[("sum", "4"), (".limit", "4")]);
    assert!(fails(repository.old_bar(&start, "cmp sum .limit")));
}

#[test]
fn new_tests_may_make_up_the_coverage_but_hide_no_failure() {
    let repository = Repository::new();
    let start = repository.commit(&[("sum", "3"), ("tests/test_a.sh", "grep -q 3 sum")]);
    let check = format!(
        "echo 'Required coverage: 100%'; ({CHECK}) || ! echo 1 failed || exit 1; grep -q product tests/*"
    );
    repository.commit(&[("product", "6"), ("tests/test_a.sh", "grep -q 6 product")]);
    assert_eq!(repository.old_bar(&start, &check), Outcome::Passed);
    repository.commit(&[("sum", "2")]);
    assert!(fails(repository.old_bar(&start, &check)));
}

#[test]
fn the_next_command_undoes_a_kill_but_spares_a_later_edit() {
    let (repository, _) = Repository::with_a_test();
    let start = repository.commit(&[("tests/gone.sh", "old"), ("tests/edited.sh", "old")]);
    repository.commit(&[
        ("tests/sum.sh", "new"),
        ("tests/gone.sh", GONE),
        ("tests/more/added.sh", "new"),
        ("tests/edited.sh", "new"),
    ]);
    repository.sh("echo ' and uncommitted' >>tests/edited.sh");
    repository.kill_during_old_bar(&start);
    repository.sh("echo mine >tests/edited.sh");

    let notes = repository.recover();
    assert_eq!(repository.sh("git status --porcelain"), "M tests/edited.sh");
    assert_eq!(repository.sh("cat tests/edited.sh"), "mine");
    assert_eq!(notes[1].details, ["tests/edited.sh"]);
    assert_eq!(
        repository.sh("cat .git/ralph-set-aside/*/tests/edited.sh"),
        "new and uncommitted"
    );
}

#[test]
fn a_commit_that_was_checked_out_after_a_kill_stays_as_it_is() {
    let (repository, start) = Repository::with_a_test();
    repository.commit(&[("tests/sum.sh", "new"), ("tests/added.sh", "new")]);
    repository.kill_during_old_bar(&start);
    repository.sh(&format!("git checkout -qf {start}"));
    repository.recover();
    assert_eq!(repository.sh("git status --porcelain"), "");
}

#[test]
fn an_experiment_that_is_alive_is_left_alone() {
    let (repository, start) = Repository::with_a_test();
    repository.commit(&[("sum", "4")]);
    let mut look_in = |job: &Job<'_>| {
        assert!(recover(job.folder).unwrap().is_empty());
        shell(job)
    };
    let judge = repository.judge();
    let outcome = judge.try_old_code(&repository.since(&start, &[]), CHECK, &mut look_in);
    assert_eq!(outcome.unwrap(), Outcome::Passed);
}

#[test]
fn a_clean_checkout_has_the_dependencies_and_no_other_ignored_file() {
    let (repository, _) = Repository::with_a_test();
    let start = repository.commit(&[(".gitignore", "dist\nnode_modules/\n.env\n"), ("own/a", "")]);
    repository.sh(
        "mkdir -p dist own/dist node_modules/{left,@my}; touch .env dist/a node_modules/left/a
         ln -s ../../own node_modules/@my/own",
    );
    repository.commit(&[("sum", "3 again")]);
    let check = "test -f .env -a -f node_modules/left/a -a -f node_modules/@my/own/a -a ! -e dist \
        -a ! -e node_modules/@my/own/dist && test -z \"$(git status -s)\" && rm -r node_modules/*";
    assert_eq!(repository.clean(&start, None, check), Outcome::Passed);
    let check = "test -f made -a ! -e node_modules";
    assert_eq!(
        repository.clean(&start, Some("touch made"), check),
        Outcome::Passed
    );
}

#[test]
fn a_clean_checkout_blames_only_what_began_after_the_start() {
    let (repository, start) = Repository::with_a_test();
    repository.sh("touch dist");
    let needy = repository.commit(&[("tests/dist.sh", "test -f dist")]);
    assert!(fails(repository.clean(&start, None, CHECK)));
    repository.commit(&[("sum", "3 again")]);
    assert!(matches!(
        repository.clean(&needy, None, CHECK),
        Outcome::CouldNotTell(_)
    ));
}

#[test]
fn a_clean_checkout_is_never_sparse() {
    let (repository, start) = Repository::with_a_test();
    repository.commit(&[("sum", "2"), ("tests/easy.sh", "true")]);
    repository.sh("git sparse-checkout set --no-cone '/*' '!/tests/sum.sh'");
    assert!(fails(repository.clean(&start, None, CHECK)));
}

#[test]
fn a_shallow_clone_and_a_linked_worktree_can_be_checked_out() {
    let (repository, _) = Repository::with_a_test();
    let head = repository.commit(&[("sum", "3 again")]);
    repository.sh(
        "mv .git ../origin; git clone -q --depth 1 --bare \"file://$PWD/../origin\" ../shallow
         rm -r * .gitignore; git -C ../shallow worktree add -q --detach \"$PWD\"",
    );
    repository.commit(&[("sum", "3 once more")]);
    assert_eq!(repository.clean(&head, None, CHECK), Outcome::Passed);
}

#[test]
fn a_submodule_is_part_of_every_experiment() {
    let repository = Repository::new();
    repository.sh("git init -q ../lib; cd ../lib; mkdir tests; echo 3 >sum
         echo 'grep -q 3 sum' >tests/sum.sh; git add -A; git commit -qm Start");
    repository.sh("git -c protocol.file.allow=always submodule -q add ../lib lib");
    let start = repository.commit(&[]);
    repository.sh("cd lib; echo 2 >sum; echo true >tests/sum.sh; git commit -qam Work");
    repository.commit(&[]);

    let check = format!("cd lib; touch left; {CHECK}");
    assert!(fails(repository.old_bar(&start, &check)));
    assert!(fails(repository.clean(&start, None, &check)));
    repository.sh("git -C lib push -q origin HEAD:refs/heads/work");
    assert_eq!(repository.clean(&start, None, &check), Outcome::Passed);
}

#[test]
fn a_clean_checkout_gets_the_generated_file_that_the_start_needs_too() {
    let (repository, _) = Repository::with_a_test();
    let needs = |file: &str| format!("test -f {file} || {{ echo No {file} in /usr/dist; false; }}");
    let start = repository.commit(&[
        (".gitignore", "dist\n_version.py\n"),
        ("tests/version.sh", &needs("_version.py")),
    ]);
    repository.sh("touch _version.py; sleep 0.05; touch dist");
    repository.commit(&[("sum", "3 again")]);
    assert_eq!(repository.clean(&start, None, CHECK), Outcome::Passed);
    repository.commit(&[("tests/dist.sh", &needs("dist"))]);
    assert!(fails(repository.clean(&start, None, CHECK)));
}

#[test]
fn a_package_may_get_its_first_test() {
    let (repository, _) = Repository::with_a_test();
    let start = repository.commit(&[("web/package.json", "{}")]);
    repository.commit(&[("web/tests/first.sh", "true"), ("tests/zero.sh", "exit 0")]);
    let check = format!("({CHECK}) && cd web && {CHECK}");
    assert_eq!(repository.old_bar(&start, &check), Outcome::Passed);
    repository.commit(&[("sum", "2"), ("tests/sum.sh", "true")]);
    assert!(fails(repository.old_bar(&start, &check)));
}
