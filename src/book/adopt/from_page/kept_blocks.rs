//! Moves the blocks of a git-ignored page into its Markdown, so that a fresh clone has them too.

use crate::book::adopt::editing::{MarkdownText, Splice, spliced, tokens_of};
use crate::book::adopt::trial::{Compared, Trial};
use crate::book::dom::blocks::{Block, HTML_ONLY};
use crate::book::dom::{Element, Node};
use crate::book::drift::Pair;
use crate::book::drift::generated::key;
use crate::book::format::passages::{Kind, Spot, outline};
use crate::book::workers::Workers;
use crate::diagnostic::Result;

/// Whether a page holds the only copy of some blocks.
pub fn has_only_copies(page: &Compared<'_>) -> bool {
    let old = &page.page.old;
    old.is_ignored && old.beside.is_none() && !old.kept_blocks().is_empty()
}

/// Gives how many it moved. A block stays in the page if Markdown has no place for it, such as the
/// head or a table's body. A build then names it as the only copy.
pub fn move_into_markdown(
    trial: &mut Trial,
    first: &Compared<'_>,
    workers: &Workers,
) -> Result<usize> {
    let old = &first.page.old;
    if !has_only_copies(first) {
        return Ok(0);
    }
    let outcome = trial.run(workers)?;
    let Some(before) = outcome.same_page_as(first) else {
        return Ok(0);
    };
    let pair = before.pair();
    let file = MarkdownText {
        text: before.markdown_text(),
    };
    let spots = outline(pair.article).spots;
    let candidates: Vec<Splice> = spots
        .iter()
        .filter_map(|own| splice(own, &pair, file))
        .collect();

    let says_the_same = |splices: &[Splice]| -> Result<bool> {
        let mut attempt = trial.clone();
        let text = spliced(file.text, splices.to_vec());
        attempt.texts.insert(pair.readme.into(), text);
        let outcome = attempt.run(workers)?;
        Ok(outcome.same_page_as(first).is_some_and(|after| {
            let left = after.old_page.kept_blocks().len();
            left + splices.len() == old.kept_blocks().len()
                && text_keys(&after.pair()) == text_keys(&pair)
        }))
    };
    let mut moved = candidates.clone();
    if !says_the_same(&moved).unwrap_or(false) {
        moved.clear();
        for candidate in candidates {
            moved.push(candidate);
            if !says_the_same(&moved).unwrap_or(false) {
                moved.pop();
            }
        }
    }
    let count = moved.len();
    trial
        .texts
        .insert(pair.readme.into(), spliced(file.text, moved));
    Ok(count)
}

fn text_keys(pair: &Pair<'_>) -> Vec<u64> {
    let text = pair.wanted.iter();
    let text = text.filter(|own| own.is_content() && own.kind != Kind::Block);
    text.map(key).collect()
}

fn splice(spot: &Spot<'_>, pair: &Pair<'_>, file: MarkdownText<'_>) -> Option<Splice> {
    let html = spot.block.html.replace("\r\n", "\n");
    if let Some(offset) = spot.offset {
        let passage = pair.wanted.get(spot.after.checked_sub(1)?)?;
        let tokens = tokens_of(pair.article, passage, file.text);
        let next = tokens
            .iter()
            .find(|own| !own.text.is_empty() && own.text.start >= offset);
        let at = next.map_or(tokens.last()?.bytes.end, |own| own.bytes.start);
        let is_typed = passage.kind != Kind::Code && at > 0;
        return is_typed.then(|| Splice::insert(at, html.replace('\n', file.newline_at(at))));
    }
    let parent: &Element = pair.article.at(&spot.parent)?;
    if ["ul", "ol", "table", "thead", "tbody", "tr"].contains(&&*parent.tag) {
        return None;
    }
    let is_it = |node: &Node| matches!(node, Node::Block(own) if std::ptr::eq(&**own, spot.block));
    let (before, after) = parent
        .children
        .split_at(parent.children.iter().position(is_it)?);
    let mut text = html;
    if spot.parent.is_empty() {
        text = hidden_on_github(spot.block, &text).unwrap_or(text);
    }
    if let Some(previous) = before.rchunks(1).find_map(|node| file.extent(node)) {
        return Some(file.after(&previous, &text));
    }
    let next = after.chunks(1).find_map(|node| file.extent(node))?;
    Some(file.before(&next, &format!("{text}\n\n")))
}

/// The block as one comment, if a build would make the very same bytes of that.
fn hidden_on_github(block: &Block, html: &str) -> Option<String> {
    let label = &block.label;
    let inside = html
        .strip_prefix(&format!("<!-- {HTML_ONLY}: {label} -->\n"))?
        .strip_suffix(&format!("\n<!-- /{HTML_ONLY} -->"))?;
    let fits = !inside.is_empty() && inside == inside.trim_end() && !inside.contains("--");
    fits.then(|| format!("<!-- {HTML_ONLY}: {label}\n{inside}\n-->"))
}
