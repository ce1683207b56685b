//! Any list of tasks can be run in place, and none is taken for done that is not.

use super::{HOLD, RUN, RUN_PRD};
use crate::harness::Sandbox;

const PLAN: &str = "IMPLEMENTATION_PLAN.md";
const TASKS: &str = "specs/001-cart/tasks.md";
/// Gives the fake `$id`, the task that it was assigned, and ways to tick it or to give it up.
const TOOLS: &str = r#"
id=$(sed -n 's/^Your task: \([^ ]*\).*/\1/p' <<<"$prompt")
plan=$(git ls-files '*tasks.md')
tick_task() { sed -i "s/\[ \] $id /[x] $id /" "$plan"; }
give_up() { sed -i "/\[ \] $id /a\\  - Blocked: needs a person" "$plan"; }
"#;

/// A repository on a work branch that `ralph init` has never seen.
fn with_plan(path: &str, text: impl AsRef<[u8]>) -> Sandbox {
    let project = Sandbox::empty();
    project.write(path, text).sh("git init -q");
    project.commit().sh(
        "git init -q --bare ../remote.git && git remote add origin ../remote.git &&
         git push -q origin main && git switch -qc work",
    );
    project
}

impl Sandbox {
    fn run_plan(&self, path: &str, behaviour: &str) -> crate::harness::Outcome {
        self.agent(&format!("{TOOLS}{behaviour}"));
        self.ralph(&["run", "--plan", path, "--check", "! test -f red"])
    }

    fn open_tasks(&self) -> Vec<String> {
        let status = self.status();
        let items = status["items"].as_array().unwrap().iter();
        let open = items.filter(|item| item["done"] == false);
        open.map(|item| item["title"].as_str().unwrap().into())
            .collect()
    }
}

#[test]
fn tests_may_come_first_and_stay_red_until_a_later_task() {
    let mut tasks = String::from("## Phase 1\n\n");
    for number in 1..=6 {
        tasks += &format!("- [ ] T00{number} [P] Write test {number}\n");
    }
    tasks += "- [ ] T007 Implement it\n- [ ] T008 Verify that all tests pass\n\n- [P] tasks = other files\n";
    let project = with_plan(TASKS, tasks);
    project.write("specs/001-cart/spec.md", "# Cart\n").commit();
    let behaviour = "case $id in T007) rm red; echo code >cart.py ;; T008) ;;
        *) mkdir -p tests; echo 1 >tests/test_$id.py; ((n == 1)) && touch red ;; esac; tick_task; commit";
    project
        .run_plan(TASKS, behaviour)
        .exits(0)
        .says("8 of 8 tasks rest on the agent's word");
    assert_eq!(
        (project.calls(), project.pushed("work")),
        (8, project.head())
    );
    let prompt = project.prompt(1);
    assert!(
        prompt.contains("`specs/001-cart/spec.md`") && prompt.contains(TASKS),
        "{prompt}"
    );
}

#[test]
fn a_task_that_is_blocked_or_stuck_is_set_aside_and_the_rest_are_done() {
    let project = with_plan(TASKS, "- [ ] 1.1 Sign\n- [ ] 1.2 Stall\n- [ ] 1.3 Build\n");
    let behaviour = r#"case $id in 1.1) give_up; commit ;; 1.2) echo "Try $n" >>$plan; commit ;;
        *) tick_task; work ;; esac"#;
    let end = project.run_plan(TASKS, behaviour).exits(1);
    end.says("1.1 Sign (it is marked as blocked: needs a person), 1.2 Stall (nothing changed");
    assert_eq!(project.open_tasks(), ["1.1 Sign", "1.2 Stall"]);
    assert_eq!(project.pushed("work"), project.head());
}

#[test]
fn a_tick_with_no_work_is_an_objection_in_any_plan() {
    let project = with_plan(TASKS, "- [ ] T001 Implement it\n");
    project
        .run_plan(TASKS, "tick_task; commit")
        .exits(1)
        .says("ticked with no code");
    project.ralph(&["accept", "1"]).exits(0);
    project.run_plan(TASKS, "").exits(0);
}

#[test]
fn a_plan_may_be_a_setting_and_its_proofs_count() {
    let project = with_plan(
        TASKS,
        "- [ ] T001 Build. Proof: `test -f work.txt`\n- [ ] T002 Other\n",
    );
    project
        .configure(&format!("plan = '{TASKS}'\nchecks = ['true']"))
        .commit();
    project
        .ralph(&["doctor"])
        .says(&format!("The largest file is {TASKS}"));
    project.agent(&format!("{TOOLS} tick_task; work"));
    project
        .ralph(&["run", "--story", "T003"])
        .exits(2)
        .says("no task `T003`");
    project
        .ralph(&["run", "--story", "T001"])
        .exits(0)
        .says("for T001 only");
    assert_eq!(project.status()["items"][0]["basis"], "proven");
}

