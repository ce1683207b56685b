//! Which paths a confined command may write, and which it may not read.

use super::Wishes;
use crate::files;
use crate::git::{self, Git};
use crate::loops::agents::Agent;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const TEMPORARY: &str = "$TMPDIR /tmp /var/tmp /private/var/folders $XDG_RUNTIME_DIR";

/// Each program with the places where it keeps what it downloads or builds. A confined tool cannot
/// make a folder in the home folder, so those that end in `/` are made for it, if it is installed.
const CACHES: [(&str, &str); 17] = [
    (
        "sh",
        "$XDG_CACHE_HOME/ ~/Library/Caches ~/.ccache $CCACHE_DIR $SCCACHE_DIR ~/.pki",
    ),
    (
        "npm",
        "~/.npm/ $npm_config_cache/ $NPM_CONFIG_CACHE/ $PLAYWRIGHT_BROWSERS_PATH",
    ),
    (
        "pnpm",
        "$XDG_DATA_HOME/pnpm/ $XDG_STATE_HOME/pnpm/ ~/Library/pnpm ~/.pnpm-store $PNPM_HOME",
    ),
    ("yarn", "~/.yarn/berry/ $YARN_CACHE_FOLDER/"),
    ("bun", "~/.bun/install/cache/"),
    (
        "cargo",
        "$CARGO_HOME/registry/ $CARGO_HOME/git/ $CARGO_HOME/.package-cache
         $CARGO_HOME/.package-cache-mutate $CARGO_TARGET_DIR/ $RUSTUP_HOME",
    ),
    (
        "go",
        "$GOPATH/pkg/ $GOMODCACHE/ $GOCACHE/ $XDG_CONFIG_HOME/go/telemetry",
    ),
    (
        "python3",
        "$VIRTUAL_ENV $PIP_CACHE_DIR/ $XDG_DATA_HOME/virtualenv",
    ),
    (
        "uv",
        "$XDG_DATA_HOME/uv/python/ $XDG_DATA_HOME/uv/tools/ $UV_CACHE_DIR/",
    ),
    ("pipenv", "$XDG_DATA_HOME/virtualenvs/"),
    (
        "java",
        "~/.m2/repository/ ~/.m2/wrapper/ $GRADLE_USER_HOME/ ~/.ivy2 ~/.sbt ~/.konan",
    ),
    (
        "bundle",
        "~/.bundle/cache/ $XDG_DATA_HOME/gem/ruby/ ~/.gem/ruby ~/.gem/specs $GEM_HOME",
    ),
    ("dotnet", "~/.dotnet/ ~/.nuget/ $XDG_DATA_HOME/NuGet/"),
    ("composer", "~/.composer/cache"),
    ("mix", "~/.hex/ ~/.mix/"),
    ("dart", "~/.pub-cache/ ~/.dart-tool/ ~/.dartServer/"),
    (
        "swift",
        "~/.swiftpm/ ~/Library/org.swift.swiftpm ~/Library/Developer/Xcode/DerivedData",
    ),
];

const CREDENTIALS: &str = "~/.ssh ~/.gnupg ~/.netrc ~/.git-credentials ~/.password-store
    $XDG_CONFIG_HOME/git/credentials $XDG_CONFIG_HOME/gh $XDG_CONFIG_HOME/glab-cli
    $XDG_CONFIG_HOME/hub ~/.aws ~/.azure $XDG_CONFIG_HOME/gcloud ~/.kube ~/.oci ~/.fly ~/.s3cfg
    ~/.docker/config.json $XDG_CONFIG_HOME/containers/auth.json $XDG_CONFIG_HOME/doctl
    $XDG_CONFIG_HOME/rclone $XDG_CONFIG_HOME/sops $XDG_CONFIG_HOME/op ~/.vault-token
    ~/.terraform.d/credentials.tfrc.json ~/.pulumi/credentials.json ~/.pgpass ~/.my.cnf ~/.pypirc
    $CARGO_HOME/credentials.toml $CARGO_HOME/credentials ~/.gem/credentials ~/.env
    $XDG_DATA_HOME/gem/credentials $XDG_DATA_HOME/keyrings $XDG_DATA_HOME/kwalletd
    ~/.bash_history ~/.zsh_history ~/.mozilla $XDG_CONFIG_HOME/google-chrome
    $XDG_CONFIG_HOME/chromium";

