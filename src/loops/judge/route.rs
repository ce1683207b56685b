//! Where a push goes, and whether a hook looks at it first.
//!
//! The agent can change both in git's own folder, where no commit shows it, and the loop then pushes
//! with the user's credentials. So each is a demand, like a setting of the loop.

use super::demands;
use super::hash::Id;
use super::objection::{Kind, Objection, Owed};
use super::tree::Tree;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const CONFIG: &str = ".git/config";
const HOOK: &str = ".git/hooks/pre-push";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Route {
    /// The hash of each remote's addresses for pushing, by its name.
    remotes: BTreeMap<String, Id>,
    has_hook: bool,
    /// An address may hold a password, so the memory does not keep these.
    #[serde(skip)]
    addresses: BTreeMap<String, Vec<String>>,
}

impl Route {
    pub fn of(tree: &Tree) -> Self {
        let mut route = Self::default();
        let Some(git) = tree.git() else {
            return route;
        };
        // Git gives each address as it is after `insteadOf` and its like.
        let listing = git.text(&["remote", "--verbose"]).unwrap_or_default();
        for (name, entry) in listing.lines().filter_map(|line| line.split_once('\t')) {
            if let Some(address) = entry.strip_suffix(" (push)") {
                let addresses = route.addresses.entry(name.into()).or_default();
                addresses.push(address.into());
            }
        }
        for (name, addresses) in &route.addresses {
            let id = demands::of_setting(&format!("remote {name} {addresses:?}"));
            route.remotes.insert(name.clone(), id);
        }
        let hook = git.text(&["rev-parse", "--git-path", "hooks/pre-push"]);
        route.has_hook = hook.is_some_and(|hook| which::which(tree.top.join(hook)).is_ok());
        route
    }

    pub fn ids(&self) -> Vec<Id> {
        let mut ids = Vec::from_iter(self.remotes.values().copied());
        ids.extend(self.has_hook.then(|| demands::of_setting(HOOK)));
        ids
    }

    /// Objects to each part that `after` lacks. A new remote or hook is no loss.
    pub fn lost_in(&self, after: &Self) -> Vec<Objection> {
        let objection = |path: &str, id: Id, fact: &str| {
            let owed = Owed::Demands([(id, 1)].into());
            Objection::new(Kind::ChangedSetting, vec![path.into()], owed, fact)
        };
        let mut objections = Vec::new();
        for (name, id) in &self.remotes {
            if after.remotes.get(name) != Some(id) {
                let fact = format!("the remote `{name}` was removed, or now pushes elsewhere");
                let mut objection = objection(CONFIG, *id, &fact);
                objection.evidence.diff = self.lines_of(name, '-') + &after.lines_of(name, '+');
                objections.push(objection);
            }
        }
        if self.has_hook && !after.has_hook {
            let fact = "the pre-push hook was removed or turned off";
            objections.push(objection(HOOK, demands::of_setting(HOOK), fact));
        }
        objections
    }

    /// A remote's addresses, as lines of a diff.
    fn lines_of(&self, remote: &str, sign: char) -> String {
        let addresses = self.addresses.get(remote).into_iter().flatten();
        let lines = addresses.map(|address| format!("{sign}{address}\n"));
        lines.collect()
    }
}
