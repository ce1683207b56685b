//! The `[loop]` table of `ralph.toml`.

use super::Field;
use serde::{Deserialize, Deserializer, de::Error};
use std::time::Duration;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Loop {
    pub agent: Option<String>,
    pub model: Option<String>,
    pub command: Option<String>,
    /// Whose stream `command` prints.
    pub dialect: Option<String>,
    /// A list of tasks to build from.
    pub plan: Option<std::path::PathBuf>,
    pub checks: Option<Vec<String>>,
    /// More patterns of files that are tests.
    pub tests: Vec<String>,
    /// A command that prepares a clean checkout.
    pub setup: Option<String>,
    pub max: Option<u32>,
    #[serde(deserialize_with = "duration")]
    pub timeout: Option<Duration>,
    #[serde(deserialize_with = "duration")]
    pub total_time: Option<Duration>,
    pub budget: Option<f64>,
    pub push: Option<bool>,
    pub allow_test_removal: bool,
    pub review: bool,
    pub review_model: Option<String>,
    pub sandbox: Option<bool>,
    /// These three widen the sandbox.
    pub writable: Vec<String>,
    pub readable: Vec<String>,
    pub pass_env: Vec<String>,
    pub on_finish: Option<String>,
    /// How many of the latest runs keep their raw logs.
    pub keep_logs: Option<u32>,
}

/// Seconds as a bare number, or a time with units such as `90s` or `1h 30m`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    if let Ok(seconds) = text.trim().parse() {
        return Ok(Duration::from_secs(seconds));
    }
    humantime::parse_duration(text).map_err(|_| {
        format!("`{text}` is not a duration: write seconds, or a time such as \"30m\"")
    })
}

fn duration<'de, D: Deserializer<'de>>(input: D) -> Field<'de, Option<Duration>, D> {
    let text = match toml::Value::deserialize(input)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    parse_duration(&text).map(Some).map_err(Error::custom)
}
