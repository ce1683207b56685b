//! A build that changes nothing shows nowhere outside the program, so builds are counted here.

use super::{Preview, keep_fresh};
use crate::book::load::{Project, Request};
use std::fs::{self, File};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;
use std::thread;
use std::time::{Duration, SystemTime};

const PATIENCE: Duration = Duration::from_secs(30);
const QUIET: Duration = Duration::from_millis(400);

#[test]
fn a_build_starts_no_further_build() {
    let folder = tempfile::tempdir().unwrap();
    let readme = folder.path().join("README.md");
    fs::write(&readme, "# One\n").unwrap();
    // What is young when its folder is first watched is read once more.
    for path in [&readme, folder.path()] {
        let an_hour_ago = SystemTime::now() - Duration::from_secs(3600);
        File::open(path).unwrap().set_modified(an_hour_ago).unwrap();
    }
    let request = Request {
        path: Some(readme.clone()),
        ..Request::default()
    };
    let project = Project::open(&request).unwrap();
    let (preview, stop) = (Preview::default(), AtomicBool::new(false));
    let (sender, builds) = channel();

    let [at_the_start, after_the_save, once_more] = thread::scope(|scope| {
        scope.spawn(|| keep_fresh(&preview, &project, &stop, |_| _ = sender.send(())));
        let at_the_start = builds.recv_timeout(PATIENCE).is_ok();
        // One write is one event, however slow the machine is.
        let mut file = File::options().append(true).open(&readme).unwrap();
        file.write_all(b"\nTwo.\n").unwrap();
        let after_the_save = builds.recv_timeout(PATIENCE).is_ok();
        fs::write(folder.path().join("unrelated.txt"), "x").unwrap();
        let once_more = builds.recv_timeout(QUIET).is_ok();
        stop.store(true, Ordering::Relaxed);
        [at_the_start, after_the_save, once_more]
    });
    assert!(at_the_start && after_the_save);
    assert!(!once_more);
}
