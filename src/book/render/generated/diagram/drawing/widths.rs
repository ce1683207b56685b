//! Measures a label without a font file, so that a diagram is the same on every machine.
//!
//! Labels are set in Arial. A system that lacks it has a typeface of much the same widths.

use merman::svg::TextStyle;

pub const FONT: &str = "Arial, Helvetica, \"Liberation Sans\", Roboto, sans-serif";

/// From the space to the tilde, in hundredths of the font's size.
const ASCII: [u8; 95] = [
    28, 28, 36, 56, 56, 89, 67, 19, 34, 34, 39, 59, 28, 34, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
    56, 56, 28, 28, 59, 59, 59, 56, 102, 67, 67, 72, 72, 67, 61, 78, 72, 28, 50, 67, 56, 84, 72,
    78, 67, 78, 72, 67, 61, 72, 67, 95, 67, 67, 61, 28, 28, 28, 47, 56, 34, 56, 56, 50, 56, 56, 28,
    56, 56, 23, 23, 50, 23, 84, 56, 56, 56, 56, 34, 50, 28, 56, 50, 72, 50, 50, 50, 34, 26, 34, 59,
];

const BOLD: f64 = 1.1;

/// Room for rounding: a label that is a pixel wider than its box wraps, and is then too tall.
const MARGIN: f64 = 1.02;

/// In pixels.
pub fn of(text: &str, style: &TextStyle) -> f64 {
    let width = at_size(text, style.font_size);
    match style.font_weight.as_deref() {
        Some("bold" | "bolder" | "600" | "700" | "800" | "900") => width * BOLD,
        _ => width,
    }
}

pub fn at_size(text: &str, font_size: f64) -> f64 {
    let hundredths: f64 = text.chars().map(|c| f64::from(of_char(c))).sum();
    hundredths / 100.0 * font_size * MARGIN
}

/// Beyond ASCII these are generous guesses, since the typeface is the system's choice.
fn of_char(c: char) -> u8 {
    match c {
        ' '..='~' => ASCII[c as usize - ' ' as usize],
        // Accents, joiners and variation selectors.
        '\u{300}'..='\u{36f}' | '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' => 0,
        '\u{a0}' => ASCII[0],
        // Emoji.
        '\u{2300}'..='\u{23ff}' | '\u{2600}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}' => 128,
        // Arrows, dashes, Indic and East Asian scripts.
        '\u{900}'.. => 100,
        _ if c.is_uppercase() => 78,
        _ => 62,
    }
}