#[test]
fn doctor_and_run_name_the_command_for_a_plan_that_they_find() {
    let path = "openspec/changes/add-cart/tasks.md";
    let project = with_plan(path, "- [ ] 1.1 Build\n");
    project
        .write("package.json", r#"{"scripts": {"test": "node --test"}}"#)
        .commit();
    let command = format!("ralph run --plan {path} --check 'npm");
    project.ralph(&["doctor"]).says(&command);
    project.ralph(&["run"]).exits(2).says(&command);
    project
        .ralph(&["run", "--plan", path, "--dry-run"])
        .exits(0)
        .says("--check 'npm");
    project
        .ralph(&["prd", path])
        .exits(2)
        .says("ralph run --plan");
}

#[test]
fn the_tasks_of_a_prompt_count() {
    let project = with_plan(TASKS, "- [ ] 1.1 Build\n- [ ] 1.2 Polish\n");
    project.agent("work; claim");
    let outcome = project.ralph(&["run", "1", "--prompt", TASKS, "--check", "true"]);
    outcome
        .exits(3)
        .says("tasks are still open: 1.1, 1.2")
        .says("ralph run --plan");
}

#[test]
fn any_box_but_x_is_open_and_only_a_bare_later_puts_tasks_off() {
    let plan = "# Plan\n\n- [x] Done\n- [~] Half\n- [/] Begun\n- [-] Dropped\n- [P] tasks = other\n\
        - [2026-01-29] A note\n- [a](link)\n\n```\n- [ ] Sample\n```\n\n## Map legend\n- [ ] Legend\n\
        ## Packing checklist screen\n- [ ] Pack\n## Deferred loading\n- [ ] Load\n\
        ## Payments (optional)\n- [ ] Pay\n## Later\n### Web\n- [ ] Ship\n\
        ## Phase 4: Future work\n- [ ] Sync\n";
    let project = Sandbox::ready(RUN);
    project.write(PLAN, plan).commit().agent("finish");
    project.run(&["1"]).exits(3).says("2 tasks put off");
    let open = ["Half", "Begun", "Dropped", "Legend", "Pack", "Load", "Pay"];
    assert_eq!(project.open_tasks(), open);

    project
        .write(PLAN, "- [x] Done\n## Later\n- [ ] Ship\n")
        .commit();
    project
        .run(&["1"])
        .exits(0)
        .says("agent's word; 1 task put off");
}

#[test]
fn a_plan_that_cannot_be_read_stops_the_run_at_its_line() {
    let project = Sandbox::ready(RUN);
    for (plan, line) in [
        (&b"- [x] A\n- [ ] Caf\xe9\n"[..], 2),
        (b"- [x] A\n- [ ] B\0\n", 2),
        (b"- [x] A\n\n```\nlog\n\n- [ ] B\n", 3),
        (b"- [x] A\n\n```\nlog\n\n- [ ] B\n\n```sh\nmake\n```\n", 3),
        (b"- [x] A\n\n<!-- a note\n\n- [ ] B\n", 3),
        (b"- [x] A\n\n<details>\n- [ ] B\n</details>\n", 3),
    ] {
        project
            .write(PLAN, plan)
            .run(&[])
            .exits(2)
            .says(&format!("{PLAN}:{line}"));
    }
    project.write(PLAN, "- [ ] A task\n".repeat(700_000));
    project.run(&[]).exits(2).says("8 MiB");
    assert_eq!(project.calls(), 0);
}

#[test]
fn a_fence_that_the_agent_leaves_open_refuses_its_claim() {
    let project = Sandbox::ready(RUN);
    project.write(PLAN, "# Plan\n\n- [ ] Parse\n").commit();
    project.agent(&format!("sed -i '2i ```' {PLAN}; finish"));
    project
        .run(&["1"])
        .exits(3)
        .says("a code fence that is left open hides a task, at line 2");
    assert_eq!(project.open_tasks(), ["Parse"]);
}

#[test]
fn notes_in_the_plan_do_not_keep_a_stuck_run_going() {
    let project = Sandbox::ready(RUN);
    project
        .write(PLAN, "- [ ] Get the contract signed\n\n")
        .commit();
    project.agent(&format!("echo Still waiting >>{PLAN}; commit"));
    project
        .run(&[])
        .exits(1)
        .says("still open: Get the contract signed");
    assert_eq!(project.calls(), 3);
}

#[test]
fn what_the_user_converts_during_an_iteration_is_their_own_edit() {
    let prd = |criterion: &str| format!("# Work\n\n### US-001: Work\n\n- {criterion}\n");
    let project = Sandbox::ready(RUN_PRD);
    project
        .write("../prd.md", prd("It greets"))
        .ralph(&["prd", "../prd.md"])
        .exits(0);
    project.commit().agent(&format!("{HOLD}; tick; work"));
    let running = project.start(&["1"]);
    project.await_mark("agent");
    project.write("../prd.md", prd("It waves"));
    project
        .ralph(&["prd", "../prd.md"])
        .exits(0)
        .says("A loop is running");
    project.write("../go", "");
    running.wait().exits(0).says("done: verified");
}

#[test]
#[ignore = "needs the corpus"]
fn real_plans_run_to_their_end_or_to_what_needs_a_person() {
    let Some(corpus) = std::env::var_os("RALPH_BOOK_CORPUS") else {
        return;
    };
    for (name, path, total, left) in [
        ("spec-kit-subtree", "specs/008-extract/tasks.md", 185, 0),
        (
            "spec-kit-philosopher",
            ".specify/specs/002-console/tasks.md",
            31,
            0,
        ),
        (
            "openspec-own",
            "openspec/changes/install-scope/tasks.md",
            38,
            2,
        ),
        ("openspec-bridge", "openspec/changes/harden/tasks.md", 46, 2),
    ] {
        let file = std::path::Path::new(&corpus).join(format!("tasks/{name}/tasks.md"));
        let project = with_plan(path, std::fs::read(file).unwrap());
        project.ralph(&["run"]).exits(2).says(path);
        let behaviour = "case $prompt in *'Your task: '*Manual* | *bake-in* | *'Archive the'*) give_up; commit ;;
            *) tick_task; work ;; esac";
        project.run_plan(path, behaviour).exits(i32::from(left > 0));
        let progress = &project.status()["progress"];
        assert_eq!(
            (&progress["total"], &progress["left"]),
            (&total.into(), &left.into()),
            "{name}"
        );
    }
}
