//! Fills in the theme's template for one page, and records what the theme itself put there.

use super::features::{self, Features};
use super::head::{self, OwnTags};
use super::shared::{Likeness, with_newline};
use super::unused::Unused;
use super::{PageDetails, Theme, colours};
use crate::book::dom::blocks::Block;
use crate::book::dom::{self, Element};
use crate::book::format::Hash;
use crate::book::format::fingerprints;
use crate::book::keep::{self, Slot};
use crate::book::render::Article;
use crate::book::render::article::MAIN_ID;
use crate::book::render::site::escaped;
use crate::book::words::Words;
use crate::diagnostic::{Diagnostic, Result, Rule};
use serde::Serialize;
use tera::Context;

/// A page that lacks only its article's HTML, which costs most.
pub struct Shell {
    theme: Theme,
    context: Context,
    /// The site's tree, which follows the article's headings in `contents`.
    tree: String,
    newline: &'static str,
    /// The HTML of the sidebar's list of the article's headings.
    headings: String,
    /// Whether nothing but the built-in style can colour its code.
    has_short_colours: bool,
    /// The page as a later build will read it back, with an empty `<main>`.
    pub frame: Element,
}

/// A page that has no Markdown source, such as the one for a wrong address.
pub struct PlainPage<'a> {
    pub title: &'a str,
    pub language: Option<&'a str>,
    /// HTML, to follow the title.
    pub body: &'a str,
    /// Whether it may be served at any address, and so cannot link to its style.
    pub is_served_anywhere: bool,
}

/// What the template is told of a page, beside its details.
struct Page<'a> {
    title: &'a str,
    language: Option<&'a str>,
    features: Features,
    kept: Kept,
    has_footer: bool,
    is_served_anywhere: bool,
    newline: &'static str,
}

/// The HTML of the blocks that were typed outside the article, by their place.
#[derive(Default, Serialize)]
struct Kept {
    head: String,
    top: String,
    sidebar: String,
    after: String,
    footer: String,
    bottom: String,
}

impl Kept {
    fn new(blocks: &[(Slot, &Block)], newline: &str) -> Self {
        let mut kept = Self::default();
        for (slot, block) in blocks {
            let html = match slot {
                Slot::Head => &mut kept.head,
                Slot::Top => &mut kept.top,
                Slot::Sidebar => &mut kept.sidebar,
                Slot::AfterArticle => &mut kept.after,
                Slot::Footer => &mut kept.footer,
                Slot::Bottom => &mut kept.bottom,
            };
            html.extend([&block.html, newline]);
        }
        kept
    }
}

impl Shell {
    pub fn new(
        theme: &Theme,
        article: &Article,
        details: &PageDetails,
        outside: &[(Slot, &Block)],
        newline: &'static str,
    ) -> Result<Self> {
        let kept = Kept::new(outside, newline);
        // A project's own 404.md.
        let navigation = details.navigation.as_ref();
        let is_served_anywhere = navigation.is_some_and(|site| !site.is_in_tree());
        let features = features::used_by(&article.main, outside.iter().map(|(_, block)| *block));
        let page = Page {
            title: &article.title,
            language: article.language.as_deref(),
            features: features.clone(),
            has_footer: !article.replaced.footer || !kept.footer.is_empty(),
            kept,
            is_served_anywhere,
            newline,
        };
        let mut shell = Self::without_frame(theme, page, details)?;
        if let Some(contents) = &article.contents {
            shell.headings = dom::write(contents, newline);
        }
        if navigation.is_none() && theme.is_built_in {
            shell.trim(article, details, outside, &features)?;
        }
        let html = shell.render("<main></main>")?;
        shell.frame = shell.read_back(&html, outside.len())?;
        Ok(shell)
    }

    /// The whole page, which ends with the `record` of its frame.
    pub fn fill(&mut self, article: &mut Article, record: &[Hash]) -> Result<String> {
        if self.has_short_colours {
            colours::shorten(&mut article.main);
        }
        let newline = self.newline;
        let html = self.render(&dom::write(&article.main, newline))?;
        // Two branches may each change one entry, so a blank line parts each from the next.
        let record = fingerprints::comment_text(record, &newline.repeat(2));
        // A site holds every page at once, and this leaves no spare room in one.
        Ok([&html, "<!-- ", &record, newline, "-->", newline].concat())
    }

