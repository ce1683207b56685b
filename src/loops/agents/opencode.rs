//! opencode.

use super::agent::Agent;
use super::stream::fields::{dollars, first_text, number, text};
use super::stream::{Dialect, Failure, Kind, Transcript, Usage, reset_in_headers};
use jiff::Timestamp;
use serde_json::Value;

pub fn agent() -> Agent {
    Agent {
        name: "opencode".into(),
        title: "opencode",
        install: "npm install -g opencode-ai",
        key: "ANTHROPIC_API_KEY",
        variables: "OPENCODE_* ANTHROPIC_* OPENAI_* \
            OPENROUTER_* GEMINI_* GOOGLE_GENERATIVE_AI_*",
        folders: "$XDG_CONFIG_HOME/opencode/ $XDG_DATA_HOME/opencode/ \
            $XDG_STATE_HOME/opencode/",
        login_files: "$XDG_DATA_HOME/opencode/auth.json",
        command: &["opencode", "run", "--auto"],
        stream_flags: &["--format", "json"],
        model_flag: "-m",
        dialect: Dialect::Events(read),
        reports_cost: true,
        subagents: true,
        ..Agent::default()
    }
}

fn read(event: &Value, to: &mut Transcript) -> bool {
    let part = &event["part"];
    match text(&event["type"]) {
        "text" => to.message(text(&part["text"])),
        "tool_use" => read_tool(part, to),
        "step_start" => to.ended = false,
        "step_finish" => read_step(part, to),
        "error" => read_error(event, to),
        "reasoning" => {}
        _ => return false,
    }
    true
}

fn read_tool(part: &Value, to: &mut Transcript) {
    to.tool(text(&part["tool"]), &part["state"]["input"]);
    to.show(Kind::Result, text(&part["state"]["output"]));
    if part["tool"] == "task" {
        to.cost_gap = Some("opencode does not report what its subagents spend");
    }
}

fn read_step(part: &Value, to: &mut Transcript) {
    let tokens = &part["tokens"];
    let written_to_cache = number(&tokens["cache"]["write"]);
    let mut usage = Usage {
        input_tokens: number(&tokens["input"]).saturating_add(written_to_cache),
        cached_tokens: number(&tokens["cache"]["read"]),
        output_tokens: number(&tokens["output"]),
        cost: dollars(&part["cost"]),
    };
    if usage.tokens() > 0 && usage.cost.unwrap_or(0.0) == 0.0 {
        usage.cost = None;
        to.cost_gap = Some("opencode knows no price for this model");
    }
    to.usage.add(usage);
    to.ended = part["reason"] != "tool-calls";
}

fn read_error(event: &Value, to: &mut Transcript) {
    let name = &event["error"]["name"];
    let data = &event["error"]["data"];
    let message = first_text(&[&data["message"], name]);
    let status = number(&data["statusCode"]);
    to.show(Kind::Error, message);

    let sent = event["timestamp"].as_i64();
    let sent = sent.and_then(|millis| Timestamp::from_millisecond(millis).ok());
    let resets = reset_in_headers(&data["responseHeaders"], sent);
    if name == "ProviderAuthError" {
        to.fail(Failure::Login, message);
    } else if status == 429 && resets.is_some() {
        to.fail(Failure::limit(resets), message);
    } else {
        to.fail(Failure::of_status(status), message);
    }
}
