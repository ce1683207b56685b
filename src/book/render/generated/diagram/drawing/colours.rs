//! Gives each colour of a diagram a dark counterpart.
//!
//! The counterpart has the same hue and the opposite brightness. So any two colours keep their
//! contrast in the dark, also those that the diagram's writer chose.

use merman::theme_color::{ColorChannel, ThemeColor};

/// merman is given these for a box and its border. On the page they follow the accent colour.
pub const FILL: &str = "#eef4ef";
pub const BORDER: &str = "#4b8a5d";

/// The luminances that white and black become.
const DARK_PAPER: f64 = 0.008;
const DARK_INK: f64 = 0.9;

/// Colours glare on a dark ground.
const DARK_SATURATION: f64 = 0.6;

/// The contrast below which a label counts as unreadable.
const MIN_CONTRAST: f64 = 4.5;

/// `colour` as CSS that suits both schemes. None if it is no colour, as `none` is not.
pub fn for_both_schemes(colour: &str) -> Option<String> {
    if colour.eq_ignore_ascii_case(FILL) {
        return Some("var(--diagram-fill)".into());
    }
    if colour.eq_ignore_ascii_case(BORDER) {
        return Some("var(--diagram-border)".into());
    }
    let light = Colour::parse(colour)?;
    let dark = light.counterpart();
    Some(format!("light-dark({},{})", light.hex(), dark.hex()))
}

/// Black or white, if `text` cannot be read on `fill`. None is the usual dark text.
pub fn readable_on(fill: &str, text: Option<&str>) -> Option<&'static str> {
    let fill = Colour::parse(fill).filter(|fill| fill.alpha > 0.5)?;
    let fill = fill.luminance();
    let text = text.and_then(Colour::parse).map_or(0.02, Colour::luminance);
    if contrast(fill, text) >= MIN_CONTRAST {
        return None;
    }
    if contrast(fill, 0.0) > contrast(fill, 1.0) {
        Some("#000")
    } else {
        Some("#fff")
    }
}

/// Black, if `text` is faint on a box that has no colour of its own. Plain red is not.
pub fn readable_on_usual_fill(text: &str) -> Option<&'static str> {
    const FAINT: f64 = 3.0;
    let fill = Colour::parse(FILL)?.luminance();
    let text = Colour::parse(text)?.luminance();
    (contrast(fill, text) < FAINT).then_some("#000")
}

/// As WCAG defines it, between two luminances.
fn contrast(a: f64, b: f64) -> f64 {
    (a.max(b) + 0.05) / (a.min(b) + 0.05)
}

/// The hue is in degrees, and the rest are from 0 to 1.
#[derive(Clone, Copy)]
struct Colour {
    hue: f64,
    saturation: f64,
    lightness: f64,
    alpha: f64,
}

impl Colour {
    fn parse(text: &str) -> Option<Self> {
        let colour = ThemeColor::parse(text).ok()?;
        Some(Self {
            hue: colour.channel(ColorChannel::Hue).rem_euclid(360.0),
            saturation: colour.channel(ColorChannel::Saturation) / 100.0,
            lightness: colour.channel(ColorChannel::Lightness) / 100.0,
            alpha: colour.channel(ColorChannel::Alpha),
        })
    }

    /// As far above the dark paper, in contrast, as this colour is below white.
    fn counterpart(self) -> Self {
        let range = contrast(DARK_INK, DARK_PAPER).ln() / contrast(1.0, 0.0).ln();
        let wanted = (DARK_PAPER + 0.05) * contrast(1.0, self.luminance()).powf(range) - 0.05;
        let mut dark = Self {
            saturation: self.saturation * DARK_SATURATION,
            lightness: 0.5,
            ..self
        };
        // Luminance grows with lightness, so halving the step finds it.
        let mut step = 0.25;
        while step > 0.001 {
            if dark.luminance() < wanted {
                dark.lightness += step;
            } else {
                dark.lightness -= step;
            }
            step /= 2.0;
        }
        dark
    }

    /// By the formula in CSS Color.
    fn rgb(self) -> [f64; 3] {
        let reach = self.saturation * self.lightness.min(1.0 - self.lightness);
        [0.0, 8.0, 4.0].map(|offset: f64| {
            let sector = (offset + self.hue / 30.0) % 12.0;
            self.lightness - reach * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0)
        })
    }

    fn luminance(self) -> f64 {
        let [red, green, blue] = self.rgb().map(|channel| match channel {
            ..=0.04045 => channel / 12.92,
            _ => ((channel + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    fn hex(self) -> String {
        let byte = |channel: f64| (channel * 255.0).round() as u8;
        let [red, green, blue] = self.rgb().map(byte);
        match byte(self.alpha) {
            u8::MAX => format!("#{red:02x}{green:02x}{blue:02x}"),
            alpha => format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}"),
        }
    }
}
