//! `serve`: the preview, and what it says in the terminal.

use crate::book::load::{Project, Request};
use crate::book::preview::{Preview, Report};
use crate::cli::book::Serve;
use crate::commands::{Exit, output, until_signalled};
use crate::diagnostic::{Result, shown};
use crate::http::Server;
use std::cell::RefCell;
use std::sync::atomic::Ordering;

const USUAL_PORT: u16 = 3000;

pub fn run(request: &Request, arguments: &Serve) -> Result<Exit> {
    let project = Project::open(request)?;
    let server = Server::bind(&arguments.host, arguments.port, USUAL_PORT)?;
    let preview = Preview::default();
    until_signalled(|stop| {
        output::out(format!(
            "Serving {} at {} (Ctrl-C stops)",
            shown(&project.readme),
            server.url()
        ));
        if arguments.open
            && let Err(error) = open::that_detached(server.url())
        {
            output::err(format!("Could not open a browser: {error}"));
        }
        let last_problems = RefCell::new(None);
        let tell = |Report { problems, took }| {
            let has_failed = problems.iter().any(|problem| problem.is_error());
            let last = last_problems.replace(Some(problems.clone()));
            // The same warnings after every save would bury the new ones.
            if has_failed || last.as_ref() != Some(&problems) {
                output::diagnostics(&problems);
            }
            let verb = if last.is_some() { "Rebuilt" } else { "Built" };
            output::out(if has_failed {
                "Waiting for a fix".into()
            } else {
                format!("{verb} in {} ms", took.as_millis())
            });
        };
        std::thread::scope(|scope| {
            scope.spawn(|| server.run(stop, |request| preview.answer(request)));
            let result = preview.keep_fresh(&project, stop, tell);
            stop.store(true, Ordering::Relaxed);
            result
        })
    })
}
