//! Pushes the one commit that was judged, by its hash, to the run's own branch and no other.

use super::{Session, branch};
use crate::diagnostic::Result;
use crate::loops::judge::verdict::{Claim, Verdict};
use crate::loops::run::record::{Check, Event, Push};
use crate::loops::run::remote;

impl Session<'_> {
    /// `judged` is HEAD as the checks saw it. Returns the remote, if something went there now.
    pub(super) fn push(
        &mut self,
        judged: Option<&str>,
        verdict: &Verdict,
    ) -> Result<Option<String>> {
        let (Some(commit), Some(_)) = (judged, self.tree.git()) else {
            return Ok(None);
        };
        let mut push = Push {
            remote: self.upstream.remote.clone(),
            commit: verdict.hold.is_none().then(|| commit.into()),
            ..Push::default()
        };
        let mut sent = None;
        // An earlier run may have ended between its last commit and the push.
        let is_due = self.start.as_deref() != Some(commit) || verdict.claim == Claim::Verified;
        if self.upstream.commit.as_deref() == Some(commit) {
            push.pushed = true;
        } else if let Some(why) = &verdict.hold {
            push.why = Some(why.clone());
        } else if !is_due {
            push.why = Some("this run has committed nothing".into());
        } else {
            match self.send(commit)? {
                Ok(remote) => (push.pushed, sent) = (true, Some(remote)),
                Err(why) => push.why = Some(why),
            }
        }
        self.host.emit(Event::Push(push))?;
        Ok(sent)
    }

    /// The inner error says why it was not pushed.
    fn send(&mut self, commit: &str) -> Result<std::result::Result<String, String>> {
        let (remote, branch) = match self.destination() {
            Ok(destination) => destination,
            Err(why) => return Ok(Err(why)),
        };
        let result = self.run_push(&remote, &branch, commit);
        if !result.passed {
            let output = result.output.join("\n");
            let note = format!("the push to {remote} failed\n{output}");
            // Each iteration tries again, and the last cause stands in the report.
            if self.remarked.insert(format!("push to {remote}")) {
                self.host.note(note)?;
            }
            return Ok(Err(format!(
                "the push to {remote} failed: {}",
                cause(&result.output)
            )));
        }
        self.upstream.commit = Some(commit.into());
        self.track(&remote, &branch, commit);
        Ok(Ok(remote))
    }

    /// The agent can write the pre-push hook, and all that the hook runs. So in a sandbox the hook
    /// is run there first, with what git would give it, and the push itself skips it.
    fn run_push(&mut self, remote: &str, branch: &str, commit: &str) -> Check {
        let words = |words: &[&str]| Vec::from_iter(words.iter().map(|word| word.to_string()));
        let target = format!("refs/heads/{branch}");
        let refspec = format!("{commit}:{target}");
        let mut push = words(&["git", "push", "--no-follow-tags", "--", remote, &refspec]);
        let Some(git) = self.tree.git().filter(|_| self.host.is_confined()) else {
            return self.host.command(push, "pushing");
        };
        push.insert(2, "--no-verify".into());
        if let Some(hook) = git.path_for("hooks/pre-push")
            && which::which(&hook).is_ok()
        {
            let old = self
                .upstream
                .commit
                .clone()
                .unwrap_or("0".repeat(commit.len()));
            let input = format!("{commit} {commit} {target} {old}");
            let address = remote::push_address(git, remote);
            let fed = |program: &[&str]| {
                let feed = ["/bin/sh", "-c", r#"printf '%s\n' "$0" | "$@""#, &input];
                words(&[&feed[..], program, &[remote, &address]].concat())
            };
            let hook = fed(&[
                "/usr/bin/env",
                "GIT_LFS_SKIP_PUSH=1",
                &hook.to_string_lossy(),
            ]);
            let mut result = self.host.confined_command(hook, &self.tree.top, "pushing");
            // Git LFS uploads from that hook, for which it needs the user's credentials.
            if result.passed
                && git
                    .path_for("lfs/objects")
                    .is_some_and(|path| path.is_dir())
            {
                result = self
                    .host
                    .command(fed(&["git", "lfs", "pre-push"]), "pushing");
            }
            if !result.passed {
                return result;
            }
        }
        self.host.command(push, "pushing")
    }

    /// The remote and the branch, or why there are none.
    fn destination(&mut self) -> std::result::Result<(String, String), String> {
        if self.settings.push == Some(false) {
            return Err("pushing is turned off".into());
        }
        let branch = self.case.branch.clone().ok_or("HEAD is detached")?;
        let branch = self.upstream.name.clone().unwrap_or(branch);
        let remote = self.upstream.remote.clone().ok_or("there is no remote")?;
        if self.settings.push == Some(true) {
            return Ok((remote, branch));
        }
        if let (None, Some(git)) = (&self.upstream.default, self.tree.git())
            && !remote::is_usual_default(&branch)
        {
            let is_interrupted = || self.interrupts.have_arrived();
            let answer = branch::network(git, self.settings, &is_interrupted)
                .default_branch(&remote::push_address(git, &remote));
            self.upstream.default = Some(answer.map_err(|why| {
                format!(
                    "the push to {remote} failed, since it did not say which is its default \
                     branch ({why}); RALPH_PUSH=1 pushes all the same"
                )
            })?);
        }
        if remote::is_usual_default(&branch) || self.upstream.default.as_ref() == Some(&branch) {
            return Err(format!(
                "`{branch}` is the default branch; RALPH_PUSH=1 pushes it"
            ));
        }
        Ok((remote, branch))
    }

    /// Does what `git push -u` would, but leaves an upstream that the user has set.
    fn track(&self, remote: &str, branch: &str, commit: &str) {
        let Some(git) = self.tree.git() else {
            return;
        };
        // A clone of one branch does not follow others by itself.
        git.succeeds(&["update-ref", &remote::tracking_ref(remote, branch), commit]);
        let local = self.case.branch.as_deref().unwrap_or(branch);
        let key = |name: &str| format!("branch.{local}.{name}");
        if git.text(&["config", &key("remote")]).is_none() {
            git.succeeds(&["config", &key("remote"), remote]);
            git.succeeds(&["config", &key("merge"), &format!("refs/heads/{branch}")]);
        }
    }
}

/// The line of git's output that says most.
fn cause(output: &[String]) -> &str {
    let signs = ["timed out", "rejected]", "fatal:", "error:"];
    let with = |sign: &&str| output.iter().find(|line| line.contains(sign));
    let line = signs.iter().find_map(with).or(output.last());
    line.map_or("it gave no reason", |line| line.trim())
}
