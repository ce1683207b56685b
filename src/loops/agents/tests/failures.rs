//! Which kind of failure a stream shows, and when a limit resets.

use super::*;

fn claude_error(status: u64, message: &str) -> Value {
    json!({"type": "result", "is_error": true, "api_error_status": status, "result": message})
}

#[test]
fn every_recording_gets_its_verdict_however_it_is_chunked() {
    assert!(exit_codes().len() >= 57);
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
        if STILL_RETRYING.contains(&case.as_str()) {
            continue;
        }
        for chunk in [1, 7, 1 << 16] {
            assert_eq!(verdict(&replay(&case, chunk).1), expected, "{case}");
        }
    }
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
        ("resets Dec 25, 3am", Some("2026-12-25T03:00:59Z")),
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
fn the_loop_gives_up_on_an_agent_that_keeps_retrying() {
    for case in STILL_RETRYING {
        let (agent, _) = case.split_once('-').unwrap();
        let mut reader = wrapper(agent).reader(&[], PROMPT);
        reader.feed(Pipe::Out, &recording(&format!("{case}.jsonl")));
        let reason = reader.reason_to_give_up(None);
        assert!(matches!(reason, Some(Failure::Outage(_))), "{case}");
    }
}
