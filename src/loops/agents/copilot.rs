//! GitHub's Copilot CLI. Its stream has neither tokens nor a cost.

use super::agent::{Agent, Variable};
use super::stream::fields::{first_text, number, text};
use super::stream::{Dialect, Failure, Kind, Transcript};
use serde_json::Value;

pub fn agent() -> Agent {
    Agent {
        name: "copilot".into(),
        title: "Copilot CLI",
        install: "npm install -g @github/copilot",
        key: "COPILOT_GITHUB_TOKEN",
        variables: "COPILOT_*",
        folders: "$COPILOT_HOME/",
        login_files: "$COPILOT_HOME/config.json",
        command: &["copilot", "--allow-all", "--no-ask-user"],
        stream_flags: &["--output-format=json"],
        model_flag: "--model",
        // Without a person, it would skip the repository's hooks and MCP servers, and give up on
        // a subagent after ten minutes. The loop's own timeout still holds.
        environment: &[
            Variable {
                name: "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS",
                value: "true",
            },
            Variable {
                name: "GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP",
                value: "true",
            },
            Variable {
                name: "COPILOT_TASK_WAIT_TIMEOUT_SECONDS",
                value: "86400",
            },
        ],
        dialect: Dialect::Events(read),
        subagents: true,
        ..Agent::default()
    }
}

fn read(event: &Value, to: &mut Transcript) -> bool {
    let data = &event["data"];
    match text(&event["type"]) {
        "assistant.message" if is_from_subagent(event) => {
            to.show(Kind::Result, text(&data["content"]));
        }
        "assistant.message" => to.message(text(&data["content"])),
        "tool.execution_start" => to.tool(text(&data["toolName"]), &data["arguments"]),
        "tool.execution_complete" => {
            to.show(Kind::Result, text(&data["result"]["content"]));
            to.show(Kind::Result, text(&data["error"]["message"]));
        }
        "assistant.turn_retry" => {
            let cause = text(&data["reason"]);
            to.show(Kind::Error, &format!("request failed ({cause}), retrying"));
        }
        "session.error" => read_error(data, to),
        "result" => read_result(number(&event["exitCode"]), to),
        // It has dozens of kinds of event for its own bookkeeping, each named `topic.event`.
        other => return other.contains('.'),
    }
    true
}

fn is_from_subagent(event: &Value) -> bool {
    event["agentId"].is_string() || event["data"]["parentToolCallId"].is_string()
}

fn read_error(error: &Value, to: &mut Transcript) {
    let message = first_text(&[&error["message"], &error["errorType"]]);
    let kind = match text(&error["errorType"]) {
        "authentication" => Failure::Login,
        _ => Failure::of_status(number(&error["statusCode"])),
    };
    to.show(Kind::Error, message);
    to.fail(kind, message);
}

fn read_result(exit_code: u64, to: &mut Transcript) {
    to.ended = true;
    if exit_code == 0 {
        to.failure = None;
    } else if to.failure.is_none() {
        to.fail(Failure::Other, &format!("exit code {exit_code}"));
    }
}
