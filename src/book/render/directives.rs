//! Reads a `<!-- book: name "optional text" -->` comment.

use crate::book::dom::collapsed;
use crate::diagnostic::{Diagnostic, Rule, suggestion};

const NAMES: [&str; 5] = ["collapse", "panel", "tinted", "lead", "tldr"];

#[derive(Debug, PartialEq, Eq)]
pub enum Directive {
    Collapse(Option<String>),
    Panel,
    Tinted(Option<String>),
    Lead,
    Tldr,
}

impl Directive {
    pub fn parse(comment: &str) -> Result<Self, Diagnostic> {
        let body = comment.split_once(':').map_or("", |(_, body)| body).trim();
        let (name, rest) = body.split_at(
            body.find(|c: char| !c.is_alphanumeric())
                .unwrap_or(body.len()),
        );
        let problem = |message: String| Diagnostic::warning(Rule::Directive, message);
        let quotes = [('"', '"'), ('\'', '\''), ('“', '”')];
        let quoted = quotes
            .iter()
            .find_map(|&(open, close)| rest.trim().strip_prefix(open)?.strip_suffix(close));
        let text = quoted
            .map(|text| collapsed(&text.replace("\\\"", "\"")))
            .filter(|text| !text.is_empty());
        let directive = match name.to_ascii_lowercase().as_str() {
            "collapse" => Self::Collapse(text),
            "tinted" => Self::Tinted(text),
            "panel" => Self::Panel,
            "lead" => Self::Lead,
            "tldr" => Self::Tldr,
            _ => {
                return Err(
                    problem(format!("unknown directive `{name}`")).help(suggestion(
                        name,
                        &NAMES,
                        "the directives",
                    )),
                );
            }
        };
        match (&directive, rest.is_empty()) {
            (_, true) => Ok(directive),
            (Self::Collapse(_) | Self::Tinted(_), _) if quoted.is_some() => Ok(directive),
            (Self::Collapse(_) | Self::Tinted(_), _) => {
                Err(problem(format!("the text after `{name}` needs quotes"))
                    .help(format!("write `<!-- book: {name} \"text\" -->`")))
            }
            _ => Err(problem(format!("`{name}` takes no text"))
                .help(format!("write `<!-- book: {name} -->`"))),
        }
    }

    pub fn is_for_heading(&self) -> bool {
        !matches!(self, Self::Lead | Self::Tldr)
    }
}
