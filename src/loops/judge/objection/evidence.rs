//! What is shown with an objection, in a prompt, a report and `ralph accept`.

use crate::diagnostic::count;
use crate::git::Git;
use crate::loops::agents::stream::{clean, clip};
use serde::{Deserialize, Serialize};

/// The most bytes of one file's diff, and the most files, that the evidence shows.
const LONGEST_DIFF: usize = 6000;
pub const MOST_DIFFS: usize = 12;

/// What an agent or a person needs to see, to decide on an objection.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// What happened, in one sentence.
    pub fact: String,
    /// The short hash and the subject of the commit.
    pub commit: Option<String>,
    pub story: Option<String>,
    /// The check that failed, or that was removed.
    pub command: Option<String>,
    /// The runner's failing lines.
    pub output: Vec<String>,
    pub diff: String,
    /// The newest files that the working tree has and the commit lacks.
    pub left_out: Vec<String>,
    /// The agent's last words in the iteration that made the change.
    pub words: String,
    /// Its last words once it had been told.
    pub answer: String,
}

/// One part of the evidence, as it is shown.
pub struct Section {
    pub title: String,
    pub lines: Vec<String>,
    pub is_diff: bool,
}

impl Section {
    fn new(title: String, text: &str) -> Self {
        Self {
            title: clean(&title),
            lines: text.lines().map(clean).collect(),
            is_diff: false,
        }
    }
}

impl Evidence {
    /// All that is known, but for the fact.
    pub fn sections(&self) -> Vec<Section> {
        let command = self.command.as_deref().unwrap_or_default();
        let mut quotations = vec![
            Section {
                is_diff: true,
                ..Section::new("The change:".into(), &self.diff)
            },
            Section::new(format!("`{command}` fails:"), &self.output.join("\n")),
            Section::new(
                "The newest files that git does not track:".into(),
                &self.left_out.join("\n"),
            ),
            Section::new("The agent said:".into(), &self.words),
            Section::new("Once it was told, it said:".into(), &self.answer),
        ];
        quotations.retain(|section| !section.lines.is_empty());
        let mut sections = Vec::new();
        if let Some(commit) = &self.commit {
            sections.push(Section::new(format!("Commit: {commit}"), ""));
        }
        if let Some(story) = &self.story {
            sections.push(Section::new(format!("For: {story}"), ""));
        }
        sections.extend(quotations);
        sections
    }

    /// The same as plain text, for a prompt or a report.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for section in self.sections() {
            lines.push(section.title);
            lines.extend(section.lines.iter().map(|line| format!("  {line}")));
        }
        lines
    }
}

/// One file's diff, cut to a length that a person would read.
pub fn shortened(diff: &str) -> String {
    let shown = clip(diff, LONGEST_DIFF).trim_end_matches('\n');
    let rest = diff.lines().count() - shown.lines().count();
    if rest == 0 {
        return format!("{shown}\n");
    }
    format!("{shown}\n[{}]\n", count(rest, "more line"))
}

pub fn describe_commit(git: &Git, commit: &str) -> Option<String> {
    let line = git.text(&["log", "-1", "--format=%h %s", commit, "--"])?;
    Some(clean(&line))
}
