//! Which README is meant, with which settings, and where its page or site goes.

use super::paths::{outside, path_below};
use super::repository::{self, Repository};
use super::tool::Tool;
use crate::book::dom::urls;
use crate::book::site_index::HOME;
use crate::book::words;
use crate::config::{self, Book, Config};
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use crate::{files, git};
use std::path::{Path, PathBuf};

/// Where a site holds the files from above its front page's folder.
const ABOVE: &str = "_root";

/// What the command line says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub path: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub pages: Vec<PathBuf>,
    pub from: Option<PathBuf>,
}

/// A "path" in the book is a `String` from the root, and an "address" one from the top of the site.
/// Both have forward slashes.
#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    /// Canonical, as are the folder of `readme` and what exists of `out`.
    pub root: PathBuf,
    pub readme: PathBuf,
    /// What `readme` leads to, if it is a link.
    pub real_readme: PathBuf,
    pub out: Option<PathBuf>,
    pub book: Book,
    /// The path of the folder whose page the README is.
    pub top: String,
    /// The `index.html` in that folder.
    pub page_beside_readme: PathBuf,
    pub repository: Option<Repository>,
    pub request: Request,
    /// The configuration of MkDocs or mdBook that the site is taken from.
    pub tool: Option<Tool>,
}

impl Project {
    pub fn open(request: &Request) -> Result<Self> {
        let given = request.path.as_ref().or(request.from.as_ref());
        let given = given.map_or(Path::new("."), PathBuf::as_path);
        let real = canonical(given)?;
        let start = if real.is_dir() {
            given
        } else {
            files::parent(given)
        };
        let Config { root, mut book, .. } = Config::discover(start)?;
        words::check(&book).map_err(|error| error.in_file(root.join(crate::config::FILE_NAME)))?;
        // A file or a folder on the command line is meant in place of what ralph.toml names.
        let is_configured = request.path.is_none() || real == root;
        let configured_from = book.from.as_ref().filter(|_| is_configured);
        let from = request
            .from
            .clone()
            .or(configured_from.map(|file| root.join(file)));
        let tool = from.map(|file| read_tool(&file, &root)).transpose()?;
        let (top, readme) = match (&tool, &book.source) {
            (Some(tool), _) => {
                let docs = canonical(&root.join(&tool.docs))?;
                (docs.clone(), docs.join(&tool.front_page))
            }
            (None, Some(source)) if is_configured => top_and_readme(&root.join(source))?,
            (None, _) => top_and_readme(given)?,
        };
        let readme = checked_readme(&readme, &root)?;

        let configured_out = book.out.as_ref().map(|out| root.join(out));
        let mut out = request.out.clone().or(configured_out);
        let mut page_beside_readme = files::find(&top, HOME).unwrap_or_else(|| top.join(HOME));
        if let Some(tool) = &tool {
            tool.fill_in(&mut book);
            // Such a site has no lone page to take blocks from.
            let out = out.get_or_insert_with(|| tool.out.clone());
            page_beside_readme = files::resolved(out).join(HOME);
        }
        if out.is_none() && !request.pages.is_empty() {
            let error = Diagnostic::error(Rule::Usage, "--pages adds pages to a site");
            return Err(error.help("add --out DIR, or set `out` under [book] in ralph.toml"));
        }
        let git_root = git::root(&root).unwrap_or_else(|| root.clone());
        let mut address = book.repository.clone();
        // A lone page is committed, so it must be the same in every clone.
        if address.is_none() && out.is_some() {
            address = repository::of_clone(&git_root);
        }
        Ok(Self {
            repository: address.map(|url| Repository::new(&url, path_below(&git_root, &root))),
            out: out.map(|out| files::resolved(&out)),
            page_beside_readme,
            top: path_below(&root, &top),
            request: request.clone(),
            real_readme: canonical(&readme)?,
            readme,
            root,
            book,
            tool,
        })
    }

    pub fn is_site(&self) -> bool {
        self.out.is_some()
    }

    /// A command on this same page or site, for a message to suggest.
    pub fn command(&self, verb: &str) -> String {
        let mut command = format!("ralph-book {verb}");
        let mut add = |flag: &str, path: &Path| {
            if let Ok(quoted) = shlex::try_quote(&shown(path)) {
                command.push_str(&format!("{flag} {quoted}"));
            }
        };
        if let Some(path) = &self.request.path {
            add("", path);
        }
        if let Some(file) = &self.request.from {
            add(" --from", file);
        }
        if let Some(out) = &self.request.out {
            add(" --out", out);
        }
        for path in &self.request.pages {
            add(" --pages", path);
        }
        command
    }

    /// Places `problem` at the line of `ralph.toml` that sets `key`.
    pub fn at_key(&self, key: &str, problem: Diagnostic) -> Diagnostic {
        let file = files::find(&self.root, config::FILE_NAME).unwrap_or_default();
        let line = config::line_of_key(&files::lenient_text(&file), key);
        problem.at(file, line)
    }

    pub fn path_of(&self, file: &Path) -> String {
        path_below(&self.root, file)
    }

