//! Gathers what the theme is told of a page, beside its article.

use super::articles::Summary;
use super::layout::Layout;
use super::order::Orders;
use crate::book::dom::urls::{self, Local};
use crate::book::load::Piece;
use crate::book::render::{InLanguage, Navigation, PageDetails, SiteLink};
use crate::book::site_index::{HOME, SiteIndex};
use crate::front_matter;

/// All but the navigation, which costs most.
pub fn of_page(
    layout: &Layout<'_>,
    orders: &Orders,
    number: usize,
    summary: &Summary,
) -> PageDetails {
    let (project, page) = (&layout.inputs.project, &layout.inputs.pages[number]);
    let path = &page.markdown.found.path;
    // GitHub shows a link's target only as a path.
    let real_path = project.path_of(&page.markdown.found.real);
    let in_repository = |view| project.repository.as_ref()?.link(view, "", &real_path);
    // The 404 page has no position. It stands at no one address, so it is not shared or copied.
    let order = orders.of_page(layout, number);
    let position = order.positions[number];
    let markdown_address = position.and(page.markdown_address.as_ref());
    PageDetails {
        description: summary.description.clone(),
        source: urls::name_of(path).into(),
        source_url: in_repository("blob"),
        edit_url: in_repository("edit"),
        url: position.and_then(|_| project.public_url(&page.address)),
        image: position.and_then(|_| shared_picture(layout, number, summary)),
        updated: layout.inputs.dates.get(&real_path).cloned(),
        // Only a project's own template can ask for it.
        extra: match project.book.theme {
            Some(_) => front_matter::values(&page.markdown.saved.text),
            None => Default::default(),
        },
        markdown_url: markdown_address.map(|address| layout.link(&page.address, address)),
        ..at_address(layout, orders, &page.address)
    }
}

/// None for a lone page. Beside [`languages`], it depends only on the index of its language.
pub fn navigation(layout: &Layout<'_>, orders: &Orders, number: usize) -> Option<Navigation> {
    if !layout.inputs.project.is_site() {
        return None;
    }
    let order = orders.of_page(layout, number);
    let mut navigation = Navigation::of(&order.index, order.positions[number]);
    navigation.languages = languages(layout, orders, number);
    Some(navigation)
}

/// Where each of the site's languages has this page. Empty if the site has only one.
pub fn languages(layout: &Layout<'_>, orders: &Orders, number: usize) -> Vec<InLanguage> {
    let (inputs, translations) = (layout.inputs, &layout.translations);
    if orders.all.len() == 1 {
        return Vec::new();
    }
    let mut languages = Vec::new();
    for (language, order) in orders.all.iter().enumerate() {
        let counterpart = translations.counterpart(number, language);
        let address = &inputs.pages[counterpart.unwrap_or(order.numbers[0])].address;
        let from_here = || layout.link(&inputs.pages[number].address, address);
        let alternate = inputs.project.public_url(address).unwrap_or_else(from_here);
        languages.push(InLanguage {
            tag: order.index.language.clone(),
            address: urls::encode_path(address),
            alternate: counterpart.map(|_| alternate),
            is_current: language == translations.language_of(number),
        });
    }
    languages
}

/// For a page of a site that has no Markdown. `index` is that of its language.
pub fn of_plain_page(
    layout: &Layout<'_>,
    orders: &Orders,
    index: &SiteIndex,
    address: &str,
) -> PageDetails {
    PageDetails {
        navigation: Some(Navigation::of(index, None)),
        ..at_address(layout, orders, address)
    }
}

/// What any page at `address` has.
fn at_address(layout: &Layout<'_>, orders: &Orders, address: &str) -> PageDetails {
    let (project, look) = (&layout.inputs.project, &layout.inputs.look);
    let link_to = |piece: &Piece| layout.text_in(address, std::slice::from_ref(piece));
    let mut links = Vec::new();
    for (label, pieces) in &look.margins.links {
        links.push(SiteLink {
            label: label.clone(),
            url: layout.text_in(address, pieces),
        });
    }
    PageDetails {
        links,
        footer_text: layout.text_in(address, &look.margins.footer),
        home_url: (address != HOME).then(|| layout.link(address, HOME)),
        // A site has one name in all its languages.
        home_title: orders.main().index.pages[0].title.clone(),
        root: layout.root(address),
        repository: project.repository.as_ref().map(|known| known.url.clone()),
        logo: look.logo.as_ref().map(link_to),
        icon: look.icon.as_ref().map(link_to),
        css: layout.text_in(address, &look.css),
        head: layout.text_in(address, &look.head),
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
        Some(Piece::PageOf(_)) | None => {}
    }
    let src = summary.picture.as_ref()?;
    let Some(local) = Local::parse(src) else {
        return Some(src.clone());
    };
    project.public_url(&urls::join(urls::folder_of(&page.address), &local.path)?)
}
