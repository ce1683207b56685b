//! Splits a manifest by key.
//!
//! Any tool may keep its settings in a manifest, but the keys that describe the package are few.
//! So only those are named here, as code, and a key that nobody has heard of is a setting.

use super::name;
use serde_json::{Map, Value};

struct Manifest {
    name: &'static str,
    /// Dotted keys. Everything below such a key is code too.
    code: &'static str,
    /// Exceptions that lie below a key of `code`.
    settings: &'static str,
}

const MANIFESTS: [Manifest; 5] = [
    Manifest {
        name: "package.json",
        code: "name version description keywords license author repository homepage bugs private
               type main module browser types typings exports imports bin files sideEffects
               engines packageManager workspaces publishConfig dependencies devDependencies
               peerDependencies peerDependenciesMeta optionalDependencies overrides resolutions
               pnpm contributes activationEvents",
        settings: "",
    },
    Manifest {
        name: "deno.json",
        code: "name version license exports imports scopes workspace nodeModulesDir",
        settings: "",
    },
    Manifest {
        name: "composer.json",
        code: "name version description license type require require-dev autoload bin extra
               repositories config",
        settings: "",
    },
    Manifest {
        name: "pyproject.toml",
        code: "project build-system dependency-groups tool.poetry tool.uv tool.pdm tool.flit
               tool.setuptools tool.setuptools_scm tool.maturin tool.hatch.build
               tool.hatch.version tool.hatch.metadata",
        settings: "tool.pdm.scripts",
    },
    Manifest {
        name: "Cargo.toml",
        code: "package lib bin example bench features dependencies dev-dependencies
               build-dependencies target patch replace workspace",
        settings: "package.autotests lib.test lib.doctest lib.harness workspace.lints
                   workspace.default-members",
    },
];

fn manifest(path: &str) -> Option<&'static Manifest> {
    MANIFESTS.iter().find(|known| known.name == name(path))
}

pub fn is_manifest(path: &str) -> bool {
    manifest(path).is_some()
}

/// The manifest with the code of `code` and the settings of `bar`. If that is all that one of them
/// says, it is that very text, which a formatter's check accepts. `None` if one cannot be read.
pub fn assemble(path: &str, code: &str, bar: &str) -> Option<String> {
    let (code_keys, bar_keys) = (parse(path, code)?, parse(path, bar)?);
    let mixed = manifest(path)?.mix("", false, &code_keys, &bar_keys);
    if mixed == code_keys {
        Some(code.into())
    } else if mixed == bar_keys {
        Some(bar.into())
    } else {
        write(path, &mixed)
    }
}

/// The same keys in the layout of an assembled manifest, so that the two can be compared.
pub fn in_plain_layout(path: &str, text: &str) -> Option<String> {
    manifest(path)?;
    write(path, &parse(path, text)?)
}

type Table = Map<String, Value>;

fn parse(path: &str, text: &str) -> Option<Table> {
    let text = text.trim_start_matches('\u{feff}');
    if path.ends_with(".toml") || text.is_empty() {
        toml::from_str(text).ok()
    } else {
        serde_json::from_str(text).ok()
    }
}

fn write(path: &str, table: &Table) -> Option<String> {
    if path.ends_with(".toml") {
        toml::to_string(table).ok()
    } else {
        Some(serde_json::to_string_pretty(table).ok()? + "\n")
    }
}

impl Manifest {
    /// `prefix` is the dotted key of the two tables, with a final dot.
    fn mix(&self, prefix: &str, in_code: bool, code: &Table, bar: &Table) -> Table {
        let mut mixed = Table::new();
        let only_in_bar = bar.keys().filter(|key| !code.contains_key(*key));
        for key in code.keys().chain(only_in_bar) {
            let dotted = format!("{prefix}{key}");
            let is_listed = |keys: &str| keys.split_whitespace().any(|listed| listed == dotted);
            let is_code = (in_code || is_listed(self.code)) && !is_listed(self.settings);
            let mut value = if is_code { code.get(key) } else { bar.get(key) }.cloned();

            let prefix = format!("{dotted}.");
            if self.names_keys_below(&prefix) {
                let (code, bar) = (table_at(code, key), table_at(bar, key));
                let inner = self.mix(&prefix, is_code, &code, &bar);
                // A table that loses all its keys goes with them.
                if inner.is_empty() {
                    value.take_if(|value| value.as_object().is_some_and(|old| !old.is_empty()));
                } else {
                    value = Some(Value::Object(inner));
                }
            }
            if let Some(value) = value {
                mixed.insert(key.clone(), value);
            }
        }
        mixed
    }

    fn names_keys_below(&self, prefix: &str) -> bool {
        let settings = self.settings.split_whitespace();
        let mut keys = self.code.split_whitespace().chain(settings);
        keys.any(|key| key.starts_with(prefix))
    }
}

fn table_at(table: &Table, key: &str) -> Table {
    let inner = table.get(key).and_then(Value::as_object);
    inner.cloned().unwrap_or_default()
}
