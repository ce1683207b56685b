//! Gathers what the theme is told of a page, beside its article.

use super::articles::Summary;
use super::layout::Layout;
use super::order::Order;
use crate::book::dom::urls::{self, Local};
use crate::book::load::Piece;
use crate::book::render::{Navigation, PageDetails};
use crate::book::site_index::{HOME, SiteIndex};

pub fn of_page(
    layout: &Layout<'_>,
    order: &Order,
    number: usize,
    summary: &Summary,
) -> PageDetails {
    let (project, page) = (&layout.inputs.project, &layout.inputs.pages[number]);
    let path = &page.markdown.found.path;
    // GitHub shows a link's target only as a path.
    let real_path = project.path_of(&page.markdown.found.real);
    let in_repository = |view| project.repository.as_ref()?.link(view, "", &real_path);
    // The 404 page has no position. It stands at no one address, so it is not shared or copied.
    let position = order.positions[number];
    let markdown_address = position.and(page.markdown_address.as_ref());
    PageDetails {
        description: summary.description.clone(),
        source: path.rsplit('/').next().unwrap_or(path).into(),
        source_url: in_repository("blob"),
        edit_url: in_repository("edit"),
        url: position.and_then(|_| project.public_url(&page.address)),
        image: position.and_then(|_| shared_picture(layout, number, summary)),
        markdown_url: markdown_address.map(|address| layout.link(&page.address, address)),
        ..at_address(layout, &order.index, &page.address, position)
    }
}

/// What any page at `address` has, even one with no Markdown.
pub fn at_address(
    layout: &Layout<'_>,
    index: &SiteIndex,
    address: &str,
    position: Option<usize>,
) -> PageDetails {
    let (project, look) = (&layout.inputs.project, &layout.inputs.look);
    let link_to = |piece: &Piece| layout.text_in(address, std::slice::from_ref(piece));
    PageDetails {
        home_url: (address != HOME).then(|| layout.link(address, HOME)),
        home_title: index.pages[0].title.clone(),
        root: layout.root(address),
        repository: project.repository.as_ref().map(|known| known.url.clone()),
        logo: look.logo.as_ref().map(link_to),
        icon: look.icon.as_ref().map(link_to),
        css: layout.text_in(address, &look.css),
        head: layout.text_in(address, &look.head),
        navigation: project.is_site().then(|| Navigation::of(index, position)),
        ..PageDetails::default()
    }
}

/// The full address of the picture for a shared link.
fn shared_picture(layout: &Layout<'_>, number: usize, summary: &Summary) -> Option<String> {
    let inputs = layout.inputs;
    let (project, page) = (&inputs.project, &inputs.pages[number]);
    match page.markdown.image.as_ref().or(inputs.look.image.as_ref()) {
        Some(Piece::Text(url)) => return Some(url.clone()),
        Some(Piece::AddressOf(file)) => return project.public_url(layout.address_of(file)),
        Some(Piece::InSite(address)) => return project.public_url(address),
        None => {}
    }
    let src = summary.picture.as_ref()?;
    let Some(local) = Local::parse(src) else {
        return Some(src.clone());
    };
    project.public_url(&urls::join(urls::folder_of(&page.address), &local.path)?)
}
