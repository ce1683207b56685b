//! The one way that this program runs git.
//!
//! Git keeps the user's hooks, credentials and rules of what to ignore. It does not keep their
//! settings for how output looks, since we read that output.

mod objects;
pub mod remotes;

pub use objects::{Content, Objects, Version, path_of};

use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files;
use std::ffi::OsStr;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

/// What a git hook inherits, and what would point git at some other repository or index.
const INHERITED: [&str; 7] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_NAMESPACE",
];

/// Variables that change how git reads a path or prints a diff, whatever its flags say.
const RESHAPING: [&str; 5] = [
    "GIT_DIFF_OPTS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_LITERAL_PATHSPECS",
];

/// Settings that reach the output of most commands, and that have no flag.
const PLAIN_SETTINGS: [&str; 4] = [
    "core.quotePath=false",
    "diff.suppressBlankEmpty=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.follow=false",
];

/// A flag beats every setting, so these give a diff the same form for all users. A caller's own
/// flags come after them, and win.
const PLAIN_DIFF: [&str; 9] = [
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-relative",
    "--no-renames",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    "--submodule=short",
    "--ignore-submodules=none",
];
const PLAIN_LOG: [&str; 4] = [
    "--no-show-signature",
    "--no-decorate",
    "--no-notes",
    "--root",
];
const PLAIN_GREP: [&str; 3] = ["--no-color", "--no-column", "--no-line-number"];

/// The top of the working tree that `path` is in, or will be in once it exists. Canonical.
pub fn root(path: &Path) -> Option<PathBuf> {
    let real = files::resolved(path);
    // In a worktree or a submodule, `.git` is a file.
    let top = real.ancestors().find(|above| above.join(".git").exists())?;
    Some(top.into())
}

/// The git folder of the working tree that `path` is in.
pub fn own_folder(path: &Path) -> Option<PathBuf> {
    let top = root(path)?;
    // In a worktree or a submodule, `.git` is a file that names the folder.
    let pointer = std::fs::read_to_string(top.join(".git")).unwrap_or_default();
    let folder = pointer.strip_prefix("gitdir: ").unwrap_or(".git");
    Some(top.join(folder.trim_end()))
}

/// The one form of `git status` that the judge reads.
pub const STATUS: [&str; 8] = [
    "status",
    "--porcelain=v2",
    "--branch",
    "--no-ahead-behind",
    "--no-renames",
    "--ignore-submodules=none",
    "-uall",
    "-z",
];

#[derive(Clone)]
pub struct Git {
    folder: PathBuf,
    index: Option<PathBuf>,
    lock: Option<Arc<File>>,
}

impl Git {
    pub fn at(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            index: None,
            lock: None,
        }
    }

    /// The same repository, with another file as its index.
    pub fn with_index(&self, index: &Path) -> Self {
        Self {
            index: Some(index.into()),
            ..self.clone()
        }
    }

    /// Each command gets this locked file as its input, so that it stays locked until they have
    /// ended, even if we are killed.
    pub fn holding(mut self, lock: &Arc<File>) -> Self {
        self.lock = Some(Arc::clone(lock));
        self
    }

    /// The id that a first commit is compared with. It writes nothing to the repository.
    pub fn empty_tree(&self) -> Result<String> {
        self.feed(&["hash-object", "-t", "tree", "--stdin"], b"")
    }

    /// Any program, set up so that a git which it starts sees this repository.
    pub fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        for name in INHERITED {
            command.env_remove(name);
        }
        if let Some(index) = &self.index {
            command.env("GIT_INDEX_FILE", index);
        }
        // With no optional locks, being killed cannot leave an index.lock.
        command.env("GIT_OPTIONAL_LOCKS", "0");
        command.env("GIT_TERMINAL_PROMPT", "0");
        // In a group of its own, Ctrl-C spares it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let lock = self.lock.as_ref().and_then(|file| file.try_clone().ok());
        command.stdin(lock.map_or(Stdio::null(), Stdio::from));
        command.current_dir(&self.folder);
        command
    }

    /// `arguments` starts with git's subcommand, or with a setting given by `-c`.
    pub fn command(&self, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut command = self.program("git");
        for name in RESHAPING {
            command.env_remove(name);
        }
        // A replaced object is not what a push sends.
        command.arg("--no-replace-objects");
        for setting in PLAIN_SETTINGS {
            command.args(["-c", setting]);
        }
        let (subcommand, rest) = arguments.split_at(subcommand_position(arguments) + 1);
        command.args(subcommand);
        match subcommand_of(arguments).as_str() {
            "diff" => command.args(PLAIN_DIFF),
            "log" | "show" => command.args(PLAIN_DIFF).args(PLAIN_LOG),
            "grep" => command.args(PLAIN_GREP),
            _ => &mut command,
        };
        command.args(rest);
        command
    }

    /// The error's detail is git's own complaint.
    pub fn bytes(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        run(self.command(arguments), &subcommand_of(arguments), None)
    }

    /// `None` if git refuses.
    pub fn text(&self, arguments: &[impl AsRef<OsStr>]) -> Option<String> {
        self.bytes(arguments).ok().map(|bytes| text_of(&bytes))
    }

    pub fn succeeds(&self, arguments: &[&str]) -> bool {
        self.bytes(arguments).is_ok()
    }

    /// For a command that is given `-z`.
    pub fn paths(&self, arguments: &[&str]) -> Result<Vec<String>> {
        let listing = self.bytes(arguments)?;
        let listing = String::from_utf8_lossy(&listing);
        Ok(listing.split_terminator('\0').map(String::from).collect())
    }

    /// `None` if the commit lacks the file. To read many files, use `Objects`.
    pub fn file(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        self.bytes(&["cat-file", "blob", &format!("{commit}:{path}")])
            .ok()
    }

    pub fn feed(&self, arguments: &[&str], input: &[u8]) -> Result<String> {
        let output = run(
            self.command(arguments),
            &subcommand_of(arguments),
            Some(input),
        )?;
        Ok(text_of(&output))
    }

    /// Makes a commit that is on no branch. It needs neither the user's identity nor their key.
    pub fn commit(&self, tree: &str, parents: &[&str], message: &str) -> Result<String> {
        let mut command = self.command(&["commit-tree", "--no-gpg-sign", "-m", message, tree]);
        for parent in parents {
            command.args(["-p", parent]);
        }
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "ralph");
            command.env(format!("GIT_{role}_EMAIL"), "ralph@localhost");
        }
        Ok(text_of(&run(command, "commit-tree", None)?))
    }

    /// The full hash of the commit that `name` stands for.
    pub fn resolve(&self, name: &str) -> Option<String> {
        let commit = format!("{name}^{{commit}}");
        self.text(&["rev-parse", "-q", "--verify", "--end-of-options", &commit])
    }

    /// Where git keeps a file of its own, such as `hooks/pre-push`, given the user's settings.
    pub fn path_for(&self, name: &str) -> Option<PathBuf> {
        let path = self.text(&["rev-parse", "--git-path", name])?;
        Some(self.folder.join(path))
    }

    pub fn is_ancestor(&self, old: &str, new: &str) -> bool {
        self.succeeds(&["merge-base", "--is-ancestor", old, new])
    }
}

