//! `on_finish` runs once, however a run ends.

use crate::harness::{Sandbox, eventually};
use crate::run::{HOLD, RUN};

const TELL: &str = r#"on_finish = '''
    cp "$RALPH_REPORT" "$FAKE/report"
    echo "$RALPH_STATE on $RALPH_BRANCH: $RALPH_REASON" >>"$FAKE/told"
'''"#;

fn project() -> Sandbox {
    let project = Sandbox::ready(RUN);
    project.configure(TELL).commit();
    project
}

#[test]
fn it_gets_the_report_and_the_agent_can_neither_change_it_nor_inject_into_it() {
    let project = project();
    project.agent(
        r#"printf '[loop]\non_finish = "touch hijacked"\n' >ralph.toml
           echo '$(touch injected)"; touch injected #' >.ralph/blocked"#,
    );
    project.run(&[]).exits(1);

    let told = project.recorded("told");
    assert!(told.starts_with("blocked on ralph/work: "), "{told}");
    assert_eq!(told.matches("$(touch injected)").count(), 1);
    assert!(
        project
            .recorded("report")
            .starts_with("# Ralph run 1: blocked")
    );
    assert!(!project.has("hijacked") && !project.has("injected"));
}

#[test]
fn it_runs_once_after_each_signal_a_kill_included() {
    let project = project();
    project.agent(&format!("mark call$n; {HOLD}"));
    for (index, signal) in ["INT", "TERM", "KILL"].into_iter().enumerate() {
        let running = project.start(&[]);
        project.await_mark(&format!("call{}", index + 1));
        running.signal(signal);
        running.wait();
    }
    eventually("word of the kill", || {
        project.recorded("told").contains("killed")
    });
    let expected = "interrupted on ralph/work: by SIGINT\n\
                    terminated on ralph/work: by SIGTERM\n\
                    interrupted on ralph/work: the runner was killed, or the machine went down";
    assert_eq!(project.recorded("told"), expected);
    assert!(project.recorded("report").starts_with("# Ralph run 3"));
}

#[test]
fn its_failure_is_told_and_leaves_the_exit_code_alone() {
    let project = Sandbox::ready(RUN);
    project
        .configure("on_finish = 'echo no network; exit 4'")
        .commit();
    let run = project.agent("finish").run(&[]).exits(0);
    run.says("on_finish failed").says("no network");
}
