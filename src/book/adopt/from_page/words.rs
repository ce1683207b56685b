//! Edits the words and markup of a paragraph, an item, a cell or a heading, token by token.
//!
//! In a `Match` or a `Hunk` of tokens, the old side is the README and the new side is the page.

use super::editor::Editor;
use crate::book::adopt::editing::{self, Part, Speller, Splice, Token, TokenKey, passage_tokens};
use crate::book::align::{self, Hunk, Match};
use crate::book::dom::Element;
use crate::diagnostic::Result;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// One passage, as each file has it.
struct Versions<'a> {
    editor: &'a Editor<'a>,
    speller: Speller<'a>,
    readme: Vec<Token<'a>>,
    page: Vec<Token<'a>>,
    page_text: &'a str,
}

pub fn edit(editor: &Editor<'_>, in_readme: usize, in_page: usize) -> Result<Vec<Splice>> {
    let (readme, page) = (&editor.readme[in_readme], &editor.page[in_page]);
    let holder = editor.readme.holder(readme);
    let versions = Versions {
        editor,
        speller: Speller {
            is_in_html: editor.file.is_raw_html_element(&holder),
            ..editor.speller(in_page)
        },
        readme: passage_tokens(editor.readme, readme, editor.file.text),
        page: passage_tokens(editor.page, page, ""),
        page_text: &page.text,
    };
    let kept = versions.kept_tokens();
    let hunks = versions.hunks(&kept);
    let mut splices = Vec::new();
    for hunk in &hunks {
        let bytes = versions.bytes_of(&hunk.old, &holder);
        let splice = Splice::new(bytes, versions.spelled(hunk)?);
        splices.extend(sparing(splice, &editor.document.hidden));
    }
    for &pair in &kept {
        splices.extend(versions.attribute_edits(pair, &hunks));
    }
    Ok(splices)
}

/// Cuts a splice around the comments and README-ONLY text, which nobody saw in the page.
fn sparing(mut splice: Splice, hidden: &[Range<usize>]) -> Vec<Splice> {
    let mut pieces = Vec::new();
    for spared in hidden {
        if splice.bytes.start <= spared.start && spared.end <= splice.bytes.end {
            let rest = Splice::new(spared.end..splice.bytes.end, "");
            splice.bytes.end = spared.start;
            pieces.push(std::mem::replace(&mut splice, rest));
        }
    }
    pieces.push(splice);
    pieces
}

fn keys<'a>(tokens: &[Token<'a>]) -> Vec<TokenKey<'a>> {
    tokens.iter().map(Token::key).collect()
}

fn is_number(token: &Token<'_>) -> bool {
    matches!(token.part, Part::Word(word) if word.bytes().all(|byte| byte.is_ascii_digit()))
}

fn is_bare_address(token: &Token<'_>) -> bool {
    matches!(token.part, Part::Whole(element) if editing::is_bare_address(element))
}

