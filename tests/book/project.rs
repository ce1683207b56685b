//! A scratch project, with the steps that a user takes in one.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const NOTE: &str = "<!-- HTML-ONLY: note -->\n  \
                        <aside  class='x'>Mine &amp; {{ kept }}</aside>\n<!-- /HTML-ONLY -->";

pub fn block(label: &str, html: &str) -> String {
    format!("<!-- HTML-ONLY: {label} -->{html}<!-- /HTML-ONLY -->")
}

pub struct Project {
    folder: tempfile::TempDir,
}

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    /// Both streams.
    pub said: String,
}

#[derive(Debug, serde::Deserialize)]
pub struct Finding {
    pub rule: String,
    pub severity: String,
    pub file: String,
    pub line: usize,
    pub message: String,
}

impl Outcome {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "{}", self.said);
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.said.contains(text), "no {text:?} in:\n{}", self.said);
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(!self.said.contains(text), "{text:?} in:\n{}", self.said);
        self
    }
}

impl Project {
    pub fn empty() -> Self {
        Self {
            folder: tempfile::Builder::new()
                .prefix("my bücher ")
                .tempdir()
                .unwrap(),
        }
    }

    /// A copy of what release 04ec911 stored.
    pub fn released(name: &str) -> Self {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/04ec911");
        Self::copy_of(&fixtures.join(name))
    }

    pub fn with_readme(text: &str) -> Self {
        let project = Self::empty();
        project.write("README.md", text);
        project
    }

    pub fn copy_of(folder: &Path) -> Self {
        Self::copy_of_parts(folder, &[""])
    }

    pub fn copy_of_parts(folder: &Path, parts: &[&str]) -> Self {
        let project = Self::empty();
        for part in parts {
            for entry in walkdir::WalkDir::new(folder.join(part)) {
                let file = entry.unwrap().into_path();
                if file.is_file() {
                    project.write(file.strip_prefix(folder).unwrap(), fs::read(&file).unwrap());
                }
            }
        }
        project
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn files_in(&self, folder: &str) -> Vec<String> {
        let entries = walkdir::WalkDir::new(self.path(folder))
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap);
        let files = entries.filter(|entry| entry.path().is_file());
        files
            .map(|entry| {
                entry
                    .path()
                    .strip_prefix(self.path(folder))
                    .unwrap()
                    .to_string_lossy()
                    .replace('\\', "/")
            })
            .collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).symlink_metadata().is_ok()
    }

    #[track_caller]
    pub fn rename(&self, from: &str, to: &str) -> &Self {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
        self
    }

    #[track_caller]
    pub fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.path(name)).unwrap();
        self
    }

    pub fn page(&self) -> String {
        self.read("index.html")
    }

    pub fn article(&self) -> String {
        let page = self.page();
        page[page.find("<main ").unwrap()..page.rfind("</main>").unwrap()].into()
    }

    /// Replaces the last occurrence, which in a page is the one in the article.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = self.read(name);
        let (front, back) = text
            .rsplit_once(old)
            .unwrap_or_else(|| panic!("no {old:?} in {name}:\n{text}"));
        self.write(name, format!("{front}{new}{back}"))
    }

    #[track_caller]
    pub fn edit_readme(&self, old: &str, new: &str) -> &Self {
        self.edit("README.md", old, new)
    }

    #[track_caller]
    pub fn insert_in_page_after(&self, mark: &str, html: &str) -> &Self {
        self.edit("index.html", mark, &format!("{mark}\n{html}"))
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ralph-book"));
        command
            .args(args)
            .current_dir(self.folder.path())
            .env_remove("GITHUB_WORKSPACE")
            .env_remove("GITHUB_REPOSITORY")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, args: &str) -> Outcome {
        let output = self
            .command(&args.split_whitespace().collect::<Vec<_>>())
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome {
            code: output.status.code().unwrap_or(-1),
            said: format!("{stdout}{stderr}"),
            stdout,
        }
    }

    pub fn findings(&self) -> Vec<Finding> {
        let report: serde_json::Value =
            serde_json::from_str(&self.run("check --format json").stdout).unwrap();
        serde_json::from_value(report["findings"].clone()).unwrap()
    }

    pub fn drift(&self) -> Vec<Finding> {
        self.findings()
            .into_iter()
            .filter(|finding| finding.rule == "drift")
            .collect()
    }

    /// Every build is also held to being the last one needed.
    #[track_caller]
    pub fn build(&self) -> &Self {
        self.run("build").exits(0);
        self.run("check --exact").exits(0);
        self
    }

    /// Runs a build that must write nothing.
    #[track_caller]
    pub fn refused_build(&self) -> Outcome {
        let before = self.page();
        let outcome = self.run("build");
        outcome.exits(1);
        assert_eq!(self.page(), before);
        outcome
    }

    #[track_caller]
    pub fn assert_page_order(&self, pieces: &[&str]) -> &Self {
        assert_order(&self.article(), pieces);
        self
    }

    #[track_caller]
    pub fn assert_count(&self, piece: &str, count: usize) -> &Self {
        assert_eq!(
            self.article().matches(piece).count(),
            count,
            "{piece:?} in:\n{}",
            self.article()
        );
        self
    }
}

#[track_caller]
pub fn assert_order(text: &str, pieces: &[&str]) {
    let mut rest = text;
    for piece in pieces {
        let Some((_, after)) = rest.split_once(piece) else {
            panic!("{piece:?} is missing or out of order in:\n{text}");
        };
        rest = after;
    }
}

/// The start of a PNG file, which is where its size stands.
pub fn png(width: u32, height: u32) -> Vec<u8> {
    [
        &b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..],
        &width.to_be_bytes(),
        &height.to_be_bytes(),
        &[8, 2, 0, 0, 0],
    ]
    .concat()
}
