//! Adds a README's raw HTML to the tree, keeping only the tags and attributes that GitHub allows.

use crate::book::dom::blocks::{self, Block, HTML_ONLY, Marker};
use crate::book::dom::urls;
use crate::book::dom::{Builder, Element, Node, Text, Token, newlines, tokens};
use crate::diagnostic::Result;
use std::path::Path;

const TAGS: &str = "a abbr b bdo blockquote br caption cite code dd del details dfn div dl dt em figcaption \
    figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p picture pre q rp rt ruby s samp small source span \
    strike strong sub summary sup table tbody td tfoot th thead time tr tt ul var video wbr";

/// GitHub shows these tags as text. It drops the other unknown ones, and keeps what they hold.
const SHOWN_AS_TEXT: &str = "iframe noembed noframes plaintext script style textarea title xmp";

const ATTRIBUTES: &str = "align alt aria-hidden aria-label border cite colspan controls datetime dir height \
    href hspace id lang loop media muted open poster reversed rowspan scope sizes src srcset start title type \
    valign value vspace width";

fn listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|entry| entry == name)
}

pub fn add(
    tree: &mut Builder<'_>,
    html: &str,
    mut line: usize,
    lifted: &mut [Option<Block>],
    file: &Path,
) -> Result<()> {
    for (token, range) in tokens(html, false) {
        let source = &html[range];
        match token {
            Token::Start {
                element: Element { tag, .. },
                ..
            }
            | Token::End(tag)
                if listed(SHOWN_AS_TEXT, &tag) =>
            {
                tree.text(source, line);
            }
            // GitHub drops a stray item too. In a footnote, it would end the note.
            Token::Start { element, .. }
                if element.tag == "li" && !tree.is_inside("ul") && !tree.is_inside("ol") => {}
            Token::Start {
                element,
                self_closing,
            } if listed(TAGS, &element.tag) => {
                // People leave `<a name="x">` open, and it would then hold all that follows.
                let is_bare_anchor = element.tag == "a" && element.get("href").is_none();
                let ends = (is_bare_anchor || (self_closing && element.tag == "a")).then_some("a");
                tree.start(cleaned(Element { line, ..element }))?;
                ends.into_iter().for_each(|tag| tree.end(tag));
            }
            Token::Start { .. } => {}
            Token::End(tag) if tag == "br" => tree.start(Element::new("br", line))?,
            Token::End(tag) => tree.end(&tag),
            Token::Text(text) => tree.text(&text, line),
            Token::Comment(text) => match Marker::parse(&text, HTML_ONLY) {
                Some(Marker::Open(index)) => {
                    let block = index
                        .trim()
                        .parse()
                        .ok()
                        .and_then(|index: usize| lifted.get_mut(index)?.take());
                    let block = block.ok_or_else(|| blocks::unclosed(HTML_ONLY, file, line))?;
                    line += newlines(&block.html);
                    // The page will have these line ends, and within text they are spaces.
                    let newline = if block.on_own_line { "\n" } else { "" };
                    tree.text(newline, line);
                    tree.add(Node::Block(block.into()));
                    tree.text(newline, line);
                }
                Some(Marker::Close) => return Err(blocks::unopened(HTML_ONLY, file, line)),
                None => tree.add(Node::Comment(Text { text, line })),
            },
        }
        line += newlines(source);
    }
    Ok(())
}

fn cleaned(mut element: Element) -> Element {
    let is_picture = element.tag == "img" || element.tag == "source";
    if let Some(language) = element
        .get("lang")
        .filter(|_| element.tag == "pre")
        .map(String::from)
    {
        element.attributes = Vec::new();
        return element.with("data-title", language);
    }
    for (name, value) in std::mem::take(&mut element.attributes) {
        let allowed = listed(ATTRIBUTES, &name) || (name == "name" && element.tag == "a");
        let can_run = urls::in_attribute(&name, &value)
            .iter()
            .any(|url| urls::can_run(url, is_picture));
        if allowed && !can_run && element.get(&name).is_none() {
            element.attributes.push((name, value));
        }
    }
    element
}
