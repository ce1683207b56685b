//! Takes each change of the tree into the ledger: as the agent's, a check's or a person's.

use super::Case;
use super::commits::Work;
use crate::diagnostic::Result;
use crate::loops::agents::stream::clip;
use crate::loops::judge::memory::Ledger;
use crate::loops::judge::stories::{Edit, Turn};
use crate::loops::judge::tree::Snapshot;
use crate::loops::project::Story;
use std::collections::BTreeSet;

/// The most bytes of the agent's last words that the evidence keeps.
const LONGEST_WORDS: usize = 1500;

/// What an agent did in one iteration.
#[derive(Default)]
pub struct Changes {
    pub paths: BTreeSet<String>,
    pub is_progress: bool,
    /// The stories or tasks that it ticked.
    pub ticked: Vec<Story>,
}

impl Case<'_> {
    /// Takes in what has changed while no agent ran.
    pub fn catch_up(&mut self) -> Result<()> {
        self.take_as_persons(self.snapshot()?)
    }

    /// What a person changes raises no objection, and lifts one only by mending it.
    pub(super) fn take_as_persons(&mut self, now: Snapshot) -> Result<()> {
        let agents_files = self.ledger.ownership.agents.clone();
        self.now = now;
        self.ledger.ownership.forget_committed(&self.now);
        // What the agent did before it left the branch is judged once it is back.
        if self.off_branch().is_some() && self.ledger.unjudged.is_some() {
            self.list_items();
            return Ok(());
        }
        let (old, new) = (self.items_in(&self.ledger.seen), self.items_in(&self.now));
        self.ledger.stories.after_person(&Edit {
            old: &old,
            new: &new,
            old_head: self.ledger.seen.head.as_deref(),
            head: self.now.head.as_deref(),
        });
        self.list_items();
        self.take_persons_commits(&agents_files)?;
        self.end_turn();
        Ok(())
    }

    /// `story` is the one that it was given, and `words` is its final message.
    pub fn after_agent(&mut self, story: Option<&Story>, words: &str) -> Result<Changes> {
        self.last_words = clip(words.trim(), LONGEST_WORDS).into();
        self.in_hand = Vec::from_iter(story.cloned());
        self.take_as_agents(self.snapshot()?, story)
    }

    /// A reviewer is to change nothing. Whatever it does change is judged like the agent's work.
    pub fn after_reviewer(&mut self) -> Result<Changes> {
        self.take_as_agents(self.snapshot()?, None)
    }

    pub(super) fn take_as_agents(
        &mut self,
        after: Snapshot,
        story: Option<&Story>,
    ) -> Result<Changes> {
        let layout = self.ledger.layout.clone();
        let before = std::mem::replace(&mut self.now, after);
        let mut paths = self.tree.changes(&before, &self.now)?;
        let ownership = &mut self.ledger.ownership;
        paths.retain(|path| !ownership.is_noise(path, &before));
        let users_files: BTreeSet<String> = ownership.users(&before).cloned().collect();
        ownership.after_agent(&before, &self.now, &layout);
        // A file that the agent takes out of a commit again is the user's once more.
        for (path, saved) in &self.ledger.users_work {
            if self.ledger.ownership.agents.contains(path)
                && let Some(text) = &self.now.files[path].text
                && self.tree.committed_text(saved, path).as_ref() == Some(text)
            {
                self.ledger.ownership.agents.remove(path);
            }
        }
        let mut changes = Changes {
            is_progress: !paths.is_empty() || before.head != self.now.head,
            paths,
            ticked: Vec::new(),
        };
        self.was_left_off_branch = self.off_branch().is_some();
        if self.was_left_off_branch {
            self.list_items();
            return Ok(changes);
        }

        let work = self.find_work(&changes.paths, &before, &users_files)?;
        changes.ticked = self.follow_stories(story, &work);
        self.grant_users_edits();
        for item in &changes.ticked {
            if self.in_hand.iter().all(|known| known.id != item.id) {
                self.in_hand.push(item.clone());
            }
        }
        self.list_items();
        self.take_agents_commits(&work)?;
        self.guard_demands();
        self.end_turn();
        Ok(changes)
    }

    /// Returns the stories or tasks that the agent has ticked.
    fn follow_stories(&mut self, story: Option<&Story>, work: &Work) -> Vec<Story> {
        let (old, new) = (self.items_in(&self.ledger.seen), self.items_in(&self.now));
        let edit = Edit {
            old: &old,
            new: &new,
            old_head: work.since.as_deref(),
            head: self.now.head.as_deref(),
        };
        let is_plan = self.ledger.layout.prd.is_none();
        if is_plan && !self.rules.builds {
            self.ledger.stories.after_planner(&edit);
            return Vec::new();
        }
        let turn = Turn {
            story: story.map(|story| story.key),
            did_work: self.rules.builds && work.changes_code,
            changed_tests: work.changes_tests() && self.ledger.layout.is_plan_chosen,
            is_plan,
            text: self.now.text_of(self.ledger.layout.work()),
        };
        self.ledger.stories.after_agent(&edit, &turn)
    }

    fn end_turn(&mut self) {
        self.lift_restored_demands();
        self.lift_restored_route();
        self.update_ticks();
        self.ledger.seen = self.now.clone();
    }

    /// Returns what changed meanwhile, of all that the commands' results depend on.
    pub fn after_commands(&mut self) -> Result<Vec<String>> {
        let after = self.snapshot()?;
        let Ledger {
            ownership,
            layout,
            unjudged,
            ..
        } = &mut self.ledger;
        let has_moved = after.head != self.now.head;
        let is_in_iteration = unjudged.is_some();
        if after.branch != self.now.branch || (has_moved && !is_in_iteration) {
            self.take_as_persons(after)?;
            return Ok(vec!["HEAD".into()]);
        }
        let disturbed = ownership.after_checks(&self.now, &after, layout);
        // The next iteration would push this commit, and the agent may have caused it.
        if has_moved {
            self.take_as_agents(after, None)?;
            return Ok(vec!["HEAD".into()]);
        }
        if after.loop_files == self.now.loop_files {
            self.now = after;
            self.ledger.seen.files = self.now.files.clone();
        } else {
            self.take_as_persons(after)?;
        }
        Ok(disturbed)
    }

    fn list_items(&mut self) {
        self.items = self.all_items();
        let follows_project = self.rules.follows_project;
        self.items
            .retain(|item| follows_project && !item.is_put_off);
    }

    /// With the tasks that the agent has removed, and those that are put off.
    pub(super) fn all_items(&self) -> Vec<Story> {
        let mut items = Vec::new();
        if self.ledger.layout.prd.is_none() {
            items.clone_from(&self.ledger.stories.removed);
        }
        items.extend(self.items_in(&self.now));
        items
    }

    pub(super) fn items_in(&self, snapshot: &Snapshot) -> Vec<Story> {
        let layout = &self.ledger.layout;
        layout.stories_in(snapshot.text_of(layout.work()))
    }
}
