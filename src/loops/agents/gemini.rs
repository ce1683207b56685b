//! Gemini CLI.

use super::agent::{Agent, Instructions, ReviewModels, Variable};
use super::stream::fields::{first_text, number, text};
use super::stream::{Dialect, Failure, Kind, Transcript, Usage};
use serde_json::Value;

pub fn agent() -> Agent {
    Agent {
        name: "gemini".into(),
        title: "Gemini CLI",
        install: "npm install -g @google/gemini-cli",
        key: "GEMINI_API_KEY",
        variables: "GEMINI_* GOOGLE_API_KEY",
        folders: "~/.gemini/",
        login_files: "~/.gemini/oauth_creds.json ~/.gemini/.env",
        // Inside its own shell it refuses to start without some text for `-p`, which it puts after
        // the prompt on standard input.
        command: &["gemini", "--approval-mode", "yolo", "-p", "Begin."],
        stream_flags: &["-o", "stream-json"],
        model_flag: "-m",
        // `--skip-trust` would start it too, but with the project's settings ignored.
        environment: &[Variable {
            name: "GEMINI_CLI_TRUST_WORKSPACE",
            value: "true",
        }],
        dialect: Dialect::EventsAndExitCode(read, http_status),
        expands_mentions: true,
        subagents: true,
        instructions: Some(Instructions {
            file: "GEMINI.md".into(),
            import: "@./AGENTS.md".into(),
            only_if_present: false,
        }),
        review_models: ReviewModels {
            fast: "flash",
            smart: "pro",
        },
        ..Agent::default()
    }
}

fn read(event: &Value, to: &mut Transcript) -> bool {
    match text(&event["type"]) {
        "message" if event["role"] == "assistant" => to.fragment(text(&event["content"])),
        "tool_use" => to.tool(text(&event["tool_name"]), &event["parameters"]),
        "tool_result" => to.show(Kind::Result, text(&event["output"])),
        "error" => read_error(text(&event["message"]), to),
        "result" => read_result(event, to),
        "init" | "message" => {}
        _ => return false,
    }
    true
}

fn read_error(message: &str, to: &mut Transcript) {
    to.flush();
    to.show(Kind::Error, message);
    // The loop detector only warns, and then reports success.
    if message.contains("Loop detected") {
        to.fail(Failure::Other, message);
    }
}

fn read_result(event: &Value, to: &mut Transcript) {
    let stats = &event["stats"];
    to.ended = true;
    to.usage = Usage::including_cached(
        number(&stats["input_tokens"]),
        number(&stats["cached"]),
        number(&stats["output_tokens"]),
    );
    if event["status"] != "success" {
        to.fail(Failure::Other, first_text(&[&event["error"]["message"]]));
    }
}

/// Gemini exits with 41 when it has no login, and with a failed request's status modulo 256.
fn http_status(exit_code: i32) -> Option<u64> {
    if exit_code == 41 {
        return Some(401);
    }
    [401, 429, 500, 502, 503, 504, 529]
        .into_iter()
        .find(|status| Ok(status % 256) == u64::try_from(exit_code))
}
