//! Reads a `mkdocs.yml`.

use super::yaml::{self, Node, Value};
use super::{
    Destination, NavEntry, Redirect, Snippets, Tool, docs_folder, read_config, repository_address,
    split_at_hash, web_address,
};
use crate::book::dom::urls::{self, Local};
use crate::book::load::paths::path_below;
use crate::book::markdown::{Dialect, Slugs};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files;
use std::path::{Path, PathBuf};

/// The plug-ins whose work a build does itself.
const OUR_PLUGINS: [&str; 3] = ["offline", "redirects", "search"];

/// The extensions whose syntax a page shows as it is meant.
const OUR_EXTENSIONS: [&str; 28] = [
    "admonition",
    "attr_list",
    "codehilite",
    "def_list",
    "fenced_code",
    "footnotes",
    "md_in_html",
    "mdx_truly_sane_lists",
    "meta",
    "pymdownx.arithmatex",
    "pymdownx.betterem",
    "pymdownx.blocks.admonition",
    "pymdownx.blocks.details",
    "pymdownx.blocks.tab",
    "pymdownx.details",
    "pymdownx.emoji",
    "pymdownx.highlight",
    "pymdownx.keys",
    "pymdownx.magiclink",
    "pymdownx.mark",
    "pymdownx.snippets",
    "pymdownx.superfences",
    "pymdownx.tabbed",
    "pymdownx.tasklist",
    "sane_lists",
    "tables",
    "toc",
    "github-callouts",
];

/// A plug-in or an extension that is turned on.
struct Addition<'a> {
    name: &'a str,
    options: &'a Node,
}

pub fn read(file: &Path, root: &Path) -> Result<Tool> {
    let mut files = Vec::new();
    let config = read_with_parents(file, root, &mut files)?;
    let text_of = |key| config.get(key).text();
    if text_of("site_name").is_none() && config.get("site_name").tag != "ENV" {
        let error = Diagnostic::error(Rule::Config, "this has no `site_name`").in_file(file);
        return Err(error.help("give --from the mkdocs.yml of a site"));
    }
    let docs_line = config.get("docs_dir").line;
    let mut tool = Tool {
        dialect: Dialect::MkDocs,
        slugs: Slugs::Ascii,
        docs: docs_folder(file, docs_line, text_of("docs_dir").unwrap_or("docs"), root)?,
        out: files::parent(file).join(text_of("site_dir").unwrap_or("site")),
        has_folder_addresses: config.get("use_directory_urls").truth() != Some(false),
        excluded: vec![".*".into(), "/templates/".into()],
        drafts: patterns(config.get("draft_docs")),
        not_in_nav: patterns(config.get("not_in_nav")),
        files,
        ..Tool::default()
    };
    tool.excluded.extend(patterns(config.get("exclude_docs")));
    tool.book.title = text_of("site_name").map(String::from);
    tool.book.description = text_of("site_description").map(|text| text.trim().into());
    tool.book.url = text_of("site_url").and_then(web_address);
    tool.book.repository = text_of("repo_url").and_then(repository_address);
    if !config.get("nav").items().is_empty() {
        tool.nav = Some(nav_entries(config.get("nav")));
    }
    tool.front_page = front_page(&tool, root)?;
    read_theme(&mut tool, &config, root);
    read_additions(&mut tool, &config, root);
    Ok(tool)
}

fn read_with_parents(file: &Path, root: &Path, read: &mut Vec<PathBuf>) -> Result<Node> {
    let mut config = yaml::parse(&read_config(file, root)?, file)?;
    read.push(file.into());
    if let Some(typed) = config.get("INHERIT").text() {
        let parent = files::resolved(&files::parent(file).join(typed));
        if read.contains(&parent) {
            let error = Diagnostic::error(Rule::Config, "this file inherits from itself");
            let line = config.get("INHERIT").line;
            return Err(error.at(file, line).help("break the circle of `INHERIT`"));
        }
        config.inherit(read_with_parents(&parent, root, read)?);
    }
    Ok(config)
}

/// One pattern in each line, which may end in a comment.
fn patterns(node: &Node) -> Vec<String> {
    let mut patterns = Vec::new();
    for line in node
        .items()
        .iter()
        .filter_map(Node::text)
        .flat_map(str::lines)
    {
        let pattern = line.split(" #").next().unwrap_or(line);
        patterns.push(pattern.trim().into());
    }
    patterns
}

fn nav_entries(node: &Node) -> Vec<NavEntry> {
    let mut entries = Vec::new();
    for item in node.items() {
        if item.text().is_some() {
            entries.push(nav_entry("", item));
        }
        for (label, value) in item.entries() {
            entries.push(nav_entry(label, value));
        }
    }
    entries
}

fn nav_entry(label: &str, value: &Node) -> NavEntry {
    NavEntry {
        label: label.into(),
        target: value.text().map(String::from),
        line: value.line,
        children: match value.value {
            Value::Text(_) => Vec::new(),
            _ => nav_entries(value),
        },
    }
}

/// A site that has no index opens with the first page of its `nav`.
fn front_page(tool: &Tool, root: &Path) -> Result<String> {
    let docs = root.join(&tool.docs);
    let mut names = vec!["index.md", "README.md", "index.markdown", "README.markdown"];
    let mut waiting: Vec<&NavEntry> = tool.nav.iter().flatten().rev().collect();
    while let Some(entry) = waiting.pop() {
        names.extend(entry.target.as_deref());
        waiting.extend(entry.children.iter().rev());
    }
    let mut paths = names.into_iter().filter_map(|name| urls::join("", name));
    paths.find(|path| docs.join(path).is_file()).ok_or_else(|| {
        let error = Diagnostic::error(Rule::NoReadme, "there is no index.md in this folder");
        error.in_file(docs).help("create one, as the front page")
    })
}

