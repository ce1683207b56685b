//! Cuts a byte stream into lines of bounded length, and makes them safe to show.

use crate::diagnostic::harmless;

/// The rest of a longer line is only in the raw log.
const MAX_LINE: usize = 8 << 20;
const MAX_SHOWN: usize = 4000;

#[derive(Default)]
pub struct Lines {
    partial: Vec<u8>,
}

impl Lines {
    pub fn feed(&mut self, bytes: &[u8], mut each: impl FnMut(&str)) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let room = MAX_LINE - self.partial.len();
            let kept = &piece[..piece.len().min(room)];
            self.partial.extend_from_slice(kept);
            if piece.ends_with(b"\n") {
                self.finish(&mut each);
            }
        }
    }

    /// Hands over a last line that has no line end.
    pub fn finish(&mut self, mut each: impl FnMut(&str)) {
        if self.partial.is_empty() {
            return;
        }
        // Replacement characters would triple the size of a long line of binary.
        if self.partial.len() > MAX_SHOWN && !self.partial.starts_with(b"{") {
            self.partial.truncate(MAX_SHOWN * 4);
        }
        let line = String::from_utf8_lossy(&self.partial);
        let line = line.trim_start_matches('\u{feff}');
        each(line.trim_end_matches(['\n', '\r']));
        self.partial.clear();
    }
}

/// At most `limit` bytes of `text`, ending between characters.
pub fn clip(text: &str, limit: usize) -> &str {
    &text[..text.floor_char_boundary(limit)]
}

/// One line, safe for a terminal: escape sequences dropped, other control characters replaced.
pub fn clean(line: &str) -> String {
    // A progress bar redraws itself after each carriage return, and the last drawing stays.
    let line = line
        .trim_end_matches('\r')
        .rsplit('\r')
        .next()
        .unwrap_or_default();
    let short = clip(line, MAX_SHOWN);
    let mut text = if short.contains('\x1b') {
        harmless(&anstream::adapter::strip_str(short).to_string())
    } else if short.contains(char::is_control) {
        harmless(short)
    } else {
        short.into()
    };
    if short.len() < line.len() {
        text.push('…');
    }
    text
}
