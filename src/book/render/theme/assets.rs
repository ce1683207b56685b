//! A page's style and script: joined and inlined for a lone page, shared files for a site.

use super::built_in;
use super::features::{self, Features, NOT_FOUND};
use super::unused::Unused;
use crate::book::dom::css;
use crate::book::format::Hash;
use crate::book::render::site::{SHARED_FOLDER, SiteFile};
use crate::book::words::Words;
use std::collections::BTreeMap;

/// What every page has. Controls and search come early, so a project's own files overrule them.
const STYLES: [&str; 7] = [
    "tokens.css",
    "controls.css",
    "search.css",
    "layout.css",
    "prose.css",
    "components.css",
    "print.css",
];
const SCRIPTS: [&str; 7] = [
    "place.js",
    "matching.js",
    "loose-matching.js",
    "query.js",
    "page.js",
    "drawer.js",
    "search.js",
];

pub struct Assets {
    style: Bundle,
    script: Bundle,
    feature_styles: Vec<(&'static str, Bundle)>,
    feature_scripts: Vec<(&'static str, Bundle)>,
}

/// Text that a page inlines, or links to.
struct Bundle {
    text: String,
    /// In a site.
    path: String,
    /// The path, with a query that changes with the text, so that no browser keeps an old one.
    address: String,
}

impl Bundle {
    fn new(name: &str, text: String) -> Self {
        let path = format!("{SHARED_FOLDER}/{name}");
        let address = format!("{path}?v={}", Hash::of(text.bytes()));
        Self {
            text,
            path,
            address,
        }
    }
}

impl Assets {
    pub fn new(own: &BTreeMap<String, String>, accent: Option<&str>) -> Self {
        let text_of = |name: &str| match own.get(name) {
            // The semicolon ends a last statement that would run on into the next file.
            Some(text) if name.ends_with(".js") => format!("{text}\n;\n"),
            Some(text) => text.clone(),
            None if !is_of_use(name, own) => String::new(),
            None => built_in(name).into(),
        };
        let bundles_of_features = |extension: &str| {
            let mut bundles = Vec::new();
            for feature in features::in_order() {
                let name = format!("{feature}.{extension}");
                let text = text_of(&name);
                if !text.is_empty() {
                    bundles.push((feature, Bundle::new(&name, text)));
                }
            }
            bundles
        };
        let mut style = STYLES.map(text_of).concat();
        if let Some(colour) = accent {
            style += &format!(":root {{ --brand: {colour}; }}\n");
        }
        Self {
            style: Bundle::new("style.css", style),
            script: Bundle::new("script.js", words_script() + &SCRIPTS.map(text_of).concat()),
            feature_styles: bundles_of_features("css"),
            feature_scripts: bundles_of_features("js"),
        }
    }

    fn styles<'a>(&'a self, features: &'a Features) -> impl Iterator<Item = &'a Bundle> {
        let of_features = needed(&self.feature_styles, features);
        std::iter::once(&self.style).chain(of_features)
    }

    fn scripts<'a>(&'a self, features: &'a Features) -> impl Iterator<Item = &'a Bundle> {
        let of_features = needed(&self.feature_scripts, features);
        std::iter::once(&self.script).chain(of_features)
    }

    /// All of a page's style, with the project's own `css` last, to go inside `<style>`.
    pub fn inline_style(&self, features: &Features, css: &str, unused: &Unused) -> String {
        // A browser ignores an `@import` that follows a rule.
        let (imports, rules) = css.split_at(length_of_imports(css));
        let mut style = imports.to_owned();
        for bundle in self.styles(features) {
            style += &unused.left_out_of(&bundle.text);
        }
        style.push_str(rules);
        without_end_tag(&style, "style")
    }

    /// All of a page's script, to go inside `<script>`.
    pub fn inline_script(&self, features: &Features) -> String {
        let texts = self.scripts(features).map(|bundle| bundle.text.as_str());
        without_end_tag(&texts.collect::<String>(), "script")
    }

    pub fn style_addresses(&self, features: &Features, root: &str) -> Vec<String> {
        addresses(self.styles(features), root)
    }

    pub fn script_addresses(&self, features: &Features, root: &str) -> Vec<String> {
        addresses(self.scripts(features), root)
    }

    pub fn site_files(&self) -> Vec<SiteFile> {
        // The page that says "not found" carries all its files within it.
        let mut features = Features::from_iter(features::in_order());
        features.remove(NOT_FOUND);
        let bundles = self.styles(&features).chain(self.scripts(&features));
        let files = bundles.map(|bundle| SiteFile {
            path: bundle.path.clone(),
            text: bundle.text.clone(),
        });
        files.collect()
    }
}

/// Some built-in files only serve a project's own scripts.
fn is_of_use(name: &str, own: &BTreeMap<String, String>) -> bool {
    let has = |name| own.contains_key(name);
    match name {
        "site-sections.js" => has("search.js"),
        "loose-matching.js" => (has("search.js") || has("site.js")) && !has("matching.js"),
        _ => true,
    }
}

/// It is no file that a project can replace, since `[book.words]` does that.
fn words_script() -> String {
    let mut entries = Vec::new();
    for (key, word) in Words::default().of_scripts() {
        entries.push(format!("{key}:{}", serde_json::json!(word)));
    }
    let (script, entries) = (built_in("words.js"), entries.join(","));
    script.replacen("{}", &format!("{{{entries}}}"), 1)
}

fn needed<'a>(
    bundles: &'a [(&'static str, Bundle)],
    features: &'a Features,
) -> impl Iterator<Item = &'a Bundle> {
    let needed = bundles.iter().filter(|(name, _)| features.contains(name));
    needed.map(|(_, bundle)| bundle)
}

fn addresses<'a>(bundles: impl Iterator<Item = &'a Bundle>, root: &str) -> Vec<String> {
    bundles
        .map(|bundle| format!("{root}{}", bundle.address))
        .collect()
}

/// How much of a style sheet's start is `@import` statements, with what stands between them.
fn length_of_imports(sheet: &str) -> usize {
    let imports = css::addresses(sheet)
        .into_iter()
        .filter_map(|one| one.import);
    let leading = imports.take_while(|import| !import.follows_rule);
    leading.last().map_or(0, |import| import.bytes.end)
}

/// Keeps `text` from ending the element that holds it. CSS and JavaScript read `<\/` as `</`.
pub fn without_end_tag(text: &str, tag: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    let mut done = 0;
    for at in memchr::memmem::find_iter(text.as_bytes(), "</") {
        let name = text.get(at + 2..at + 2 + tag.len());
        if name.is_some_and(|name| name.eq_ignore_ascii_case(tag)) {
            safe.extend([&text[done..=at], "\\"]);
            done = at + 1;
        }
    }
    safe + &text[done..]
}
