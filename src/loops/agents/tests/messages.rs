//! What is shown of a stream, and which message can claim that the work is done.

use super::*;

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
