//! Replays the agents' recorded streams, and made-up ones for what was not recorded.

use super::stream::{Failure, Kind, Line, Pipe, Report, Usage};
use super::{Agent, Launch};
use jiff::ZonedDateTime;
use serde_json::{Value, json};
use std::path::Path;

const PROMPT: &str = "Do the next task. When all are finished, print\nRALPH_DONE\n";

fn now() -> ZonedDateTime {
    "2026-12-25T06:04:48Z"
        .parse::<jiff::Timestamp>()
        .unwrap()
        .to_zoned_datetime(jiff::tz::TimeZone::UTC)
}

fn recording(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/agents/streams");
    std::fs::read(folder.join(name)).unwrap_or_default()
}

/// A wrapper around `agent`. For "plain", a command that wraps none.
fn wrapper(agent: &str) -> Launch {
    let dialect = (agent != "plain").then_some(agent);
    Launch::custom("wrapper", dialect, None).unwrap()
}

fn read_events(agent: &str, events: &[Value], code: i32) -> Report {
    let lines: Vec<String> = events.iter().map(Value::to_string).collect();
    read(agent, lines.join("\n").as_bytes(), b"", code, 50).1
}

fn reset_time(report: &Report) -> Option<String> {
    match &report.failure {
        Some(Failure::Limit { resets, .. }) => resets.map(|time| time.to_string()),
        other => panic!("no limit: {other:?}"),
    }
}

fn read(agent: &str, out: &[u8], err: &[u8], code: i32, chunk: usize) -> (Vec<Line>, Report) {
    let mut reader = wrapper(agent).reader(&["RALPH_DONE".into()], PROMPT);
    let mut lines: Vec<Line> = out
        .chunks(chunk)
        .flat_map(|bytes| reader.feed(Pipe::Out, bytes))
        .collect();
    lines.extend(reader.feed(Pipe::Err, err));
    let (rest, report) = reader.finish(Some(code), &now());
    ([lines, rest].concat(), report)
}

fn exit_codes() -> Vec<(String, i32)> {
    let index = String::from_utf8(recording("index.tsv")).unwrap();
    let rows = index.lines().skip(1).filter_map(|row| row.split_once('\t'));
    rows.map(|(case, code)| (case.into(), code.parse().unwrap()))
        .collect()
}

fn replay(case: &str, chunk: usize) -> (Vec<Line>, Report) {
    let code = exit_codes()
        .into_iter()
        .find(|(name, _)| name == case)
        .unwrap()
        .1;
    let (out, err) = (
        recording(&format!("{case}.jsonl")),
        recording(&format!("{case}.stderr")),
    );
    read(case.split('-').next().unwrap(), &out, &err, code, chunk)
}

fn verdict(report: &Report) -> &'static str {
    match &report.failure {
        None if report.denied.is_some() => "denied",
        None if report.marker => "claim",
        None => "no claim",
        Some(Failure::Login(_)) => "login",
        Some(Failure::Billing(_)) => "billing",
        Some(Failure::Limit { .. }) => "limit",
        Some(Failure::Outage(_)) => "outage",
        Some(Failure::Budget) => "budget",
        Some(Failure::Other(_)) => "failed",
    }
}

#[test]
fn every_recording_gets_its_verdict_however_it_is_chunked() {
    assert!(exit_codes().len() >= 56);
    for (case, _) in exit_codes() {
        let expected = match case.split_once('-').unwrap().1 {
            "success" | "plain-text" | "sandbox-blocks-commit" => "claim",
            "decoy" => "no claim",
            "401" | "not-logged-in" => "login",
            "no-credit" => "billing",
            "usage-limit" => "limit",
            "429" | "500" | "529" | "offline" => "outage",
            "max-budget" => "budget",
            "permission-denied" => "denied",
            _ => "failed",
        };
        // Codex never gives up when it is offline. The loop does that for it.
        if case == "codex-offline" {
            continue;
        }
        for chunk in [1, 7, 1 << 16] {
            assert_eq!(verdict(&replay(&case, chunk).1), expected, "{case}");
        }
    }
}

