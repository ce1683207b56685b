//! Cuts a script into tokens, without its comments and spacing, and pairs its brackets.

/// The operators that mean something to a reader of scopes, or that would change if they were cut.
const LONG_SIGNS: [&str; 8] = ["...", "===", "==", "=>", "?.", "??", "++", "--"];

/// After any other word, a slash divides.
const WORDS_BEFORE_A_PATTERN: [&str; 7] = ["return", "typeof", "of", "in", "else", "await", "void"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    /// A number, a string, a pattern or a piece of a template.
    Literal,
    Sign,
}

pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Where the innermost bracket that holds it opens. A template's `${` is a bracket too.
    pub within: Option<usize>,
    /// If it opens a bracket, where that closes. Otherwise, its own position.
    pub end: usize,
}

pub struct Tokens<'a>(pub Vec<Token<'a>>);

impl<'a> Tokens<'a> {
    pub fn of(script: &'a str) -> Self {
        let mut tokens: Vec<Token<'a>> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        let mut rest = after_spacing(script);
        while !rest.is_empty() {
            let is_in_template = open
                .last()
                .is_some_and(|&at| tokens[at].text.ends_with("${"));
            let (kind, length) = next_token(rest, tokens.last(), is_in_template);
            let (text, end) = (&rest[..length], tokens.len());
            if text.starts_with([')', ']', '}']) {
                tokens[open.pop().expect("a bracket is open")].end = end;
            }
            let within = open.last().copied();
            if text.ends_with(['(', '[', '{']) {
                open.push(end);
            }
            tokens.push(Token {
                kind,
                text,
                within,
                end,
            });
            rest = after_spacing(&rest[length..]);
        }
        assert!(open.is_empty(), "a bracket is never closed");
        Self(tokens)
    }

    /// Empty past the end.
    pub fn text(&self, at: usize) -> &'a str {
        self.0.get(at).map_or("", |token| token.text)
    }

    pub fn before(&self, at: usize) -> &'a str {
        at.checked_sub(1).map_or("", |at| self.text(at))
    }

    /// The position after the token, or after the bracket that it opens.
    pub fn after(&self, mut at: usize) -> usize {
        while self.0[at].end != at {
            at = self.0[at].end;
        }
        at + 1
    }

    /// The position at which the bracket around the token closes, or else the script ends.
    pub fn end_around(&self, at: usize) -> usize {
        let bracket = self.0[at].within;
        bracket.map_or(self.0.len(), |bracket| self.0[bracket].end)
    }

    /// The positions from `first` to the end of its bracket, less those in inner brackets.
    pub fn onwards(&self, first: usize) -> impl Iterator<Item = usize> {
        let end = self.end_around(first);
        let next = move |&at: &usize| Some(self.after(at)).filter(|&next| next < end);
        std::iter::successors(Some(first), next)
    }
}

fn after_spacing(text: &str) -> &str {
    let text = text.trim_start();
    let closer = match text.get(..2) {
        Some("//") => "\n",
        Some("/*") => "*/",
        _ => return text,
    };
    after_spacing(text.split_once(closer).map_or("", |(_, after)| after))
}

pub fn is_of_word(char: char) -> bool {
    char.is_alphanumeric() || char == '_' || char == '$'
}

/// The kind and the length of the token that `text` starts with.
fn next_token(text: &str, last: Option<&Token<'_>>, is_in_template: bool) -> (Kind, usize) {
    let run_of = |fits: fn(char) -> bool| text.len() - text.trim_start_matches(fits).len();
    let literal = match text.as_bytes()[0] {
        b'0'..=b'9' => run_of(|char| is_of_word(char) || char == '.'),
        b'"' | b'\'' => quoted_length(text, &[&text[..1]]),
        b'`' => quoted_length(text, &["`", "${"]),
        b'}' if is_in_template => quoted_length(text, &["`", "${"]),
        b'/' if last.is_none_or(awaits_value) => pattern_length(text),
        _ if text.starts_with(is_of_word) => return (Kind::Word, run_of(is_of_word)),
        _ => {
            let sign = LONG_SIGNS.iter().find(|sign| text.starts_with(**sign));
            return (Kind::Sign, sign.map_or(1, |sign| sign.len()));
        }
    };
    (Kind::Literal, literal)
}

fn awaits_value(token: &Token<'_>) -> bool {
    match token.kind {
        Kind::Word => WORDS_BEFORE_A_PATTERN.contains(&token.text),
        Kind::Literal => token.text.ends_with("${"),
        Kind::Sign => ![")", "]", "++", "--"].contains(&token.text),
    }
}

/// The length of `text` to the end of the first of `closers` that no backslash escapes.
fn quoted_length(text: &str, closers: &[&str]) -> usize {
    let mut chars = text.char_indices().skip(1);
    while let Some((at, char)) = chars.next() {
        if char == '\\' {
            chars.next();
        } else if let Some(closer) = closers.iter().find(|it| text[at..].starts_with(**it)) {
            return at + closer.len();
        }
    }
    panic!("this is never closed: {text:.40}");
}

/// A slash between square brackets does not end a pattern.
fn pattern_length(text: &str) -> usize {
    let mut length = quoted_length(text, &["/", "["]);
    while text[..length].ends_with('[') {
        length += quoted_length(&text[length - 1..], &["]"]) - 1;
        length += quoted_length(&text[length - 1..], &["/", "["]) - 1;
    }
    text.len() - text[length..].trim_start_matches(is_of_word).len()
}
