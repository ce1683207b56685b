//! One file that differs between the bar and a later commit.

use super::{Kind, patterns};
use crate::git::Version;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Added,
    Edited,
    Deleted,
}

/// A file that differs. A version is `None` where the file does not exist.
#[derive(Clone, Debug)]
pub struct Change {
    pub path: String,
    pub status: Status,
    /// Tests or settings, if its part of the bar differs.
    pub bar: Option<Kind>,
    /// Its code differs. A file that is split can differ in both.
    pub is_code: bool,
    /// The same as `path`, but exact where that is not UTF-8.
    pub file: PathBuf,
    /// The folder of the submodule that holds it, or empty.
    pub repository: PathBuf,
    pub old: Option<Version>,
    pub new: Option<Version>,
    pub old_bar_on_new_code: Option<Version>,
    pub new_bar_on_old_code: Option<Version>,
    /// The old version is a test, or has one among its code.
    pub(super) had_tests: bool,
}

impl Change {
    /// A test that a runner would find by its name, as opposed to a helper or a fixture.
    pub fn is_named_as_test(&self) -> bool {
        patterns::is_named_as_test(&self.path)
    }
}
