//! The scripts that `ralph init` writes.

mod checks;
mod loop_sh;
mod plumbing;
mod ralph_sh;

/// The command line of each agent that reads its prompt from standard input, with the model `M`.
const COMMANDS: [(&str, &str); 7] = [
    (
        "claude",
        "claude -p --dangerously-skip-permissions --model M",
    ),
    (
        "codex",
        "codex exec --dangerously-bypass-approvals-and-sandbox -m M -",
    ),
    ("gemini", "gemini --approval-mode yolo -p Begin. -m M"),
    ("opencode", "opencode run --auto -m M"),
    ("amp", "amp -x --mode M"),
    ("copilot", "copilot --allow-all --no-ask-user --model M"),
    ("qwen", "qwen --yolo -m M"),
];
