//! The events of each agent. Fields are read leniently: a missing one is empty, never an error.

use super::transcript::{Kind, Transcript, Usage};
use super::{Dialect, Failure};
use jiff::Timestamp;
use serde_json::Value;

/// Returns whether the event called `name` is a known one.
pub fn read(dialect: Dialect, name: &str, event: &Value, to: &mut Transcript) -> bool {
    match dialect {
        Dialect::Claude | Dialect::Amp => claude(dialect, name, event, to),
        Dialect::Codex => codex(name, event, to),
        Dialect::Gemini => gemini(name, event, to),
        Dialect::Opencode => opencode(name, event, to),
        Dialect::Plain => false,
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn first_text<'a>(candidates: &[&'a Value]) -> &'a str {
    candidates
        .iter()
        .map(|value| text(value))
        .find(|text| !text.is_empty())
        .unwrap_or("no reason given")
}

/// For agents whose input count includes the cached tokens.
fn inclusive_usage(usage: &Value, cached_key: &str) -> Usage {
    let cached_tokens = number(&usage[cached_key]);
    Usage {
        input_tokens: number(&usage["input_tokens"]).saturating_sub(cached_tokens),
        cached_tokens,
        output_tokens: number(&usage["output_tokens"]),
        cost: None,
    }
}

fn claude_usage(usage: &Value) -> Usage {
    let written = number(&usage["cache_creation_input_tokens"]);
    Usage {
        input_tokens: number(&usage["input_tokens"]).saturating_add(written),
        cached_tokens: number(&usage["cache_read_input_tokens"]),
        output_tokens: number(&usage["output_tokens"]),
        cost: None,
    }
}

fn claude(dialect: Dialect, name: &str, event: &Value, to: &mut Transcript) -> bool {
    let blocks = items(&event["message"]["content"]);
    match name {
        "assistant" => {
            for block in blocks {
                match text(&block["type"]) {
                    "text" if event["error"].is_string() => {
                        claude_error(event, text(&block["text"]), to)
                    }
                    "text" if event["parent_tool_use_id"].is_null() => {
                        to.message(text(&block["text"]))
                    }
                    // A subagent's words are a tool's output to the agent that called it.
                    "text" => to.show(Kind::Result, text(&block["text"])),
                    "tool_use" => to.tool(text(&block["name"]), &block["input"]),
                    _ => {}
                }
            }
            // Claude repeats partial counts here; Amp gives its only ones.
            if dialect == Dialect::Amp {
                to.usage.add(claude_usage(&event["message"]["usage"]));
            }
        }
        "user" => {
            for block in blocks.iter().filter(|block| block["type"] == "tool_result") {
                let content = &block["content"];
                to.show(
                    Kind::Result,
                    content.as_str().unwrap_or(text(&content[0]["text"])),
                );
            }
        }
        "system" if event["subtype"] == "api_retry" => {
            let (cause, attempt) = (text(&event["error"]), number(&event["attempt"]));
            to.show(
                Kind::Error,
                &format!("request failed ({cause}), retry {attempt}"),
            );
            // Claude would go on for three minutes. One refusal may be a token that it then renews.
            if cause == "authentication_failed" && attempt > 1 {
                to.fail(Failure::Login, "the API refuses the agent's credentials");
            }
        }
        "rate_limit_event" if event["rate_limit_info"]["status"] == "rejected" => {
            let seconds = event["rate_limit_info"]["resetsAt"].as_i64();
            let resets = seconds.and_then(|seconds| Timestamp::from_second(seconds).ok());
            to.fail(
                |message| Failure::Limit { message, resets },
                "usage limit reached",
            );
        }
        "result" => claude_result(event, to),
        "system" | "rate_limit_event" | "stream_event" | "tool_progress" => {}
        _ => return false,
    }
    true
}

fn claude_error(event: &Value, message: &str, to: &mut Transcript) {
    to.show(Kind::Error, message);
    match text(&event["error"]) {
        "authentication_failed" => to.fail(Failure::Login, message),
        "billing_error" => to.fail(Failure::Billing, message),
        _ => {}
    }
}

