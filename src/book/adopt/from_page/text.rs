//! Edits the words and markup of a paragraph, an item, a cell or a heading, token by token.

use super::Editor;
use crate::book::adopt::editing::{self, Part, Speller, Splice, Token, tokens_of};
use crate::book::align::{self, Hunk, Match};
use crate::book::dom::Element;
use crate::diagnostic::Result;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

struct Versions<'a> {
    editor: &'a Editor<'a>,
    speller: Speller<'a>,
    old: Vec<Token<'a>>,
    new: Vec<Token<'a>>,
    new_text: &'a str,
}

pub fn edit(editor: &Editor<'_>, in_readme: usize, in_page: usize) -> Result<Vec<Splice>> {
    let pair = editor.pair;
    let (old, new) = (&pair.wanted[in_readme], &pair.found[in_page]);
    let versions = Versions {
        editor,
        speller: Speller {
            is_in_html: editor.file.is_raw_html(pair.article, old),
            ..editor.speller(in_page)
        },
        old: tokens_of(pair.article, old, editor.file.text),
        new: tokens_of(&pair.page.main, new, editor.compared.old_text),
        new_text: &new.text,
    };
    let holder = pair.article.at(&old.holder).map(|own| own.span.range());
    let same = versions.same_tokens();
    let hunks = versions.hunks(&same);
    let mut splices = Vec::new();
    for hunk in &hunks {
        let bytes = versions.bytes_of(&hunk.old, holder.clone().unwrap_or_default());
        let splice = Splice::new(bytes, versions.spelled(hunk)?);
        splices.extend(sparing(splice, &editor.document.hidden));
    }
    for same in &same {
        splices.extend(versions.attribute_edits(*same, &hunks));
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

fn is_markup(token: &Token<'_>) -> bool {
    matches!(token.part, Part::Open(_) | Part::Close(_))
}

fn is_bare_address(token: &Token<'_>) -> bool {
    matches!(token.part, Part::Whole(own) if own.get("href").is_some())
}

impl Versions<'_> {
    /// The tokens whose bytes can stay.
    fn same_tokens(&self) -> Vec<Match> {
        let keys =
            |tokens: &[Token<'_>]| -> Vec<String> { tokens.iter().map(Token::key).collect() };
        let mut same = align::common(&keys(&self.old), &keys(&self.new));
        // One half of a pair of marks cannot stay without the other.
        let new_of: HashMap<usize, usize> = same.iter().map(|own| (own.old, own.new)).collect();
        same.retain(|own| {
            let (old, new) = (&self.old[own.old], &self.new[own.new]);
            !is_markup(old) || new_of.get(&old.partner) == Some(&new.partner)
        });
        if self.speller.uses_tags {
            let kept: HashSet<usize> = same.iter().map(|own| own.old).collect();
            same.retain(|own| !self.may_turn_into_markup(*own, &kept));
        }
        same
    }

    /// Whether the edits around a token may have changed what it means.
    fn may_turn_into_markup(&self, same: Match, kept: &HashSet<usize>) -> bool {
        let token = &self.old[same.old];
        let typed = self.editor.file.get(&token.bytes);
        match token.part {
            Part::Open(own) | Part::Close(own) => own.tag != "a" && !typed.starts_with('<'),
            Part::Whole(own) => own.tag == "a" && !typed.starts_with(['<', '[']),
            Part::Space => false,
            Part::Word(word) => {
                let before = same.old.saturating_sub(2)..same.old;
                let may_start_line =
                    same.new < 2 || before.into_iter().any(|at| !kept.contains(&at));
                let escaped =
                    self.speller
                        .escape(&self.new, same.new, self.new_text, may_start_line);
                typed == word && escaped.is_some()
            }
        }
    }

    fn breaks_line(&self, old: usize) -> bool {
        let token = &self.old[old];
        matches!(token.part, Part::Space)
            && self.editor.file.get(&token.bytes).contains(['\r', '\n'])
    }

    /// Words that are deleted across a line break leave that break, in place of a space.
    fn hunks(&self, same: &[Match]) -> Vec<Hunk> {
        let is_plain_space = |at: usize| {
            self.old.get(at).is_some_and(|own| own.key() == " ") && !self.breaks_line(at)
        };
        let mut hunks: Vec<Hunk> = Vec::new();
        for hunk in align::between(same, self.old.len(), self.new.len()) {
            let Range { mut start, mut end } = hunk.old;
            let line_break = (start..end).find(|&at| self.breaks_line(at));
            let is_free = hunks.last().is_none_or(|last| last.old.end + 1 < start);
            match line_break {
                Some(at) if hunk.new.is_empty() => {
                    if start > 0 && is_free && is_plain_space(start - 1) {
                        start -= 1;
                    } else if is_plain_space(end) {
                        end += 1;
                    } else {
                        hunks.push(hunk);
                        continue;
                    }
                    for old in [start..at, at + 1..end] {
                        let new = hunk.new.clone();
                        hunks.push(Hunk { old, new });
                    }
                }
                _ => hunks.push(hunk),
            }
        }
        hunks
    }

    fn bytes_of(&self, tokens: &Range<usize>, holder: Range<usize>) -> Range<usize> {
        if !tokens.is_empty() {
            let last = &self.old[tokens.end - 1].bytes;
            let mut typed = self.editor.file.get(last);
            // A hard break's line end is also the space after it, which stays.
            if self.old.get(tokens.end).is_some_and(|own| own.key() == " ") {
                typed = typed.trim_end_matches(['\r', '\n']);
            }
            return self.old[tokens.start].bytes.start..last.start + typed.len();
        }
        let at = match (tokens.start.checked_sub(1), self.old.first()) {
            (Some(previous), _) => self.old[previous].bytes.end,
            (None, Some(first)) => first.bytes.start,
            // An empty cell keeps a space on either side.
            (None, None) if self.editor.file.get(&holder).starts_with("  ") => holder.start + 1,
            (None, None) => {
                let typed = self.editor.file.get(&holder);
                holder.start + typed.trim_end_matches(['\r', '\n']).len()
            }
        };
        at..at
    }

    fn spelled(&self, hunk: &Hunk) -> Result<String> {
        let is_number = |token: &Token<'_>| token.key().bytes().all(|own| own.is_ascii_digit());
        let mut start = hunk.old.start;
        if start > 0 && is_number(&self.old[start - 1]) {
            start -= 1;
        }
        let mut starts_line = start == 0 || self.breaks_line(start - 1);
        let has_brackets = |token: &Token<'_>| {
            is_bare_address(token) && self.editor.file.get(&token.bytes).starts_with('<')
        };
        let had_brackets = self.old[hunk.old.clone()].iter().any(has_brackets);
        let mut out = String::new();
        for index in hunk.new.clone() {
            let mut speller = self.speller;
            speller.uses_tags |= had_brackets && is_bare_address(&self.new[index]);
            let spelled = speller.one(&self.new, index, self.new_text, starts_line);
            out.push_str(&spelled.map_err(|own| self.editor.unexpressible(own))?);
            starts_line &= is_number(&self.new[index]);
        }
        Ok(out)
    }

    /// For a link or picture that stays: its new address, title or alt text.
    fn attribute_edits(&self, same: Match, hunks: &[Hunk]) -> Vec<Splice> {
        let file = self.editor.file;
        let mut splices = Vec::new();
        match (self.old[same.old].part, self.new[same.new].part) {
            (Part::Open(old), Part::Open(new)) if old.tag == "a" => {
                splices = self.address_edits(old, new, "href");
                let inside = same.old + 1..=self.old[same.old].partner;
                let is_edited = hunks.iter().any(|hunk| inside.contains(&hunk.old.start));
                let is_within_link = |own: &Splice| own.bytes.start <= old.span.end();
                let is_now_inline = splices
                    .iter()
                    .any(|own| own.bytes.start > old.span.start() && is_within_link(own));
                if is_edited && !is_now_inline {
                    splices.extend(editing::keep_label(file, old));
                }
            }
            (Part::Whole(old), Part::Whole(new)) if old.tag == "img" => {
                splices = self.address_edits(old, new, "src");
                if old.get("alt") != new.get("alt") {
                    splices.extend(editing::set_alt(file, old, new.get("alt").unwrap_or("")));
                }
            }
            _ => {}
        }
        splices
    }

    fn address_edits(&self, old: &Element, new: &Element, name: &str) -> Vec<Splice> {
        let mut address = None;
        if old.get(name) != new.get(name) {
            address = new.get(name).map(self.editor.address);
        } else if old.get("title") == new.get("title") {
            return Vec::new();
        }
        editing::set_address(self.editor.file, old, address.as_deref(), new.get("title"))
    }
}
