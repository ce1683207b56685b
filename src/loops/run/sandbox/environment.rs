//! The variables that a confined command is not given, and those that it is given instead.

use super::Wishes;
use super::places::Places;
use crate::git::Git;
use crate::loops::agents::Agent;
use crate::loops::secrets::is_name_of_secret;
use std::path::Path;
use std::process::Command;

/// These hold no credential, and lead to one.
const WAYS_TO_LOG_IN: &str = "SSH_AUTH_SOCK SSH_AGENT_PID SSH_ASKPASS GIT_ASKPASS GPG_AGENT_INFO";
/// Nothing could be installed without these, whatever they hold. Git needs all of its own or none.
const ALWAYS_GIVEN: &str = "*_PROXY *_proxy GOPROXY *_INDEX_URL *_INDEX *_REGISTRY *_registry \
    GIT_CONFIG_*";
/// Git names this when it finds no helper for such an address, so it is the error message too.
const NO_PUSH: &str = "only-ralph-pushes://";

#[derive(Default)]
pub struct Environment {
    pub withheld: Vec<String>,
    added: Vec<(String, String)>,
    stops_signing: bool,
}

impl Environment {
    pub fn find(root: &Path, wishes: &Wishes, agents: &[Agent], places: &Places) -> Self {
        let mut given: Vec<&str> = ALWAYS_GIVEN.split_whitespace().collect();
        given.extend(wishes.pass_env.iter().map(String::as_str));
        for agent in agents {
            given.push(agent.key);
            given.extend(agent.variables.split_whitespace());
        }
        let mut environment = Self::default();
        for (name, value) in std::env::vars_os() {
            let name = name.to_string_lossy();
            if gives_access(&name, &value.to_string_lossy())
                && !given.iter().any(|pattern| matches(pattern, &name))
            {
                environment.withheld.push(name.into());
            }
        }
        environment.withheld.sort();

        // Some tools give up if these exist and cannot be read.
        for (file, name) in [("~/.netrc", "NETRC"), ("~/.npmrc", "NPM_CONFIG_USERCONFIG")] {
            let is_hidden = places
                .expand_all(file)
                .iter()
                .any(|path| !places.may_read(path));
            if is_hidden && std::env::var_os(name).is_none() {
                environment.added.push((name.into(), "/dev/null".into()));
            }
        }
        environment.configure_git(root, wishes, places);
        environment
    }

    /// A push fails whatever credentials it could find, but only to the project's own remotes, so
    /// that tests may push to repositories that they make.
    fn configure_git(&mut self, root: &Path, wishes: &Wishes, places: &Places) {
        let is_opened = |list: &str| {
            let mut opened = places.readable.iter().chain(&places.writable);
            let stores = places.expand_all(list);
            opened.any(|path| stores.iter().any(|store| path.starts_with(store)))
        };
        let mut settings = Vec::new();
        if !is_opened("~/.git-credentials") {
            settings.push(("credential.helper".to_owned(), String::new()));
        }
        let keys = r"^(remote\..*\.(url|pushurl)|commit\.gpgsign)$";
        let found =
            Git::at(root).paths(&["config", "-z", "--type=bool-or-str", "--get-regexp", keys]);
        let mut signs = false;
        for entry in found.unwrap_or_default() {
            let (key, value) = entry.split_once('\n').unwrap_or((&entry, "true"));
            if key.ends_with(".url") {
                settings.push((format!("url.{NO_PUSH}.pushInsteadOf"), value.into()));
            } else if key.ends_with(".pushurl") {
                // Git does not apply `pushInsteadOf` to these.
                settings.push((format!("url.{NO_PUSH}.insteadOf"), value.into()));
            } else {
                signs = value == "true";
            }
        }
        let has_agent = wishes
            .pass_env
            .iter()
            .any(|pattern| matches(pattern, "SSH_AUTH_SOCK"));
        self.stops_signing = signs && !has_agent && !is_opened("~/.gnupg ~/.ssh");
        if self.stops_signing {
            settings.push(("commit.gpgsign".into(), "false".into()));
        }

        let inherited = std::env::var("GIT_CONFIG_COUNT").unwrap_or_default();
        let mut count: usize = inherited.parse().unwrap_or(0);
        for (key, value) in settings {
            self.added.push((format!("GIT_CONFIG_KEY_{count}"), key));
            self.added
                .push((format!("GIT_CONFIG_VALUE_{count}"), value));
            count += 1;
        }
        self.added
            .push(("GIT_CONFIG_COUNT".into(), count.to_string()));
    }

    pub fn apply(&self, command: &mut Command) {
        for name in &self.withheld {
            command.env_remove(name);
        }
        command.envs(self.added.iter().cloned());
    }

    pub fn notes(&self) -> Vec<String> {
        let note = "the agent's commits are not signed, since the sandbox hides your key. To sign \
                    them, add \"~/.gnupg\" to `writable`, or your SSH key to `readable`";
        Vec::from_iter(self.stops_signing.then(|| note.into()))
    }
}

fn gives_access(name: &str, value: &str) -> bool {
    let is_way_in = WAYS_TO_LOG_IN.split(' ').any(|known| known == name);
    is_way_in || is_name_of_secret(name) || has_password_for_another_machine(value)
}

/// Tests often have the address of a database on this machine.
fn has_password_for_another_machine(value: &str) -> bool {
    let address = value
        .split_once("://")
        .and_then(|(_, rest)| rest.rsplit_once('@'));
    address.is_some_and(|(account, host)| {
        let host = host.split([':', '/']).next().unwrap_or_default();
        account.contains(':') && host != "localhost" && host != "127.0.0.1"
    })
}

/// A pattern may have one `*`.
fn matches(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => name
            .strip_prefix(start)
            .is_some_and(|rest| rest.ends_with(end)),
        None => pattern == name,
    }
}
