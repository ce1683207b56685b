//! Reads a PRD written in Markdown: its title, the headings that are stories, and the rest.

use super::story::{Draft, labels_criteria, names_a_part};
use crate::front_matter;
use crate::loops::project::outline::{self, Block, Kind};
use crate::loops::project::prd::rank;
use crate::pattern::pattern;
use regex_lite::Regex;
use serde_json::{Map, Value};
use std::sync::LazyLock;

/// Sections that have lists, but are about the whole PRD.
const NOT_STORIES: &str = "introduction, overview, summary, background, problem, goals, non-goals, \
    non goals, scope, out of scope, requirements, functional requirements, \
    non-functional requirements, constraints, assumptions, risks, open questions, success metrics, \
    technical considerations, design considerations, technical notes, references";
/// Requirements and criteria are numbered just as stories are.
const NOT_STORY_IDS: [&str; 3] = ["FR-", "NFR-", "AC-"];

/// Takes apart a heading such as `Story 2: US-002 Return a book (Priority: P1)`.
static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    let text = r"(?x) ^
        (?: (?<story> (?i: (?:user\x20)? story) (?: \x20 [\d.]+ \s* [:.–—-] | : ) ) \s+
          | \d+ (?:\.\d+)* (?:[.):]|\.\d+) \s+ )?
        (?: \[? (?<id> [A-Z][A-Z0-9]* - \d+ (?:[.-]\d+)* [a-z]? | (?:US|S|T) \d+ ) \b \]?
            [\s:.)–—-]* )?
        (?<title> .*? )
        (?: \s* \( (?i:priority): \s* (?<priority> \w+ ) \) .* )? $";
    pattern(text)
});

#[derive(Debug)]
pub struct Document {
    pub title: String,
    pub branch: Option<String>,
    pub description: String,
    /// The text of each section that is no story, such as Non-Goals, by its heading.
    pub context: Map<String, Value>,
    pub stories: Vec<Draft>,
    pub hidden_stories: Vec<HiddenStory>,
}

/// A story's heading inside code or HTML, as after a fence or a comment that was never closed.
#[derive(Debug)]
pub struct HiddenStory {
    pub heading: String,
    /// Where the code or HTML opens.
    pub line: usize,
}

pub fn parse(text: &str, default_title: &str) -> Document {
    let text = with_plain_markers(&front_matter::blanked(text));
    let blocks = outline::parse(&text);
    let starts = story_headings(&blocks);
    let mut stories = Vec::new();
    let mut is_in_story = vec![false; blocks.len()];
    for (number, &start) in starts.iter().enumerate() {
        let end = starts.get(number + 1).copied().unwrap_or(blocks.len());
        let body = outline::below(&blocks[..end], start);
        is_in_story[start..=start + body.len()].fill(true);
        stories.push(story(&blocks[start], body));
    }

    let head = &blocks[..starts.first().copied().unwrap_or(0)];
    let title = head.iter().find(|block| block.level() == Some(1));
    let title = title.map(|block| without_prd_label(&one_line(&block.text)).to_owned());
    let prose = head.iter().filter(|block| block.kind != Kind::Code);
    let description = description(head);
    Document {
        title: title.unwrap_or(default_title.into()),
        branch: prose.flat_map(|block| block.text.lines()).find_map(branch),
        context: context(&text, &blocks, &is_in_story, &description),
        description,
        stories,
        hidden_stories: hidden_stories(&blocks),
    }
}

fn hidden_stories(blocks: &[Block]) -> Vec<HiddenStory> {
    let mut hidden = Vec::new();
    for block in blocks {
        let is_sample = matches!(block.language.as_str(), "md" | "markdown");
        if block.kind != Kind::Code || is_sample {
            continue;
        }
        // A line with one `#` is more likely a comment.
        for line in block.text.lines().filter(|line| line.starts_with("##")) {
            if let Some(heading) = outline::parse(line).into_iter().find(says_story) {
                hidden.push(HiddenStory {
                    heading: heading.text,
                    line: block.line,
                });
            }
        }
    }
    hidden
}

/// The first paragraph that says more than the branch.
fn description(head: &[Block]) -> String {
    for paragraph in head.iter().filter(|block| block.kind == Kind::Paragraph) {
        let words = without_branch(&paragraph.text);
        if !words.is_empty() {
            return words;
        }
    }
    String::new()
}

/// Cut from the text itself, so that tables and code stay as they were written.
fn context(
    text: &str,
    blocks: &[Block],
    is_in_story: &[bool],
    description: &str,
) -> Map<String, Value> {
    let lines: Vec<&str> = text.lines().collect();
    let mut context = Map::new();
    let mut add = |heading: &str, from: usize, to: usize| {
        let body = lines.get(from..to).unwrap_or_default().join("\n");
        let body = body
            .trim_matches(['\n', ' '])
            .trim_end_matches("\n---")
            .trim_end();
        let words = one_line(&without_branch(body)).replace("**", "");
        let is_rule = words.chars().all(|c| "-=".contains(c));
        if is_rule || words == one_line(description) {
            return;
        }
        let whole = match context.get(heading).and_then(Value::as_str) {
            Some(earlier) => format!("{earlier}\n\n{body}"),
            None => body.into(),
        };
        context.insert(heading.into(), whole.into());
    };

    let end_after = |index: usize| {
        let next = blocks[index..].iter().find(|block| block.level().is_some());
        next.map_or(lines.len(), |heading| heading.line - 1)
    };
    add("Introduction", 0, end_after(0));
    let mut trail = outline::Trail::default();
    for (index, block) in blocks.iter().enumerate() {
        trail.visit(block);
        if block.level().is_none() || is_in_story[index] {
            continue;
        }
        let is_title =
            |heading: &Block| std::ptr::eq(heading, &blocks[0]) && heading.level() == Some(1);
        let sections = trail.headings.iter().filter(|heading| !is_title(heading));
        let names: Vec<String> = sections.map(|heading| one_line(&heading.text)).collect();
        let name = if names.is_empty() {
            "Introduction".into()
        } else {
            names.join(" / ")
        };
        add(&name, block.line, end_after(index + 1));
    }
    context
}

