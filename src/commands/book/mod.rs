//! The book commands. They differ in the stages that they ask for.

mod adopt;
mod build;
mod check;
mod progress;
mod serve;
mod sync;

use super::Exit;
use crate::book::load::{Project, Request};
use crate::cli::Format;
use crate::cli::book::{Command, Subject};
use crate::diagnostic::{Diagnostic, Result, Rule};

pub fn run(command: Command) -> Result<Exit> {
    let mut format = Format::Text;
    let result = match command {
        Command::Build(arguments) => {
            format = arguments.options.format;
            build::run(&open(arguments.subject)?, arguments.options)
        }
        Command::Check(arguments) => check::run(&open(arguments.subject.clone())?, &arguments),
        Command::Sync(arguments) => sync::run(&open(arguments.subject)?, arguments.from_page),
        Command::Adopt(arguments) => {
            let request = Request {
                path: arguments.path,
                ..Request::default()
            };
            adopt::run(&Project::open(&request)?, arguments.dry_run)
        }
        Command::Serve(arguments) => serve::run(&request(arguments.subject.clone()), &arguments),
    };
    match result {
        Err(error) if is_finding(&error) => Ok(build::refuse(&[error], format)),
        other => other,
    }
}

fn request(subject: Subject) -> Request {
    Request {
        path: subject.path,
        out: subject.out,
        pages: subject.pages,
        from: subject.from,
    }
}

fn open(subject: Subject) -> Result<Project> {
    Project::open(&request(subject))
}

/// Whether an error is about a file's text, rather than a failure to run.
fn is_finding(error: &Diagnostic) -> bool {
    matches!(
        error.rule,
        Rule::Marker
            | Rule::Conflict
            | Rule::Fence
            | Rule::Include
            | Rule::ChangedFile
            | Rule::ReadOnly
            | Rule::Unexpressible
    )
}
