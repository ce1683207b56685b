//! Reduces Markdown to a flat list of headings, list items, paragraphs and code, each with its line.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Heading(usize),
    /// `depth` is 1 in an outermost list. `ticked` is set for a checkbox.
    Item {
        depth: usize,
        ticked: Option<bool>,
    },
    Paragraph,
    Code,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Kind,
    pub line: usize,
    /// Without emphasis, but with backticks, link targets and line breaks. An item's own text only.
    pub text: String,
    /// What stands in backticks.
    pub spans: Vec<String>,
}

impl Block {
    pub fn level(&self) -> Option<usize> {
        if let Kind::Heading(level) = self.kind {
            Some(level)
        } else {
            None
        }
    }

    pub fn is_item(&self) -> bool {
        matches!(self.kind, Kind::Item { .. })
    }

    /// Lower case, from the first letter on, so that `## 3. ✅ Validation` is `validation`.
    pub fn label(&self) -> String {
        self.text
            .trim_start_matches(|c: char| !c.is_alphabetic())
            .to_lowercase()
    }
}

pub fn parse(text: &str) -> Vec<Block> {
    let line_starts: Vec<usize> = text.match_indices('\n').map(|(at, _)| at + 1).collect();
    let mut blocks: Vec<Block> = Vec::new();
    // The blocks that are open, innermost last: text after a nested list belongs to the outer item.
    let mut open: Vec<usize> = Vec::new();
    let mut links: Vec<String> = Vec::new();
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TASKLISTS).into_offset_iter() {
        let kind = match &event {
            Event::Start(Tag::Heading { level, .. }) => Some(Kind::Heading(*level as usize)),
            Event::Start(Tag::Item) => Some(Kind::Item {
                depth: open.len() + 1,
                ticked: None,
            }),
            Event::Start(Tag::CodeBlock(_)) => Some(Kind::Code),
            Event::Start(Tag::Paragraph) if open.is_empty() => Some(Kind::Paragraph),
            _ => None,
        };
        if let Some(kind) = kind {
            let line = line_starts.partition_point(|&start| start <= range.start) + 1;
            open.push(blocks.len());
            blocks.push(Block {
                kind,
                line,
                text: String::new(),
                spans: Vec::new(),
            });
            continue;
        }
        let Some(block) = open.last().map(|&index| &mut blocks[index]) else {
            continue;
        };
        match event {
            Event::End(TagEnd::Paragraph) if block.is_item() => block.text.push('\n'),
            Event::End(
                TagEnd::Heading(_) | TagEnd::Item | TagEnd::CodeBlock | TagEnd::Paragraph,
            ) => {
                block.text.truncate(block.text.trim_end().len());
                open.pop();
            }
            Event::Text(words) => block.text.push_str(&words),
            Event::InlineHtml(tag) if !tag.starts_with("<!--") => block.text.push_str(&tag),
            Event::Code(code) => {
                block.text.push_str(&text[range]);
                block.spans.push(code.into_string());
            }
            Event::SoftBreak | Event::HardBreak => block.text.push('\n'),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                links.push(dest_url.into_string());
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                if let Some(target) = links.pop().filter(|target| !block.text.ends_with(target)) {
                    block.text.push_str(&format!(" ({target})"));
                }
            }
            Event::TaskListMarker(done) => {
                if let Kind::Item { ticked, .. } = &mut block.kind {
                    *ticked = Some(done);
                }
            }
            _ => {}
        }
    }
    blocks
}

/// What stands under the heading at `index`, subsections included.
pub fn below(blocks: &[Block], index: usize) -> &[Block] {
    let rest = &blocks[index + 1..];
    let ends = |block: &Block| block.level().is_some() && block.level() <= blocks[index].level();
    &rest[..rest.iter().position(ends).unwrap_or(rest.len())]
}

/// Each block that is no heading, and whether a heading above it is one that `wanted` accepts.
pub fn under(
    blocks: &[Block],
    wanted: impl Fn(&Block) -> bool,
) -> impl Iterator<Item = (&Block, bool)> {
    let mut section: Option<usize> = None;
    blocks.iter().filter_map(move |block| {
        let Some(level) = block.level() else {
            return Some((block, section.is_some()));
        };
        if section.is_none_or(|open| level <= open) {
            section = wanted(block).then_some(level);
        }
        None
    })
}
