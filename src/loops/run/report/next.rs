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
        let set_aside = set_aside(run);
        let mut tried = run.iterations.iter().filter_map(|one| one.story.as_ref());
        let has_tried_one = tried.any(|story| set_aside.contains(&story));
        let needs_person = run.objections.iter().any(|one| one.needs_person);
        match run.status.state {
            State::Running | State::Waiting => Self::new("Watch it", "ralph logs --follow"),
            _ if needs_person => {
                let advice = format!(
                    "Mend or accept each objection, then go on with `{again}`. To list them"
                );
                Self::new(advice, "ralph accept")
            }
            State::Blocked if super::is_settled(run) && set_aside.is_empty() => {
                Self::new("Have the work checked again, and pushed", again)
            }
            State::Done if run.status.verified => after_verified(run),
            State::Done if !run.checks().is_empty() => Self::new(
                "Read the tests that changed. So that the next run can compare them, commit it all",
                "git init && git add -A && git commit -m Start",
            ),
            State::Done => Self::new(
                "Nothing has checked this work. See what is missing",
                "ralph doctor",
            ),
            State::Finished if !run.start.builds() => {
                Self::new("Read what it wrote, then build", "ralph run")
            }
            State::Stalled | State::Blocked if has_tried_one => {
                let advice = format!(
                    "Mend, split or unblock what was set aside ({logs} shows each try), \
                     then go on"
                );
                Self::new(advice, again)
            }
            State::Blocked if !set_aside.is_empty() => {
                let advice = "Give each blocked story what it needs, and take its mark out of \
                              the PRD. Then go on";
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

/// The titles of the stories that are set aside.
fn set_aside(run: &Run) -> Vec<&String> {
    let items = run.progress.iter().flat_map(|progress| &progress.items);
    let set_aside = items.filter(|item| !item.done && item.set_aside.is_some());
    set_aside.map(|item| &item.title).collect()
}

fn after_verified(run: &Run) -> Next {
    let start = &run.start;
    if let Some(push) = &run.push
        && let Some(remote) = &push.remote
        && let Some(branch) = &start.branch
        && !is_pushed(run)
    {
        if push
            .why
            .as_ref()
            .is_some_and(|why| why.contains("[rejected]"))
        {
            let advice = "The remote has commits that this branch lacks, or that the agent \
                          rewrote. Merge them, then run the loop again to check and push it all";
            return Next::new(
                advice,
                command_line(&["git", "pull", "--no-rebase", remote, branch]),
            );
        }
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
    let base = run.work.as_ref().map_or(&start.head, |work| &work.base);
    if let Some(head) = base
        && !run.commits().is_empty()
    {
        range = format!("{head:.12}..{range}");
    }
    let read = command_line(&["git", "log", "-p", &range]);
    let mut items = run.progress.iter().flat_map(|progress| &progress.items);
    if let Some(command) = without_story(&start.arguments)
        && items.any(|item| !item.done)
    {
        let advice = format!("Read the work with `{read}`, then go on with the other stories");
        return Next::new(advice, command);
    }
    Next::new("Read the work", read)
}

/// The command for the whole PRD, if these arguments chose one story of it.
fn without_story(arguments: &[String]) -> Option<String> {
    let mut words = vec!["ralph"];
    words.extend(arguments.iter().map(String::as_str));
    let flag = words.iter().position(|word| word.starts_with("--story"))?;
    let has_separate_value = words.remove(flag) == "--story";
    if has_separate_value && flag < words.len() {
        words.remove(flag);
    }
    Some(command_line(&words))
}

/// The command that started the run.
fn again(run: &Run) -> String {
    let mut words = vec!["ralph"];
    words.extend(run.start.arguments.iter().map(String::as_str));
    // The first release did not record the arguments, and a damaged journal has lost them.
    if run.start.arguments.is_empty() {
        words.push("run");
        if run.start.mode == "prompt" {
            words.extend(["--prompt", "FILE"]);
        } else if !run.start.builds() && !run.is_damaged() {
            words.push(&run.start.mode);
        }
    }
    command_line(&words)
}

fn command_line(words: &[&str]) -> String {
    shlex::try_join(words.iter().copied()).unwrap_or_default()
}
