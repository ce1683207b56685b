//! The parts that a report is made of, and how they are cut to a length.

use crate::loops::agents::stream::clip;
use serde::Serialize;

const LONGEST_TEXT: usize = 1500;
const LONGEST_LINE: usize = 320;

#[derive(Clone, Debug, Serialize)]
pub struct Section {
    pub title: &'static str,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Plain,
    Good,
    Warn,
    Bad,
    Live,
}

/// One statement. Any of its strings may hold an agent's words.
#[derive(Clone, Debug, Serialize)]
pub struct Point {
    pub tone: Tone,
    pub text: String,
    /// A command, which follows the text.
    pub command: Option<String>,
    /// In brackets after that.
    pub aside: Option<String>,
    /// The stories, commits or files that the text speaks of.
    pub items: Vec<String>,
    /// "and 3 more", if the list has been cut.
    pub more: Option<String>,
    /// Whether the items are the names of files.
    pub lists_files: bool,
    /// What a command printed.
    pub output: Vec<String>,
    /// The iteration whose checks' log has all of that output.
    pub iteration: Option<u32>,
}

impl Section {
    pub fn new(title: &'static str, points: Vec<Point>) -> Self {
        Self { title, points }
    }

    pub(super) fn shorten(&mut self, limit: usize) {
        if let Some(rest) = cut(&mut self.points, limit) {
            self.points.push(Point::new(Tone::Plain, rest));
        }
        for point in &mut self.points {
            point.shorten(limit);
        }
    }
}

impl Tone {
    /// For a reader who sees no colour.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Good => "✓",
            Self::Bad => "✗",
            Self::Warn => "!",
            Self::Plain | Self::Live => "·",
        }
    }
}

impl Point {
    pub fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self {
            tone,
            text: text.into(),
            command: None,
            aside: None,
            items: Vec::new(),
            more: None,
            lists_files: false,
            output: Vec::new(),
            iteration: None,
        }
    }

    /// Nothing, if there are no items.
    pub fn list(tone: Tone, text: impl Into<String>, items: Vec<String>) -> Option<Self> {
        if items.is_empty() {
            return None;
        }
        Some(Self {
            items,
            ..Self::new(tone, text)
        })
    }

    pub fn files(tone: Tone, text: String, files: Vec<String>) -> Option<Self> {
        let mut point = Self::list(tone, text, files)?;
        point.lists_files = true;
        Some(point)
    }

    fn shorten(&mut self, limit: usize) {
        self.more = cut(&mut self.items, limit);
        // The first lines name the failure, and the last sum the run up.
        if self.output.len() > 2 * limit + 1 {
            let middle = limit..self.output.len() - limit;
            self.output.splice(middle, ["[…]".into()]);
        }
        shorten_text(&mut self.text, LONGEST_TEXT);
        let lines = self.items.iter_mut().chain(&mut self.output);
        for line in lines.chain(&mut self.command).chain(&mut self.aside) {
            shorten_text(line, LONGEST_LINE);
        }
    }
}

/// Returns the words for what it has cut off. Those would be no shorter than one entry.
fn cut<T>(list: &mut Vec<T>, limit: usize) -> Option<String> {
    let rest = list.len().saturating_sub(limit);
    if rest < 2 {
        return None;
    }
    list.truncate(limit);
    Some(format!("and {rest} more"))
}

pub(super) fn shorten_text(text: &mut String, limit: usize) {
    if text.len() > limit {
        *text = format!("{}…", clip(text, limit));
    }
}
