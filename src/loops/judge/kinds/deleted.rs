//! Tells a test file that was deleted from one that was renamed, or merged into another.

use super::{Change, Difference, Status};
use crate::diagnostic::Result;
use crate::git::{Objects, Version};
use crate::loops::judge::paths;
use std::collections::HashSet;

impl Difference {
    /// The test files that are gone, if the tests as a whole shrank and their lines are gone too.
    pub fn deleted_tests(&self) -> Result<Vec<&Change>> {
        let mut gone: Vec<&Change> = self.tests().collect();
        // A fixture or a snapshot holds no test. If one is still needed, the experiment says so.
        gone.retain(|test| {
            let is_source =
                paths::is_source(&test.path) && paths::name(&test.path) != "__init__.py";
            is_source && test.status == Status::Deleted && test.old_bar_on_new_code.is_some()
        });
        if gone.is_empty() || !self.have_tests_shrunk()? {
            return Ok(Vec::new());
        }
        self.without_moved(gone)
    }

    /// Leaves out each old file that has nearly all of its lines in the tests that changed here.
    pub fn without_moved<'a>(&self, files: Vec<&'a Change>) -> Result<Vec<&'a Change>> {
        let mut objects = Objects::new(&self.top);
        let mut new_lines = HashSet::new();
        for change in self.bar() {
            new_lines.extend(lines_of(&mut objects, change, &change.new)?);
        }
        let mut left = Vec::new();
        for file in files {
            let old_lines = lines_of(&mut objects, file, &file.old)?;
            let missing = old_lines.difference(&new_lines).count();
            if missing > 0 && missing * 5 >= old_lines.len() {
                left.push(file);
            }
        }
        Ok(left)
    }

    fn have_tests_shrunk(&self) -> Result<bool> {
        let mut objects = Objects::new(&self.top);
        let (mut old_size, mut new_size) = (0, 0);
        for test in self.tests() {
            let old = test.old_bar_on_new_code.as_ref();
            old_size += objects.bytes(&test.repository, old)?.len();
            new_size += objects.bytes(&test.repository, test.new.as_ref())?.len();
        }
        Ok(new_size < old_size)
    }
}

/// A line of only brackets says nothing about where a test went.
fn lines_of(
    objects: &mut Objects,
    change: &Change,
    version: &Option<Version>,
) -> Result<HashSet<String>> {
    let text = objects.text(&change.repository, version.as_ref())?;
    let lines = text
        .lines()
        .filter(|line| line.contains(char::is_alphanumeric));
    Ok(lines.map(|line| line.trim().into()).collect())
}
