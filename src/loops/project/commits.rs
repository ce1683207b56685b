//! What would make every commit fail, as far as git can tell without making one.

use crate::diagnostic::{Diagnostic, Rule, shown};
use crate::files;
use crate::git::{self, Git};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

/// The hooks that can reject a commit.
const HOOKS: [&str; 3] = ["pre-commit", "prepare-commit-msg", "commit-msg"];

/// Errors, each with its remedy. Empty outside a repository.
pub fn obstacles(root: &Path) -> Vec<Diagnostic> {
    if git::root(root).is_none() {
        return Vec::new();
    }
    if let Err(mut error) = Git::at(root).bytes(&["rev-parse", "--git-dir"]) {
        error.message = "git cannot use this repository".into();
        let help = "run `git status` here, and mend what it reports";
        return vec![error.in_file(root).help(help)];
    }
    let mut found = Vec::new();
    found.extend(missing_identity(root));
    found.extend(missing_signing_key(root));
    found.extend(stale_lock(root));
    found.extend(hooks(root).iter().filter_map(|hook| broken_hook(hook)));
    found
}

/// The hooks that git runs on each commit. Only running one, which may edit files, would tell
/// whether it passes.
pub fn hooks(root: &Path) -> Vec<PathBuf> {
    let Some(folder) = Git::at(root).path_for("hooks") else {
        return Vec::new();
    };
    let paths = HOOKS.iter().map(|name| folder.join(name));
    paths.filter(|path| which::which(path).is_ok()).collect()
}

fn missing_identity(root: &Path) -> Option<Diagnostic> {
    let is_known = |role| Git::at(root).succeeds(&["var", role]);
    if is_known("GIT_AUTHOR_IDENT") && is_known("GIT_COMMITTER_IDENT") {
        return None;
    }
    let message = "git has no identity (user.name and user.email), so every commit would fail";
    let help = "run `git config user.name NAME` and `git config user.email ADDRESS`";
    let error = Diagnostic::error(Rule::GitIdentity, message);
    Some(error.in_file(root).help(help))
}

fn missing_signing_key(root: &Path) -> Option<Diagnostic> {
    if Git::at(root).text(&["config", "--bool", "commit.gpgsign"])? != "true" {
        return None;
    }
    let cause = match setting(root, "gpg.format").as_deref() {
        Some("ssh") => ssh_fault(root),
        Some("x509") => None,
        _ => gpg_fault(root),
    }?;
    let message = format!("commit.gpgsign is on, but {cause}, so every commit would fail");
    let help = "set the signing key up, or run `git config commit.gpgsign false`";
    let error = Diagnostic::error(Rule::GitSigning, message);
    Some(error.in_file(root).help(help))
}

fn ssh_fault(root: &Path) -> Option<String> {
    let Some(key) = setting(root, "user.signingkey") else {
        let is_looked_up = setting(root, "gpg.ssh.defaultKeyCommand").is_some();
        return (!is_looked_up).then(|| "no signing key is set".into());
    };
    let is_the_key_itself = key.starts_with("key::") || key.starts_with("ssh-");
    if is_the_key_itself || root.join(&key).exists() {
        return None;
    }
    Some(format!("the signing key {key} is missing"))
}

fn gpg_fault(root: &Path) -> Option<String> {
    let program = setting(root, "gpg.openpgp.program")
        .or_else(|| setting(root, "gpg.program"))
        .unwrap_or("gpg".into());
    let key = setting(root, "user.signingkey").or_else(|| setting(root, "user.email"))?;
    let listing = Command::new(&program)
        .args(["--batch", "--list-secret-keys", "--", &key])
        .current_dir(root)
        .stdin(Stdio::null())
        .output();
    match listing {
        Ok(listing) if listing.status.success() => None,
        Ok(_) => Some(format!("{program} has no signing key for {key}")),
        Err(_) => Some(format!("the signing program {program} is not installed")),
    }
}

pub fn stale_lock(root: &Path) -> Option<Diagnostic> {
    let lock = git::own_folder(root)?.join("index.lock");
    // An editor that looks at the repository takes the lock for a moment.
    for _ in 0..5 {
        if !lock.exists() {
            return None;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    let message = "git's index.lock is in the way, so every commit would fail";
    let help = format!("if no git command is running, delete {}", shown(&lock));
    let error = Diagnostic::error(Rule::GitLock, message);
    Some(error.in_file(&lock).help(help))
}

fn broken_hook(hook: &Path) -> Option<Diagnostic> {
    let text = files::lenient_text(hook);
    let mut words = text.lines().next()?.strip_prefix("#!")?.split_whitespace();
    let mut interpreter = words.next()?;
    if interpreter.ends_with("/env") {
        interpreter = words.find(|word| !word.starts_with('-') && !word.contains('='))?;
    }
    if which::which(interpreter).is_ok() {
        return None;
    }
    let message =
        format!("this hook needs {interpreter}, which is missing, so every commit would fail");
    let error = Diagnostic::error(Rule::GitHook, message);
    Some(error.at(hook, 1).help("install that, or remove the hook"))
}

fn setting(root: &Path, key: &str) -> Option<String> {
    let value = Git::at(root).text(&["config", "--path", key])?;
    (!value.is_empty()).then_some(value)
}
