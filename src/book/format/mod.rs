//! All that a stored page freezes. A change to any hash here needs a new format version.
//!
//! A page reads as a row of `passages`. Its `header` gives the format's version, its source and
//! its settings. Its record holds the `fingerprints` of the passages that the build wrote, and a
//! note before a block tells its `origins`.
//!
//! | Format | Source | Fingerprints | A code block's fingerprint |
//! |---|---|---|---|
//! | 1 | Its name, in lower case | Before each paragraph or list | One hash |
//! | 2 | Its path from the root | In order, at the article's end | A hash for each line |

pub mod fingerprints;
mod hash;
pub mod header;
pub mod origins;
pub mod passages;
mod unformatted;

pub use hash::{Hash, fnv};