/// What tools assume when a variable is not set.
const DEFAULTS: [(&str, &str); 11] = [
    ("XDG_CACHE_HOME", ".cache"),
    ("XDG_CONFIG_HOME", ".config"),
    ("XDG_DATA_HOME", ".local/share"),
    ("XDG_STATE_HOME", ".local/state"),
    ("CARGO_HOME", ".cargo"),
    ("RUSTUP_HOME", ".rustup"),
    ("GOPATH", "go"),
    ("GRADLE_USER_HOME", ".gradle"),
    ("CLAUDE_CONFIG_DIR", ".claude"),
    ("CODEX_HOME", ".codex"),
    ("COPILOT_HOME", ".copilot"),
];

/// Every path is absolute, with its links resolved, and need not exist.
#[derive(Default)]
pub struct Places {
    /// All below these can be read too, since Landlock cannot take back what it has allowed.
    pub writable: BTreeSet<PathBuf>,
    /// These are writable too, but for a home folder that lies inside one.
    pub temporary: BTreeSet<PathBuf>,
    pub hidden: BTreeSet<PathBuf>,
    /// Exceptions that lie inside hidden folders.
    pub readable: BTreeSet<PathBuf>,
    pub home: Option<PathBuf>,
    pub git_folder_or_root: PathBuf,
    to_make: Vec<PathBuf>,
    /// What `writable` names in the user's settings.
    wished: Vec<PathBuf>,
    /// Credentials that cannot be hidden, though the user did not ask for them.
    exposed: Vec<PathBuf>,
}

impl Places {
    pub fn find(root: &Path, config_root: &Path, wishes: &Wishes, agents: &[Agent]) -> Self {
        let mut places = Self {
            home: std::env::home_dir().map(|home| files::resolved(&home)),
            ..Self::default()
        };
        places.add_project(root);
        places.temporary = places.expand_all(TEMPORARY).into_iter().collect();
        for (program, list) in CACHES {
            places.add_writable(list, || program == "sh" || which::which(program).is_ok());
        }
        for agent in agents {
            places.add_writable(agent.folders, || agent.require_installed().is_ok());
        }

        let wished = |list: &[String]| -> Vec<PathBuf> {
            let expanded = list.iter().filter_map(|path| places.expand(path));
            expanded
                .map(|path| files::resolved(&config_root.join(path)))
                .collect()
        };
        let (writable, readable) = (wished(&wishes.writable), wished(&wishes.readable));
        places.wished = writable;
        for secret in places.credentials(agents) {
            let mut wished = places.wished.iter().chain(&readable);
            if !secret.exists() || wished.any(|open| secret.starts_with(open)) {
                continue;
            }
            if places.may_write(&secret) {
                places.exposed.push(secret);
            } else {
                places.hidden.insert(secret);
            }
        }
        places.writable.extend(places.wished.clone());
        places.readable.extend(readable);
        places
    }

    /// The whole repository, since a commit may touch any of it, and git's own folders.
    fn add_project(&mut self, root: &Path) {
        let top = git::root(root).unwrap_or_else(|| files::resolved(root));
        self.git_folder_or_root = top.clone();
        if top.join(".git").is_dir() {
            self.git_folder_or_root = files::resolved(&top.join(".git"));
        } else if top.join(".git").exists() {
            let folders = ["rev-parse", "--git-dir", "--git-common-dir"];
            for folder in Git::at(&top).text(&folders).unwrap_or_default().lines() {
                self.git_folder_or_root = files::resolved(&top.join(folder));
                self.writable.insert(self.git_folder_or_root.clone());
            }
        }
        self.writable.extend([top, self.git_folder_or_root.clone()]);
    }

    fn add_writable(&mut self, list: &str, is_installed: impl Fn() -> bool) {
        for entry in list.split_whitespace() {
            for path in self.expand_all(entry) {
                if path.exists() {
                    self.writable.insert(path);
                } else if entry.ends_with('/') && is_installed() {
                    self.to_make.push(path.clone());
                    self.writable.insert(path);
                }
            }
        }
    }

