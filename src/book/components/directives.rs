//! Reads each `<!-- book: name "optional text" -->` comment, and has its component built.

use super::{ALL, Component};
use crate::book::dom::{Element, Node, collapsed};
use crate::diagnostic::{Diagnostic, Rule, suggestion};
use std::collections::VecDeque;
use std::mem::take;
use std::path::Path;

const QUOTES: [(char, char); 3] = [('"', '"'), ('\'', '\''), ('“', '”')];

pub struct Directive {
    pub name: &'static str,
    pub takes_text: bool,
    /// Completes "put it right before …".
    pub stands_before: &'static str,
    /// Builds the component from what it takes. It takes nothing if what follows does not suit it.
    pub build: fn(&mut Following, Option<String>) -> Option<Element>,
}

/// The nodes that follow a directive within its parent. The only comments in them are directives.
pub struct Following(VecDeque<Node>);

/// A heading, and all that follows it up to the next heading of its level or higher.
pub struct Section {
    pub heading: Element,
    pub body: Vec<Node>,
}

impl Following {
    /// The next element, if only spaces stand before it.
    pub fn next_element(&self) -> Option<&Element> {
        self.0.iter().find(|node| !node.is_blank())?.element()
    }

    /// Takes the next element, if it is `wanted` and only spaces stand before it.
    pub fn take_element(&mut self, wanted: impl Fn(&Element) -> bool) -> Option<Element> {
        let position = self.0.iter().position(|node| !node.is_blank())?;
        let element = self.0[position].element_mut()?;
        if !wanted(element) {
            return None;
        }
        let element = take(element);
        self.0.drain(..=position);
        Some(element)
    }

    /// Takes the next paragraph, list, quote or other block that is not a heading.
    pub fn take_block(&mut self) -> Option<Element> {
        self.take_element(|element| element.is_block() && level_ended_by(element).is_none())
    }

    pub fn take_section(&mut self) -> Option<Section> {
        let heading = self.take_element(|element| element.heading_level().is_some())?;
        let mut length = 0;
        for (index, node) in self.0.iter().enumerate() {
            let ended_level = node.element().and_then(level_ended_by);
            if ended_level.is_some() && ended_level <= heading.heading_level() {
                break;
            }
            // A directive at the section's end is for the heading that comes next.
            if !matches!(node, Node::Comment(_)) && (!node.is_blank() || index == length) {
                length = index + 1;
            }
        }
        let body = self.0.drain(..length).collect();
        Some(Section { heading, body })
    }
}

/// A heading ends the sections of its own level. The footnotes end them all.
fn level_ended_by(element: &Element) -> Option<u8> {
    if element.has_class("footnotes") {
        return Some(0);
    }
    element.heading_level()
}

/// Carries out the directives below `parent`, from the outermost to the innermost.
pub fn apply(parent: &mut Element, file: &Path, warnings: &mut Vec<Diagnostic>) {
    let is_directive = |child: &Node| matches!(child, Node::Comment(_));
    if parent.children.iter().any(is_directive) {
        parent.children = carry_out(take(&mut parent.children), file, warnings);
    }
    for child in parent.elements_mut() {
        apply(child, file, warnings);
    }
}

fn carry_out(nodes: Vec<Node>, file: &Path, warnings: &mut Vec<Diagnostic>) -> Vec<Node> {
    let mut done = Vec::new();
    let mut following = Following(nodes.into());
    while let Some(node) = following.0.pop_front() {
        let Node::Comment(comment) = node else {
            done.push(node);
            continue;
        };
        match build(&comment.text, &mut following) {
            Ok(component) => done.push(component.into()),
            Err(problem) => warnings.push(problem.at(file, comment.line)),
        }
    }
    done
}

fn build(comment: &str, following: &mut Following) -> Result<Element, Diagnostic> {
    let (directive, text) = parse(comment)?;
    (directive.build)(following, text).ok_or_else(|| {
        problem("this directive has nothing to apply to".into())
            .help(format!("put it right before {}", directive.stands_before))
    })
}

fn all() -> impl Iterator<Item = &'static Directive> {
    let directive_of = |component: &&'static Component| component.directive.as_ref();
    ALL.iter().filter_map(directive_of)
}

fn parse(comment: &str) -> Result<(&'static Directive, Option<String>), Diagnostic> {
    let body = comment.split_once(':').map_or("", |(_, body)| body).trim();
    let name_end = body.find(|c: char| !c.is_alphanumeric());
    let (name, rest) = body.split_at(name_end.unwrap_or(body.len()));
    let Some(directive) = all().find(|known| known.name.eq_ignore_ascii_case(name)) else {
        let names: Vec<&str> = all().map(|known| known.name).collect();
        let help = suggestion(name, &names, "the directives");
        return Err(problem(format!("unknown directive `{name}`")).help(help));
    };
    if !rest.is_empty() && !directive.takes_text {
        let help = format!("write `<!-- book: {name} -->`");
        return Err(problem(format!("`{name}` takes no text")).help(help));
    }
    Ok((directive, quoted_text(name, rest)?))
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
