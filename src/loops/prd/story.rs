//! Sorts the text under a story's heading into its description, criteria, proofs, priority,
//! dependencies and notes.

use crate::loops::project::outline::{self, Block, Kind};
use crate::loops::project::prd::rank;
use crate::loops::project::{checks, proof};

/// What the Markdown says of a story, from which its JSON is made.
#[derive(Debug, Default)]
pub struct Draft {
    pub id: Option<String>,
    pub title: String,
    pub description: String,
    pub criteria: Vec<String>,
    /// The proofs that belong to no one criterion.
    pub commands: Vec<String>,
    /// What follows each `May change:` that belongs to no one criterion.
    may_change: Vec<String>,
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
    Commands,
    MayChange,
    Priority,
    Dependencies,
    Notes,
}

/// A line such as `Priority: high`.
struct Labelled<'a> {
    part: Part,
    value: &'a str,
}

struct Reader {
    story: Draft,
    part: Part,
    /// Without such a label, any list holds criteria.
    has_criteria_label: bool,
    /// How deep in its list the last criterion stood.
    criterion_depth: usize,
}

impl Draft {
    /// All but what the heading gives.
    pub fn read(body: &[Block]) -> Self {
        let mut reader = Reader {
            story: Self::default(),
            part: Part::Description,
            has_criteria_label: body.iter().any(labels_criteria),
            criterion_depth: 0,
        };
        for block in body {
            reader.read(block);
        }
        reader.story.end_with_may_change();
        reader.story
    }

    /// The loop reads `May change` at the end of a criterion, and it holds for the whole story.
    fn end_with_may_change(&mut self) {
        if !self.may_change.is_empty() {
            let ending = format!("May change: {}", self.may_change.join(", "));
            self.add_to_last(Part::Criteria, &ending);
        }
    }

    /// Starts a new paragraph or criterion.
    fn add(&mut self, part: Part, text: &str) {
        let text = text.trim();
        if text.is_empty() {
            return;
        }
        match part {
            Part::Description => append(&mut self.description, '\n', text),
            Part::Notes => append(&mut self.notes, '\n', text),
            Part::Criteria => self.criteria.push(text.into()),
            Part::Commands => self.add_commands(text),
            Part::MayChange => self.may_change.push(text.trim_end_matches('.').into()),
            Part::Priority => self.priority = rank(text),
            Part::Dependencies => self.add_dependencies(text),
        }
    }

    /// Goes on with the last paragraph or criterion.
    fn add_to_last(&mut self, part: Part, text: &str) {
        let text = text.trim();
        let is_table_row = text.starts_with('|');
        let separator = if is_table_row { '\n' } else { ' ' };
        match (part, self.criteria.last_mut()) {
            (Part::Criteria, Some(last)) => append(last, separator, text),
            (Part::Description, _) => append(&mut self.description, separator, text),
            (Part::Notes, _) => append(&mut self.notes, separator, text),
            _ => self.add(part, text),
        }
    }

    /// Only a command that opens its line is one. Words around it go to the notes.
    fn add_commands(&mut self, text: &str) {
        let blocks = outline::parse(text);
        let spans = blocks.first().map_or(&[][..], |block| &block.spans);
        let command = spans.first().filter(|span| span.range.start == 0);
        if let Some(command) = command {
            self.commands.push(command.code.trim().into());
        }
        if command.is_none_or(|span| span.range.end < text.trim_end_matches('.').len()) {
            self.add(Part::Notes, &format!("Proof: {text}"));
        }
    }

    fn add_dependencies(&mut self, text: &str) {
        let names = self.depends_on.get_or_insert_default();
        for name in text.split([',', ';']) {
            let name = name.trim_matches([' ', '`', '.', '*']);
            if !["", "none", "n/a", "-"].contains(&name.to_lowercase().as_str()) {
                names.push(name.into());
            }
        }
    }
}

impl Reader {
    fn read(&mut self, block: &Block) {
        let lists_criteria = match self.part {
            Part::Criteria => true,
            Part::Description => !self.has_criteria_label,
            _ => false,
        };
        match block.kind {
            Kind::Code => self.read_code(block),
            Kind::Heading(_) if !names_a_part(block) => {
                // Criteria are often grouped under subheadings of their own.
                if self.part != Part::Criteria || !block.label().starts_with("scenario") {
                    self.part = Part::Notes;
                    self.story.add(Part::Notes, &block.text);
                }
            }
            Kind::Item { depth, .. } if lists_criteria => self.read_criterion(block, depth),
            _ => self.read_paragraph(&block.text),
        }
    }

