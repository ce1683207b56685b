//! Writes a script on one line, with short names for its local variables.

use super::names;
use super::scopes::{self, Role};
use super::tokens::{Kind, Tokens, is_of_word};

/// Each statement must end in a semicolon, since no line end is kept.
pub fn script(source: &str) -> String {
    let tokens = Tokens::of(source);
    let mut out = String::new();
    for (at, name) in names::shortened(&tokens).into_iter().enumerate() {
        let text = tokens.text(at);
        match name {
            _ if is_needless(&tokens, at) => {}
            Some(name) if scopes::role(&tokens, at) == Role::Shorthand => {
                push(&mut out, &format!("{text}:{name}"));
            }
            Some(name) => push(&mut out, &name),
            None => push(&mut out, &shorter(&tokens, at)),
        }
    }
    out + "\n"
}

fn is_needless(tokens: &Tokens<'_>, at: usize) -> bool {
    let opens_lone_parameter =
        |at| tokens.text(at) == "(" && tokens.after(at) == at + 3 && tokens.text(at + 3) == "=>";
    match tokens.text(at) {
        ";" => tokens.text(at + 1) == "}",
        "," => matches!(tokens.text(at + 1), ")" | "]" | "}") && tokens.before(at) != ",",
        "(" => opens_lone_parameter(at),
        ")" => at >= 2 && opens_lone_parameter(at - 2),
        _ => false,
    }
}

fn shorter(tokens: &Tokens<'_>, at: usize) -> String {
    let token = &tokens.0[at];
    if token.kind == Kind::Literal {
        // A template that runs over several lines is indented only for those who read the source.
        return Vec::from_iter(token.text.split('\n').map(str::trim_start)).join("\n");
    }
    let is_local_constant =
        token.text == "const" && token.within.is_some() && scopes::role(tokens, at) != Role::Other;
    if is_local_constant { "let" } else { token.text }.into()
}

/// Puts a space between two tokens only if they would read as one.
fn push(out: &mut String, text: &str) {
    let joins =
        |is_of_kind: fn(char) -> bool| out.ends_with(is_of_kind) && text.starts_with(is_of_kind);
    let ends_pattern = out.ends_with('/') && matches!(text, "in" | "instanceof");
    let doubles_sign = ['+', '-', '/'].map(|sign| out.ends_with(sign) && text.starts_with(sign));
    if joins(is_of_word) || ends_pattern || doubles_sign.contains(&true) {
        out.push(' ');
    }
    out.push_str(text);
}
