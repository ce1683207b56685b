//! Gives single elements the theme's shapes: callouts, code blocks, figures, tables, icons and marks.

use crate::book::dom::urls;
use crate::book::dom::{Element, Node};
use unicode_properties::{GeneralCategory, UnicodeEmoji, UnicodeGeneralCategory};

pub fn dress(parent: &mut Element) {
    let is_article = parent.tag == "main";
    for element in parent.elements_mut() {
        if element.tag != "pre" {
            dress(element);
        }
        match &*element.tag {
            "blockquote" => callout(element),
            "pre" => code_block(element),
            "table" => wrap(element, |table| {
                Element::new("div", table.line)
                    .class("table-wrapper")
                    .with("tabindex", "0")
                    .child(table)
            }),
            "p" => figure(element),
            "img" if element.get("alt").is_none() => element.set("alt", ""),
            "li" => list_mark(element),
            "details" => details_body(element),
            "video" => element.set("controls", ""),
            _ if element.heading_level().is_some() => heading(element),
            _ => {}
        }
    }
    if is_article {
        figure_lone_images(parent);
    }
}

fn wrap(element: &mut Element, wrapper: impl FnOnce(Element) -> Element) {
    *element = wrapper(std::mem::take(element));
}

fn callout(quote: &mut Element) {
    let Some(kind) = quote.take("data-alert") else {
        return;
    };
    let class = if kind == "Caution" {
        "danger".into()
    } else {
        kind.to_lowercase()
    };
    let title = bold_first_line(quote).unwrap_or_else(|| vec![Node::text(kind, quote.line)]);
    quote.children.insert(
        0,
        Element::new("div", quote.line)
            .class("callout-title")
            .holding(title)
            .into(),
    );
    quote.tag = "div".into();
    quote.set("class", format!("callout callout-{class}"));
}

/// Takes that line out of `quote`, if it is all bold.
pub fn bold_first_line(quote: &mut Element) -> Option<Vec<Node>> {
    let paragraph = quote
        .children
        .first_mut()?
        .element_mut()
        .filter(|first| first.tag == "p")?;
    let ends_line = |next: &Node| {
        next.is("br") || matches!(next, Node::Text(text) if text.text.starts_with('\n'))
    };
    if !paragraph.children.first()?.is("strong") || !paragraph.children.get(1).is_none_or(ends_line)
    {
        return None;
    }
    let title = std::mem::take(&mut paragraph.children.remove(0).element_mut()?.children);
    match paragraph.children.first() {
        Some(first) if first.is("br") => drop(paragraph.children.remove(0)),
        Some(_) => {}
        None => drop(quote.children.remove(0)),
    }
    Some(title)
}

fn code_block(pre: &mut Element) {
    let title = pre.take("data-title");
    wrap(pre, |pre| {
        let new = |tag| Element::new(tag, pre.line);
        let header = title.map(|title| {
            new("div")
                .class("code-block-header")
                .child(new("span").saying(title))
        });
        // What scrolls must take the focus, or a keyboard cannot scroll it.
        header
            .into_iter()
            .fold(new("div").class("code-block"), Element::child)
            .child(pre.with("tabindex", "0"))
    });
}

/// The picture, if `nodes` are one picture or one link around one.
fn lone_image(nodes: &[Node]) -> Option<&Element> {
    let mut seen = nodes.iter().filter(|node| !node.is_blank());
    let only = seen.next()?.element().filter(|_| seen.next().is_none())?;
    match &*only.tag {
        "img" if only.get("align").is_none() => Some(only),
        "a" => lone_image(&only.children),
        _ => None,
    }
}

fn figure(paragraph: &mut Element) {
    if !paragraph.attributes.is_empty() || lone_image(&paragraph.children).is_none() {
        return;
    }
    paragraph.tag = "figure".into();
    let mut caption = None;
    paragraph.visit_mut(&mut |image| {
        caption = caption
            .take()
            .or_else(|| (image.tag == "img").then(|| image.take("title")).flatten())
    });
    paragraph.children.extend(caption.map(|text| {
        Element::new("figcaption", paragraph.line)
            .saying(text)
            .into()
    }));
}

/// A raw `<img>` between paragraphs.
fn figure_lone_images(main: &mut Element) {
    let is_block = |node: &Node| {
        node.element()
            .map_or(!matches!(node, Node::Text(_)), Element::is_block)
    };
    for run in main
        .children
        .split_mut(is_block)
        .filter(|run| lone_image(run).is_some())
    {
        for image in run.iter_mut().filter_map(Node::element_mut) {
            wrap(image, |image| Element::new("p", image.line).child(image));
            figure(image);
        }
    }
}

/// A block that holds a caption moves into the figure before it, and replaces that figure's own.
pub fn replace_captions(parent: &mut Element) {
    let is_caption = |node: &Node| matches!(node, Node::Block(block) if block.holds.caption);
    if !parent.children.iter().any(is_caption) {
        return;
    }
    if parent.tag == "figure" {
        return parent.children.retain(|child| !child.is("figcaption"));
    }
    for child in std::mem::take(&mut parent.children) {
        let previous = parent
            .children
            .iter_mut()
            .rfind(|node| !node.is_blank())
            .and_then(Node::element_mut);
        match previous.filter(|previous| previous.tag == "figure" && is_caption(&child)) {
            Some(figure) => figure.children.push(child),
            None => parent.children.push(child),
        }
    }
}

fn details_body(details: &mut Element) {
    let start = details
        .children
        .iter()
        .position(|child| child.is("summary"))
        .map_or(0, |summary| summary + 1);
    let body = details.children.split_off(start);
    details.children.push(
        Element::new("div", details.line)
            .class("details-content")
            .holding(body)
            .into(),
    );
}

fn heading(heading: &mut Element) {
    let is_picture = |c: char| {
        !c.is_ascii()
            && (c.is_emoji_char_or_emoji_component()
                || c.general_category() == GeneralCategory::OtherSymbol)
    };
    set_apart(heading, |text| {
        Some((
            text.len() - text.trim_start_matches(is_picture).len(),
            "section-icon",
        ))
    });
    // The link is empty so that it adds nothing to the heading's text.
    if let Some(id) = heading.get("id") {
        let link = Element::new("a", heading.line)
            .class("heading-link")
            .with("href", format!("#{}", urls::encode(id)));
        heading
            .children
            .push(link.with("aria-label", "Link to this section").into());
    }
}

fn list_mark(item: &mut Element) {
    let is_loose = item.children.first().is_some_and(|first| first.is("p"));
    let Some(holder) = item.at_mut(if is_loose { &[0] } else { &[] }) else {
        return;
    };
    set_apart(holder, |text| match text.chars().next()? {
        mark @ ('✓' | '✔') if !text.contains('\u{fe0f}') => {
            Some((mark.len_utf8(), "mark-pass"))
        }
        mark @ ('✗' | '✘') => Some((mark.len_utf8(), "mark-fail")),
        _ => None,
    });
}

/// Puts the start of an element's text in a span. `choose` gives its length and class.
fn set_apart(element: &mut Element, choose: impl Fn(&str) -> Option<(usize, &'static str)>) {
    if let Some(Node::Text(first)) = element.children.first_mut()
        && let Some((length @ 1.., class)) = choose(&first.text)
    {
        let span = Element::new("span", first.line)
            .class(class)
            .saying(first.text.drain(..length).collect::<String>());
        element.children.insert(0, span.into());
    }
}
