//! Follows the links and pictures of each document: to further pages, to files to copy, or to nothing.

use super::project::{Found, readme_in};
use super::{Body, HOME, Output, Plan, Project, Source, pictures};
use crate::book::dom::urls::{self, Local};
use crate::book::dom::{Element, escape_into};
use crate::book::markdown::Document;
use crate::diagnostic::{Diagnostic, Rule, line_of};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Where a site holds the files from above the README's folder.
const ABOVE: &str = "_root";

/// Carries the number of the linked document to `anchors`, which takes it off again.
pub const TARGET: &str = "data-document";

pub struct Links<'a> {
    pub project: &'a Project,
    pub inputs: &'a mut BTreeSet<PathBuf>,
    /// The README comes first.
    pub sources: Vec<Source>,
    /// The number of each source, by its canonical path.
    numbers: BTreeMap<PathBuf, usize>,
    /// What each path in the site is: a file to copy, or else a page.
    taken: BTreeMap<String, Option<PathBuf>>,
    warnings: Vec<Diagnostic>,
}

enum Target {
    Page(usize),
    File { url: String, file: PathBuf },
    Elsewhere(String),
}

impl<'a> Links<'a> {
    pub fn new(project: &'a Project, inputs: &'a mut BTreeSet<PathBuf>) -> Self {
        let readme = Source {
            path: project.path_of(&project.readme),
            file: project.readme.clone(),
            page: HOME.into(),
        };
        let real = project.readme.canonicalize().unwrap_or_default();
        inputs.extend([project.readme.clone(), real.clone()]);
        let numbers = [(real, 0), (project.page_beside_readme(), 0)].into();
        Self {
            project,
            inputs,
            sources: vec![readme],
            numbers,
            taken: [(HOME.into(), None)].into(),
            warnings: Vec::new(),
        }
    }

    /// Rewrites the addresses in document number `from` so that they work in its page.
    pub fn follow(&mut self, from: usize, document: &mut Document) {
        let file = self.sources[from].file.clone();
        for (url, line) in &document.left_out.urls {
            self.verify(from, url, &file, *line);
        }
        for (url, line) in document.blocks.iter().flat_map(|block| &block.holds.urls) {
            self.require(from, url, &file, *line);
        }
        document.root.visit_mut(&mut |element| {
            for index in 0..element.attributes.len() {
                if urls::is_attribute(&element.attributes[index].0) {
                    self.rewrite(from, element, index);
                }
            }
            if element.tag == "img" {
                element.set("loading", "lazy");
            }
        });
    }

    fn rewrite(&mut self, from: usize, element: &mut Element, attribute: usize) {
        let (name, value) = element.attributes[attribute].clone();
        let (mut rewritten, mut done) = (String::new(), 0);
        for url in urls::in_attribute(&name, &value) {
            let Some(local) = Local::parse(url) else {
                continue;
            };
            let path = match self.resolve(from, &local.path, name == "href") {
                Ok(Target::Page(number)) => {
                    element.set(TARGET, number.to_string());
                    self.link_between(
                        from,
                        number,
                        local.fragment.is_some() || local.path.is_empty(),
                    )
                }
                Ok(Target::File { url, file }) => {
                    pictures::set_size(element, &file);
                    url
                }
                Ok(Target::Elsewhere(url)) => url,
                Err(problem) => {
                    self.warnings
                        .push(problem.at(&self.sources[from].file, element.line));
                    continue;
                }
            };
            let start = url.as_ptr().addr() - value.as_ptr().addr();
            rewritten.extend([&value[done..start], &path]);
            done = start + url.find(['?', '#']).unwrap_or(url.len());
        }
        element.attributes[attribute].1 = rewritten + &value[done..];
    }

    pub fn link_between(&self, from: usize, to: usize, has_fragment: bool) -> String {
        let link = || {
            urls::relative(
                urls::folder_of(&self.sources[from].page),
                &self.sources[to].page,
            )
        };
        if from == to && has_fragment {
            String::new()
        } else {
            link()
        }
    }

