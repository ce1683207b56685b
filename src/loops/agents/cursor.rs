//! Cursor's CLI. It has no package to test with, so all of this was read, and none of it run.

use super::agent::Agent;
use super::stream::fields::{first_text, items, number, text};
use super::stream::{Dialect, Failure, Kind, Transcript, Usage, clean};
use serde_json::Value;

pub fn agent() -> Agent {
    Agent {
        name: "cursor".into(),
        title: "Cursor",
        install: "curl -fsS https://cursor.com/install | bash",
        key: "CURSOR_API_KEY",
        variables: "CURSOR_*",
        folders: "~/.cursor/ $XDG_CONFIG_HOME/cursor/ ~/Library/Keychains",
        login_files: "$XDG_CONFIG_HOME/cursor/auth.json",
        command: &["agent", "-p", "--force", "--trust"],
        stream_flags: &["--output-format", "stream-json"],
        model_flag: "--model",
        prompt_is_argument: true,
        dialect: Dialect::Events(read),
        ..Agent::default()
    }
}

fn read(event: &Value, to: &mut Transcript) -> bool {
    match text(&event["type"]) {
        "assistant" => {
            let blocks = items(&event["message"]["content"]);
            let message: String = blocks.iter().map(|block| text(&block["text"])).collect();
            to.message(&message);
        }
        "tool_call" => read_tool_call(event, to),
        "result" => read_result(event, to),
        "system" | "user" | "thinking" => {}
        _ => return false,
    }
    true
}

/// A call stands under a key that names its tool, such as `shellToolCall`, or under `function`.
fn read_tool_call(event: &Value, to: &mut Transcript) {
    let Some(fields) = event["tool_call"].as_object() else {
        return;
    };
    for (key, call) in fields {
        let Some(name) = key.strip_suffix("ToolCall").or(call["name"].as_str()) else {
            continue;
        };
        if event["subtype"] == "started" {
            to.tool(name, &call["args"]);
        } else if call["result"]["rejected"].is_object() {
            to.denied = Some(clean(name));
        } else {
            to.show(Kind::Result, text(&call["result"]["success"]["stdout"]));
        }
    }
}

/// `result` runs all the messages together, so a marker in it need not be in the final one.
fn read_result(event: &Value, to: &mut Transcript) {
    let usage = &event["usage"];
    let written_to_cache = number(&usage["cacheWriteTokens"]);
    to.ended = true;
    to.usage = Usage {
        input_tokens: number(&usage["inputTokens"]).saturating_add(written_to_cache),
        cached_tokens: number(&usage["cacheReadTokens"]),
        output_tokens: number(&usage["outputTokens"]),
        cost: None,
    };
    if event["is_error"] == true {
        let message = first_text(&[&event["result"], &event["error"], &event["subtype"]]);
        to.fail(Failure::Other, message);
    }
}
