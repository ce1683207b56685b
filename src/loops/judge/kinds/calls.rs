//! Follows the checks, through package scripts and recipes, to the files that they call.
//!
//! A check may also run the product, which must stay code. So a called file is a setting only if
//! its path says that it checks, or if it is a shell script whose result is the whole answer.

use super::{Kinds, join, name, stem};
use crate::diagnostic::Result;
use crate::git::{Git, Objects};
use std::collections::{BTreeSet, HashMap};

const INTERPRETERS: &str = "bash sh zsh source . python python3 node tsx ruby perl php";
const WORDS_FOR_CHECKING: &str = "check checks ci lint proof proofs prove smoke test tests verify";
const BEFORE_A_FOLDER: &str = "cd -C --prefix --dir --cwd --directory";
const BEFORE_A_SETTINGS_FILE: &str = "-c --config --config-file --rcfile --cov-config";
const ENDINGS_OF_SETTINGS: &str = "toml ini cfg conf json jsonc yml yaml xml neon";
const RECIPE_FILES: &str = "GNUmakefile makefile Makefile justfile Justfile .justfile";
const SCRIPT_TABLES: [(&str, &str); 3] = [
    ("package.json", "scripts"),
    ("composer.json", "scripts"),
    ("deno.json", "tasks"),
];

#[derive(Default)]
pub struct Calls {
    pub files: BTreeSet<String>,
    /// Every word of every command that was followed.
    words: BTreeSet<String>,
    /// The names of the files on which some settings build.
    extended: BTreeSet<String>,
}

/// Some lines of shell that are yet to be followed.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Commands {
    text: String,
    folder: String,
    is_script: bool,
}

type Recipes = HashMap<String, String>;

impl Calls {
    pub fn find(kinds: &Kinds, objects: &mut Objects, commits: &[&str]) -> Result<Self> {
        let mut calls = Self::default();
        for commit in commits {
            let mut search = Search {
                calls: &mut calls,
                objects,
                commit,
                recipes: HashMap::new(),
                waiting: Vec::new(),
            };
            for command in &kinds.commands {
                search.add(command, &kinds.root, false);
            }
            search.finish()?;
        }
        Ok(calls)
    }

    /// Such as `deny.toml`, if a check says `cargo deny`.
    pub fn is_named_after_a_tool(&self, path: &str) -> bool {
        has_ending_of_settings(path) && self.words.contains(stem(path))
    }

    /// Finds the files that settings name after a key such as `extends`.
    pub fn add_extended(&mut self, git: &Git, commit: &str) {
        let key = r#"(extends|extend|inherit_from)"? *[:=]"#;
        let files = ["*.json", "*.jsonc", "*.toml", ":(glob)**/.*"];
        // A list may go on over the next lines. Git fails when it finds nothing.
        let search = ["grep", "-hIE", "-A3", key, commit, "--"];
        let found = git
            .text(&[&search[..], &files].concat())
            .unwrap_or_default();
        let mut is_in_value = false;
        for line in found.lines() {
            if let Some((key, _)) = line.split_once([':', '=']) {
                is_in_value = key.contains("extend") || key.contains("inherit_from");
            }
            if is_in_value || line.contains("\"extends\"") {
                let words = line.split([' ', '"', '\'', ',', '[', ']', '\r']);
                self.extended
                    .extend(words.map(|word| name(word).to_owned()));
            }
        }
    }

    /// TypeScript lets the `.json` be left out.
    pub fn is_extended(&self, path: &str) -> bool {
        let names = [name(path), name(path).trim_end_matches(".json")];
        has_ending_of_settings(path) && names.iter().any(|name| self.extended.contains(*name))
    }
}

pub fn has_ending_of_settings(path: &str) -> bool {
    let ending = path.rsplit('.').next().unwrap_or_default();
    is_one_of(ending, ENDINGS_OF_SETTINGS)
}

struct Search<'a> {
    calls: &'a mut Calls,
    objects: &'a mut Objects,
    commit: &'a str,
    /// By folder.
    recipes: HashMap<String, Recipes>,
    waiting: Vec<Commands>,
}

