//! Reads the tasks of an implementation plan: its checkboxes, with their proofs and headings.

use super::outline::{self, Block, Kind, Trail};
use super::proof;

/// Words in the heading of a list that is ticked again for every task.
const STANDING: [&str; 5] = [
    "checklist",
    "definition of done",
    "before each",
    "before every",
    "legend",
];
/// How the heading of work that is put off starts.
const PUT_OFF: [&str; 15] = [
    "later",
    "for later",
    "future",
    "deferred",
    "postponed",
    "parked",
    "someday",
    "icebox",
    "out of scope",
    "out-of-scope",
    "not planned",
    "won't do",
    "nice to have",
    "nice-to-have",
    "non-goals",
];
/// Whole headings only, since "Backlog view" is a feature.
const PUT_OFF_ALONE: [&str; 4] = ["backlog", "ideas", "optional", "maybe"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    /// The first line, without a proof.
    pub title: String,
    /// All that it says, with the plain items nested in it, each on a new line.
    pub text: String,
    pub proofs: Vec<String>,
    /// Patterns of the tests and settings whose expectations its work may change.
    pub may_change: Vec<String>,
    pub done: bool,
    /// The nearest heading above it.
    pub heading: Option<String>,
    pub line: usize,
}

#[derive(Clone, Debug)]
pub struct Plan {
    /// The work to be done now.
    pub tasks: Vec<Task>,
    /// The boxes under a heading such as "Later", which do not count.
    pub later: Vec<Task>,
}

impl Plan {
    /// `None` when there are no checkboxes to count.
    pub fn parse(text: &str) -> Option<Self> {
        let blocks = outline::parse(text);
        let mut trail = Trail::default();
        let mut tasks = Vec::new();
        let mut later = Vec::new();
        for (index, block) in blocks.iter().enumerate() {
            trail.visit(block);
            let Some(task) = Task::read(block, &blocks[index + 1..], &trail) else {
                continue;
            };
            if trail.is_under(puts_off) {
                later.push(task);
            } else if !trail.is_under(is_standing) {
                tasks.push(task);
            }
        }
        if tasks.is_empty() && later.is_empty() {
            return None;
        }
        Some(Self { tasks, later })
    }
}

impl Task {
    fn read(item: &Block, following: &[Block], trail: &Trail<'_>) -> Option<Self> {
        let Kind::Item { depth, ticked } = item.kind else {
            return None;
        };
        let done = ticked?;
        let mut text = item.text.clone();
        for detail in details(depth, following) {
            text.push('\n');
            text.push_str(&detail.text);
        }
        let first_line = item.text.lines().next().unwrap_or_default();
        Some(Self {
            title: proof::without(first_line).into(),
            proofs: proof::in_lines(&text),
            may_change: proof::may_change_in_lines(&text),
            text,
            done,
            heading: trail.headings.last().map(|heading| heading.text.clone()),
            line: item.line,
        })
    }
}

/// The plain items nested in a task at `task_depth`. A nested task keeps its own.
fn details(task_depth: usize, following: &[Block]) -> Vec<&Block> {
    let mut details = Vec::new();
    let mut subtask_depth = None;
    for block in following {
        let (depth, ticked) = match block.kind {
            Kind::Item { depth, ticked } if depth > task_depth => (depth, ticked),
            Kind::Code => continue,
            _ => break,
        };
        if subtask_depth.is_some_and(|subtask| depth > subtask) {
            continue;
        }
        if ticked.is_some() {
            subtask_depth = Some(depth);
        } else {
            subtask_depth = None;
            details.push(block);
        }
    }
    details
}

fn is_standing(heading: &Block) -> bool {
    let label = heading.label();
    let lists_tasks =
        label.starts_with("task checklist") || label.starts_with("implementation checklist");
    let is_title = heading.level() == Some(1);
    !is_title && !lists_tasks && STANDING.iter().any(|words| label.contains(words))
}

fn puts_off(heading: &Block) -> bool {
    if heading.line == 1 && heading.level() == Some(1) {
        return false;
    }
    let label = heading.label();
    // "Phase 4: Future work" and "Phase 4 (deferred)" say it in their second part.
    label.split([':', '(', ')', '—', '–']).any(|part| {
        let part = part.trim();
        let starts_with = |words: &&str| {
            part.strip_prefix(words)
                .is_some_and(|rest| rest.is_empty() || is_general(rest))
        };
        PUT_OFF_ALONE.contains(&part) || PUT_OFF.iter().any(starts_with)
    })
}

/// Tells "Future work" from "Future payments" and "Deferred loading", which are features.
fn is_general(rest: &str) -> bool {
    const NOUNS: [&str; 14] = [
        "work",
        "task",
        "item",
        "idea",
        "phase",
        "release",
        "version",
        "feature",
        "improvement",
        "enhancement",
        "consideration",
        "for",
        "to",
        "until",
    ];
    let word = rest.split_whitespace().next().unwrap_or_default();
    !word.starts_with(char::is_alphabetic) || NOUNS.contains(&word.trim_end_matches('s'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn titles(tasks: &[Task]) -> Vec<&str> {
        tasks.iter().map(|task| task.title.as_str()).collect()
    }

    #[test]
    fn only_boxes_in_task_lists_count() {
        let text = "# Plan\n- [x] Parse\n- [ ] **Print**\n- [2026-01-29] note\n\
                    ```\n- [ ] sample\n```\n## Release checklist\n- [ ] Tests pass\n\
                    ## Later\n### Web\n1. [X] Ship\n## Deferred loading\n- [ ] Load\n\
                    ## Phase 4: Future work\n- [ ] Sync\n";
        let plan = Plan::parse(text).unwrap();
        assert_eq!(titles(&plan.tasks), ["Parse", "Print", "Load"]);
        assert!(plan.tasks[0].done && !plan.tasks[1].done);
        assert_eq!(titles(&plan.later), ["Ship", "Sync"]);
    }

    #[test]
    fn a_task_has_the_proofs_written_in_it_and_under_it() {
        let text = "- [ ] Parse. Proof: `make a`\n  - [ ] Dates\n    - Proof: `make b`\n  \
                    - Also times. Proof: `make c`\n- [ ] Print\n  it. Proof: `make d`\n";
        let tasks = Plan::parse(text).unwrap().tasks;
        assert_eq!(titles(&tasks), ["Parse.", "Dates", "Print"]);
        let proofs: Vec<String> = tasks.iter().map(|task| task.proofs.join(", ")).collect();
        assert_eq!(proofs, ["make a, make c", "make b", "make d"]);
    }

    #[test]
    fn a_plan_without_boxes_is_not_a_finished_plan() {
        assert!(Plan::parse("# Plan\n- Parse\n- [2026-01-29] Print\n").is_none());
    }
}
