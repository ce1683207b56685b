//! The command, the environment and the prompt that an agent gets.

use super::*;

#[test]
fn each_agent_is_started_with_its_flags_and_its_environment() {
    let mut started = Vec::new();
    for agent in Agent::all() {
        let launch = Launch::agent(Some(&agent.name), Some("M")).unwrap();
        let invocation = launch.invocation("PROMPT", Some(2.0));
        assert_eq!(invocation.reads_stdin, agent.name != "cursor");
        let mut words = Vec::new();
        for (name, value) in invocation.environment {
            words.push(format!("{name}={value}"));
        }
        assert_eq!(words.pop().unwrap(), "RALPH_MODEL=M");
        started.push([words, invocation.command].concat().join(" "));
    }
    let expected = [
        "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1 claude -p --dangerously-skip-permissions \
         --output-format stream-json --verbose --model M --max-budget-usd 2.0000",
        "codex exec --dangerously-bypass-approvals-and-sandbox --json -m M -",
        "GEMINI_CLI_TRUST_WORKSPACE=true gemini --approval-mode yolo -p Begin. \
         -o stream-json -m M",
        "opencode run --auto --format json -m M",
        "amp -x --stream-json --mode M",
        "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP=true \
         COPILOT_TASK_WAIT_TIMEOUT_SECONDS=86400 \
         copilot --allow-all --no-ask-user --output-format=json --model M",
        "qwen --yolo -o stream-json -m M",
        "agent -p --force --trust --output-format stream-json --model M PROMPT",
    ];
    assert_eq!(started, expected);
}

#[test]
fn a_wrapper_gets_the_environment_of_its_dialect_but_no_flags() {
    let invocation = wrapper("claude").invocation("PROMPT", Some(2.0));
    assert_eq!(invocation.command[1..], ["-c", "wrapper"]);
    assert_eq!(invocation.environment.len(), 1);
    assert!(wrapper("claude").reports_cost() && !wrapper("plain").reports_cost());
    assert!(Launch::custom("wrapper", Some("cladue"), None).is_err());
}

#[test]
fn quoted_text_names_no_file_for_an_agent_that_would_attach_it() {
    for agent in ["claude", "gemini", "qwen"] {
        assert_eq!(wrapper(agent).quote("see @.env"), r"see \@.env");
    }
    assert_eq!(wrapper("codex").quote("see @.env"), "see @.env");
}
