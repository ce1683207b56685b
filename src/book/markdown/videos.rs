//! Shows a video where GitHub shows one: for a picture that is a video file, and for the bare
//! address of an upload on a line of its own.

use crate::book::dom::{Element, Node};

const EXTENSIONS: [&str; 5] = ["mp4", "m4v", "mov", "webm", "ogv"];

pub fn embed(root: &mut Element) {
    root.visit_mut(&mut |element| match &*element.tag {
        "img" if element.get("src").is_some_and(is_video_file) => {
            if let Some(alt) = element.take("alt")
                && !alt.is_empty()
            {
                element.set("aria-label", alt);
            }
            make_player(element);
        }
        "video" => make_player(element),
        "p" => embed_uploads(element),
        _ => {}
    });
}

fn make_player(element: &mut Element) {
    element.tag = "video".into();
    element.set("controls", "");
    element.set("preload", "none");
}

fn embed_uploads(paragraph: &mut Element) {
    for index in 0..paragraph.children.len() {
        if let Some(address) = bare_upload(&paragraph.children[index])
            && has_own_line(&paragraph.children, index)
        {
            // The link stays inside, for a reader whose browser plays no video.
            let link = paragraph.children[index].clone();
            let video = Element::new("video", link.element().map_or(0, |link| link.line))
                .spanning(link.span())
                .with("src", address);
            paragraph.children[index] = video.child(link).into();
        }
    }
}

fn bare_upload(node: &Node) -> Option<String> {
    let link = node.element()?;
    let address = link.get("href")?;
    (is_upload(address) && link.text() == address).then(|| address.into())
}

fn has_own_line(siblings: &[Node], index: usize) -> bool {
    let starts_line = match siblings[..index].last() {
        Some(Node::Text(text)) => text.text.ends_with('\n'),
        other => other.is_none(),
    };
    let ends_line = match siblings.get(index + 1) {
        Some(Node::Text(text)) => text.text.starts_with('\n'),
        other => other.is_none_or(|next| next.is("br")),
    };
    starts_line && ends_line
}

/// GitHub has given uploads three kinds of address over the years.
fn is_upload(address: &str) -> bool {
    let Some(rest) = address.strip_prefix("https://") else {
        return false;
    };
    match rest.split('/').collect::<Vec<_>>()[..] {
        ["github.com", "user-attachments", "assets", _] => true,
        ["github.com", _owner, _repository, "assets", _user, _] => true,
        ["user-images.githubusercontent.com", ..] => is_video_file(address),
        _ => false,
    }
}

fn is_video_file(address: &str) -> bool {
    let path = address.split(['?', '#']).next().unwrap_or("");
    let Some((_, extension)) = path.rsplit_once('.') else {
        return false;
    };
    EXTENSIONS.contains(&&*extension.to_ascii_lowercase())
}
