//! Finds a page's title, and handles a block that brings its own.

use super::description::is_prose;
use crate::book::components::frame;
use crate::book::dom::blocks::Block;
use crate::book::dom::{Element, ElementId, ElementRef, Node, Tree, collapsed};
use crate::diagnostic::{Diagnostic, Rule};

/// The words of which READMEs make their sections' names.
#[rustfmt::skip]
const SECTION_WORDS: [&str; 17] = [
    "about", "contents", "contributing", "contributors", "documentation", "example", "examples",
    "features", "install", "installation", "introduction", "licence", "license", "overview",
    "started", "summary", "usage",
];
/// Words that go with those, as in "Getting started", and name no project.
#[rustfmt::skip]
const FILLER_WORDS: [&str; 24] = [
    "advanced", "an", "and", "api", "basic", "code", "copyright", "get", "getting", "guide", "how",
    "instructions", "key", "main", "me", "mit", "of", "quick", "setup", "table", "the", "this",
    "to", "us",
];

/// What to call a document that has no heading for a title.
pub struct Fallback<'a> {
    pub name: &'a str,
    pub is_front_page: bool,
    /// Whether the heading that it opens with is its title at any level, as in a book's chapter.
    pub opens_with_title: bool,
}

pub struct Title {
    pub text: String,
    /// The `<h1>`, in the tree of `<main>`.
    heading: ElementId,
}

impl Title {
    /// Makes sure that `main` has an `<h1>`. `given` is from the settings or the front matter.
    pub fn ensure(
        main: &mut Element,
        given: Option<&str>,
        from_block: Option<&str>,
        fallback: &Fallback<'_>,
    ) -> Self {
        let tree = Tree::of(main);
        let opening = opening_heading(&tree).filter(|_| fallback.opens_with_title);
        let own = title_heading(&tree, given.is_some(), fallback.is_front_page).or(opening);
        let own_text = own.and_then(text_of);
        let text = match given.or(own_text.as_deref()).or(from_block) {
            Some(text) => text.to_owned(),
            None => derived_title(&tree, fallback),
        };
        if let Some(heading) = own.map(ElementRef::id) {
            main.get_mut(heading).tag = "h1".into();
            return Self { text, heading };
        }
        let mut heading = Element::new("h1", 1).saying(&text);
        if given.is_none() {
            // It may be the folder's name, which differs between checkouts, so it is no content.
            heading.set("class", frame::DERIVED_TITLE.class);
        }
        main.children.insert(0, heading.into());
        let heading = ElementId::FIRST_BELOW_ROOT;
        Self { text, heading }
    }

    pub fn heading<'a>(&self, tree: &'a Tree<'_>) -> ElementRef<'a> {
        tree.get(self.heading)
    }

    pub fn wrap_in_header(&self, main: &mut Element, subtitle: Option<Element>) {
        let heading = main.get_mut(self.heading);
        let mut classes = vec![frame::HEADING.class];
        classes.extend(heading.classes());
        heading.set("class", classes.join(" "));
        let mut header = frame::HEADER
            .element("header", heading.line)
            .child(std::mem::take(heading));
        header.children.extend(subtitle.map(Node::from));
        *heading = header;
    }

    pub fn remove_from(&self, main: &mut Element) -> Option<Element> {
        let tree = Tree::of(main);
        let heading = self.heading(&tree);
        let (parent, index) = (heading.parent()?.id(), heading.index());
        match main.get_mut(parent).children.remove(index) {
            Node::Element(heading) => Some(heading),
            _ => None,
        }
    }
}

/// The heading that names the whole document, if one does.
fn title_heading<'a>(
    tree: &'a Tree<'_>,
    has_given_title: bool,
    is_front_page: bool,
) -> Option<ElementRef<'a>> {
    let main = tree.root();
    let mut levels = Vec::new();
    main.visit(&mut |element| levels.extend(element.heading_level()));
    let (first_level, later_levels) = levels.split_first()?;
    let Some(h1) = tree.find(|element| element.tag == "h1") else {
        // An opening heading that outranks all the others is the title, whatever its level.
        let outranks = later_levels.iter().min() > Some(first_level);
        return opening_heading(tree).filter(|_| outranks && !has_given_title);
    };
    let is_first_heading = *first_level == 1;
    let is_only_h1 = levels.iter().filter(|level| **level == 1).count() == 1;
    let position = main.child_towards(h1.id())?.index();
    let mut above = main.children[..position].iter().filter_map(Node::element);
    let follows_prose = above.any(|element| element.tag == "p" && is_prose(element));
    if is_only_h1 && is_first_heading && !(is_front_page && follows_prose) {
        return Some(h1);
    }
    let text = text_of(h1).unwrap_or_default();
    // Several h1s after an introduction are the sections of a document with no title.
    if (follows_prose && !is_only_h1) || names_a_version(&text) {
        return None;
    }
    // A README may put a banner with a heading above the project's name. Other pages do not.
    let is_title = if is_front_page {
        !names_a_section(&text)
    } else {
        is_first_heading
    };
    is_title.then_some(h1)
}

