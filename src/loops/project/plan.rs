//! Reads a Markdown list of tasks: its boxes, with their ids and proofs.
//!
//! It never guesses that work is done. Any box but `x` is open, and a box that Markdown would hide
//! is an error.

use super::outline::{self, Block, Kind, Trail};
use super::story::{self, Story};
use super::{conflict_line, proof};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::pattern::pattern;
use regex_lite::Regex;
use std::path::Path;
use std::sync::LazyLock;

/// A heading puts its tasks off if it has one of these, and says no more than that.
const PUT_OFF: &str = "later, future, deferred, postponed, parked, someday, icebox, backlog, \
    ideas, optional, maybe, out of scope, not planned, won t do, nice to have, nice to haves, \
    non goals, legend, definition of done, before each commit, before every commit";
/// These say nothing about the work, as in "Phase 4: Future improvements".
const GENERAL_WORDS: &str = "a and consideration enhancement feature for improvement item or \
    phase release status task to until version work";

/// A box at the start of an item. `[P]` is spec-kit's mark for tasks that can run side by side.
static BOX: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\[\s*(?<mark>[^\]\sP\d]?)\s*\](?<text>$|[^(\[:][\s\S]*)"));
/// A line that was meant as an open task.
static OPEN_BOX: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[\s>]*([-*+]|\d+[.)])?\s*\[[ ~/-]\]\s"));
/// Such as `T014`, `T-014a` or `2.3`.
static ID: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([A-Z]+-?\d+[a-z]?|\d+(\.\d+)+[a-z]?)$"));

#[derive(Clone, Debug)]
pub struct Plan {
    /// In the order of the file, with those that are put off.
    pub tasks: Vec<Story>,
}

impl Plan {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&super::read(path)?, path)
    }

    /// `path` is only for messages.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let blocks = outline::parse(text);
        if let Some((line, what, help)) = fault_in(text, &blocks) {
            let error = Diagnostic::error(Rule::InvalidPlan, "this plan cannot be read");
            return Err(error.at(path, line).detail(what).help(help));
        }
        let mut trail = Trail::default();
        let mut tasks = Vec::new();
        for (index, block) in blocks.iter().enumerate() {
            trail.visit(block);
            if let Some(mut task) = read_task(block, &blocks[index + 1..]) {
                task.is_put_off = trail.is_under(puts_off);
                tasks.push(task);
            }
        }
        story::complete(&mut tasks);
        Ok(Self { tasks })
    }

    /// The tasks that are neither ticked nor put off.
    pub fn open(&self) -> impl Iterator<Item = &Story> {
        self.tasks
            .iter()
            .filter(|task| !task.is_ticked && !task.is_put_off)
    }
}

/// The line of what would hide a task, what that is, and its remedy.
fn fault_in(text: &str, blocks: &[Block]) -> Option<(usize, &'static str, &'static str)> {
    if let Some(index) = text.lines().position(|line| line.contains('\0')) {
        return Some((
            index + 1,
            "it has a NUL byte",
            "save it as plain UTF-8 text",
        ));
    }
    if let Some(line) = conflict_line(text) {
        let help = "keep the lines that you want, and delete the markers";
        return Some((line, "a merge left conflict markers here", help));
    }
    // After a fence that was left open, every later one opens where it should close.
    let has_open_fence = blocks
        .iter()
        .any(|block| block.is_fence_closed == Some(false));
    for block in blocks {
        let mut lines = block.text.lines().skip(usize::from(block.is_item()));
        if !lines.any(|line| OPEN_BOX.is_match(line)) {
            continue;
        }
        match block.is_fence_closed {
            Some(_) if has_open_fence => {
                let help = "close the fence above the task";
                return Some((
                    block.line,
                    "a code fence that is left open hides a task",
                    help,
                ));
            }
            Some(_) => {}
            None => {
                let help = "start the task's line with `- [ ]`, after a blank line and outside any \
                            HTML. If it is only an example, put it in a code fence";
                return Some((block.line, "a box here is no item of a list", help));
            }
        }
    }
    None
}

/// Whether an item's box is ticked, and the text after it. `None` if it has no box.
fn box_of(item: &Block) -> Option<(bool, &str)> {
    let Kind::Item { ticked, .. } = item.kind else {
        return None;
    };
    if let Some(ticked) = ticked {
        return Some((ticked, &item.text));
    }
    let found = BOX.captures(&item.text)?;
    let text = found.name("text")?.as_str().trim_start();
    Some((found["mark"].eq_ignore_ascii_case("x"), text))
}

