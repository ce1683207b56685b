//! Writes coloured code as flat spans: one for each run of one colour within a line.
//!
//! No span crosses a line end, so an edit to one line of code changes one line of the page.

use crate::book::dom::escape_into;

#[derive(Default)]
pub struct Spans {
    html: String,
    /// The class of the span that is open, or nothing.
    open: &'static str,
}

impl Spans {
    /// `text` has a newline only at its end, if at all. An empty class is no colour.
    pub fn push(&mut self, class: &'static str, text: &str) {
        if !text.trim_ascii().is_empty() {
            self.switch_to(class);
        }
        escape_into(&mut self.html, text, false);
        if text.ends_with('\n') {
            self.switch_to("");
        }
    }

    pub fn finish(mut self) -> String {
        self.switch_to("");
        self.html
    }

    fn switch_to(&mut self, class: &'static str) {
        if class == self.open {
            return;
        }
        if !self.open.is_empty() {
            let before_blanks = self.html.trim_ascii_end().len();
            self.html.insert_str(before_blanks, "</span>");
        }
        if !class.is_empty() {
            self.html.extend(["<span class=\"token-", class, "\">"]);
        }
        self.open = class;
    }
}
