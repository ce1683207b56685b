//! Finds what must not be pushed, in any commit that no remote has yet: secrets, huge files, and
//! work that the user had not committed.

use super::objection::{Kind, Objection, Owed, plain_fact};
use super::paths;
use super::users_work::UsersWork;
use crate::diagnostic::Result;
use crate::files;
use crate::git::{Git, Objects};
use crate::loops::secrets::{self, Secret};
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

const LARGEST: u64 = 50_000_000;

pub struct Search<'a> {
    pub git: &'a Git,
    pub top: &'a Path,
    pub head: &'a str,
    /// What this commit holds has been searched before.
    pub since: Option<&'a str>,
    /// The objects that a person has accepted.
    pub accepted: Vec<&'a String>,
    pub users_work: Option<&'a UsersWork<'a>>,
}

/// A file's content, or a commit with its message.
struct Object {
    id: String,
    size: u64,
    /// Empty for a commit.
    path: String,
}

impl Object {
    fn name(&self) -> String {
        if self.path.is_empty() {
            return format!("the message of commit {:.7}", self.id);
        }
        format!("the committed {}", self.path)
    }
}

impl Search<'_> {
    pub fn objections(&self) -> Result<Vec<Objection>> {
        let mut objects = self.new_objects()?;
        objects.retain(|object| !self.accepted.contains(&&object.id));
        let mut objections = Vec::new();
        let mut object_to = |kind, object: &Object, fact: Option<String>| {
            let paths = Vec::from_iter(Some(object.path.clone()).filter(|path| !path.is_empty()));
            let fact = fact.unwrap_or_else(|| plain_fact(kind, &paths));
            let owed = Owed::Removal([object.id.clone()].into());
            objections.push(Objection::new(kind, paths, owed, &fact));
        };
        for object in objects.extract_if(.., |object| object.size > LARGEST) {
            object_to(Kind::LargeFile, &object, None);
        }
        let mut store = Objects::new(self.top);
        let mut others = Vec::new();
        for object in &objects {
            let bytes = &store.read(Path::new(""), &object.id)?.unwrap_or_default();
            let is_users = |work: &UsersWork<'_>| work.is_in(&object.id, &object.path, bytes);
            if let Some(fact) = self.secret_in(object, bytes) {
                object_to(Kind::PrivateFile, object, Some(fact));
            } else if self.users_work.is_some_and(is_users) {
                object_to(Kind::UsersFile, object, None);
            } else {
                others.push(object);
            }
        }
        if let Some(work) = self.users_work {
            let committed = Vec::from_iter(others.iter().map(|one| (&*one.path, &*one.id)));
            for taking in work.ignored_text().find_in(&committed, &mut store)? {
                let (object, source) = (others[taking.index], taking.source);
                let fact = format!("{} has text from the user's {source}", object.name());
                object_to(Kind::UsersFile, object, Some(fact));
            }
        }
        Ok(objections)
    }

    fn new_objects(&self) -> Result<Vec<Object>> {
        let mut arguments = vec!["rev-list", "--objects", self.head, "--not", "--remotes"];
        arguments.extend(self.since);
        arguments.push("--");
        let listing = self.git.bytes(&arguments)?;
        let format = "--batch-check=%(objecttype) %(objectname) %(objectsize) %(rest)";
        let mut objects = Vec::new();
        for line in self.git.feed(&["cat-file", format], &listing)?.lines() {
            let mut fields = line.splitn(4, ' ');
            if let (Some("blob" | "commit"), Some(id), Some(size)) =
                (fields.next(), fields.next(), fields.next())
            {
                objects.push(Object {
                    id: id.into(),
                    size: size.parse().unwrap_or(0),
                    path: fields.next().unwrap_or_default().into(),
                });
            }
        }
        Ok(objects)
    }

    /// The sentence that objects to it. It never quotes the secret.
    fn secret_in(&self, object: &Object, bytes: &[u8]) -> Option<String> {
        let path = &object.path;
        let found = secrets::find(bytes);
        if let Some(Secret { what, .. }) = found.iter().find(|secret| !self.is_public(secret)) {
            if path.is_empty() {
                return Some(format!("{} holds {what}", object.name()));
            }
            return Some(format!("{path} holds {what}, and is in a commit"));
        }
        let is_suspect = !bytes.is_empty() && files::is_private(Path::new(path));
        (is_suspect && !is_harmless(path, bytes) && !self.was_there_before(path))
            .then(|| plain_fact(Kind::PrivateFile, std::slice::from_ref(path)))
    }

    /// The commits that the search starts from: what was pushed, or searched before.
    fn starting_points(&self) -> Vec<String> {
        let mut arguments = vec!["rev-list", "--boundary", self.head, "--not", "--remotes"];
        // With no remote, what was there before the agent came stands for what was pushed.
        if !has_remote(self.git) {
            arguments.extend(self.since);
        }
        let listing = self.git.text(&arguments).unwrap_or_default();
        let boundary = listing.lines().filter_map(|line| line.strip_prefix('-'));
        boundary.map(String::from).collect()
    }

    /// A test's own key, say, may have been in the repository all along.
    fn is_public(&self, secret: &Secret<'_>) -> bool {
        // A key's longest line is its own, where its first line is that of every key.
        let lines = secret.text.split(|&byte| byte == b'\n').rev();
        let line = lines.max_by_key(|line| line.len()).unwrap_or_default();
        let is_in = |place: &String| {
            let search = [
                "grep",
                "--quiet",
                "--text",
                "--fixed-strings",
                "-f",
                "-",
                place,
            ];
            self.git.feed(&search, line).is_ok()
        };
        self.accepted.iter().any(|id| is_in(id)) || self.starting_points().iter().any(is_in)
    }

    fn was_there_before(&self, path: &str) -> bool {
        let has_it = |commit: &String| self.git.file(commit, path).is_some();
        self.starting_points().iter().any(has_it)
    }
}

/// A file with the name of a secret may be a public certificate, or hold only a tool's options.
fn is_harmless(path: &str, bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    if text.contains("-----BEGIN ") {
        return !text.contains("PRIVATE KEY");
    }
    let sets_secret = |line: &str| {
        line.split_once('=').is_some_and(|(name, value)| {
            secrets::is_name_of_secret(name.trim()) && !value.contains('$')
        })
    };
    matches!(paths::name(path), ".npmrc" | ".envrc") && !text.lines().any(sets_secret)
}

pub fn has_remote(git: &Git) -> bool {
    git.text(&["remote"]).is_some_and(|names| !names.is_empty())
}

/// The commits that `tips` have, and that neither a remote nor `since` has.
pub fn unpushed_commits(git: &Git, tips: &[String], since: Option<&str>) -> BTreeSet<String> {
    let mut arguments = vec!["rev-list", "--ignore-missing"];
    arguments.extend(tips.iter().map(String::as_str));
    arguments.extend(["--not", "--remotes"]);
    arguments.extend(since);
    arguments.push("--");
    let listing = git.text(&arguments).unwrap_or_default();
    listing.lines().map(String::from).collect()
}

/// The ids of all objects that `head` has and no remote has.
pub fn unpushed(git: &Git, head: &str) -> Result<HashSet<String>> {
    let arguments = [
        "rev-list",
        "--objects",
        "--no-object-names",
        head,
        "--not",
        "--remotes",
        "--",
    ];
    let listing = git.bytes(&arguments)?;
    Ok(String::from_utf8_lossy(&listing)
        .lines()
        .map(String::from)
        .collect())
}