    fn read_criterion(&mut self, item: &Block, depth: usize) {
        let text = item.text.replace('\n', " ");
        let aside = labelled(&text).filter(|aside| self.is_aside(aside));
        let Some(Labelled { part, value }) = aside else {
            self.criterion_depth = depth;
            return self.story.add(Part::Criteria, &text);
        };
        let last = self.story.criteria.last();
        let proves_last = part == Part::Commands
            && depth > self.criterion_depth
            && proof::of(&text).is_some()
            && last.is_some_and(|criterion| proof::of(criterion).is_none());
        if value.is_empty() {
            self.part = part;
        } else if proves_last {
            self.story.add_to_last(Part::Criteria, &text);
        } else {
            self.story.add(part, value);
        }
    }

    /// Whether a labelled item among the criteria is none. "Priority: shown as a badge" is one.
    fn is_aside(&self, item: &Labelled<'_>) -> bool {
        match item.part {
            Part::Priority => !item.value.contains(' ') && rank(item.value).is_some(),
            Part::Description => self.part == Part::Description,
            Part::Commands | Part::MayChange => {
                item.value.is_empty() || item.value.starts_with('`')
            }
            _ => true,
        }
    }

    /// A note above or among the criteria ends with its paragraph, and does not swallow them.
    fn read_paragraph(&mut self, text: &str) {
        let part_before = self.part;
        self.read_lines(text);
        let is_note = |label: Labelled<'_>| label.part == Part::Notes && !label.value.is_empty();
        let has_note = text.lines().filter_map(labelled).any(is_note);
        let in_passing = self.story.criteria.is_empty() || text.starts_with("Note:");
        if self.part == Part::Notes && has_note && in_passing && !text.ends_with(':') {
            self.part = part_before;
        }
    }

    fn read_lines(&mut self, text: &str) {
        let mut goes_on = false;
        for line in text.lines() {
            let Some(Labelled { part, value }) = labelled(line) else {
                if goes_on {
                    self.story.add_to_last(self.part, line);
                } else {
                    self.story.add(self.part, line);
                }
                goes_on = self.part != Part::Priority;
                if !goes_on {
                    self.part = Part::Description;
                }
                continue;
            };
            self.story.add(part, value);
            // These take one value, and must not swallow what follows it.
            let takes_one = matches!(
                part,
                Part::Priority | Part::Dependencies | Part::Commands | Part::MayChange
            );
            goes_on = !value.is_empty() && !takes_one;
            if value.is_empty() || !takes_one {
                self.part = part;
            } else if !matches!(part, Part::Commands | Part::MayChange) {
                self.part = Part::Description;
            }
        }
    }

    /// A Given/When/Then scenario is a criterion wherever it stands. Other code only explains.
    fn read_code(&mut self, code: &Block) {
        if self.part == Part::Commands {
            let commands = checks::of_fence(code);
            if !commands.is_empty() {
                return self.story.commands.extend(commands);
            }
        }
        let is_given = |line: &str| line.trim_start().to_lowercase().starts_with("given ");
        let part = match self.part {
            _ if code.text.lines().any(is_given) => Part::Criteria,
            Part::Notes => Part::Notes,
            _ => Part::Description,
        };
        self.story.add(part, &code.text);
    }
}

fn append(to: &mut String, separator: char, text: &str) {
    if !to.is_empty() && !text.is_empty() {
        to.push(separator);
    }
    to.push_str(text);
}

pub fn labels_criteria(block: &Block) -> bool {
    let mut labels = block.text.lines().filter_map(labelled);
    block.kind != Kind::Code && labels.any(|label| label.part == Part::Criteria)
}

/// `### Notes` does; `### Notes: export them` is a story.
pub fn names_a_part(heading: &Block) -> bool {
    labelled(&heading.text).is_some_and(|label| label.value.is_empty())
}

fn labelled(line: &str) -> Option<Labelled<'_>> {
    let (label, value) = line.split_once(':').unwrap_or((line, ""));
    let name = label.trim_matches(['*', '_']).to_lowercase();
    let words: Vec<&str> = name.split_whitespace().collect();
    let part = match words.as_slice() {
        ["acceptance", "criteria" | "scenarios"] | ["done", "when"] => Part::Criteria,
        ["acceptance" | "criteria"] => Part::Criteria,
        ["description"] => Part::Description,
        ["proof" | "proofs"] | ["validation", "commands"] => Part::Commands,
        ["may", "change"] => Part::MayChange,
        ["priority"] => Part::Priority,
        ["depends", "on"] | ["dependencies"] => Part::Dependencies,
        ["notes" | "note"] => Part::Notes,
        _ => return None,
    };
    // In `*Notes:* text`, the emphasis closes after the colon.
    let opening = &label[..label.len() - label.trim_start_matches(['*', '_']).len()];
    let value = value.strip_prefix(opening).unwrap_or(value).trim();
    Some(Labelled { part, value })
}
