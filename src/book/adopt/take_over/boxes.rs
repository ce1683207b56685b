//! The edits that put blocks of the README into a fold, a callout or a panel, or hide them.

use super::Readme;
use super::blocks::{Blocks, ends_section};
use crate::book::adopt::editing::{Splice, escaped_html, escaped_text};
use crate::book::align::Vocabulary;
use crate::book::drift::survey::{BoxKind, PageBox};
use crate::book::format::passage::{Inline, Kind, Mark, MarkKind, Passage};
use std::ops::RangeInclusive;

/// What browsers show for a `<details>` with no summary.
pub const UNTITLED_FOLD: &str = "Details";

pub fn remedy(page_box: &PageBox, readme: Readme<'_>) -> Option<Vec<Splice>> {
    if page_box.cuts_passage {
        return None;
    }
    let blocks = Blocks::holding(page_box.passages.clone(), page_box.is_in_list, readme)?;
    let mut splices = match (page_box.kind, blocks.section_level()) {
        (BoxKind::Fold { is_open: false }, Some(level)) if page_box.readme_has_title => {
            section(&blocks, page_box, level, "")?
        }
        (BoxKind::Fold { is_open }, _) => details(&blocks, page_box, is_open)?,
        (BoxKind::Callout(alert), _) => callout(&blocks, page_box, alert.unwrap_or("NOTE"))?,
        (BoxKind::Panel, None) => panel_with_new_heading(&blocks, page_box)?,
        (BoxKind::Panel | BoxKind::Tinted, level) => section(&blocks, page_box, level?, "")?,
        (BoxKind::Tldr, _) if blocks.nodes.len() > 1 => {
            let mut splices = readme.file.quote_later_lines(&blocks.bytes);
            splices.push(blocks.before(&format!("{}\n> ", directive(page_box)?)));
            splices
        }
        (BoxKind::Lead | BoxKind::Tldr, _) => {
            vec![blocks.before(&format!("{}\n", directive(page_box)?))]
        }
    };
    // No other edit of this round may fall within the box.
    splices.push(Splice::insert(blocks.bytes.end, ""));
    Some(splices)
}

fn directive(page_box: &PageBox) -> Option<String> {
    let text = page_box.description.as_deref();
    if text.is_some_and(|text| text.contains("--") && text.contains('>')) {
        return None;
    }
    page_box.kind.component().comment(text)
}

/// Puts a directive before a heading of `level`, which is the first block or a `new_heading`.
fn section(
    blocks: &Blocks<'_>,
    page_box: &PageBox,
    level: u8,
    new_heading: &str,
) -> Option<Vec<Splice>> {
    let opening = format!("{}\n{new_heading}", directive(page_box)?);
    if would_take_in_more(blocks, page_box, level) {
        let opening = format!("<div>\n\n{opening}");
        return Some(vec![blocks.before(&opening), blocks.after("</div>")]);
    }
    Some(vec![blocks.before(&opening)])
}

/// Whether a section of `level` would run on over something that the page shows after the box.
fn would_take_in_more(blocks: &Blocks<'_>, page_box: &PageBox, level: u8) -> bool {
    let Some(next) = page_box.next else {
        return false;
    };
    let is_in_section =
        |passage: &Passage| blocks.parent.contains(passage.holder) && !ends_section(passage, level);
    let up_to_next = &blocks.readme.outline.passages[page_box.passages.end() + 1..=next];
    up_to_next.iter().all(is_in_section)
}

fn panel_with_new_heading(blocks: &Blocks<'_>, page_box: &PageBox) -> Option<Vec<Splice>> {
    // A heading of this level stays out of the contents.
    const HIGHEST_LEVEL: u8 = 4;
    let mut level = HIGHEST_LEVEL;
    for passage in &blocks.readme.outline.passages[..*page_box.passages.start()] {
        if let Kind::Heading(outer) = passage.kind
            && passage.shape == blocks.first().shape
        {
            level = (outer + 1).clamp(HIGHEST_LEVEL, 6);
        }
    }
    let title = escaped_text(page_box.title.as_ref()?);
    let heading = format!("{} {title}", "#".repeat(level.into()));
    if !opens_with_title(blocks, page_box) {
        return section(blocks, page_box, level, &format!("{heading}\n\n"));
    }
    let mut splices = section(blocks, page_box, level, "")?;
    splices.push(Splice::new(blocks.first_block()?, heading));
    Some(splices)
}

