//! Which README is meant, where its page goes, and which files it may reach.

use super::HOME;
use crate::book::dom::urls;
use crate::config::{self, Book, Config};
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use crate::files;
use std::path::{Path, PathBuf};

pub struct Project {
    /// Canonical, as are the folder of `readme` and what exists of `out`.
    pub root: PathBuf,
    pub readme: PathBuf,
    pub out: Option<PathBuf>,
    pub book: Book,
    /// As typed, for the commands that messages suggest.
    typed_path: String,
    typed_out: String,
}

/// What an address names. Paths are from the root.
pub enum Found {
    File(String, PathBuf),
    Folder(String),
    Missing(String),
    Outside,
    Private,
}

impl Project {
    pub fn open(path: Option<&Path>, out: Option<&Path>) -> Result<Self> {
        let given = path.unwrap_or(Path::new("."));
        let metadata = given
            .metadata()
            .map_err(|error| files::io_error("open", given, &error))?;
        let Config { root, book, .. } = Config::discover(if metadata.is_dir() {
            given
        } else {
            parent(given)
        })?;
        let is_root = given.canonicalize().is_ok_and(|given| given == root);
        let mut readme = book
            .source
            .as_ref()
            .filter(|_| path.is_none() || is_root)
            .map_or(given.into(), |source| root.join(source));
        if readme.is_dir() {
            readme = readme_in(&readme).ok_or_else(|| {
                Diagnostic::error(Rule::NoReadme, "there is no README.md in this folder")
                    .in_file(&readme)
                    .help("create one, name a Markdown file, or set `source` under [book] in ralph.toml")
            })?;
        }
        let unreadable = |error| files::io_error("open", &readme, &error);
        let (folder, target) = (
            parent(&readme).canonicalize().map_err(unreadable)?,
            readme.canonicalize().map_err(unreadable)?,
        );
        if !target.starts_with(&root) || !folder.starts_with(&root) {
            return Err(outside(&root).in_file(&readme));
        }
        if target
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("html"))
        {
            return Err(
                Diagnostic::error(Rule::Usage, "this is a page, not Markdown")
                    .in_file(&readme)
                    .help("name the README, or its folder"),
            );
        }
        let quoted = |path: &Path| {
            shlex::try_quote(&shown(path)).map_or(String::new(), |quoted| format!(" {quoted}"))
        };
        Ok(Self {
            readme: folder.join(readme.file_name().unwrap_or_default()),
            typed_path: path.map(quoted).unwrap_or_default(),
            typed_out: out
                .map(|out| format!(" --out{}", quoted(out)))
                .unwrap_or_default(),
            out: out
                .map(PathBuf::from)
                .or(book.out.as_ref().map(|out| root.join(out)))
                .map(|out| resolved(&out)),
            root,
            book,
        })
    }

    pub fn command(&self, verb: &str) -> String {
        format!(
            "ralph-book {verb}{}{}",
            self.typed_path,
            if verb == "sync" { "" } else { &self.typed_out }
        )
    }

    /// From the root, with forward slashes.
    pub fn path_of(&self, file: &Path) -> String {
        file.strip_prefix(&self.root)
            .unwrap_or(file)
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/")
    }

    pub fn page_beside_readme(&self) -> PathBuf {
        files::find(parent(&self.readme), HOME).unwrap_or_else(|| self.readme.with_file_name(HOME))
    }

    /// Where the page at `path` in the site is written.
    pub fn page_file(&self, path: &str) -> PathBuf {
        self.out
            .as_ref()
            .map_or_else(|| self.page_beside_readme(), |out| out.join(path))
    }

    /// Refuses a page that is a link to somewhere else.
    pub fn guard(&self, file: &Path) -> Result<()> {
        let target = resolved(file);
        let is_inside = target.starts_with(&self.root)
            || self.out.as_ref().is_some_and(|out| target.starts_with(out));
        if is_inside {
            Ok(())
        } else {
            Err(outside(&self.root).in_file(file))
        }
    }

    /// `path` as written in a document in `folder`.
    pub fn find(&self, folder: &str, path: &str) -> Found {
        let Some(path) = urls::join(folder, path) else {
            return Found::Outside;
        };
        let Ok(file) = self.root.join(&path).canonicalize() else {
            return Found::Missing(path);
        };
        match file.strip_prefix(&self.root) {
            Err(_) => Found::Outside,
            Ok(target) if is_private(target) || is_private(Path::new(&path)) => Found::Private,
            Ok(_) if file.is_dir() => Found::Folder(path),
            Ok(_) if file.is_file() => Found::File(path, file),
            Ok(_) => Found::Missing(path),
        }
    }

    /// The file or folder that a key of `[book]` names.
    pub fn configured(&self, key: &str, path: &Path, is_folder: bool) -> Result<PathBuf> {
        let typed = path
            .strip_prefix(&self.root)
            .unwrap_or(path)
            .to_string_lossy();
        match self.find("", &typed) {
            Found::File(_, file) if !is_folder => Ok(file),
            Found::Folder(folder) if is_folder => Ok(self.root.join(folder)),
            other => {
                let file = files::find(&self.root, config::FILE_NAME).unwrap_or_default();
                let line = config::line_of_key(&files::read_text(&file)?, key);
                let kind = if is_folder { "folder" } else { "file" };
                let problem = other
                    .problem(&typed)
                    .into_error()
                    .detail(format!("`{key}` names a {kind}, from the project's root"));
                Err(problem.at(file, line))
            }
        }
    }

    /// The address of `path`, as written in a document in `folder`, in `[book] repository`.
    pub fn in_repository(&self, view: &str, folder: &str, path: &str) -> Option<String> {
        let repository = self
            .book
            .repository
            .as_ref()?
            .trim_end_matches('/')
            .trim_end_matches(".git");
        let top = self
            .root
            .ancestors()
            .find(|folder| folder.join(".git").exists())
            .unwrap_or(&self.root);
        let below_top = self
            .root
            .strip_prefix(top)
            .ok()?
            .to_string_lossy()
            .replace('\\', "/");
        // Joined in full, because READMEs reach their issues and releases by `../../`.
        let path = urls::join(&format!("{view}/HEAD/{below_top}/{folder}"), path)?;
        Some(format!("{repository}/{}", urls::encode_path(&path)))
    }

    /// What to call a README that has no title.
    pub fn name(&self) -> String {
        let repository = self
            .book
            .repository
            .as_ref()
            .and_then(|url| url.trim_end_matches('/').rsplit('/').next());
        let stem = self
            .readme
            .file_stem()
            .filter(|stem| !stem.eq_ignore_ascii_case("readme"));
        let local = || {
            parent(&self.readme)
                .file_name()
                .unwrap_or("README".as_ref())
                .to_string_lossy()
        };
        stem.map(|stem| stem.to_string_lossy())
            .or(repository.map(Into::into))
            .unwrap_or_else(local)
            .into()
    }
}