#[test]
fn agents_agree_on_the_tokens_and_lines_of_one_conversation() {
    for (agent, cost) in [
        ("claude", Some(0.01008)),
        ("codex", None),
        ("gemini", None),
        ("opencode", Some(0.00762)),
        ("qwen", None),
    ] {
        let (lines, report) = replay(&format!("{agent}-success"), 100);
        assert_eq!(
            report.usage,
            Usage {
                input_tokens: 2000,
                cached_tokens: 400,
                output_tokens: 100,
                cost
            }
        );
        assert_eq!(
            Agent::named(Some(agent)).unwrap().reports_cost,
            cost.is_some()
        );
        let of = |kind| {
            lines
                .iter()
                .filter(|line| line.kind == kind)
                .map(|line| &*line.text)
                .collect::<Vec<_>>()
        };
        assert_eq!(
            of(Kind::Text),
            [
                "I will run one command.",
                "All tasks are finished.",
                "RALPH_DONE"
            ]
        );
        assert!(
            matches!(of(Kind::Tool)[..], [call] if call.contains("echo hello > hello.txt")),
            "{agent}"
        );
        assert_eq!(of(Kind::Other), [""; 0], "{agent}");
    }
}

#[test]
fn amp_echoes_the_prompt_and_counts_tokens_by_message() {
    let say = |role, text, input_tokens| {
        json!({"type": role, "message": {
            "content": [{"type": "text", "text": text}],
            "usage": {"input_tokens": input_tokens, "output_tokens": input_tokens / 10},
        }})
    };
    let events = [
        say("user", "RALPH_DONE", 0),
        say("assistant", "a", 10),
        say("assistant", "b", 20),
        json!({"type": "result", "subtype": "success", "is_error": false, "result": "b"}),
    ];
    let report = read_events("amp", &events, 0);
    assert_eq!((verdict(&report), report.usage.tokens()), ("no claim", 33));
}

