//! The keys of `[book]` that hold patterns, which are written as in a `.gitignore`.

use super::project::Project;
use super::tool::Tool;
use crate::diagnostic::{Diagnostic, Result, Rule};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::path::Path;

pub struct Patterns(Gitignore);

impl Patterns {
    /// `key` is what an error names.
    pub fn new(project: &Project, key: &str, patterns: &[String]) -> Result<Self> {
        Self::build(patterns).map_err(|error| {
            let problem = Diagnostic::error(Rule::Config, error.to_string());
            project.at_key(key, problem.help("write it as in a .gitignore"))
        })
    }

    /// Those of another tool's configuration.
    pub fn of_tool(tool: &Tool, patterns: &[String]) -> Result<Self> {
        Self::build(patterns).map_err(|error| {
            let problem = Diagnostic::error(Rule::Config, error.to_string());
            problem
                .in_file(&tool.files[0])
                .help("write it as in a .gitignore")
        })
    }

    fn build(patterns: &[String]) -> std::result::Result<Self, ignore::Error> {
        let mut builder = GitignoreBuilder::new(".");
        for pattern in patterns {
            // A `.gitignore` has no such spelling, but people write paths so.
            let pattern = match pattern.strip_prefix("./") {
                Some(rest) => format!("/{rest}"),
                None => pattern.clone(),
            };
            builder.add_line(None, &pattern)?;
        }
        builder.build().map(Self)
    }

    /// Whether a pattern matches the file at `path`, or a folder that holds it.
    pub fn matches(&self, path: &str) -> bool {
        let is_folder = false;
        !Path::new(path).has_root()
            && self
                .0
                .matched_path_or_any_parents(path, is_folder)
                .is_ignore()
    }
}