    fn resolve(&mut self, from: usize, typed: &str, is_link: bool) -> Result<Target, Diagnostic> {
        if typed.is_empty() {
            return Ok(if is_link {
                Target::Page(from)
            } else {
                Target::Elsewhere(String::new())
            });
        }
        let folder = urls::folder_of(&self.sources[from].path).to_owned();
        let (project, is_site) = (self.project, self.project.out.is_some());
        let as_typed = |path: &str| {
            if typed.starts_with('/') {
                urls::relative(&folder, path)
            } else {
                urls::encode_path(typed)
            }
        };
        let found = self.find(from, typed);
        let (path, file) = match &found {
            Found::File(path, file) => (path, file),
            Found::Missing(path) if is_link && *path == self.home_path() => {
                return Ok(Target::Page(0));
            }
            Found::Folder(path) if is_link => {
                let readme = readme_in(&project.root.join(path))
                    .and_then(|file| Some(file.file_name()?.to_string_lossy().into_owned()));
                return match (project.in_repository("tree", "", path), readme) {
                    (Some(url), _) => Ok(Target::Elsewhere(url)),
                    _ if !is_site => Ok(Target::Elsewhere(as_typed(path))),
                    (_, Some(name)) => self.resolve(from, &format!("/{path}/{name}"), true),
                    _ => Err(found.problem(typed)),
                };
            }
            Found::Outside if is_link && urls::join(&folder, typed).is_none() => {
                return project
                    .in_repository("blob", &folder, typed)
                    .map(Target::Elsewhere)
                    .ok_or_else(|| found.problem(typed));
            }
            _ => return Err(found.problem(typed)),
        };
        if is_link && let Some(&number) = self.numbers.get(file) {
            return Ok(Target::Page(number));
        }
        let is_markdown = [".md", ".markdown"]
            .iter()
            .any(|end| path.to_lowercase().ends_with(end));
        if is_link && is_markdown && is_site {
            return Ok(Target::Page(self.add_source(path, file)));
        }
        if let Some(url) = project
            .in_repository("blob", "", path)
            .filter(|_| is_link && is_markdown)
        {
            return Ok(Target::Elsewhere(url));
        }
        let in_site = self.add_file(self.in_site(path), file);
        let url = if is_site {
            urls::relative(urls::folder_of(&self.sources[from].page), &in_site)
        } else {
            as_typed(path)
        };
        Ok(Target::File {
            url,
            file: file.clone(),
        })
    }

    fn find(&mut self, from: usize, typed: &str) -> Found {
        let found = self
            .project
            .find(urls::folder_of(&self.sources[from].path), typed);
        match &found {
            Found::File(path, file) => self
                .inputs
                .extend([self.project.root.join(path), file.clone()]),
            Found::Missing(path) => drop(self.inputs.insert(self.project.root.join(path))),
            _ => {}
        }
        found
    }

    /// Warns of an address that names no file, and gives what it does name.
    pub fn verify(
        &mut self,
        from: usize,
        url: &str,
        file: &Path,
        line: usize,
    ) -> Option<(String, PathBuf)> {
        let typed = Local::parse(url)
            .map(|local| local.path)
            .filter(|path| !path.is_empty())?;
        let page = urls::join(urls::folder_of(&self.sources[from].page), &typed);
        if page.is_some_and(|page| self.taken.get(&page) == Some(&None)) {
            return None;
        }
        match self.find(from, &typed) {
            Found::File(path, target) => return Some((path, target)),
            Found::Folder(_) => {}
            other => self.warnings.push(other.problem(&typed).at(file, line)),
        }
        None
    }

    /// For an address that cannot be rewritten, such as one in a block: its file goes where it points.
    pub fn require(&mut self, from: usize, url: &str, file: &Path, line: usize) {
        let Some((path, target)) = self.verify(from, url, file, line) else {
            return;
        };
        let in_site = self.in_site(&path);
        // A block's style sheet brings its own pictures and fonts.
        if path.ends_with(".css") && !self.taken.contains_key(&in_site) {
            let css = crate::files::read_text(&target).unwrap_or_default();
            self.style_sheet(from, &css, &target);
        }
        let reached = Local::parse(url)
            .and_then(|local| urls::join(urls::folder_of(&self.sources[from].page), &local.path));
        if self.add_file(in_site, &target) != reached.unwrap_or_default()
            && self.project.out.is_some()
        {
            let warning = Diagnostic::warning(
                Rule::MissingFile,
                format!("`{url}` will not reach its file in the site"),
            );
            self.warnings.push(
                warning
                    .at(file, line)
                    .help("move the file into the README's folder, and use a relative address"),
            );
        }
    }

    /// Follows the addresses in `css`, the text of `sheet`. Gives it as it has to be in page number `from`.
    pub fn style_sheet(&mut self, from: usize, css: &str, sheet: &Path) -> String {
        let (mut out, mut done) = (String::new(), 0);
        for url in urls::in_css(css) {
            let start = url.as_ptr().addr() - css.as_ptr().addr();
            if let Some(path) = self.for_style_sheet(from, url, sheet, line_of(css, start)) {
                out.extend([&css[done..start], &path]);
                done = start + url.find(['?', '#']).unwrap_or(url.len());
            }
        }
        out + &css[done..]
    }

