//! Asks, on a terminal, for whatever the flags of a first `ralph init` left open.

use crate::loops::agents::Agent;
use crate::loops::scaffold::catalogue::Catalogue;
use crate::loops::scaffold::choices::Choices;
use crate::loops::scaffold::settings::Settings;
use dialoguer::{Input, Select, console::Term};
use signal_hook::consts::SIGINT;
use std::sync::Arc;

struct Answer {
    value: String,
    label: String,
}

/// `defaults` are the settings that would hold without an answer.
pub fn ask(choices: &mut Choices, defaults: &Settings) -> dialoguer::Result<()> {
    // Dying of Ctrl-C would leave the cursor hidden. With a handler, the question fails instead.
    signal_hook::flag::register(SIGINT, Arc::default())?;
    let outcome = fill_in(choices, defaults);
    if outcome.is_err() {
        let _ = Term::stderr().show_cursor();
    }
    outcome
}

fn fill_in(choices: &mut Choices, defaults: &Settings) -> dialoguer::Result<()> {
    if choices.template.is_none() {
        choices.template = Some(select("Template", &templates(), &defaults.template)?);
    }
    if choices.agent.is_none() {
        choices.agent = Some(select("Agent", &agents(), &defaults.agent)?);
    }
    if choices.goal.is_none() {
        let question = Input::new().with_prompt("Goal, in a sentence");
        choices.goal = Some(question.allow_empty(true).interact_text()?);
    }
    Ok(())
}

fn templates() -> Vec<Answer> {
    let mut answers = Vec::new();
    for template in Catalogue::load().template {
        answers.push(Answer {
            label: format!("{}: {}", template.name, template.about),
            value: template.name,
        });
    }
    answers
}

fn agents() -> Vec<Answer> {
    let mut answers = Vec::new();
    for agent in Agent::all() {
        let value = agent.name.to_string();
        let label = match agent.require_installed() {
            Ok(_) => format!("{value} (installed)"),
            Err(_) => value.clone(),
        };
        answers.push(Answer { value, label });
    }
    answers
}

fn select(question: &str, answers: &[Answer], default: &str) -> dialoguer::Result<String> {
    let default = answers.iter().position(|answer| answer.value == default);
    let chosen = Select::new()
        .with_prompt(question)
        .items(answers.iter().map(|answer| &answer.label))
        .default(default.unwrap_or(0))
        .interact()?;
    Ok(answers[chosen].value.clone())
}
