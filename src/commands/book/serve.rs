//! `serve`: the preview, and what it says in the terminal.

use crate::book::load::{Project, Request};
use crate::book::preview::{self, Preview, Report};
use crate::cli::book::Serve;
use crate::commands::{Exit, output, until_signalled};
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::http::Server;
use std::sync::atomic::Ordering;

const USUAL_PORT: u16 = 3000;

pub fn run(request: &Request, arguments: &Serve) -> Result<Exit> {
    let project = Project::open(request)?;
    let server = Server::bind(&arguments.host, arguments.port, USUAL_PORT)?;
    let preview = Preview::default();
    until_signalled(|stop| {
        let readme = shown(&project.readme);
        let url = server.url();
        output::out(format!("Serving {readme} at {url} (Ctrl-C stops)"));
        if arguments.open
            && let Err(error) = open::that_detached(&url)
        {
            output::err(format!("Could not open a browser: {error}"));
        }
        std::thread::scope(|scope| {
            scope.spawn(|| server.run(stop, |request| preview.answer(request)));
            let mut log = Log::default();
            let result = preview::keep_fresh(&preview, &project, stop, |report| log.tell(report));
            stop.store(true, Ordering::Relaxed);
            result
        })
    })
}

/// Prints only what is new, since the same warnings after every save would bury the new ones.
#[derive(Default)]
struct Log {
    known_problems: Vec<Diagnostic>,
    has_built: bool,
}

impl Log {
    fn tell(&mut self, report: Report) {
        let had_failed = self.known_problems.iter().any(Diagnostic::is_error);
        let has_failed = report.problems.iter().any(Diagnostic::is_error);
        let mut new_problems = report.problems.clone();
        new_problems.retain(|problem| !self.known_problems.contains(problem));
        self.known_problems = report.problems;
        if new_problems.is_empty() && !report.has_changed_files && had_failed == has_failed {
            return;
        }

        output::diagnostics(&new_problems);
        if has_failed {
            return output::out("Waiting for a fix");
        }
        let verb = if self.has_built { "Rebuilt" } else { "Built" };
        output::out(format!("{verb} in {} ms", report.took.as_millis()));
        self.has_built = true;
    }
}