#[test]
fn only_the_final_message_can_claim() {
    let say = |text: &str| {
        format!(r#"{{"type":"item.completed","item":{{"type":"agent_message","text":"{text}"}}}}"#)
    };
    let tool = r#"{"type":"item.started","item":{"type":"command_execution","command":"ls"}}"#;
    let end = r#"{"type":"turn.completed"}"#;
    for (events, expected) in [
        (
            [&say("RALPH_DONE"), &say("One more thing."), end],
            "no claim",
        ),
        ([&say("RALPH_DONE"), tool, end], "no claim"),
        ([tool, &say("I will not print RALPH_DONE"), end], "no claim"),
        ([tool, end, "RALPH_DONE"], "no claim"),
        ([tool, &say(r"Done.\r\n  RALPH_DONE\r\nBye."), end], "claim"),
        ([tool, tool, &say("RALPH_DONE")], "failed"),
    ] {
        let report = read("codex", events.join("\n").as_bytes(), b"", 0, 50).1;
        assert_eq!(verdict(&report), expected, "{events:?}");
    }
}

#[test]
fn plain_text_claims_with_its_last_line_unless_that_is_an_echo() {
    for (out, code, expected) in [
        ("work\n\x1b[1mRALPH_DONE\x1b[0m\r\n\n", 0, "claim"),
        (PROMPT, 0, "no claim"),
        (&format!("{PROMPT}RALPH_DONE"), 0, "claim"),
        ("$ cat NOTES.md\nRALPH_DONE\nMore remains.\n", 0, "no claim"),
        ("RALPH_DONE\n", 1, "failed"),
        (
            "Handled: you've hit your usage limit, try again at 8:04 AM\n",
            0,
            "no claim",
        ),
        (
            "You've hit your usage limit, try again at 8:04 AM\n",
            1,
            "limit",
        ),
    ] {
        assert_eq!(
            verdict(&read("plain", out.as_bytes(), b"", code, 5).1),
            expected,
            "{out}"
        );
    }
}

#[test]
fn unknown_events_and_stray_lines_are_shown() {
    let stream = [
        b"{\"type\":\"novel\"}\n{broken\n\xff\n".as_slice(),
        &recording("claude-success.jsonl"),
    ]
    .concat();
    let (lines, report) = read("claude", &stream, b"", 0, 64);
    assert!(report.marker);
    let first: Vec<&str> = lines[..3].iter().map(|line| &*line.text).collect();
    assert_eq!(first, ["{\"type\":\"novel\"}", "{broken", "\u{fffd}"]);
}

#[test]
fn reset_times_are_read_from_events_and_from_prose() {
    let resets = |case| reset_time(&replay(case, 4096).1).unwrap();
    assert_eq!(resets("claude-usage-limit"), "2026-12-25T08:04:48Z");
    assert_eq!(resets("codex-usage-limit"), "2026-12-25T08:04:59Z");
    for (prose, expected) in [
        ("resets 3pm (UTC)", Some("2026-12-25T15:00:59Z")),
        ("try again at 12:10 AM.", Some("2026-12-26T00:10:59Z")),
        ("try again at 6:00 AM.", Some("2026-12-25T06:00:59Z")),
        (
            "try again at Jan 2nd, 2027 8:04 PM.",
            Some("2027-01-02T20:04:59Z"),
        ),
        ("resets Dec 27 at 14:30", Some("2026-12-27T14:30:59Z")),
        ("try again in 1 day 2 hours.", Some("2026-12-26T08:04:48Z")),
        (
            "Your quota will reset after 1h2m3s.",
            Some("2026-12-25T07:06:51Z"),
        ),
        (
            "usage limit reached|1798185888",
            Some("2026-12-25T08:04:48Z"),
        ),
        ("try again 3 times", None),
        ("try again at 99:99", None),
    ] {
        let error = format!("Usage limit: {prose}");
        let report = read("plain", b"", error.as_bytes(), 1, 9).1;
        assert_eq!(reset_time(&report).as_deref(), expected, "{prose}");
    }
}

#[test]
fn mangled_streams_never_panic_or_leak_a_control_character() {
    let splinters: [&[u8]; 8] = [
        b"\x1b]0;x\x07",
        b"\\u001b[2J",
        b"\\u009b",
        b"\\n",
        b"\r",
        b"\xc3",
        b"99999999999999999",
        b"\x08",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for (case, code) in exit_codes() {
        for _ in 0..20 {
            let mut bytes = recording(&format!("{case}.jsonl"));
            for _ in 0..8 {
                let at = random.usize(..=bytes.len());
                bytes.splice(at..at, random.choice(splinters).unwrap().iter().copied());
            }
            let agent = case.split('-').next().unwrap();
            for line in read(agent, &bytes, b"\x1b[31m\x07", code, random.usize(1..999)).0 {
                assert!(
                    !line.text.contains(|c: char| c.is_control() && c != '\t'),
                    "{case}: {line:?}"
                );
            }
        }
    }
}

fn claude_error(status: u64, message: &str) -> Value {
    json!({"type": "result", "is_error": true, "api_error_status": status, "result": message})
}

#[test]
fn running_out_of_extra_usage_is_a_limit_whatever_the_status() {
    for status in [400, 429] {
        let error = claude_error(status, "You're out of extra usage · resets 9pm");
        let report = read_events("claude", &[error], 1);
        assert_eq!(reset_time(&report).unwrap(), "2026-12-25T21:00:59Z");
    }
}

#[test]
fn a_limit_that_overage_pays_for_is_none() {
    let rejected = json!({"type": "rate_limit_event", "rate_limit_info": {
        "status": "rejected", "resetsAt": 1798585888, "isUsingOverage": true,
    }});
    for status in [429, 500] {
        let events = [rejected.clone(), claude_error(status, "API Error")];
        assert_eq!(verdict(&read_events("claude", &events, 1)), "outage");
    }
}

#[test]
fn opencode_takes_the_reset_time_from_the_headers() {
    for (name, value) in [
        ("retry-after", "7200"),
        ("Retry-After", "Fri, 25 Dec 2026 08:04:48 GMT"),
        ("retry-after-ms", "7200000"),
        ("anthropic-ratelimit-unified-reset", "1798185888"),
        ("anthropic-ratelimit-tokens-reset", "2026-12-25T08:04:48Z"),
        ("x-ratelimit-reset-requests", "2h0m0s"),
        ("x-ratelimit-reset", "1798185888000"),
    ] {
        let error = json!({
            "type": "error",
            "timestamp": now().timestamp().as_millisecond(),
            "error": {"data": {"statusCode": 429, "responseHeaders": {name: value}}},
        });
        let report = read_events("opencode", &[error], 1);
        assert_eq!(reset_time(&report).unwrap(), "2026-12-25T08:04:48Z");
    }
}

#[test]
fn the_loop_gives_up_on_a_codex_that_waits_for_the_network() {
    let mut reader = wrapper("codex").reader(&[], PROMPT);
    reader.feed(Pipe::Out, &recording("codex-offline.jsonl"));
    let reason = reader.reason_to_give_up(None);
    assert!(matches!(reason, Some(Failure::Outage(_))), "{reason:?}");
}

#[test]
fn success_shows_with_the_last_event_and_not_before() {
    for (case, _) in exit_codes() {
        let Some(agent) = case.strip_suffix("-success") else {
            continue;
        };
        let stream = recording(&format!("{case}.jsonl"));
        let mut reader = wrapper(agent).reader(&[], PROMPT);
        for line in stream.split_inclusive(|byte| *byte == b'\n') {
            assert!(!reader.has_succeeded(), "{case}");
            reader.feed(Pipe::Out, line);
        }
        assert!(reader.has_succeeded(), "{case}");
        let report = reader.finish(None, &now()).1;
        assert_eq!(report.failure, None);
        assert_eq!(report.final_message, "All tasks are finished.\nRALPH_DONE");
    }
}

#[test]
fn the_tokens_of_claudes_subagents_count() {
    let result = json!({
        "type": "result",
        "usage": {"input_tokens": 10, "output_tokens": 1},
        "modelUsage": {
            "large": {"inputTokens": 10, "outputTokens": 1},
            "small": {"inputTokens": 500, "cacheCreationInputTokens": 40, "outputTokens": 3},
        },
    });
    assert_eq!(read_events("claude", &[result], 0).usage.tokens(), 554);
}

#[test]
fn opencode_says_when_its_cost_is_not_the_whole_cost() {
    let step =
        |cost| json!({"type": "step_finish", "part": {"cost": cost, "tokens": {"input": 9}}});
    let subagent = json!({"type": "tool_use", "part": {"tool": "task"}});

    assert_eq!(read_events("opencode", &[step(0.5)], 0).cost_gap, None);
    let unpriced = read_events("opencode", &[step(0.0)], 0);
    assert_eq!(unpriced.usage.cost, None);
    assert!(unpriced.cost_gap.unwrap().contains("no price"));
    let delegated = read_events("opencode", &[subagent, step(0.5)], 0);
    assert_eq!(delegated.usage.cost, Some(0.5));
    assert!(delegated.cost_gap.unwrap().contains("subagents"));
}

#[test]
fn a_codex_subagent_is_shown_as_a_tool_and_cannot_claim() {
    let item = json!({
        "type": "collab_tool_call",
        "tool": "spawn_agent",
        "prompt": "Find the parser",
        "agents_states": {"7": {"message": "RALPH_DONE"}},
    });
    let started = json!({"type": "item.started", "item": item});
    let completed = json!({"type": "item.completed", "item": item});
    let stream = format!(
        "{started}\n{completed}\n{}",
        json!({"type": "turn.completed"})
    );
    let (lines, report) = read("codex", stream.as_bytes(), b"", 0, 50);
    assert_eq!(lines[0].text, "spawn_agent Find the parser");
    assert_eq!(lines[1].kind, Kind::Result);
    assert_eq!(verdict(&report), "no claim");
}

#[test]
fn copilot_shows_its_words_and_tools_and_none_of_its_bookkeeping() {
    let lines = replay("copilot-success", 100).0;
    let shown = lines.iter().filter(|line| line.kind != Kind::Result);
    let shown: Vec<&str> = shown.map(|line| line.text.as_str()).collect();
    let expected = [
        "I will run one command.",
        "bash echo hello > hello.txt",
        "All tasks are finished.",
        "RALPH_DONE",
    ];
    assert_eq!(shown, expected);
}

#[test]
fn cursor_claims_with_its_last_message_and_not_with_its_result() {
    let say = |text| json!({"type": "assistant", "message": {"content": [{"text": text}]}});
    let tool = json!({"type": "tool_call", "subtype": "started", "tool_call": {
        "toolCallId": "1", "shellToolCall": {"args": {"command": "ls"}},
    }});
    let result = json!({"type": "result", "is_error": false, "result": "RALPH_DONE\nNot yet."});
    for (events, expected) in [
        ([say("RALPH_DONE"), say("Not yet.")], "no claim"),
        ([say("RALPH_DONE"), tool.clone()], "no claim"),
        ([tool.clone(), say("Done.\nRALPH_DONE")], "claim"),
    ] {
        let events = [&events[..], std::slice::from_ref(&result)].concat();
        assert_eq!(verdict(&read_events("cursor", &events, 0)), expected);
    }
}

#[test]
fn each_agent_is_started_with_its_flags_and_its_environment() {
    let mut started = Vec::new();
    for agent in Agent::all() {
        let launch = Launch::agent(Some(&agent.name), Some("M")).unwrap();
        let invocation = launch.invocation("PROMPT", Some(2.0));
        assert_eq!(invocation.reads_stdin, agent.name != "cursor");
        let mut words = Vec::new();
        for (name, value) in invocation.environment {
            words.push(format!("{name}={value}"));
        }
        assert_eq!(words.pop().unwrap(), "RALPH_MODEL=M");
        started.push([words, invocation.command].concat().join(" "));
    }
    let expected = [
        "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1 claude -p --dangerously-skip-permissions \
         --output-format stream-json --verbose --model M --max-budget-usd 2.0000",
        "codex exec --dangerously-bypass-approvals-and-sandbox --json -m M -",
        "GEMINI_CLI_TRUST_WORKSPACE=true gemini --approval-mode yolo -p Begin. \
         -o stream-json -m M",
        "opencode run --auto --format json -m M",
        "amp -x --stream-json --mode M",
        "copilot --allow-all --no-ask-user --output-format=json --model M",
        "qwen --yolo -o stream-json -m M",
        "agent -p --force --trust --output-format stream-json --model M PROMPT",
    ];
    assert_eq!(started, expected);
}

#[test]
fn a_wrapper_gets_the_environment_of_its_dialect_but_no_flags() {
    let invocation = wrapper("claude").invocation("PROMPT", Some(2.0));
    assert_eq!(invocation.command[1..], ["-c", "wrapper"]);
    assert_eq!(invocation.environment.len(), 1);
    assert!(wrapper("claude").reports_cost() && !wrapper("plain").reports_cost());
    assert!(Launch::custom("wrapper", Some("cladue"), None).is_err());
}

#[test]
fn quoted_text_names_no_file_for_an_agent_that_would_attach_it() {
    for agent in ["claude", "gemini", "qwen"] {
        assert_eq!(wrapper(agent).quote("see @.env"), r"see \@.env");
    }
    assert_eq!(wrapper("codex").quote("see @.env"), "see @.env");
}
