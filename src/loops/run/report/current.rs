//! Adds to a run what its journal cannot know.
//!
//! Git has the commits of an iteration that is under way, or was killed. A person may have accepted
//! or mended an objection since the end. And the journal of a run that was cut off does not know
//! what the judge makes of its last iteration.

use crate::diagnostic::some_of;
use crate::git::Git;
use crate::loops::run::record::{Allowed, End, Objection, Run, Runs, State, Work};
use std::path::Path;

/// Where git or the judge cannot be asked, the journal's word stands.
pub fn bring_up_to_date(run: &mut Run, root: &Path) {
    if run.work.is_none() && !run.is_damaged() {
        run.work = ask_git(run, root);
    }
    let state = run.status.state;
    let was_cut_off = run.busy_since.is_some() || state == State::Failed;
    let is_latest = is_latest(run, root);
    let may_be_stale = (was_cut_off && is_latest) || !run.objections.is_empty();
    // The first release had no judge's memory to ask.
    if state.is_live() || !may_be_stale || run.start.is_from_first_release() {
        return;
    }
    if let Some((mut open, allowed)) = ask_judge(run, root) {
        if is_latest {
            run.allowed = allowed;
        } else {
            // What later runs have raised is no part of this one.
            open.retain(|one| run.objections.iter().any(|old| is_same(old, one)));
        }
        run.settled = std::mem::replace(&mut run.objections, open);
        run.settled
            .retain(|old| run.objections.iter().all(|open| open.text != old.text));
        reword_end(run);
    }
}

fn is_same(one: &Objection, other: &Objection) -> bool {
    one.text == other.text && one.evidence.commit == other.evidence.commit
}

pub fn is_latest(run: &Run, root: &Path) -> bool {
    Runs::of(root).numbers().first() == Some(&run.start.run)
}

fn ask_git(run: &Run, root: &Path) -> Option<Work> {
    let tip = match &run.start.branch {
        Some(branch) if run.status.state.is_live() => format!("refs/heads/{branch}"),
        _ => run.commits().last()?.hash.clone(),
    };
    Work::between(&Git::at(root), run.start.head.as_deref(), &tip)
}

fn reword_end(run: &mut Run) {
    let Some((cause, _)) = run.status.reason.split_once(End::PERSON_DECIDES) else {
        return;
    };
    let open: Vec<String> = run.objections.iter().map(|one| one.text.clone()).collect();
    run.status.reason = if open.is_empty() {
        format!("{cause}; every objection has been settled since")
    } else {
        format!("{cause}{}{}", End::PERSON_DECIDES, some_of(&open))
    };
}

#[cfg(unix)]
fn ask_judge(run: &Run, root: &Path) -> Option<(Vec<Objection>, Vec<Allowed>)> {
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
    objections::standing(&Project::at(root), &Config::discover(root).ok()?).ok()
}

#[cfg(not(unix))]
fn ask_judge(_run: &Run, _root: &Path) -> Option<(Vec<Objection>, Vec<Allowed>)> {
    None
}
