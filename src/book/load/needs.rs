//! Follows the addresses that a build cannot rewrite: those in an HTML-ONLY block, and those in a
//! file that is copied as it is. Each file has to be put where its address points.

use super::disk::Reader;
use super::gate::{Found, ProjectFile, as_note};
use super::links::{Broken, broken};
use super::paths::{has_ending, is_markdown};
use crate::book::dom::urls::{self, Local};
use crate::book::dom::{Token, css, tokens};
use crate::diagnostic::{Diagnostic, Rule, line_of};
use crate::pattern::pattern;
use regex_lite::Regex;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

/// Folders that link to each other give one file addresses without end.
const MAX_ADDRESSES_FOLLOWED: usize = 4;

#[derive(Default)]
pub struct Needs {
    /// By address.
    pub files: BTreeMap<String, Arc<ProjectFile>>,
    /// Every address that is named, whether the project has a file for it or not.
    pub addresses: BTreeSet<String>,
    pub broken: Vec<Broken>,
    /// The addresses from which each real file has been followed.
    followed: HashMap<PathBuf, BTreeSet<String>>,
}

/// A page or file that holds addresses.
pub struct Holder<'a> {
    /// The project's folder that they start from.
    pub folder: &'a str,
    pub address: &'a str,
    /// What a message names.
    pub file: &'a Path,
}

struct Copied {
    file: Arc<ProjectFile>,
    address: String,
}

impl Needs {
    /// Only warns if `url` names nothing.
    pub fn verify(&mut self, reader: &mut Reader<'_>, holder: &Holder<'_>, url: &str, line: usize) {
        let Some(typed) = local_path(url) else { return };
        let found = reader.find(holder.folder, &typed);
        if !matches!(found, Found::File(_) | Found::Folder(_))
            && !reader.is_external(holder.folder, &typed)
        {
            let mut broken = broken(reader, &found, &typed);
            broken.problem = broken.problem.at(holder.file, line);
            self.broken.push(broken);
        }
    }

    /// Adds the file that `url` names, and all that it loads.
    pub fn add(&mut self, reader: &mut Reader<'_>, holder: &Holder<'_>, url: &str, line: usize) {
        let mut waiting = Vec::from_iter(self.add_one(reader, holder, url, line));
        if let Some(sheet) = waiting.pop_if(|copied| has_ending(&copied.file.path, &["css"])) {
            waiting = self.add_named_in(reader, &sheet);
        }
        self.follow(reader, waiting);
    }

    /// Adds what a copied page, style sheet or script loads.
    pub fn add_companions(&mut self, reader: &mut Reader<'_>, file: &Arc<ProjectFile>) {
        let copied = Copied {
            address: reader.project.address_of(&file.path),
            file: Arc::clone(file),
        };
        self.follow(reader, vec![copied]);
    }

    /// We cannot be sure of what such files mean, so a problem in one is only a note.
    fn follow(&mut self, reader: &mut Reader<'_>, mut waiting: Vec<Copied>) {
        let known = self.broken.len();
        while let Some(copied) = waiting.pop() {
            waiting.extend(self.add_named_in(reader, &copied));
        }
        for broken in &mut self.broken[known..] {
            broken.problem = as_note(broken.problem.clone());
        }
    }

    /// Gives the file, if it is new.
    fn add_one(
        &mut self,
        reader: &mut Reader<'_>,
        holder: &Holder<'_>,
        url: &str,
        line: usize,
    ) -> Option<Copied> {
        let typed = local_path(url)?;
        let project = reader.project;
        let reached = urls::join(urls::folder_of(holder.address), &typed);
        self.addresses.extend(reached.clone());
        let file = match reader.find(holder.folder, &typed) {
            Found::File(file) => file,
            Found::Folder(_) => return None,
            _ if reader.is_external(holder.folder, &typed) => return None,
            Found::Missing(path) if let Some(file) = only_in_site(reader, reached.as_deref()) => {
                self.note_if_ignored(reader, &file, &path);
                return None;
            }
            other => {
                self.broken.push(Broken {
                    problem: other.problem(&typed).at(holder.file, line),
                    address: reached,
                });
                return None;
            }
        };
        let address = match reached {
            Some(address) if project.is_site() && !typed.starts_with('/') => address,
            _ => project.address_with_dots(&file.path),
        };
        if project.is_site() && !self.addresses.contains(&address) {
            let message = format!("`{url}` will not reach its file in the site");
            let problem = Diagnostic::warning(Rule::MissingFile, message)
                .at(holder.file, line)
                .help("move the file into the README's folder, and use a relative address");
            self.broken.push(Broken {
                problem,
                address: None,
            });
        }
        if self.files.contains_key(&address) {
            return None;
        }
        self.files.insert(address.clone(), Arc::clone(&file));
        Some(Copied { file, address })
    }

