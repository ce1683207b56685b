//! Knows a secret by its content, so that no commit with one is pushed and no report shows one.
//!
//! A secret is a private key, a token of a well-known form, or a value from this process's
//! environment or the project's `.env` files. Those values are read once, on first use.

use crate::files;
use crate::git::{self, Git};
use memchr::memmem;
use regex_automata::meta::Regex;
use regex_automata::util::syntax;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const MASK: &[u8] = b"***";
/// A shorter value could be any word.
const SHORTEST: usize = 8;
const WORDS_FOR_SECRETS: &str =
    "AUTH CREDENTIAL CREDENTIALS KEY PASS PASSPHRASE PASSWD PASSWORD PAT SECRET TOKEN WEBHOOK";

/// The issuers give their tokens these prefixes so that a leak can be recognised.
const TOKENS: [(&str, &str); 14] = [
    ("an Anthropic key", r"sk-ant-[\w-]{24,}"),
    (
        "an OpenAI key",
        r"sk-(?:proj|svcacct|admin)-[\w-]{32,}|sk-[[:alnum:]]{48}",
    ),
    ("an OpenRouter key", r"sk-or-v1-[[:xdigit:]]{64}"),
    ("an AWS key", r"(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (
        "a GitHub token",
        r"gh[opsru]_[[:alnum:]]{36,}|github_pat_\w{40,}",
    ),
    ("a GitLab token", r"glpat-[\w-]{20,}"),
    ("a Google key", r"AIza[\w-]{35}|GOCSPX-[\w-]{28}"),
    ("a Hugging Face token", r"hf_[[:alnum:]]{34,}"),
    ("an npm token", r"npm_[[:alnum:]]{36,}"),
    ("a PyPI token", r"pypi-AgE[\w-]{50,}"),
    ("a SendGrid key", r"SG\.[\w-]{22}\.[\w-]{43}"),
    (
        "a Slack token",
        r"xox[abeprs]-\d[\w-]{20,}|hooks\.slack\.com/services/T[\w/]{30,}",
    ),
    ("a Stripe key", r"[rs]k_live_[[:alnum:]]{20,}"),
    ("an age key", r"AGE-SECRET-KEY-1[A-Z0-9]{58}"),
];
/// Its lines may stand in a JSON string, or in a diff.
const PRIVATE_KEY: &str = r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?:\s|\\[nr])+(?:[A-Z][\w-]+: [\w,-]+|-?[[:alnum:]+/=]+))+";
/// Samples and local services have these all the time, so they are masked and hold no commit.
const PASSWORD_IN_ADDRESS: &str = r#"://[^\s:/@"\\]*:[^\s/@"\\]+@"#;

static KNOWN: LazyLock<Secrets> = LazyLock::new(|| {
    let here = Path::new(".");
    let mut values = Vec::new();
    for (name, value) in std::env::vars_os() {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
        let secret = secret_in(&name, &value);
        values.extend(secret.map(|secret| (format!("the value of {name}"), secret.to_owned())));
    }
    let top = git::root(here).unwrap_or(here.into());
    for file in env_files(&top) {
        values.extend(values_in(&file, &top));
    }
    Secrets::new(values)
});

pub struct Secret<'a> {
    /// "a GitHub token", or "the value of DB_PASSWORD in .env".
    pub what: &'static str,
    pub text: &'a [u8],
}

struct Secrets {
    patterns: Regex,
    /// What each pattern finds.
    forms: Vec<Form>,
}

