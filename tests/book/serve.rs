//! `serve`, over real sockets.

use crate::project::{NOTE, Project};
use serde_json::json;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

struct Preview<'a> {
    project: &'a Project,
    child: Child,
    address: String,
}

impl<'a> Preview<'a> {
    fn start(project: &'a Project) -> Self {
        Self::start_with(project, &[])
    }

    fn start_with(project: &'a Project, flags: &[&str]) -> Self {
        let mut command = project.command(&["serve", "--port", "0"]);
        Self::start_by(project, command.args(flags))
    }

    fn start_by(project: &'a Project, command: &mut Command) -> Self {
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut greeting = String::new();
        BufReader::new(child.stdout.as_mut().unwrap())
            .read_line(&mut greeting)
            .unwrap();
        let (_, url) = greeting.split_once("http://").unwrap();
        let (address, _) = url.split_once('/').unwrap();
        Self {
            project,
            child,
            address: address.into(),
        }
    }

    fn send(&self, path: &str, host: &str) -> TcpStream {
        self.send_with(path, &format!("Host: {host}\r\nConnection: keep-alive"))
    }

    fn send_with(&self, path: &str, headers: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(30)))
            .unwrap();
        let request = format!("GET {path} HTTP/1.1\r\n{headers}\r\n\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn get(&self, path: &str) -> String {
        reply(&self.send(path, &self.address))
    }

    fn news(&self) -> serde_json::Value {
        self.news_for("served=99999999999999")
    }

    fn news_for(&self, query: &str) -> serde_json::Value {
        let reply = self.get(&format!("/__ralph-book/changes?{query}"));
        let (_, body) = reply.split_once("\r\n\r\n").unwrap();
        serde_json::from_str(body).unwrap()
    }

    /// The addresses whose tabs reload once `save` has brought `text` to `path`.
    #[track_caller]
    fn reloaded_by(&self, save: impl FnOnce(), path: &str, text: &str) -> serde_json::Value {
        let before = self.news()["turn"].clone();
        save();
        self.soon_serves(path, text);
        self.news_for(&format!("after={before}"))["changed"].clone()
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
    preview.soon_serves("/_book/style.css", "/* themed */");
    project.write("new/a.md", "# First\n");
    preview
        .soon_serves("/new/a.html", "id=\"first\"")
        .save_by_rename("new/a.md", "# Second\n")
        .soon_serves("/new/a.html", "id=\"second\"");
    assert!(!project.path("site").exists());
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

#[test]
fn a_source_that_is_named_before_it_exists_is_served_once_it_does() {
    let project = Project::with_readme("# Old\n");
    let preview = Preview::start(&project);
    preview
        .soon_serves("/", "id=\"old\"")
        .save_by_rename("ralph.toml", "[book]\nsource = \"new/guide.md\"\n")
        .soon_serves("/__ralph-book/changes", "guide.md");
    project.write("new/guide.md", "# New\n");
    preview.soon_serves("/", "id=\"new\"");
    assert_eq!(preview.news()["error"], "");
}

#[test]
fn a_site_reloads_only_what_a_save_touches() {
    let project = Project::with_readme("# Home\n");
    project
        .write("docs/a.md", "# A\n\nOne.\n\n[Data](data.txt)\n")
        .write("docs/b.md", "# B\n")
        .write("docs/data.txt", "old data");
    let preview = Preview::start_with(&project, &["--out", "site", "--pages", "docs"]);
    preview
        .soon_serves("/docs/b.html", "200 OK")
        .soon_serves("/llms-full.txt", "One.")
        // Files as young as these are read once more when their folder is first watched.
        .save_by_rename("docs/b.md", "# B\n\nWatched.\n")
        .soon_serves("/docs/b.html", "Watched.");

    let edit = || _ = preview.save_by_rename("docs/a.md", "# A\n\nTwo.\n\n[Data](data.txt)\n");
    let reloaded = preview.reloaded_by(edit, "/docs/a.html", "Two.");
    assert_eq!(reloaded, json!(["docs/a.html"]));
    preview.soon_serves("/llms-full.txt", "Two.");

    project.write("docs/deep/c.md", "# C\n");
    preview.soon_serves("/docs/deep/c.html", "200 OK");
    std::fs::rename(project.path("docs/deep"), project.path("docs/moved")).unwrap();
    preview
        .soon_serves("/docs/deep/c.html", "404 Not Found")
        .save_by_rename("docs/moved/c.md", "# Moved\n")
        .soon_serves("/docs/moved/c.html", "id=\"moved\"");
    assert!(!project.path("site").exists());
}

#[test]
fn a_new_title_is_served_in_the_navigation_of_the_other_pages() {
    let project = Project::with_readme("# Home\n");
    project
        .write("docs/a.md", "# Apples\n\nOne.\n")
        .write("docs/b.md", "# Beans\n");
    let preview = Preview::start_with(&project, &["--out", "site", "--pages", "docs"]);
    preview
        .soon_serves("/docs/b.html", "Apples")
        .save_by_rename("docs/a.md", "# Apples\n\nTwo.\n")
        .soon_serves("/docs/a.html", "Two.")
        .save_by_rename("docs/a.md", "# Apricots\n\nTwo.\n")
        .soon_serves("/docs/b.html", "Apricots");
    assert!(!preview.get("/docs/b.html").contains("Apples"));
}

#[test]
fn a_block_typed_into_any_page_of_a_site_is_served() {
    let project = Project::with_readme("# Home\n\n[A](docs/a.md)\n");
    project.write("docs/a.md", "# A\n\nText.\n");
    project.run("build --out site").exits(0);
    let preview = Preview::start_with(&project, &["--out", "site"]);
    preview.soon_serves("/docs/a.html", "Text.");
    project.edit(
        "site/docs/a.html",
        "Text.</p>",
        &format!("Text.</p>\n{NOTE}"),
    );
    preview.soon_serves("/docs/a.html", NOTE);
}

#[test]
fn a_short_address_leads_to_its_page_as_on_github_pages() {
    let project = Project::with_readme("[Docs](docs/) [A](docs/a.md)\n");
    project.write("docs/index.md", "# Docs\n");
    project.write("docs/a.md", "# A\n");
    let preview = Preview::start_with(&project, &["--out", "site"]);
    assert!(preview.get("/docs").contains("Location: /docs/index.html"));
    assert!(preview.get("/docs/a").contains("Location: /docs/a.html"));
    assert!(preview.get("/docs/b").starts_with("HTTP/1.1 404"));
}

#[test]
fn a_file_can_be_sought() {
    let project = Project::with_readme("[Film](film.mp4)\n");
    project.write("film.mp4", "0123456789");
    let preview = Preview::start(&project);
    let part = |range| reply(&preview.send_with("/film.mp4", &format!("Range: bytes={range}")));
    assert!(part("2-4").starts_with("HTTP/1.1 206"));
    assert!(part("2-4").ends_with("Content-Range: bytes 2-4/10\r\n\r\n234"));
    assert!(part("-3").ends_with("\r\n789"));
    assert!(part("8-").ends_with("\r\n89"));
    assert!(part("10-").starts_with("HTTP/1.1 416"));
    assert!(part("nonsense").ends_with("\r\n0123456789"));
}

#[test]
fn a_request_that_announces_a_huge_body_is_refused() {
    let project = Project::with_readme("# T\n");
    let preview = Preview::start(&project);
    for length in [99_999_999_999, u64::MAX] {
        let stream = preview.send_with("/", &format!("Content-Length: {length}"));
        assert!(reply(&stream).starts_with("HTTP/1.1 413"));
    }
    preview.soon_serves("/", "<h1");
}

#[test]
fn an_address_stays_text_in_the_page_for_a_missing_file() {
    let project = Project::with_readme("# T\n");
    let reply = Preview::start(&project).get("/%22%3E%3Cb%3Ehello.html");
    assert!(reply.starts_with("HTTP/1.1 404") && !reply.contains("<b>hello"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_it_while_a_client_has_stopped_reading() {
    use rustix::process::{Pid, Signal, kill_process};
    let project = Project::with_readme("[Film](film.mp4)\n");
    let film = std::fs::File::create(project.path("film.mp4")).unwrap();
    film.set_len(150 << 20).unwrap();
    let mut preview = Preview::start(&project);
    let mut stalled = preview.send("/film.mp4", "localhost");
    stalled.read_exact(&mut [0; 100]).unwrap();
    kill_process(Pid::from_child(&preview.child), Signal::INT).unwrap();
    assert_eq!(preview.child.wait().unwrap().code(), Some(130));
}

#[cfg(unix)]
#[test]
fn it_recovers_from_more_connections_than_it_may_open_files() {
    // A connection takes two files, so one of these limits runs out between the two.
    for most_files in [64, 65] {
        let project = Project::with_readme("# One\n");
        let script = format!("ulimit -n {most_files} && exec \"$0\" serve --port 0");
        let mut command = Command::new("bash");
        command
            .args(["-c", &script, env!("CARGO_BIN_EXE_ralph-book")])
            .current_dir(project.path(""));
        let mut preview = Preview::start_by(&project, &mut command);
        preview.soon_serves("/", "id=\"one\"");

        let idle = [(); 60].map(|()| TcpStream::connect(&preview.address).unwrap());
        std::thread::sleep(Duration::from_millis(200));
        preview.save_by_rename("README.md", "# Two\n");
        std::thread::sleep(Duration::from_millis(200));
        (&idle[0]).write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
        assert!(reply(&idle[0]).starts_with("HTTP/1.1 200"));
        drop(idle);
        preview.soon_serves("/", "id=\"two\"");

        let mut errors = String::new();
        preview.child.kill().unwrap();
        let stderr = preview.child.stderr.as_mut().unwrap();
        stderr.read_to_string(&mut errors).unwrap();
        assert!(!errors.contains("panicked"), "{errors}");
    }
}