    /// `path` is where the project would have the site's `file`.
    fn note_if_ignored(&mut self, reader: &Reader<'_>, file: &Path, path: &str) {
        let is_built = reader.disk.written_at(file).is_some();
        if !is_built && reader.disk.gate.ignored.covers(file, false) {
            let message = "this is the only copy of a file that a block needs, and git ignores it";
            let note = Diagnostic::note(Rule::OnlyCopy, message).in_file(file);
            self.broken.push(Broken {
                problem: note.help(format!("move it to `{path}`")),
                address: None,
            });
        }
    }

    /// Gives those that are new.
    fn add_named_in(&mut self, reader: &mut Reader<'_>, copied: &Copied) -> Vec<Copied> {
        let file = &copied.file;
        let named_in = match &file.path {
            path if has_ending(path, &["css"]) => named_in_css,
            path if has_ending(path, &["html", "htm"]) => named_in_html,
            path if has_ending(path, &["js", "mjs"]) => named_in_script,
            _ => return Vec::new(),
        };
        let followed = self.followed.entry(file.real.clone()).or_default();
        if followed.len() == MAX_ADDRESSES_FOLLOWED || !followed.insert(copied.address.clone()) {
            return Vec::new();
        }
        let text = reader.read_text(&file.real).unwrap_or_default();
        let holder = Holder {
            folder: urls::folder_of(&file.path),
            address: &copied.address,
            file: &file.real,
        };
        let mut added = Vec::new();
        for (url, offset) in named_in(&text) {
            if local_path(&url).is_some_and(|path| !is_markdown(&path)) {
                added.extend(self.add_one(reader, &holder, &url, line_of(&text, offset)));
            }
        }
        added
    }
}

fn local_path(url: &str) -> Option<String> {
    let path = Local::parse(url)?.path;
    (!path.is_empty()).then_some(path)
}

/// Someone who types a block into a site's page may put its picture beside it.
fn only_in_site(reader: &mut Reader<'_>, address: Option<&str>) -> Option<PathBuf> {
    let address = address?;
    let file = reader.project.out.as_ref()?.join(address);
    reader.trail.files.push(file.clone());
    let is_there = file.is_file() && !reader.disk.list.has_page(address);
    is_there.then_some(file)
}

/// An address, and its offset in the text.
type Named = (String, usize);

fn named_in_css(sheet: &str) -> Vec<Named> {
    let addresses = css::addresses(sheet).into_iter();
    addresses.map(|one| (one.url, one.bytes.start)).collect()
}

fn named_in_script(script: &str) -> Vec<Named> {
    static IMPORT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?:from|import|fetch)\s*\(?\s*["'](\.\.?/[^"']+)"#));
    captured(&IMPORT, script)
}

fn named_in_html(html: &str) -> Vec<Named> {
    let mut named = Vec::new();
    let mut open_tag = String::new();
    for (token, range) in tokens(html, true) {
        let urls: Vec<String> = match token {
            Token::Start { element, .. } => {
                open_tag = element.tag.to_string();
                urls::of(&element).map(String::from).collect()
            }
            Token::Text(text) if open_tag == "style" => only_urls(named_in_css(&text)),
            Token::Text(text) if open_tag == "script" => only_urls(named_in_script(&text)),
            Token::End(_) => {
                open_tag.clear();
                continue;
            }
            _ => continue,
        };
        named.extend(urls.into_iter().map(|url| (url, range.start)));
    }
    named
}

fn only_urls(named: Vec<Named>) -> Vec<String> {
    named.into_iter().map(|(url, _)| url).collect()
}

fn captured(pattern: &Regex, text: &str) -> Vec<Named> {
    let urls = pattern.captures_iter(text).filter_map(|found| found.get(1));
    urls.map(|url| (url.as_str().into(), url.start())).collect()
}

/// Where `slice`, which was cut from `text`, starts in it.
pub fn offset_in(text: &str, slice: &str) -> usize {
    slice.as_ptr().addr() - text.as_ptr().addr()
}
