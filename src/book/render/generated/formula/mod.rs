//! Turns TeX into MathML, which browsers set themselves.

mod plain;

use super::Outcome;
use crate::book::dom::generated::{DRAWN, FRAME};
use crate::book::dom::{Element, Node, escape_into};
use crate::book::format::drawings;
use crate::diagnostic::line_of;
use crate::pattern::pattern;
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use regex_lite::Regex;
use std::sync::LazyLock;

const MAX_BYTES: usize = 10_000;
const MAX_DEPTH: usize = 50;

/// Commands that GitHub knows and the converter does not, in terms of those that it does.
const MACROS: [(&str, &str); 15] = [
    ("boxed", r"{\color[HTML]{B0CED1}{#1}}"),
    ("displaylines", r"\begin{gathered}#1\end{gathered}"),
    ("substack", r"\begin{subarray}{c}#1\end{subarray}"),
    ("textcolor", r"{\color{#1}#2}"),
    ("pmb", r"\boldsymbol{#1}"),
    ("hfill", r"\quad"),
    ("tiny", "{}"),
    ("footnotesize", "{}"),
    ("normalsize", "{}"),
    ("small", "{}"),
    ("large", "{}"),
    ("Large", "{}"),
    ("LARGE", "{}"),
    ("huge", "{}"),
    ("Huge", "{}"),
];

/// The converter draws no box, so `\boxed` asks for a colour that nobody else will, and gets this.
const BOX: (&str, &str) = ("color:#B0CED1;", "border:1px solid;padding:0.25em");

/// What no macro can stand for, each with the spelling that looks most like it.
const SPELLINGS: [(&str, &str); 12] = [
    (r"\mbox", r"\text"),
    (r"\hbox", r"\text"),
    (r"}\limits", "}"),
    (r"\color{#", r"\color[HTML]{"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    (r"\begin{eqnarray}", r"\begin{darray}{rcl}"),
    (r"\begin{eqnarray*}", r"\begin{darray}{rcl}"),
    (r"\end{eqnarray}", r"\end{darray}"),
    (r"\end{eqnarray*}", r"\end{darray}"),
    ("{split}", "{aligned}"),
    ("{smallmatrix}", "{matrix}"),
];

static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
    let config = MathCoreConfig {
        macros: Vec::from(MACROS.map(|(name, tex)| (name.into(), tex.into()))),
        allow_unreliable_rendering: true,
        ..MathCoreConfig::default()
    };
    LatexToMathML::new(config).expect("the macros are valid")
});

/// `typed` is `$x$`, ``$`x`$`` or `$$x$$`.
pub fn within_text(typed: &str) -> Outcome {
    let between = |mark| typed.strip_prefix(mark)?.strip_suffix(mark);
    match between("$$") {
        Some(tex) => convert(tex, MathDisplay::Block, typed),
        None => {
            let tex = between("$").unwrap_or(typed).trim_matches('`');
            convert(tex, MathDisplay::Inline, typed)
        }
    }
}

/// A formula such as `$x^2$` in plain characters: `x²`. None if it cannot be drawn.
pub fn as_text(typed: &str) -> Option<String> {
    match super::isolated(|| within_text(typed)) {
        Outcome::Html(mathml) => plain::text_of(&mathml),
        _ => None,
    }
}

/// The code of a `math` fence. GitHub forgives dollar signs around it.
pub fn block(code: &str) -> Outcome {
    let bare = code.trim().strip_prefix("$$");
    let tex = bare.and_then(|rest| rest.strip_suffix("$$"));
    convert(tex.unwrap_or(code), MathDisplay::Block, "")
}

/// The formula of a `math` fence, and out of sight, the code block that it is compared by.
pub fn figure(mathml: String, code_block: Element) -> Element {
    let frame = Element::new("div", code_block.line).with(FRAME, "");
    let source = frame.clone().with("hidden", "").child(code_block);
    let figure = frame.class("math-block").child(Node::Markup(mathml));
    drawings::with_sealed_frames(figure.child(source))
}

/// `stands_for` is the text that the formula replaces in the tree.
fn convert(tex: &str, display: MathDisplay, stands_for: &str) -> Outcome {
    if tex.len() > MAX_BYTES {
        return Outcome::failed(format!("it is longer than {MAX_BYTES} bytes"));
    }
    if depth(tex) > MAX_DEPTH {
        return Outcome::failed(format!("it is nested more than {MAX_DEPTH} deep"));
    }
    let mut known = with_rows(tex, display);
    for (name, substitute) in SPELLINGS {
        known = known.replace(name, substitute);
    }
    if tex.contains("{eqnarray") {
        // It has become an array, whose rows have no numbers.
        known = known.replace(r"\nonumber", "");
    }
    let mathml = match CONVERTER.convert_with_local_state(&known, display) {
        Ok(converted) => for_both_schemes(&converted.mathml.replace(BOX.0, BOX.1)),
        Err(error) => {
            let line = line_of(&known, error.0.start);
            return Outcome::failed_at(line, error.error_message());
        }
    };
    let mut html = format!("<math {DRAWN}=\"");
    escape_into(&mut html, stands_for, true);
    html.push('"');
    if display == MathDisplay::Block {
        // It may scroll, and a keyboard can scroll only what takes the focus.
        html.push_str(" tabindex=\"0\"");
    }
    html.push_str(mathml.trim_start_matches("<math"));
    Outcome::Html(html)
}

/// Colours are chosen for a white page. On a dark one, each is made light enough to read.
fn for_both_schemes(mathml: &str) -> String {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"<mrow style="color:(#[0-9A-F]{6});"#));
    let both = r#"<mrow style="color:light-dark($1,oklch(from $1 max(l,0.8) c h));"#;
    COLOUR.replace_all(mathml, both).into()
}

/// GitHub takes `\\` and `\tag` in any displayed formula; TeX does so only in an environment.
fn with_rows(tex: &str, display: MathDisplay) -> String {
    let mut environments = 0_usize;
    for (at, _) in tex.match_indices('\\') {
        let command = &tex[at + 1..];
        let needs_row = command.starts_with('\\') || command.starts_with("tag");
        if command.starts_with("begin") {
            environments += 1;
        } else if command.starts_with("end") {
            environments = environments.saturating_sub(1);
        } else if needs_row && environments == 0 && display == MathDisplay::Block {
            return format!("\\begin{{gather*}}{tex}\\end{{gather*}}");
        }
    }
    tex.into()
}

fn depth(tex: &str) -> usize {
    let mut depth = 0_usize;
    let mut deepest = 0;
    for c in tex.chars() {
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
