//! The page's title, and what happens when a block brings its own.

use super::Settings;
use crate::book::blocks::Block;
use crate::book::html::{Element, Node, collapsed};
use crate::diagnostic::Diagnostic;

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
    let opens_document = first.as_ref().is_some_and(|path| main.children[..path[0]].iter().all(says_nothing));
    let text_at = |path: &Vec<usize>| main.along(path).pop().map(|heading| collapsed(&heading.text()));
    // A first heading that outranks all the others is the title, whatever its level.
    let outranks = levels.len() > 1 && levels[1..].iter().all(|level| *level > levels[0]);
    let own = match levels.first() {
        Some(1) => first.clone(),
        _ if opens_document && outranks && given.is_none() => first.clone(),
        _ => main
            .find(&|element| element.tag == "h1")
            .filter(|_| levels.iter().filter(|level| **level == 1).count() == 1),
    };
    let found = own.as_ref().and_then(text_at).filter(|text| !text.is_empty());
    let opening = first.as_ref().filter(|_| opens_document).and_then(text_at).filter(|text| !text.is_empty());
    let title =
        given.map(String::from).or(found).or(kept).or(opening).unwrap_or_else(|| settings.name.into());
    if let Some(path) = own {
        main.at_mut(&path).into_iter().for_each(|heading| heading.tag = "h1".into());
        return (title, path);
    }
    // Such a title may come from the folder's name, which differs between checkouts, so it is no content.
    let heading = Element::new("h1", 1).saying(&title);
    main.children.insert(0, if given.is_some() { heading } else { heading.class("derived-title") }.into());
    (title, vec![0])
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
    let Some(heading) = main.at_mut(path) else { return };
    let classes: Vec<&str> = ["article-title"].into_iter().chain(heading.classes()).collect();
    heading.set("class", classes.join(" "));
    let header = Element::new("header", heading.line).class("article-header").child(std::mem::take(heading));
    *heading = subtitle.into_iter().fold(header, Element::child);
}

pub fn remove(main: &mut Element, path: &[usize]) -> Option<Element> {
    let (index, parent) = path.split_last()?;
    main.at_mut(parent)?.children.remove(*index).element().cloned()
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
    let is_taken =
        |id: &str| blocks.iter().chain(outside).any(|block| block.holds.anchors.iter().any(|own| own == id));
    let mut anchors: Vec<Node> = Vec::new();
    replaced.visit(&mut |element| {
        let free = element.anchors().filter(|id| !is_taken(id));
        anchors.extend(free.map(|id| Element::new("div", replaced.line).with("id", id).into()));
    });
    let holds_title = |node: &Node| matches!(node, Node::Block(block) if block.holds.title.is_some());
    let is_parent = |element: &Element| element.children.iter().any(holds_title);
    // These are block elements, which would end a paragraph, so they go beside the outermost element.
    let index = main.children.iter().position(holds_title).or(main.find(&is_parent).map(|path| path[0]));
    let after = index.map_or(0, |index| index + 1);
    main.children.splice(after..after, subtitle.map(Node::from));
    main.children.splice(index.unwrap_or(0)..index.unwrap_or(0), anchors);
}

pub fn staleness(replaced: &Element, block: &Block) -> Option<Diagnostic> {
    let (kept, own) = (block.holds.title.as_ref()?, collapsed(&replaced.text()));
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    (letters(kept) != letters(&own) && !replaced.has_class("derived-title")).then(|| {
        Diagnostic::warning(
            "stale-title",
            format!("this block's title is \"{kept}\", but the README's is \"{own}\""),
        )
        .help("edit the block's <h1>, or delete it to get the README's title")
    })
}
