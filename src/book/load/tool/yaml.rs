//! Reads a `mkdocs.yml` into a tree that has its lines. A Python tag is only a name here.

use crate::diagnostic::{Diagnostic, Result, Rule};
use saphyr_parser::{Event, Parser, ScalarStyle, Tag};
use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

const MAX_DEPTH: usize = 64;
/// Aliases of aliases can stand for any number of nodes.
const MAX_NODES: usize = 500_000;

#[derive(Clone, Default)]
pub struct Node {
    pub line: usize,
    /// Without its `!` or `!!`.
    pub tag: String,
    pub value: Value,
}

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Nothing,
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

static NOTHING: Node = Node {
    line: 1,
    tag: String::new(),
    value: Value::Nothing,
};

impl Node {
    /// An empty node, if this is no map or lacks the key.
    pub fn get(&self, key: &str) -> &Self {
        let entry = self.entries().iter().rfind(|(own, _)| own == key);
        entry.map_or(&NOTHING, |(_, node)| node)
    }

    pub fn entries(&self) -> &[(String, Self)] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    /// A single value counts as a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Nothing => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    pub fn truth(&self) -> Option<bool> {
        match self.text()?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    /// Takes over what `parent` has and this lacks, as MkDocs' `INHERIT` does.
    pub fn inherit(&mut self, parent: Self) {
        let (Value::Map(entries), Value::Map(inherited)) = (&mut self.value, parent.value) else {
            return;
        };
        for (key, node) in inherited {
            match entries.iter_mut().find(|(own, _)| *own == key) {
                Some((_, own)) => own.inherit(node),
                None => entries.push((key, node)),
            }
        }
    }

    /// How many nodes it has, and how deep they go.
    fn size(&self) -> (usize, usize) {
        let children: Vec<&Self> = match &self.value {
            Value::List(items) => items.iter().collect(),
            _ => self.entries().iter().map(|(_, node)| node).collect(),
        };
        let (mut count, mut depth) = (1, 0);
        for (child_count, child_depth) in children.into_iter().map(Self::size) {
            count += child_count;
            depth = depth.max(child_depth + 1);
        }
        (count, depth)
    }
}

/// A list or a map whose end has not come yet. A map's keys and values take turns in `children`.
struct Open {
    node: Node,
    anchor: usize,
    children: Vec<Node>,
}

pub fn parse(text: &str, file: &Path) -> Result<Node> {
    let mut open: Vec<Open> = Vec::new();
    let mut anchored: HashMap<usize, Node> = HashMap::new();
    let mut count = 0;
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let problem = Diagnostic::error(Rule::Config, format!("not YAML: {}", error.info()));
            problem
                .at(file, error.marker().line())
                .help("correct this line")
        })?;
        let line = span.start.line();
        let mut depth = open.len();
        count += 1;
        let finished = match event {
            Event::Scalar(text, style, anchor, tag) => {
                Some((scalar(&text, style, tagged(tag, line)), anchor))
            }
            Event::Alias(anchor) => {
                let node = anchored.get(&anchor).cloned().unwrap_or_default();
                let (own_count, own_depth) = node.size();
                count += own_count;
                depth += own_depth;
                Some((node, 0))
            }
            Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
                open.push(Open {
                    node: tagged(tag, line),
                    anchor,
                    children: Vec::new(),
                });
                None
            }
            Event::SequenceEnd => open.pop().map(Open::into_list),
            Event::MappingEnd => open.pop().map(Open::into_map),
            _ => None,
        };
        if depth > MAX_DEPTH || count > MAX_NODES {
            let message = format!("this has over {MAX_DEPTH} levels or {MAX_NODES} values");
            let error = Diagnostic::error(Rule::TooLarge, message).at(file, line);
            return Err(error.help("make it simpler"));
        }
        let Some((mut node, anchor)) = finished else {
            continue;
        };
        if node.tag == "ENV" {
            node.value = from_environment(&node);
        }
        if anchor != 0 {
            anchored.insert(anchor, node.clone());
        }
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => return Ok(node),
        }
    }
    Ok(Node::default())
}

fn tagged(tag: Option<Cow<'_, Tag>>, line: usize) -> Node {
    Node {
        line,
        tag: tag.map_or(String::new(), |tag| tag.suffix.to_string()),
        value: Value::Nothing,
    }
}

fn scalar(text: &str, style: ScalarStyle, mut node: Node) -> Node {
    if style != ScalarStyle::Plain || !matches!(text, "" | "~" | "null") {
        node.value = Value::Text(text.into());
    }
    node
}

impl Open {
    fn into_list(mut self) -> (Node, usize) {
        self.node.value = Value::List(self.children);
        (self.node, self.anchor)
    }

    fn into_map(mut self) -> (Node, usize) {
        let mut entries = Vec::new();
        let mut merged = Vec::new();
        let mut children = self.children.into_iter();
        while let (Some(key), Some(mut node)) = (children.next(), children.next()) {
            node.line = key.line;
            match key.text().unwrap_or_default() {
                "<<" => merged.extend_from_slice(node.items()),
                name => entries.push((name.to_owned(), node)),
            }
        }
        self.node.value = Value::Map(entries);
        for other in merged {
            self.node.inherit(other);
        }
        (self.node, self.anchor)
    }
}

/// `!ENV NAME`, or `!ENV [NAME, OTHER, default]`.
fn from_environment(node: &Node) -> Value {
    let (names, default) = match node.items() {
        [names @ .., default] if !names.is_empty() => (names, default.value.clone()),
        names => (names, Value::Nothing),
    };
    let mut names = names.iter().filter_map(Node::text);
    let set = names.find_map(|name| std::env::var(name).ok());
    set.map_or(default, Value::Text)
}
