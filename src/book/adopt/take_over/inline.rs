//! The edits within one passage of the README, such as an anchor, a code title or emphasis.

use super::Readme;
use crate::book::adopt::editing::{self, Part, Speller, Splice, Token, escaped_html};
use crate::book::align::Vocabulary;
use crate::book::dom::Element;
use crate::book::drift::survey::{What, markup_tag};
use crate::book::format::passage::{Kind, Outline};
use crate::book::render::contents::UNLISTED;
use std::ops::Range;

pub fn remedy(what: &What, page: &Outline<'_>, readme: Readme<'_>) -> Option<Vec<Splice>> {
    match what {
        What::Break { passage, offset } => Some(vec![new_paragraph(readme, *passage, *offset)?]),
        What::Heading { passage, level } => as_heading(readme, *passage, *level),
        What::Unlisted { passage } => {
            let directive = format!("<!-- book: {UNLISTED} -->");
            Some(vec![at_the_end(readme, *passage, directive)?])
        }
        What::CodeTitle { passage, title } => {
            let block = block_of(readme, *passage)?;
            Some(vec![editing::set_code_title(readme.file, &block, title)?])
        }
        What::Anchor { passage, id } => Some(vec![anchor(readme, *passage, id)?]),
        What::Icon { passage, icon } => with_icon(readme, *passage, icon),
        What::AltText { in_readme, alt } => {
            let picture = readme.outline.tree.element(*in_readme);
            Some(editing::set_alt(readme.file, picture, alt))
        }
        What::Markup {
            passage,
            range,
            in_page,
        } => with_markup(readme, *passage, range, page.tree.element(*in_page)),
        _ => None,
    }
}

/// The bytes of the element that holds a passage.
fn block_of(readme: Readme<'_>, passage: usize) -> Option<Range<usize>> {
    let holder = readme.outline.holder(&readme.outline[passage]);
    readme.file.extent_of(&holder)
}

/// The tokens of a passage, if it is a paragraph that is typed in Markdown.
fn paragraph(readme: Readme<'_>, passage: usize) -> Option<Vec<Token<'_>>> {
    let holder = readme.outline.holder(&readme.outline[passage]);
    if holder.tag != "p" || readme.file.is_raw_html_element(&holder) {
        return None;
    }
    readme.tokens(passage)
}

/// Splits a paragraph at the space before the word at `offset`.
fn new_paragraph(readme: Readme<'_>, passage: usize, offset: usize) -> Option<Splice> {
    let tokens = paragraph(readme, passage)?;
    let word = tokens.iter().position(|token| token.text.end > offset)?;
    let is_gap = |token: &Token<'_>| match token.part {
        Part::Whole(element) => element.tag == "br",
        part => matches!(part, Part::Space),
    };
    let next = tokens[..word].iter().rposition(is_gap)? + 1;
    let previous = tokens[..next].iter().rfind(|token| !is_gap(token))?;
    let is_within_markup = tokens[..next].iter().any(|token| token.partner >= next);
    // At the start of a line, a digit or a sign could start a list or another block.
    let starts_safely = match tokens[next].part {
        Part::Word(word) => word.starts_with(char::is_alphabetic),
        _ => true,
    };
    if is_within_markup || !starts_safely {
        return None;
    }
    let empty_line = readme.file.continued(tokens[0].bytes.start, "\n\n");
    Some(Splice::new(
        previous.bytes.end..tokens[next].bytes.start,
        empty_line,
    ))
}

fn as_heading(readme: Readme<'_>, passage: usize, level: u8) -> Option<Vec<Splice>> {
    let tokens = paragraph(readme, passage)?;
    // It would take the anchor of a later heading with the same words.
    let words = Vocabulary::of(&readme.outline[passage].text);
    for later in &readme.outline.passages[passage..] {
        if later.is_heading() && Vocabulary::of(&later.text).likeness(&words) >= 1.0 {
            return None;
        }
    }

    let (first, last) = (tokens.first()?, tokens.last()?);
    let signs = format!("{} ", "#".repeat(level.into()));
    let mut splices = vec![Splice::insert(first.bytes.start, signs)];
    if is_stress(first) && first.partner + 1 == tokens.len() {
        splices.push(Splice::new(first.bytes.clone(), ""));
        splices.push(Splice::new(last.bytes.clone(), ""));
    }
    for token in &tokens {
        if token.is_space() {
            splices.push(Splice::new(token.bytes.clone(), " "));
        }
    }
    Some(splices)
}

