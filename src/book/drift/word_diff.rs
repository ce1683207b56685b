//! Spells out a difference as `same [-removed-] {+added+} same`.

use crate::book::align::{Differ, Hunk};

const CONTEXT_WORDS: usize = 4;
const MOST_WORDS: usize = 24;
const MOST_HUNKS: usize = 6;

pub fn of_texts(old: &str, new: &str, differ: &Differ) -> String {
    let [old_words, new_words] =
        [old, new].map(|text| text.split_ascii_whitespace().collect::<Vec<_>>());
    match differ.hunks(&old_words, &new_words).as_slice() {
        [] if old != new => format!("[-{:?}-] {{+{:?}+}}", shortened(old), shortened(new)),
        [] => phrase(&old_words),
        hunks => of_hunks(&old_words, &new_words, hunks),
    }
}

pub fn of_hunks(old: &[&str], new: &[&str], hunks: &[Hunk]) -> String {
    let mut parts = Vec::new();
    let mut done = 0;
    for (index, (removed, added)) in hunks.iter().enumerate().take(MOST_HUNKS) {
        let from = removed
            .start
            .saturating_sub(CONTEXT_WORDS)
            .max(done)
            .min(removed.start);
        parts.extend((from > done).then(|| "…".to_owned()));
        parts.push(phrase(&old[from..removed.start]));
        parts.extend(
            (!removed.is_empty()).then(|| format!("[-{}-]", phrase(&old[removed.clone()]))),
        );
        parts.extend((!added.is_empty()).then(|| format!("{{+{}+}}", phrase(&new[added.clone()]))));
        let next = hunks.get(index + 1).map_or(old.len(), |next| next.0.start);
        done = (removed.end + CONTEXT_WORDS).min(next).max(removed.end);
        parts.push(phrase(&old[removed.end..done]));
    }
    parts.extend((done < old.len()).then(|| "…".to_owned()));
    parts.retain(|part| !part.is_empty());
    parts.join(" ")
}

/// One note for each stretch of changed lines, with the index of its first line on either side.
pub fn of_code(
    old: &str,
    new: &str,
    key: fn(&str) -> String,
    differ: &Differ,
) -> Vec<(Hunk, String)> {
    let [old, new] = [old, new].map(|code| code.split('\n').collect::<Vec<_>>());
    let keys = |lines: &[&str]| lines.iter().map(|line| key(line)).collect::<Vec<_>>();
    let described = differ
        .hunks(&keys(&old), &keys(&new))
        .into_iter()
        .map(|(removed, added)| {
            let join = |lines: &[&str]| {
                lines
                    .iter()
                    .flat_map(|line| [line, "\n"])
                    .collect::<String>()
            };
            let text = of_texts(
                &join(&old[removed.clone()]),
                &join(&new[added.clone()]),
                differ,
            );
            ((removed, added), text)
        });
    described.collect()
}

fn phrase(words: &[&str]) -> String {
    let join = |words: &[&str]| {
        // The parts of a hyphenated word may come one by one.
        let is_part = |word: &str| {
            word.strip_suffix('-')
                .is_some_and(|part| part.ends_with(char::is_alphanumeric))
        };
        let spaced = words
            .iter()
            .map(|word| shortened(word) + if is_part(word) { "" } else { " " });
        spaced.collect::<String>().trim_end().to_owned()
    };
    if words.len() <= MOST_WORDS {
        return join(words);
    }
    format!(
        "{} … {}",
        join(&words[..MOST_WORDS / 2]),
        join(&words[words.len() - MOST_WORDS / 2..])
    )
}

fn shortened(text: &str) -> String {
    text.char_indices()
        .nth(200)
        .map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}