fn claude_result(event: &Value, to: &mut Transcript) {
    to.ended = true;
    if event["usage"].is_object() {
        to.usage = claude_usage(&event["usage"]);
    }
    to.usage.cost = event["total_cost_usd"].as_f64().filter(|cost| *cost >= 0.0);
    to.denied = event["permission_denials"][0]["tool_name"]
        .as_str()
        .map(super::clean);
    // A failed request has the subtype "success" too.
    if event["is_error"] != true && !text(&event["subtype"]).starts_with("error") {
        to.failure = None;
        if let Some(result) = event["result"].as_str() {
            to.conclude(result);
        }
        return;
    }
    let message = first_text(&[
        &event["result"],
        &event["errors"][0],
        &event["error"],
        &event["subtype"],
    ]);
    match to.failure {
        Some(Failure::Limit { resets, .. }) => {
            to.fail(|message| Failure::Limit { message, resets }, message)
        }
        Some(Failure::Login(_) | Failure::Billing(_)) => {}
        _ if event["api_error_status"] == 401 => to.fail(Failure::Login, message),
        _ if event["subtype"] == "error_max_budget_usd" => to.failure = Some(Failure::Budget),
        _ => to.fail(Failure::Other, message),
    }
}

fn codex(name: &str, event: &Value, to: &mut Transcript) -> bool {
    let item = &event["item"];
    match (name, text(&item["type"])) {
        ("item.started", "command_execution") => to.tool("shell", &item["command"]),
        ("item.completed", "command_execution") => {
            to.show(Kind::Result, text(&item["aggregated_output"]))
        }
        ("item.completed", "agent_message") => to.message(text(&item["text"])),
        ("item.completed", "file_change") => {
            items(&item["changes"])
                .iter()
                .for_each(|change| to.tool(text(&change["kind"]), change));
        }
        ("item.completed", "mcp_tool_call") => to.tool(text(&item["tool"]), &item["arguments"]),
        ("item.completed", "web_search") => to.tool("search", item),
        ("item.completed", "error") => to.show(Kind::Error, text(&item["message"])),
        // These include mere retries. Only `turn.failed` is final.
        ("error", _) => to.show(Kind::Error, text(&event["message"])),
        ("turn.failed", _) => to.fail(Failure::Other, first_text(&[&event["error"]["message"]])),
        ("turn.completed", _) => {
            to.ended = true;
            to.usage
                .add(inclusive_usage(&event["usage"], "cached_input_tokens"));
        }
        ("thread.started" | "turn.started" | "item.started" | "item.updated", _) => {}
        ("item.completed", "reasoning" | "todo_list") => {}
        _ => return false,
    }
    true
}

fn gemini(name: &str, event: &Value, to: &mut Transcript) -> bool {
    match name {
        "message" if event["role"] == "assistant" => to.fragment(text(&event["content"])),
        "tool_use" => to.tool(text(&event["tool_name"]), &event["parameters"]),
        "tool_result" => to.show(Kind::Result, text(&event["output"])),
        "error" => {
            let message = text(&event["message"]);
            to.flush();
            to.show(Kind::Error, message);
            // The loop detector only warns, and then reports success.
            if message.contains("Loop detected") {
                to.fail(Failure::Other, message);
            }
        }
        "result" => {
            to.ended = true;
            to.usage = inclusive_usage(&event["stats"], "cached");
            if event["status"] != "success" {
                to.fail(Failure::Other, first_text(&[&event["error"]["message"]]));
            }
        }
        "init" | "message" => {}
        _ => return false,
    }
    true
}

fn opencode(name: &str, event: &Value, to: &mut Transcript) -> bool {
    let part = &event["part"];
    match name {
        "text" => to.message(text(&part["text"])),
        "tool_use" => {
            to.tool(text(&part["tool"]), &part["state"]["input"]);
            to.show(Kind::Result, text(&part["state"]["output"]));
        }
        "step_finish" => {
            let tokens = &part["tokens"];
            to.usage.add(Usage {
                input_tokens: number(&tokens["input"])
                    .saturating_add(number(&tokens["cache"]["write"])),
                cached_tokens: number(&tokens["cache"]["read"]),
                output_tokens: number(&tokens["output"]),
                cost: part["cost"].as_f64().filter(|cost| *cost >= 0.0),
            });
            to.ended = part["reason"] != "tool-calls";
        }
        "error" => {
            let (name, data) = (&event["error"]["name"], &event["error"]["data"]);
            let kind = match data["statusCode"].as_u64() {
                Some(401) => Failure::Login,
                Some(402) => Failure::Billing,
                _ if name == "ProviderAuthError" => Failure::Login,
                _ => Failure::Other,
            };
            let message = first_text(&[&data["message"], name]);
            to.show(Kind::Error, message);
            to.fail(kind, message);
        }
        "step_start" | "reasoning" => {}
        _ => return false,
    }
    true
}
