//! Gives a picture its size, so that the page does not jump as it loads.

use crate::book::dom::{Element, Token, tokens};
use std::io::Read;
use std::path::Path;

/// A width or height that the README gives stays, and the other follows from it.
pub fn set_size(image: &mut Element, file: &Path) {
    let Some((width, height)) = (image.tag == "img").then(|| size(file)).flatten() else {
        return;
    };
    let size = match (
        image.get("width").map(pixels),
        image.get("height").map(pixels),
    ) {
        (None, None) => (width, height),
        (Some(Some(given)), None) => (given, height * given / width),
        (None, Some(Some(given))) => (width * given / height, given),
        _ => return,
    };
    image.set("width", size.0.round().to_string());
    image.set("height", size.1.round().to_string());
}

fn pixels(text: &str) -> Option<f64> {
    text.trim()
        .trim_end_matches("px")
        .parse()
        .ok()
        .filter(|size: &f64| size.is_normal() && *size > 0.0)
}

fn size(file: &Path) -> Option<(f64, f64)> {
    if !file
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("svg"))
    {
        let size = imagesize::size(file)
            .ok()
            .filter(|size| size.width > 0 && size.height > 0)?;
        return Some((size.width as f64, size.height as f64));
    }
    let mut start = Vec::new();
    std::fs::File::open(file)
        .ok()?
        .take(8192)
        .read_to_end(&mut start)
        .ok()?;
    let svg =
        tokens(&String::from_utf8_lossy(&start), false).find_map(|(token, _)| match token {
            Token::Start { element, .. } if element.tag == "svg" => Some(element),
            _ => None,
        })?;
    let stated = svg
        .get("width")
        .and_then(pixels)
        .zip(svg.get("height").and_then(pixels));
    let mut view = svg
        .get("viewbox")
        .unwrap_or("")
        .split([' ', ','])
        .filter(|part| !part.is_empty())
        .skip(2)
        .map(pixels);
    stated.or_else(|| view.next()?.zip(view.next()?))
}
