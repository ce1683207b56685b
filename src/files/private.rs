//! Tells keys and credentials by their paths. The book never publishes one, and a loop never
//! pushes one.

use std::path::Path;

/// Nothing in these folders is for other eyes.
const FOLDERS: [&str; 7] = [
    ".git", ".ssh", ".aws", ".azure", ".gnupg", ".kube", ".docker",
];

const NAMES: [&str; 15] = [
    ".envrc",
    ".git-credentials",
    ".htpasswd",
    ".netrc",
    "_netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    "credentials",
    "credentials.json",
    "credentials.toml",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "id_rsa",
];

const ENDINGS: [&str; 9] = [
    ".env",
    ".jks",
    ".kdbx",
    ".key",
    ".keystore",
    ".p12",
    ".pem",
    ".pfx",
    ".ppk",
];

/// A name with one of these parts, such as `.env.example`, is there to be copied and filled in.
const SAMPLE_WORDS: [&str; 4] = ["example", "sample", "template", "dist"];

/// `path` starts at the project's root.
pub fn is_private(path: &Path) -> bool {
    let lower = path.to_string_lossy().to_lowercase();
    let parts: Vec<&str> = lower.split(['/', '\\']).collect();
    if parts.iter().any(|part| FOLDERS.contains(part)) {
        return true;
    }
    let name = parts.last().copied().unwrap_or_default();
    let mut words = name.split(['.', '-', '_']);
    if words.any(|word| SAMPLE_WORDS.contains(&word)) {
        return false;
    }
    NAMES.contains(&name)
        || name.starts_with(".env.")
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}
