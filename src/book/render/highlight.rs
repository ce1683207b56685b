//! Highlights a document's code blocks on all cores, and remembers the results.

use super::grammars::{EDITION, Grammars};
use crate::book::align::Hash;
use crate::book::dom::{Element, Node, SEAL_ATTRIBUTE};
use crate::book::keep::Page;
use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A language and its code.
type Job = (String, String);

#[derive(Default)]
pub struct Highlighter {
    grammars: Grammars,
    done: HashMap<Job, Option<String>>,
    /// What the previous build highlighted, for this one to reuse.
    earlier: HashMap<Job, Option<String>>,
}

impl Highlighter {
    /// Forgets the blocks that the last build did not have.
    pub fn start_build(&mut self) {
        self.earlier = std::mem::take(&mut self.done);
    }

    /// Takes over the highlighting of an old page, where its seal shows that we would write the same.
    pub fn reuse(&mut self, page: &Page) {
        page.main.visit(&mut |code| {
            if let Some((found, html)) = code
                .get(SEAL_ATTRIBUTE)
                .and_then(|seal| page.highlighted.get_key_value(seal))
                && let Some(job) = job(code).filter(|job| seal(job, html) == *found)
            {
                self.earlier.insert(job, Some(html.clone()));
            }
        });
    }

    /// The blocks of `root` that are not yet highlighted.
    pub fn jobs(&mut self, root: &Element) -> Vec<Job> {
        let mut fresh = HashSet::new();
        root.visit(&mut |code| {
            let Some(job) = job(code).filter(|job| !self.done.contains_key(job)) else {
                return;
            };
            match self.earlier.remove(&job) {
                Some(html) => drop(self.done.insert(job, html)),
                None => drop(fresh.insert(job)),
            }
        });
        fresh.into_iter().collect()
    }

    pub fn run(&mut self, jobs: Vec<Job>) {
        let results = self.on_all_cores(jobs);
        self.done.extend(results);
    }

    /// Puts the results into `root`.
    pub fn apply(&self, root: &mut Element) {
        root.visit_mut(&mut |code| {
            if let Some((job, Some(html))) = job(code).and_then(|job| self.done.get_key_value(&job))
            {
                code.set(SEAL_ATTRIBUTE, seal(job, html));
                code.children = vec![Node::Markup(html.clone())];
            }
        });
    }

    fn on_all_cores(&self, mut jobs: Vec<Job>) -> Vec<(Job, Option<String>)> {
        jobs.sort_by_key(|(_, code)| std::cmp::Reverse(code.len()));
        let results: Vec<OnceLock<Option<String>>> = jobs.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let work = || {
            let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for index in indexes.take_while(|&index| index < jobs.len()) {
                let (language, code) = &jobs[index];
                results[index].get_or_init(|| self.grammars.colour(language, code));
            }
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        std::thread::scope(|scope| {
            (1..cores.min(jobs.len())).for_each(|_| drop(scope.spawn(work)));
            work();
        });
        jobs.into_iter()
            .zip(
                results
                    .into_iter()
                    .map(|result| result.into_inner().flatten()),
            )
            .collect()
    }
}

fn seal((language, code): &Job, html: &str) -> String {
    Hash::of(
        [EDITION]
            .into_iter()
            .chain(language.bytes())
            .chain(code.bytes())
            .chain(html.bytes()),
    )
    .to_string()
}

fn job(code: &Element) -> Option<Job> {
    let language = code
        .get("class")
        .filter(|_| code.tag == "code")?
        .strip_prefix("language-")?;
    match code.children.as_slice() {
        [Node::Text(text)] => Some((language.to_lowercase(), text.text.clone())),
        _ => None,
    }
}