/// The first heading, if nothing is said before it.
fn opening_heading<'a>(tree: &'a Tree<'_>) -> Option<ElementRef<'a>> {
    let heading = tree.find(|element| element.heading_level().is_some())?;
    let position = tree.root().child_towards(heading.id())?.index();
    let is_opening = tree.root().children[..position].iter().all(says_nothing);
    is_opening.then_some(heading)
}

/// True of comments, and of rows of badges.
fn says_nothing(node: &Node) -> bool {
    match node {
        Node::Element(element) => element.text().trim().is_empty(),
        Node::Text(_) => node.is_blank(),
        _ => true,
    }
}

fn text_of(heading: ElementRef<'_>) -> Option<String> {
    let text = collapsed(&heading.text());
    (!text.is_empty()).then_some(text)
}

/// The title of a document that has no heading for one.
fn derived_title(tree: &Tree<'_>, fallback: &Fallback<'_>) -> String {
    if fallback.is_front_page
        && let Some(opening) = opening_heading(tree).and_then(text_of)
        && !names_a_section(&opening)
        && !names_a_version(&opening)
    {
        return opening;
    }
    fallback.name.to_owned()
}

/// True of "1.0" and "v2.1.0-rc.1 (2024-05-01)", which head the sections of a changelog.
fn names_a_version(heading: &str) -> bool {
    let number = heading.trim_start_matches(['[', 'v', 'V']);
    let Some((major, rest)) = number.split_once('.') else {
        return false;
    };
    major.parse::<u32>().is_ok() && rest.starts_with(|c: char| c.is_ascii_digit())
}

/// True of "Usage" and "Getting started", but not of "Example Project".
fn names_a_section(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    let mut has_section_word = false;
    for word in heading.split(|c: char| !c.is_alphanumeric() && c != '-') {
        if SECTION_WORDS.contains(&word) {
            has_section_word = true;
        } else if word.contains(char::is_alphabetic) && !FILLER_WORDS.contains(&word) {
            return false;
        }
    }
    has_section_word
}

/// Keeps the `replaced` heading's anchors, and the subtitle, beside the block that has the title.
pub fn place_beside_block(
    main: &mut Element,
    replaced: &Element,
    subtitle: Option<Element>,
    outside: &[&Block],
) {
    let mut blocks = main.blocks();
    blocks.extend(outside);
    let taken: Vec<&String> = blocks
        .iter()
        .flat_map(|block| &block.holds.anchors)
        .collect();
    let mut anchors: Vec<Node> = Vec::new();
    replaced.visit(&mut |element| {
        for id in element.anchors() {
            if !taken.iter().any(|taken| *taken == id) {
                anchors.push(Element::new("div", replaced.line).with("id", id).into());
            }
        }
    });
    let position = position_of_title_block(main);
    if let Some(subtitle) = subtitle {
        let after = position.map_or(0, |position| position + 1);
        main.children.insert(after, subtitle.into());
    }
    let before = position.unwrap_or(0);
    main.children.splice(before..before, anchors);
}

/// Among the children of `main`, since a `<div>` or a `<p>` deeper in would end a paragraph.
fn position_of_title_block(main: &Element) -> Option<usize> {
    let has_title = |node: &Node| matches!(node, Node::Block(block) if block.holds.title.is_some());
    if let Some(position) = main.children.iter().position(has_title) {
        return Some(position);
    }
    main.child_with(&|parent| parent.children.iter().any(has_title))
}

/// A warning if `block` has another title than the heading that it `replaced`.
pub fn staleness(replaced: &Element, block: &Block) -> Option<Diagnostic> {
    let kept = block.holds.title.as_ref()?;
    let own = collapsed(&replaced.text());
    if letters(kept) == letters(&own) || frame::DERIVED_TITLE.is(replaced) {
        return None;
    }
    let message = format!("this block's title is \"{kept}\", but the README's is \"{own}\"");
    let help = "edit the block's <h1>, or delete it to get the README's title";
    Some(Diagnostic::warning(Rule::StaleTitle, message).help(help))
}

fn letters(text: &str) -> String {
    text.to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "")
}
