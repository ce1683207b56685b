//! Claude Code. Amp and Qwen Code print its stream too.

use super::agent::{Agent, Instructions, ReviewModels, Variable};
use super::stream::fields::{dollars, first_text, items, number, text};
use super::stream::{Dialect, Failure, Kind, Transcript, Usage, clean};
use jiff::Timestamp;
use serde_json::Value;

pub fn agent() -> Agent {
    Agent {
        name: "claude".into(),
        title: "Claude Code",
        install: "npm install -g @anthropic-ai/claude-code",
        key: "ANTHROPIC_API_KEY",
        variables: "ANTHROPIC_* CLAUDE_*",
        folders: "$CLAUDE_CONFIG_DIR/ ~/.claude.json \
            $XDG_STATE_HOME/claude ~/Library/Keychains",
        login_files: "$CLAUDE_CONFIG_DIR/.credentials.json ~/.claude.json",
        command: &["claude", "-p", "--dangerously-skip-permissions"],
        stream_flags: &["--output-format", "stream-json", "--verbose"],
        model_flag: "--model",
        budget_flag: Some("--max-budget-usd"),
        // Subagents would run in the background, and `-p` ends those while it reports success.
        environment: &[Variable {
            name: "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS",
            value: "1",
        }],
        dialect: Dialect::Events(read),
        reports_cost: true,
        stops_on_sigint: true,
        expands_mentions: true,
        subagents: true,
        instructions: Some(Instructions {
            file: "CLAUDE.md".into(),
            import: "@AGENTS.md".into(),
            only_if_present: true,
        }),
        review_models: ReviewModels {
            fast: "haiku",
            smart: "opus",
        },
        ..Agent::default()
    }
}

pub fn read(event: &Value, to: &mut Transcript) -> bool {
    match text(&event["type"]) {
        "assistant" => read_assistant(event, to),
        "user" => read_tool_results(event, to),
        "system" if event["subtype"] == "api_retry" => read_retry(event, to),
        "rate_limit_event" => read_rate_limit(&event["rate_limit_info"], to),
        "result" => read_result(event, to),
        "system" | "stream_event" | "tool_progress" => {}
        _ => return false,
    }
    true
}

fn read_assistant(event: &Value, to: &mut Transcript) {
    for block in items(&event["message"]["content"]) {
        let words = text(&block["text"]);
        match text(&block["type"]) {
            "text" if event["error"].is_string() => read_error(text(&event["error"]), words, to),
            "text" if event["parent_tool_use_id"].is_null() => to.message(words),
            // A subagent's words are a tool's output to the agent that called it.
            "text" => to.show(Kind::Result, words),
            "tool_use" => to.tool(text(&block["name"]), &block["input"]),
            _ => {}
        }
    }
}

fn read_error(cause: &str, message: &str, to: &mut Transcript) {
    to.show(Kind::Error, message);
    match cause {
        "authentication_failed" => to.fail(Failure::Login, message),
        "billing_error" => to.fail(Failure::Billing, message),
        _ => {}
    }
}

fn read_tool_results(event: &Value, to: &mut Transcript) {
    for block in items(&event["message"]["content"]) {
        if block["type"] == "tool_result" {
            let content = &block["content"];
            let output = content.as_str().unwrap_or(text(&content[0]["text"]));
            to.show(Kind::Result, output);
        }
    }
}

fn read_retry(event: &Value, to: &mut Transcript) {
    let cause = text(&event["error"]);
    let attempt = number(&event["attempt"]);
    let notice = format!("request failed ({cause}), retry {attempt}");
    to.show(Kind::Error, &notice);
    // Claude would go on for three minutes. One refusal may be a token that it then renews.
    if cause == "authentication_failed" && attempt > 1 {
        to.fail(Failure::Login, "the API refuses the agent's credentials");
    }
}

fn read_rate_limit(limit: &Value, to: &mut Transcript) {
    to.uses_overage |= limit["isUsingOverage"] == true;
    // With overage, the plan's allowance is used up but requests go on, and are paid for.
    if limit["status"] == "rejected" && limit["isUsingOverage"] != true {
        let seconds = limit["resetsAt"].as_i64();
        let resets = seconds.and_then(|seconds| Timestamp::from_second(seconds).ok());
        to.fail(Failure::limit(resets), "usage limit reached");
    } else if matches!(to.failure, Some(Failure::Limit { .. })) {
        to.failure = None;
    }
}

fn read_result(event: &Value, to: &mut Transcript) {
    to.ended = true;
    if let Some(usage) = total_usage(event) {
        to.usage = usage;
    }
    to.usage.cost = dollars(&event["total_cost_usd"]);
    let denied_tool = event["permission_denials"][0]["tool_name"].as_str();
    to.denied = denied_tool.map(clean);

    // A failed request has the subtype "success" too.
    if event["is_error"] == true || text(&event["subtype"]).starts_with("error") {
        read_failure(event, to);
        return;
    }
    to.failure = None;
    let result = text(&event["result"]);
    if !result.trim().is_empty() {
        to.conclude(result);
    }
}

fn read_failure(event: &Value, to: &mut Transcript) {
    let message = first_text(&[
        &event["result"],
        &event["errors"][0],
        &event["error"],
        &event["error"]["message"],
        &event["subtype"],
    ]);
    let status = number(&event["api_error_status"]);
    match to.failure {
        Some(Failure::Login(_) | Failure::Billing(_)) => {}
        _ if event["subtype"] == "error_max_budget_usd" => to.failure = Some(Failure::Budget),
        // A server's error is no usage limit, whatever was announced before it.
        Some(Failure::Limit { resets, .. }) if status < 500 => {
            to.fail(Failure::limit(resets), message);
        }
        _ if event["api_error"] == "connection_failed" => to.fail(Failure::Outage, message),
        _ => to.fail(Failure::of_status(status), message),
    }
}

/// `usage` leaves the subagents out. `modelUsage` has them, and is empty after an early failure.
fn total_usage(result: &Value) -> Option<Usage> {
    let models = result["modelUsage"].as_object();
    let Some(models) = models.filter(|models| !models.is_empty()) else {
        let usage = &result["usage"];
        return usage.is_object().then(|| message_usage(usage));
    };
    let mut total = Usage::default();
    for model in models.values() {
        let written_to_cache = number(&model["cacheCreationInputTokens"]);
        total.add(Usage {
            input_tokens: number(&model["inputTokens"]).saturating_add(written_to_cache),
            cached_tokens: number(&model["cacheReadInputTokens"]),
            output_tokens: number(&model["outputTokens"]),
            cost: None,
        });
    }
    Some(total)
}

pub fn message_usage(usage: &Value) -> Usage {
    let written_to_cache = number(&usage["cache_creation_input_tokens"]);
    Usage {
        input_tokens: number(&usage["input_tokens"]).saturating_add(written_to_cache),
        cached_tokens: number(&usage["cache_read_input_tokens"]),
        output_tokens: number(&usage["output_tokens"]),
        cost: None,
    }
}