enum Form {
    Value(String),
    Token(&'static str),
    PrivateKey,
    PasswordInAddress,
}

impl Secrets {
    /// Each value comes with the words for it.
    fn new(mut values: Vec<(String, String)>) -> Self {
        // One value may start with another, and the first pattern wins.
        values.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        let mut patterns = Vec::new();
        let mut forms = Vec::new();
        for (what, value) in values {
            let in_json = serde_json::Value::from(value.as_str()).to_string();
            let in_json = &in_json[1..in_json.len() - 1];
            patterns.push(format!("{}|{}", literal(in_json), literal(&value)));
            forms.push(Form::Value(what));
        }
        for (what, pattern) in TOKENS {
            patterns.push(pattern.into());
            forms.push(Form::Token(what));
        }
        patterns.extend([PRIVATE_KEY.into(), PASSWORD_IN_ADDRESS.into()]);
        forms.extend([Form::PrivateKey, Form::PasswordInAddress]);
        let patterns = Regex::builder()
            .configure(Regex::config().nfa_size_limit(None).utf8_empty(false))
            .syntax(syntax::Config::new().unicode(false).utf8(false))
            .build_many(&patterns)
            .expect("fixed patterns and escaped text");
        Self { patterns, forms }
    }

    fn mask<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        let mut masked = Vec::new();
        let mut copied = 0;
        for found in self.patterns.find_iter(bytes) {
            let mut range = found.range();
            if let Form::PasswordInAddress = self.forms[found.pattern().as_usize()] {
                let colon = memchr::memchr(b':', &bytes[range.start + 1..]).unwrap_or(0);
                range = range.start + colon + 2..range.end - 1;
            }
            masked.extend(&bytes[copied..range.start]);
            masked.extend(MASK);
            copied = range.end;
        }
        if copied == 0 {
            return Cow::Borrowed(bytes);
        }
        masked.extend(&bytes[copied..]);
        Cow::Owned(masked)
    }

    fn find<'a>(&'static self, bytes: &'a [u8]) -> Vec<Secret<'a>> {
        let mut secrets = Vec::new();
        let mut position = 0;
        let from = |start| regex_automata::Input::new(bytes).range(start..);
        while let Some(found) = self.patterns.find(from(position)) {
            let text = &bytes[found.range()];
            position = found.end();
            let what = match &self.forms[found.pattern().as_usize()] {
                Form::Value(what) => what.as_str(),
                Form::Token(what) if stands_alone(bytes, found.start()) && !is_sample(text) => what,
                Form::PrivateKey if files::holds_private_key(text) => "a private key",
                // The password may be one of the known values.
                _ => {
                    position = found.start() + 1;
                    continue;
                }
            };
            secrets.push(Secret { what, text });
        }
        secrets
    }
}

/// Every secret that should keep these bytes from being pushed.
pub fn find(bytes: &[u8]) -> Vec<Secret<'_>> {
    KNOWN.find(bytes)
}

/// Puts `***` in the place of each secret. JSON stays valid.
pub fn mask_bytes(bytes: &[u8]) -> Cow<'_, [u8]> {
    KNOWN.mask(bytes)
}

pub fn mask(text: &str) -> String {
    String::from_utf8_lossy(&mask_bytes(text.as_bytes())).into_owned()
}

/// The same for every string in a value.
pub fn masked<T: Serialize + DeserializeOwned>(value: &T) -> serde_json::Result<T> {
    serde_json::from_slice(&mask_bytes(&serde_json::to_vec(value)?))
}

/// Masks a command's output, which arrives in pieces that may end within a secret.
#[derive(Default)]
pub struct Stream {
    waiting: Vec<u8>,
}

impl Stream {
    /// Returns what is safe to pass on so far.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<u8> {
        // No secret is longer, so an endless line need not be held whole.
        const LONGEST: usize = 16 << 10;
        self.waiting.extend(bytes);
        let after_last_line = |text: &[u8]| memchr::memrchr(b'\n', text).map_or(0, |at| at + 1);
        let mut end = after_last_line(&self.waiting);
        if let Some(key) = memmem::rfind(&self.waiting[..end], b"PRIVATE KEY")
            && let line = after_last_line(&self.waiting[..key])
            && self.waiting[line..key]
                .trim_ascii_start()
                .starts_with(b"-----BEGIN")
        {
            end = line;
        }
        if self.waiting.len() - end > 2 * LONGEST {
            self.waiting = mask_bytes(&self.waiting).into_owned();
            end = self.waiting.len().saturating_sub(LONGEST);
        }
        let ready = mask_bytes(&self.waiting[..end]).into_owned();
        self.waiting.drain(..end);
        ready
    }

    pub fn finish(&mut self) -> Vec<u8> {
        mask_bytes(&std::mem::take(&mut self.waiting)).into_owned()
    }
}

