//! `ralph accept`: lists the open objections, and lifts those that a person agrees with.

use super::text::{BAD, BOLD, GOOD, inert, styled};
use crate::commands::{Exit, output};
use crate::diagnostic::{Result, count};
use crate::loops::run::objections::{self, Choice};
use crate::loops::run::record::Objection;
use crate::loops::run::settings;
use anstyle::Style;

pub fn run(numbers: &[usize], all: bool) -> Result<Exit> {
    let (project, config) = settings::locate()?;
    let choice = if all {
        Choice::All
    } else {
        Choice::Numbers(numbers)
    };
    let result = objections::accept(&project, &config, &choice)?;
    for objection in &result.accepted {
        output::out(inert(&format!("Accepted: {}", objection.text)));
    }
    if result.left.is_empty() {
        if result.accepted.is_empty() {
            output::out("No objection is open.");
        } else {
            output::out("No objection is open. `ralph run` checks the work again, and pushes it.");
        }
        return Ok(Exit::Done);
    }
    output::out(format!("{}:", count(result.left.len(), "open objection")));
    for objection in &result.left {
        show(objection);
    }
    let has_secret = result.left.iter().any(|objection| objection.private);
    let exception = if has_secret { " but for secrets" } else { "" };
    output::out(format!(
        "\nMend each, or lift it with `ralph accept N`. `ralph accept --all` lifts them all{exception}."
    ));
    Ok(Exit::Done)
}

fn show(objection: &Objection) {
    let title = format!("\n{:>3}. {}", objection.number, objection.text);
    output::out(styled(BOLD, &title));
    for section in objection.evidence.sections() {
        output::out(inert(&format!("     {}", section.title)));
        for line in &section.lines {
            let style = match line.chars().next() {
                Some('-') if section.is_diff => BAD,
                Some('+') if section.is_diff => GOOD,
                _ => Style::new(),
            };
            output::out(styled(style, format!("       {line}").trim_end()));
        }
    }
    if !objection.criteria.is_empty() {
        output::out("     Its story asks for:");
    }
    for criterion in &objection.criteria {
        output::out(inert(&format!("       {criterion}")));
    }
}
