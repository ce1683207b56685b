//! Replays real history as if an agent had made each commit, and lists the objections.
//!
//! Set `RALPH_REPLAY` to a folder and `RALPH_REPLAY_RANGE` to its commits, or leave them for this
//! repository. Then run `cargo test --lib judge::tests -- --ignored --nocapture`.

use super::audit::{Audit, Rules};
use super::layout::Layout;
use super::memory::Ledger;
use super::tree::{Snapshot, Tree};
use super::view::Objects;
use crate::loops::project::Project;
use std::env::var;
use std::path::Path;

#[test]
#[ignore = "needs a repository's history"]
fn history_as_if_an_agent_had_made_it() {
    let folder = var("RALPH_REPLAY").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let range = var("RALPH_REPLAY_RANGE").unwrap_or("HEAD".into());
    let tree = Tree::open(Path::new(&folder)).unwrap();
    let git = tree.git().unwrap();
    let rules = Rules {
        layout: Layout::of(&tree, &Project::at(&tree.top), &tree.top, None),
        builds: true,
        ..Rules::default()
    };
    let commits = git
        .text(&["rev-list", "--reverse", "--first-parent", &range])
        .unwrap();
    let commits: Vec<&str> = commits.lines().collect();
    assert!(commits.len() > 1, "{range} has no step to replay");
    let (mut objections, mut held, mut remarks) = (0, 0, 0);
    for step in commits.windows(2) {
        let objects = Objects::new(Some(git));
        let mut ledger = Ledger {
            layout: rules.layout.clone(),
            ..Ledger::default()
        };
        let (before, after) = (Snapshot::of_commit(step[0]), Snapshot::of_commit(step[1]));
        let audit = Audit::new(&rules, &objects, &before, &after);
        remarks += audit.after_agent(&mut ledger).unwrap().len();
        ledger.objections.retain(|objection| !objection.is_dormant);
        for objection in &ledger.objections {
            println!("{} {}", &step[1][..7], objection.fact());
        }
        objections += ledger.objections.len();
        held += usize::from(!ledger.objections.is_empty());
    }
    let steps = commits.len() - 1;
    println!("{steps} commits: {objections} objections in {held}, {remarks} lines for the report");
}
