//! The edits that put blocks of the README into a fold, a callout or a panel, or hide its contents.

use super::Remedy;
use super::blocks::{Blocks, ends_section};
use crate::book::adopt::editing::{MarkdownText, Part, Splice, escaped_html, escaped_text};
use crate::book::drift::Pair;
use crate::book::drift::survey::{BoxKind, PageBox, is_stock_title};
use crate::book::format::passages::{Kind, Passage};
use std::ops::RangeInclusive;

/// What browsers show for a `<details>` with no summary.
pub const UNTITLED_FOLD: &str = "Details";

pub fn remedy<'a>(
    page_box: &PageBox,
    pair: &'a Pair<'a>,
    file: MarkdownText<'a>,
) -> Option<Remedy> {
    let blocks = Blocks::holding(&page_box.passages, page_box.is_in_list, pair, file)?;
    let splices = match (page_box.kind, blocks.section_level()) {
        (BoxKind::Fold { is_open: false }, Some(level)) if page_box.readme_has_title => {
            section(&blocks, page_box, "collapse", level, "")?
        }
        (BoxKind::Fold { is_open }, _) => details(&blocks, page_box, is_open)?,
        (BoxKind::Callout(_), _) if page_box.cuts_passage => return None,
        (BoxKind::Callout(alert), _) => callout(&blocks, page_box, alert.unwrap_or("NOTE")),
        (BoxKind::Panel, Some(level)) => section(&blocks, page_box, "panel", level, "")?,
        (BoxKind::Panel, None) => panel_with_new_heading(&blocks, page_box)?,
        (BoxKind::Tinted, level) => section(&blocks, page_box, "tinted", level?, "")?,
        (BoxKind::Lead, _) => vec![blocks.before("<!-- book: lead -->\n")],
        (BoxKind::Tldr, _) if blocks.nodes.len() == 1 => {
            vec![blocks.before("<!-- book: tldr -->\n")]
        }
        (BoxKind::Tldr, _) => {
            let mut splices = file.quote_later_lines(&blocks.bytes);
            splices.push(blocks.before("<!-- book: tldr -->\n> "));
            splices
        }
    };
    let claim = blocks.bytes;
    Some(Remedy { claim, splices })
}

/// A directive for a heading of `level`: the first block, or a `new_heading` to put before that.
fn section(
    blocks: &Blocks<'_>,
    page_box: &PageBox,
    name: &str,
    level: u8,
    new_heading: &str,
) -> Option<Vec<Splice>> {
    let directive = match &page_box.description {
        Some(text) if text.contains("--") && text.contains('>') => return None,
        Some(text) => format!("<!-- book: {name} \"{text}\" -->\n{new_heading}"),
        None => format!("<!-- book: {name} -->\n{new_heading}"),
    };
    // What the page shows after the box must not end up in it.
    let rest = &blocks.pair.wanted[page_box.passages.end() + 1..page_box.after];
    let mut rest = rest
        .iter()
        .take_while(|own| own.holder.starts_with(blocks.parent));
    let next = blocks.pair.wanted.get(page_box.after);
    let runs_on = next
        .is_some_and(|next| next.holder.starts_with(blocks.parent) && !ends_section(next, level));
    if runs_on && !rest.any(|own| ends_section(own, level)) {
        let opening = format!("<div>\n\n{directive}");
        return Some(vec![blocks.before(&opening), blocks.after("</div>")]);
    }
    Some(vec![blocks.before(&directive)])
}

fn panel_with_new_heading(blocks: &Blocks<'_>, page_box: &PageBox) -> Option<Vec<Splice>> {
    // Deep enough to stay out of the contents.
    const HIGHEST_LEVEL: u8 = 4;
    let title = escaped_text(page_box.title.as_ref()?);
    let earlier = blocks.pair.wanted[..*page_box.passages.start()]
        .iter()
        .rev();
    let mut levels = earlier.filter_map(|passage| match passage.kind {
        Kind::Heading(level) if passage.shape == blocks.first().shape => Some(level),
        _ => None,
    });
    let level = (levels.next().unwrap_or(1) + 1).clamp(HIGHEST_LEVEL, 6);
    let heading = format!("{} {title}", "#".repeat(level.into()));
    if !blocks.opens_with_title(page_box) {
        return section(blocks, page_box, "panel", level, &format!("{heading}\n\n"));
    }
    let mut splices = section(blocks, page_box, "panel", level, "")?;
    splices.push(Splice::new(blocks.first_block()?, heading));
    Some(splices)
}

