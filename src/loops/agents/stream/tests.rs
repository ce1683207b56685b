use super::*;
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

fn read(dialect: Dialect, out: &[u8], err: &[u8], code: i32, chunk: usize) -> (Vec<Line>, Report) {
    let mut reader = Reader::new(dialect, &["RALPH_DONE".into()], PROMPT);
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
    read(
        Dialect::of(case.split('-').next().unwrap()),
        &out,
        &err,
        code,
        chunk,
    )
}

fn verdict(report: &Report) -> &'static str {
    match &report.failure {
        None if report.denied.is_some() => "denied",
        None if report.marker => "claim",
        None => "no claim",
        Some(Failure::Login(_)) => "login",
        Some(Failure::Billing(_)) => "billing",
        Some(Failure::Limit { .. }) => "limit",
        Some(Failure::Budget) => "budget",
        Some(Failure::Other(_)) => "failed",
    }
}

#[test]
fn every_recording_gets_its_verdict_however_it_is_chunked() {
    assert_eq!(exit_codes().len(), 43);
    for (case, _) in exit_codes() {
        let expected = match case.split_once('-').unwrap().1 {
            "success" | "plain-text" | "sandbox-blocks-commit" => "claim",
            "decoy" => "no claim",
            "401" | "not-logged-in" => "login",
            "no-credit" => "billing",
            "usage-limit" => "limit",
            "max-budget" => "budget",
            "permission-denied" => "denied",
            _ => "failed",
        };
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
            crate::loops::agents::Agent::named(Some(agent))
                .unwrap()
                .reports_cost,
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
    let stream = br#"{"type":"user","message":{"content":[{"type":"text","text":"RALPH_DONE"}]}}
{"type":"assistant","message":{"content":[{"type":"text","text":"a"}],"usage":{"input_tokens":10,"output_tokens":1}}}
{"type":"assistant","message":{"content":[{"type":"text","text":"b"}],"usage":{"input_tokens":20,"output_tokens":2}}}
{"type":"result","subtype":"success","is_error":false,"result":"b"}"#;
    let report = read(Dialect::Amp, stream, b"", 0, 9).1;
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
        let report = read(Dialect::Codex, events.join("\n").as_bytes(), b"", 0, 50).1;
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
            verdict(&read(Dialect::Plain, out.as_bytes(), b"", code, 5).1),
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
    let (lines, report) = read(Dialect::Claude, &stream, b"", 0, 64);
    assert!(report.marker);
    let first: Vec<&str> = lines[..3].iter().map(|line| &*line.text).collect();
    assert_eq!(first, ["{\"type\":\"novel\"}", "{broken", "\u{fffd}"]);
}

#[test]
fn reset_times_are_read_from_events_and_from_prose() {
    let resets = |case| match replay(case, 4096).1.failure {
        Some(Failure::Limit { resets, .. }) => resets.unwrap().to_string(),
        other => panic!("{other:?}"),
    };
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
        assert_eq!(
            failure::reset_time(prose, &now())
                .map(|time| time.to_string())
                .as_deref(),
            expected,
            "{prose}"
        );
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
            let dialect = Dialect::of(case.split('-').next().unwrap());
            for line in read(dialect, &bytes, b"\x1b[31m\x07", code, random.usize(1..999)).0 {
                assert!(
                    !line.text.contains(|c: char| c.is_control() && c != '\t'),
                    "{case}: {line:?}"
                );
            }
        }
    }
}
