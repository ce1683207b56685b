//! Whatever the user and the commands do, in any order and killed at any moment, nothing that the
//! user typed is gone. Each thing typed is a word of its own, which must be in some file.

use crate::bad_input::seeds;
use crate::project::{Project, block};
use fastrand::Rng;
use std::fs;
use std::process::Stdio;
use std::time::Instant;

const STEPS: usize = 30;
const PAGES: [&str; 4] = ["a.md", "d/README.md", "d/index.md", ".github/b.md"];
const FILES: [&str; 4] = ["p.txt", "d/q.txt", "docs/p.txt", "docs/d/q.txt"];
const COMMANDS: [&str; 8] = [
    "build",
    "build --force",
    "build --out docs",
    "build --out docs --force",
    "build --out docs --pages .",
    "build --out . --pages d",
    "sync",
    "sync --out docs",
];

struct Story {
    project: Project,
    random: Rng,
    /// All that the user has typed and not deleted.
    words: Vec<String>,
    log: Vec<String>,
}

impl Story {
    fn word(&mut self) -> String {
        let word = format!("word{}x", self.log.len());
        self.words.push(word.clone());
        word
    }

    fn pick<'a>(&mut self, names: &[&'a str]) -> &'a str {
        names[self.random.usize(..names.len())]
    }

    fn text_of(&self, name: &str) -> String {
        fs::read_to_string(self.project.path(name)).unwrap_or_default()
    }

    fn append(&mut self, name: &str, text: &str) -> String {
        self.project.write(name, self.text_of(name) + text);
        format!("append {text:?} to {name}")
    }

    /// Takes one step, and says what it was.
    fn step(&mut self) -> String {
        match self.random.usize(..12) {
            0 => {
                let (name, word) = (self.pick(&[PAGES, FILES].concat()), self.word());
                self.append(name, &format!("\n{word}\n"))
            }
            1 | 2 => self.link_anew(),
            3 | 4 => self.type_into_a_page(),
            5 => self.move_a_file(),
            6 => {
                let word = self.word();
                self.append("README.md", &format!("\n```file=p.txt\n{word}\n```\n"))
            }
            7 => self.convert_a_prd(),
            _ => {
                let command = self.pick(&COMMANDS);
                self.run(command)
            }
        }
    }

    /// The README's first line links to some of the pages and files.
    fn link_anew(&mut self) -> String {
        let mut names = [PAGES, FILES].concat();
        self.random.shuffle(&mut names);
        names.truncate(self.random.usize(..=names.len()));
        let links: Vec<String> = names.iter().map(|name| format!("[x]({name})")).collect();
        let readme = self.text_of("README.md");
        let (_, rest) = readme.split_once('\n').unwrap();
        let links = links.join(" ");
        self.project
            .write("README.md", format!("Go {links}\n{rest}"));
        format!("link to {names:?}")
    }

    fn type_into_a_page(&mut self) -> String {
        let mut pages = self.project.files_in("");
        pages.retain(|name| name.ends_with(".html") && self.text_of(name).contains("</main>"));
        let Some(page) = self.random.choice(pages) else {
            return "find no page".into();
        };
        let mut html = format!("<p>{}</p>", self.word());
        if self.random.usize(..4) > 0 {
            html = block("typed", &html);
        }
        self.project.keep_in(&page, &html);
        format!("type {html} into {page}")
    }

    /// Onto a free name, or onto the site's copy of the same file.
    fn move_a_file(&mut self) -> String {
        let names = if self.random.bool() { PAGES } else { FILES };
        let (from, to) = (self.pick(&names), self.pick(&names));
        let is_free = !self.project.has(to) || self.text_of(to) == self.text_of(from);
        if from == to || !self.project.has(from) || !is_free {
            return "move nothing".into();
        }
        self.project.rename(from, to);
        format!("move {from} to {to}")
    }

    /// A criterion is added to `prd.json` by hand, and then the same or another PRD is converted.
    fn convert_a_prd(&mut self) -> String {
        let list = "\"acceptanceCriteria\": [";
        if self.text_of("prd.json").contains(list) {
            let criterion = format!("{list}\"{}\",", self.word());
            self.project.edit("prd.json", list, &criterion);
        }
        let (title, story) = (self.pick(&["Loans", "Fines"]), self.pick(&["Lend", "Pay"]));
        let prd = format!(
            "# PRD: {title}\n\n## User Stories\n\n### US-001: {story}\n\n\
             **Acceptance Criteria:**\n- [ ] {story} works\n"
        );
        self.project.write("tasks.md", prd);
        self.run("prd tasks.md --out prd.json")
    }

    /// One time in three it is killed, at about the time that it writes.
    fn run(&mut self, command: &str) -> String {
        if self.random.usize(..3) > 0 {
            let outcome = self.project.run(command);
            outcome.never_says("panicked");
            return format!("run {command}: exit {}", outcome.code);
        }
        let before = self.project.files_in("").len();
        let mut process = self
            .project
            .command(&command.split(' ').collect::<Vec<_>>());
        let mut child = process
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (started, new_files) = (Instant::now(), self.random.usize(1..12));
        // Files come and go while this counts them.
        let count = || {
            let entries = walkdir::WalkDir::new(self.project.path(""))
                .into_iter()
                .flatten();
            entries.filter(|entry| entry.file_type().is_file()).count()
        };
        while child.try_wait().unwrap().is_none() && count() < before + new_files {
            std::thread::sleep(started.elapsed() / 100);
        }
        child.kill().unwrap();
        child.wait().unwrap();
        format!("kill {command}")
    }

    fn assert_nothing_is_gone(&self, seed: u64) {
        let mut names = self.project.files_in("");
        // What a build derives is no place to keep a user's words.
        names.retain(|name| !name.contains("_book/") && !name.contains(".ralph-tmp"));
        let everything: String = names.iter().map(|name| self.text_of(name)).collect();
        for word in &self.words {
            let steps = || self.log.join("\n");
            assert!(
                everything.contains(word),
                "seed {seed}: {word} is gone after\n{}",
                steps()
            );
        }
    }
}

#[test]
fn random_edits_moves_builds_and_kills_lose_nothing() {
    for (seed, random) in seeds(1) {
        let mut story = Story {
            project: Project::with_readme("Go [a](a.md) [p](p.txt) [d](d/index.md)\n\n# Home\n"),
            random,
            words: Vec::new(),
            log: Vec::new(),
        };
        for name in ["a.md", "d/index.md", "p.txt"] {
            let word = story.word();
            let step = story.append(name, &format!("{word}\n"));
            story.log.push(step);
        }
        for _ in 0..STEPS {
            let step = story.step();
            story.log.push(step);
            story.assert_nothing_is_gone(seed);
        }
    }
}