fn read_task(item: &Block, following: &[Block]) -> Option<Story> {
    let Kind::Item { depth, .. } = item.kind else {
        return None;
    };
    let (is_ticked, own_text) = box_of(item)?;
    let details = details(depth, following);
    let mut lines = Vec::new();
    let mut blocked = None;
    for line in own_text
        .lines()
        .chain(details.iter().flat_map(|one| one.text.lines()))
    {
        let (kept, reason) = split_blocked(line);
        blocked = blocked.or(reason.map(String::from));
        if reason.is_none() || !kept.is_empty() {
            lines.push(kept);
        }
    }
    let text = lines.join("\n");
    let heading = proof::without(lines.first().unwrap_or(&"")).trim_end_matches('.');
    let (id, title) = match heading.split_once(' ') {
        Some((id, title)) if ID.is_match(id) => (id, title),
        _ => (heading, heading),
    };
    Some(Story {
        id: id.into(),
        title: title.into(),
        proofs: proof::in_lines(&text),
        may_change: proof::may_change_in_lines(&text),
        criteria: vec![text],
        is_ticked,
        blocked,
        line: item.line,
        ..Story::default()
    })
}

/// A line up to the word `Blocked:`, and the reason after that word.
fn split_blocked(line: &str) -> (&str, Option<&str>) {
    let parts = line
        .split_once("Blocked:")
        .or_else(|| line.split_once("BLOCKED:"));
    match parts {
        // In backticks or quotes, it is what the task is about.
        Some((before, reason)) if before.matches(['`', '"']).count() % 2 == 0 => {
            let before = before.trim_end_matches([' ', '(', '-', '—']);
            (before, Some(reason.trim().trim_end_matches(')')))
        }
        _ => (line, None),
    }
}

/// The plain items nested in a task at `task_depth`. A nested task keeps its own.
fn details(task_depth: usize, following: &[Block]) -> Vec<&Block> {
    let mut details = Vec::new();
    let mut subtask_depth = None;
    for block in following {
        let depth = match block.kind {
            Kind::Item { depth, .. } if depth > task_depth => depth,
            Kind::Code => continue,
            _ => break,
        };
        if subtask_depth.is_some_and(|subtask| depth > subtask) {
            continue;
        }
        if box_of(block).is_some() {
            subtask_depth = Some(depth);
        } else {
            subtask_depth = None;
            details.push(block);
        }
    }
    details
}

fn puts_off(heading: &Block) -> bool {
    if heading.line == 1 && heading.level() == Some(1) {
        return false;
    }
    let label = heading.label();
    let words = label.split(|c: char| !c.is_alphanumeric());
    let is_number = |word: &str| {
        word.trim_start_matches('v')
            .chars()
            .all(|c| c.is_ascii_digit())
    };
    let words: Vec<&str> = words.filter(|word| !is_number(word)).collect();
    let whole = format!(" {} ", words.join(" "));
    let mut rest = whole.clone();
    for phrase in PUT_OFF.split(", ") {
        rest = rest.replace(&format!(" {phrase} "), " ");
    }
    let is_general = |word: &str| {
        let singular = word.strip_suffix('s').unwrap_or(word);
        GENERAL_WORDS
            .split(' ')
            .any(|known| known == word || known == singular)
    };
    rest != whole && rest.split_whitespace().all(is_general)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Plan> {
        Plan::parse(text, Path::new("tasks.md"))
    }

    #[test]
    fn a_task_has_the_proofs_written_in_it_and_under_it() {
        let text = "- [ ] Parse. Proof: `make a`\n  - [ ] Dates\n    - Proof: `make b`\n  \
                    - Also times. Proof: `make c`\n- [ ] Print\n  it. Proof: `make d`\n";
        let tasks = parse(text).unwrap().tasks;
        let names: Vec<&str> = tasks.iter().map(|task| task.name.as_str()).collect();
        assert_eq!(names, ["Parse", "Dates", "Print"]);
        let proofs: Vec<String> = tasks.iter().map(|task| task.proofs.join(", ")).collect();
        assert_eq!(proofs, ["make a, make c", "make b", "make d"]);
    }

    #[test]
    fn a_plan_without_boxes_has_no_tasks() {
        let plan = parse("# Plan\n- Parse\n- [2026-01-29] Print\n").unwrap();
        assert!(plan.tasks.is_empty());
    }
}
