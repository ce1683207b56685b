//! Makes the checkout that somebody would get by cloning a commit and installing its dependencies.

use super::notebook::{CHECKOUT_PREFIX, Notebook};
use super::swap::WHOLE_INDEX;
use super::{Failure, disk};
use crate::diagnostic::Result;
use crate::files::{self, io_error};
use crate::git::{Git, path_of};
use crate::loops::judge::kinds::Difference;
use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where package managers install. A Python environment has any name, and is known by its marker.
const DEPENDENCY_FOLDERS: &str = "node_modules .yarn vendor deps .bundle .dart_tool Pods .pixi";
const PYTHON_MARKERS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];

pub struct Checkout {
    pub top: PathBuf,
    /// It uses the working tree's dependencies, since no command installs its own.
    borrows: bool,
    /// The folders that hold a Python package.
    packages: Vec<PathBuf>,
    /// Without the notebook's lock, a git that outlives a kill writes while this is removed.
    lock: Arc<File>,
}

impl Checkout {
    /// It lies outside the project, because tools look for settings and packages in the folders
    /// above them. Closing the notebook removes it.
    pub fn make(
        notebook: &Notebook,
        commit: &str,
        setup: Option<&str>,
        generated: &[PathBuf],
    ) -> Result<Self> {
        let made = tempfile::Builder::new().prefix(CHECKOUT_PREFIX).tempdir();
        let made = made.map_err(|error| io_error("write", &std::env::temp_dir(), &error))?;
        notebook.note_checkout(made.path())?;
        let name = notebook.top.file_name().unwrap_or(OsStr::new("project"));
        let mut checkout = Self {
            top: files::resolved(&made.keep()).join(name),
            borrows: setup.is_none(),
            packages: Vec::new(),
            lock: Arc::clone(&notebook.lock),
        };
        checkout.add_repository(&notebook.top, &checkout.top.clone(), commit)?;
        for file in generated {
            let (from, to) = (notebook.top.join(file), checkout.top.join(file));
            if is_free(&to) {
                let linked = if from.is_dir() {
                    link_entries(&from, &to)
                } else {
                    disk::link(&from, &to)
                };
                linked.map_err(|error| io_error("link", &from, &error))?;
            }
        }
        Ok(checkout)
    }

    /// An editable install would import the working tree, so the checkout's own packages go first.
    pub fn env(&self, root: &str) -> Vec<(String, OsString)> {
        let mut folders = Vec::new();
        let root = self.top.join(root);
        for package in &self.packages {
            let source = package.join("src");
            let holds_packages = source.is_dir() && !source.join("__init__.py").exists();
            let folder = if holds_packages {
                source
            } else {
                package.clone()
            };
            let position = if *package == root { 0 } else { folders.len() };
            folders.insert(position, folder);
        }
        let mut env = Vec::new();
        if !folders.is_empty() {
            folders.extend(
                std::env::var_os("PYTHONPATH")
                    .iter()
                    .flat_map(std::env::split_paths),
            );
            env.extend(std::env::join_paths(folders).map(|path| ("PYTHONPATH".into(), path)));
        }
        if self.borrows {
            // Otherwise `uv run` would point the user's environment at this checkout.
            env.push(("UV_NO_SYNC".into(), "1".into()));
        }
        env
    }

    fn add_repository(&mut self, source: &Path, target: &Path, commit: &str) -> Result<()> {
        // A clone, unlike a worktree, leaves no trace in the user's repository.
        let git = Git::at(source).holding(&self.lock);
        let clone = [
            "clone",
            "--quiet",
            "--shared",
            "--no-checkout",
            "--template=",
            "--",
        ];
        git.bytes(
            &[
                &clone.map(OsStr::new)[..],
                &[source.as_ref(), target.as_ref()],
            ]
            .concat(),
        )?;
        // The user's repository writes the files, since it has their filters, such as Git LFS.
        let read_tree = [
            "read-tree",
            "--reset",
            "-u",
            "--no-recurse-submodules",
            commit,
        ];
        let mut command = git
            .with_index(&target.join(".git/index"))
            .command(&[&WHOLE_INDEX[..], &read_tree].concat());
        match command.env("GIT_WORK_TREE", target).output() {
            Ok(output) if output.status.success() => {}
            Ok(output) => {
                return Err(crate::git::failed(
                    "read-tree",
                    &String::from_utf8_lossy(&output.stderr),
                ));
            }
            Err(error) => return Err(crate::git::failed("read-tree", &error.to_string())),
        }
        let clone = Git::at(target).holding(&self.lock);
        clone.bytes(
            &[
                &WHOLE_INDEX[..],
                &["update-ref", "--no-deref", "HEAD", commit],
            ]
            .concat(),
        )?;

        let packages = [":(glob)**/pyproject.toml", ":(glob)**/setup.py"];
        for manifest in clone.paths(&[&["ls-files", "-z", "--"], &packages[..]].concat())? {
            self.packages
                .push(files::parent(&target.join(manifest)).into());
        }
        for (folder, commit) in submodules(&clone)? {
            if source.join(&folder).join(".git").exists() {
                self.add_repository(&source.join(&folder), &target.join(&folder), &commit)?;
            }
        }
        if self.borrows {
            borrow_dependencies(source, target)?;
        }
        Ok(())
    }
}

