//! Finds, in a command's output, what the sandbox refused it, and names the key that would allow it.

use super::Sandbox;
use crate::files;
use crate::pattern::pattern;
use memchr::memmem;
use regex_lite::Regex;
use rustix::fs::Access;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

/// How systems and languages word a refusal. The first letter may be of either case.
const SIGNS: [&str; 3] = ["ermission denied", "peration not permitted", "AccessDenied"];
/// A path is looked for this many bytes before and after a sign.
const REACH: usize = 300;
/// A command may flood its output with refusals, and each one costs a look at the disk.
const MOST_LOOKS: usize = 50;
const MOST_NOTES: usize = 3;

/// A path from the root, the home folder or the folder above. Only a quoted one may hold a space.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    let start = r"(?:~|\.\.)?/";
    let text =
        format!(r#"['"`‘]({start}[^'"`’\\\n]+)['"`’\\]|(?:^|[\s(=]|\\n)({start}[^\s:,;'"`\\)]+)"#);
    pattern(&text)
});

pub struct Denials<'a> {
    sandbox: &'a Sandbox,
    folder: &'a Path,
    /// The end of the output so far.
    recent: Vec<u8>,
    looks: usize,
    notes: BTreeSet<String>,
}

impl<'a> Denials<'a> {
    /// `folder` is where the command runs.
    pub fn new(sandbox: &'a Sandbox, folder: &'a Path) -> Self {
        Self {
            sandbox,
            folder,
            recent: Vec::new(),
            looks: 0,
            notes: BTreeSet::new(),
        }
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        let mut output = std::mem::take(&mut self.recent);
        output.extend_from_slice(bytes);
        for sign in SIGNS {
            for at in memmem::find_iter(&output, sign).take(MOST_LOOKS.saturating_sub(self.looks)) {
                self.looks += 1;
                let end = at + sign.len();
                let before = String::from_utf8_lossy(&output[at.saturating_sub(REACH)..at]);
                let after = String::from_utf8_lossy(&output[end..output.len().min(end + REACH)]);
                self.notes
                    .extend(nearest_path(&before, &after).and_then(|path| self.explain(path)));
            }
        }
        for name in &self.sandbox.environment.withheld {
            if memmem::find(&output, name.as_bytes()).is_some() {
                self.notes.insert(format!(
                    "the sandbox withholds {name}. If that is needed, add it to `pass_env` under \
                     [loop] in ralph.toml"
                ));
            }
        }
        self.recent = output.split_off(output.len().saturating_sub(REACH));
    }

    pub fn into_notes(self) -> Vec<String> {
        self.notes.into_iter().take(MOST_NOTES).collect()
    }

    /// `None` unless it is the sandbox that stands in the way.
    fn explain(&self, named: &str) -> Option<String> {
        let places = &self.sandbox.places;
        let path = files::resolved(&self.folder.join(places.expand(named)?));
        let existing = path.ancestors().find(|above| above.exists())?;
        let shown = places.show(&path);
        if !places.may_read(&path) {
            return Some(format!(
                "the sandbox kept a command from {shown}, which holds credentials. If the work has \
                 to read it, add \"{}\" to `readable` under [loop] in ralph.toml",
                places.show(existing)
            ));
        }
        if places.may_write(&path) || rustix::fs::access(existing, Access::WRITE_OK).is_err() {
            return None;
        }
        // Nobody should be told to open the whole of their home folder.
        let is_too_wide = places
            .home
            .as_ref()
            .is_some_and(|home| home.starts_with(existing));
        let first_missing = path
            .ancestors()
            .find(|above| above.parent() == Some(existing));
        let (creation, opened) = match first_missing {
            Some(missing) if is_too_wide => ("create it, and ", missing),
            _ => ("", existing),
        };
        Some(format!(
            "the sandbox kept a command from writing to {shown}. To allow that, {creation}add \
             \"{}\" to `writable` under [loop] in ralph.toml",
            places.show(opened),
        ))
    }
}

/// One on the same line as the sign, else the last before it.
fn nearest_path<'a>(before: &'a str, after: &'a str) -> Option<&'a str> {
    let paths = |text: &'a str| {
        let found = PATH.captures_iter(text);
        found.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
    };
    // An agent's stream has its line ends escaped.
    let rest_of_line = after.split('\n').next()?.split("\\n").next()?;
    let follows_closely = |path: &&str| rest_of_line.find(path).is_some_and(|at| at < 16);
    paths(rest_of_line)
        .next()
        .filter(follows_closely)
        .or(paths(before).last())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_path_is_found_however_a_tool_words_it() {
        for (output, path) in [
            ("/bin/bash: line 1: /h/a: P|\n/usr/bin/x", "/h/a"),
            ("touch: cannot touch '/h/my notes': P|", "/h/my notes"),
            (
                "File \"/usr/lib/os.py\"\nPermissionError: [Errno 13] P|: '/h/a'",
                "/h/a",
            ),
            ("Error: EACCES: p|, mkdir '/h/a'", "/h/a"),
            (
                "failed to create directory `/h/a`\n\nCaused by:\n  P| (os error 13)",
                "/h/a",
            ),
            (
                r#"{"content":"ok\ncat: ../a: P|\n","cwd":"/h/app"}"#,
                "../a",
            ),
            ("open /h/a: p|", "/h/a"),
        ] {
            let (before, after) = output.split_once('|').unwrap();
            assert_eq!(nearest_path(before, after), Some(path), "{output}");
        }
    }
}
