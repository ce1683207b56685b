//! Finds the commit at which HEAD left the branch that it is judged against.

use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::git::Git;
use crate::loops::run::remote;

pub struct Base {
    /// As the user would type it.
    pub name: String,
    pub commit: String,
}

impl Base {
    /// Without a name, it is the pull request's target or the default branch.
    pub fn find(git: &Git, name: Option<&str>, head: &str) -> Result<Self> {
        let name = match name {
            Some(name) => name.to_owned(),
            None => default_name(git)?,
        };
        // A runner's checkout has the other branches only as those of its remote.
        let spellings = [name.clone(), format!("origin/{name}")];
        let Some(tip) = spellings.iter().find_map(|spelling| git.resolve(spelling)) else {
            let message = format!("this clone has no branch or commit `{name}`");
            return Err(lacking(git, message, "correct the name, or fetch it"));
        };
        let Some(commit) = git.text(&["merge-base", &tip, head]) else {
            let message = format!("HEAD and `{name}` have no commit in common");
            let help = "name a commit that HEAD was built on";
            return Err(lacking(git, message, help));
        };
        Ok(Self { name, commit })
    }
}

fn default_name(git: &Git) -> Result<String> {
    if let Ok(target) = std::env::var("GITHUB_BASE_REF")
        && !target.is_empty()
    {
        return Ok(target);
    }
    let branch = git.text(&["branch", "--show-current"]).unwrap_or_default();
    if let Some(default) = remote::likely_default_ref(git, &branch) {
        return Ok(default.trim_start_matches("refs/remotes/").into());
    }
    // Against its own tip, a branch would pass whatever it had changed.
    if !remote::is_usual_default(&branch) {
        for name in remote::USUAL_DEFAULTS {
            if git.resolve(&format!("refs/heads/{name}")).is_some() {
                return Ok(name.into());
            }
        }
    }
    let message = "there is no default branch to judge this one against".into();
    let help = "name the commit that the work began at, as in `ralph verify HEAD~3`";
    Err(lacking(git, message, help))
}

fn lacking(git: &Git, message: String, help: &str) -> Diagnostic {
    let error = Diagnostic::error(Rule::UnknownBase, message);
    let is_shallow = git.text(&["rev-parse", "--is-shallow-repository"]);
    if is_shallow.as_deref() != Some("true") {
        return error.help(help);
    }
    error.detail("it is a shallow clone").help(
        "run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`; \
         in a workflow, give actions/checkout `fetch-depth: 0`",
    )
}
