//! The project's repository on the web: which it is, and what its addresses mean.

use crate::book::dom::urls;
use crate::git::Git;
use std::path::Path;

/// A link to any other ref names a version, and not the file as it is now.
const MAIN_REFS: [&str; 5] = [
    "HEAD/",
    "main/",
    "master/",
    "refs/heads/main/",
    "refs/heads/master/",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Repository {
    pub url: String,
    /// The project's root, from the repository's top.
    folder: String,
}

impl Repository {
    pub fn new(url: &str, folder: String) -> Self {
        let url = url.trim_end_matches('/').trim_end_matches(".git").into();
        Self { url, folder }
    }

    pub fn name(&self) -> &str {
        self.url.rsplit('/').next().unwrap_or_default()
    }

    /// Where `typed` leads from a document in `folder`. `view` is "blob", "tree" or "edit".
    pub fn link(&self, view: &str, folder: &str, typed: &str) -> Option<String> {
        // Joined in full, because READMEs reach their issues and releases by `../../`.
        let path = urls::join(&format!("{view}/HEAD/{}/{folder}", self.folder), typed)?;
        Some(format!("{}/{}", self.url, urls::encode_path(&path)))
    }

    /// Whether `typed` climbs above the repository's files, to such pages as its issues.
    pub fn leaves_the_files(&self, folder: &str, typed: &str) -> bool {
        urls::join(&format!("{}/{folder}", self.folder), typed).is_none()
    }

    /// The path of the project's own file that a full address shows.
    pub fn own_path(&self, url: &str) -> Option<String> {
        let url = url.split(['?', '#']).next()?;
        let raw = self
            .url
            .replacen("//github.com/", "//raw.githubusercontent.com/", 1);
        let views = ["blob", "raw", "tree"].map(|view| format!("{}/{view}", self.url));
        let after_view = views.iter().chain([&raw]).find_map(|view| {
            let (start, rest) = url.split_at_checked(view.len())?;
            start.eq_ignore_ascii_case(view).then_some(rest)
        })?;
        let after_view = after_view.strip_prefix('/')?;
        let path = MAIN_REFS
            .iter()
            .find_map(|name| after_view.strip_prefix(name))?;
        let path = urls::decode(path);
        if self.folder.is_empty() {
            return Some(path);
        }
        Some(path.strip_prefix(&self.folder)?.strip_prefix('/')?.into())
    }
}

/// The address of the clone at `git_root`, if it came from GitHub or a workflow is building it.
pub fn of_clone(git_root: &Path) -> Option<String> {
    origin(git_root).or_else(|| {
        let name = std::env::var("GITHUB_REPOSITORY").ok()?;
        let server = std::env::var("GITHUB_SERVER_URL");
        let server = server.as_deref().unwrap_or("https://github.com");
        name.contains('/').then(|| format!("{server}/{name}"))
    })
}

fn origin(git_root: &Path) -> Option<String> {
    if !git_root.join(".git").exists() {
        return None;
    }
    let git = Git::at(git_root);
    let as_typed = git.text(&["config", "--get", "remote.origin.url"])?;
    // The user's `insteadOf` may spell out a short form, or lead away to a mirror.
    on_github(&as_typed).or_else(|| on_github(&git.text(&["remote", "get-url", "origin"])?))
}

/// A remote's address may hold a token, so only the owner and the name are taken from it.
fn on_github(remote: &str) -> Option<String> {
    let (authority, path) = match remote.split_once("://") {
        Some((_, rest)) => rest.split_once('/')?,
        None => remote.split_once(':')?,
    };
    let host = authority.rsplit('@').next()?.split(':').next()?;
    let (owner, name) = path.trim_matches('/').split_once('/')?;
    let is_repository = is_github(&host.to_lowercase()) && !name.contains('/');
    is_repository.then(|| format!("https://github.com/{owner}/{name}"))
}

/// People with several accounts give the host an alias in SSH, such as `github.com-work`.
fn is_github(host: &str) -> bool {
    if host.ends_with(".github.com") {
        return true;
    }
    let alias = host.replace("github.com", "github");
    !alias.contains('.') && alias.split(['-', '_']).any(|word| word == "github")
}

#[cfg(test)]
mod tests {
    use super::on_github;

    #[test]
    fn a_remote_gives_its_owner_and_name_and_no_token() {
        for remote in [
            "git@github.com:o/r",
            "https://github.com/o/r/",
            "https://x-access-token:secret@github.com/o/r",
            "ssh://git@github.com:22/o/r",
            "ssh://git@ssh.github.com:443/o/r",
            "git@github.com-work:o/r",
            "github-work:o/r",
        ] {
            assert_eq!(on_github(remote).unwrap(), "https://github.com/o/r");
        }
        for remote in [
            "https://notgithub.com/o/r",
            "git@github.company.example:o/r",
            "https://mirror.example/github.com/o/r",
            "/srv/git/r",
            "git@github.com:r",
        ] {
            assert_eq!(on_github(remote), None);
        }
    }
}
