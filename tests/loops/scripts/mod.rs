//! The scripts that `ralph init` writes.

mod loop_sh;
mod ralph_sh;

/// Each agent's headless command line with the model `M`, as its own documentation and `--help` give it.
const COMMANDS: [(&str, &str); 5] = [
    (
        "claude",
        "claude -p --dangerously-skip-permissions --model M",
    ),
    (
        "codex",
        "codex exec --dangerously-bypass-approvals-and-sandbox -m M -",
    ),
    ("gemini", "gemini --approval-mode yolo --skip-trust -m M"),
    ("opencode", "opencode run --auto -m M"),
    ("amp", "amp -x --mode M"),
];
