//! Amp, which prints Claude Code's stream but counts tokens by message.

use super::agent::Agent;
use super::claude;
use super::stream::{Dialect, Transcript};
use serde_json::Value;

pub fn agent() -> Agent {
    Agent {
        name: "amp".into(),
        title: "Amp",
        install: "npm install -g @ampcode/cli",
        key: "AMP_API_KEY",
        variables: "AMP_*",
        folders: "~/.amp/ $XDG_CONFIG_HOME/amp/ $XDG_DATA_HOME/amp/",
        login_files: "$XDG_DATA_HOME/amp/secrets.json",
        command: &["amp", "-x"],
        stream_flags: &["--stream-json"],
        // Amp has no choice of model; its mode selects one.
        model_flag: "--mode",
        dialect: Dialect::Events(read),
        subagents: true,
        ..Agent::default()
    }
}

fn read(event: &Value, to: &mut Transcript) -> bool {
    if event["type"] == "assistant" {
        let usage = claude::message_usage(&event["message"]["usage"]);
        to.usage.add(usage);
    }
    claude::read(event, to)
}
