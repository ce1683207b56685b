//! Weighs the state of the project against how it was at the start: may a claim stand, and work be pushed?

use crate::diagnostic::Result;
use crate::loops::agents::stream::clean;
use crate::loops::judge::guard::Guard;
use crate::loops::project::prd::{Prd, Story};
use crate::loops::run::policy::Claim;
use crate::loops::run::record::{Check, Item, Progress};
use crate::loops::run::settings::Settings;
use crate::loops::run::tree::{Snapshot, Tree};
use crate::loops::run::units::some_of;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

pub struct Verdict {
    pub claim: Claim,
    /// What is wrong besides the checks. Open stories and uncommitted work are wrong only in a claim.
    pub objections: Vec<String>,
    /// The failed checks that have not passed since before the run.
    pub old_failures: Vec<String>,
    /// Fit to be pushed.
    pub is_sound: bool,
}

pub struct Judge<'a> {
    settings: &'a Settings,
    tree: &'a Tree,
    checks: Vec<String>,
    old_failures: Vec<String>,
    users_paths: HashSet<PathBuf>,
    guard: Option<Guard>,
    /// The PRD as it is now, or why it can no longer be read.
    prd: Option<std::result::Result<Prd, String>>,
    /// The most stories that each id has had.
    seen: BTreeMap<String, usize>,
}

/// The PRD that this run builds.
pub fn prd(settings: &Settings) -> Result<Option<Prd>> {
    if settings.limits.builds && settings.follows_project {
        settings.project.prd()
    } else {
        Ok(None)
    }
}

impl<'a> Judge<'a> {
    pub fn new(
        settings: &'a Settings,
        tree: &'a Tree,
        start: &Snapshot,
        prompt: &str,
    ) -> Result<Self> {
        let is_guarded = settings.limits.builds && !settings.allow_test_removal;
        let mut judge = Self {
            settings,
            tree,
            checks: settings
                .checks
                .clone()
                .map_or_else(|| settings.project.checks(prompt), Ok)?,
            old_failures: Vec::new(),
            users_paths: start.files.keys().cloned().collect(),
            guard: if is_guarded {
                Some(Guard::new(&settings.project.root, tree.files()?))
            } else {
                None
            },
            prd: prd(settings)?.map(Ok),
            seen: BTreeMap::new(),
        };
        judge.read_prd_again();
        Ok(judge)
    }

    /// Checks that have been added count from now on. One that has been removed still does.
    pub fn checks(&mut self, prompt: &str) -> &[String] {
        if self.settings.checks.is_none() {
            for check in self.settings.project.checks(prompt).unwrap_or_default() {
                if !self.checks.contains(&check) {
                    self.checks.push(check);
                }
            }
        }
        &self.checks
    }

    /// What the checks themselves leave in the tree is not the agent's doing either.
    pub fn set_baseline(&mut self, checks: &[Check], snapshot: &Snapshot) {
        self.old_failures = checks
            .iter()
            .filter(|check| !check.passed)
            .map(|check| check.command.clone())
            .collect();
        self.users_paths.extend(snapshot.files.keys().cloned());
    }

    pub fn has_changed(&self, before: &Snapshot, after: &Snapshot) -> bool {
        // `ralph run | tee run.log` must not look like progress.
        let is_log = |path: &Path| {
            path.extension()
                .is_some_and(|ending| ending == "log" || ending == "out")
        };
        let is_work =
            |(path, _): &(&PathBuf, &u64)| !(is_log(path) && self.users_paths.contains(*path));
        before.head != after.head
            || before
                .files
                .iter()
                .filter(is_work)
                .ne(after.files.iter().filter(is_work))
    }

    pub fn read_prd_again(&mut self) {
        if self.prd.is_none() {
            return;
        }
        self.prd = Some(match self.settings.project.prd() {
            Ok(Some(prd)) => Ok(prd),
            Ok(None) => Err("the PRD has been deleted".into()),
            Err(error) => Err(format!("{} cannot be read: {}", error.file, error.message)),
        });
        for (id, count) in self.story_counts() {
            let most = self.seen.entry(id).or_default();
            *most = count.max(*most);
        }
    }

