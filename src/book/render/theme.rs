//! Sets an article in the theme: the embedded files, or a project's own by the same names.

use super::Article;
use crate::book::align::Hash;
use crate::book::dom;
use crate::book::dom::blocks::Block;
use crate::book::format::fingerprints;
use crate::book::format::passages::outline;
use crate::book::keep::{self, Slot};
use crate::config::Book;
use crate::diagnostic::{Diagnostic, Result, Rule};
use include_dir::{Dir, include_dir};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

static EMBEDDED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/theme");
const TEMPLATE: &str = "page.html.tera";
const STYLES: [&str; 5] = [
    "tokens.css",
    "layout.css",
    "prose.css",
    "components.css",
    "print.css",
];
const SCRIPTS: [&str; 2] = ["page.js", "search.js"];
const SLOTS: [(Slot, &str); 6] = [
    (Slot::Head, "head"),
    (Slot::Top, "top"),
    (Slot::Sidebar, "sidebar"),
    (Slot::AfterArticle, "after"),
    (Slot::Footer, "footer"),
    (Slot::Bottom, "bottom"),
];

pub struct Theme {
    templates: Vec<(String, String)>,
    /// Named in errors.
    template_file: PathBuf,
    style: String,
    script: String,
    language: String,
    web_fonts: bool,
}

/// What a template knows of its page, beside the article.
#[derive(Default, Serialize)]
pub struct Facts {
    pub description: String,
    /// The name of the Markdown file, and its address in the repository.
    pub source: String,
    pub source_url: Option<String>,
    pub url: Option<String>,
    pub image: Option<String>,
    /// The way back from a linked page.
    pub home_url: Option<String>,
    pub home_title: String,
    /// The project's own style sheet, with addresses that work from this page.
    #[serde(skip)]
    pub css: String,
}

/// A page that lacks only its article's HTML, which costs most.
pub struct Shell {
    tera: tera::Tera,
    context: tera::Context,
    template_file: PathBuf,
    newline: &'static str,
    pub fingerprints: Vec<Hash>,
}

impl Theme {
    /// `own` holds the files of the project's theme folder.
    pub fn new(mut own: BTreeMap<String, String>, book: &Book) -> Self {
        let template_file = book.theme.clone().unwrap_or_default().join(TEMPLATE);
        let mut text = |name: &str| {
            let embedded = || {
                EMBEDDED
                    .get_file(name)
                    .and_then(|file| file.contents_utf8())
                    .unwrap_or("")
                    .replace('\r', "")
            };
            own.remove(name).unwrap_or_else(embedded)
        };
        let accent = book
            .accent
            .iter()
            .map(|colour| format!(":root {{ --brand: {colour}; }}\n"));
        let style: String = STYLES.map(&mut text).into_iter().chain(accent).collect();
        let script = SCRIPTS.map(&mut text).concat();
        let mut templates = vec![(TEMPLATE.into(), text(TEMPLATE))];
        templates.extend(own.into_iter().filter(|(name, _)| name.ends_with(".tera")));
        let language = book.language.clone().unwrap_or_else(|| "en".into());
        Self {
            templates,
            template_file,
            style,
            script,
            language,
            web_fonts: book.web_fonts,
        }
    }

    pub fn shell(
        &self,
        article: &Article,
        facts: &Facts,
        kept: &[(Slot, &Block)],
        newline: &'static str,
    ) -> Result<Shell> {
        let lines = |text: &str| text.replace('\n', newline);
        let mut tera = tera::Tera::new();
        tera.autoescape_on([".tera"]);
        let templates = self
            .templates
            .iter()
            .map(|(name, text)| (name, lines(text)));
        tera.add_raw_templates(templates)
            .map_err(|error| template_error(&error, &self.template_file))?;

        let mut context = tera::Context::from_serialize(facts)
            .map_err(|error| template_error(&error, &self.template_file))?;
        let in_slot = |slot| {
            kept.iter()
                .filter(move |kept| kept.0 == slot)
                .flat_map(|kept| [&kept.1.html, newline])
        };
        let slots: BTreeMap<&str, String> = SLOTS
            .iter()
            .map(|&(slot, name)| (name, in_slot(slot).collect()))
            .collect();
        context.insert(
            "footer",
            &(!article.has_own_footer || !slots["footer"].is_empty()),
        );
        context.insert("kept", &slots);
        context.insert("title", &article.title);
        context.insert("language", &self.language);
        context.insert("web_fonts", &self.web_fonts);
        // Either could end its element early. Both languages read `<\/` as `</`.
        context.insert(
            "style",
            &lines(&[&*self.style, &facts.css].concat()).replace("</", "<\\/"),
        );
        context.insert("script", &lines(&self.script).replace("</", "<\\/"));
        context.insert(
            "kept_title",
            &kept
                .iter()
                .any(|(slot, block)| *slot == Slot::Head && block.holds.tab_title),
        );
        // Stand-ins, so that what the theme itself says can be read back and fingerprinted.
        context.insert("main", "<main></main>");
        context.insert(
            "contents",
            if article.contents.is_some() {
                "<nav></nav>"
            } else {
                ""
            },
        );

        let template_file = self.template_file.clone();
        let mut shell = Shell {
            tera,
            context,
            template_file,
            newline,
            fingerprints: Vec::new(),
        };
        let tree = keep::parse(&shell.render()?, &shell.template_file)?.root;
        let read_back = outline(&tree);
        let missing = if read_back.spots.len() != kept.len() {
            Some(
                "each of kept.head, kept.top, kept.sidebar, kept.after, kept.footer and kept.bottom",
            )
        } else {
            let mut count = 0;
            tree.visit(&mut |element| count += usize::from(element.tag == "main"));
            (count != 1).then_some("main")
        };
        if let Some(missing) = missing {
            return Err(Diagnostic::error(
                Rule::Theme,
                "this template would lose or double part of the page",
            )
            .in_file(&shell.template_file)
            .help(format!(
                "print {missing} once, with `| safe`, and add no <main> or HTML-ONLY block"
            )));
        }
        shell.fingerprints = read_back
            .passages
            .iter()
            .map(|passage| passage.fingerprint())
            .collect();
        Ok(shell)
    }
}

impl Shell {
    /// `more` are fingerprints to record beside the shell's own.
    pub fn fill(&mut self, article: &Article, more: impl Iterator<Item = Hash>) -> Result<String> {
        for (name, tree) in [
            ("main", Some(&article.main)),
            ("contents", article.contents.as_ref()),
        ] {
            self.context.insert(
                name,
                &tree
                    .map(|tree| dom::write(tree, self.newline))
                    .unwrap_or_default(),
            );
        }
        // Two branches may each change one of these, so each has a line and a blank line to itself.
        let hashes: Vec<Hash> = self.fingerprints.iter().copied().chain(more).collect();
        let record = fingerprints::comment_text(&hashes, &self.newline.repeat(2));
        Ok(self.render()? + &format!("<!-- {record}{0}-->{0}", self.newline))
    }

    fn render(&self) -> Result<String> {
        self.tera
            .render(TEMPLATE, &self.context)
            .map_err(|error| template_error(&error, &self.template_file))
    }
}

fn template_error(error: &tera::Error, file: &std::path::Path) -> Diagnostic {
    Diagnostic::error(Rule::Theme, "the theme's template does not render")
        .in_file(file)
        .detail(error.to_string())
        .help("correct the template, or remove it to get the built-in one")
}
