//! Finds the commands that decide whether work is good. The scripts read the same form with awk.

use super::outline::{self, Block, Kind};

/// One for each list item under a `Validation` heading: what stands in its first backticks.
pub fn in_agents_file(text: &str) -> Vec<String> {
    commands(text, false)
}

/// The same, but prompts also list their commands in a code block, one to a line.
pub fn in_prompt(text: &str) -> Vec<String> {
    commands(text, true)
}

pub fn is_heading(block: &Block) -> bool {
    block.level().is_some() && block.label().starts_with("validation")
}

/// `[test command]` and `pytest <file>` are placeholders; `[ -f out ]` is a command.
pub fn is_placeholder(command: &str) -> bool {
    let bracketed = |open, close| {
        let inner = command
            .strip_prefix(open)
            .and_then(|rest| rest.strip_suffix(close));
        inner.is_some_and(|inner| inner.starts_with(char::is_alphabetic))
    };
    let is_blank = |word: &str| {
        let name = word
            .strip_prefix('<')
            .and_then(|rest| rest.strip_suffix('>'))
            .unwrap_or_default();
        !name.is_empty()
            && name
                .chars()
                .all(|c| c.is_ascii_alphabetic() || "_-".contains(c))
    };
    command.split(' ').any(is_blank)
        || bracketed('[', ']')
        || bracketed('<', '>')
        || matches!(command, "" | "..." | "TODO" | "TBD")
}

fn commands(text: &str, from_code: bool) -> Vec<String> {
    let blocks = outline::parse(text);
    let mut found: Vec<String> = Vec::new();
    for (block, _) in outline::under(&blocks, is_heading).filter(|(_, inside)| *inside) {
        let lines = match block.kind {
            Kind::Item { .. } => block.spans.first().cloned().unwrap_or_default(),
            Kind::Code if from_code => block.text.replace("\\\n", ""),
            _ => continue,
        };
        for line in lines.lines().map(str::trim) {
            let command = line.strip_prefix("$ ").unwrap_or(line);
            if !is_placeholder(command)
                && !command.starts_with('#')
                && !found.iter().any(|c| c == command)
            {
                found.push(command.into());
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_checks_are_those_that_the_scripts_run() {
        let found = in_agents_file(include_str!("../../../tests/loops/scripts/validation.md"));
        let expected = [
            "echo a",
            "[ -f AGENTS.md ] && echo b",
            "echo `echo c`",
            "echo d",
        ];
        assert_eq!(found, expected.map(|command| format!("{command} >>../ran")));
    }

    #[test]
    fn a_prompt_may_use_a_code_block() {
        let prompt = "## Validation Commands\n\n```sh\n# all\n$ npm test\nnpm run \\\nlint\n```\n\n## Then\n- `no`\n";
        assert_eq!(in_prompt(prompt), ["npm test", "npm run lint"]);
        assert!(in_agents_file(prompt).is_empty());
    }
}
