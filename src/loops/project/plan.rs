//! Counts the tasks in an implementation plan. A plan has no fixed form, so this informs and never decides.

use super::outline::{self, Block, Kind};

/// Headings of lists that are ticked again for every task.
const STANDING: [&str; 5] = [
    "checklist",
    "definition of done",
    "before each",
    "before every",
    "legend",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    pub title: String,
    pub done: bool,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub tasks: Vec<Task>,
}

impl Plan {
    /// `None` when there are no checkboxes to count.
    pub fn parse(text: &str) -> Option<Self> {
        let standing = |heading: &Block| {
            let label = heading.label();
            let of_tasks = ["task checklist", "implementation checklist"]
                .iter()
                .any(|l| label.starts_with(l));
            heading.level() != Some(1)
                && !of_tasks
                && STANDING.iter().any(|words| label.contains(words))
        };
        let blocks = outline::parse(text);
        let tasks: Vec<Task> = outline::under(&blocks, standing)
            .filter_map(|(block, standing)| match block.kind {
                Kind::Item {
                    ticked: Some(done), ..
                } if !standing => Some(Task {
                    title: block.text.lines().next().unwrap_or_default().into(),
                    done,
                }),
                _ => None,
            })
            .collect();
        (!tasks.is_empty()).then_some(Self { tasks })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_boxes_in_task_lists_count() {
        let text = "# Plan\n- [x] Parse\n- [ ] **Print**\n- [2026-01-29] note\n```\n- [ ] sample\n```\n\
                    ## Release checklist\n- [ ] Tests pass\n## Later\n1. [X] Ship\n";
        let tasks = Plan::parse(text).unwrap().tasks;
        let seen: Vec<_> = tasks
            .iter()
            .map(|task| (task.title.as_str(), task.done))
            .collect();
        assert_eq!(seen, [("Parse", true), ("Print", false), ("Ship", true)]);
    }

    #[test]
    fn a_plan_without_boxes_is_not_a_finished_plan() {
        assert!(Plan::parse("# Plan\n- Parse\n- [2026-01-29] Print\n").is_none());
    }
}