impl Found {
    /// Why `typed` gave no file.
    pub fn problem(&self, typed: &str) -> Diagnostic {
        match self {
            Self::Outside => {
                Diagnostic::warning(Rule::OutsideRoot, format!("`{typed}` lies outside the project"))
                    .help("move the file into the project, or link to its full address")
            }
            Self::Private => Diagnostic::warning(
                Rule::PrivateFile,
                format!("`{typed}` may hold secrets, and is never published"),
            )
            .help("remove the reference, or point it at a copy under another name"),
            Self::Folder(_) => Diagnostic::warning(Rule::MissingFile, format!("`{typed}` is a folder")).help(
                "name a file in it; for a link, give the folder a README or set `repository` under [book]",
            ),
            _ => Diagnostic::warning(Rule::MissingFile, format!("`{typed}` does not exist"))
                .help("correct the path, or add the file"),
        }
    }
}

pub fn readme_in(folder: &Path) -> Option<PathBuf> {
    ["README.md", "README.markdown", "README"]
        .iter()
        .find_map(|name| files::find(folder, name).filter(|file| !file.is_dir()))
}

fn outside(root: &Path) -> Diagnostic {
    Diagnostic::error(
        Rule::OutsideRoot,
        format!("this leads outside the project's root, {}", shown(root)),
    )
    .help("replace the link by the file, or put a ralph.toml in a folder that holds both")
}

fn is_private(path: &Path) -> bool {
    path.iter()
        .map(|name| name.to_string_lossy().to_lowercase())
        .any(|name| {
            let is_sample = ["example", "sample", "template", "dist"]
                .iter()
                .any(|end| name.ends_with(end));
            name == ".git" || name == ".env" || (name.starts_with(".env.") && !is_sample)
        })
}

fn parent(file: &Path) -> &Path {
    file.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Canonical as far as it exists.
pub fn resolved(path: &Path) -> PathBuf {
    match (path.canonicalize(), path.file_name()) {
        (Ok(real), _) => real,
        (_, Some(name)) => resolved(parent(path)).join(name),
        _ => path.into(),
    }
}
