//! `ralph.toml`, and the command line itself.

use crate::project::{NOTE, Project, assert_order};
use std::process::{Command, Stdio};

#[test]
fn every_key_of_the_page_works() {
    let project = Project::empty();
    project
        .write("docs/guide.md", "# Own\n## A\n### B\n## C\n")
        .write("extra.css", "a{content:'</style>{#'}")
        .write("look/print.css", "/* replaced */");
    project.write(
        "ralph.toml",
        r##"[book]
        source = "docs/guide.md"
        title = "Set <T>"
        subtitle = "Sub"
        description = "Desc"
        language = "de"
        accent = "#b00020"
        toc_depth = 2
        web_fonts = true
        css = "extra.css"
        theme = "look""##,
    );
    let page = project.build().read("docs/index.html");
    assert_order(
        &page,
        &[
            "lang=\"de\"",
            "<title>Set &lt;T&gt;",
            "content=\"Desc\"",
            "Space+Grotesk",
            "/* replaced */",
            "--brand: #b00020",
            "'<\\/style>{#'",
            "toc-link\" href=\"#a\"",
            "toc-link\" href=\"#c\"",
            "article-subtitle\">Sub",
        ],
    );
    assert!(!page.contains("toc-link\" href=\"#b\"") && !page.contains("@media print"));
}

#[test]
fn front_matter_gives_a_subtitle_unless_the_settings_do() {
    Project::with_readme("---\nsubtitle: Own\n---\n# T\n")
        .build()
        .assert_page_order(&["article-subtitle\">Own"])
        .write("ralph.toml", "[book]\nsubtitle = \"Set\"\n")
        .build()
        .assert_page_order(&["article-subtitle\">Set"]);
}

#[test]
fn by_default_the_page_names_no_other_host() {
    assert!(!Project::with_readme("# T\n").build().page().contains("://"));
}

#[test]
fn a_template_may_be_replaced_but_may_not_lose_a_block() {
    let project = Project::with_readme("# T\n");
    project
        .write("ralph.toml", "[book]\ntheme = \"t\"\n")
        .write(
            "t/page.html.tera",
            "<title>{{ title }}</title>{{ main | safe }}",
        )
        .build();
    project
        .insert_in_page_after("</title>", NOTE)
        .run("build")
        .exits(2)
        .says("would lose or double part of the page");
    project
        .write("t/page.html.tera", "\n{{ nope")
        .run("build")
        .exits(2)
        .says("t/page.html.tera");
}

#[test]
fn a_mistaken_setting_names_its_line_and_remedy() {
    for (setting, message) in [
        ("titel = \"x\"", "did you mean `title`?"),
        ("accent = \"red;}\"", "expected a CSS colour"),
        ("css = \"gone.css\"", "does not exist"),
        ("css = \"../x\"", "outside the project"),
    ] {
        Project::with_readme("")
            .write("ralph.toml", format!("[book]\n{setting}\n"))
            .run("build")
            .exits(2)
            .says("ralph.toml:2")
            .says(message);
    }
    Project::empty()
        .run("build")
        .exits(2)
        .says("there is no README.md in this folder");
}

#[test]
fn ralph_takes_the_book_commands_under_book() {
    let project = Project::with_readme("# T\n");
    let ralph = |args: &[&str]| {
        Command::new(env!("CARGO_BIN_EXE_ralph"))
            .args(args)
            .current_dir(project.path(""))
            .output()
            .unwrap()
    };
    let bare = ralph(&["build"]);
    assert_eq!(bare.status.code(), Some(2));
    assert_order(
        &String::from_utf8_lossy(&bare.stderr),
        &["ralph run build", "ralph-book build"],
    );
    assert!(ralph(&["book", "build"]).status.success() && project.path("index.html").exists());
}

#[test]
fn every_command_has_an_example_and_completions() {
    let project = Project::empty();
    let help = project.run("--help").stdout;
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = listed.filter(|command| *command != "help").collect();
    assert!(
        commands.contains(&"build") && commands.contains(&"run"),
        "{help}"
    );
    let completions = project.run("completions zsh");
    for command in commands {
        project
            .run(&format!("{command} --help"))
            .exits(0)
            .says("Example");
        completions.says(command);
    }
    project.run("--version").says(env!("CARGO_PKG_VERSION"));
}

#[cfg(unix)]
#[test]
fn bash_completes_the_flags_of_a_command() {
    let project = Project::empty();
    project.write("completions", project.run("completions bash").stdout);
    let script = "source ./completions; COMP_WORDS=(ralph-book build --st); COMP_CWORD=2
        $(complete -p ralph-book | grep -o '_ralph[^ ]*') ralph-book --st build
        echo \"${COMPREPLY[*]}\"";
    let mut bash = std::process::Command::new("bash");
    bash.args(["-c", script]).current_dir(project.path(""));
    assert_eq!(bash.output().unwrap().stdout, b"--strict\n");
}

#[test]
fn a_finding_with_no_file_has_no_empty_place() {
    let project = Project::with_readme("# T\n\n[a](#nowhere)\n");
    project
        .run("build --strict --format github")
        .says("::error title=strict::");
    project
        .run("build --pages README.md")
        .says("help:")
        .never_says("|");
}

#[test]
fn no_color_and_a_closed_pipe_are_respected() {
    let project = Project::with_readme(&"[a](#b)\n\n".repeat(2000));
    let coloured = |no_color| {
        project
            .command(&["check"])
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", no_color)
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert_eq!([coloured(""), coloured("1")], [true, false]);
    let mut check = project
        .command(&["check"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(check.stdout.take());
    let output = check.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}
