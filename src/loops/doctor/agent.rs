//! Whether the agent is installed, would start, and would read AGENTS.md.

use super::scripts::{self, Place, Script};
use crate::config::{self, Config};
use crate::diagnostic::{Diagnostic, Rule};
use crate::files;
use crate::loops::agents::{self, Agent, Instructions};
use crate::loops::project::{AGENTS_FILE, Project};

pub fn examine(project: &Project, config: &Config, scripts: &[Script]) -> Vec<Diagnostic> {
    let settings = files::find(&config.root, config::FILE_NAME);
    let at_key = |finding: Diagnostic, key: &str| match &settings {
        Some(path) => finding.at(path, config::line_of_key(&files::lenient_text(path), key)),
        None => finding.in_file(&project.root),
    };
    if let Some(command) = &config.looping.command {
        let missing = agents::require_command(command, &project.root).err();
        return Vec::from_iter(missing.map(|error| at_key(error, "command")));
    }
    let configured = config.looping.agent.as_deref();
    let mut agent = match Agent::named(configured) {
        Ok(agent) => agent,
        Err(error) => return vec![at_key(error, "agent")],
    };
    let mut place = None;
    if configured.is_none()
        && let Some((named, at)) = named_in(scripts)
    {
        agent = named;
        place = Some(at);
    }

    let mut found = Vec::new();
    for error in agent
        .require_installed()
        .err()
        .into_iter()
        .chain(as_root(&agent))
    {
        found.push(match &place {
            Some(place) => error.at(place.path, place.line),
            None => at_key(error, "agent"),
        });
    }
    found.extend(unread_agents_file(project, &agent));
    found
}

/// The agent that `ralph run` takes where nothing is configured.
pub fn in_scripts(project: &Project) -> Option<String> {
    let scripts = scripts::read(project, &mut Vec::new());
    named_in(&scripts).map(|(agent, _)| agent.name)
}

/// A hand-made project names its agent only in its script, which may offer several.
fn named_in(scripts: &[Script]) -> Option<(Agent, Place<'_>)> {
    let mut named = Vec::new();
    for agent in Agent::all() {
        if let Some(place) = scripts::mention(scripts, &agent.name) {
            named.push((agent, place));
        }
    }
    let is_missing = |(agent, _): &(Agent, Place<'_>)| agent.require_installed().is_err();
    named.into_iter().min_by_key(is_missing)
}

fn as_root(agent: &Agent) -> Option<Diagnostic> {
    let in_sandbox = std::env::var_os("IS_SANDBOX").is_some_and(|value| value == "1");
    if agent.name != "claude" || !is_root() || in_sandbox {
        return None;
    }
    let message = "Claude Code refuses to skip permissions for root";
    let help = "run the loop as an ordinary user; `ralph init --with sandbox` sets one up";
    Some(Diagnostic::error(Rule::ClaudeAsRoot, message).help(help))
}

fn unread_agents_file(project: &Project, agent: &Agent) -> Option<Diagnostic> {
    project.find(AGENTS_FILE)?;
    let wanted = agent.instructions.as_ref()?;
    let path = project.find(&wanted.file);
    let path = path.unwrap_or_else(|| project.root.join(&wanted.file));
    if !wanted.needed_in(project) || Instructions::imported_by(&files::lenient_text(&path)) {
        return None;
    }
    let message = format!("{} loads {}, not AGENTS.md", agent.title, wanted.file);
    let help = format!("put the line `{}` in {}", wanted.import, wanted.file);
    let warning = Diagnostic::warning(Rule::AgentsUnread, message);
    Some(warning.in_file(path).help(help))
}

#[cfg(unix)]
fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

#[cfg(not(unix))]
fn is_root() -> bool {
    false
}
