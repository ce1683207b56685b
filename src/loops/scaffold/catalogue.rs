//! The templates and extras that `init` offers, and the files of each.

use crate::diagnostic::{Diagnostic, Result, Rule, nearest};
use serde::Deserialize;

/// The table in `scaffolds/files.toml`.
#[derive(Deserialize)]
pub struct Catalogue {
    pub template: Vec<Set>,
    pub extra: Vec<Set>,
}

/// A template or an extra.
#[derive(Deserialize)]
pub struct Set {
    pub name: String,
    pub about: String,
    /// The one template that this extra works with.
    pub needs: Option<String>,
    pub files: Vec<File>,
}

#[derive(Clone, Deserialize)]
pub struct File {
    pub to: String,
    pub from: String,
    #[serde(default)]
    pub kind: Kind,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Tuned,
    Script,
    Work,
}

impl Set {
    pub fn fits(&self, template: &str) -> bool {
        self.needs.as_ref().is_none_or(|needed| needed == template)
    }
}

impl Catalogue {
    pub fn load() -> Self {
        toml::from_str(include_str!("../../../scaffolds/files.toml"))
            .expect("the embedded table is valid")
    }

    pub fn template(&self, name: &str) -> Result<&Set> {
        named(&self.template, "template", name)
    }

    pub fn extra(&self, name: &str) -> Result<&Set> {
        named(&self.extra, "extra", name)
    }
}

fn named<'a>(sets: &'a [Set], what: &str, name: &str) -> Result<&'a Set> {
    if let Some(set) = sets.iter().find(|set| set.name.eq_ignore_ascii_case(name)) {
        return Ok(set);
    }
    let names: Vec<&str> = sets.iter().map(|set| set.name.as_str()).collect();
    let mut help = format!("The {what}s are {}", names.join(", "));
    if let Some(near) = nearest(name, names.iter().copied()) {
        help = format!("did you mean `{near}`? {help}");
    }
    Err(Diagnostic::error(Rule::Usage, format!("unknown {what} `{name}`")).help(help))
}
