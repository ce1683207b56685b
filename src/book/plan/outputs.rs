//! What a plan puts at each address, and the small files of a site.

use super::layout::{Layout, SITEMAP};
use super::order::Orders;
use super::page::PlannedPage;
use crate::book::dom::{escape_into, urls};
use crate::book::load::Destination;
use crate::book::render::{self, NOT_FOUND, SiteFile};
use crate::files::Content;
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Output {
    pub address: String,
    pub body: Body,
    pub role: Role,
    /// The path of the file that it is a copy of.
    pub original: Option<String>,
}

#[derive(Clone)]
pub enum Body {
    /// The same `Arc` as in the last plan, unless the page had to be planned again.
    Page(Arc<PlannedPage>),
    Bytes(Vec<u8>),
    /// Made anew each time that it is needed, since a large site could not hold all such files.
    OnDemand(Arc<dyn Fn() -> Vec<u8> + Send + Sync>),
    /// With the real path of its original.
    Copy(PathBuf),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A file of someone else's in its place stops the build.
    Needed,
    /// A file of someone else's in its place stays, and the build goes on.
    Extra,
}

/// What a body holds, once it is needed.
pub enum Held<'a> {
    Bytes(Cow<'a, [u8]>),
    CopyOf(&'a Path),
}

impl Body {
    pub fn held(&self) -> Held<'_> {
        match self {
            Self::Page(page) => Held::Bytes(page.html.as_bytes().into()),
            Self::Bytes(bytes) => Held::Bytes(bytes.into()),
            Self::OnDemand(make) => Held::Bytes(make().into()),
            Self::Copy(original) => Held::CopyOf(original),
        }
    }
}

impl Held<'_> {
    pub fn content(&self) -> Content<'_> {
        match self {
            Self::Bytes(bytes) => Content::Bytes(bytes),
            Self::CopyOf(original) => Content::CopyOf(original),
        }
    }
}

impl Output {
    pub fn on_demand(
        address: impl Into<String>,
        make: impl Fn() -> Vec<u8> + Send + Sync + 'static,
    ) -> Self {
        Self {
            address: address.into(),
            body: Body::OnDemand(Arc::new(make)),
            role: Role::Extra,
            original: None,
        }
    }

    pub fn text(address: impl Into<String>, text: String, role: Role) -> Self {
        Self {
            address: address.into(),
            body: Body::Bytes(text.into()),
            role,
            original: None,
        }
    }

    pub fn extra(file: SiteFile) -> Self {
        Self::text(file.path, file.text, Role::Extra)
    }
}

/// Those that take no rendering: copies, forwards, the sitemap and `.nojekyll`.
pub fn plain_files(layout: &Layout<'_>, orders: &Orders) -> Vec<Output> {
    let inputs = layout.inputs;
    let mut outputs = Vec::new();
    for (address, file) in &layout.files {
        outputs.push(Output {
            address: address.clone(),
            body: Body::Copy(file.real.clone()),
            role: Role::Needed,
            original: Some(file.path.clone()),
        });
    }
    if !inputs.project.is_site() {
        return outputs;
    }
    for (from, &number) in &layout.forwards {
        let to = &inputs.pages[number].address;
        let order = orders.of_page(layout, number);
        let title = match order.positions[number] {
            Some(position) => &order.index.pages[position].title,
            None => to,
        };
        let canonical = inputs.project.public_url(to);
        let link = urls::relative(urls::folder_of(from), to);
        let forward = render::redirect_page(
            &inputs.project.book,
            from,
            &link,
            title,
            canonical.as_deref(),
        );
        outputs.push(Output::text(forward.path, forward.text, Role::Needed));
    }
    outputs.extend(redirects(layout));
    if let Some(domain) = inputs
        .project
        .tool
        .iter()
        .find_map(|tool| tool.domain.as_ref())
        && !layout.is_taken("CNAME")
    {
        outputs.push(Output::text("CNAME", format!("{domain}\n"), Role::Extra));
    }
    // GitHub Pages would otherwise run Jekyll, which drops `_book/`.
    if !layout.is_taken(".nojekyll") {
        outputs.push(Output::text(".nojekyll", String::new(), Role::Extra));
    }
    if inputs.project.book.url.is_some() && !layout.is_taken(SITEMAP) {
        outputs.push(Output::text(SITEMAP, sitemap(layout), Role::Needed));
    }
    outputs
}

/// A page for each redirect that another tool's configuration asks for.
fn redirects(layout: &Layout<'_>) -> Vec<Output> {
    let project = &layout.inputs.project;
    let mut outputs = Vec::new();
    for (from, redirect) in &layout.redirects {
        let (link, title, canonical) = match &redirect.to {
            Destination::InSite { address, hash } => (
                urls::relative(urls::folder_of(from), address) + hash,
                address,
                project.public_url(address),
            ),
            Destination::Elsewhere(url) if urls::can_run(url, false) => continue,
            Destination::Elsewhere(url) => (url.clone(), url, None),
        };
        let page = render::redirect_page(&project.book, from, &link, title, canonical.as_deref());
        outputs.push(Output::text(page.path, page.text, Role::Needed));
    }
    outputs
}

fn sitemap(layout: &Layout<'_>) -> String {
    let project = &layout.inputs.project;
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml.push_str("<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n");
    for page in &layout.inputs.pages {
        if page.address == NOT_FOUND {
            continue;
        }
        if let Some(url) = project.public_url(&page.address) {
            xml.push_str("<url><loc>");
            escape_into(&mut xml, &url, false);
            xml.push_str("</loc>");
            let source = project.path_of(&page.markdown.found.real);
            if let Some(date) = layout.inputs.dates.get(&source) {
                xml.extend(["<lastmod>", date, "</lastmod>"]);
            }
            xml.push_str("</url>\n");
        }
    }
    xml + "</urlset>\n"
}
