//! `ralph accept`: lists the open objections, and lifts those that a person agrees with.

use super::text::inert;
use crate::commands::{Exit, output};
use crate::diagnostic::{Result, count};
use crate::loops::run::objections::{self, Choice};
use crate::loops::run::settings;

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
        output::out(inert(&format!(
            "{:>3}. {}",
            objection.number, objection.text
        )));
    }
    output::out(
        "Mend each, or lift it with `ralph accept N`. `ralph accept --all` lifts them all.",
    );
    Ok(Exit::Done)
}
