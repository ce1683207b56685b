//! Puts the working tree on the branch that the run is for, level with the remote.

use crate::diagnostic::{Diagnostic, Result, Rule, shown, some_of, suggestion};
use crate::git::{Git, remotes};
use crate::loops::agents::stream::clean;
use crate::loops::judge::tree::Tree;
use crate::loops::project::Story;
use crate::loops::project::archive;
use crate::loops::project::prd::Prd;
use crate::loops::run::remote::{self, Network};
use crate::loops::run::settings::Settings;
use std::time::Duration;

/// For each question to a remote before the run starts.
const PATIENCE: Duration = Duration::from_secs(60);

/// What the run has learned of the remotes.
#[derive(Default)]
pub struct Upstream {
    /// Where the branch is pushed.
    pub remote: Option<String>,
    /// The branch's name there.
    pub name: Option<String>,
    /// That remote's default branch, if it has said.
    pub default: Option<String>,
    /// The remote's commit of our branch.
    pub commit: Option<String>,
    /// The ref of the default branch that our branch takes work from.
    pub default_ref: Option<String>,
}

pub fn network<'a>(
    git: &'a Git,
    settings: &Settings,
    is_interrupted: &'a dyn Fn() -> bool,
) -> Network<'a> {
    Network {
        git,
        patience: settings.timeout.unwrap_or(PATIENCE).min(PATIENCE),
        is_interrupted,
    }
}

/// Adds to `notes` what the user should know.
pub fn prepare(
    settings: &Settings,
    tree: &Tree,
    is_interrupted: &dyn Fn() -> bool,
    notes: &mut Vec<String>,
) -> Result<Upstream> {
    let mut upstream = Upstream::default();
    let prd = settings.prd()?;
    if let Some(git) = tree.git() {
        let network = network(git, settings, is_interrupted);
        upstream = switch_and_fetch(settings, tree, &network, prd.as_ref(), notes)?;
    }
    // The branch may hold another state of the PRD.
    if let Some(prd) = settings.prd()? {
        require_workable(settings, &prd)?;
        if let Some(folder) = archive::if_branch_changed(&settings.project.root, &prd)? {
            notes.push(format!("archived the previous PRD in {}", shown(&folder)));
        }
    }
    Ok(upstream)
}

pub fn require_workable(settings: &Settings, prd: &Prd) -> Result<()> {
    let ids: Vec<&str> = prd.stories.iter().map(|story| &*story.id).collect();
    if let Some(id) = settings.story.as_deref()
        && !ids.contains(&id)
    {
        let error = Diagnostic::error(Rule::Usage, format!("this PRD has no story `{id}`"));
        return Err(error
            .in_file(&prd.path)
            .help(suggestion(id, &ids, "its stories")));
    }
    if let Some(story) = prd.open().next()
        && prd.ready().is_empty()
    {
        let message = "every open story waits for another open story";
        return Err(Diagnostic::error(Rule::DependencyCycle, message)
            .at(&prd.path, story.line)
            .help("`ralph doctor` names the cycle; remove one of its dependencies"));
    }
    Ok(())
}

fn switch_and_fetch(
    settings: &Settings,
    tree: &Tree,
    network: &Network<'_>,
    prd: Option<&Prd>,
    notes: &mut Vec<String>,
) -> Result<Upstream> {
    let git = network.git;
    let checked_out = git.text(&["branch", "--show-current"]);
    let current = checked_out
        .filter(|name| !name.is_empty())
        .or_else(|| tree.branch_being_rebased());
    let wanted = prd.and_then(|prd| prd.branch.clone());
    let Some(branch) = wanted.or(current.clone()) else {
        return Ok(Upstream::default());
    };
    let upstream = ask_remotes(network, &branch);
    let is_default =
        remote::is_usual_default(&branch) || upstream.default.as_ref() == Some(&branch);
    if settings.scope.is_some() && is_default {
        let message = format!("plan-work is for a work branch, and this is `{branch}`");
        return Err(Diagnostic::error(Rule::Usage, message)
            .help("make one with `git switch -c ralph/NAME`"));
    }
    if let Some(prd) = prd
        && current.as_ref() != Some(&branch)
    {
        let local = git.resolve(&format!("refs/heads/{branch}"));
        if let Some(commit) = local.as_ref().or(upstream.commit.as_ref()) {
            require_same_prd(git, &tree.relative(&prd.path), prd, &branch, commit)?;
        }
        switch(git, &branch, local.is_some(), upstream.commit.as_deref())?;
    }
    // The default branch is the user's to pull, unless the run is to push it.
    if let (Some(remote), Some(commit)) = (&upstream.remote, &upstream.commit)
        && (!is_default || settings.push == Some(true))
        && tree.unfinished_operation().is_none()
    {
        let name = upstream.name.as_ref().unwrap_or(&branch);
        notes.extend(catch_up(git, &format!("{remote}/{name}"), commit));
    }
    Ok(upstream)
}

