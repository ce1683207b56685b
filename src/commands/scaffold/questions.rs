//! Asks, on a terminal, for whatever the flags of a first `ralph init` left open.

use crate::loops::agents::Agent;
use crate::loops::scaffold::settings::{Choices, Settings};
use crate::loops::scaffold::templates::Catalogue;
use dialoguer::{Input, Select, console::Term};

/// `defaults` are the settings that would hold without an answer.
pub fn ask(choices: &mut Choices, defaults: &Settings) -> dialoguer::Result<()> {
    // Dying of Ctrl-C would leave the cursor hidden. With a handler, the question fails instead.
    signal_hook::flag::register(
        signal_hook::consts::SIGINT,
        std::sync::Arc::new(false.into()),
    )?;
    fill_in(choices, defaults).inspect_err(|_| _ = Term::stderr().show_cursor())
}

fn fill_in(choices: &mut Choices, defaults: &Settings) -> dialoguer::Result<()> {
    if choices.template.is_none() {
        let templates = Catalogue::load().template;
        let options = templates
            .into_iter()
            .map(|set| (format!("{}: {}", set.name, set.about), set.name));
        choices.template = Some(select("Template", options.collect(), &defaults.template)?);
    }
    if choices.agent.is_none() {
        let options = Agent::all().into_iter().map(|agent| {
            let remark = if agent.require_installed().is_ok() {
                " (installed)"
            } else {
                ""
            };
            (format!("{}{remark}", agent.name), agent.name)
        });
        choices.agent = Some(select("Agent", options.collect(), &defaults.agent)?);
    }
    if choices.goal.is_none() {
        choices.goal = Some(
            Input::new()
                .with_prompt("Goal, in a sentence")
                .allow_empty(true)
                .interact_text()?,
        );
    }
    Ok(())
}

/// Each option is a label and a value.
fn select(
    prompt: &str,
    mut options: Vec<(String, String)>,
    default: &str,
) -> dialoguer::Result<String> {
    let default = options
        .iter()
        .position(|(_, value)| value == default)
        .unwrap_or(0);
    let labels = options.iter().map(|(label, _)| label);
    let chosen = Select::new()
        .with_prompt(prompt)
        .items(labels)
        .default(default)
        .interact()?;
    Ok(options.swap_remove(chosen).1)
}
