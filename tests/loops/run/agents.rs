//! Each agent's real output, through the whole program.

use super::{RUN, replay};
use crate::harness::Sandbox;

#[test]
fn each_agent_is_read_in_its_own_format() {
    for (agent, flag) in [
        ("claude", "--model m"),
        ("codex", "-m m"),
        ("gemini", "-m m"),
        ("opencode", "-m m"),
        ("qwen", "-m m"),
    ] {
        let project = Sandbox::ready(RUN);
        let (decoy, success) = (
            replay(&format!("{agent}-decoy")),
            replay(&format!("{agent}-success")),
        );
        project.install_agent(agent).agent(&format!(
            "work; if ((n == 1)); then {decoy}; else {success}; fi"
        ));
        let shown = project
            .run(&["--agent", agent, "--model", "m"])
            .exits(0)
            .says("2.5k tokens")
            .stdout;
        assert!(
            shown.contains("echo hello > hello.txt") && !shown.contains(['{', '\x1b', '\r']),
            "{shown}"
        );
        assert!(project.recorded("command.1").contains(flag));
        assert_eq!(
            (project.calls(), &project.status()["tokens"]),
            (2, &5000.into())
        );
    }
}

#[test]
fn a_failure_that_exits_zero_is_still_a_failure() {
    for (agent, case, why) in [
        ("claude", "claude-sigint", "did not finish"),
        (
            "claude",
            "claude-permission-denied",
            "not permitted to use Bash",
        ),
        ("gemini", "gemini-loop-detected", "Loop detected"),
    ] {
        let project = Sandbox::ready(RUN);
        project
            .install_agent(agent)
            .agent(&format!("claim; {}", replay(case)));
        project
            .run(&["--once", "--agent", agent])
            .exits(1)
            .says(why);
    }
}

#[test]
fn a_login_or_billing_failure_stops_at_once() {
    let still_retrying = format!("{} | head -n 4; sleep 300", replay("claude-401"));
    for (behaviour, why) in [
        (replay("claude-not-logged-in") + "; exit 1", "log in"),
        (
            replay("claude-no-credit") + "; exit 1",
            "Credit balance is too low",
        ),
        (still_retrying, "log in"),
    ] {
        let project = Sandbox::ready(RUN);
        project.agent(&behaviour).run(&[]).exits(1).says(why);
        assert_eq!(project.calls(), 1);
    }
}

#[test]
fn any_command_can_be_the_agent() {
    let project = Sandbox::ready(RUN).env("RALPH_MODEL", "small");
    project
        .install_agent("mine")
        .configure(r#"command = 'mine --size "$RALPH_MODEL"'"#)
        .commit();
    project.agent(
        "work; if ((n == 1)); then say RALPH_DONE; say 'is what I will print'
        else say RALPH_DONE; fi",
    );
    project.run(&[]).exits(0);
    assert_eq!(
        (project.calls(), &*project.recorded("command.1")),
        (2, "mine --size small")
    );
    project
        .configure("command = 'absent --flag'")
        .run(&[])
        .exits(2)
        .says("`absent` is not installed");
}

#[test]
fn a_wrapper_is_read_in_the_dialect_that_it_names() {
    let project = Sandbox::ready(RUN);
    project.install_agent("mine");
    project.configure("command = 'mine'\ndialect = 'claude'");
    project.commit();
    let success = replay("claude-success");
    project.agent(&format!(
        "work; mark seen $CLAUDE_CODE_DISABLE_BACKGROUND_TASKS; {success}"
    ));
    project.run(&[]).exits(0).says("2.5k tokens");
    assert_eq!(project.recorded("seen"), "1");
}

#[test]
fn cursor_is_started_as_agent_with_the_prompt_as_its_argument() {
    let project = Sandbox::ready(RUN);
    project.install_agent("agent").agent("finish");
    project.run(&["--agent", "cursor"]).exits(0);
    assert!(
        project
            .recorded("command.1")
            .contains("stream-json # Build")
    );
    assert_eq!(project.prompt(1), "");
}

#[test]
fn control_characters_reach_the_raw_log_but_not_the_screen() {
    let project = Sandbox::ready(RUN);
    project.agent(
        r"printf 'a\033]0;title\007b\033[2Jc\302\233d\n' | cat
        printf 'e\010f' >&2
        git commit -q --allow-empty -m $'g\033[2Jh'",
    );
    let shown = project
        .run(&["--once"])
        .exits(0)
        .says("abc")
        .says("e\u{fffd}f")
        .says("gh")
        .stdout;
    assert!(
        !shown.contains(|c: char| c.is_control() && c != '\n'),
        "{shown:?}"
    );
    assert_eq!(project.read(".ralph/runs/0001/001.stderr.log"), "e\x08f");
}

#[test]
fn a_reason_for_being_blocked_is_heard_in_any_encoding() {
    let project = Sandbox::ready(RUN);
    project.agent(r"printf 'the caf\351 \033[32mkey\033[0m' >.ralph/blocked");
    project
        .run(&[])
        .exits(1)
        .says("needs a person: the caf\u{fffd} key");
}

#[test]
#[cfg(target_os = "linux")]
fn a_flood_with_no_line_end_is_logged_without_being_held() {
    let project = Sandbox::ready(RUN);
    project.agent(
        "peak() { awk '/VmHWM/ { print $2 }' /proc/$PPID/status; }
        before=$(peak)
        printf '{'; head -c 100000000 /dev/zero; echo
        echo $(($(peak) - before)) >$FAKE/growth; finish",
    );
    project.run(&[]).exits(0);

    // The growth, since the peak itself includes the program's own code.
    let kilobytes: u32 = project.recorded("growth").parse().unwrap();
    assert!((1..40_000).contains(&kilobytes), "{kilobytes} kB");
    let log = project.root.join(".ralph/runs/0001/001.stdout.log");
    assert!(log.metadata().unwrap().len() > 100_000_000);
}

#[test]
fn a_closed_pipe_does_not_end_the_run() {
    let project = Sandbox::ready(RUN);
    project.agent("say Hello; if ((n < 3)); then work; else finish; fi");
    project.sh("set -o pipefail; ralph run | head -n 1");
    assert_eq!(project.status()["state"], "done");
}