fn is_stress(token: &Token<'_>) -> bool {
    matches!(token.part, Part::Open(element) if element.tag == "em" || element.tag == "strong")
}

/// With a space before the `text`, a heading would get another anchor on GitHub.
fn at_the_end(readme: Readme<'_>, passage: usize, text: String) -> Option<Splice> {
    Some(Splice::insert(
        readme.tokens(passage)?.last()?.bytes.end,
        text,
    ))
}

fn anchor(readme: Readme<'_>, passage: usize, id: &str) -> Option<Splice> {
    let tag = format!("<a id=\"{}\"></a>", escaped_html(id));
    if readme.outline[passage].kind == Kind::Code || readme.outline[passage].is_rule() {
        let block = block_of(readme, passage)?;
        return Some(readme.file.before(&block, &format!("{tag}\n\n")));
    }
    at_the_end(readme, passage, tag)
}

/// An icon changes the heading's anchor, so the one that links use is spelled out.
fn with_icon(readme: Readme<'_>, heading: usize, icon: &str) -> Option<Vec<Splice>> {
    let start = readme.tokens(heading)?.first()?.bytes.start;
    let mut splices = vec![Splice::insert(start, format!("{icon} "))];
    if let Some(id) = readme.outline.holder(&readme.outline[heading]).get("id") {
        splices.extend(anchor(readme, heading, id));
    }
    Some(splices)
}

/// Gives the `words` of a passage the markup that the page's `element` has.
fn with_markup(
    readme: Readme<'_>,
    index: usize,
    words: &Range<usize>,
    element: &Element,
) -> Option<Vec<Splice>> {
    let (file, passage) = (readme.file, &readme.outline[index]);
    let tokens = readme.tokens(index)?;
    let tag = markup_tag(element)?;
    let covered = tokens_for(&tokens, words)?;
    let bytes = tokens[covered.start].bytes.start..tokens[covered.end - 1].bytes.end;
    let is_in_html = file.is_raw_html_element(&readme.outline.holder(passage));
    if tag == "code" && !is_in_html {
        let is_text = |token: &Token<'_>| matches!(token.part, Part::Word(_) | Part::Space);
        let code = editing::code_span(passage.text.get(words.clone())?);
        let is_plain = tokens[covered].iter().all(is_text);
        return is_plain.then(|| vec![Splice::new(bytes, code)]);
    }

    let (open, close) = match italics_around(&tokens, &covered) {
        // If the page has these words in bold and the README in italics, make them bold.
        Some(italics) if tag == "strong" => italics,
        _ => (bytes.start..bytes.start, bytes.end..bytes.end),
    };
    let touches_word = file.text[..open.start].ends_with(char::is_alphanumeric)
        || file.text[close.end..].starts_with(char::is_alphanumeric);
    let speller = Speller {
        emphasis: file.emphasis_in(&readme.outline.tree.root()),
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

/// The bytes of the two marks that put these tokens, and at most a colon, in italics.
fn italics_around(
    tokens: &[Token<'_>],
    covered: &Range<usize>,
) -> Option<(Range<usize>, Range<usize>)> {
    let open = &tokens[covered.start.checked_sub(1)?];
    let has_colon = matches!(tokens.get(covered.end)?.part, Part::Word(":"));
    let close = covered.end + usize::from(has_colon);
    let is_italic = matches!(open.part, Part::Open(element) if element.tag == "em");
    (is_italic && open.partner == close).then(|| (open.bytes.clone(), tokens[close].bytes.clone()))
}

/// The tokens of exactly these bytes of the text, with all the markup that they cut through.
pub fn tokens_for(tokens: &[Token<'_>], words: &Range<usize>) -> Option<Range<usize>> {
    let starts = |token: &Token<'_>| !token.text.is_empty() && token.text.start == words.start;
    let ends = |token: &Token<'_>| !token.text.is_empty() && token.text.end == words.end;
    let mut covered = tokens.iter().position(starts)?..tokens.iter().position(ends)? + 1;
    for token in tokens.get(covered.clone())? {
        if matches!(token.part, Part::Open(_) | Part::Close(_)) {
            covered.start = covered.start.min(token.partner);
            covered.end = covered.end.max(token.partner + 1);
        }
    }
    for token in &tokens[covered.clone()] {
        if !token.text.is_empty() && !words.contains(&token.text.start) {
            return None;
        }
    }
    Some(covered)
}
