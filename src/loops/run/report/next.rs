//! Says what to do after a run, as a command that can be typed as it stands.

use super::changes::is_pushed;
use crate::loops::run::record::{Run, State};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Next {
    /// A sentence that leads up to the command, without its closing mark.
    pub advice: String,
    pub command: String,
}

impl Next {
    pub fn after(run: &Run) -> Self {
        let implied = Self::implied(run);
        match &run.status.next {
            Some(command) if *command != implied.command => Self::new("Go on with", command),
            _ => implied,
        }
    }

    fn new(advice: impl Into<String>, command: impl Into<String>) -> Self {
        Self {
            advice: advice.into(),
            command: command.into(),
        }
    }

    fn implied(run: &Run) -> Self {
        let logs = format!("`ralph logs {}`", run.start.run);
        let again = again(run);
        let mut items = run.progress.iter().flat_map(|progress| &progress.items);
        let has_set_aside = items.any(|item| !item.done && item.set_aside.is_some());
        let needs_person = run.objections.iter().any(|one| one.needs_person);
        match run.status.state {
            State::Running | State::Waiting => Self::new("Watch it", "ralph logs --follow"),
            _ if needs_person => {
                let advice = format!(
                    "Mend or accept each objection, then go on with `{again}`. To list them"
                );
                Self::new(advice, "ralph accept")
            }
            State::Done if run.status.verified => after_verified(run),
            State::Done => Self::new(
                "Nothing has checked this work. See what is missing",
                "ralph doctor",
            ),
            State::Finished if !run.start.builds() => {
                Self::new("Read what it wrote, then build", "ralph run")
            }
            State::Stalled | State::Blocked if has_set_aside => {
                let advice = format!(
                    "Mend, split or unblock what was set aside ({logs} shows each try), \
                     then go on"
                );
                Self::new(advice, again)
            }
            State::Stalled => {
                let advice = format!("Read {logs}, tune the prompt or the plan, then go on");
                Self::new(advice, again)
            }
            State::Failed | State::Blocked => Self::new("Mend the cause, then go on", again),
            State::Finished
            | State::Capped
            | State::Stopped
            | State::Interrupted
            | State::Terminated => Self::new("Go on from where it stopped", again),
        }
    }
}

fn after_verified(run: &Run) -> Next {
    let start = &run.start;
    if let Some(push) = &run.push
        && let Some(remote) = &push.remote
        && let Some(branch) = &start.branch
        && !is_pushed(run)
    {
        let command = command_line(&["git", "push", "-u", remote, branch]);
        return Next::new("Read the work, then push it", command);
    }
    if start.branch.is_none() && start.head.is_none() {
        return Next::new(
            "Read what the agent did",
            format!("ralph logs {}", start.run),
        );
    }
    let mut range = start.branch.clone().unwrap_or_else(|| "HEAD".into());
    if let Some(head) = &start.head
        && !run.commits().is_empty()
    {
        range = format!("{head:.12}..{range}");
    }
    Next::new("Read the work", command_line(&["git", "log", "-p", &range]))
}

/// The command that started the run.
fn again(run: &Run) -> String {
    let mut words = vec!["ralph"];
    words.extend(run.start.arguments.iter().map(String::as_str));
    // The first release did not record the arguments, and a damaged journal has lost them.
    if run.start.arguments.is_empty() {
        words.push("run");
        if !run.start.builds() && !run.is_damaged() {
            words.push(&run.start.mode);
        }
    }
    command_line(&words)
}

fn command_line(words: &[&str]) -> String {
    shlex::try_join(words.iter().copied()).unwrap_or_default()
}
