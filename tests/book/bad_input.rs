//! Huge, deep and random input, and writes that fail.

use crate::project::{Project, block};

#[test]
fn ten_thousand_equal_headings_each_with_a_block() {
    let project = Project::with_readme(&"## Same\n\nText.\n\n".repeat(10_000));
    project.run("build").exits(0);
    let page = project
        .page()
        .replace("Text.</p>", &format!("Text.</p>{}", block("same", "x")));
    project
        .write("index.html", page)
        .edit_readme("Text.", "Text, edited.")
        .run("build")
        .exits(0)
        .says("10000 blocks kept");
    assert!(project.page().contains("id=\"same-9999\""));
}

#[test]
fn a_very_long_code_line_stays_plain() {
    let line = "a=(b+'c');".repeat(100_000);
    assert!(
        Project::with_readme(&format!("```js\n{line}\n```"))
            .build()
            .page()
            .contains(&line)
    );
}

#[test]
fn nesting_has_a_limit() {
    for opener in ["> ", "- ", "<div>", "<b>"] {
        Project::with_readme(&format!("{}x", opener.repeat(95))).build();
        Project::with_readme(&format!("\n{}x", opener.repeat(50_000)))
            .run("build")
            .exits(2)
            .says("README.md:2")
            .says("more than 200 levels");
    }
    Project::with_readme("")
        .write("index.html", "<div>".repeat(50_000))
        .run("check")
        .exits(2)
        .says("levels deep");
}

#[test]
fn size_has_a_limit() {
    let project = Project::empty();
    std::fs::File::create(project.path("README.md"))
        .unwrap()
        .set_len(33 << 20)
        .unwrap();
    project
        .run("build")
        .exits(2)
        .says("over the limit of 32 MiB");
}

#[test]
fn unrelated_large_files_give_a_short_report() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = |between: &str| {
        (0..4000)
            .map(|_| {
                (0..15)
                    .map(|_| format!("w{} ", random.u8(..)))
                    .collect::<String>()
                    + between
            })
            .collect::<String>()
    };
    let project = Project::with_readme(&text("\n\n"));
    project.write("index.html", text("<p>"));
    assert!((1..=200).contains(&project.drift().len()));
}

const PIECES: [&str; 66] = [
    "<!-- HTML-ONLY: a -->x<!-- /HTML-ONLY -->",
    "<!-- HTML-ONLY: h\n<h1>é</h1>\n-->",
    "<!-- HTML-ONLY: c --><figcaption><!-- /HTML-ONLY -->",
    "<!-- README-ONLY -->x<!-- /README-ONLY -->",
    "<!-- book: collapse \"é\" -->\n",
    "<!-- book: tldr -->\n",
    "<!-- book: lead -->\n",
    "<!-- book: tinted 'b' -->\n",
    "<!-- book: panel -->\n",
    "<!--book:é",
    "\n",
    "\n",
    "\n\n",
    "\n\n",
    "\n# ",
    "\n## ",
    "\n### ",
    "\n> ",
    "\n> [!TIP]\n> ",
    "\n- ",
    "\n1. ",
    "- [x] ",
    "    ",
    "\t",
    "\n```",
    "\n```sh title=\"",
    "\n---\n",
    "|a|b|\n|-|-|\n|",
    "|",
    "word ",
    "é",
    "🧭",
    "✓ ",
    "**",
    "_",
    "`",
    "[^a]",
    "\n[^a]: ",
    "[l](#x)",
    "![i](//x/y \"t\")",
    "[",
    "](",
    "www.a.example",
    ":heart:",
    "&amp;",
    "&#13;",
    "&#12;",
    "<",
    "-->",
    "<div>",
    "</div>",
    "<p align=center>",
    "</p>",
    "<details><summary>",
    "</summary>",
    "</details>",
    "<pre>",
    "</pre>",
    "<a href=\"#\">",
    "</a>",
    "<li>",
    "<td>",
    "<h1>",
    "</h1>",
    "<br>",
    "<span>",
];

const FAULTS: [&str; 10] = [
    "<!-- HTML-ONLY:",
    "<!-- /HTML-ONLY -->",
    "<!-- README-ONLY -->",
    "\n<<<<<<< a\n",
    "\n=======\n",
    "\n>>>>>>> b\n",
    "<script>",
    "<main>",
    "</main>",
    "<!-- rb: é -->",
];

fn soup(random: &mut fastrand::Rng, pieces: &[&str]) -> String {
    (0..random.usize(1..30))
        .map(|_| pieces[random.usize(..pieces.len())])
        .collect()
}

/// `RALPH_BOOK_EFFORT=100 cargo test random` tries a hundred times as many.
pub fn seeds(usual: u64) -> impl Iterator<Item = (u64, fastrand::Rng)> {
    let effort = std::env::var("RALPH_BOOK_EFFORT").map_or(1, |times| times.parse().unwrap());
    (0..usual * effort).map(|seed| (seed, fastrand::Rng::with_seed(seed)))
}

fn reads_back(readme: &str) {
    println!("{readme:?}");
    let project = Project::with_readme(readme);
    let outcome = project.run("build");
    if outcome.code == 0 {
        project.run("check --exact").exits(0);
        // Only the fingerprints can now tell that nobody typed the old text.
        project.write("README.md", "").run("build").exits(0);
    } else {
        outcome.exits(1).says("error[marker]");
    }
}

#[test]
fn any_random_readme_gives_a_page_that_reads_back() {
    for (_, mut random) in seeds(30) {
        reads_back(&soup(&mut random, &PIECES));
    }
}

#[test]
fn no_random_pair_of_files_crashes() {
    let all = [&PIECES[..], &FAULTS].concat();
    for (_, mut random) in seeds(30) {
        let (readme, page) = (soup(&mut random, &all), soup(&mut random, &all));
        let project = Project::with_readme(&readme);
        for command in ["check", "build --force"] {
            let outcome = project
                .write("index.html", format!("{readme}{page}"))
                .run(command);
            assert!(
                (0..=1).contains(&outcome.code),
                "{readme:?} with {page:?}: {}",
                outcome.said
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_is_cut_short_leaves_the_old_page_whole() {
    let project = Project::with_readme("# Old\n");
    let old = project.build().page();
    project.write("README.md", "# New\n");
    // With the signal ignored the write fails, as on a full disk. Without, it kills the build.
    for (trap, code) in [("trap '' XFSZ;", Some(2)), ("", None)] {
        let script = format!("{trap} ulimit -c 0; ulimit -f 4; exec \"$0\" build");
        let mut build = std::process::Command::new("bash");
        let output = build
            .args(["-c", &script, env!("CARGO_BIN_EXE_ralph-book")])
            .current_dir(project.path(""))
            .output()
            .unwrap();
        assert_eq!((output.status.code(), project.page()), (code, old.clone()));
    }
}

#[test]
fn what_the_search_has_found_reads_back() {
    let own_line_in_text =
        "a<p align=center>b\n\nc<p align=center>d\n<!-- HTML-ONLY: c -->x<!-- /HTML-ONLY -->e";
    for readme in [
        "```",
        "a[^n]\n\n[^n]: <li>b",
        "<a href=#>a[^n]</a>\n\n[^n]: b",
        own_line_in_text,
    ] {
        reads_back(readme);
    }
}