    fn for_style_sheet(
        &mut self,
        from: usize,
        url: &str,
        sheet: &Path,
        line: usize,
    ) -> Option<String> {
        let typed = Local::parse(url)
            .map(|local| local.path)
            .filter(|path| !path.is_empty())?;
        let folder = self.project.path_of(sheet.parent()?);
        let path = urls::join(&folder, &typed).ok_or_else(|| Found::Outside.problem(&typed));
        match path.and_then(|path| self.resolve(from, &format!("/{path}"), false)) {
            Ok(Target::File { url, .. }) => Some(url),
            other => {
                self.warnings
                    .extend(other.err().map(|problem| problem.at(sheet, line)));
                None
            }
        }
    }

    fn home_path(&self) -> String {
        urls::join(urls::folder_of(&self.sources[0].path), HOME).unwrap_or_default()
    }

    fn in_site(&self, path: &str) -> String {
        let top = urls::folder_of(&self.sources[0].path);
        match path
            .strip_prefix(top)
            .and_then(|rest| rest.strip_prefix('/'))
        {
            _ if top.is_empty() => path.into(),
            Some(below) => below.into(),
            None if self.project.out.is_some() => format!("{ABOVE}/{path}"),
            // A preview's browser drops each `..` that would leave the site.
            None => urls::decode(urls::relative(top, path).trim_start_matches("../")),
        }
    }

    /// Gives its path in the site, which is `wanted` unless something else is there.
    fn add_file(&mut self, mut wanted: String, file: &Path) -> String {
        while self
            .taken
            .entry(wanted.clone())
            .or_insert_with(|| Some(file.into()))
            .as_deref()
            != Some(file)
        {
            wanted.insert(wanted.rfind('/').map_or(0, |slash| slash + 1), '_');
        }
        wanted
    }

    fn add_source(&mut self, path: &str, file: &Path) -> usize {
        let in_site = self.in_site(path);
        let stem = in_site.rsplit_once('.').map_or(&*in_site, |(stem, _)| stem);
        let is_readme = stem
            .rsplit('/')
            .next()
            .is_some_and(|name| name.eq_ignore_ascii_case("readme"));
        let mut page = if is_readme {
            format!("{}{HOME}", &stem[..stem.len() - "readme".len()])
        } else {
            format!("{stem}.html")
        };
        while self.taken.contains_key(&page) {
            page.insert_str(page.len() - ".html".len(), ".md");
        }
        self.taken.insert(page.clone(), None);
        self.numbers.insert(file.into(), self.sources.len());
        self.sources.push(Source {
            path: path.into(),
            file: self.project.root.join(path),
            page,
        });
        self.sources.len() - 1
    }

    /// The public address of a path in the site.
    pub fn public_url(&self, path: &str) -> Option<String> {
        let base = self
            .project
            .book
            .url
            .as_ref()?
            .trim_end_matches(HOME)
            .trim_end_matches('/');
        let path = path
            .strip_suffix(HOME)
            .filter(|folder| folder.is_empty() || folder.ends_with('/'))
            .unwrap_or(path);
        Some(format!("{base}/{}", urls::encode_path(path)))
    }

    pub fn finish(self, plan: &mut Plan) {
        let mut extras = Vec::new();
        if self.project.out.is_some() {
            extras.push((".nojekyll", String::new()));
            extras.extend(
                self.project
                    .book
                    .url
                    .as_ref()
                    .map(|_| ("sitemap.xml", self.sitemap())),
            );
        }
        let extras = extras
            .into_iter()
            .filter(|(path, _)| !self.taken.contains_key(*path));
        plan.outputs.extend(extras.map(|(path, text)| Output {
            path: path.into(),
            body: Body::Text(text),
        }));
        plan.outputs
            .extend(self.taken.into_iter().filter_map(|(path, file)| {
                Some(Output {
                    path,
                    body: Body::Copy(file?),
                })
            }));
        plan.findings.extend(self.warnings);
    }

    fn sitemap(&self) -> String {
        let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        xml.push_str("<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n");
        for url in self
            .sources
            .iter()
            .filter_map(|source| self.public_url(&source.page))
        {
            xml.push_str("<url><loc>");
            escape_into(&mut xml, &url, false);
            xml.push_str("</loc></url>\n");
        }
        xml + "</urlset>\n"
    }
}
