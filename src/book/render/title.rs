//! The page's title and description, and what happens when a block brings its own.

use super::Settings;
use crate::book::dom::blocks::Block;
use crate::book::dom::{Element, Node, collapsed};
use crate::diagnostic::{Diagnostic, Rule};

/// Makes sure of an `<h1>`. Gives the title as text, and the path to that heading.
pub fn settle(
    main: &mut Element,
    given: Option<&str>,
    kept: Option<String>,
    settings: &Settings<'_>,
) -> (String, Vec<usize>) {
    let first = main.find(&|element| element.heading_level().is_some());
    let mut levels = Vec::new();
    main.visit(&mut |element| levels.extend(element.heading_level()));
    let opens_document = first
        .as_ref()
        .is_some_and(|path| main.children[..path[0]].iter().all(says_nothing));
    let text_at = |path: &Vec<usize>| main.at(path).map(|heading| collapsed(&heading.text()));
    // A first heading that outranks all the others is the title, whatever its level.
    let outranks = levels.len() > 1 && levels[1..].iter().all(|level| *level > levels[0]);
    let peers = levels
        .iter()
        .filter(|level| **level == 1)
        .count()
        .saturating_sub(1);
    let is_title = |path: &Vec<usize>| {
        let before = main.children[..path[0]].iter().filter_map(Node::element);
        let follows_prose = before.filter(|element| element.tag == "p").any(is_prose);
        let is_section = text_at(path).is_some_and(|text| names_a_section(&text));
        (opens_document && peers == 0 && first.as_ref() == Some(path))
            || !(is_section || (follows_prose && peers > 0))
    };
    let own = match main.find(&|element| element.tag == "h1") {
        None => first
            .clone()
            .filter(|_| opens_document && outranks && given.is_none()),
        h1 => h1,
    };
    let own = own.filter(is_title);
    let found = own
        .as_ref()
        .and_then(text_at)
        .filter(|text| !text.is_empty());
    let opening = first.as_ref().filter(|_| opens_document).and_then(text_at);
    let opening = opening.filter(|text| !text.is_empty() && !names_a_section(text));
    let title = given
        .map(String::from)
        .or(found)
        .or(kept)
        .or(opening)
        .unwrap_or_else(|| settings.name.into());
    if let Some(path) = own {
        main.at_mut(&path)
            .into_iter()
            .for_each(|heading| heading.tag = "h1".into());
        return (title, path);
    }
    // Such a title may come from the folder's name, which differs between checkouts, so it is no content.
    let heading = Element::new("h1", 1).saying(&title);
    main.children.insert(
        0,
        if given.is_some() {
            heading
        } else {
            heading.class("derived-title")
        }
        .into(),
    );
    (title, vec![0])
}

/// Whether a heading is one of those that READMEs give their sections.
fn names_a_section(heading: &str) -> bool {
    const USUAL: &str = "about contents contributing contributors documentation example examples features \
        install installation introduction licence license overview started summary usage";
    let heading = heading.to_lowercase();
    let words: Vec<&str> = heading
        .split(|c: char| !c.is_alphanumeric() && c != '-')
        .filter(|word| !word.is_empty())
        .collect();
    words.len() <= 3
        && words
            .iter()
            .any(|word| USUAL.split(' ').any(|usual| usual == *word))
}

/// Not a row of links or badges.
fn is_prose(paragraph: &Element) -> bool {
    paragraph.children.iter().any(|child| match child {
        Node::Text(text) => text.text.contains(char::is_alphanumeric),
        Node::Element(element) => element.tag != "a" && is_prose(element),
        _ => false,
    })
}

/// The first sentence-like paragraph of the introduction, cut to the length that search engines show.
pub fn description(main: &Element) -> String {
    const LENGTH: usize = 160;
    let (mut texts, mut has_ended) = (Vec::new(), false);
    for block in main
        .elements()
        .take(30)
        .filter(|block| block.get("data-alert").is_none())
    {
        block.visit(&mut |element| {
            let is_licence = || element.text().to_lowercase().contains("licen");
            has_ended |= element.heading_level().is_some() && (!texts.is_empty() || is_licence());
            texts.extend(
                (!has_ended && element.tag == "p" && is_prose(element))
                    .then(|| collapsed(&element.text())),
            );
        });
    }
    let text = texts
        .iter()
        .find(|text| text.chars().count() > 20)
        .or(texts.first())
        .cloned()
        .unwrap_or_default();
    match text.char_indices().nth(LENGTH) {
        Some((end, _)) => {
            format!(
                "{}…",
                text[..end]
                    .rsplit_once(' ')
                    .map_or(&text[..end], |(words, _)| words)
            )
        }
        None => text,
    }
}

/// True of comments, and of rows of badges.
fn says_nothing(node: &Node) -> bool {
    match node {
        Node::Element(element) => element.text().trim().is_empty(),
        Node::Text(_) => node.is_blank(),
        _ => true,
    }
}

pub fn dress(main: &mut Element, path: &[usize], subtitle: Option<Element>) {
    let Some(heading) = main.at_mut(path) else {
        return;
    };
    let classes: Vec<&str> = ["article-title"]
        .into_iter()
        .chain(heading.classes())
        .collect();
    heading.set("class", classes.join(" "));
    let header = Element::new("header", heading.line)
        .class("article-header")
        .child(std::mem::take(heading));
    *heading = subtitle.into_iter().fold(header, Element::child);
}

pub fn remove(main: &mut Element, path: &[usize]) -> Option<Element> {
    let (index, parent) = path.split_last()?;
    main.at_mut(parent)?
        .children
        .remove(*index)
        .element()
        .cloned()
}

/// Keeps the replaced heading's anchors and the subtitle beside the block that holds the title.
pub fn follow_block(
    main: &mut Element,
    replaced: Option<&Element>,
    subtitle: Option<Element>,
    outside: &[&Block],
) {
    let Some(replaced) = replaced else { return };
    let blocks = main.blocks();
    let is_taken = |id: &str| {
        blocks
            .iter()
            .chain(outside)
            .any(|block| block.holds.anchors.iter().any(|own| own == id))
    };
    let mut anchors: Vec<Node> = Vec::new();
    replaced.visit(&mut |element| {
        let free = element.anchors().filter(|id| !is_taken(id));
        anchors.extend(free.map(|id| Element::new("div", replaced.line).with("id", id).into()));
    });
    let holds_title =
        |node: &Node| matches!(node, Node::Block(block) if block.holds.title.is_some());
    let is_parent = |element: &Element| element.children.iter().any(holds_title);
    // These are block elements, which would end a paragraph, so they go beside the outermost element.
    let index = main
        .children
        .iter()
        .position(holds_title)
        .or(main.find(&is_parent).map(|path| path[0]));
    let after = index.map_or(0, |index| index + 1);
    main.children.splice(after..after, subtitle.map(Node::from));
    main.children
        .splice(index.unwrap_or(0)..index.unwrap_or(0), anchors);
}

pub fn staleness(replaced: &Element, block: &Block) -> Option<Diagnostic> {
    let (kept, own) = (block.holds.title.as_ref()?, collapsed(&replaced.text()));
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    (letters(kept) != letters(&own) && !replaced.has_class("derived-title")).then(|| {
        Diagnostic::warning(
            Rule::StaleTitle,
            format!("this block's title is \"{kept}\", but the README's is \"{own}\""),
        )
        .help("edit the block's <h1>, or delete it to get the README's title")
    })
}
