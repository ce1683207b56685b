//! Tokens and cost.

use super::*;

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
