//! Tells the dollar signs of a formula from those of prices and shell variables, as GitHub does.

use crate::book::dom::generated::FORMULA_CLASS;
use crate::book::dom::{Element, Text};
use std::ops::Range;

/// The formulas within `prose`, a part of `text` that holds no code, tag or edge of a link.
pub fn find(text: &str, prose: Range<usize>) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut from = prose.start;
    while let Some(start) = next_unescaped(text, "$", from..prose.end) {
        let rest = start..prose.end;
        let is_display = text[rest.clone()].starts_with("$$");
        let end = if is_display {
            display_end(text, rest)
        } else {
            inline_end(text, rest)
        };
        if let Some(end) = end {
            found.push(start..end);
        }
        from = end.unwrap_or(start + if is_display { 2 } else { 1 });
    }
    found
}

/// The formula that a code span makes with the dollar signs around it: ``$`x`$``.
pub fn around_code(text: &str, code: &Range<usize>) -> Option<Range<usize>> {
    let before = text[..code.start].strip_suffix('$')?;
    let is_closed = text[code.end..].starts_with('$');
    (is_closed && !ends_in_escape(before)).then(|| code.start - 1..code.end + 1)
}

/// `typed` has its dollar signs.
pub fn element(typed: Text) -> Element {
    Element::new("span", typed.line)
        .spanning(typed.span)
        .class(FORMULA_CLASS)
        .child(typed)
}

/// Where the formula ends, if the `$` that `rest` starts with opens one.
fn inline_end(text: &str, rest: Range<usize>) -> Option<usize> {
    if !can_open_after(&text[..rest.start]) {
        return None;
    }
    let closing = next_unescaped(text, "$", rest.start + 1..rest.end)?;
    let inside = &text[rest.start + 1..closing];
    // As in `($/kg) or ($/lb)`, where the second sign starts something too.
    let ends_in_bracket = inside.ends_with(" (");
    let is_formula = is_tight(inside) && !ends_in_bracket && can_close_before(&text[closing + 1..]);
    is_formula.then_some(closing + 1)
}

/// The same, for `$$`.
fn display_end(text: &str, rest: Range<usize>) -> Option<usize> {
    let closing = next_unescaped(text, "$$", rest.start + 2..rest.end)?;
    let (before, after) = (&text[..rest.start], &text[closing + 2..]);
    let inside = &text[rest.start + 2..closing];
    if inside.trim().is_empty() || inside.starts_with('$') || !can_close_before(after) {
        return None;
    }
    let before_on_line = before.trim_end_matches([' ', '\t', '>']);
    let after_on_line = after.trim_start_matches([' ', '\t']);
    let stands_alone = matches!(before_on_line.chars().next_back(), None | Some('\n'))
        && matches!(after_on_line.chars().next(), None | Some('\n'));
    // In a sentence, `$$` may be a shell's process id, or say that a restaurant is dear.
    let looks_like_math = is_tight(inside) || inside.contains(['\\', '^', '_', '=', '+']);
    (stands_alone || (can_open_after(before) && looks_like_math)).then_some(closing + 2)
}

/// On one line, with no space next to the dollar signs.
fn is_tight(inside: &str) -> bool {
    !inside.is_empty() && inside.trim() == inside && !inside.contains('\n')
}

fn can_open_after(before: &str) -> bool {
    match before.chars().next_back() {
        Some(last) if last.is_ascii() => last.is_whitespace() || "([*_~>|".contains(last),
        Some(last) => !last.is_alphanumeric(),
        None => true,
    }
}

/// Not if the dollar sign starts a price or a variable: `$5`, `$B`, `${B}`, `$(pwd)`, `$_b`.
fn can_close_before(after: &str) -> bool {
    let after = after.trim_start_matches('_');
    !after.starts_with(|next: char| next.is_ascii_alphanumeric() || "{($@#".contains(next))
}

fn next_unescaped(text: &str, mark: &str, within: Range<usize>) -> Option<usize> {
    let offsets = text[within.clone()].match_indices('$');
    offsets
        .map(|(offset, _)| within.start + offset)
        .find(|&at| text[at..within.end].starts_with(mark) && !ends_in_escape(&text[..at]))
}

/// Whether a backslash escapes what follows `text`.
fn ends_in_escape(text: &str) -> bool {
    let backslashes = text.len() - text.trim_end_matches('\\').len();
    backslashes % 2 == 1
}