fn ask_remotes(network: &Network<'_>, branch: &str) -> Upstream {
    let git = network.git;
    let Some(remote) = remotes::for_pushing(git, branch) else {
        return Upstream::default();
    };
    let address = remote::push_address(git, &remote);
    let name = remote::name_on(git, &remote, branch);
    let default = network.default_branch(&address).ok();
    let mut upstream = Upstream {
        default_ref: remote::likely_default_ref(git, branch),
        ..Upstream::default()
    };
    if default.is_some() {
        upstream.commit = network.fetch(&address, &remote, &name);
    }
    // In a fork, work comes from one remote and goes to another.
    let source = remotes::for_merging(git, branch).unwrap_or(remote.clone());
    let its_default = if source == address {
        default.clone()
    } else {
        network.default_branch(&source).ok()
    };
    if let Some(name) = its_default {
        network.fetch(&source, &source, &name);
        upstream.default_ref = Some(remote::tracking_ref(&source, &name));
    }
    upstream.remote = Some(remote);
    upstream.name = Some(name);
    upstream.default = default;
    upstream
}

/// Switching would put that branch's PRD in the place of the one that the user means.
fn require_same_prd(git: &Git, path: &str, prd: &Prd, branch: &str, commit: &str) -> Result<()> {
    let text_in = |commit: &str| git.text(&["cat-file", "blob", &format!("{commit}:{path}")]);
    let (Some(ours), Some(theirs)) = (text_in("HEAD"), text_in(commit)) else {
        return Ok(());
    };
    // If the branch grew out of this very PRD, its own is the later state.
    let fork = git.text(&["merge-base", "HEAD", commit]);
    if fork.and_then(|fork| text_in(&fork)).as_ref() == Some(&ours) {
        return Ok(());
    }
    let stories_in = |text: &str| Prd::parse(text, &prd.path).map(|prd| prd.stories);
    let ours = stories_in(&ours).unwrap_or_default();
    let theirs = stories_in(&theirs).unwrap_or_default();
    let is_there = |story: &Story| {
        let is_kept = |text: &String| theirs.iter().any(|other| other.wording.contains(text));
        let has_name = theirs.iter().any(|other| other.name.starts_with(&story.id));
        let is_renamed = theirs
            .iter()
            .any(|other| other.id == story.id && other.name != story.name);
        has_name && !is_renamed && story.wording.iter().all(is_kept)
    };
    if ours.iter().all(|story| story.is_ticked || is_there(story)) {
        return Ok(());
    }
    let names = |stories: &[Story]| {
        let names: Vec<String> = stories.iter().map(|story| story.name.clone()).collect();
        some_of(&names)
    };
    let branch = clean(branch);
    let message = format!("the branch `{branch}` exists, and holds another PRD");
    Err(Diagnostic::error(Rule::Conflict, message)
        .in_file(&prd.path)
        .detail(format!("this PRD has {}", names(&ours)))
        .detail(format!("{branch}:{path} has {}", names(&theirs)))
        .help("give this PRD a new `branchName`, or switch to that branch and merge it in"))
}

/// Git refuses if that would lose an uncommitted change, or an ignored file.
fn switch(git: &Git, branch: &str, exists: bool, on_remote: Option<&str>) -> Result<()> {
    let switch = |rest: &[&str]| git.bytes(&[&["switch", "--no-overwrite-ignore"], rest].concat());
    let switched = match on_remote {
        _ if exists => switch(&["--", branch]),
        Some(commit) => switch(&["-c", branch, commit]),
        // Git itself knows the branches of a remote that cannot be reached now.
        None => switch(&["--", branch]).or_else(|_| switch(&["-c", branch])),
    };
    match switched {
        Ok(_) => Ok(()),
        Err(error) => Err(Diagnostic {
            message: format!("cannot switch to the PRD's branch `{}`", clean(branch)),
            ..error.help("commit or stash your changes, or correct `branchName`")
        }),
    }
}

/// Goes on from the remote's commit, if that loses nothing. Returns a note.
fn catch_up(git: &Git, name: &str, theirs: &str) -> Option<String> {
    if git.is_ancestor(theirs, "HEAD") {
        return None;
    }
    if !git.is_ancestor("HEAD", theirs) {
        return Some(format!(
            "this branch and {name} have diverged, so pushes will fail until you merge or rebase"
        ));
    }
    let arguments = [
        "merge",
        "--ff-only",
        "--no-autostash",
        "--no-overwrite-ignore",
        theirs,
    ];
    Some(if git.succeeds(&arguments) {
        format!("{name} had new commits, and the run goes on from there")
    } else {
        format!("{name} has new commits that clash with uncommitted files, so pushes will fail")
    })
}