    fn credentials(&self, agents: &[Agent]) -> Vec<PathBuf> {
        let mut credentials = self.expand_all(CREDENTIALS);
        for other in Agent::all() {
            if agents.iter().all(|agent| agent.name != other.name) {
                credentials.extend(self.expand_all(other.login_files));
            }
        }
        // Without a token, it only says where packages come from, which an install has to know.
        for npmrc in self.expand_all("~/.npmrc") {
            let text = files::lenient_text(&npmrc);
            if text.contains("_auth") || text.contains("_password") {
                credentials.push(npmrc);
            }
        }
        credentials
    }

    pub fn expand_all(&self, list: &str) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for path in list
            .split_whitespace()
            .filter_map(|entry| self.expand(entry))
        {
            if path.is_absolute() {
                paths.push(files::resolved(&path));
            }
        }
        paths
    }

    /// A path may start with `~` or with a variable. `None` if that has no value.
    pub fn expand(&self, entry: &str) -> Option<PathBuf> {
        let (first, rest) = entry.split_once('/').unwrap_or((entry, ""));
        if first == "~" {
            return Some(self.home.as_ref()?.join(rest));
        }
        let Some(name) = first.strip_prefix('$') else {
            return Some(entry.into());
        };
        if let Some(value) = std::env::var_os(name).filter(|value| !value.is_empty()) {
            return Some(std::env::split_paths(&value).next()?.join(rest));
        }
        let (_, default) = DEFAULTS.iter().find(|(known, _)| *known == name)?;
        Some(self.home.as_ref()?.join(default).join(rest))
    }

    pub fn make_missing(&self) {
        for folder in &self.to_make {
            // The tool could not have made it either.
            let _ = fs::create_dir_all(folder);
        }
    }

    /// The home folder, if it lies strictly inside `folder`.
    pub fn home_inside(&self, folder: &Path) -> Option<&PathBuf> {
        self.home
            .as_ref()
            .filter(|home| home.starts_with(folder) && *home != folder)
    }

    pub fn is_temporary_folder_split(&self) -> bool {
        self.home_inside(&files::resolved(&std::env::temp_dir()))
            .is_some()
    }

    pub fn may_write(&self, path: &Path) -> bool {
        let is_temporary = |folder: &PathBuf| {
            let home = self.home_inside(folder);
            path.starts_with(folder) && !home.is_some_and(|home| path.starts_with(home))
        };
        self.writable.iter().any(|folder| path.starts_with(folder))
            || self.temporary.iter().any(is_temporary)
    }

    pub fn may_read(&self, path: &Path) -> bool {
        let is_under =
            |folders: &BTreeSet<PathBuf>| folders.iter().any(|one| path.starts_with(one));
        !is_under(&self.hidden) || is_under(&self.readable) || is_under(&self.writable)
    }

    /// A folder in which a confined command must not be able to write.
    pub fn closed_folder(&self) -> Option<&Path> {
        self.home.as_deref().filter(|home| !self.may_write(home))
    }

    /// Without those that lie inside others.
    pub fn to_show_as_writable(&self) -> Vec<&PathBuf> {
        let mut shown: Vec<&PathBuf> = Vec::new();
        for path in &self.writable {
            if !shown.iter().any(|folder| path.starts_with(folder)) {
                shown.push(path);
            }
        }
        shown.extend(self.temporary.iter().filter(|folder| folder.exists()));
        shown
    }

    /// As it would be written in `ralph.toml`.
    pub fn show(&self, path: &Path) -> String {
        match self
            .home
            .as_ref()
            .and_then(|home| path.strip_prefix(home).ok())
        {
            Some(inside) => format!("~/{}", inside.display()),
            None => path.display().to_string(),
        }
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for path in self.wished.iter().filter(|path| !path.exists()) {
            let path = self.show(path);
            notes.push(format!(
                "`writable` names {path}, which has no effect until you create it"
            ));
        }
        if !self.exposed.is_empty() {
            let paths: Vec<String> = self.exposed.iter().map(|path| self.show(path)).collect();
            notes.push(format!(
                "the sandbox cannot hide what lies in a folder that the agent may write: {}",
                paths.join(", ")
            ));
        }
        notes
    }
}
