//! What a path in a document turns out to name, and what to say if it is not what was wanted.

use super::{PrivateFile, ProjectFile};
use crate::diagnostic::{Diagnostic, Rule, Severity};
use std::sync::Arc;

/// What an address in a document names.
#[derive(Clone)]
pub enum Found {
    File(Arc<ProjectFile>),
    /// With its path, as has `Missing`.
    Folder(String),
    Missing(String),
    /// Something that an earlier build generated, with its address.
    Built(String),
    Outside,
    /// A file that is git-ignored, excluded or a draft.
    Private(Arc<PrivateFile>),
    Secret,
}

impl Found {
    /// Why `typed` did not give what was wanted.
    pub fn problem(&self, typed: &str) -> Diagnostic {
        let (rule, fault, help) = match self {
            Self::Outside => (
                Rule::OutsideRoot,
                "lies outside the project",
                "move the file into the project, or link to its full address; \
                 for `../../issues` and its like, set `repository` under [book]",
            ),
            Self::Private(file) => return file.problem(typed),
            Self::Secret => (
                Rule::PrivateFile,
                "may hold secrets, and is never published",
                "remove the reference, or point it at a sample such as `.env.example`",
            ),
            Self::Folder(_) => (
                Rule::MissingFile,
                "is a folder",
                "name a file in it; for a link, give the folder a README \
                 or set `repository` under [book]",
            ),
            Self::Built(_) => (
                Rule::MissingFile,
                "was written by a build",
                "name the file that it is made from",
            ),
            Self::File(_) => (
                Rule::MissingFile,
                "is not the kind of file that is needed here",
                "correct the path",
            ),
            Self::Missing(_) => (
                Rule::MissingFile,
                "does not exist",
                "correct the path, or add the file",
            ),
        };
        Diagnostic::warning(rule, format!("`{typed}` {fault}")).help(help)
    }
}

/// For a problem in a text whose meaning we cannot be sure of, which must not fail `--strict`.
/// A file that the gate kept out is no guess, so that stays a warning.
pub fn as_note(problem: Diagnostic) -> Diagnostic {
    if problem.rule == Rule::IgnoredFile {
        return problem;
    }
    Diagnostic {
        severity: Severity::Note,
        ..problem
    }
}
