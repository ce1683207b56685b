//! Reads a picture's size, so that the page does not jump as it loads.

use crate::book::dom::{Element, Token, tokens};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// In pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

impl Size {
    /// A width or height that the README gives stays, and the other follows from it.
    pub fn apply(self, image: &mut Element) {
        let Self { width, height } = self;
        let given_width = image.get("width").map(pixels);
        let given_height = image.get("height").map(pixels);
        let (width, height) = match (given_width, given_height) {
            (None, None) => (width, height),
            (Some(Some(given)), None) => (given, height * given / width),
            (None, Some(Some(given))) => (width * given / height, given),
            _ => return,
        };
        image.set("width", width.round().to_string());
        image.set("height", height.round().to_string());
    }
}

fn pixels(text: &str) -> Option<f64> {
    let number: f64 = text.trim().trim_end_matches("px").parse().ok()?;
    (number.is_normal() && number > 0.0).then_some(number)
}

pub fn size(file: &Path) -> Option<Size> {
    let ending = file.extension().unwrap_or_default();
    if ending.eq_ignore_ascii_case("svg") {
        return size_of_drawing(file);
    }
    let size = imagesize::size(file).ok()?;
    (size.width > 0 && size.height > 0).then_some(Size {
        width: size.width as f64,
        height: size.height as f64,
    })
}

fn size_of_drawing(file: &Path) -> Option<Size> {
    let mut start = Vec::new();
    let mut reader = File::open(file).ok()?.take(8192);
    reader.read_to_end(&mut start).ok()?;
    let start = String::from_utf8_lossy(&start);
    let svg = tokens(&start, false).find_map(|(token, _)| match token {
        Token::Start { element, .. } if element.tag == "svg" => Some(element),
        _ => None,
    })?;
    if let Some(width) = svg.get("width").and_then(pixels)
        && let Some(height) = svg.get("height").and_then(pixels)
    {
        return Some(Size { width, height });
    }
    let view_box = svg.get("viewbox")?.replace(',', " ");
    let mut numbers = view_box.split_ascii_whitespace().skip(2);
    Some(Size {
        width: pixels(numbers.next()?)?,
        height: pixels(numbers.next()?)?,
    })
}
