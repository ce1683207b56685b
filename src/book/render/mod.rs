//! Turns a document's tree into a page. Nothing here reads the disk or the clock.
//!
//! An [`Article`] is the document with its title, contents and components. A [`Shell`] is what the
//! [`Theme`] puts around it. `site` adds what only a site has: navigation, search and small pages.

mod article;
pub mod contents;
mod description;
pub mod generated;
mod site;
mod site_pages;
mod theme;
mod title;

pub use article::{Article, ArticleSettings};
pub use site::{
    InLanguage, NOT_FOUND, Navigation, SHARED_FOLDER, SearchText, SiteFile, is_search_file,
    markdown_files, page_list_address, search_file, search_files,
};
pub use site_pages::redirect_page;
pub use theme::{PageDetails, Shell, SiteLink, Theme};