    fn without_frame(theme: &Theme, mut page: Page<'_>, details: &PageDetails) -> Result<Self> {
        let newline = page.newline;
        let lines = |text| with_newline(text, newline);
        let mut context =
            Context::from_serialize(details).map_err(|why| theme.templates.error(&why))?;
        let language = page.language.unwrap_or(&theme.language);
        context.insert("title", page.title);
        context.insert("language", language);
        context.insert("right_to_left", &head::is_right_to_left(language));
        context.insert("web_fonts", &theme.web_fonts);
        context.insert("footer", &page.has_footer);

        // Every template prints `kept.head`, so `[book] head` goes there too.
        if !details.head.trim().is_empty() {
            let head = lines(format!("{}\n", details.head.trim_end()));
            page.kept.head.insert_str(0, &head);
        }
        let own_tags = OwnTags::in_html(&page.kept.head);
        context.insert("kept", &page.kept);
        context.insert("kept_title", &own_tags.has_title());
        let words = theme.words(Some(language));
        context.insert("footer_text", &lines(details.footer_text.clone()));
        context.insert("updated_on", &updated_on(&words, details));
        context.insert("built_from", &built_from(&words, details));

        let mut tree = String::new();
        if let Some(navigation) = &details.navigation {
            page.features.extend(features::OF_SITE);
            tree = lines(navigation.tree_html(&details.root, &words));
        }
        if page.is_served_anywhere {
            page.features.insert(features::NOT_FOUND);
        }
        let site = details.navigation.as_ref();
        context.insert("site", &site.map(|site| site.links(&details.root, &words)));

        let shared = theme.shared_by(Likeness {
            is_linked: details.navigation.is_some() && !page.is_served_anywhere,
            features: page.features,
            language: language.into(),
            css: details.css.clone(),
            root: details.root.clone(),
            newline,
        });
        let tags = head::tags(page.title, details, &own_tags);
        context.insert("tags", &lines(format!("{}{tags}", shared.words_tag)));
        context.extend(shared.variables.clone());
        Ok(Self {
            theme: theme.clone(),
            context,
            tree,
            newline,
            headings: String::new(),
            has_short_colours: false,
            frame: Element::default(),
        })
    }

    /// Spares a lone page in the built-in theme the bytes that only other pages need.
    fn trim(
        &mut self,
        article: &Article,
        details: &PageDetails,
        outside: &[(Slot, &Block)],
        features: &Features,
    ) -> Result<()> {
        let mut blocks = article.main.blocks();
        blocks.extend(outside.iter().map(|(_, block)| *block));
        let mut texts = vec![details.css.as_str(), &details.head, &details.footer_text];
        texts.extend(blocks.iter().map(|block| &*block.html));
        self.has_short_colours = !texts.iter().any(|own| colours::may_be_styled_by(own));

        self.context.insert("style", "");
        let frame = self.render("")?;
        texts.push(&frame);
        let mut unused = Unused::in_page(&article.main, features, &texts);
        if self.has_short_colours {
            colours::long_selectors().for_each(|selector| unused.add(selector));
        }
        let style = self
            .theme
            .assets
            .inline_style(features, &details.css, &unused);
        self.context
            .insert("style", &with_newline(style, self.newline));
        Ok(())
    }

    fn render(&mut self, main: &str) -> Result<String> {
        self.context.insert("main", main);
        self.context
            .insert("contents", &format!("{}{}", self.headings, self.tree));
        self.theme.templates.render(&self.context, self.newline)
    }

    /// The tree of `html`, which must have one `<main>` and all of the kept blocks.
    fn read_back(&self, html: &str, block_count: usize) -> Result<Element> {
        let file = &self.theme.templates.file;
        let root = keep::parse(html, file)?.root;
        let mut main_count = 0;
        root.visit(&mut |element| main_count += usize::from(element.tag == "main"));
        let misprinted = if root.blocks().len() != block_count {
            "each of kept.head, kept.top, kept.sidebar, kept.after, kept.footer and kept.bottom"
        } else if main_count != 1 {
            "main"
        } else {
            return Ok(root);
        };
        let message = "this template would lose or double part of the page";
        let help = format!(
            "print {misprinted} once, with `| safe`, and add no <main> or HTML-ONLY block, \
             here or in `[book] head`"
        );
        let error = Diagnostic::error(Rule::Theme, message);
        Err(error.in_file(file).help(help))
    }
}

/// The footer's line that names the page's source, as HTML.
fn built_from(words: &Words, details: &PageDetails) -> String {
    let mut source = escaped(&details.source);
    if let Some(url) = &details.source_url {
        source = format!("<a href=\"{}\">{source}</a>", escaped(url));
    }
    words.around_html("built_from", &source)
}

/// The footer's line that gives the page's date, as HTML.
fn updated_on(words: &Words, details: &PageDetails) -> Option<String> {
    let date = escaped(details.updated.as_ref()?);
    let time = format!("<time datetime=\"{date}\">{date}</time>");
    Some(words.around_html("updated", &time))
}

impl Theme {
    pub(in crate::book::render) fn plain_page(
        &self,
        plain: &PlainPage<'_>,
        details: &PageDetails,
    ) -> Result<String> {
        let page = Page {
            title: plain.title,
            language: plain.language,
            features: Features::new(),
            kept: Kept::default(),
            has_footer: false,
            is_served_anywhere: plain.is_served_anywhere,
            newline: "\n",
        };
        let (title, body) = (escaped(plain.title), plain.body);
        let main = format!(
            "<main id=\"{MAIN_ID}\" class=\"main-content\">\n\
             <h1 class=\"article-title\">{title}</h1>\n{body}</main>\n"
        );
        Shell::without_frame(self, page, details)?.render(&main)
    }
}