fn literal(text: &str) -> String {
    text.bytes().map(|byte| format!(r"\x{byte:02x}")).collect()
}

/// Base64, as in a picture or a lock file, holds every prefix sooner or later.
fn stands_alone(bytes: &[u8], start: usize) -> bool {
    let before = &bytes[..start];
    before.ends_with(br"\n") || !before.last().is_some_and(u8::is_ascii_alphanumeric)
}

fn is_sample(token: &[u8]) -> bool {
    let token = token.to_ascii_lowercase();
    let signs: [&[u8]; 3] = [b"example", b"xxxxxxxx", b"your"];
    signs
        .iter()
        .any(|sign| memmem::find(&token, sign).is_some())
}

/// Whether a variable or a setting of this name would hold a secret.
pub fn is_name_of_secret(name: &str) -> bool {
    let name = name.to_uppercase();
    let words: HashSet<&str> = name.split(|c: char| !c.is_alphabetic()).collect();
    // PGPASSWORD and APIKEY are one word, and BYPASS is no password.
    let is_named = |word: &str| words.contains(word) || (word.len() > 4 && name.ends_with(word));
    let is_public = words.contains("PUBLIC") || words.contains("PUBLISHABLE");
    !is_public && (WORDS_FOR_SECRETS.split(' ').any(is_named) || name.ends_with("APIKEY"))
}

/// The part of a variable's value that is secret.
fn secret_in<'a>(name: &str, value: &'a str) -> Option<&'a str> {
    let mut secret = value.trim();
    if let Some((_, rest)) = secret.split_once("://")
        && !name.contains("WEBHOOK")
    {
        let (account, _) = rest.rsplit_once('@')?;
        secret = account
            .split_once(':')
            .map_or(account, |(_, password)| password);
    } else if !is_name_of_secret(name) {
        return None;
    }
    let is_path = secret.starts_with(['/', '~', '.']) && Path::new(secret).exists();
    let is_reference = secret.starts_with("${") || secret.starts_with("$(");
    let is_word = secret.len() < 12 && secret.chars().all(|c| c.is_ascii_lowercase());
    let is_number = secret.chars().all(|c| c.is_ascii_digit());
    // AUTH_PROVIDER and TOKEN_TYPE are about a secret, and their values are words.
    let last_word = name.rsplit(['_', '-']).next().unwrap_or_default();
    let is_in_words =
        !secret.contains(|c: char| c.is_ascii_digit()) && !secret.contains(char::is_uppercase);
    let is_label = is_in_words && secret == value.trim() && !is_name_of_secret(last_word);
    let is_plain = is_label || is_path || is_reference || is_word || is_number;
    (secret.len() >= SHORTEST && !is_plain).then_some(secret)
}

/// The files such as `.env` and `secrets.yml` that git does not track.
fn env_files(top: &Path) -> Vec<PathBuf> {
    let listed = Git::at(top).paths(&["ls-files", "-z", "--others", "--directory"]);
    let mut found = Vec::new();
    for entry in listed.unwrap_or_else(|_| vec![".".into()]) {
        // An untracked folder is one entry, and may have such a file at its top.
        let walk = walkdir::WalkDir::new(top.join(entry)).max_depth(1);
        for file in walk.into_iter().flatten() {
            let name = file.file_name().to_string_lossy();
            let lists_variables =
                name.contains(".env") || name == ".dev.vars" || name.starts_with("secrets.");
            if lists_variables && files::is_private(Path::new(&*name)) && file.path().is_file() {
                found.push(file.into_path());
            }
        }
    }
    found
}