fn subcommand_position(arguments: &[impl AsRef<OsStr>]) -> usize {
    let mut position = 0;
    while arguments[position].as_ref() == "-c" {
        position += 2;
    }
    position
}

fn subcommand_of(arguments: &[impl AsRef<OsStr>]) -> String {
    let subcommand = arguments[subcommand_position(arguments)].as_ref();
    subcommand.to_string_lossy().into_owned()
}

fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end().into()
}

pub fn failed(name: &str, why: &str) -> Diagnostic {
    Diagnostic::error(Rule::Git, format!("`git {name}` failed"))
        .detail(why.trim())
        .help("see that `git status` works in this folder")
}

fn run(mut command: Command, name: &str, input: Option<&[u8]>) -> Result<Vec<u8>> {
    let io_failed = |error: std::io::Error| failed(name, &error.to_string());
    if input.is_some() {
        command.stdin(Stdio::piped());
    }
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(io_failed)?;
    let pipe = child.stdin.take();
    let output = std::thread::scope(|scope| {
        if let (Some(mut pipe), Some(input)) = (pipe, input) {
            // Git may answer before it has read everything, and both pipes would fill.
            scope.spawn(move || pipe.write_all(input));
        }
        child.wait_with_output().map_err(io_failed)
    })?;
    if !output.status.success() {
        return Err(failed(name, &String::from_utf8_lossy(&output.stderr)));
    }
    Ok(output.stdout)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn no_setting_changes_what_we_read() {
        let folder = tempfile::tempdir().unwrap();
        let git = Git::at(folder.path());
        git.bytes(&["init", "-q"]).unwrap();
        let commit_with = |text: &str, parents: &[&str]| {
            fs::write(folder.path().join("café.txt"), text).unwrap();
            git.bytes(&["add", "-A"]).unwrap();
            let tree = git.text(&["write-tree"]).unwrap();
            git.commit(&tree, parents, "Señal").unwrap()
        };
        let old = commit_with("one\n\ntwo\n", &[]);
        let new = commit_with("one\n\nthree\n", &[&old]);
        let answers = || {
            [
                git.text(&["diff", &old, &new]),
                git.text(&["log", "--format=%H %s", "--patch", &new]),
                git.text(&["grep", "three", &new]),
            ]
        };
        let plain = answers();
        assert!(plain[0].as_ref().unwrap().contains("+++ b/café.txt"));

        for (key, value) in [
            ("color.ui", "always"),
            ("color.diff", "always"),
            ("color.grep", "always"),
            ("diff.noprefix", "true"),
            ("diff.external", "false"),
            ("diff.suppressBlankEmpty", "true"),
            ("grep.lineNumber", "true"),
            ("log.showRoot", "false"),
            ("i18n.logOutputEncoding", "ISO-8859-1"),
        ] {
            git.bytes(&["config", key, value]).unwrap();
        }
        assert_eq!(answers(), plain);
    }
}
