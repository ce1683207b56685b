//! Puts a run's events into lines for a terminal, as they happen or long after.

use super::summary;
use super::text::{BAD, BOLD, DIM, GOOD, TOOL, WARN, style_of, styled};
use crate::diagnostic::{count, some_of};
use crate::loops::agents::stream::{Kind, Line};
use crate::loops::run::record::{Check, Event, Iteration, Run, Runs, Start};
use crate::loops::run::report::Report;
use crate::loops::run::units;
use anstyle::Style;

/// Lines of text, each with its line end.
#[derive(Default)]
struct Text(String);

/// `run` already includes `event`.
pub fn event(run: &Run, event: &Event) -> String {
    let mut text = Text::default();
    match event {
        Event::Start(start) => text.banner(start),
        Event::Baseline { checks } => text.baseline(checks),
        Event::Begin { iteration, story } => {
            let position = position(*iteration, run.start.max, story.as_deref());
            text.say(BOLD, &format!("\n── Iteration {position}"));
        }
        Event::Finish(iteration) => text.finish(run, iteration),
        Event::Wait { until, why } => {
            let until = units::moment(*until);
            text.say(WARN, &format!("Waiting until {until}: {why}"));
        }
        Event::Note { text: note } | Event::Remark { text: note } => {
            text.say(WARN, &format!("note: {note}"));
        }
        Event::End(_) => return closing_lines(run),
        Event::Progress(_)
        | Event::Items { .. }
        | Event::Objections { .. }
        | Event::Allowed(_)
        | Event::Work(_)
        | Event::Push(_) => {}
    }
    text.0
}

/// They are indented, so that none can pass for one of the runner's.
pub fn agent_lines(lines: &[Line]) -> String {
    let mut text = Text::default();
    for line in lines {
        let (style, lead) = match line.kind {
            Kind::Text => (Style::new(), "  "),
            Kind::Tool => (TOOL, "  ▸ "),
            Kind::Result => (DIM, "    "),
            Kind::Error => (WARN, "  ! "),
            Kind::Other => (DIM, "  "),
        };
        text.say(style, &format!("{lead}{}", line.text));
    }
    text.0
}

pub fn closing_lines(run: &Run) -> String {
    let report = Report::of(run);
    let logs = Runs::relative_folder(report.run);
    let mut text = Text::default();
    let headline = format!("\n{}: {}", report.state.name(), report.reason);
    text.say(style_of(report.tone).bold(), &headline);
    text.say(
        DIM,
        &format!("{} · logs in {logs}", report.facts.join(" · ")),
    );
    text.0 + &summary::answers(&report) + "\n"
}

/// "3 of 50: US-002 Lend a book".
pub fn position(iteration: u32, max: u32, story: Option<&str>) -> String {
    let mut position = iteration.to_string();
    if max > 0 {
        position += &format!(" of {max}");
    }
    if let Some(story) = story {
        position += &format!(": {story}");
    }
    position
}

impl Text {
    fn say(&mut self, style: Style, line: &str) {
        self.0 += &styled(style, line);
        self.0.push('\n');
    }

    fn banner(&mut self, start: &Start) {
        let mut limits = match start.max {
            0 => "no cap".into(),
            max => format!("at most {}", count(max as usize, "iteration")),
        };
        if let Some(budget) = start.budget {
            limits += &format!(" or {}", units::dollars(budget));
        }
        self.say(
            BOLD,
            &format!("Run {}: {}, {limits}", start.run, start.subject()),
        );
        if start.confined {
            self.say(
                DIM,
                "The agent is confined to the project, temporary folders and caches.",
            );
        } else if start.agent != "command" {
            let warning = "The agent runs with permissions skipped: it can do all that you can.";
            self.say(WARN, warning);
        }
    }

    fn baseline(&mut self, checks: &[Check]) {
        self.checks("", checks);
        if checks.is_empty() {
            let warning =
                "No checks are configured, so done will be unverified and nothing is pushed.";
            self.say(WARN, warning);
            self.say(
                DIM,
                "List them under `## Validation` in AGENTS.md, or pass --check.",
            );
        } else if checks.iter().any(|check| !check.passed) {
            let warning =
                "The checks already fail before the first iteration. The agent will be told.";
            self.say(WARN, warning);
        }
    }

    fn checks(&mut self, what: &str, checks: &[Check]) {
        for check in checks {
            let time = if check.reused {
                "earlier, on the same files".into()
            } else {
                units::duration(check.seconds)
            };
            if check.passed {
                self.say(GOOD, &format!("✓ {what}passed: {} ({time})", check.command));
                continue;
            }
            self.say(BAD, &format!("✗ {what}failed: {} ({time})", check.command));
            for line in check.output.iter().chain(&check.aftermath()) {
                self.say(DIM, &format!("    {line}"));
            }
        }
    }

    fn finish(&mut self, run: &Run, iteration: &Iteration) {
        if let Some(why) = &iteration.failure {
            self.say(BAD, &format!("✗ the agent did not finish: {why}"));
        }
        for commit in &iteration.commits {
            self.say(
                Style::new(),
                &format!("+ commit {} {}", commit.hash, commit.subject),
            );
        }
        if !iteration.uncommitted.is_empty() {
            let files = some_of(&iteration.uncommitted);
            self.say(WARN, &format!("! uncommitted: {files}"));
        }
        self.checks("", &iteration.checks);
        self.checks("proof ", &iteration.proofs);
        for result in &iteration.experiments {
            self.say(GOOD, &format!("✓ {result}"));
        }
        match &iteration.review {
            Some(review) if review.approved => self.say(GOOD, "✓ the review approves"),
            Some(review) => {
                self.say(
                    BAD,
                    &format!("✗ the review does not approve: {}", review.text),
                );
            }
            None => {}
        }
        for objection in &iteration.objections {
            self.say(BAD, &format!("✗ {objection}"));
        }
        for remark in &iteration.remarks {
            self.say(WARN, &format!("note: {remark}"));
        }
        if iteration.claimed && iteration.is_faulty() {
            self.say(WARN, "The claim that the work is done is refused.");
        }
        self.say(DIM, &facts(run, iteration).join(" · "));
    }
}

fn facts(run: &Run, iteration: &Iteration) -> Vec<String> {
    let mut facts = vec![units::duration(iteration.seconds)];
    facts.extend(units::usage(iteration.usage));
    if !iteration.changed {
        facts.push("nothing changed".into());
    }
    if let Some(remote) = &iteration.pushed {
        facts.push(format!("pushed to {remote}"));
    }
    if let Some(progress) = &run.progress {
        facts.push(progress.describe());
    }
    facts
}
