//! Reads a `<!-- book: name "optional text" -->` comment.

use crate::book::dom::collapsed;
use crate::diagnostic::{Diagnostic, Rule, suggestion};

const NAMES: [&str; 5] = ["collapse", "panel", "tinted", "lead", "tldr"];
const QUOTES: [(char, char); 3] = [('"', '"'), ('\'', '\''), ('“', '”')];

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
        let name_end = body.find(|c: char| !c.is_alphanumeric());
        let (name, rest) = body.split_at(name_end.unwrap_or(body.len()));
        let without_text = match name.to_ascii_lowercase().as_str() {
            "collapse" => return Ok(Self::Collapse(quoted_text(name, rest)?)),
            "tinted" => return Ok(Self::Tinted(quoted_text(name, rest)?)),
            "panel" => Self::Panel,
            "lead" => Self::Lead,
            "tldr" => Self::Tldr,
            _ => {
                let help = suggestion(name, &NAMES, "the directives");
                return Err(problem(format!("unknown directive `{name}`")).help(help));
            }
        };
        if !rest.is_empty() {
            let help = format!("write `<!-- book: {name} -->`");
            return Err(problem(format!("`{name}` takes no text")).help(help));
        }
        Ok(without_text)
    }

    pub fn is_for_heading(&self) -> bool {
        !matches!(self, Self::Lead | Self::Tldr)
    }
}

/// The optional text in `rest`, which is what follows the directive's name.
fn quoted_text(name: &str, rest: &str) -> Result<Option<String>, Diagnostic> {
    if rest.is_empty() {
        return Ok(None);
    }
    for (open, close) in QUOTES {
        if let Some(opened) = rest.trim().strip_prefix(open)
            && let Some(inside) = opened.strip_suffix(close)
        {
            let text = collapsed(&inside.replace("\\\"", "\""));
            return Ok(Some(text).filter(|text| !text.is_empty()));
        }
    }
    let help = format!("write `<!-- book: {name} \"text\" -->`");
    Err(problem(format!("the text after `{name}` needs quotes")).help(help))
}

fn problem(message: String) -> Diagnostic {
    Diagnostic::warning(Rule::Directive, message)
}
