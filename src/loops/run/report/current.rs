//! Brings the latest run's objections up to date, once it has ended.
//!
//! A person may have accepted or mended one since. And the journal of a run that was cut off does
//! not know what the judge makes of its last iteration.

use crate::loops::run::record::{Objection, Run, Runs, State};
use std::path::Path;

/// Where the judge cannot be asked, the journal's word stands.
pub fn update_objections(run: &mut Run, root: &Path) {
    let state = run.status.state;
    let was_cut_off = run.busy_since.is_some() || state == State::Failed;
    let may_be_stale = was_cut_off || !run.objections.is_empty();
    let is_latest = Runs::of(root).numbers().first() == Some(&run.start.run);
    if state.is_live() || !may_be_stale || !is_latest || run.start.is_from_first_release() {
        return;
    }
    if let Some(open) = ask_judge(run, root) {
        run.objections = open;
    }
}

#[cfg(unix)]
fn ask_judge(run: &Run, root: &Path) -> Option<Vec<Objection>> {
    use crate::config::Config;
    use crate::loops::judge::tree::Tree;
    use crate::loops::project::Project;
    use crate::loops::run::{lock, objections};

    // The judge looks at the branch that is checked out, and needs the tree to be at rest.
    let tree = Tree::open(root).ok()?;
    let git = tree.git();
    let branch = git.and_then(|git| git.text(&["branch", "--show-current"]));
    if branch.unwrap_or_default() != run.start.branch.as_deref().unwrap_or_default()
        || lock::holder(root).is_some()
    {
        return None;
    }
    objections::open(&Project::at(root), &Config::discover(root).ok()?).ok()
}

#[cfg(not(unix))]
fn ask_judge(_run: &Run, _root: &Path) -> Option<Vec<Objection>> {
    None
}
