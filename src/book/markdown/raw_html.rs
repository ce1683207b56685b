//! Adds a README's raw HTML to the tree, keeping only the tags and attributes that GitHub allows.

use super::html_only::Lifted;
use super::notes::DroppedTag;
use super::tree::Tree;
use super::{Dialect, foreign, formulas};
use crate::book::components::callout;
use crate::book::dom::blocks::{self, HTML_ONLY, Marker};
use crate::book::dom::{Element, Node, Token, newlines, tokens, urls};
use crate::diagnostic::Result;
use std::ops::Range;

const TAGS: &str = "a abbr b bdo blockquote br caption cite code dd del details dfn div dl dt em \
    figcaption figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p picture pre q rp rt ruby s \
    samp small source span strike strong sub summary sup table tbody td tfoot th thead time tr tt \
    ul var video wbr";

/// GitHub shows these tags as text. It drops the other unknown ones, and keeps what they hold.
const SHOWN_AS_TEXT: &str = "iframe noembed noframes plaintext script style textarea title xmp";

const ATTRIBUTES: &str = "align alt aria-hidden aria-label border cellpadding cellspacing cite \
    clear colspan controls datetime dir headers height href hreflang hspace id lang loop media \
    muted nowrap open poster reversed rowspan scope sizes src srcset start title type valign \
    value vspace width";

fn is_listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|entry| entry == name)
}

/// HTML as the parser gives it: in lines, without the indents of the lists and quotes around it.
#[derive(Default)]
pub struct Fragment {
    html: String,
    lines: Vec<Line>,
}

struct Line {
    in_html: Range<usize>,
    in_markdown: Range<usize>,
}

impl Fragment {
    pub fn push(&mut self, html: &str, in_markdown: Range<usize>) {
        let start = self.html.len();
        self.html.push_str(html);
        self.lines.push(Line {
            in_html: start..self.html.len(),
            in_markdown,
        });
    }

    fn in_markdown(&self, bytes: &Range<usize>) -> Range<usize> {
        let line_with = |offset: usize| {
            let index = self
                .lines
                .partition_point(|line| line.in_html.end <= offset);
            &self.lines[index.min(self.lines.len() - 1)]
        };
        let first = line_with(bytes.start);
        let last = line_with(bytes.end.saturating_sub(1));
        let start = first.in_markdown.start + (bytes.start - first.in_html.start);
        let end = (last.in_markdown.end).saturating_sub(last.in_html.end - bytes.end);
        start.min(first.in_markdown.end)..end.max(last.in_markdown.start)
    }
}

pub struct RawHtml {
    lifted: Lifted,
    dialect: Dialect,
    pub dropped: Vec<DroppedTag>,
}

impl RawHtml {
    pub fn new(lifted: Lifted, dialect: Dialect) -> Self {
        Self {
            lifted,
            dialect,
            dropped: Vec::new(),
        }
    }

    pub fn add(&mut self, fragment: &Fragment, tree: &mut Tree<'_>) -> Result<()> {
        for (token, in_html) in tokens(&fragment.html, false) {
            let bytes = fragment.in_markdown(&in_html);
            match token {
                _ if is_shown_as_text(&token) => tree.text(&fragment.html[in_html], &bytes),
                Token::Start {
                    mut element,
                    self_closing,
                } => {
                    element.line = tree.prepared.line_at(bytes.start);
                    element.span = tree.prepared.span(&bytes);
                    self.start_tag(element, self_closing, tree)?;
                }
                Token::End(tag) if tag == "br" => tree.start(tree.new_element("br", &bytes))?,
                Token::End(tag) => tree.builder.end_at(&tag, tree.prepared.span(&bytes)),
                Token::Text(text) if text.contains('$') => {
                    add_text_with_formulas(fragment, in_html, tree)?;
                }
                Token::Text(text) => tree.text(&text, &bytes),
                Token::Comment(text) => self.comment(text, &bytes, tree)?,
            }
        }
        Ok(())
    }

