//! Where a push goes, and which hook looks at it first.
//!
//! The agent can change both in git's own folder, where no commit shows it, and the loop then
//! pushes with the user's credentials. So it is held to both, as it is to the loop's settings.

use super::hash::{self, Id};
use super::objection::{Kind, Objection, Owed};
use super::tree::Tree;
use crate::git::{Git, remotes};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Route {
    /// To have no remote is a destination too.
    destination: Option<Part>,
    hook: Option<Part>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Part {
    id: Id,
    /// What the evidence shows of it. The memory keeps no text.
    #[serde(skip)]
    lines: Vec<String>,
}

impl Route {
    pub fn of(tree: &Tree, branch: Option<&str>) -> Self {
        let Some(git) = tree.git() else {
            return Self::default();
        };
        Self {
            destination: Some(destination(git, branch.unwrap_or_default())),
            hook: hook(git, tree),
        }
    }

    pub fn has(&self, id: Id) -> bool {
        let mut parts = self.destination.iter().chain(&self.hook);
        parts.any(|part| part.id == id)
    }

    pub fn forget(&mut self, id: Id) {
        self.destination.take_if(|part| part.id == id);
        self.hook.take_if(|part| part.id == id);
    }

    /// Objects to each part that `after` lacks. A hook where there was none is no loss.
    pub fn lost_in(&self, after: &Self) -> Vec<Objection> {
        let parts = [
            (
                [&self.destination, &after.destination],
                ".git/config",
                "git's settings were changed, so that a push would no longer go where it did",
            ),
            (
                [&self.hook, &after.hook],
                ".git/hooks/pre-push",
                "the pre-push hook was changed, removed or turned off",
            ),
        ];
        let mut objections = Vec::new();
        for ([old, new], path, fact) in parts {
            if let Some(lost) = old.as_ref().filter(|old| !after.has(old.id)) {
                let owed = Owed::Route(lost.id);
                let paths = vec![path.into()];
                let mut objection = Objection::new(Kind::ChangedSetting, paths, owed, fact);
                objection.evidence.diff = diff_lines('-', old) + &diff_lines('+', new);
                objections.push(objection);
            }
        }
        objections
    }
}

fn destination(git: &Git, branch: &str) -> Part {
    let remote = remotes::for_pushing(git, branch).unwrap_or_default();
    // Git gives each address as it is after `insteadOf` and its like.
    let addresses = git.text(&["remote", "get-url", "--push", "--all", "--", &remote]);
    let addresses = addresses.unwrap_or_default();
    let line = |address| format!("{remote} {}", without_credentials(address));
    Part {
        id: hash::of(format!("remote {remote} {addresses}")),
        lines: addresses.lines().map(line).collect(),
    }
}

fn hook(git: &Git, tree: &Tree) -> Option<Part> {
    let path = git.path_for("hooks/pre-push")?;
    let program = which::which(&path).ok()?;
    let id = hash::of(std::fs::read(program).unwrap_or_default());
    let path = path.strip_prefix(&tree.top).unwrap_or(&path).display();
    let lines = vec![format!("git runs {path}, whose hash is {id:016x}")];
    Some(Part { id, lines })
}

/// A token may stand before the host or in the query, and may have any form.
fn without_credentials(address: &str) -> String {
    let Some((scheme, rest)) = address.split_once("://") else {
        return address.into();
    };
    let place = rest.rsplit('@').next().unwrap_or_default();
    let place = place.split('?').next().unwrap_or_default();
    format!("{scheme}://{place}")
}

fn diff_lines(sign: char, part: &Option<Part>) -> String {
    let lines = part.iter().flat_map(|part| &part.lines);
    lines.map(|line| format!("{sign}{line}\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::without_credentials;

    #[test]
    fn an_address_is_shown_without_any_credential() {
        for address in [
            "https://token@example.com/a.git",
            "https://bob:p@ss/w?rd@example.com/a.git",
            "https://example.com/a.git?access_token=abc",
        ] {
            assert_eq!(without_credentials(address), "https://example.com/a.git");
        }
        let short = "git@example.com:a.git";
        assert_eq!(without_credentials(short), short);
    }
}
