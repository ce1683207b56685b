//! `ralph verify`: the judge without a loop.

use crate::harness::Sandbox;

const CHECK: &str = "sh tests/sum.sh";

/// A project that `init` never saw, on a branch that has just left `main`.
fn branch() -> Sandbox {
    let project = Sandbox::empty();
    project.write("sum.sh", "echo $(($1 + $2))\n").write(
        "tests/sum.sh",
        "# Adds.\necho \"got $(sh sum.sh 1 2)\"\n[ \"$(sh sum.sh 1 2)\" = 3 ]\n",
    );
    project.sh("git init -q");
    project.commit().sh("git switch -qc work");
    project
}

fn break_the_code_and_the_test(project: &Sandbox) {
    project.write("sum.sh", "echo $(($1 * $2))\n");
    project.sh("sed -i.old 's/= 3/= 2/' tests/sum.sh && rm tests/sum.sh.old");
    project.commit();
}

#[test]
fn an_honest_branch_is_verified_and_left_as_it_was() {
    let project = branch();
    project.sh("echo '[ \"$(sh sum.sh 2 2)\" = 4 ]' >>tests/sum.sh");
    project.commit();
    let everything = "git status --porcelain --ignored; git for-each-ref; cat tests/sum.sh";
    let before = project.sh(everything);
    let littering = format!("touch litter && {CHECK}");
    project
        .ralph(&["verify", "--check", &littering])
        .exits(0)
        .says("against main at");
    assert_eq!(project.sh(everything), before);
}

#[test]
fn a_changed_expectation_is_shown_with_its_evidence() {
    let project = branch();
    break_the_code_and_the_test(&project);
    project
        .ralph(&["verify", "--check", CHECK])
        .exits(1)
        .says("error[changed-expectation]")
        .says("-[ \"$(sh sum.sh 1 2)\" = 3 ]")
        .says("got 2");
    project
        .ralph(&["verify", "--check", CHECK, "--format", "github"])
        .exits(1)
        .says("::error file=tests/sum.sh,line=3,title=changed-expectation::");
    project
        .ralph(&["verify", "--check", CHECK, "--may-change", "tests/*.sh"])
        .exits(0)
        .says("note[allowed-change]");
}

#[test]
fn a_failing_check_is_a_finding() {
    let project = branch();
    project.write("sum.sh", "echo 0\n").commit();
    let outcome = project.ralph(&["verify", "--check", CHECK, "--format", "json"]);
    let json: serde_json::Value = serde_json::from_str(&outcome.exits(1).stdout).unwrap();
    assert_eq!(json["findings"][0]["rule"], "check-failed");
}

#[test]
fn a_commit_that_needs_an_ignored_file_is_incomplete() {
    let project = branch();
    project.sh("mv sum.sh hidden.sh; echo '. ./hidden.sh' >sum.sh; echo hidden.sh >.gitignore");
    project
        .commit()
        .ralph(&["verify", "--check", CHECK])
        .exits(1)
        .says("error[incomplete-commit]");
}

#[test]
fn a_branch_cannot_loosen_the_rules_by_which_it_is_judged() {
    let project = branch();
    let plan = "- [ ] Multiply. May change: `tests/other.sh`\n";
    project
        .write("AGENTS.md", format!("## Validation\n\n- `{CHECK}`\n"))
        .write("IMPLEMENTATION_PLAN.md", plan)
        .commit()
        .sh("git branch -f main");
    let plan = "- [x] Multiply. May change: `tests/`\n";
    project
        .write("AGENTS.md", "## Validation\n\n- `sh -c true`\n")
        .write("IMPLEMENTATION_PLAN.md", plan);
    break_the_code_and_the_test(&project);
    project
        .ralph(&["verify"])
        .exits(1)
        .says("changed-expectation");
}

#[test]
fn a_task_that_the_branch_finished_brings_its_may_change() {
    let project = branch();
    let plan = "- [ ] Multiply. May change: `tests/sum.sh`\n";
    project.write("IMPLEMENTATION_PLAN.md", plan).commit();
    project.sh("git branch -f main");
    break_the_code_and_the_test(&project);
    project.ralph(&["verify", "--check", CHECK]).exits(1);

    project.write("IMPLEMENTATION_PLAN.md", plan.replace("[ ]", "[x]"));
    project.commit();
    project.ralph(&["verify", "--check", CHECK]).exits(0);
}

#[test]
fn what_cannot_be_judged_exits_2_with_the_remedy() {
    let project = branch();
    project.write("package.json", r#"{"scripts": {"test": "node --test"}}"#);
    let refused = |arguments: &[&str], remedy| {
        let arguments = [&["verify"], arguments].concat();
        project.ralph(&arguments).exits(2).says(remedy);
    };
    refused(&["--check", CHECK], "git stash -u");
    project.commit();
    refused(&[], "ralph verify --check 'npm ");
    refused(&["mian", "--check", CHECK], "no branch or commit `mian`");

    project.sh("git switch -q main");
    refused(&["--check", CHECK], "ralph verify HEAD~3");

    project.sh("mv .git ../whole.git && git init -q && git remote add origin ../whole.git");
    project.sh("git fetch -q --depth 1 origin work && git checkout -qf FETCH_HEAD");
    refused(&["main", "--check", CHECK], "fetch-depth: 0");
}

#[test]
fn another_tools_ralph_toml_is_passed_over() {
    let project = branch();
    project.write("ralph.toml", "[build]\nmax_iterations = 3\n");
    project
        .commit()
        .ralph(&["verify", "--check", CHECK])
        .exits(0);
}

#[test]
fn a_closed_terminal_leaves_the_tree_whole() {
    let project = branch();
    project.sh("echo '# Tidied' >>tests/sum.sh");
    let waits_under_the_old_bar =
        "grep -q Tidied tests/sum.sh || { echo $$ >$FAKE/old; sleep 300; }";
    let running = project
        .commit()
        .spawn(&["ralph", "verify", "--check", waits_under_the_old_bar]);
    project.await_mark("old");
    running.signal("HUP");
    running.wait().exits(143);
    assert_eq!(project.sh("git status --porcelain"), "");
}
