//! The info string of a code fence.

use std::ops::RangeInclusive;

/// A code block that says that it shows a file.
pub struct FileBlock {
    pub path: String,
    pub code: String,
    /// Its fences included.
    pub lines: RangeInclusive<usize>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Info {
    pub language: Option<String>,
    pub title: Option<String>,
    pub file: Option<String>,
}

impl Info {
    pub fn parse(text: &str) -> Self {
        let mut info = Self::default();
        let mut rest = text.trim();
        let first = rest
            .split(|c: char| c.is_whitespace() || c == ',' || c == '{')
            .next()
            .unwrap_or("");
        info.language =
            Some(first.to_owned()).filter(|word| !word.is_empty() && !word.contains('='));
        while let Some((front, back)) = rest.split_once('=') {
            let quoted = ['"', '\'']
                .iter()
                .find_map(|&quote| back.strip_prefix(quote)?.split_once(quote));
            let value;
            (value, rest) = quoted
                .or(back.split_once(char::is_whitespace))
                .unwrap_or((back, ""));
            let value = Some(value.to_owned()).filter(|value| !value.is_empty());
            match front
                .rsplit([' ', '\t', ',', '{'])
                .next()
                .unwrap_or("")
                .to_ascii_lowercase()
                .as_str()
            {
                "title" => info.title = value,
                "file" => info.file = value,
                _ => {}
            }
        }
        info
    }
}
