//! Writes a script on one line, with short names for its local variables.

use super::names;
use super::scopes::{self, Role};
use super::tokens::{Kind, Tokens, is_of_word};

/// Each statement must end in a semicolon, since no line end is kept.
pub fn script(source: &str) -> String {
    let tokens = Tokens::of(source);
    let mut texts = Vec::new();
    for (at, name) in names::shortened(&tokens).into_iter().enumerate() {
        texts.push(match name {
            Some(name) if scopes::role(&tokens, at) == Role::Shorthand => {
                format!("{}:{name}", tokens.text(at))
            }
            Some(name) => name,
            None => shorter(&tokens, at),
        });
    }
    for at in 0..texts.len() {
        for needless in needless_from(&tokens, at) {
            texts[needless].clear();
        }
        if let Some(only_use) = only_use_of_constant(&tokens, at) {
            texts[only_use] = texts[at + 3].clone();
            texts[at..at + 5].fill(String::new());
        } else if let Some(semicolon) = end_before_a_declaration(&tokens, at) {
            texts[semicolon] = ",".into();
            texts[semicolon + 1].clear();
        }
    }
    let mut out = String::new();
    for text in texts {
        push(&mut out, &text);
    }
    out + "\n"
}

fn shorter(tokens: &Tokens<'_>, at: usize) -> String {
    let token = &tokens.0[at];
    if token.kind == Kind::Literal {
        // A template that runs over several lines is indented only for those who read the source.
        return Vec::from_iter(token.text.split('\n').map(str::trim_start)).join("\n");
    }
    let is_keyword = scopes::role(tokens, at) == Role::Variable;
    let text = match token.text {
        "true" if is_keyword => "!0",
        "false" if is_keyword => "!1",
        _ if declares_local(tokens, at) => "let",
        other => other,
    };
    text.into()
}

fn declares_local(tokens: &Tokens<'_>, at: usize) -> bool {
    matches!(tokens.text(at), "const" | "let")
        && tokens.0[at].within.is_some()
        && scopes::role(tokens, at) == Role::Variable
}

/// The positions of the tokens that can go, of the construct that starts at `at`.
fn needless_from(tokens: &Tokens<'_>, at: usize) -> Vec<usize> {
    let (next, end) = (tokens.text(at + 1), tokens.0[at].end);
    match tokens.text(at) {
        ";" if next == "}" => vec![at],
        "undefined" if tokens.before(at) == "return" && next == ";" => vec![at],
        "," if matches!(next, ")" | "]" | "}") && tokens.before(at) != "," => vec![at],
        "(" if end == at + 2 && tokens.text(end + 1) == "=>" => vec![at, end],
        "{" if tokens.before(at) == "=>" && next == "return" && is_one_value(tokens, at + 2) => {
            vec![at, at + 1, end]
        }
        _ => Vec::new(),
    }
}

/// Whether the rest of a block, from `first` on, can be an arrow function's whole body.
fn is_one_value(tokens: &Tokens<'_>, first: usize) -> bool {
    let mut rest = tokens.onwards(first);
    let end = rest.find(|&at| matches!(tokens.text(at), ";" | ","));
    !matches!(tokens.text(first), "{" | ";" | "undefined")
        && end.is_some_and(|end| tokens.text(end + 1) == "}")
}

/// If `at` starts a declaration and another follows it, the semicolon between the two.
fn end_before_a_declaration(tokens: &Tokens<'_>, at: usize) -> Option<usize> {
    if !declares_local(tokens, at) {
        return None;
    }
    let semicolon = tokens.onwards(at).find(|&at| tokens.text(at) == ";")?;
    let next = semicolon + 1;
    let stays = declares_local(tokens, next) && only_use_of_constant(tokens, next).is_none();
    stays.then_some(semicolon)
}

/// If `at` starts the likes of `const MOST = 12;`, where its value can take the name's one place.
fn only_use_of_constant(tokens: &Tokens<'_>, at: usize) -> Option<usize> {
    let is_constant = tokens.text(at) == "const" && declares_local(tokens, at);
    if !is_constant || tokens.text(at + 4) != ";" || tokens.0[at + 3].kind != Kind::Literal {
        return None;
    }
    // Each use of a pattern would make a new one, which forgets where it last matched.
    let is_plain = !tokens.text(at + 3).starts_with('/');
    let is_use = |&other: &usize| other != at + 1 && tokens.text(other) == tokens.text(at + 1);
    let [only_use] = Vec::from_iter((0..tokens.0.len()).filter(is_use))[..] else {
        return None;
    };
    let is_value = scopes::role(tokens, only_use) == Role::Variable
        && (at..tokens.end_around(at)).contains(&only_use)
        && !matches!(tokens.text(only_use + 1), "." | "=>");
    (is_plain && is_value).then_some(only_use)
}

/// Puts a space between two tokens only if they would read as one.
fn push(out: &mut String, text: &str) {
    let joins_words = out.ends_with(is_of_word) && text.starts_with(is_of_word);
    let ends_pattern = out.ends_with('/') && matches!(text, "in" | "instanceof");
    let doubles_sign = ['+', '-', '/'].map(|sign| out.ends_with(sign) && text.starts_with(sign));
    if joins_words || ends_pattern || doubles_sign.contains(&true) {
        out.push(' ');
    }
    out.push_str(text);
}
