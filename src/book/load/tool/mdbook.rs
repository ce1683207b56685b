//! Reads a `book.toml`.

use super::{
    Destination, Redirect, Tool, docs_folder, read_config, repository_address, split_at_hash,
    web_address,
};
use crate::book::dom::urls::{self, Local};
use crate::book::load::paths::{is_markdown, path_below};
use crate::book::markdown::{Dialect, Slugs};
use crate::book::site_index::HOME;
use crate::diagnostic::{Diagnostic, Result, Rule, line_of};
use crate::files;
use pulldown_cmark::{Event, Parser, Tag};
use std::path::Path;
use toml_edit::{Document, Item};

/// The preprocessors whose work a build does itself.
const OUR_PREPROCESSORS: [&str; 4] = ["alerts", "index", "links", "mermaid"];

/// The text of a `book.toml`, and its tables.
struct Config<'a>(Document<&'a str>);

impl Config<'_> {
    fn get(&self, keys: &[&str]) -> Option<&Item> {
        let top = self.0.as_item();
        keys.iter().try_fold(top, |table, key| table.get(*key))
    }

    fn text(&self, keys: &[&str]) -> Option<&str> {
        self.get(keys)?.as_str().filter(|text| !text.is_empty())
    }

    fn entries(&self, keys: &[&str]) -> Vec<(&str, &Item)> {
        let table = self.get(keys).and_then(Item::as_table_like);
        table.map_or(Vec::new(), |table| table.iter().collect())
    }

    fn line_of(&self, item: &Item) -> usize {
        line_of(self.0.raw(), item.span().map_or(0, |span| span.start))
    }
}

pub fn read(file: &Path, root: &Path) -> Result<Tool> {
    let text = read_config(file, root)?;
    let config = Config(Document::parse(text.as_str()).map_err(|error| {
        let line = line_of(&text, error.span().map_or(0, |span| span.start));
        let problem = Diagnostic::error(Rule::Config, format!("not TOML: {}", error.message()));
        problem.at(file, line).help("correct this line")
    })?);
    let source = config.text(&["book", "src"]).unwrap_or("src");
    let source_line = config
        .get(&["book", "src"])
        .map_or(1, |src| config.line_of(src));
    let out = config.text(&["build", "build-dir"]).unwrap_or("book");
    let mut tool = Tool {
        dialect: Dialect::MdBook,
        slugs: Slugs::MdBook,
        files: vec![file.into()],
        docs: docs_folder(file, source_line, source, root)?,
        out: files::parent(file).join(out),
        domain: config.text(&["output", "html", "cname"]).map(String::from),
        ..Tool::default()
    };
    let of_book = |key| config.text(&["book", key]).map(String::from);
    let of_html = |key| config.text(&["output", "html", key]);
    tool.book.title = of_book("title");
    tool.book.description = of_book("description");
    tool.book.language = of_book("language");
    tool.book.repository = of_html("git-repository-url").and_then(repository_address);
    let site_url = of_html("site-url").unwrap_or("/");
    let at_domain = tool
        .domain
        .as_ref()
        .map(|domain| format!("https://{domain}{site_url}"));
    tool.book.url = web_address(site_url).or(at_domain);
    let theme = files::parent(file).join(of_html("theme").unwrap_or("theme"));
    let icons = ["favicon.svg", "favicon.png"].map(|name| files::resolved(&theme.join(name)));
    let icon = icons
        .iter()
        .find(|icon| icon.is_file() && icon.starts_with(root));
    tool.book.icon = icon.map(|icon| path_below(root, icon));
    tool.front_page = front_page(&tool, root)?;

    let mut lacking = lacking_programs(&config);
    read_redirects(&mut tool, &config, &mut lacking);
    tool.warn_of_lacking(&lacking);
    let mut unused = Vec::new();
    for key in ["additional-css", "additional-js"] {
        if let Some(item) = config.get(&["output", "html", key]) {
            unused.push((key, config.line_of(item)));
        }
    }
    tool.note_old_theme(&unused);
    Ok(tool)
}

/// The chapter whose address is that of the site, or else the first.
fn front_page(tool: &Tool, root: &Path) -> Result<String> {
    let docs = root.join(&tool.docs);
    let summary = docs.join("SUMMARY.md");
    let mut chapters = Vec::new();
    for event in Parser::new(&read_config(&summary, root)?) {
        if let Event::Start(Tag::Link { dest_url, .. }) = event
            && let Some(local) = Local::parse(&dest_url)
            && let Some(path) = urls::join("", &local.path)
            && is_markdown(&path)
            && docs.join(&path).is_file()
        {
            chapters.push(path);
        }
    }
    let index = chapters.iter().find(|path| tool.page_address(path) == HOME);
    index.or(chapters.first()).cloned().ok_or_else(|| {
        let error = Diagnostic::error(Rule::Summary, "this lists no chapter that exists");
        error
            .in_file(summary)
            .help("add one, as `- [Title](file.md)`")
    })
}

/// The preprocessors and the other back ends, each with its line.
fn lacking_programs(config: &Config<'_>) -> Vec<(String, usize)> {
    let mut lacking = Vec::new();
    for (name, item) in config.entries(&["preprocessor"]) {
        if !OUR_PREPROCESSORS.contains(&name) {
            lacking.push((format!("preprocessor.{name}"), config.line_of(item)));
        }
    }
    for (name, item) in config.entries(&["output"]) {
        if name != "html" {
            lacking.push((format!("output.{name}"), config.line_of(item)));
        }
    }
    if let Some(item) = config.get(&["output", "html", "mathjax-support"])
        && item.as_bool() == Some(true)
    {
        lacking.push(("mathjax-support".into(), config.line_of(item)));
    }
    lacking
}

fn read_redirects(tool: &mut Tool, config: &Config<'_>, lacking: &mut Vec<(String, usize)>) {
    let mut line_of_fragment = None;
    for (old, item) in config.entries(&["output", "html", "redirect"]) {
        let line = Some(config.line_of(item));
        if old.contains('#') {
            line_of_fragment = line_of_fragment.or(line);
            continue;
        }
        let from = with_index(old);
        let new = item.as_str().unwrap_or_default();
        let (page, hash) = split_at_hash(new);
        // One that starts with a slash is from the top of the host, wherever the site is.
        let local = Local::parse(page).filter(|local| !local.path.starts_with('/'));
        let folder = urls::folder_of(&from);
        let to = match local.and_then(|local| urls::join(folder, &with_index(&local.path))) {
            Some(address) => Destination::InSite {
                address,
                hash: hash.into(),
            },
            None => Destination::Elsewhere(new.into()),
        };
        tool.redirects.push(Redirect { from, to, line });
    }
    if let Some(line) = line_of_fragment {
        lacking.push(("redirects from a #fragment".into(), line));
    }
    for own_page in ["print.html", "toc.html"] {
        tool.redirects.push(Redirect::to_front_page(own_page));
    }
}

/// The file that a host serves for `address`.
fn with_index(address: &str) -> String {
    if address.ends_with('/') {
        return format!("{address}{HOME}");
    }
    address.into()
}
