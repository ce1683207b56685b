//! The old way to call the cache of generated content, until the plan stage takes its place.

use super::generated::{Cache, Job};
use crate::book::dom::Element;
use crate::book::keep::Page;
use std::path::Path;

#[derive(Default)]
pub struct Highlighter(Cache);

impl Highlighter {
    pub fn start_build(&mut self) {
        self.0.start_build();
    }

    pub fn reuse(&self, _page: &Page) {}

    pub fn jobs(&self, root: &Element) -> Vec<Job> {
        self.0.jobs(root)
    }

    pub fn run(&self, jobs: Vec<Job>) {
        for job in jobs {
            self.0.run(job);
        }
    }

    pub fn apply(&self, root: &mut Element) {
        self.0.apply(root, Path::new(""));
    }
}
