//! Tells keys and credentials by their paths and content. The book never publishes one, and a loop
//! never pushes one.

use memchr::memmem;
use std::fs;
use std::path::Path;

/// Nothing in these folders is for other eyes.
const FOLDERS: [&str; 4] = [".git", ".ssh", ".gnupg", ".env"];

/// Projects also keep their Dockerfiles and pipelines in some of these folders.
const IN_FOLDERS: [&str; 8] = [
    "/.aws/cli/",
    "/.aws/config/",
    "/.aws/sso/",
    "/.azure/accesstokens.json/",
    "/.azure/msal_token_cache.json/",
    "/.config/gh/hosts.yml/",
    "/.docker/config.json/",
    "/.kube/config/",
];

const NAMES: [&str; 25] = [
    ".dev.vars",
    ".dockercfg",
    ".envrc",
    ".git-credentials",
    ".htpasswd",
    ".netrc",
    "_netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".s3cfg",
    ".vault-token",
    "application_default_credentials.json",
    "credentials",
    "credentials.json",
    "credentials.toml",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "id_rsa",
    "kubeconfig",
    "secrets.json",
    "secrets.toml",
    "secrets.yaml",
    "secrets.yml",
];

const ENDINGS: [&str; 13] = [
    ".env",
    ".jks",
    ".kdbx",
    ".key",
    ".keystore",
    ".p12",
    ".pem",
    ".pfx",
    ".ppk",
    ".tfstate",
    ".tfstate.backup",
    ".tfvars",
    ".tfvars.json",
];

const BACKUP_ENDINGS: [&str; 4] = ["~", ".bak", ".old", ".orig"];

/// A file such as `.env.example` or `sample.env` is there to be copied and filled in.
const SAMPLE_WORDS: [&str; 4] = ["example", "sample", "template", "dist"];

/// Whether all that the folder at `path` holds is secret. `path` starts at the project's root.
pub fn is_private_folder(path: &Path) -> bool {
    let lower = path.to_string_lossy().to_lowercase().replace('\\', "/");
    let enclosed = format!("/{lower}/");
    let is_within = |known: &&str| enclosed.contains(known);
    lower.split('/').any(|part| FOLDERS.contains(&part)) || IN_FOLDERS.iter().any(is_within)
}

/// The same for a file.
pub fn is_private(path: &Path) -> bool {
    if is_private_folder(path) {
        return true;
    }
    let lower = path.to_string_lossy().to_lowercase();
    let mut name = lower.rsplit(['/', '\\']).next().unwrap_or_default();
    for ending in BACKUP_ENDINGS {
        name = name.strip_suffix(ending).unwrap_or(name);
    }
    if NAMES.contains(&name) {
        return true;
    }
    let stem = ENDINGS.iter().find_map(|ending| name.strip_suffix(ending));
    let Some(label) = stem.or(name.strip_prefix(".env.")) else {
        return false;
    };
    // Only the last word counts, since `example.com.env` holds the secrets of a host.
    let last_word = label.rsplit(['.', '-', '_']).next().unwrap_or_default();
    !SAMPLE_WORDS.contains(&last_word)
}

/// Whether a file is worth searching for a key. A document may well show what one looks like.
fn may_hold_private_key(path: &str, size: u64) -> bool {
    // A larger file is neither a key nor the settings around one.
    const LARGEST: u64 = 32 << 10;
    let path = path.to_lowercase();
    size <= LARGEST && !path.ends_with(".md") && !path.ends_with(".markdown")
}

/// Whether `bytes` hold a private key in PEM form, also within JSON. To mention one is not enough.
pub fn holds_private_key(bytes: &[u8]) -> bool {
    // An encrypted key has a few lines of headers before its first line of Base64.
    const HEADERS: usize = 300;
    const LINE_OF_KEY: usize = 64;
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let mut markers = memmem::find_iter(bytes, b"-----BEGIN ");
    markers.any(|start| {
        let opening = &bytes[start..bytes.len().min(start + HEADERS)];
        let label = &opening[..opening.len().min(50)];
        let mut runs = opening.split(|byte| !is_base64(byte));
        memmem::find(label, b"PRIVATE KEY").is_some() && runs.any(|run| run.len() >= LINE_OF_KEY)
    })
}

/// The same for a file.
pub fn is_private_key_file(file: &Path) -> bool {
    let path = file.to_string_lossy();
    fs::metadata(file).is_ok_and(|file| file.is_file() && may_hold_private_key(&path, file.len()))
        && fs::read(file).is_ok_and(|bytes| holds_private_key(&bytes))
}