fn values_in(file: &Path, top: &Path) -> Vec<(String, String)> {
    let file_name = file.strip_prefix(top).unwrap_or(file).display();
    let mut values = Vec::new();
    for line in files::lenient_text(file).lines() {
        let Some((name, value)) = line.split_once(['=', ':']) else {
            continue;
        };
        let name = unquoted(name.split_whitespace().last().unwrap_or_default());
        let value = unquoted(value.trim());
        let secret = secret_in(name, value).or(looks_random(value).then_some(value));
        if let Some(secret) = secret {
            values.push((format!("the value of {name} in {file_name}"), secret.into()));
        }
    }
    values
}

fn unquoted(value: &str) -> &str {
    for quote in ['"', '\''] {
        if let Some(inner) = value.strip_prefix(quote) {
            return inner.rsplit_once(quote).map_or(inner, |(inner, _)| inner);
        }
    }
    value.split(" #").next().unwrap_or_default().trim_end()
}

/// In a `.env` file, such a value is a secret whatever its name. A model's name has short parts.
fn looks_random(value: &str) -> bool {
    let is_mixed = |part: &str| {
        let has_digit = part.contains(|c: char| c.is_ascii_digit());
        part.len() >= 16 && has_digit && part.contains(|c: char| c.is_ascii_alphabetic())
    };
    !value.contains(' ')
        && value
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(is_mixed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key() -> String {
        let line = "Ab1+".repeat(16);
        format!(
            "-----BEGIN {0} KEY-----\n{line}\n{line}\n-----END {0} KEY-----\n",
            "PRIVATE"
        )
    }

    #[test]
    fn a_value_is_secret_by_its_name_or_its_place_in_an_address() {
        for (name, value, secret) in [
            ("PGPASSWORD", "Tr0ub4dor", Some("Tr0ub4dor")),
            (
                "DATABASE_URL",
                "postgres://app:Tr0ub@dor@db/app",
                Some("Tr0ub@dor"),
            ),
            ("POSTGRES_PASSWORD", "postgres", None),
            ("AUTH_URL", "https://login.example.com", None),
            ("GIT_AUTHOR_NAME", "Ada Lovelace", None),
            ("NEXT_PUBLIC_KEY", "Tr0ub4dor", None),
            ("AUTH_PROVIDER", "keycloak-local", None),
            ("MAX_TOKEN", "100000000", None),
        ] {
            assert_eq!(secret_in(name, value), secret, "{name}");
        }
    }

    #[test]
    fn a_secret_is_masked_wherever_the_output_is_cut() {
        let token = format!("ghp_{}", "a1B".repeat(12));
        let output = format!("use {token} at db://me:pw@host\n{}done", key());
        for size in [1, 7, 1000] {
            let mut stream = Stream::default();
            let mut masked = Vec::new();
            for piece in output.as_bytes().chunks(size) {
                masked.extend(stream.feed(piece));
            }
            masked.extend(stream.finish());
            let masked = String::from_utf8(masked).unwrap();
            assert!(
                masked.starts_with("use *** at db://me:***@host\n***"),
                "{masked}"
            );
            assert!(
                !masked.contains("Ab1+") && masked.ends_with("done"),
                "{masked}"
            );
        }
    }

    #[test]
    fn masked_json_is_still_json() {
        let secrets = Secrets::new(vec![("it".into(), r#"pa"ss\word"#.into())]);
        let json = serde_json::json!([r#"is pa"ss\word!"#, key()]).to_string();
        let masked: Vec<String> = serde_json::from_slice(&secrets.mask(json.as_bytes())).unwrap();
        assert_eq!(masked[0], "is ***!");
        assert!(!masked[1].contains("Ab1+"));
    }

    #[test]
    fn samples_and_base64_hold_no_secret() {
        let token = format!("AKIA{}", "Q7".repeat(8));
        assert_eq!(find(format!("id = '{token}'").as_bytes()).len(), 1);
        for text in [format!("Zm9v{token}="), format!("ghp_{}", "x".repeat(36))] {
            assert!(find(text.as_bytes()).is_empty(), "{text}");
        }
    }
}