impl Versions<'_> {
    fn typed(&self, in_readme: usize) -> &str {
        self.editor.file.get(&self.readme[in_readme].bytes)
    }

    /// The tokens whose bytes can stay as they are.
    fn kept_tokens(&self) -> Vec<Match> {
        let common = align::common(&keys(&self.readme), &keys(&self.page));
        let in_page: HashMap<usize, usize> = common.iter().map(|it| (it.old, it.new)).collect();
        let mut kept = Vec::new();
        for pair in common {
            let (readme, page) = (&self.readme[pair.old], &self.page[pair.new]);
            // One half of a pair of marks cannot stay without the other.
            let is_half = matches!(readme.part, Part::Open(_) | Part::Close(_));
            if !is_half || in_page.get(&readme.partner) == Some(&page.partner) {
                kept.push(pair);
            }
        }
        if self.speller.uses_tags {
            let in_readme: HashSet<usize> = kept.iter().map(|pair| pair.old).collect();
            kept.retain(|&pair| !self.may_change_meaning(pair, &in_readme));
        }
        kept
    }

    /// Whether the edits around a token may have changed what its bytes mean.
    fn may_change_meaning(&self, pair: Match, kept: &HashSet<usize>) -> bool {
        let typed = self.typed(pair.old);
        match self.readme[pair.old].part {
            Part::Open(element) | Part::Close(element) => {
                element.tag != "a" && !typed.starts_with('<')
            }
            Part::Whole(element) => element.tag == "a" && !typed.starts_with(['<', '[']),
            // A `<br>` counts as a space, though none was typed.
            Part::Space => typed.is_empty(),
            Part::Word(word) => {
                let mut just_before = pair.old.saturating_sub(2)..pair.old;
                let may_start_line = pair.new < 2 || just_before.any(|it| !kept.contains(&it));
                let speller = &self.speller;
                let escaped = speller.escape(&self.page, pair.new, self.page_text, may_start_line);
                typed == word && escaped.is_some()
            }
        }
    }

    fn breaks_line(&self, in_readme: usize) -> bool {
        self.readme[in_readme].is_space() && self.typed(in_readme).contains(['\r', '\n'])
    }

    fn is_space_within_line(&self, in_readme: usize) -> bool {
        self.readme.get(in_readme).is_some_and(Token::is_space) && !self.breaks_line(in_readme)
    }

    /// If words are deleted across a line break, that break stays and a space beside them goes.
    fn hunks(&self, kept: &[Match]) -> Vec<Hunk> {
        let mut hunks: Vec<Hunk> = Vec::new();
        for hunk in align::between(kept, self.readme.len(), self.page.len()) {
            let Range { start, end } = hunk.old;
            let line_break = (start..end).find(|&at| self.breaks_line(at));
            let Some(at) = line_break.filter(|_| hunk.new.is_empty()) else {
                hunks.push(hunk);
                continue;
            };
            let earliest = hunks.last().map_or(0, |last| last.old.end + 1);
            let deleted = if start > earliest && self.is_space_within_line(start - 1) {
                vec![start - 1..at, at + 1..end]
            } else if self.is_space_within_line(end) {
                vec![start..at, at + 1..end + 1]
            } else {
                vec![hunk.old]
            };
            for old in deleted {
                let new = hunk.new.clone();
                hunks.push(Hunk { old, new });
            }
        }
        hunks
    }

    /// The bytes of these tokens of the README. If there are none, the place where they would be.
    fn bytes_of(&self, tokens: &Range<usize>, holder: &Element) -> Range<usize> {
        if !tokens.is_empty() {
            return self.readme[tokens.start].bytes.start..self.readme[tokens.end - 1].bytes.end;
        }
        let typed_holder = self.editor.file.get(&holder.span.range());
        let at = match (tokens.start.checked_sub(1), self.readme.first()) {
            (Some(previous), _) => self.readme[previous].bytes.end,
            (None, Some(first)) => first.bytes.start,
            // An empty cell keeps a space on either side.
            (None, None) if typed_holder.starts_with("  ") => holder.span.start() + 1,
            (None, None) => holder.span.start() + typed_holder.trim_end_matches(['\r', '\n']).len(),
        };
        at..at
    }

    fn spelled(&self, hunk: &Hunk) -> Result<String> {
        // A full stop after a number at the start of a line would begin a list.
        let mut start = hunk.old.start;
        if start > 0 && is_number(&self.readme[start - 1]) {
            start -= 1;
        }
        let mut starts_line = start == 0 || self.breaks_line(start - 1);
        let mut replaced = hunk.old.clone();
        let had_brackets =
            replaced.any(|at| is_bare_address(&self.readme[at]) && self.typed(at).starts_with('<'));
        let mut out = String::new();
        for index in hunk.new.clone() {
            let mut speller = self.speller;
            speller.uses_tags |= had_brackets && is_bare_address(&self.page[index]);
            match speller.one(&self.page, index, self.page_text, starts_line) {
                Ok(text) => out += &text,
                Err(problem) => return Err(self.editor.unspellable(problem)),
            }
            starts_line &= is_number(&self.page[index]);
        }
        Ok(out)
    }

    /// Gives a link or picture that stays its new address, title or alt text.
    fn attribute_edits(&self, pair: Match, hunks: &[Hunk]) -> Vec<Splice> {
        let file = self.editor.file;
        match (self.readme[pair.old].part, self.page[pair.new].part) {
            (Part::Open(readme), Part::Open(page)) if readme.tag == "a" => {
                let mut splices = self.address_edits(readme, page, "href");
                let inside = pair.old + 1..=self.readme[pair.old].partner;
                let has_new_text = hunks.iter().any(|hunk| inside.contains(&hunk.old.start));
                let link = readme.span.start() + 1..=readme.span.end();
                let is_now_inline = splices.iter().any(|it| link.contains(&it.bytes.start));
                if has_new_text && !is_now_inline {
                    splices.extend(editing::keep_label(file, readme));
                }
                splices
            }
            (Part::Whole(readme), Part::Whole(page)) if readme.tag == "img" => {
                let mut splices = self.address_edits(readme, page, "src");
                let alt = page.get("alt").unwrap_or("");
                if readme.get("alt").unwrap_or("") != alt {
                    splices.extend(editing::set_alt(file, readme, alt));
                }
                splices
            }
            _ => Vec::new(),
        }
    }

    fn address_edits(&self, readme: &Element, page: &Element, attribute: &str) -> Vec<Splice> {
        let mut address = None;
        if readme.get(attribute) != page.get(attribute) {
            address = page.get(attribute).map(self.editor.address);
        } else if readme.get("title") == page.get("title") {
            return Vec::new();
        }
        let (file, title) = (self.editor.file, page.get("title"));
        editing::set_address(file, readme, address.as_deref(), title)
    }
}
