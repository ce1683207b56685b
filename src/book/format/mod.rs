//! All that a stored page freezes: hashes, passages, fingerprints and origins.

pub mod fingerprints;
pub mod origins;
pub mod passages;
pub mod unformatted;
