//! A kill during an experiment leaves the working tree whole, or the next command makes it so.

use crate::harness::{Runner, Sandbox, eventually};
use std::fs;
use std::process::Stdio;

const RUN: Runner = Runner {
    template: "playbook",
    command: &["ralph", "run"],
};
const FILES: usize = 20;
/// A check that hangs under the old tests, once the agent has worked.
const HANG: &str =
    "if test -d tests/gone -a -s $FAKE/calls; then echo $$ >$FAKE/check; sleep 60; fi";

/// The agent edits, adds and deletes tests, and edits code, so that every experiment has work.
fn with_much_to_swap() -> Sandbox {
    let project = Sandbox::ready(RUN);
    fs::create_dir(project.outside("tmp")).unwrap();
    let temporary = project.outside("tmp");
    let project = project.env("TMPDIR", temporary.to_str().unwrap());
    for number in 0..FILES {
        for name in ["tests/edited", "tests/gone/old", "src/code"] {
            project.write(&format!("{name}-{number:02}"), "old\n");
        }
    }
    let plan = "- [ ] Work. Proof: `grep -q new src/code-00`\n";
    project.write("IMPLEMENTATION_PLAN.md", plan).commit();
    project.sh("git push -q origin HEAD:main && git branch -f main");
    project.agent(
        r"sed -i s/old/newer/ tests/edited-* src/code-*; git mv tests/gone tests/moved
        sed -i 's/\[ ]/[x]/' IMPLEMENTATION_PLAN.md; commit; claim",
    );
    project
}

/// This changes as each experiment starts, swaps, puts back and ends.
fn stage(project: &Sandbox) -> Vec<Option<u64>> {
    let watched = [
        ".git/ralph-experiment/before/tests/edited-00",
        ".git/ralph-experiment/checkout-v1",
        "tests/moved/old-10",
        "tests/edited-10",
        "src/code-10",
    ];
    let size = |path| {
        fs::metadata(project.root.join(path))
            .map(|found| found.len())
            .ok()
    };
    watched.into_iter().map(size).collect()
}

/// Kills a run once its experiments have changed stage so often. False if it ended before that.
fn kill_after(project: &Sandbox, changes: usize) -> bool {
    let mut command = project.command(&["ralph", "run", "1"]);
    let mut run = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut last = None;
    let mut seen = 0;
    while run.try_wait().unwrap().is_none() {
        if last.is_some() || project.has(".git/ralph-experiment") {
            let now = Some(stage(project));
            seen += usize::from(now != last);
            last = now;
        }
        if seen > changes {
            run.kill().unwrap();
            run.wait().unwrap();
            return true;
        }
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
    false
}

#[test]
fn a_kill_at_any_stage_is_undone_by_the_next_command() {
    for changes in 0.. {
        let project = with_much_to_swap();
        let was_killed = kill_after(&project, changes);
        // The runner's own children may hold its lock for a moment longer.
        eventually("the undoing", || {
            project.ralph(&["status"]);
            !project.has(".git/ralph-experiment")
        });
        assert_eq!(
            project.sh("git status --porcelain"),
            "",
            "at stage {changes}"
        );
        assert_eq!(project.sh("find . -type d -empty -not -path './.*'"), "");
        assert_eq!(project.sh("find ../tmp -path '*ralph-checkout-*/*'"), "");
        if !was_killed {
            assert!(changes > 0, "no experiment was seen");
            break;
        }
    }
}

#[test]
fn an_edit_that_follows_a_power_cut_is_kept() {
    let mut project = with_much_to_swap();
    let run = project.start(&["1", "--check", HANG]);
    project.await_mark("check");
    // The copy is what a power cut would leave, since no guardian acts on it.
    project.sh("cp -a . ../after-the-cut");
    run.signal("TERM");
    run.wait();
    project.root = project.outside("after-the-cut");
    project.write("tests/edited-07", "mine\n");

    project
        .ralph(&["doctor"])
        .says("put back")
        .says("tests/edited-07");
    assert_eq!(project.sh("git status --porcelain"), "M tests/edited-07");
    assert_eq!(project.read("tests/edited-07"), "mine\n");
}

#[test]
fn the_guardian_puts_the_files_back_after_a_kill() {
    for command in [["run", "1"], ["verify", "main"]] {
        let project = with_much_to_swap();
        if command[0] == "verify" {
            project.run(&["1"]).exits(0);
        }
        let run = project.spawn(&["ralph", command[0], command[1], "--check", HANG]);
        project.await_mark("check");
        run.signal("KILL");
        run.wait();
        project.assert_ended("check");
        eventually("the undoing", || !project.has(".git/ralph-experiment"));
        assert_eq!(project.sh("git status --porcelain"), "");
    }
}

#[test]
fn an_interrupt_puts_the_files_back_at_once() {
    let project = with_much_to_swap();
    let run = project.start(&["1", "--check", HANG]);
    project.await_mark("check");
    run.signal("TERM");
    run.wait().exits(143);
    assert_eq!(project.sh("git status --porcelain"), "");
}
