//! Makes a figure of each picture that stands alone, and gives it its caption.

use super::{Component, ThemeFiles};
use crate::book::dom::{Element, Node};
use std::mem::take;

pub static PICTURE: Component = Component {
    reshape: Some(reshape),
    theme_files: &[
        ThemeFiles {
            name: "enlarge",
            are_needed_for: is_image,
        },
        ThemeFiles {
            name: "pictures",
            are_needed_for: is_image,
        },
        ThemeFiles {
            name: "variants",
            are_needed_for: may_be_for_one_colour_scheme,
        },
    ],
    ..Component::called("picture")
};

fn reshape(element: &mut Element) {
    if element.tag == "p" {
        convert_paragraph(element);
    } else if element.tag == "figure" {
        unwrap_inner_figures(element);
    } else if is_image(element) && element.get("alt").is_none() {
        element.set("alt", "");
    } else if element.tag == "video" {
        element.set("controls", "");
    }
}

/// A picture that the README has put into a figure needs no second one.
fn unwrap_inner_figures(figure: &mut Element) {
    for child in take(&mut figure.children) {
        match child {
            Node::Element(inner) if inner.tag == "figure" && is_lone_image(&inner.children) => {
                figure.children.extend(inner.children);
            }
            other => figure.children.push(other),
        }
    }
}

fn is_image(element: &Element) -> bool {
    element.tag == "img"
}

fn may_be_for_one_colour_scheme(element: &Element) -> bool {
    let address = match &*element.tag {
        "source" => return true,
        "img" => element.get("src"),
        "a" => element.get("href"),
        _ => None,
    };
    let endings = ["-mode-only", "#only-light", "#only-dark"];
    address.is_some_and(|address| endings.iter().any(|end| address.ends_with(end)))
}

/// Whether `nodes` are one picture, or one link around one.
fn is_lone_image(nodes: &[Node]) -> bool {
    let mut seen = nodes.iter().filter(|node| !node.is_blank());
    let (Some(Node::Element(only)), None) = (seen.next(), seen.next()) else {
        return false;
    };
    match &*only.tag {
        "img" => only.get("align").is_none(),
        "a" => is_lone_image(&only.children),
        _ => false,
    }
}

/// A paragraph that holds only a picture becomes a figure. The picture's title is its caption.
fn convert_paragraph(paragraph: &mut Element) {
    let is_plain = paragraph.attributes.iter().all(|(name, _)| name == "dir");
    if !is_plain || !is_lone_image(&paragraph.children) {
        return;
    }
    paragraph.tag = "figure".into();
    let mut title = None;
    paragraph.visit_mut(&mut |element| {
        if element.tag == "img" {
            title = element.take("title");
        }
    });
    if let Some(title) = title {
        let caption = Element::new("figcaption", paragraph.line).saying(title);
        paragraph.children.push(caption.into());
    }
}

/// A raw `<img>` between paragraphs becomes a figure too.
pub(super) fn wrap_lone_images(main: &mut Element) {
    let is_block = |node: &Node| match node {
        Node::Element(element) => element.is_block(),
        Node::Text(_) => false,
        _ => true,
    };
    for run in main.children.split_mut(is_block) {
        if is_lone_image(run)
            && let Some(image) = run.iter_mut().find_map(Node::element_mut)
        {
            let mut paragraph = Element::new("p", image.line);
            paragraph.span = image.span;
            *image = paragraph.child(take(image));
            convert_paragraph(image);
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
        parent.children.retain(|child| !child.is("figcaption"));
        return;
    }
    for child in take(&mut parent.children) {
        match parent.children.iter_mut().rfind(|node| !node.is_blank()) {
            Some(Node::Element(figure)) if figure.tag == "figure" && is_caption(&child) => {
                figure.children.push(child);
            }
            _ => parent.children.push(child),
        }
    }
}
