//! Spells a drawn formula in plain characters, for places that hold only text, such as the contents.

use crate::book::dom::{Builder, Element, Token, tokens};
use std::path::Path;

const MAX_DEPTH: usize = 100;

/// Each character, and then the same one raised or lowered.
const RAISED: &str = "0⁰1¹2²3³4⁴5⁵6⁶7⁷8⁸9⁹+⁺−⁻(⁽)⁾nⁿiⁱkᵏxˣTᵀ′′";
const LOWERED: &str = "0₀1₁2₂3₃4₄5₅6₆7₇8₈9₉+₊−₋(₍)₎nₙiᵢjⱼkₖxₓ";

/// None if `mathml` is nested too deeply.
pub fn text_of(mathml: &str) -> Option<String> {
    let mut tree = Builder::new("span", MAX_DEPTH, Path::new(""));
    for (token, _) in tokens(mathml, true) {
        match token {
            Token::Start {
                element,
                self_closing,
            } if !self_closing => tree.start(element).ok()?,
            Token::End(tag) => tree.end(&tag),
            Token::Text(text) => tree.text(&text, 1),
            _ => {}
        }
    }
    Some(spelled(&tree.finish()))
}

fn spelled(element: &Element) -> String {
    let parts: Vec<String> = element.elements().map(spelled).collect();
    let raised = |text| shifted(text, RAISED, '^');
    let lowered = |text| shifted(text, LOWERED, '_');
    match (&*element.tag, parts.as_slice()) {
        (_, []) => element.text(),
        ("msup", [base, power]) => format!("{base}{}", raised(power)),
        ("msub", [base, index]) => format!("{base}{}", lowered(index)),
        ("msubsup", [base, index, power]) => format!("{base}{}{}", lowered(index), raised(power)),
        ("mfrac", [above, below]) => format!("{}/{}", grouped(above), grouped(below)),
        ("msqrt", _) => format!("√{}", grouped(&parts.concat())),
        _ => parts.concat(),
    }
}

/// `text` in the characters of `table`, or else after `sign`.
fn shifted(text: &str, table: &str, sign: char) -> String {
    let in_table = |character| table.split_once(character)?.1.chars().next();
    let shifted: Option<String> = text.chars().map(in_table).collect();
    shifted.unwrap_or_else(|| format!("{sign}{}", grouped(text)))
}

fn grouped(text: &str) -> String {
    if text.chars().count() == 1 || text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.into();
    }
    format!("({text})")
}