impl Search<'_> {
    fn add(&mut self, text: &str, folder: &str, is_script: bool) {
        self.waiting.push(Commands {
            text: text.into(),
            folder: folder.into(),
            is_script,
        });
    }

    fn finish(&mut self) -> Result<()> {
        // A recipe that enters a folder and calls itself would otherwise be followed for ever.
        let mut followed = BTreeSet::new();
        while let Some(commands) = self.waiting.pop() {
            if !followed.insert((commands.text.clone(), commands.is_script)) {
                continue;
            }
            let mut folder = commands.folder;
            for command in commands.text.replace("\\\n", " ").split(['&', ';', '\n']) {
                self.follow(command, &mut folder, commands.is_script)?;
            }
        }
        Ok(())
    }

    fn follow(&mut self, command: &str, folder: &mut String, is_script: bool) -> Result<()> {
        let command = command.trim_matches([' ', '\t', '\r', '(', ')', '@', '-']);
        let mut words = shlex::split(command).unwrap_or_default();
        words.retain(|word| word.starts_with('-') || !word.contains('='));
        let mut is_program = true;
        let mut previous = "";
        for (position, word) in words.iter().enumerate() {
            self.calls.words.insert(name(word).into());
            if is_one_of(previous, BEFORE_A_FOLDER) {
                *folder = join(folder, word);
            } else if is_one_of(previous, BEFORE_A_SETTINGS_FILE) {
                self.calls.files.insert(join(folder, word));
            } else if let Some(value) = word.strip_prefix("--config=") {
                self.calls.files.insert(join(folder, value));
            } else if is_program && word.contains(['.', '/']) {
                let stands_alone = !is_script && position + 1 == words.len();
                self.follow_file(word, folder, stands_alone)?;
            } else {
                self.follow_recipe(word, folder)?;
            }
            let is_option = is_program && word.starts_with('-');
            is_program = is_option || is_one_of(name(word), INTERPRETERS) || word == "run";
            previous = word;
        }
        Ok(())
    }

    fn follow_file(&mut self, word: &str, folder: &str, stands_alone: bool) -> Result<()> {
        let path = join(folder, word);
        let Some(text) = self.objects.file(self.commit, &path)? else {
            return Ok(());
        };
        let first_line = text.lines().next().unwrap_or_default();
        let is_shell =
            path.ends_with(".sh") || (first_line.starts_with("#!") && first_line.ends_with("sh"));
        let mut parts = word.split(|character: char| !character.is_alphanumeric());
        if parts.any(|part| is_one_of(part, WORDS_FOR_CHECKING)) || (is_shell && stands_alone) {
            self.calls.files.insert(path);
            if is_shell {
                self.add(&text, folder, true);
            }
        }
        Ok(())
    }

    /// Any word may name a recipe, so no list of the programs that run recipes is needed.
    fn follow_recipe(&mut self, word: &str, folder: &str) -> Result<()> {
        if !self.recipes.contains_key(folder) {
            let recipes = self.read_recipes(folder)?;
            self.recipes.insert(folder.into(), recipes);
        }
        for name in [format!("pre{word}"), word.into(), format!("post{word}")] {
            if let Some(text) = self.recipes[folder].get(&name).cloned() {
                self.add(&text, folder, false);
            }
        }
        Ok(())
    }

    fn read_recipes(&mut self, folder: &str) -> Result<Recipes> {
        let mut recipes = Recipes::new();
        for (file, table) in SCRIPT_TABLES {
            if let Some(text) = self.objects.file(self.commit, &join(folder, file))? {
                add_scripts(&text, table, &mut recipes);
            }
        }
        for file in RECIPE_FILES.split(' ') {
            if let Some(text) = self.objects.file(self.commit, &join(folder, file))? {
                add_rules(&text, &mut recipes);
            }
        }
        Ok(recipes)
    }
}

fn is_one_of(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

fn add_line(recipes: &mut Recipes, name: &str, line: &str) {
    let recipe = recipes.entry(name.into()).or_default();
    recipe.push_str(line);
    recipe.push('\n');
}

fn add_scripts(manifest: &str, table: &str, recipes: &mut Recipes) {
    let manifest = manifest.trim_start_matches('\u{feff}');
    let manifest: serde_json::Value = serde_json::from_str(manifest).unwrap_or_default();
    for (name, script) in manifest[table].as_object().into_iter().flatten() {
        add_line(recipes, name, script.as_str().unwrap_or_default());
    }
}

/// Reads the rules of Make or just. What a rule needs is followed as a call to `make`.
fn add_rules(text: &str, recipes: &mut Recipes) {
    let mut name = "";
    for line in text.lines() {
        if line.starts_with([' ', '\t']) {
            add_line(recipes, name, line);
        } else if let Some((names, needs)) = line.split_once(':') {
            name = names.split(' ').next().unwrap_or_default();
            name = name.trim_start_matches('@');
            add_line(recipes, name, &format!("make {needs}"));
        }
    }
}