    /// Where the page or file at `address` is written.
    pub fn output_file(&self, address: &str) -> PathBuf {
        match &self.out {
            Some(out) => out.join(address),
            None => self.page_beside_readme.clone(),
        }
    }

    /// The address of the file at `path`. GitHub's upload drops dot-folders, so those are renamed.
    pub fn address_of(&self, path: &str) -> String {
        let address = self.address_with_dots(path);
        if !self.is_site() {
            return address;
        }
        let Some((folders, name)) = address.rsplit_once('/') else {
            return address;
        };
        let mut renamed = String::new();
        for folder in folders.split('/') {
            match folder.strip_prefix('.') {
                Some(rest) if rest != "well-known" => renamed.extend(["_", rest, "/"]),
                _ => renamed.extend([folder, "/"]),
            }
        }
        renamed + name
    }

    pub fn address_with_dots(&self, path: &str) -> String {
        if self.top.is_empty() {
            return path.into();
        }
        if let Some(rest) = path.strip_prefix(&self.top)
            && let Some(below) = rest.strip_prefix('/')
        {
            return below.into();
        }
        if self.is_site() {
            return format!("{ABOVE}/{path}");
        }
        // A preview's browser drops each `..` that would leave the site.
        urls::decode(urls::relative(&self.top, path).trim_start_matches("../"))
    }

    /// How a lone page reaches `path`: as it was `typed`, if that works from the page.
    pub fn link_from_lone_page(&self, typed: &str, path: &str) -> String {
        if !typed.starts_with('/') && urls::join(&self.top, typed).as_deref() == Some(path) {
            return urls::encode_path(typed);
        }
        urls::relative(&self.top, path)
    }

    /// Where readers find `address`, if `[book] url` says.
    pub fn public_url(&self, address: &str) -> Option<String> {
        let base = self.book.url.as_ref()?.trim_end_matches(HOME);
        let short = match address.strip_suffix(HOME) {
            Some(folder) if folder.is_empty() || folder.ends_with('/') => folder,
            _ => address,
        };
        let base = base.trim_end_matches('/');
        Some(format!("{base}/{}", urls::encode_path(short)))
    }

    /// What to call a README that has no title.
    pub fn name(&self) -> String {
        let stem = self.readme.file_stem().unwrap_or_default();
        if !stem.eq_ignore_ascii_case("readme") && !stem.eq_ignore_ascii_case("index") {
            return stem.to_string_lossy().into();
        }
        if let Some(repository) = &self.repository {
            return repository.name().into();
        }
        let folder = files::parent(&self.page_beside_readme).file_name();
        folder.unwrap_or(stem).to_string_lossy().into()
    }
}

/// The names that a folder's own page may have, the most usual first.
pub const FOLDER_PAGES: [&str; 5] = [
    "README.md",
    "README.markdown",
    "README",
    "index.md",
    "index.markdown",
];

fn read_tool(file: &Path, root: &Path) -> Result<Tool> {
    canonical(file)?;
    let folder = canonical(files::parent(file))?;
    Tool::read(&folder.join(file.file_name().unwrap_or_default()), root)
}

/// `named` is a Markdown file or a folder.
fn top_and_readme(named: &Path) -> Result<(PathBuf, PathBuf)> {
    if named.is_dir() {
        return Ok((canonical(named)?, front_page_of(named)?));
    }
    canonical(named)?;
    Ok((canonical(files::parent(named))?, named.into()))
}

/// GitHub also shows a README from `.github/` or `docs/` as a repository's own.
fn front_page_of(folder: &Path) -> Result<PathBuf> {
    for place in [folder.into(), folder.join(".github"), folder.join("docs")] {
        for name in FOLDER_PAGES {
            if let Some(file) = files::find(&place, name)
                && !file.is_dir()
            {
                return Ok(file);
            }
        }
    }
    let help = match Tool::find_in(folder) {
        Some(config) => format!(
            "to build the site that is set up here, add `--from {}`",
            shown(&config)
        ),
        None => {
            "create one, name a Markdown file, or set `source` under [book] in ralph.toml".into()
        }
    };
    let error = Diagnostic::error(Rule::NoReadme, "there is no README.md in this folder");
    Err(error.in_file(folder).help(help))
}

/// `readme` in its real folder. It may itself be a link, within the project.
fn checked_readme(readme: &Path, root: &Path) -> Result<PathBuf> {
    let real = canonical(readme)?;
    let folder = canonical(files::parent(readme))?;
    if !real.starts_with(root) || !folder.starts_with(root) {
        return Err(outside(root).in_file(readme));
    }
    let ending = real.extension().unwrap_or_default();
    if ending.eq_ignore_ascii_case("html") {
        let error = Diagnostic::error(Rule::Usage, "this is a page, not Markdown");
        return Err(error.in_file(readme).help("name the README, or its folder"));
    }
    Ok(folder.join(readme.file_name().unwrap_or_default()))
}

fn canonical(path: &Path) -> Result<PathBuf> {
    path.canonicalize()
        .map_err(|error| files::io_error("open", path, &error))
}
