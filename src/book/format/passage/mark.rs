//! The markup within a passage's text that Markdown has a way to say.

use crate::book::dom::{Element, ElementId, Name, collapsed};
use std::fmt;

#[derive(Clone, Debug)]
pub struct Mark {
    /// The offset in the passage's text.
    pub at: usize,
    pub element: ElementId,
    pub kind: MarkKind,
    /// Whether a space follows a picture, although the passage's text has none there.
    pub has_space_after: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MarkKind {
    Start(Inline),
    End(Inline),
    /// A picture, a video or anything else that loads an address.
    Picture {
        address: String,
        alt: String,
        title: Option<String>,
    },
    Checkbox {
        is_ticked: bool,
    },
    LineBreak,
    /// A block element with nothing in it, such as a rule or an empty cell.
    Empty(Name),
}

/// An element that stands around words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Inline {
    Emphasis,
    Strong,
    Code,
    Strike,
    /// An `<a>` that only names an anchor has no address.
    Link {
        address: Option<String>,
        title: Option<String>,
    },
    Other(Name),
}

impl Mark {
    /// The address of a picture, or of a link at its end. So each address occurs once.
    pub fn address(&self) -> Option<&str> {
        match &self.kind {
            MarkKind::Picture { address, .. } => Some(address),
            MarkKind::End(Inline::Link { address, .. }) => address.as_deref(),
            _ => None,
        }
    }
}

impl MarkKind {
    /// The mark at the start tag of `element`.
    pub(super) fn opening(element: &Element) -> Self {
        if let Some(address) = element.get("src").or(element.get("srcset")) {
            return Self::Picture {
                address: collapsed(address),
                alt: collapsed(element.get("alt").unwrap_or("")),
                title: element.get("title").map(collapsed),
            };
        }
        match &*element.tag {
            "input" => Self::Checkbox {
                is_ticked: element.get("checked").is_some(),
            },
            "br" => Self::LineBreak,
            _ => Self::Start(Inline::of(element)),
        }
    }

    /// Whether the mark says all that this attribute of its `element` does.
    pub(super) fn holds(&self, attribute: &str, element: &Element) -> bool {
        match self {
            Self::Picture { .. } if attribute == "srcset" => element.get("src").is_none(),
            Self::Picture { .. } => ["src", "alt", "title"].contains(&attribute),
            Self::Start(Inline::Link { .. }) => ["href", "title"].contains(&attribute),
            Self::Checkbox { .. } => attribute == "checked",
            _ => false,
        }
    }
}

impl Inline {
    pub(super) fn of(element: &Element) -> Self {
        match &*element.tag {
            "em" => Self::Emphasis,
            "strong" => Self::Strong,
            "code" => Self::Code,
            "del" | "s" | "strike" => Self::Strike,
            "a" => Self::Link {
                address: element.get("href").map(String::from),
                title: element.get("title").map(collapsed),
            },
            _ => Self::Other(element.tag.clone()),
        }
    }
}

/// Spells a mark much as Markdown would, for a message.
impl fmt::Display for Mark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use MarkKind::{Checkbox, Empty, End, LineBreak, Picture, Start};
        match &self.kind {
            Start(Inline::Emphasis) | End(Inline::Emphasis) => out.write_str("_"),
            Start(Inline::Strong) | End(Inline::Strong) => out.write_str("**"),
            Start(Inline::Code) | End(Inline::Code) => out.write_str("`"),
            Start(Inline::Strike) | End(Inline::Strike) => out.write_str("~~"),
            Start(Inline::Link { .. }) => out.write_str("["),
            End(Inline::Link { address, title }) => {
                write_target(out, address.as_deref().unwrap_or(""), title.as_deref())
            }
            Start(Inline::Other(tag)) | Empty(tag) => write!(out, "<{tag}>"),
            End(Inline::Other(tag)) => write!(out, "</{tag}>"),
            Picture {
                address,
                alt,
                title,
            } => {
                write!(out, "![{alt}")?;
                write_target(out, address, title.as_deref())
            }
            Checkbox { is_ticked: true } => out.write_str("[x]"),
            Checkbox { is_ticked: false } => out.write_str("[ ]"),
            LineBreak => out.write_str("<br>"),
        }?;
        if self.has_space_after {
            out.write_str(" ")?;
        }
        Ok(())
    }
}

fn write_target(out: &mut fmt::Formatter<'_>, address: &str, title: Option<&str>) -> fmt::Result {
    match title {
        Some(title) => write!(out, "]({address} \"{title}\")"),
        None => write!(out, "]({address})"),
    }
}
