//! Chooses among a repository's remotes, as git does.

use super::Git;

/// Where `git push` would go.
pub fn for_pushing(git: &Git, branch: &str) -> Option<String> {
    let keys = [
        &format!("branch.{branch}.pushRemote"),
        "remote.pushDefault",
        &format!("branch.{branch}.remote"),
    ];
    choose(git, &keys)
}

/// Where the branch gets its upstream's work from.
pub fn for_merging(git: &Git, branch: &str) -> Option<String> {
    choose(git, &[&format!("branch.{branch}.remote")])
}

/// The first that one of `keys` names, else origin, else the first there is.
fn choose(git: &Git, keys: &[&str]) -> Option<String> {
    let listed = git.text(&["remote"])?;
    let remotes: Vec<&str> = listed.lines().collect();
    if remotes.len() > 1 {
        let configured = keys.iter().filter_map(|key| git.text(&["config", key]));
        let mut preferred = configured.chain(["origin".into()]);
        if let Some(name) = preferred.find(|name| remotes.contains(&name.as_str())) {
            return Some(name);
        }
    }
    remotes.first().map(|name| (*name).into())
}
