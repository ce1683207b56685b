//! `serve`, over real sockets.

use crate::project::{NOTE, Project};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

struct Preview<'a> {
    project: &'a Project,
    child: Child,
    address: String,
}

impl<'a> Preview<'a> {
    fn start(project: &'a Project) -> Self {
        let mut child = project
            .command(&["serve", "--port", "0"])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        Self {
            project,
            child,
            address: line
                .split("http://")
                .nth(1)
                .unwrap()
                .split('/')
                .next()
                .unwrap()
                .into(),
        }
    }

    fn send(&self, path: &str, host: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(30)))
            .unwrap();
        stream
            .write_all(
                format!("GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: keep-alive\r\n\r\n")
                    .as_bytes(),
            )
            .unwrap();
        stream
    }

    fn get(&self, path: &str) -> String {
        reply(&self.send(path, &self.address))
    }

    fn news(&self) -> serde_json::Value {
        serde_json::from_str(
            self.get("/__ralph-book/changes")
                .split_once("\r\n\r\n")
                .unwrap()
                .1,
        )
        .unwrap()
    }

    #[track_caller]
    fn soon_serves(&self, path: &str, text: &str) -> &Self {
        let deadline = Instant::now() + Duration::from_secs(20);
        while !self.get(path).contains(text) {
            assert!(Instant::now() < deadline, "{path} never held {text:?}");
            std::thread::sleep(Duration::from_millis(10));
        }
        self
    }

    fn save_by_rename(&self, name: &str, text: &str) -> &Self {
        std::fs::rename(
            self.project.write("new.tmp", text).path("new.tmp"),
            self.project.path(name),
        )
        .unwrap();
        self
    }
}

impl Drop for Preview<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn reply(stream: &TcpStream) -> String {
    let (mut reader, mut text) = (BufReader::new(stream), String::new());
    while !text.ends_with("\r\n\r\n") {
        assert!(reader.read_line(&mut text).unwrap() > 0);
    }
    let length = text
        .split("Content-Length: ")
        .nth(1)
        .unwrap()
        .lines()
        .next()
        .unwrap()
        .parse()
        .unwrap();
    reader.take(length).read_to_string(&mut text).unwrap();
    text
}

#[test]
fn a_save_to_any_input_is_served_and_nothing_is_written() {
    let project = Project::with_readme("# One\n");
    let page = project.build().page();
    let preview = Preview::start(&project);
    preview.soon_serves("/", page.as_str());
    preview
        .save_by_rename("README.md", "# Two\n")
        .soon_serves("/", "id=\"two\"");
    preview
        .save_by_rename("README.md", "# Three\n\n[a](new/a.md)\n")
        .soon_serves("/", "id=\"three\"");
    assert_eq!(project.page(), page);
    project
        .insert_in_page_after("</header>", NOTE)
        .write("t/x.css", "");
    preview
        .soon_serves("/", NOTE)
        .save_by_rename("ralph.toml", "[book]\nout = \"site\"\ntheme = \"t\"\n")
        .soon_serves("/.nojekyll", "200 OK");
    project.write("t/print.css", "/* themed */");
    preview.soon_serves("/", "/* themed */");
    project.write("new/a.md", "# First\n");
    preview
        .soon_serves("/new/a.html", "id=\"first\"")
        .save_by_rename("new/a.md", "# Second\n")
        .soon_serves("/new/a.html", "id=\"second\"");
    assert!(!project.path("site").exists());
}

#[test]
fn a_build_starts_no_further_build() {
    let project = Project::with_readme("# One\n");
    let preview = Preview::start(project.build());
    preview
        .soon_serves("/", "One")
        .save_by_rename("README.md", "# Two\n")
        .soon_serves("/", "id=\"two\"");
    let news = preview.news();
    project.write("unrelated.txt", "x");
    std::thread::sleep(Duration::from_millis(400));
    assert_eq!(preview.news(), news);
}

#[test]
fn an_error_leaves_the_last_good_page_up_until_the_next_good_save() {
    let project = Project::with_readme("# Good\n");
    let preview = Preview::start(&project);
    preview
        .soon_serves("/", "id=\"good\"")
        .save_by_rename("README.md", "# Bad\n<!-- HTML-ONLY: x -->\n");
    preview
        .soon_serves("/__ralph-book/changes", "README.md:2")
        .soon_serves("/", "id=\"good\"");
    preview
        .save_by_rename("README.md", "# Mended\n")
        .soon_serves("/", "id=\"mended\"");
    assert_eq!(preview.news()["error"], "");
}

#[test]
fn only_the_sites_own_files_are_served_and_only_to_localhost() {
    let project = Project::with_readme("[a](a%20b.txt)\n");
    project
        .write("a b.txt", "linked")
        .write(".env", "x")
        .write(".git/config", "x")
        .write("other.txt", "x");
    let preview = Preview::start(&project);
    assert!(preview.get("/a%20b.txt").ends_with("linked"));
    for path in [
        "/.env",
        "/.git/config",
        "/other.txt",
        "/README.md",
        "/../other.txt",
        "/%2e%2e/other.txt",
    ] {
        assert!(preview.get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
    assert!(reply(&preview.send("/", "other.example")).starts_with("HTTP/1.1 403"));
}

#[test]
fn a_taken_port_is_a_plain_error() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    Project::with_readme("")
        .run(&format!("serve --port {port}"))
        .exits(2)
        .says(&format!("port {port} is already in use"));
}

#[test]
fn bursts_are_answered_while_reload_connections_are_open() {
    let project = Project::with_readme("# T\n");
    let preview = Preview::start(&project);
    let wait = format!("/__ralph-book/changes?after={}", preview.news()["turn"]);
    for _ in 0..50 {
        let _reloads = [(); 2].map(|()| preview.send(&wait, "localhost"));
        let burst = [(); 12].map(|()| preview.send("/", "localhost"));
        assert!(
            burst
                .iter()
                .all(|stream| reply(stream).starts_with("HTTP/1.1 200"))
        );
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_it_cleanly() {
    let project = Project::with_readme("# T\n");
    let mut preview = Preview::start(&project);
    preview.soon_serves("/", "<h1");
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&preview.child),
        rustix::process::Signal::INT,
    )
    .unwrap();
    assert_eq!(preview.child.wait().unwrap().code(), Some(130));
}
