//! The book half, driven as a user would drive it.

mod adopt;
mod around_article;
mod bad_input;
mod blocks;
mod byte_edits;
mod check;
mod corpus;
mod file_blocks;
mod from_page;
mod from_page_random;
mod hand_kept;
mod manual;
mod markdown;
mod merging;
mod ordinary_files;
mod page_format;
mod project;
mod properties;
mod refusals;
mod serve;
mod settings;
mod site;
mod theme;
