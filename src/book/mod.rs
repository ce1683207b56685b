//! The book half: README to page.