    pub fn prd(&self) -> Option<&Prd> {
        self.prd.as_ref()?.as_ref().ok()
    }

    pub fn next_story(&self) -> Option<String> {
        self.prd()?.next().map(|story| clean(&story.name()))
    }

    pub fn open_stories(&self) -> Vec<String> {
        self.prd()
            .into_iter()
            .flat_map(Prd::open)
            .map(|story| story.id.clone())
            .collect()
    }

    pub fn progress(&self) -> Option<Progress> {
        if self.prd.is_some() {
            let item = |story: &Story| Item {
                title: story.name(),
                done: story.done,
                ..Item::default()
            };
            return Some(Progress {
                of: "stories".into(),
                items: self.prd()?.stories.iter().map(item).collect(),
            });
        }
        let plan = self
            .settings
            .project
            .plan()
            .ok()?
            .filter(|_| self.settings.follows_project)?;
        let items = plan
            .tasks
            .into_iter()
            .map(|task| Item {
                title: task.title,
                done: task.done,
                ..Item::default()
            })
            .collect();
        Some(Progress {
            of: "tasks".into(),
            items,
        })
    }

    /// `now` is the tree as the agent left it, before the checks ran.
    pub fn verdict(&mut self, claimed: bool, checks: &[Check], now: &Snapshot) -> Result<Verdict> {
        let failed: Vec<&String> = checks
            .iter()
            .filter(|check| !check.passed)
            .map(|check| &check.command)
            .collect();
        self.old_failures
            .retain(|command| failed.contains(&command));
        let open = self.open_stories();
        let claimed = claimed || (self.prd().is_some() && open.is_empty());
        let uncommitted = self.uncommitted(now);

        let mut objections = Vec::from_iter(
            self.prd
                .as_ref()
                .and_then(|prd| prd.as_ref().err().cloned()),
        );
        let lost_tests = match &mut self.guard {
            Some(guard) => guard.losses(self.tree.files()?),
            None => Vec::new(),
        };
        for (complaint, names, matters) in [
            (
                "tests that existed at the start must be restored",
                &lost_tests,
                true,
            ),
            (
                "stories have vanished from the PRD",
                &self.vanished_stories(),
                true,
            ),
            ("stories are still open", &open, claimed),
            ("changes are uncommitted", &uncommitted, claimed),
        ] {
            if matters && !names.is_empty() {
                objections.push(clean(&format!("{complaint}: {}", some_of(names))));
            }
        }

        let claim = match (failed.len(), self.old_failures.len()) {
            _ if !claimed => Claim::None,
            _ if !objections.is_empty() => Claim::Refused,
            _ if checks.is_empty() => Claim::Unverified,
            (0, _) => Claim::Verified,
            (all, old) if all == old => {
                Claim::HeldBy(failed.iter().map(|check| format!("`{check}`")).collect())
            }
            _ => Claim::Refused,
        };
        // With uncommitted changes, the checks have not been run on what would be pushed.
        let is_sound = !checks.is_empty()
            && failed.is_empty()
            && objections.is_empty()
            && uncommitted.is_empty();
        Ok(Verdict {
            claim,
            objections,
            old_failures: self.old_failures.clone(),
            is_sound,
        })
    }

    fn uncommitted(&self, now: &Snapshot) -> Vec<String> {
        let in_repository = self.tree.git_folder().is_some();
        let agents = now
            .files
            .keys()
            .filter(|path| in_repository && !self.users_paths.contains(*path));
        agents.map(|path| path.display().to_string()).collect()
    }

    fn story_counts(&self) -> BTreeMap<String, usize> {
        let mut counts = BTreeMap::new();
        for story in self.prd().into_iter().flat_map(|prd| &prd.stories) {
            *counts.entry(story.id.clone()).or_default() += 1;
        }
        counts
    }

    fn vanished_stories(&self) -> Vec<String> {
        let now = self.story_counts();
        let gone = self
            .seen
            .iter()
            .filter(|(id, most)| !now.is_empty() && now.get(*id).unwrap_or(&0) < most);
        gone.map(|(id, _)| id.clone()).collect()
    }
}
