//! Sorts the text under a story's heading into its description, criteria, priority, dependencies and notes.

use crate::loops::project::outline::{Block, Kind};
use crate::loops::project::prd::rank;

#[derive(Debug, Default)]
pub struct Story {
    pub id: Option<String>,
    pub title: String,
    pub description: String,
    pub criteria: Vec<String>,
    pub priority: Option<f64>,
    pub depends_on: Option<Vec<String>>,
    pub notes: String,
    pub line: usize,
}

/// Each is opened by a label or a subheading.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Description,
    Criteria,
    Priority,
    Dependencies,
    Notes,
}

impl Story {
    /// All but what the heading gives.
    pub fn read(body: &[Block]) -> Self {
        let mut story = Self::default();
        let has_criteria_label = body.iter().any(labels_criteria);
        let mut current = Part::Description;
        for block in body {
            match block.kind {
                Kind::Code => story.add_code(current, &block.text),
                Kind::Heading(_) if !names_a_part(block) => {
                    // Criteria are often grouped under subheadings of their own.
                    if current != Part::Criteria || !block.label().starts_with("scenario") {
                        current = Part::Notes;
                        story.add(current, &block.text, true);
                    }
                }
                Kind::Item { .. }
                    if current == Part::Criteria
                        || !has_criteria_label && current == Part::Description =>
                {
                    let aside = label(&block.text).filter(|&(part, value)| match part {
                        // "Priority: shown as a badge" is a criterion.
                        Part::Priority => !value.contains(' ') && rank(value).is_some(),
                        Part::Description => current == Part::Description,
                        _ => true,
                    });
                    match aside {
                        Some((part, "")) => current = part,
                        Some((part, value)) => story.add(part, &value.replace('\n', " "), true),
                        None => story.add(Part::Criteria, &block.text.replace('\n', " "), true),
                    }
                }
                _ => current = story.add_lines(current, &block.text),
            }
        }
        story
    }

    /// Returns the part that is open after these lines.
    fn add_lines(&mut self, mut current: Part, text: &str) -> Part {
        let mut fresh = true;
        for line in text.lines() {
            let (part, text) = label(line).unwrap_or((current, line));
            let labelled = text.len() < line.len();
            self.add(part, text, fresh || labelled);
            // These two take one value, and must not swallow what follows it.
            let closes = !text.is_empty()
                && (part == Part::Priority || part == Part::Dependencies && labelled);
            current = if closes { Part::Description } else { part };
            fresh = closes || text.is_empty();
        }
        current
    }

    /// A Given/When/Then scenario is a criterion wherever it stands. Other code only explains.
    fn add_code(&mut self, current: Part, code: &str) {
        let starts = |line: &str| line.trim_start().to_lowercase().starts_with("given ");
        let part = match current {
            _ if code.lines().any(starts) => Part::Criteria,
            Part::Notes => Part::Notes,
            _ => Part::Description,
        };
        self.add(part, code, true);
    }

    /// `fresh` starts a new paragraph or criterion; otherwise `text` goes on with the last one.
    fn add(&mut self, part: Part, text: &str, fresh: bool) {
        let text = text.trim();
        let append = |to: &mut String| {
            if !to.is_empty() {
                to.push(if fresh { '\n' } else { ' ' });
            }
            to.push_str(text);
        };
        match (part, self.criteria.last_mut()) {
            _ if text.is_empty() => {}
            (Part::Criteria, Some(last)) if !fresh => append(last),
            (Part::Criteria, _) => self.criteria.push(text.into()),
            (Part::Description, _) => append(&mut self.description),
            (Part::Notes, _) => append(&mut self.notes),
            (Part::Priority, _) => self.priority = rank(text),
            (Part::Dependencies, _) => {
                let names = text
                    .split([',', ';'])
                    .map(|name| name.trim_matches([' ', '`', '.']));
                let names = names
                    .filter(|name| !matches!(&*name.to_lowercase(), "" | "none" | "n/a" | "-"));
                self.depends_on
                    .get_or_insert_default()
                    .extend(names.map(String::from));
            }
        }
    }
}

pub fn labels_criteria(block: &Block) -> bool {
    block.kind != Kind::Code
        && block
            .text
            .lines()
            .filter_map(label)
            .any(|(part, _)| part == Part::Criteria)
}

/// `### Notes` does; `### Notes: export them` is a story.
pub fn names_a_part(heading: &Block) -> bool {
    label(&heading.text).is_some_and(|(_, rest)| rest.is_empty())
}

/// The part that a line opens, and the rest of the line.
fn label(line: &str) -> Option<(Part, &str)> {
    let (label, rest) = line.split_once(':').unwrap_or((line, ""));
    let part = match label
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase()
        .as_str()
    {
        "acceptance criteria"
        | "acceptance scenarios"
        | "acceptance"
        | "criteria"
        | "done when" => Part::Criteria,
        "description" => Part::Description,
        "priority" => Part::Priority,
        "depends on" | "dependencies" => Part::Dependencies,
        "notes" | "note" => Part::Notes,
        _ => return None,
    };
    Some((part, rest.trim()))
}
