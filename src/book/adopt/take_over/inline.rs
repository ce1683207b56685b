//! The edits within one passage of the README: anchors, icons, alt texts, code titles, emphasis.

use super::Remedy;
use crate::book::adopt::editing::{
    self, MarkdownText, Part, Speller, Splice, Token, escaped_html, tokens_of,
};
use crate::book::dom::{Element, Node};
use crate::book::drift::Pair;
use crate::book::drift::survey::{What, markup_tag};
use crate::book::format::passages::{Kind, Passage};
use std::ops::Range;

pub fn remedy(what: &What<'_>, pair: &Pair<'_>, file: MarkdownText<'_>) -> Option<Remedy> {
    let splices = match what {
        What::CodeTitle { passage, title } => {
            let block = code_block(pair, &pair.wanted[*passage], file)?;
            vec![editing::set_code_title(file, &block, title)?]
        }
        What::Anchor { passage, id } => vec![anchor(pair, &pair.wanted[*passage], id, file)?],
        What::Icon { passage, icon } => with_icon(pair, &pair.wanted[*passage], icon, file)?,
        What::AltText { picture, alt } => editing::set_alt(file, picture, alt),
        What::Markup {
            passage,
            range,
            element,
        } => with_markup(pair, &pair.wanted[*passage], range, element, file)?,
        _ => return None,
    };
    let start = splices.iter().map(|splice| splice.bytes.start).min()?;
    let end = splices.iter().map(|splice| splice.bytes.end).max()?;
    let claim = start..end;
    Some(Remedy { claim, splices })
}

fn code_block(pair: &Pair<'_>, code: &Passage, file: MarkdownText<'_>) -> Option<Range<usize>> {
    let (&index, parent) = code.holder.split_last()?;
    let nodes: &[Node] = &pair.article.at(parent)?.children[index..=index];
    file.extent(nodes)
}

/// None if the README has no text for this passage.
fn located<'a>(
    pair: &Pair<'a>,
    passage: &Passage,
    file: MarkdownText<'_>,
) -> Option<Vec<Token<'a>>> {
    let tokens = tokens_of(pair.article, passage, file.text);
    (tokens.last()?.bytes.end > 0).then_some(tokens)
}

fn anchor(pair: &Pair<'_>, passage: &Passage, id: &str, file: MarkdownText<'_>) -> Option<Splice> {
    let tag = format!("<a id=\"{}\"></a>", escaped_html(id));
    if passage.kind == Kind::Code {
        return Some(file.before(&code_block(pair, passage, file)?, &format!("{tag}\n\n")));
    }
    // With a space before it, the heading would get another anchor on GitHub.
    let end = located(pair, passage, file)?.last()?.bytes.end;
    Some(Splice::insert(end, tag))
}

/// An icon changes the heading's anchor, so the one that links use is spelled out.
fn with_icon(
    pair: &Pair<'_>,
    heading: &Passage,
    icon: &str,
    file: MarkdownText<'_>,
) -> Option<Vec<Splice>> {
    let start = located(pair, heading, file)?.first()?.bytes.start;
    let mut splices = vec![Splice::insert(start, format!("{icon} "))];
    if let Some(id) = pair.article.at(&heading.holder)?.get("id") {
        splices.extend(anchor(pair, heading, id, file));
    }
    Some(splices)
}

fn with_markup(
    pair: &Pair<'_>,
    passage: &Passage,
    words: &Range<usize>,
    element: &Element,
    file: MarkdownText<'_>,
) -> Option<Vec<Splice>> {
    let tokens = located(pair, passage, file)?;
    let tag = markup_tag(element)?;
    let covered = tokens_for(&tokens, words)?;
    let bytes = tokens[covered.start].bytes.start..tokens[covered.end - 1].bytes.end;
    let is_in_html = file.is_raw_html(pair.article, passage);
    if tag == "code" && !is_in_html {
        let is_text = |token: &Token<'_>| matches!(token.part, Part::Word(_) | Part::Space);
        let code = editing::code_span(passage.text.get(words.clone())?);
        let is_plain = tokens[covered].iter().all(is_text);
        return is_plain.then(|| vec![Splice::new(bytes, code)]);
    }

    // Where the README stresses the same words less, that gives way.
    let mut outer = covered.clone();
    let is_colon = |token: &Token<'_>| matches!(token.part, Part::Word(":"));
    outer.end += usize::from(tokens.get(outer.end).is_some_and(is_colon));
    let replaced = outer.start.checked_sub(1).filter(|&open| {
        let is_emphasis = matches!(tokens[open].part, Part::Open(own) if own.tag == "em");
        tag == "strong" && is_emphasis && tokens[open].partner == outer.end
    });
    let (open, close) = match replaced {
        Some(open) => (tokens[open].bytes.clone(), tokens[outer.end].bytes.clone()),
        None => (bytes.start..bytes.start, bytes.end..bytes.end),
    };
    let touches_word = file.text[..open.start].ends_with(char::is_alphanumeric)
        || file.text[close.end..].starts_with(char::is_alphanumeric);
    let speller = Speller {
        emphasis: file.emphasis_in(pair.article),
        uses_tags: touches_word,
        is_in_html,
        is_in_cell: false,
        address: &str::to_owned,
    };
    let marks = speller.marks_for(element, tag, touches_word).ok()?;
    Some(vec![
        Splice::new(open, marks.open),
        Splice::new(close, marks.close),
    ])
}

/// The tokens of exactly these bytes of the text, with all the markup that they cut through.
pub fn tokens_for(tokens: &[Token<'_>], words: &Range<usize>) -> Option<Range<usize>> {
    let has_text = |token: &Token<'_>| !token.text.is_empty();
    let starts = |token: &Token<'_>| has_text(token) && token.text.start == words.start;
    let ends = |token: &Token<'_>| has_text(token) && token.text.end == words.end;
    let mut covered = tokens.iter().position(starts)?..tokens.iter().position(ends)? + 1;
    for token in tokens.get(covered.clone())? {
        if matches!(token.part, Part::Open(_) | Part::Close(_)) {
            covered.start = covered.start.min(token.partner);
            covered.end = covered.end.max(token.partner + 1);
        }
    }
    let texts = tokens[covered.clone()].iter().filter(|own| has_text(own));
    let mut offsets = texts.map(|token| token.text.start);
    offsets.all(|at| words.contains(&at)).then_some(covered)
}