fn details(blocks: &Blocks<'_>, page_box: &PageBox, is_open: bool) -> Option<Vec<Splice>> {
    let file = blocks.readme.file;
    let tag = if is_open {
        "<details open>"
    } else {
        "<details>"
    };
    let mut title = escaped_html(page_box.title.as_deref().unwrap_or(UNTITLED_FOLD));
    let description = page_box.description.as_deref().map(escaped_html);
    if let Some(description) = &description {
        title = format!("{title} — {description}");
    }
    let opening = format!("{tag}\n<summary>{title}</summary>");
    let first = blocks.first_block()?;
    let mut splices = Vec::new();
    if opens_with_title(blocks, page_box) {
        // Without an empty line, the Markdown that follows would be read as HTML.
        let next_line = file.line_after(first.end);
        let is_followed =
            next_line.is_some_and(|line| !file.is_blank_between(line.start, line.end));
        let gap = if is_followed { "\n" } else { "" };
        let text = file.continued(first.start, &format!("{opening}{gap}"));
        splices.push(Splice::new(first, text));
    } else if page_box.readme_has_title && blocks.first().is_heading() {
        splices.push(blocks.before(&format!("{tag}\n<summary>\n\n")));
        let closing = format!("{}</summary>", description.unwrap_or_default());
        splices.push(file.after(&first, &closing));
    } else {
        splices.push(blocks.before(&format!("{opening}\n\n")));
    }
    splices.push(blocks.after("</details>"));
    Some(splices)
}

/// A callout's title is its first line, if that is bold.
fn callout(blocks: &Blocks<'_>, page_box: &PageBox, alert: &str) -> Option<Vec<Splice>> {
    let mut opening = format!("> [!{alert}]\n");
    let mut splices = Vec::new();
    match &page_box.title {
        Some(_) if page_box.readme_has_title && opens_with_plain_line(blocks) => {
            let title = format!("**{}**", escaped_text(&blocks.first().text));
            splices.push(Splice::new(blocks.first_block()?, title));
        }
        Some(title) if !page_box.readme_has_title && !title.eq_ignore_ascii_case(alert) => {
            opening += &format!("> **{}**\n>\n", escaped_text(title));
        }
        _ => {}
    }
    if !matches!(blocks.nodes, [only] if only.is("blockquote")) {
        opening += "> ";
        splices.extend(blocks.readme.file.quote_later_lines(&blocks.bytes));
    }
    splices.insert(0, blocks.before(&opening));
    Some(splices)
}

/// Whether the first block says no more than the box's title, which can then replace it.
fn opens_with_title(blocks: &Blocks<'_>, page_box: &PageBox) -> bool {
    let title = Vocabulary::of(page_box.title.as_deref().unwrap_or(""));
    page_box.readme_has_title
        && opens_with_plain_line(blocks)
        && Vocabulary::of(&blocks.first().text).share_in(&title) >= 1.0
}

/// Whether the first block is a paragraph of one line, with no markup but bold or italics.
fn opens_with_plain_line(blocks: &Blocks<'_>) -> bool {
    let first = blocks.first();
    blocks.nodes[0].is("p") && first.line == first.last_line() && first.marks.iter().all(is_stress)
}

fn is_stress(mark: &Mark) -> bool {
    let (MarkKind::Start(inline) | MarkKind::End(inline)) = &mark.kind else {
        return false;
    };
    matches!(inline, Inline::Emphasis | Inline::Strong)
}

/// Keeps for GitHub alone what the page has in another form, as it has its own contents.
pub fn hide(passages: &RangeInclusive<usize>, readme: Readme<'_>) -> Option<Vec<Splice>> {
    let all = &readme.outline.passages;
    let (first, mut last) = (*passages.start(), *passages.end());
    let before = all[..first].iter().rfind(|passage| passage.is_content());
    let after = (last + 1..all.len()).find(|&index| all[index].is_content());
    // Two rules would be left, with nothing between them.
    if before.is_some_and(Passage::is_rule)
        && let Some(after) = after
        && all[after].is_rule()
    {
        last = after;
    }
    let blocks = Blocks::holding(first..=last, false, readme)?;
    let heading_id = blocks.nodes[0].element().and_then(|first| first.get("id"));
    if heading_id.is_some_and(|id| readme.file.text.contains(&format!("(#{id})"))) {
        return None;
    }
    Some(vec![
        blocks.before("<!-- README-ONLY -->\n\n"),
        blocks.after("<!-- /README-ONLY -->"),
    ])
}
