//! The report covers the branch, and takes its commits and files from git.

use super::super::{HOLD, RUN};
use crate::harness::{Sandbox, eventually};

const PLAN: &str = "IMPLEMENTATION_PLAN.md";

fn report(project: &Sandbox) -> String {
    project.ralph(&["report"]).exits(0).stdout
}

/// Puts the project as it is on the default branch, so that the branch holds only what follows.
fn start_here(project: &Sandbox) {
    project.commit().sh("git push -q origin HEAD:main");
}

#[test]
fn an_accepted_objection_is_settled_and_stays_in_the_branchs_report() {
    let project = Sandbox::ready(RUN);
    project
        .write("sum", "3\n")
        .write("tests/sum.sh", "grep -q 3 sum\n");
    project.write("AGENTS.md", "## Validation\n- `sh tests/sum.sh`\n");
    start_here(&project);
    project.agent("if ((n == 1)); then sed -i s/3/4/ sum tests/sum.sh; commit; fi; claim");
    project.run(&[]).exits(1);
    project.ralph(&["accept", "1"]).exits(0);

    let settled = report(&project);
    assert!(
        settled.contains("has been settled") && settled.contains("a person accepted"),
        "{settled}"
    );
    assert!(
        !settled.contains("has to decide") && !settled.contains("What failed"),
        "{settled}"
    );

    project.run(&[]).exits(0);
    project
        .ralph(&["report"])
        .says("# Ralph runs 1 to 2: done")
        .says("· 1 commit ·")
        .says("2 files changed")
        .says("a person accepted")
        .says("-grep -q 3 sum")
        .says("Pushed to origin");
    project
        .ralph(&["report", "2"])
        .says("Nothing was committed");
}

#[test]
fn the_cost_is_that_of_every_run_on_this_branch_and_on_no_other() {
    let project = Sandbox::ready(RUN);
    project.agent(r#"work; trap - EXIT; echo '{"type":"result","total_cost_usd":1.25}'"#);
    project.run(&["1"]);
    project.sh("git switch -qc other");
    project.run(&["1"]);
    project.sh("git switch -q ralph/work");
    project.ralph(&["report"]).says("# Ralph run 1:");
    project.run(&["1"]);
    project
        .ralph(&["report"])
        .says("2 iterations · 2 commits")
        .says("$2.50");
}

#[test]
fn tasks_that_were_cleared_out_are_still_listed() {
    let project = Sandbox::ready(RUN);
    project.write(PLAN, "- [ ] One\n- [ ] Two\n- [ ] Three\n- [ ] Four\n");
    start_here(&project);
    project.agent(&format!(
        r"sed -i '/\[x]/d' {PLAN}; sed -i '1s/\[ ]/[x]/' {PLAN}; work; if ((n == 4)); then claim; fi"
    ));
    project.run(&["2"]).exits(3);
    project.run(&[]).exits(0);
    project
        .ralph(&["report"])
        .says("0 of 4 tasks left")
        .says("- One\n  - Two")
        .says("- Three")
        .says("- Four");
}

#[test]
fn the_figures_are_gits_after_an_amend_during_an_iteration_and_after_a_kill() {
    let project = Sandbox::ready(RUN);
    project.agent(&format!(
        "touch file-$n; git add -A
         case $n in
           1) git commit -qm First ;;
           2) git commit -q --amend -m Amended ;;
           3) git commit -qm Unjudged; {HOLD} ;;
         esac"
    ));
    let unpushed = project.env("RALPH_PUSH", "0");
    unpushed.run(&["2"]).says("2 iterations · 1 commit ·");

    let running = unpushed.start(&[]);
    unpushed.await_mark("agent");
    eventually("a sign of life", || {
        report(&unpushed).contains("the agent is working")
    });
    unpushed.ralph(&["status"]).says("Unjudged");
    running.signal("KILL");
    running.wait();
    let killed = unpushed
        .ralph(&["report"])
        .says("· 2 commits ·")
        .says("3 files changed");
    assert!(!killed.stdout.contains("First"));
}

#[test]
fn a_stalled_run_gives_the_agents_last_words() {
    let project = Sandbox::ready(RUN);
    project
        .agent("say 'I need the printer address.'")
        .run(&[])
        .exits(1);
    project
        .ralph(&["report"])
        .says("last words")
        .says("I need the printer address.");
}

#[test]
fn a_push_that_keeps_failing_is_told_of_once() {
    let project = Sandbox::ready(RUN);
    project.write(
        "../remote.git/hooks/update",
        "#!/bin/sh\necho no thanks to $3; exit 1\n",
    );
    project.sh("chmod +x ../remote.git/hooks/update");
    project.agent("work").run(&["3"]);
    assert_eq!(
        report(&project).matches("no thanks").count(),
        1,
        "{}",
        report(&project)
    );
}