fn read_theme(tool: &mut Tool, config: &Node, root: &Path) {
    let theme = config.get("theme");
    let language = theme.get("language").text().or(theme.get("locale").text());
    tool.book.language = language.map(|tag| tag.replace('_', "-"));
    let mut folders = vec![root.join(&tool.docs)];
    if let Some(folder) = theme.get("custom_dir").text() {
        folders.push(files::parent(&tool.files[0]).join(folder));
    }
    tool.book.logo = picture(tool, theme.get("logo"), &folders, root);
    tool.book.icon = picture(tool, theme.get("favicon"), &folders, root);

    let mut unused = Vec::new();
    for (holder, key) in [
        (theme, "custom_dir"),
        (config, "extra_css"),
        (config, "extra_javascript"),
    ] {
        if !holder.get(key).items().is_empty() {
            unused.push((key, holder.get(key).line));
        }
    }
    tool.note_old_theme(&unused);
}

/// A path from the root, or a full address.
fn picture(tool: &mut Tool, node: &Node, folders: &[PathBuf], root: &Path) -> Option<String> {
    let typed = node.text()?;
    if Local::parse(typed).is_none() {
        return Some(typed.into());
    }
    for folder in folders {
        let file = files::resolved(&folder.join(typed.trim_start_matches('/')));
        if file.is_file() && file.starts_with(root) {
            return Some(path_below(root, &file));
        }
    }
    let warning = Diagnostic::warning(Rule::MissingFile, format!("`{typed}` does not exist"))
        .at(&tool.files[0], node.line)
        .help("correct the path, or add the file");
    tool.findings.push(warning);
    None
}

/// They are written as a list of names and of maps, or as one map.
fn additions(node: &Node) -> Vec<Addition<'_>> {
    let mut all = Vec::new();
    for item in node.items() {
        all.extend(item.text().map(|name| Addition {
            name,
            options: item,
        }));
        for (name, options) in item.entries() {
            if options.get("enabled").truth() != Some(false) {
                all.push(Addition { name, options });
            }
        }
    }
    for addition in &mut all {
        let name = addition.name.trim_start_matches("markdown.extensions.");
        addition.name = name.trim_start_matches("material/");
    }
    all
}

fn read_additions(tool: &mut Tool, config: &Node, root: &Path) {
    let mut lacking = Vec::new();
    for Addition { name, options } in additions(config.get("plugins")) {
        if name == "redirects" {
            read_redirects(tool, options.get("redirect_maps"));
        } else if !OUR_PLUGINS.contains(&name) {
            lacking.push((name.to_owned(), options.line));
        }
    }
    for Addition { name, options } in additions(config.get("markdown_extensions")) {
        let mut unknown_options = Vec::new();
        match name {
            "toc" => {
                match slugs(options.get("slugify")) {
                    Some(slugs) => tool.slugs = slugs,
                    None => unknown_options.push("slugify"),
                }
                if options
                    .get("separator")
                    .text()
                    .is_some_and(|own| own != "-")
                {
                    unknown_options.push("separator");
                }
            }
            "pymdownx.snippets" => tool.snippets = Some(snippets(tool, options, root)),
            _ if OUR_EXTENSIONS.contains(&name) => {}
            _ => lacking.push((name.to_owned(), options.line)),
        }
        for option in unknown_options {
            lacking.push((format!("{name}: {option}"), options.line));
        }
    }
    for hook in config.get("hooks").items() {
        lacking.extend(hook.text().map(|file| (file.to_owned(), hook.line)));
    }
    tool.warn_of_lacking(&lacking);
}

/// None for a function that we do not know.
fn slugs(slugify: &Node) -> Option<Slugs> {
    let function = slugify.tag.rsplit(':').next().unwrap_or_default();
    let case = slugify.get("kwds").get("case").text();
    match function {
        "" | "markdown.extensions.toc.slugify" => Some(Slugs::Ascii),
        "markdown.extensions.toc.slugify_unicode" => Some(Slugs::Unicode),
        "pymdownx.slugs.uslugify" => Some(Slugs::Pymdown { keeps_case: false }),
        "pymdownx.slugs.slugify" => Some(Slugs::Pymdown {
            keeps_case: matches!(case, None | Some("none")),
        }),
        _ => None,
    }
}

fn snippets(tool: &Tool, options: &Node, root: &Path) -> Snippets {
    let own_folder = path_below(root, files::parent(&tool.files[0]));
    let mut folders = Vec::new();
    for item in options.get("base_path").items() {
        // `!relative $docs_dir/parts` and its like.
        let typed = item.text().unwrap_or_default();
        folders.extend(match typed.strip_prefix("$docs_dir") {
            Some(rest) => urls::join(&tool.docs, rest.trim_start_matches('/')),
            None => urls::join(&own_folder, &typed.replace("$config_dir", ".")),
        });
    }
    if folders.is_empty() {
        folders.push(own_folder);
    }
    let appended = options.get("auto_append").items().iter();
    Snippets {
        folders,
        appended: appended.filter_map(Node::text).map(String::from).collect(),
        are_dedented: options.get("dedent_subsections").truth() == Some(true),
    }
}

fn read_redirects(tool: &mut Tool, maps: &Node) {
    for (old, node) in maps.entries() {
        let new = node.text().unwrap_or_default();
        let (page, hash) = split_at_hash(new);
        let to = match web_address(new) {
            Some(url) => Destination::Elsewhere(url),
            None => Destination::InSite {
                address: tool.page_address(page),
                hash: hash.into(),
            },
        };
        tool.redirects.push(Redirect {
            from: tool.page_address(old),
            to,
            line: Some(node.line),
        });
    }
}
