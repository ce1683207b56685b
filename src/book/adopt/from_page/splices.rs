//! Gathers the splices that give one Markdown file the changes of its page.

use super::editor::Editor;
use super::{insertions, passage, removals, tables, unexpressible};
use crate::book::adopt::editing::spliced;
use crate::diagnostic::Diagnostic;

/// The Markdown with the page's changes. Otherwise, why they cannot be made.
pub fn edited_text(editor: &Editor<'_>) -> Result<String, Vec<Diagnostic>> {
    let mut results = vec![Ok(removals::splices(editor))];
    for (&in_readme, &in_page) in &editor.changes.edited {
        results.push(passage::edit(editor, in_readme, in_page));
    }
    for table in &editor.changes.tables {
        results.push(tables::rewrite(editor, table));
    }
    results.push(insertions::splices(editor));

    let (mut splices, mut refusals) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(more) => splices.extend(more),
            Err(refusal) => refusals.push(refusal),
        }
    }
    if !refusals.is_empty() {
        return Err(refusals);
    }
    let text = spliced(editor.file.text, splices);
    // An error in this draft would name lines that the file on disk does not have.
    if let Err(error) = editor.markdown.parse(&text) {
        let line = editor.comparison.stored.main.line;
        let refusal = unexpressible(editor.comparison, "the edits to this page", line);
        return Err(vec![
            refusal.detail(format!("with them, {}", error.message)),
        ]);
    }
    Ok(text)
}
