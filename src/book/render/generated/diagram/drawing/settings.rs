//! How merman is set up: our look, our measure of text, and limits that count work and not time.

use super::colours::{BORDER, FILL};
use super::widths;
use merman::svg::{
    DeterministicTextMeasurer, MeasurementProfileId, RenderResourcePolicy, ResourceLimitId,
    TextMeasurementPolicy, TextMeasurementProfile, TextMeasurementProfileIdentity,
};
use merman::{Engine, MermaidConfig, ParseOptions, Renderer, SvgEnvironment};
use serde_json::{Value, json};
use std::sync::LazyLock;

/// Boxes, arrows, messages and their like. Merman's count of steps does not bound its memory, which
/// can grow with the number of boxes times the number of arrows.
const MAX_ITEMS: usize = 1_500;

const TEXT: &str = "#1f2622";
const LINE: &str = "#5a635c";
const GROUP: &str = "#f5f5f5";
const GROUP_BORDER: &str = "#b4bbb2";

pub const GANTT_FONT_SIZE: u8 = 13;

/// The room to the left of a Gantt chart's bars, where its sections are named.
pub const GANTT_MARGIN: u8 = 110;

/// For slices, branches and sections. Each is light enough for dark text.
const SERIES: [&str; 12] = [
    "#7fc493", "#86b2ec", "#e0b055", "#bba1ec", "#ee958d", "#68c4c0", "#b0bd5c", "#ea9acb",
    "#a9b1bc", "#eaa066", "#a0a8f0", "#c4ac88",
];

/// What a diagram may not set for itself. The page has one look, in light and in dark.
const FIXED: [&str; 12] = [
    "secure",
    "securityLevel",
    "maxEdges",
    "maxTextSize",
    "theme",
    "themeCSS",
    "themeVariables",
    "darkMode",
    "fontFamily",
    "altFontFamily",
    "look",
    "layout",
];

pub static RENDERER: LazyLock<Renderer> = LazyLock::new(|| {
    let config = MermaidConfig::from_value(json!({
        "secure": FIXED,
        "securityLevel": "strict",
        "theme": "base",
        "look": "classic",
        "fontFamily": widths::FONT,
        "themeVariables": theme_variables(),
        "flowchart": {
            "wrappingWidth": 220,
            "minNodeWidth": 32,
            "padding": 10,
            "nodeSpacing": 36,
            "rankSpacing": 56,
        },
        "state": { "wrappingWidth": 220, "minNodeWidth": 32 },
        "sequence": { "width": 120, "actorMargin": 30 },
        "gantt": {
            "fontSize": GANTT_FONT_SIZE,
            "sectionFontSize": GANTT_FONT_SIZE,
            "barHeight": 24,
            "leftPadding": GANTT_MARGIN,
        },
    }));
    Renderer::new()
        .with_engine(Engine::new().with_site_config(config))
        .with_parse_options(ParseOptions::strict())
});

pub static ENVIRONMENT: LazyLock<SvgEnvironment> = LazyLock::new(|| {
    let measurer = DeterministicTextMeasurer::default().with_width_callback(widths::of);
    let name = MeasurementProfileId::new("arial").expect("the name is valid");
    let identity = TextMeasurementProfileIdentity::new(name, "1").expect("the version is valid");
    let profile = TextMeasurementProfile::new(identity, measurer);
    let limits = RenderResourcePolicy::interactive()
        .with_limit(ResourceLimitId::MaxModelItems, MAX_ITEMS)
        .expect("the limit is above zero");
    SvgEnvironment::deterministic()
        .with_text_measurement_policy(TextMeasurementPolicy::uniform(profile))
        .with_resource_policy(limits)
});

/// The light colours. The dark ones are worked out from them.
fn theme_variables() -> Value {
    let mut variables = json!({
        "fontFamily": widths::FONT,
        "fontSize": "16px",
        "useGradient": false,
        "background": "#ffffff",
        "primaryColor": FILL,
        "primaryBorderColor": BORDER,
        "primaryTextColor": TEXT,
        "secondaryColor": GROUP,
        "secondaryBorderColor": GROUP_BORDER,
        "secondaryTextColor": TEXT,
        "tertiaryColor": GROUP,
        "tertiaryBorderColor": GROUP_BORDER,
        "tertiaryTextColor": TEXT,
        "textColor": TEXT,
        "lineColor": LINE,
        "edgeLabelBackground": "#ffffff",
        "actorLineColor": GROUP_BORDER,
        "signalColor": LINE,
        "sequenceNumberColor": "#ffffff",
        "noteBkgColor": "#fdf4d7",
        "noteBorderColor": "#c9a23c",
        "noteTextColor": TEXT,
        "pieOpacity": "1",
        "pieStrokeColor": "#ffffff",
        "pieOuterStrokeWidth": "0",
        "commitLabelFontSize": "12px",
        "tagLabelFontSize": "12px",
        "critBkgColor": SERIES[4],
        "critBorderColor": "#b02a25",
        "activeTaskBkgColor": SERIES[0],
        "gridColor": GROUP_BORDER,
    });
    for (index, colour) in SERIES.into_iter().enumerate() {
        variables[format!("pie{}", index + 1)] = colour.into();
        for name in ["cScale", "git", "fillType"] {
            variables[format!("{name}{index}")] = colour.into();
        }
        for name in ["cScaleLabel", "gitBranchLabel"] {
            variables[format!("{name}{index}")] = TEXT.into();
        }
        for name in ["cScaleInv", "gitInv"] {
            variables[format!("{name}{index}")] = LINE.into();
        }
    }
    variables
}