fn details(blocks: &Blocks<'_>, page_box: &PageBox, is_open: bool) -> Option<Vec<Splice>> {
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
    if blocks.opens_with_title(page_box) {
        let ends_paragraph = blocks.file.line_after(first.end);
        let is_followed_at_once =
            ends_paragraph.is_some_and(|line| !blocks.file.is_blank_between(line.start, line.end));
        let gap = if is_followed_at_once { "\n" } else { "" };
        let text = blocks
            .file
            .continued(first.start, &format!("{opening}{gap}"));
        splices.push(Splice::new(first, text));
    } else if page_box.readme_has_title && blocks.first().is_heading() {
        splices.push(blocks.before(&format!("{tag}\n<summary>\n\n")));
        let closing = format!("{}</summary>", description.unwrap_or_default());
        splices.push(blocks.file.after(&first, &closing));
    } else {
        splices.push(blocks.before(&format!("{opening}\n\n")));
    }
    splices.push(blocks.after("</details>"));
    Some(splices)
}

fn callout(blocks: &Blocks<'_>, page_box: &PageBox, alert: &str) -> Vec<Splice> {
    let file = blocks.file;
    let mut opening = format!("> [!{alert}]\n");
    let mut splices = Vec::new();
    match &page_box.title {
        Some(title) if page_box.readme_has_title && !is_stock_title(title) => {
            splices.extend(bold_first_line(blocks, page_box));
        }
        Some(title) if !page_box.readme_has_title && !title.eq_ignore_ascii_case(alert) => {
            opening += &format!("> **{}**\n>\n", escaped_text(title));
        }
        _ => {}
    }
    if !matches!(blocks.nodes, [only] if only.is("blockquote")) {
        opening += "> ";
        splices.extend(file.quote_later_lines(&blocks.bytes));
    }
    splices.insert(0, blocks.before(&opening));
    splices
}

/// Makes a callout's title of the words that its first paragraph starts with.
fn bold_first_line(blocks: &Blocks<'_>, page_box: &PageBox) -> Vec<Splice> {
    let tokens = blocks.opening_paragraph().unwrap_or_default();
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else {
        return Vec::new();
    };
    if !matches!(first.part, Part::Open(own) if own.tag == "em" || own.tag == "strong") {
        if !blocks.opens_with_title(page_box) {
            return Vec::new();
        }
        let (start, end) = (first.bytes.start, last.bytes.end);
        return vec![Splice::insert(start, "**"), Splice::insert(end, "**")];
    }
    let mut splices = vec![
        Splice::new(first.bytes.clone(), "**"),
        Splice::new(tokens[first.partner].bytes.clone(), "**"),
    ];
    if let Some(space) = tokens.get(first.partner + 1)
        && blocks.file.get(&space.bytes) == " "
    {
        let next_line = blocks.file.continued(blocks.bytes.start, "\n> ");
        splices.push(Splice::new(space.bytes.clone(), next_line));
    }
    splices
}

/// Keeps for GitHub alone what the page has in another form, as it has its own contents.
pub fn hide<'a>(
    passages: &RangeInclusive<usize>,
    pair: &'a Pair<'a>,
    file: MarkdownText<'a>,
) -> Option<Remedy> {
    let mut blocks = Blocks::holding(passages, false, pair, file)?;
    let heading_id = blocks.nodes[0].element().and_then(|own| own.get("id"));
    if heading_id.is_some_and(|id| file.text.contains(&format!("(#{id})"))) {
        return None;
    }
    // Two rules would be left, with nothing between them.
    let is_rule = |passage: &&Passage| passage.marked() == "<hr>";
    let before = pair.wanted[..*passages.start()]
        .iter()
        .rfind(|own| own.is_content());
    if before.is_some_and(|own| is_rule(&own))
        && pair
            .wanted
            .get(passages.end() + 1)
            .is_some_and(|own| is_rule(&own))
    {
        let with_rule = *passages.start()..=passages.end() + 1;
        blocks = Blocks::holding(&with_rule, false, pair, file)?;
    }
    let splices = vec![
        blocks.before("<!-- README-ONLY -->\n\n"),
        blocks.after("<!-- /README-ONLY -->"),
    ];
    let claim = blocks.bytes;
    Some(Remedy { claim, splices })
}
