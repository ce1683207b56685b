//! Remembers what has been generated, and puts it into a tree.

use super::{Job, Kind, Outcome, diagram, formula};
use crate::book::components::code;
use crate::book::dom::{Element, Node};
use crate::book::words::Words;
use crate::book::workers::locked;
use crate::diagnostic::Diagnostic;
use foldhash::HashMap;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

/// A preview keeps a result for so many builds after its last use, so that an undo is quick.
const MAX_IDLE_BUILDS: u8 = 10;
/// Once it holds so many results, code is forgotten as soon as its page has it.
const MAX_KEPT: usize = 4000;

/// Threads may share it. It saves time, and never changes a result.
#[derive(Default)]
pub struct Cache(Mutex<HashMap<Job, Entry>>);

#[derive(Default)]
struct Entry {
    /// A thread that needs it while another works on it waits.
    outcome: Arc<OnceLock<Outcome>>,
    idle_builds: u8,
}

impl Cache {
    /// Forgets what the last few builds have not used.
    pub fn start_build(&mut self) {
        locked(&self.0).retain(|_, entry| {
            entry.idle_builds += 1;
            entry.idle_builds <= MAX_IDLE_BUILDS
        });
    }

    /// What is still to be done for `root`. It is sorted by language, so that two threads seldom
    /// wait for the same grammar to load.
    pub fn jobs(&self, root: &Element) -> Vec<Job> {
        let mut wanted = BTreeSet::new();
        root.visit(&mut |element| wanted.extend(Job::of(element)));
        let mut jobs = Vec::from_iter(wanted);
        let entries = locked(&self.0);
        jobs.retain(|job| !entries.contains_key(job));
        jobs
    }

    pub fn run(&self, job: Job) {
        self.with_outcome(&job, |_| ());
    }

    /// A warning for each diagram and formula of `root` that cannot be drawn.
    pub fn warnings(&self, root: &Element, file: &Path) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        root.visit(&mut |element| {
            if Kind::of(element).is_some_and(|kind| kind.can_fail())
                && let Some(job) = Job::of(element)
            {
                self.with_outcome(&job, |outcome| {
                    if let Outcome::Failed(failure) = outcome {
                        warnings.push(job.finding(failure, file, element.line));
                    }
                });
            }
        });
        warnings
    }

    /// Puts all that is generated into `root`, and gives its warnings.
    pub fn apply(&self, root: &mut Element, file: &Path, words: &Words) -> Vec<Diagnostic> {
        let warnings = self.warnings(root, file);
        let mut jobs = Vec::new();
        if locked(&self.0).len() > MAX_KEPT {
            root.visit(&mut |element| jobs.extend(Job::of(element)));
        }
        self.apply_below(root, &mut diagram::Ids::default(), words);
        for job in jobs.iter().filter(|job| !job.kind.can_fail()) {
            locked(&self.0).remove(job);
        }
        root.visit_mut(&mut super::code::mark_lines);
        warnings
    }

    fn apply_below(&self, parent: &mut Element, ids: &mut diagram::Ids, words: &Words) {
        for element in parent.elements_mut() {
            let Some(job) = job_of_code_block(element).or_else(|| job_within_line(element)) else {
                self.apply_below(element, ids, words);
                continue;
            };
            let html = self.with_outcome(&job, |outcome| match outcome {
                Outcome::Html(html) => Some(html.clone()),
                Outcome::Plain | Outcome::Failed(_) => None,
            });
            let Some(html) = html else {
                continue;
            };
            match job.kind {
                Kind::Code { .. } | Kind::Formula => element.children = vec![Node::Markup(html)],
                Kind::FormulaBlock => *element = formula::figure(html, std::mem::take(element)),
                Kind::Diagram => {
                    let svg = ids.made_unique(html, &job.source);
                    *element = diagram::figure(svg, std::mem::take(element), words);
                }
            }
        }
    }

    fn with_outcome<T>(&self, job: &Job, look: impl FnOnce(&Outcome) -> T) -> T {
        let outcome = {
            let mut entries = locked(&self.0);
            let entry = entries.entry(job.clone()).or_default();
            entry.idle_builds = 0;
            Arc::clone(&entry.outcome)
        };
        look(outcome.get_or_init(|| job.run()))
    }
}

/// A fence that is drawn: the drawing goes around the whole code block, header and all.
fn job_of_code_block(element: &Element) -> Option<Job> {
    if !code::BLOCK.is(element) {
        return None;
    }
    let code = element.find(&|inner| inner.tag == "code")?;
    if !Kind::of(code)?.can_fail() {
        return None;
    }
    Job::of(code)
}

/// Code or a formula whose result takes the place of its text.
fn job_within_line(element: &Element) -> Option<Job> {
    Job::of(element).filter(|job| matches!(job.kind, Kind::Code { .. } | Kind::Formula))
}
