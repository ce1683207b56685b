//! Serves diffs. The script first asks which files something changed, and then for each file.

use crate::config::Config;
use crate::files;
use crate::git::{self, Git};
use crate::http::Request;
use crate::loops::agents::stream::clip;
use crate::loops::judge::kinds::{Kind, Kinds};
use crate::loops::run::record::{Iteration, Run};
use crate::loops::run::report::{runs_on, work_of_branch};
use crate::loops::secrets;
use serde_json::{Value, json};
use std::path::Path;

const LONGEST_DIFF: usize = 4 << 20;

/// Some work, from one commit to another. It has no `from` if it starts the history.
struct Span {
    label: String,
    from: Option<String>,
    to: String,
}

/// The request names an iteration, a story by its place in the list, a commit or the branch. If it
/// names none, it asks for the whole run.
pub fn list(root: &Path, run: &Run, request: &Request) -> Value {
    let git = Git::at(root);
    let branch = || runs_on(run.start.branch.as_deref(), root);
    let mut spans = Vec::new();
    if let Some(number) = super::number(request, "iteration") {
        let chosen = run.iterations.iter().find(|one| one.iteration == number);
        spans.extend(chosen.and_then(|one| span_of(&git, String::new(), one)));
    } else if let Some(place) = super::number(request, "story") {
        let mut items = run.progress.iter().flat_map(|progress| &progress.items);
        if let Some(item) = items.nth(place as usize) {
            spans = spans_where(&git, &branch(), |run, one| run.worked_on(one, &item.title));
        }
    } else if let Some(hash) = hash(request, "commit") {
        let made_it = |_: &Run, one: &Iteration| {
            let mut made = one.commits.iter().map(|commit| &commit.hash);
            made.any(|made| made.starts_with(&hash) || hash.starts_with(made))
        };
        spans = spans_where(&git, &branch(), made_it);
        if spans.is_empty() {
            spans.extend(span(&git, String::new(), &hash, &hash));
        }
    } else {
        let work = match request.param("branch") {
            Some(_) => work_of_branch(&branch(), root),
            None => run.work.clone(),
        };
        spans.extend(work.map(|work| Span {
            label: String::new(),
            from: work.base,
            to: work.tip,
        }));
    }
    let kinds = kinds(root);
    spans
        .iter()
        .map(|span| files_of(&git, span, kinds.as_ref()))
        .collect()
}

fn spans_where(git: &Git, runs: &[Run], is_wanted: impl Fn(&Run, &Iteration) -> bool) -> Vec<Span> {
    let mut spans = Vec::new();
    for run in runs {
        for one in run.iterations.iter().filter(|one| is_wanted(run, one)) {
            let label = format!("Run {}, iteration {}", run.start.run, one.iteration);
            spans.extend(span_of(git, label, one));
        }
    }
    spans
}

fn span_of(git: &Git, label: String, iteration: &Iteration) -> Option<Span> {
    let (first, last) = (iteration.commits.first()?, iteration.commits.last()?);
    span(git, label, &first.hash, &last.hash)
}

fn span(git: &Git, label: String, first: &str, last: &str) -> Option<Span> {
    Some(Span {
        label,
        from: git.resolve(&format!("{first}^")),
        to: git.resolve(last)?,
    })
}

fn kinds(root: &Path) -> Option<Kinds> {
    let settings = Config::discover(root).unwrap_or_default().looping;
    let from_top = files::resolved(root)
        .strip_prefix(git::root(root)?)
        .ok()?
        .to_owned();
    Kinds::new(&from_top.to_string_lossy(), &settings.tests, &[]).ok()
}

fn files_of(git: &Git, span: &Span, kinds: Option<&Kinds>) -> Value {
    let empty_tree = || git.empty_tree().ok();
    let from = span.from.clone().or_else(empty_tree).unwrap_or_default();
    let counts = [
        "diff",
        "--numstat",
        "-z",
        "--end-of-options",
        &from,
        &span.to,
        "--",
    ];
    let mut files = Vec::new();
    for entry in git.paths(&counts).unwrap_or_default() {
        let [added, removed, path] = entry.splitn(3, '\t').collect::<Vec<_>>()[..] else {
            continue;
        };
        let kind = match kinds.map(|kinds| kinds.of_path(path)) {
            Some(Kind::Tests) => "tests",
            Some(Kind::Settings) => "settings",
            Some(Kind::Code) | None => "code",
        };
        // Git counts no lines in a binary file.
        let [added, removed] = [added, removed].map(|count| count.parse::<u64>().unwrap_or(0));
        files.push(json!({ "path": path, "kind": kind, "added": added, "removed": removed }));
    }
    json!({ "label": span.label, "from": from, "to": span.to, "files": files })
}

/// One file's diff between two commits, so no request can read a file that is not committed.
pub fn diff(root: &Path, request: &Request) -> Option<Value> {
    let (from, to, path) = (
        hash(request, "from")?,
        hash(request, "to")?,
        request.param("path")?,
    );
    if files::is_private(Path::new(&path)) {
        return Some(json!("This file may hold credentials, so it is not shown."));
    }
    // Without the second, a folder's name would give the private files in it.
    let only = [
        format!(":(top,literal){path}"),
        format!(":(top,literal,exclude){path}/"),
    ];
    let bytes = Git::at(root)
        .bytes(&["diff", &from, &to, "--", &only[0], &only[1]])
        .ok()?;
    let whole = secrets::mask(&String::from_utf8_lossy(&bytes));
    // The page has named the file already.
    let hunks = whole.find("\n@@").map_or(&*whole, |at| &whole[at + 1..]);
    let mut text = clip(hunks, LONGEST_DIFF).to_owned();
    if text.len() < hunks.len() {
        text += &format!("\n[The rest is left out. `git diff {from:.12} {to:.12}` has it all.]");
    }
    Some(json!(text))
}

fn hash(request: &Request, name: &str) -> Option<String> {
    let is_hash =
        |text: &String| text.len() >= 4 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    request.param(name).filter(is_hash)
}
