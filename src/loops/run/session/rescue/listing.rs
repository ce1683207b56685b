//! Finds the files that git could not give back: uncommitted and ignored ones, in submodules and
//! in other repositories that lie in the project too.

use crate::diagnostic::Result;
use crate::git::path_of;
use crate::loops::judge::paths;
use crate::loops::judge::tree::Tree;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Folders of dependencies and build output, which a command makes again.
const MADE_BY_TOOLS: &str = ".ralph node_modules .yarn .pnpm-store .bundle .pixi .tox .nox \
    __pycache__ .next .nuxt .svelte-kit .turbo .angular .gradle .dart_tool .zig-cache .terraform \
    .parcel-cache htmlcov";
/// People give these names to folders of their own too, so they count only beside a manifest.
const MADE_BY_BUILDS: &str = "target build _build dist obj vendor Pods";
const MANIFESTS: &str = "package.json Cargo.toml pyproject.toml setup.py go.mod pom.xml \
    build.gradle build.gradle.kts build.sbt Makefile CMakeLists.txt meson.build mix.exs \
    composer.json Gemfile Podfile pubspec.yaml obj/project.assets.json";
/// Any folder with one of these files is a cache or a Python environment.
const MARKERS: [&str; 3] = ["CACHEDIR.TAG", "pyvenv.cfg", "conda-meta"];

/// What counts as the loss of a file.
#[derive(Clone, PartialEq, Eq)]
pub enum Watch {
    /// It is deleted, or loses most of what the user wrote in it.
    Content,
    /// It is deleted. To change it is ordinary work.
    Presence,
    /// The repository in this folder, which could otherwise give it back, is deleted.
    Repository(PathBuf),
}

struct Listing<'a> {
    top: &'a Path,
    files: BTreeMap<PathBuf, Watch>,
}

/// The paths start at the top of the tree.
pub fn of(tree: &Tree) -> Result<BTreeMap<PathBuf, Watch>> {
    let mut listing = Listing {
        top: &tree.top,
        files: BTreeMap::new(),
    };
    match tree.git() {
        Some(_) => listing.add_repository(tree),
        None => listing.add_folder(&tree.top, &Watch::Presence),
    }?;
    Ok(listing.files)
}

impl Listing<'_> {
    fn add_repository(&mut self, tree: &Tree) -> Result<()> {
        let Some(git) = tree.git() else {
            return Ok(());
        };
        for path in tree.snapshot(&[])?.files.keys() {
            self.add_file(&tree.top.join(path), Watch::Content);
        }
        // These are the untracked files, ignored or not, with a whole folder as one entry.
        let others = git.bytes(&["ls-files", "-z", "--others", "--directory"])?;
        for entry in others
            .split(|&byte| byte == 0)
            .filter(|entry| !entry.is_empty())
        {
            let path = tree.top.join(path_of(entry));
            // Git lists the loop's record file by file, once `.ralph/base/` is tracked.
            if !path_of(entry).iter().any(|part| part == ".ralph") {
                self.add_folder(&path, &Watch::Content)?;
            }
        }
        if tree.top.join(".gitmodules").exists() {
            let paths = [
                "config",
                "-z",
                "-f",
                ".gitmodules",
                "--get-regexp",
                r"\.path$",
            ];
            for entry in git.paths(&paths).unwrap_or_default() {
                let (_, folder) = entry.split_once('\n').unwrap_or_default();
                self.add_inner_repository(&tree.top.join(folder))?;
            }
        }
        Ok(())
    }

    /// Returns whether `folder` is a repository that git can open.
    fn add_inner_repository(&mut self, folder: &Path) -> Result<bool> {
        let is_inside = folder != self.top && folder.starts_with(self.top);
        if !is_inside || folder.is_symlink() || !folder.join(".git").exists() {
            return Ok(false);
        }
        let Ok(inner) = Tree::open(folder) else {
            return Ok(false);
        };
        self.add_repository(&inner)?;
        Ok(true)
    }

    /// `start` may also be a file. A folder that we may not list, the agent cannot empty.
    fn add_folder(&mut self, start: &Path, watch: &Watch) -> Result<()> {
        let mut walk = walkdir::WalkDir::new(start)
            .follow_root_links(false)
            .into_iter();
        while let Some(entry) = walk.next() {
            let Ok(entry) = entry else {
                continue;
            };
            let path = entry.path();
            if !entry.file_type().is_dir() {
                self.add_file(path, watch.clone());
            } else if path != self.top && is_made_by_tools(path) {
                walk.skip_current_dir();
            } else if *watch == Watch::Content && self.add_inner_repository(path)? {
                self.add_folder(path, &Watch::Repository(path.join(".git")))?;
                walk.skip_current_dir();
            }
        }
        Ok(())
    }

    fn add_file(&mut self, file: &Path, mut watch: Watch) {
        let is_savable = file.is_file() || file.is_symlink();
        let Some(path) = file.strip_prefix(self.top).ok().filter(|_| is_savable) else {
            return;
        };
        // Logs and reports are written anew all the time.
        if watch == Watch::Content && paths::is_by_product(paths::name(&path.to_string_lossy())) {
            watch = Watch::Presence;
        }
        self.files.entry(path.into()).or_insert(watch);
    }
}

fn is_made_by_tools(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    let is_in_git = folder.iter().any(|part| part == ".git");
    let is_in = |names: &str| names.split_whitespace().any(|known| name == known);
    let is_beside_manifest = || {
        let mut manifests = MANIFESTS.split_whitespace();
        manifests.any(|manifest| folder.with_file_name(manifest).exists())
    };
    let has_known_name = is_in(MADE_BY_TOOLS) || (is_in(MADE_BY_BUILDS) && is_beside_manifest());
    !is_in_git && (has_known_name || MARKERS.iter().any(|marker| folder.join(marker).exists()))
}
