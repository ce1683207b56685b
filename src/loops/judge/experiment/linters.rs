//! Knows a check that only reads the tests, and does not run them.

use crate::loops::judge::paths;

const LINTERS: &str = "biome black clippy eslint flake8 fmt format gofmt golangci-lint isort lint \
    mypy prettier pylint pyright rubocop ruff shellcheck staticcheck tsc typecheck vet";
/// Words that stand before the program or script itself.
const LAUNCHERS: &str = "-m bun bundle cargo exec go just make npm npx pnpm poetry python python3 \
    run uv yarn";

/// A check that is not known to be a linter is held to the whole bar, which is the stricter way.
pub fn is_linter(check: &str) -> bool {
    let is_in = |list: &str, word: &str| list.split_whitespace().any(|known| known == word);
    let mut steps = check
        .split("&&")
        .filter(|step| !step.trim().starts_with("cd "));
    let is_linting = |step: &str| {
        let mut words = step.split_whitespace().map(paths::name);
        let program = words
            .find(|word| !is_in(LAUNCHERS, word))
            .unwrap_or_default();
        // A package's script may be called `lint:css`, and Make takes several targets.
        let name = program.split(':').next().unwrap_or_default();
        is_in(LINTERS, name) && !words.any(|word| word == "test")
    };
    !check.contains([';', '|', '\n']) && steps.all(is_linting)
}

#[cfg(test)]
mod tests {
    use super::is_linter;

    #[test]
    fn a_check_is_a_linter_only_if_all_of_it_is() {
        for check in [
            "uv run ruff check src tests",
            "cd web && npm run lint:css && npx tsc",
            "cargo clippy --all-targets",
            ".venv/bin/python -m mypy .",
        ] {
            assert!(is_linter(check), "{check}");
        }
        for check in [
            "pytest -k format",
            "make lint test",
            "ruff check . && pytest",
            "ruff check .; pytest",
            "./check.sh",
        ] {
            assert!(!is_linter(check), "{check}");
        }
    }
}
