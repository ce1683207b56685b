//! Codex.

use super::agent::Agent;
use super::stream::fields::{first_text, items, number, text};
use super::stream::{Dialect, Failure, Kind, Transcript, Usage};
use serde_json::Value;

pub fn agent() -> Agent {
    Agent {
        name: "codex".into(),
        title: "Codex",
        install: "npm install -g @openai/codex",
        key: "CODEX_API_KEY",
        variables: "CODEX_* OPENAI_* AZURE_OPENAI_*",
        folders: "$CODEX_HOME/",
        login_files: "$CODEX_HOME/auth.json",
        // Its own sandbox blocks `git commit`, and says nothing of it.
        command: &[
            "codex",
            "exec",
            "--dangerously-bypass-approvals-and-sandbox",
        ],
        stream_flags: &["--json"],
        model_flag: "-m",
        last_arguments: &["-"],
        dialect: Dialect::Events(read),
        subagents: true,
        ..Agent::default()
    }
}

fn read(event: &Value, to: &mut Transcript) -> bool {
    let item = &event["item"];
    match text(&event["type"]) {
        "item.started" => read_started(item, to),
        "item.completed" => return read_completed(item, to),
        "error" => read_error(text(&event["message"]), to),
        "turn.failed" => to.fail(Failure::Other, first_text(&[&event["error"]["message"]])),
        "turn.completed" => {
            let usage = &event["usage"];
            to.ended = true;
            to.usage.add(Usage::including_cached(
                number(&usage["input_tokens"]),
                number(&usage["cached_input_tokens"]),
                number(&usage["output_tokens"]),
            ));
        }
        "thread.started" | "turn.started" | "item.updated" => {}
        _ => return false,
    }
    true
}

fn read_started(item: &Value, to: &mut Transcript) {
    match text(&item["type"]) {
        "command_execution" => to.tool("shell", &item["command"]),
        "collab_tool_call" => to.tool(text(&item["tool"]), &item["prompt"]),
        _ => {}
    }
}

fn read_completed(item: &Value, to: &mut Transcript) -> bool {
    match text(&item["type"]) {
        "agent_message" => to.message(text(&item["text"])),
        "command_execution" => to.show(Kind::Result, text(&item["aggregated_output"])),
        "file_change" => {
            for change in items(&item["changes"]) {
                to.tool(text(&change["kind"]), change);
            }
        }
        "collab_tool_call" => {
            if let Some(subagents) = item["agents_states"].as_object() {
                for subagent in subagents.values() {
                    to.show(Kind::Result, text(&subagent["message"]));
                }
            }
        }
        "mcp_tool_call" => to.tool(text(&item["tool"]), &item["arguments"]),
        "web_search" => to.tool("search", item),
        "error" => to.show(Kind::Error, text(&item["message"])),
        "reasoning" | "todo_list" => {}
        _ => return false,
    }
    true
}

/// These include mere retries. Only `turn.failed` is final, and offline it never comes.
fn read_error(message: &str, to: &mut Transcript) {
    if message.contains("waiting for network") {
        to.retry(message);
    } else {
        to.show(Kind::Error, message);
    }
}