fn story(heading: &Block, body: &[Block]) -> Draft {
    let mut story = Draft::read(body);
    story.id = heading_part(heading, "id");
    story.title = heading_part(heading, "title").unwrap_or_else(|| one_line(&heading.text));
    if story.priority.is_none() {
        story.priority = heading_part(heading, "priority").and_then(|word| rank(&word));
    }
    story.line = heading.line;
    story
}

fn heading_part(heading: &Block, name: &str) -> Option<String> {
    let text = one_line(&heading.text);
    let part = HEADING.captures(&text)?.name(name)?.as_str().trim();
    (!part.is_empty()).then(|| part.into())
}

fn says_story(block: &Block) -> bool {
    let is_story_id = |id: String| !NOT_STORY_IDS.iter().any(|prefix| id.starts_with(prefix));
    block.level().is_some()
        && (heading_part(block, "id").is_some_and(is_story_id)
            || heading_part(block, "story").is_some())
}

/// The headings with a sign of being stories; failing that, those that have a list of their own.
fn story_headings(blocks: &[Block]) -> Vec<usize> {
    let is_general = |index: usize| {
        let label = blocks[index].label();
        let name = label.split(" (").next().unwrap_or_default();
        NOT_STORIES.split(", ").any(|general| general == name)
    };
    let lists_stories =
        |index: usize| matches!(blocks[index].label().as_str(), "stories" | "user stories");

    let mut parents: Vec<usize> = Vec::new();
    let mut marked = Vec::new();
    let mut with_lists = Vec::new();
    for (index, heading) in blocks.iter().enumerate() {
        if !may_be_story(heading) {
            continue;
        }
        parents.retain(|&parent| blocks[parent].level() < heading.level());
        let among_stories = parents.iter().any(|&parent| lists_stories(parent));
        let in_story = marked.last().is_some_and(|last| parents.contains(last));
        let in_general = parents.iter().any(|&parent| is_general(parent));
        parents.push(index);

        let body = outline::below(blocks, index);
        let own = &body[..body.iter().position(may_be_story).unwrap_or(body.len())];
        let is_leaf = own.len() == body.len();
        let is_title = index == 0 && heading.level() == Some(1) && !is_leaf;
        let is_epic = body.iter().any(says_story);
        if is_title || is_epic || lists_stories(index) || is_general(index) && !among_stories {
            continue;
        }

        let has_list = own.iter().any(Block::is_item);
        let has_criteria = own.iter().any(labels_criteria);
        let looks_like_one = has_criteria || among_stories && (is_leaf || has_list);
        if says_story(heading) || looks_like_one && !in_story {
            marked.push(index);
        } else if has_list && !in_general {
            with_lists.push(index);
        }
    }
    if marked.is_empty() {
        return with_lists;
    }
    marked
}

fn may_be_story(block: &Block) -> bool {
    block.level().is_some() && !block.text.trim().is_empty() && !names_a_part(block)
}

/// The name in a line such as `Branch: ralph/loans`.
fn branch(line: &str) -> Option<String> {
    let (label, value) = line.split_once(':')?;
    let label = label.trim_matches(['*', '_']).to_lowercase();
    if !["branch", "branch name", "branchname", "feature branch"].contains(&label.as_str()) {
        return None;
    }
    let value = value.trim_start_matches(['*', '_']);
    let name = value.split_whitespace().next()?.trim_matches(['`', '*']);
    (!name.is_empty()).then(|| name.into())
}

/// On one line.
fn without_branch(text: &str) -> String {
    let lines: Vec<&str> = text.lines().filter(|line| branch(line).is_none()).collect();
    lines.join(" ")
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn without_prd_label(title: &str) -> &str {
    for label in ["PRD", "Product Requirements Document"] {
        if let Some(rest) = title.strip_prefix(label).or(title.strip_suffix(label)) {
            let rest = rest.trim_matches([' ', ':', '-', '–', '—']);
            return if rest.is_empty() { title } else { rest };
        }
    }
    title
}

/// Text from a web page may have a no-break space after `###` or `-`, which would hide a story.
fn with_plain_markers(text: &str) -> String {
    static MARKER: LazyLock<Regex> =
        LazyLock::new(|| pattern("(?m)^([ \t]*(?:#+|[-*+]|\\d+[.)]))\u{a0}"));
    MARKER.replace_all(text, "$1 ").into()
}
