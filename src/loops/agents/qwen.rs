//! Qwen Code, which prints Claude Code's stream but counts tokens in its own way.

use super::agent::Agent;
use super::claude;
use super::stream::fields::number;
use super::stream::{Dialect, Transcript, Usage};
use serde_json::Value;

pub fn agent() -> Agent {
    Agent {
        name: "qwen".into(),
        title: "Qwen Code",
        install: "npm install -g @qwen-code/qwen-code",
        key: "OPENAI_API_KEY",
        login_settings: &["OPENAI_BASE_URL", "OPENAI_MODEL"],
        variables: "QWEN_* OPENAI_* DASHSCOPE_* ANTHROPIC_* GEMINI_*",
        folders: "~/.qwen/",
        login_files: "~/.qwen/oauth_creds.json ~/.qwen/.env",
        command: &["qwen", "--yolo"],
        stream_flags: &["-o", "stream-json"],
        model_flag: "-m",
        dialect: Dialect::Events(read),
        expands_mentions: true,
        subagents: true,
        ..Agent::default()
    }
}

fn read(event: &Value, to: &mut Transcript) -> bool {
    let is_known = claude::read(event, to);
    // After a 429 it pauses for up to five minutes, ten times over.
    if event["type"] == "system" && event["subtype"] == "retry" {
        to.retry("request failed, retrying");
    }
    if event["type"] == "result" {
        let usage = &event["usage"];
        to.usage = Usage::including_cached(
            number(&usage["input_tokens"]),
            number(&usage["cache_read_input_tokens"]),
            number(&usage["output_tokens"]),
        );
    }
    is_known
}