/// The folder and commit of each submodule that `.gitmodules` says where to get. A repository that
/// was added without that is an empty folder in every clone.
fn submodules(clone: &Git) -> Result<Vec<(String, String)>> {
    let list = [
        "config",
        "-z",
        "--file",
        ".gitmodules",
        "--get-regexp",
        r"^submodule\..*\.path$",
    ];
    let mut submodules = Vec::new();
    for entry in clone.paths(&list).unwrap_or_default() {
        if let Some((_, folder)) = entry.split_once('\n')
            && let Some(commit) = clone.text(&["rev-parse", "--verify", &format!("HEAD:{folder}")])
        {
            submodules.push((folder.into(), commit));
        }
    }
    Ok(submodules)
}

/// A submodule that has moved to a commit which none of its remote branches has.
pub fn unpushed_submodule(top: &Path, difference: &Difference) -> Option<Failure> {
    for (folder, commit) in &difference.submodules {
        let git = Git::at(&top.join(folder));
        let unpushed = git.text(&["rev-list", "-1", commit, "--not", "--remotes", "--"]);
        if unpushed.is_some_and(|found| !found.is_empty()) && !was_fetched(&git, commit) {
            return Some(Failure {
                command: "git submodule update --init".into(),
                output: format!(
                    "{} is a repository of its own. Its commit {commit} was never pushed, so no \
                     clone can get it.",
                    folder.display()
                ),
            });
        }
    }
    None
}

/// A commit that was fetched by its hash or by a tag is on no remote branch.
fn was_fetched(git: &Git, commit: &str) -> bool {
    let path = git.text(&[
        "rev-parse",
        "--path-format=absolute",
        "--git-path",
        "FETCH_HEAD",
    ]);
    files::lenient_text(Path::new(&path.unwrap_or_default())).contains(commit)
}

/// Links in the installed dependencies and the `.env` files, and no other ignored file.
fn borrow_dependencies(source: &Path, target: &Path) -> Result<()> {
    // These are the untracked files, ignored or not, with a whole folder as one entry.
    let listing = Git::at(source).bytes(&["ls-files", "-z", "--others", "--directory"])?;
    for entry in listing.split(|&byte| byte == 0) {
        let path = path_of(entry.strip_suffix(b"/").unwrap_or(entry));
        let (from, to) = (source.join(&path), target.join(&path));
        if !is_free(&to) {
            continue;
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let linked = if is_dependency_folder(&from, &path) {
            link_entries(&from, &to)
        } else if name == ".env" || name.starts_with(".env.") {
            disk::link(&from, &to)
        } else {
            continue;
        };
        linked.map_err(|error| io_error("link", &from, &error))?;
    }
    Ok(())
}

fn is_free(path: &Path) -> bool {
    path.symlink_metadata().is_err() && files::parent(path).is_dir()
}

/// An ignored file or folder that a failure names, such as a version file that installing wrote.
/// The oldest is taken, since the starting commit cannot need what was made after it.
pub fn missed_file(top: &Path, output: &str, tried: &[PathBuf]) -> Result<Option<PathBuf>> {
    let is_in_word = |character: char| character.is_alphanumeric() || "_-".contains(character);
    let words: HashSet<&str> = output.split(|character| !is_in_word(character)).collect();
    let ignored = ["ls-files", "-z", "-oi", "--exclude-standard", "--directory"];
    let mut named = Vec::new();
    for path in Git::at(top).paths(&ignored)? {
        let path = PathBuf::from(path.trim_end_matches('/'));
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if words.contains(&*stem)
            && !tried.contains(&path)
            && !is_dependency_folder(&top.join(&path), &path)
            && let Ok(found) = top.join(&path).metadata()
        {
            named.push((found.created().or(found.modified()).ok(), path));
        }
    }
    Ok(named.into_iter().min().map(|(_, path)| path))
}

fn is_dependency_folder(folder: &Path, from_top: &Path) -> bool {
    let is_known = |name: &str| from_top.ends_with(name);
    let is_python = PYTHON_MARKERS
        .iter()
        .any(|marker| folder.join(marker).exists());
    let is_bundle = from_top.ends_with("vendor/bundle");
    folder.is_dir() && (is_python || is_bundle || DEPENDENCY_FOLDERS.split(' ').any(is_known))
}

/// Makes a real folder of links, so that a command which empties it spares the user's packages. A
/// link to a package of the workspace is relative, and its copy leads into the checkout.
fn link_entries(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_symlink() {
            disk::copy(&from, &to)?;
            if to.exists() {
                continue;
            }
            fs::remove_file(&to)?;
        }
        let is_scope = entry.file_name().as_encoded_bytes().starts_with(b"@");
        if is_scope && entry.file_type()?.is_dir() {
            link_entries(&from, &to)?;
        } else {
            disk::link(&from, &to)?;
        }
    }
    Ok(())
}
