//! What holds for every sequence of edits, tried on seeded random ones.

use crate::bad_input::seeds;
use crate::project::{Project, block};
use fastrand::Rng;

/// Each section is its heading, then its blocks.
struct Readme(Vec<Vec<String>>);

/// From few words, so that headings and paragraphs repeat.
fn words(random: &mut Rng) -> String {
    (0..random.usize(1..5))
        .map(|_| ["red", "green", "blue", "cat", "dog", "été"][random.usize(..6)])
        .collect::<Vec<_>>()
        .join(" ")
}

fn content(random: &mut Rng) -> String {
    let (a, b) = (words(random), words(random));
    match random.usize(..8) {
        0 => format!("* {a}\n  * {b}"),
        1 => format!("```\n{a}\n{b}\n```"),
        2 => format!("> [!NOTE]\n> {a}"),
        3 => format!("| {a} |\n|-|\n| {b} |"),
        4 => format!("{a} [{b}](https://x.example/red)"),
        _ => format!("{a} **{b}**."),
    }
}

fn section(random: &mut Rng) -> Vec<String> {
    let directive = [
        "",
        "",
        "",
        "<!-- book: collapse -->\n",
        "<!-- book: panel -->\n",
        "<!-- book: tinted -->\n",
    ][random.usize(..6)];
    let heading = format!(
        "{directive}{} {}",
        ["##", "###"][random.usize(..2)],
        words(random)
    );
    [heading]
        .into_iter()
        .chain((0..random.usize(..4)).map(|_| content(random)))
        .collect()
}

impl Readme {
    fn new(random: &mut Rng) -> Self {
        Self((0..5).map(|_| section(random)).collect())
    }

    fn text(&self) -> String {
        format!("# Title\n\n{}\n", self.0.concat().join("\n\n"))
    }

    fn edit(&mut self, random: &mut Rng) {
        let (at, other) = (random.usize(..self.0.len()), random.usize(..self.0.len()));
        let inner = random.usize(..self.0[at].len());
        match random.usize(..7) {
            0 => self.0.insert(at, section(random)),
            1 if self.0.len() > 1 => drop(self.0.remove(at)),
            2 => self.0.swap(at, other),
            3 => self.0[at][0] = section(random).remove(0),
            4 if inner > 0 => drop(self.0[at].remove(inner)),
            5 if inner > 0 => self.0[at][inner] = content(random),
            _ => self.0[at].insert(inner + 1, content(random)),
        }
    }
}

/// A place in the article just after a random tag.
fn after_a_tag(page: &str, random: &mut Rng) -> usize {
    let article = page.find("<main ").unwrap()..page.rfind("</main>").unwrap();
    let ends = page
        .match_indices('>')
        .map(|(at, _)| at + 1)
        .filter(|at| article.contains(at));
    random.choice(ends.collect::<Vec<_>>()).unwrap()
}

#[test]
fn no_random_edits_lose_or_double_a_block_and_a_second_build_changes_nothing() {
    for (seed, mut random) in seeds(5) {
        let mut readme = Readme::new(&mut random);
        let project = Project::with_readme(&readme.text());
        project.build();
        let mut blocks = Vec::new();
        for round in 0..6 {
            println!("seed {seed}, round {round}");
            let mut page = project.page();
            let at = after_a_tag(&page, &mut random);
            if page[..at].matches("<!-- HTML-ONLY:").count()
                == page[..at].matches("<!-- /HTML-ONLY").count()
            {
                blocks.push(block("same", &format!("number {round}")));
                page.insert_str(at, &blocks[blocks.len() - 1]);
            }
            for _ in 0..random.usize(..3) {
                readme.edit(&mut random);
            }
            let outcome = project
                .write("index.html", &page)
                .write("README.md", readme.text())
                .run("build");
            if outcome.code != 0 {
                outcome
                    .exits(1)
                    .says("has lost its place")
                    .never_says("page-edited");
                assert_eq!(project.page(), page);
                project.run("build --force").exits(0);
            }
            project.run("check --exact").exits(0);
            for block in &blocks {
                project.assert_count(block, 1);
            }
        }
    }
}

#[test]
fn every_random_edit_of_content_is_caught_in_either_file() {
    for (seed, mut random) in seeds(5) {
        let project = Project::with_readme(&Readme::new(&mut random).text());
        project.build();
        for name in ["README.md", "index.html"].repeat(3) {
            let text = project.read(name);
            let is_content = |&at: &usize| {
                let tag = text[..at]
                    .rsplit_once('<')
                    .map(|(_, tag)| tag)
                    .filter(|tag| !tag.contains('>'));
                let in_nav =
                    text[..at].matches("<nav ").count() > text[..at].matches("</nav>").count();
                at > text.find("<main ").unwrap_or(0)
                    && at < text.rfind("</main>").unwrap_or(text.len())
                    && !in_nav
                    && tag.is_none_or(|tag| tag.ends_with(".example/"))
            };
            let found = ["red", "green", "blue", "cat", "dog"]
                .iter()
                .flat_map(|word| text.match_indices(word))
                .map(|(at, _)| at);
            let at = random
                .choice(found.filter(is_content).collect::<Vec<_>>())
                .unwrap();
            let mut edited = text.clone();
            edited.replace_range(at..=at, ["", "X", "q q"][random.usize(..3)]);
            assert!(
                !project.write(name, edited).drift().is_empty(),
                "seed {seed}, {name} at {at}"
            );
            project.write(name, text);
        }
    }
}