    fn start_tag(&mut self, element: Element, is_closed: bool, tree: &mut Tree<'_>) -> Result<()> {
        let alert = foreign::alert_of(&element, self.dialect);
        if alert.is_none() && !is_listed(TAGS, &element.tag) {
            self.dropped.push(DroppedTag {
                tag: element.tag,
                line: element.line,
                offset: element.span.start(),
            });
            return Ok(());
        }
        // GitHub drops a stray item too. In a footnote, it would end the note.
        if element.tag == "li" && !tree.builder.is_inside("ul") && !tree.builder.is_inside("ol") {
            return Ok(());
        }
        // People leave `<a name="x">` open, and it would then hold all that follows.
        let is_empty_anchor = element.tag == "a" && (is_closed || element.get("href").is_none());
        let mut element = with_allowed_attributes(element);
        if let Some(alert) = alert {
            element.set(callout::ALERT, alert);
        }
        tree.start(element)?;
        if is_empty_anchor {
            tree.builder.end("a");
        }
        Ok(())
    }

    fn comment(&mut self, text: String, bytes: &Range<usize>, tree: &mut Tree<'_>) -> Result<()> {
        let comment = tree.new_text(text, bytes);
        let line = comment.line;
        let block = match Marker::parse(&comment.text, HTML_ONLY) {
            Some(Marker::Open(label)) => self.lifted.take(label),
            Some(Marker::Close) => return Err(blocks::unopened(HTML_ONLY, tree.file, line)),
            None => {
                tree.builder.add(Node::Comment(comment));
                return Ok(());
            }
        };
        let block = block.ok_or_else(|| blocks::unclosed(HTML_ONLY, tree.file, line))?;
        let last_line = line + newlines(&block.html);
        // The page will have these line ends, and within text they are spaces.
        let newline = if block.on_own_line { "\n" } else { "" };
        tree.builder.text(newline, last_line);
        tree.builder.add(Node::Block(block.into()));
        tree.builder.text(newline, last_line);
        Ok(())
    }
}

fn is_shown_as_text(token: &Token) -> bool {
    match token {
        Token::Start { element, .. } => is_listed(SHOWN_AS_TEXT, &element.tag),
        Token::End(tag) => is_listed(SHOWN_AS_TEXT, tag),
        Token::Text(_) | Token::Comment(_) => false,
    }
}

/// People centre a formula by putting it in a `<p align="center">`.
fn add_text_with_formulas(
    fragment: &Fragment,
    text: Range<usize>,
    tree: &mut Tree<'_>,
) -> Result<()> {
    let decoded = |bytes: &Range<usize>| without_entities(&fragment.html[bytes.clone()]);
    let mut done = text.start;
    for formula in formulas::find(&fragment.html, text.clone()) {
        let before = done..formula.start;
        tree.text(&decoded(&before), &fragment.in_markdown(&before));
        tree.formula(&decoded(&formula), &fragment.in_markdown(&formula))?;
        done = formula.end;
    }
    let rest = done..text.end;
    tree.text(&decoded(&rest), &fragment.in_markdown(&rest));
    Ok(())
}

fn without_entities(html: &str) -> String {
    let mut decoded = String::new();
    for (token, _) in tokens(html, false) {
        if let Token::Text(text) = token {
            decoded.push_str(&text);
        }
    }
    decoded
}

fn with_allowed_attributes(mut element: Element) -> Element {
    if element.tag == "pre"
        && let Some(language) = element.take("lang")
    {
        element.attributes.clear();
        return element.with("data-title", language);
    }
    let is_picture = element.tag == "img" || element.tag == "source";
    for (name, value) in std::mem::take(&mut element.attributes) {
        let is_allowed = is_listed(ATTRIBUTES, &name) || (name == "name" && element.tag == "a");
        let addresses = urls::in_attribute(&name, &value);
        let can_run = addresses.iter().any(|url| urls::can_run(url, is_picture));
        if is_allowed && !can_run && element.get(&name).is_none() {
            element.attributes.push((name, value));
        }
    }
    element
}
