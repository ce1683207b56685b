//! Moves the blocks of a git-ignored page into its Markdown, so that a fresh clone has them too.

use super::{Carried, FromPage, generated_pages};
use crate::book::adopt::editing::{MarkdownText, Splice, passage_tokens, spliced};
use crate::book::adopt::trial::{Compared, Outcome, Trial};
use crate::book::dom::Node;
use crate::book::dom::blocks::{Block, HTML_ONLY};
use crate::book::format::passage::{Key, Kind, Outline, Spot};
use crate::book::workers::Workers;
use crate::diagnostic::Result;

/// Whether a page holds the only copy of some blocks.
pub fn has_only_copies(compared: &Compared<'_>) -> bool {
    let old = &compared.page.old;
    old.is_ignored && old.beside.is_none() && !old.kept_blocks().is_empty()
}

/// The blocks of one page, on their way into its Markdown.
struct Move<'a> {
    compared: Compared<'a>,
    /// The splices that are known to work, each of which inserts one block.
    done: Vec<Splice>,
    /// The groups of splices that are still to be tried, the next one last.
    waiting: Vec<Vec<Splice>>,
}

/// A block stays in the page if Markdown has no place for it, such as the head or a table's body.
pub fn move_into_markdown(
    trial: &mut Trial,
    result: &mut FromPage,
    workers: &Workers,
) -> Result<()> {
    let before = trial.run(workers)?;
    let mut moves = Vec::new();
    for compared in generated_pages(&before) {
        if has_only_copies(&compared) {
            moves.push(Move::new(compared));
        }
    }
    // One try serves all pages, since each loads the whole project.
    while moves.iter().any(|it| !it.waiting.is_empty()) {
        for page in &moves {
            page.edit(trial, page.waiting.last().map_or(&[], Vec::as_slice));
        }
        let after = trial.run(workers)?;
        for page in &mut moves {
            page.judge_try(&after);
        }
    }
    for page in &moves {
        page.edit(trial, &[]);
        let old = &page.compared.page.old;
        if !page.done.is_empty() {
            let moved = Carried::new(&page.compared, page.done.len());
            result.blocks.push(moved);
        }
        if page.done.len() < old.kept_blocks().len() {
            result.pages_with_only_copies.push(old.file.clone());
        }
    }
    Ok(())
}

impl<'a> Move<'a> {
    fn new(compared: Compared<'a>) -> Self {
        let text = compared.markdown_text();
        let readme = compared.comparison().readme;
        let mut splices = Vec::new();
        for spot in &readme.spots {
            splices.extend(splice(spot, &readme, MarkdownText { text }));
        }
        Self {
            compared,
            done: Vec::new(),
            waiting: vec![splices],
        }
    }

    /// Gives `trial` the blocks that are done, and these `more`.
    fn edit(&self, trial: &mut Trial, more: &[Splice]) {
        let markdown = &self.compared.page.markdown;
        let text = spliced(&markdown.saved.text, [&self.done, more].concat());
        // Text that does not parse would stop the try for every page.
        if markdown.parse(&text).is_ok() {
            trial.edit(markdown, text);
        }
    }

    /// Keeps the group that was tried if it worked. Otherwise each half of it gets a try.
    fn judge_try(&mut self, outcome: &Outcome) {
        let Some(mut group) = self.waiting.pop() else {
            return;
        };
        if self.has_moved(self.done.len() + group.len(), outcome) {
            self.done.append(&mut group);
        } else if group.len() > 1 {
            let second_half = group.split_off(group.len() / 2);
            self.waiting.extend([second_half, group]);
        }
    }

    /// Whether the Markdown has taken over so many blocks, and its text is as it was.
    fn has_moved(&self, count: usize, outcome: &Outcome) -> bool {
        let Some(after) = outcome.same_page_as(&self.compared) else {
            return false;
        };
        let blocks_left = after.old_page.kept_blocks().len();
        blocks_left + count == self.compared.old_page.kept_blocks().len()
            && keys_outside_blocks(&after) == keys_outside_blocks(&self.compared)
    }
}

fn keys_outside_blocks(compared: &Compared<'_>) -> Vec<Key> {
    let mut keys = Vec::new();
    for passage in &compared.comparison().readme.passages {
        if passage.is_content() && passage.kind != Kind::Block {
            keys.push(passage.key());
        }
    }
    keys
}

fn splice(spot: &Spot<'_>, readme: &Outline<'_>, file: MarkdownText<'_>) -> Option<Splice> {
    let html = spot.block.html.replace("\r\n", "\n");
    let Some(offset) = spot.offset else {
        return between_blocks(spot, readme, file, html);
    };
    let passage = &readme[spot.after.checked_sub(1)?];
    let tokens = passage_tokens(readme, passage, file.text);
    let mut words = tokens.iter().filter(|token| !token.text.is_empty());
    let at = match words.find(|word| word.text.start >= offset) {
        Some(next) => next.bytes.start,
        None => tokens.last()?.bytes.end,
    };
    if passage.kind == Kind::Code || at == 0 {
        return None;
    }
    Some(Splice::insert(at, html.replace('\n', file.newline_at(at))))
}

fn between_blocks(
    spot: &Spot<'_>,
    readme: &Outline<'_>,
    file: MarkdownText<'_>,
    mut html: String,
) -> Option<Splice> {
    let parent = readme.tree.get(spot.parent);
    if ["ul", "ol", "table", "thead", "tbody", "tr"].contains(&&*parent.tag) {
        return None;
    }
    if parent == readme.tree.root() {
        html = hidden_on_github(spot.block, &html).unwrap_or(html);
    }
    let is_it = |node: &Node| matches!(node, Node::Block(it) if std::ptr::eq(&**it, spot.block));
    let position = parent.children.iter().position(is_it)?;
    let (before, after) = parent.children.split_at(position);
    if let Some(previous) = before.rchunks(1).find_map(|node| file.extent(node)) {
        return Some(file.after(&previous, &html));
    }
    let next = after.chunks(1).find_map(|node| file.extent(node))?;
    Some(file.before(&next, &format!("{html}\n\n")))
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
